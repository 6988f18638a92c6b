//! Learns the [`Skeleton`] of a record that has just been judged. It frees only what the reader is sure
//! to take in the same way.

use std::ops::Range;

use super::cells::draft::Typed;
use super::cells::symbols::{Alphabet, Cell};
use super::lex::brackets::{self, Nesting};
use super::lex::size;
use super::lex::tokens::{is_bracket, is_digits, is_separator, span, tokens};
use super::readings::json::{self, Held, Object};
use super::readings::{indices, level};
use super::segment::units::Grammar;
use crate::settings::Settings;
use crate::skeleton::{Cells, Part, Piece, Skeleton, Spelling, Titles};
use crate::{Board, Entry, Puzzle, Target, Turns};

/// The most digits of a number, so that it fits a word.
const MAX_DIGITS: usize = 18;

/// A record, and the stretches of it that may vary.
struct Spans<'a> {
    record: &'a str,
    spans: Vec<(Range<usize>, Piece, Part)>,
}

impl<'a> Spans<'a> {
    fn new(record: &'a str) -> Self {
        Self { record, spans: Vec::new() }
    }

    /// Frees a slice of the record.
    fn add(&mut self, slice: &str, piece: Piece, part: Part) {
        self.spans.push((span(self.record, slice), piece, part));
    }

    fn finish(mut self) -> Skeleton {
        self.spans.sort_by_key(|(span, ..)| span.start);
        let text = |text: &str| (!text.is_empty()).then(|| (Piece::Text(text.into()), Part::Other));
        let mut pieces = Vec::new();
        let mut at = 0;
        for (span, piece, part) in self.spans {
            pieces.extend(text(&self.record[at..span.start]));
            pieces.push((piece, part));
            at = span.end;
        }
        pieces.extend(text(&self.record[at..]));
        Skeleton { pieces, lines: self.record.matches('\n').count() as u64 }
    }
}

/// How the values are spelled in `text`, from `from` on. `legend` gives the token of each value from
/// the tokens that are there, and whether those may be longer than a character.
fn spelling<'a>(
    text: &'a str,
    from: usize,
    values: &Board,
    has_cell: impl Fn(usize) -> bool,
    legend: impl FnOnce(&[(&str, u8)], bool) -> Option<Vec<String>>,
) -> Option<Spelling<'a>> {
    let runs: Vec<&str> = text[from..]
        .split(|c| is_separator(c) || is_bracket(c))
        .filter(|run| !run.is_empty())
        .collect();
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
    // A number alone in its row is packed digits.
    let is_alone =
        |row: &str| tokens(row).filter(|token| !token.chars().all(is_bracket)).count() == 1;
    let is_spaced = !is_packed && !text[from..].split(['\n', '/']).any(is_alone);
    let legend = legend(&cells, is_spaced)?;
    cells
        .iter()
        .all(|&(token, value)| legend.get(usize::from(value)).is_some_and(|own| own == token))
        .then(|| Spelling {
            text: text.as_bytes(),
            places: typed
                .iter()
                .enumerate()
                .map(|(place, token)| (span(text, token), has_cell(place)))
                .collect(),
            legend: legend.into_iter().map(String::into_bytes).collect(),
        })
}

/// The numbers below `end`, with the same decimals as one that was typed.
fn numerals(typed: &str, end: u8, is_spaced: bool) -> Option<Vec<String>> {
    let decimals = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let end = if is_spaced { end } else { end.min(10) };
    ["", ".", ".0"]
        .contains(&decimals)
        .then(|| (0..end).map(|value| format!("{value}{decimals}")).collect())
}

/// The cells of a board that is typed in `text` from `from` on. `symbols` are those that the input has
/// settled.
fn board_spelling<'a>(
    text: &'a str,
    from: usize,
    (typed, puzzle): (&Typed, &Puzzle),
    alphabet: &Alphabet,
    symbols: &[(char, u8)],
) -> Option<Spelling<'a>> {
    let legend = |cells: &[(&str, u8)], is_spaced: bool| {
        let first = typed.legend.iter().map(|entry| entry.0).find(|&cell| cell != Cell::Hole)?;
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
                numerals(cells[0].0, alphabet.modulus, is_spaced && puzzle.columns() > 1)
            }
            _ => [0, 1].map(seen).into_iter().collect(),
        }
    };
    let from = from + brackets::start(text[from..].lines().next()?).unwrap_or(0);
    spelling(text, from, &typed.board, |place| puzzle.has_cell(place), legend)
}

/// A board in plain text, whose first row is on the line after so many of the record's.
pub(super) fn of_board(
    record: &str,
    above: usize,
    (typed, entry): (&Typed, &Entry),
    grammar: &Grammar,
    (symbols, titles): (&[(char, u8)], &Titles),
) -> Option<Skeleton> {
    let rows = record.split_inclusive('\n').nth(above).map(|line| span(record, line).start)?;
    let mut spans = Spans::new(record);
    // The cells take in all the text after the last piece that varies.
    let (mut start, mut from) = (0, rows);
    if entry.par.is_some() {
        let level = level::split(record[rows..].lines().next()?)?;
        let name = level.name.filter(|name| span(record, name).start == rows)?;
        (start, from) = (span(record, level.board).start, span(record, level.board).start);
        let par = record[span(record, name).end + 1..start - 1].trim();
        let is_grid = entry.puzzle.columns() > 1
            && entry.puzzle.rows().all(|row| row.len() == entry.puzzle.columns());
        (record[..rows].trim().is_empty()
            && is_grid
            && is_digits(par)
            && par.len() + name.len() + 2 == start - rows)
            .then_some(())?;
        spans.add(name, Piece::LevelName(titles.clone()), Part::Name);
        spans.add(par, Piece::Digits { most: MAX_DIGITS, is_json: false }, Part::Par);
    } else if let Some(name) = &entry.name {
        let title = record[..rows].lines().find(|line| line == name)?;
        start = span(record, title).end;
        spans.add(title, Piece::Title(titles.clone()), Part::Name);
    }
    // With other digits, a line such as `01 10` could be the size line `10 10`.
    if typed.layout.rows() == 2 && size::parse(&record[from..].replace('0', "1")).is_some() {
        return None;
    }
    let spelling = board_spelling(
        &record[start..],
        from - start,
        (typed, &entry.puzzle),
        &grammar.alphabet,
        symbols,
    )?;
    // A board of ones that is spaced unevenly is refused.
    let ones = String::from_utf8(spelling.filled(1)).ok()?;
    let is_numeric = typed.legend.iter().any(|entry| matches!(entry.0, Cell::Number(_)));
    (!is_numeric || !ones.contains(' ') || grammar.parse(&ones).is_ok()).then_some(())?;
    spans.add(
        &record[start..],
        Piece::Board(Cells::new(&spelling, Some(&entry.puzzle))?),
        Part::Other,
    );
    Some(spans.finish())
}

