//! Builds a [`Template`] from a record that the reader has just parsed.
//!
//! A template must never match a record that the reader would parse in another way, or refuse. So a
//! span may vary only if no value there could change the parse. In any doubt these functions return
//! `None`, which only leaves such records to the reader. `internals::readers` tests the two paths
//! against each other.

use std::ops::Range;

use super::{Cells, Matcher, Piece, Role, Sample, Template};
use crate::text::cells::draft::ParsedBoard;
use crate::text::cells::symbols::{Alphabet, Cell};
use crate::text::formats::json::{self, Contents, Object, ObjectCache};
use crate::text::formats::{indices, level};
use crate::text::labels::{self, Labelling};
use crate::text::lex::brackets::{self, Nesting};
use crate::text::lex::markup::{Markup, is_comment};
use crate::text::lex::size;
use crate::text::lex::tokens::{is_bracket, is_digits, is_separator, span, tokens};
use crate::text::segment::scanner::{Body, Outline, Scanner};
use crate::text::titles::{self, AdjacentBoard};
use crate::{Board, Entry, Puzzle, Target, Turns};

/// A record, and the spans of it that may vary. The rest becomes literals.
struct Builder<'a> {
    record: &'a str,
    spans: Vec<(Range<usize>, Piece, Role)>,
}

impl<'a> Builder<'a> {
    fn new(record: &'a str) -> Self {
        Self { record, spans: Vec::new() }
    }

    /// Lets a slice of the record vary.
    fn add(&mut self, slice: &str, piece: Piece, role: Role) {
        self.spans.push((span(self.record, slice), piece, role));
    }

    fn finish(mut self) -> Template {
        self.spans.sort_by_key(|(span, ..)| span.start);
        let text =
            |text: &str| (!text.is_empty()).then(|| (Piece::Literal(text.into()), Role::Other));
        let mut pieces = Vec::new();
        let mut at = 0;
        for (span, piece, role) in self.spans {
            pieces.extend(text(&self.record[at..span.start]));
            pieces.push((piece, role));
            at = span.end;
        }
        pieces.extend(text(&self.record[at..]));
        Template { pieces, lines: self.record.matches('\n').count() as u64 }
    }
}

/// Finds the token of each of the `values` in `rows`, which are slices of `text`.
///
/// `legend` returns the token for every value, including those that this board lacks. It is given
/// the board's tokens with their values, and whether separators allow tokens of several characters.
fn sample<'a>(
    text: &'a str,
    rows: &[&'a str],
    values: &Board,
    has_cell: impl Fn(usize) -> bool,
    legend: impl FnOnce(&[(&str, u8)], bool) -> Option<Vec<String>>,
) -> Option<Sample<'a>> {
    let runs = rows.iter().flat_map(|row| row.split(|c| is_separator(c) || is_bracket(c)));
    let runs: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
    let is_packed = runs.len() != values.len();
    let typed: Vec<&str> = if is_packed {
        runs.iter().flat_map(|run| run.split_inclusive(|_| true)).collect()
    } else {
        runs
    };
    (typed.len() == values.len()).then_some(())?;
    let cells =
        typed.iter().copied().zip(values.iter()).enumerate().filter(|&(place, _)| has_cell(place));
    let cells: Vec<(&str, u8)> = cells.map(|(_, cell)| cell).collect();
    // A number that is alone in its row would be read as packed digits.
    let is_alone =
        |row: &str| tokens(row).filter(|token| !token.chars().all(is_bracket)).count() == 1;
    let is_spaced = !is_packed && !rows.iter().flat_map(|row| row.split(['\n', '/'])).any(is_alone);
    let legend = legend(&cells, is_spaced)?;
    cells
        .iter()
        .all(|&(token, value)| legend.get(usize::from(value)).is_some_and(|own| own == token))
        .then(|| Sample {
            text: text.as_bytes(),
            places: typed
                .iter()
                .enumerate()
                .map(|(place, token)| (span(text, token), has_cell(place)))
                .collect(),
            legend: legend.into_iter().map(String::into_bytes).collect(),
            is_padded: false,
        })
}

/// The tokens for the numbers below `end`, formatted like those that were `typed`: `7`, `007` or
/// `7.0`.
fn numerals(typed: &[(&str, u8)], end: u8, is_spaced: bool) -> Option<Vec<String>> {
    let decimals = typed[0].0.trim_start_matches(|c: char| c.is_ascii_digit());
    let width = typed.iter().map(|cell| cell.0.len().saturating_sub(decimals.len())).min()?;
    let width = if typed.iter().any(|cell| cell.0.starts_with('0')) { width } else { 1 };
    let end = if is_spaced && !decimals.contains(['e', 'E']) { end } else { end.min(10) };
    decimals
        .chars()
        .all(|c| ".0eE+".contains(c))
        .then(|| (0..end).map(|value| format!("{value:0width$}{decimals}")).collect())
}

