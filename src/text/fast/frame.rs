//! The fast reader for boards with text around them: numbered titles, the levels of a pack, and JSON
//! lines.
//!
//! ```text
//! {"name":"Garden","size":"2x2","board":[[0,1],[1,1]],"par":12}
//! ──text───╴words╶──────text────────────╴────board───╶─text─╴digits
//! ```
//!
//! Such records differ in length, so each is first matched against its [`Frame`], piece by piece. The
//! boards that this cuts out are all as long, and go through their [`Template`] together.

use std::ops::Range;

use super::machine::Machine;
use super::strict::Template;
use crate::Batch;

/// The most bytes of a string that may vary.
const MAX_WORDS: usize = 1000;
/// More bytes than any [`Machine`] has.
const MAX_MACHINE: usize = 32 << 10;

/// A stretch of a record.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(Vec<u8>),
    /// The same text, with any digit in the place of each digit. It has what each byte may be: the
    /// lowest, and how much higher.
    Like(Vec<u8>, Vec<u8>),
    /// A number of up to so many digits. JSON allows no leading zero.
    Digits {
        most: usize,
        is_json: bool,
    },
    /// The inside of a JSON string with no escapes.
    Words,
    /// Between these two stands the board's name.
    NameStart,
    NameEnd,
    Board(Box<Template>),
    /// The parts of a [`Machine`].
    Buttons,
    Lamps,
}

/// Why some bytes are no record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Miss {
    /// They are the start of one, so the forgiving reader would wait for more too.
    Short,
    Other,
}

/// Where a record's parts are.
#[derive(Default)]
struct Cut {
    len: usize,
    name: Range<usize>,
    board: usize,
}

/// The form of a record with text around its board.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) lines: u64,
    /// For machines with no target of their own, the value to reach.
    pub(crate) aim: u8,
}

/// The names of a batch's boards, and memory that one read after another can reuse.
#[derive(Default)]
pub(crate) struct Names {
    text: Vec<u8>,
    /// For each board, where its name ends in the text, and its record in the input.
    ends: Vec<(usize, usize)>,
    boards: Vec<u8>,
}

impl Names {
    pub(crate) fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |last| self.ends[last].0);
        std::str::from_utf8(&self.text[start..self.ends[index].0]).expect("a name is checked")
    }
}

impl Frame {
    /// Whether each record brings its own wiring, and so is a [`Machine`].
    pub(crate) fn has_machines(&self) -> bool {
        self.template().is_none()
    }

    pub(crate) fn has_names(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::NameEnd))
    }

    fn template(&self) -> Option<&Template> {
        self.pieces.iter().find_map(|piece| match piece {
            Piece::Board(template) => Some(&**template),
            _ => None,
        })
    }

    /// Matches the record at the start of `bytes`, all but the inside of a [`Piece::Board`].
    #[inline]
    fn cut(&self, bytes: &[u8], machine: &mut Machine) -> Result<Cut, Miss> {
        let miss = |is_short: bool| if is_short { Miss::Short } else { Miss::Other };
        // A JSON line is read to its end in any case.
        let in_line = |rest: &[u8]| {
            miss(!rest.contains(&b'\n') && !rest.contains(&b'\r') && rest.len() < MAX_MACHINE)
        };
        let mut cut = Cut::default();
        for piece in &self.pieces {
            let rest = &bytes[cut.len..];
            cut.len += match piece {
                Piece::Text(text) if rest.starts_with(text) => text.len(),
                Piece::Text(text) => return Err(miss(text.starts_with(rest))),
                Piece::Like(lowest, spans) => {
                    let excess = rest.iter().zip(lowest).zip(spans);
                    let excess = excess
                        .map(|((byte, &low), &span)| byte.wrapping_sub(low).saturating_sub(span));
                    let agrees = excess.fold(0, |any, excess| any | excess) == 0;
                    if !agrees || rest.len() < lowest.len() {
                        return Err(miss(agrees));
                    }
                    lowest.len()
                }
                &Piece::Digits { most, is_json } => {
                    let len =
                        rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
                    if len == 0 || is_json && len > 1 && rest[0] == b'0' {
                        return Err(miss(rest.is_empty()));
                    }
                    len
                }
                Piece::Words => {
                    let is_plain = |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\';
                    let words = &rest[..rest.iter().take(MAX_WORDS).take_while(is_plain).count()];
                    if !words.is_ascii() && std::str::from_utf8(words).is_err() {
                        return Err(miss(words.len() == rest.len()));
                    }
                    words.len()
                }
                Piece::NameStart => {
                    cut.name.start = cut.len;
                    0
                }
                Piece::NameEnd => {
                    cut.name.end = cut.len;
                    0
                }
                Piece::Board(template) if rest.len() < template.stride() => {
                    return Err(miss(template.is_prefix(rest)));
                }
                Piece::Board(template) => {
                    cut.board = cut.len;
                    template.stride()
                }
                Piece::Buttons => machine.read_buttons(rest).ok_or_else(|| in_line(rest))?,
                Piece::Lamps => machine.read_lamps(rest).ok_or_else(|| in_line(rest))?,
            };
        }
        Ok(cut)
    }

    /// Whether the forgiving reader would wait for more than these bytes.
    pub(crate) fn is_prefix(&self, bytes: &[u8]) -> bool {
        matches!(self.cut(bytes, &mut Machine::default()), Err(Miss::Short))
    }

    /// Appends to a batch up to `limit` of the records at the start of `bytes`, and puts their names in
    /// the place of the last ones. Returns how many records that was, and how many bytes.
    pub(crate) fn parse(
        &self,
        bytes: &[u8],
        limit: usize,
        batch: &mut Batch,
        names: &mut Names,
    ) -> (usize, usize) {
        let template = self.template().expect("machines go in no batch");
        let Names { text, ends, boards } = names;
        text.clear();
        ends.clear();
        boards.clear();
        let mut unused = Machine::default();
        let mut at = 0;
        while ends.len() < limit
            && let Ok(cut) = self.cut(&bytes[at..], &mut unused)
        {
            let record = &bytes[at..];
            boards.extend_from_slice(&record[cut.board..][..template.stride()]);
            text.extend_from_slice(&record[cut.name]);
            at += cut.len;
            ends.push((text.len(), at));
        }
        let count = template.parse(boards, batch);
        (count, count.checked_sub(1).map_or(0, |last| ends[last].1))
    }

    /// Shows `take` up to `limit` of the machines at the start of `bytes`, until it refuses one.
    /// Returns how many it took, and their bytes.
    pub(crate) fn parse_machines(
        &self,
        bytes: &[u8],
        limit: usize,
        mut take: impl FnMut(&[u64], u64) -> bool,
    ) -> (usize, usize) {
        let mut machine = Machine::default();
        let mut at = 0;
        for count in 0..limit {
            machine.clear();
            let cut = self.cut(&bytes[at..], &mut machine).ok();
            match cut.zip(machine.need(self.aim)) {
                Some((cut, need)) if take(machine.buttons(), need) => at += cut.len,
                _ => return (count, at),
            }
        }
        (limit, at)
    }
}
