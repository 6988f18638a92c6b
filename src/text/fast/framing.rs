//! Learns a [`Frame`] from a record that the forgiving reader has just read. It frees only what that
//! reader is sure to take in the same way.

use std::ops::Range;

use memchr::memmem;

use super::frame::{Frame, Piece};
use super::strict::{Template, count_lines};
use crate::settings::Settings;
use crate::simd::Cpu;
use crate::text::cells::draft::Typed;
use crate::text::lex::size;
use crate::text::readings::indices;
use crate::text::readings::json::{self, Object};
use crate::text::segment::scanner::{Body, Scanner};
use crate::text::segment::title::{is_series, stem};
use crate::text::segment::units::{Content, Units};
use crate::{Entry, Target, Turns};

/// The most digits of a number, so that it fits a word, and the most bytes of a title, so that it
/// stays within the limit however its numbers grow.
const MAX_DIGITS: usize = 18;
const MAX_LABEL: usize = 100;

/// A record, and the stretches of it that may vary.
struct Spans<'a> {
    record: &'a [u8],
    spans: Vec<(Range<usize>, Piece)>,
}

impl Spans<'_> {
    fn add(&mut self, span: Range<usize>, piece: Piece) {
        self.spans.push((span, piece));
    }

    fn mark_name(&mut self, Range { start, end }: Range<usize>) {
        self.spans.insert(0, (start..start, Piece::NameStart));
        self.add(end..end, Piece::NameEnd);
    }

    fn finish(mut self, aim: u8) -> Option<Frame> {
        self.spans.sort_by_key(|(span, _)| (span.start, span.end));
        let text = |bytes: &[u8]| (!bytes.is_empty()).then(|| Piece::Text(bytes.to_vec()));
        let mut pieces = Vec::new();
        let mut at = 0;
        for (span, piece) in self.spans {
            pieces.extend(text(&self.record[at..span.start]));
            pieces.push(piece);
            at = span.end;
        }
        pieces.extend(text(&self.record[at..]));
        let lines = count_lines(self.record);
        self.record.ends_with(b"\n").then_some(Frame { pieces, lines, aim })
    }
}

/// A board below one numbered title, or after the name and the par of a level.
pub(crate) fn of_label<R: std::io::Read>(
    record: &[u8],
    entry: &Entry,
    typed: &Typed,
    units: &Units<R>,
    cpu: Cpu,
) -> Option<Frame> {
    let name = entry.name.as_ref()?;
    let start = memmem::find(record, name.as_bytes())?;
    let name = start..start + name.len();
    let (end, par_digits) = if entry.par.is_some() {
        let is_par = |byte: &&u8| byte.is_ascii_digit();
        let is_gap = |byte: &&u8| b" \t".contains(byte);
        let mut end = name.end;
        for skipped in [is_gap, is_par, is_gap] {
            end += record[end..].iter().take_while(skipped).count();
        }
        // A par as long as a row could be one that lost its slash.
        (end, memchr::memchr(b'/', &record[end..])?.checked_sub(1)?.min(MAX_DIGITS))
    } else {
        (name.end + memchr::memchr(b'\n', &record[name.end..])? + 1, 0)
    };

    let label = std::str::from_utf8(&record[..end]).ok()?.trim_matches(['\r', '\n']);
    let is_plain =
        label.len() <= MAX_LABEL && !label.contains(['/', ',', '[', '{', '(', '`', '\r', '\n']);
    let is_never_row = || matches!(units.grammar.classify(&stem(label)), Content::Other(_));
    if !is_plain
        || !is_series(label)
        || !is_never_row()
        || size::parse(&label.replace('0', "1")).is_some()
    {
        return None;
    }

    let mut spans = Spans { record, spans: Vec::new() };
    let mut at = 0;
    for run in record[..end].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let most = if at < name.end { MAX_DIGITS } else { par_digits };
            spans.add(at..at + run.len(), Piece::Digits { most, is_json: false });
        }
        at += run.len();
    }
    spans.mark_name(name);
    let template = Template::learn(&record[end..], typed, &entry.puzzle, &units.grammar)?;
    spans.add(end..record.len(), Piece::Board(Box::new(template.on(cpu))));
    spans.finish(0)
}