/// The sample for a board in `rows`, which are slices of `text`. `symbols` has the values that the
/// input so far has given to symbols.
fn board_sample<'a>(
    text: &'a str,
    rows: &[&'a str],
    (parsed, puzzle): (&ParsedBoard, &Puzzle),
    alphabet: &Alphabet,
    symbols: &[(char, u8)],
) -> Option<Sample<'a>> {
    let legend = |cells: &[(&str, u8)], is_spaced: bool| {
        let first = parsed.legend.iter().map(|entry| entry.0).find(|&cell| cell != Cell::Hole)?;
        let seen =
            |value: u8| cells.iter().find(|cell| cell.1 == value).map(|cell| cell.0.to_owned());
        let settled = |value: u8| {
            symbols.iter().find(|entry| entry.1 == value).map(|entry| entry.0.to_string())
        };
        match (first, &alphabet.words, &alphabet.states) {
            (_, Some(words), _) => Some(words.clone()),
            (Cell::Symbol(_), _, Some(states)) => {
                Some(states.iter().map(char::to_string).collect())
            }
            (Cell::Symbol(_), ..) => [0, 1].map(settled).into_iter().collect::<Option<Vec<_>>>(),
            _ if cells.first()?.0.starts_with(|c: char| c.is_ascii_digit()) => {
                numerals(cells, alphabet.modulus, is_spaced && puzzle.columns() > 1)
            }
            _ => [0, 1].map(seen).into_iter().collect(),
        }
    };
    sample(text, rows, &parsed.board, |place| puzzle.has_cell(place), legend)
}

/// The whole line at the start of some bytes, if it is text and is not too long for a title.
fn line_at(bytes: &[u8]) -> Option<&str> {
    let end = memchr::memchr2(b'\n', b'\r', &bytes[..bytes.len().min(1024)])?;
    std::str::from_utf8(&bytes[..end]).ok().filter(|line| line.is_ascii() || titles::is_text(line))
}

/// A matcher for the lines that the parser would skip in place of `title`. They must not look like
/// a table's header, unless the title `is_above_packed_row`, where there can be none.
fn title_matcher(
    title: &str,
    board: AdjacentBoard,
    alphabet: Alphabet,
    is_above_packed_row: bool,
) -> Matcher {
    let (must_be_comment, first_word) = (is_comment(title), titles::first_word(title).to_owned());
    Box::new(move |bytes| {
        let line = line_at(bytes)?;
        let is_title = titles::is_plain(line, &alphabet)
            && (!must_be_comment || is_comment(line))
            && (!board.on_one_line || titles::first_word(line) == first_word)
            && (is_above_packed_row || must_be_comment || !labels::may_start_table(line))
            && board.objection_to(line, &alphabet, true).is_none();
        is_title.then_some(line.len())
    })
}

/// A matcher for the name at the start of a level's line, `NAME PAR ROWS`.
fn level_name_matcher(alphabet: Alphabet) -> Matcher {
    /// A name of this length cannot exceed the parser's limit on words.
    const MAX_LEN: usize = 120;
    Box::new(move |bytes| {
        let line =
            &bytes[..memchr::memchr3(b'/', b'\n', b'\r', &bytes[..bytes.len().min(4 * MAX_LEN)])?];
        let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t');
        let board = line.iter().rposition(is_gap)?;
        let name = std::str::from_utf8(&line[..line[..board].iter().rposition(is_gap)?]).ok()?;
        // After a number, a par as long as a row could be a row that lost its slash.
        let is_doubtful =
            board - name.len() == line.len() - board && is_digits(name.rsplit(' ').next()?);
        let is_name = name.len() <= MAX_LEN
            && name.starts_with(char::is_alphanumeric)
            && !name.ends_with(char::is_whitespace)
            && !name.bytes().any(|byte| byte == b':' || byte == b'#')
            && titles::is_plain(name, &alphabet);
        (is_name && !is_doubtful).then_some(name.len())
    })
}