/// A JSON object on lines of its own. If `is_rewired`, the next is expected to have another wiring, and
/// the skeleton comes with the value that such machines must reach.
pub(super) fn of_object(
    record: &str,
    entry: &Entry,
    flags: &Settings,
    is_rewired: bool,
) -> Option<(Skeleton, u8)> {
    let text = &record[record.find('{')?..];
    let text = &text[..Nesting::default().feed(text).ok()??];
    let (object, ignored) = Object::read(text, flags).ok()?;
    let value = |key: &str| object.get(key).map(|raw| raw.get());
    let mut spans = Spans::new(record);
    let mut free =
        |raw: &str, part: Part| match raw.strip_prefix('"').and_then(|raw| raw.strip_suffix('"')) {
            Some(words) => (!raw.contains('\\') && part != Part::Par)
                .then(|| spans.add(words, Piece::Words, part)),
            None => is_digits(raw)
                .then(|| spans.add(raw, Piece::Digits { most: MAX_DIGITS, is_json: true }, part)),
        };
    ignored.iter().for_each(|raw| _ = free(raw.get(), Part::Other));
    for (key, part) in [("name", Part::Name), ("par", Part::Par)] {
        value(key).map_or(Some(()), |raw| free(raw, part))?;
    }

    let (board, puzzle) = (value("board")?, &entry.puzzle);
    let lists =
        ["buttons", "wiring"].into_iter().find_map(value).filter(|raw| indices::are_lists(raw));
    if let Some(lists) = lists.filter(|_| is_rewired) {
        let settings = flags.overlaid(object.settings());
        let harmless = ["buttons", "wiring", "mod", "turns", "target", "ignore-keys"];
        let is_plain = settings.values.keys().all(|key| harmless.contains(key));
        (is_plain && puzzle.modulus() == 2 && value("presses").is_none()).then_some(())?;
        spans.add(lists, Piece::Buttons, Part::Other);
        spans.add(board, Piece::Lamps, Part::Other);
        let aim = match (value("target"), settings.get("target"), puzzle.target()) {
            (_, None | Some("0" | "1"), &Target::Value(aim)) => aim,
            (Some(own), ..) => {
                spans.add(own, Piece::Lamps, Part::Other);
                0
            }
            _ => return None,
        };
        return Some((spans.finish(), aim));
    }

    if let (Some(raw), Some(presses)) = (value("presses"), &entry.presses) {
        let amounts = |_: &[(&str, u8)], is_spaced: bool| {
            let amounts = (0..puzzle.modulus()).map(|amount| puzzle.signed(amount).to_string());
            let most = if puzzle.turns() == Turns::Both || is_spaced { usize::MAX } else { 10 };
            raw.starts_with('[').then(|| amounts.take(most).collect())
        };
        spans.add(
            raw,
            Piece::Presses(Cells::new(&spelling(raw, 0, presses, |_| true, amounts)?, None)?),
            Part::Other,
        );
    }
    spans.add(board, Piece::Board(object_cells(text, board, entry, flags)?), Part::Other);
    Some((spans.finish(), 0))
}

/// The cells of an object's `board`, which is a slice of its `text`.
fn object_cells(text: &str, board: &str, entry: &Entry, flags: &Settings) -> Option<Cells> {
    let mut cache = None;
    json::parse(text, 1, flags, &mut cache).ok()?;
    let grammar = cache.as_ref()?.1.grammar.clone();
    let typed = grammar.parse_steady(board.trim_matches('"'))?;
    let symbols = typed.legend.iter().filter_map(|&(cell, value)| {
        if let Cell::Symbol(symbol) = cell { Some((symbol, value)) } else { None }
    });
    let spelling = board_spelling(
        board,
        0,
        (&typed, &entry.puzzle),
        &grammar.alphabet,
        &symbols.collect::<Vec<_>>(),
    )?;

    // Not every token is valid JSON in every place, and a symbol by itself may mean something else.
    let Range { start, end } = span(text, board);
    let is_numeral =
        |value: &u8| spelling.legend[usize::from(*value)] == value.to_string().as_bytes();
    for value in (0..spelling.legend.len() as u8).filter(|value| *value < 2 || !is_numeral(value)) {
        let object =
            [&text[..start], std::str::from_utf8(&spelling.filled(value)).ok()?, &text[end..]]
                .concat();
        let Ok(Held::Entry(read)) = json::parse(&object, 1, flags, &mut cache) else { return None };
        (read.puzzle == entry.puzzle && read.board == read.puzzle.filled(value)).then_some(())?;
    }
    Cells::new(&spelling, Some(&entry.puzzle))
}