/// A JSON object on lines of its own. If `is_rewired`, the next is expected to have another wiring.
pub(crate) fn of_object(
    record: &[u8],
    text: &str,
    entry: &Entry,
    flags: &Settings,
    is_rewired: bool,
    cpu: Cpu,
) -> Option<Frame> {
    let start = memmem::find(record, text.as_bytes())?;
    let span = |raw: &str| {
        let offset = start + (raw.as_ptr().addr() - text.as_ptr().addr());
        offset..offset + raw.len()
    };
    let (object, ignored) = Object::read(text, flags).ok()?;
    let value = |key: &str| object.get(key).map(|raw| raw.get());
    let mut spans = Spans { record, spans: Vec::new() };

    let mut free = |raw: &str| {
        let Range { start, end } = span(raw);
        if raw.starts_with('"') && !raw.contains('\\') {
            spans.add(start + 1..end - 1, Piece::Words);
            return Some(start + 1..end - 1);
        }
        raw.bytes().all(|byte| byte.is_ascii_digit()).then(|| {
            spans.add(start..end, Piece::Digits { most: MAX_DIGITS, is_json: true });
            start..end
        })
    };
    for raw in
        ignored.iter().map(|raw| raw.get()).chain(value("par").filter(|par| !par.starts_with('"')))
    {
        free(raw);
    }
    if let Some(name) = value("name") {
        let name = free(name)?;
        spans.mark_name(name);
    }

    let board = value("board")?;
    let settings = flags.overlaid(object.settings());
    let lists =
        ["buttons", "wiring"].into_iter().find_map(value).filter(|raw| indices::are_lists(raw));
    if let Some(lists) = lists.filter(|_| is_rewired) {
        let harmless = ["buttons", "wiring", "mod", "turns", "target", "ignore-keys"];
        let is_plain = settings.values.keys().all(|key| harmless.contains(key));
        (is_plain && entry.puzzle.modulus() == 2 && value("presses").is_none()).then_some(())?;
        spans.add(span(lists), Piece::Buttons);
        spans.add(span(board), Piece::Lamps);
        let target = settings.values.get("target").map(String::as_str);
        let aim = match (value("target"), target, entry.puzzle.target()) {
            (_, None | Some("0" | "1"), &Target::Value(aim)) => aim,
            (Some(own), ..) => {
                spans.add(span(own), Piece::Lamps);
                0
            }
            _ => return None,
        };
        return spans.finish(aim);
    }

    let is_list_of_digits = |raw: &&str| {
        let has_two = raw.as_bytes().windows(2).any(|two| two.iter().all(u8::is_ascii_digit));
        !has_two
            && raw.starts_with('[')
            && raw.bytes().all(|byte| b"0123456789[], ".contains(&byte))
    };
    let is_up = entry.puzzle.turns() == Turns::Up;
    if let Some(presses) = value("presses").filter(is_list_of_digits).filter(|_| is_up) {
        let bounds = |byte: u8| if byte.is_ascii_digit() { (b'0', 9) } else { (byte, 0) };
        let (lowest, spread) = presses.bytes().map(bounds).unzip();
        spans.add(span(presses), Piece::Like(lowest, spread));
    }
    let template = board_template(text, board, entry, flags)?;
    spans.add(span(board), Piece::Board(Box::new(template.on(cpu))));
    spans.finish(0)
}

/// The template of an object's `board`, which is a piece of its `text`.
fn board_template(text: &str, board: &str, entry: &Entry, flags: &Settings) -> Option<Template> {
    let mut cache = None;
    json::parse(text, 1, flags, &mut cache).ok()?;
    let grammar = cache.as_ref()?.1.grammar.clone();
    let inside = board.trim_matches('"');
    let scanned = Scanner::new(inside.as_bytes(), grammar.clone()).next().ok()??;
    let (Body::Board(typed), true, None) = (scanned.body, scanned.is_steady, scanned.name) else {
        return None;
    };
    let template = Template::learn(board.as_bytes(), &typed, &entry.puzzle, &grammar)?;

    // Not every symbol is valid JSON in every place, and one by itself may mean something else.
    let before = &text[..board.as_ptr().addr() - text.as_ptr().addr()];
    let after = &text[before.len() + board.len()..];
    for (record, value) in template.uniform_records() {
        let object = [before, std::str::from_utf8(&record).ok()?, after].concat();
        let Ok(json::Held::Entry(read)) = json::parse(&object, 1, flags, &mut cache) else {
            return None;
        };
        (read.puzzle == entry.puzzle && read.board == read.puzzle.filled(value)).then_some(())?;
    }
    Some(template)
}