/// The template for a board in plain text, which the scanner has just read.
pub(crate) fn for_board<R>(
    record: &str,
    outline: &Outline,
    (parsed, entry): (&ParsedBoard, &Entry),
    scanner: &Scanner<R>,
) -> Option<Template> {
    let (grammar, board) = (&scanner.input.grammar, scanner.last.board.as_ref()?);
    let lines: Vec<&str> = record.lines().collect();
    let mut builder = Builder::new(record);
    // The piece for the cells starts where the last other variable piece ends.
    let mut start = 0;
    let titles = outline.titles.iter().map(|&index| lines[index]);
    let has_one_title = titles.filter(|title| !is_comment(title)).count() <= 1;
    for (order, &index) in outline.titles.iter().enumerate() {
        let (title, is_last) = (lines[index], index + 1 == outline.first_row);
        let matcher = title_matcher(
            title,
            board.clone(),
            grammar.alphabet.clone(),
            is_last && board.is_packed,
        );
        let may_vary =
            has_one_title && matcher(&record.as_bytes()[span(record, title).start..]).is_some();
        let is_name = order == 0 && entry.par.is_none();
        (!is_name || entry.name.as_deref() == Some(title.trim_matches(is_separator)))
            .then_some(())?;
        let piece = if may_vary { Piece::Custom(matcher) } else { Piece::Literal(title.into()) };
        builder.add(title, piece, if is_name { Role::Name } else { Role::Other });
        start = span(record, title).end;
    }
    let mut rows = lines.get(outline.first_row..)?.to_vec();
    if entry.par.is_some() {
        let (name, _, cells) = level::split(rows[0])?;
        let name = name.filter(|name| rows[0].starts_with(name))?;
        start = span(record, cells).start;
        let par = record[span(record, name).end + 1..start - 1].trim();
        let is_grid = entry.puzzle.columns() > 1
            && entry.puzzle.rows().all(|row| row.len() == entry.puzzle.columns());
        (is_grid && is_digits(par) && par.len() + name.len() + 2 == span(rows[0], cells).start)
            .then_some(())?;
        builder.add(name, Piece::Custom(level_name_matcher(grammar.alphabet.clone())), Role::Name);
        builder.add(par, Piece::Digits { is_json: false }, Role::Par);
        rows[0] = &rows[0][span(rows[0], cells).start..];
    }
    // With other digits, a line such as `01 10` could be the size line `10 10`.
    if parsed.layout.rows() == 2
        && size::parse(&rows[0].replace('0', "1")).is_some()
        && board.on_one_line
    {
        return None;
    }

    // Cut each row down to its cells: no prefix before a list, no borders and no labels.
    let first_row = span(record, rows[0]).start;
    rows[0] = &rows[0][brackets::start(rows[0]).unwrap_or(0)..];
    let has_strokes = |row: &str| {
        row.chars().any(|c| !is_separator(c) && !grammar.alphabet.fits(&board.cells, c))
    };
    rows.retain(|row| {
        !matches!(Markup::of(row), Some(Markup::Border | Markup::Rule(_))) || !has_strokes(row)
    });
    let labelling = Labelling { has_row_labels: outline.has_row_labels, ..Labelling::default() };
    rows.iter_mut().for_each(|row| *row = labelling.values(row));
    let has_long_tokens = grammar.alphabet.is_multidigit()
        || rows[0].contains(char::is_alphabetic) && !board.is_packed;
    let has_padding = record[first_row..].starts_with(' ')
        || ["  ", "\n ", "[ "].iter().any(|padding| record[first_row..].contains(padding));
    let is_padded = has_long_tokens && (has_padding || outline.has_row_labels);
    // Padding varies only within the rows.
    start = if is_padded { first_row } else { start };
    let text = &record[start..];
    let symbols = &scanner.memory.legend;
    let sample = board_sample(text, &rows, (parsed, &entry.puzzle), &grammar.alphabet, symbols)?;
    // The reader refuses a board of only ones with uneven spaces, so the template must not match
    // one.
    let ones = String::from_utf8(sample.filled(1)).ok()?;
    let ones = &ones[first_row - start..];
    let is_checked =
        entry.puzzle.modulus() == 2 && sample.legend[1] == b"1" && !outline.has_row_labels;
    (!is_checked || !ones.contains(' ') || grammar.parse(ones).is_ok()).then_some(())?;
    let cells = Cells::new(&Sample { is_padded, ..sample })?;
    builder.add(text, Piece::Board(cells), Role::Other);
    // Only the comment below ended this board, so look ahead for one without consuming it.
    if outline.ends_at_comment {
        let comments = title_matcher("#", board.clone(), grammar.alphabet.clone(), true);
        let ahead = Box::new(move |bytes: &[u8]| comments(bytes).map(|_| 0));
        builder.add(&record[record.len()..], Piece::Custom(ahead), Role::Other);
    }
    Some(builder.finish())
}

/// The template for a JSON object on lines of its own.
///
/// If `wiring_varies`, it matches any small wiring. The second result is then the value that cells
/// must reach in a record with no target.
pub(crate) fn for_object(
    record: &str,
    entry: &Entry,
    objects: &ObjectCache,
    wiring_varies: bool,
) -> Option<(Template, u8)> {
    let text = &record[record.find('{')?..];
    let text = &text[..Nesting::default().feed(text).ok()??];
    let (object, ignored) = Object::read(text, &objects.ignored).ok()?;
    let value = |key: &str| object.get(key).map(|raw| raw.get());
    let mut builder = Builder::new(record);
    let mut allow =
        |raw: &str, role: Role| match raw.strip_prefix('"').and_then(|raw| raw.strip_suffix('"')) {
            Some(words) => (!raw.contains('\\') && role != Role::Par)
                .then(|| builder.add(words, Piece::JsonString, role)),
            None => is_digits(raw).then(|| builder.add(raw, Piece::Digits { is_json: true }, role)),
        };
    ignored.iter().for_each(|raw| _ = allow(raw.get(), Role::Other));
    for (key, role) in [("name", Role::Name), ("par", Role::Par)] {
        value(key).map_or(Some(()), |raw| allow(raw, role))?;
    }

    let (board, puzzle) = (value("board")?, &entry.puzzle);
    let lists =
        ["buttons", "wiring"].into_iter().find_map(value).filter(|raw| indices::are_lists(raw));
    if let Some(lists) = lists.filter(|_| wiring_varies) {
        let settings = objects.flags.overlaid(object.settings());
        let harmless = ["buttons", "wiring", "mod", "turns", "target", "ignore-keys"];
        let is_plain = settings.values.keys().all(|key| harmless.contains(key));
        (is_plain && puzzle.modulus() == 2 && value("presses").is_none()).then_some(())?;
        builder.add(lists, Piece::Buttons, Role::Other);
        builder.add(board, Piece::State, Role::Other);
        let goal = match (value("target"), settings.get("target"), puzzle.target()) {
            (_, None | Some("0" | "1"), &Target::Value(goal)) => goal,
            (Some(own), ..) => {
                builder.add(own, Piece::State, Role::Other);
                0
            }
            _ => return None,
        };
        return Some((builder.finish(), goal));
    }

    if let (Some(raw), Some(presses)) = (value("presses"), &entry.presses) {
        let amounts = |_: &[(&str, u8)], is_spaced: bool| {
            let amounts = (0..puzzle.modulus()).map(|amount| puzzle.signed(amount).to_string());
            let most = if puzzle.turns() == Turns::Both || is_spaced { usize::MAX } else { 10 };
            raw.starts_with('[').then(|| amounts.take(most).collect())
        };
        let sample = sample(raw, &[raw], presses, |_| true, amounts)?;
        builder.add(raw, Piece::Presses(Cells::new(&sample)?), Role::Other);
    }
    builder.add(board, Piece::Board(object_cells(text, board, entry, objects)?), Role::Other);
    Some((builder.finish(), 0))
}

/// A matcher for an object's `board`, which is a slice of its `text`.
fn object_cells(text: &str, board: &str, entry: &Entry, objects: &ObjectCache) -> Option<Cells> {
    let mut objects = ObjectCache::new(&objects.flags);
    json::parse(text, 1, &mut objects).ok()?;
    let grammar = objects.last.as_ref()?.1.grammar.clone();
    let block = Scanner::new(board.trim_matches('"').as_bytes(), grammar.clone()).next().ok()??;
    let (Body::Board(parsed), Some(_), None) = (block.body, block.outline, block.name) else {
        return None;
    };
    let symbol = |&(cell, value): &(Cell, u8)| Some((cell.symbol()?, value));
    let symbols: Vec<_> = parsed.legend.iter().filter_map(symbol).collect();
    let sample =
        board_sample(board, &[board], (&parsed, &entry.puzzle), &grammar.alphabet, &symbols)?;

    // Not every token is valid JSON in every place, and a board of one symbol may mean something
    // else. So parse a board that is filled with each doubtful value.
    let Range { start, end } = span(text, board);
    let is_numeral =
        |value: &u8| sample.legend[usize::from(*value)] == value.to_string().as_bytes();
    for value in (0..sample.legend.len() as u8).filter(|value| *value < 2 || !is_numeral(value)) {
        let object =
            [&text[..start], std::str::from_utf8(&sample.filled(value)).ok()?, &text[end..]]
                .concat();
        let Ok(Contents::Entry(read)) = json::parse(&object, 1, &mut objects) else { return None };
        (read.puzzle == entry.puzzle && read.board == read.puzzle.filled(value)).then_some(())?;
    }
    Cells::new(&sample)
}
