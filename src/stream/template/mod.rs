//! The fast path. It has no grammar of its own.
//!
//! A *record* is the text of a board, with whatever stands around it. Its *skeleton* is its bytes,
//! less its cells and the words of its name. The [reader](crate::literal) judges one record, and any other
//! with the same skeleton needs no second judgement. So line endings, spacing, brackets and size lines
//! all come for free.
//!
//! ```text
//! {"name":"Garden","size":"2x2","board":[[0,1],[1,1]],"par":12}
//! ──text───╴words╶──────text────────────╴────cells───╶─text─╴digits
//! ```

pub(super) mod builder;
mod cells;
mod fixed;
mod sample;
mod tokens;
mod wiring;

use std::ops::Range;

pub(crate) use cells::Cells;
use fearless_simd::Simd;
pub(crate) use fixed::Fixed;
pub(crate) use sample::Sample;
pub(crate) use wiring::SmallWiring;

use crate::Batch;
use crate::simd::Cpu;

/// The most digits of a number, so that it fits a word.
const MAX_DIGITS: usize = 18;
/// The most bytes of a string that may vary.
const MAX_STRING: usize = 1000;

/// The length of what was matched, or else the offset of the first byte that may be at fault.
pub(crate) type Matched = Result<usize, usize>;

/// Gives the length of what it matches at the start of some bytes.
pub(crate) type Matcher = Box<dyn Fn(&[u8]) -> Option<usize> + Send + Sync>;

/// A stretch of a record.
pub(crate) enum Piece {
    Literal(Vec<u8>),
    /// A number of up to so many digits. JSON allows no leading zero.
    Digits {
        is_json: bool,
    },
    /// The inside of a JSON string with no escapes.
    JsonString,
    /// Text that the reader vouches for, such as a title.
    Custom(Matcher),
    Board(Cells),
    Presses(Cells),
    /// The parts of a [`SmallWiring`].
    Buttons,
    State,
}

/// What a piece is to its entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Par,
    Other,
}

/// Where a record's parts are.
#[derive(Default)]
pub(crate) struct Captures {
    pub(crate) len: usize,
    pub(crate) name: Range<usize>,
    pub(crate) par: Range<usize>,
}

/// What has been cut out of some records.
#[derive(Default)]
pub(crate) struct Staged {
    /// The records whose boards are here, and for each what [`Cells::push`] takes.
    pub(crate) count: usize,
    pub(crate) boards: Vec<u8>,
    pub(crate) presses: Vec<u8>,
    /// The last record, if it is one.
    pub(crate) wiring: SmallWiring,
}

impl Staged {
    /// Moves the staged boards of a template into its batch. Small wirings stage none.
    #[inline(never)]
    pub(crate) fn flush(&mut self, cpu: Cpu, template: &Template, batch: &mut Batch) {
        for (piece, _) in &template.pieces {
            if let Piece::Board(cells) = piece {
                cells.push(cpu, &mut self.boards, batch);
            }
        }
        self.count = 0;
    }
}

pub(crate) struct Template {
    pub(crate) pieces: Vec<(Piece, Role)>,
    pub(crate) lines: u64,
}

/// Matches some text.
#[inline(always)]
fn literal(expected: &[u8], bytes: &[u8]) -> Matched {
    let agrees = match expected {
        [only] => bytes[0] == *only,
        _ => bytes.starts_with(expected),
    };
    if agrees {
        Ok(expected.len())
    } else {
        Err(expected.iter().zip(bytes).take_while(|(a, b)| a == b).count())
    }
}

fn json_string(bytes: &[u8]) -> Matched {
    let is_plain = |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\';
    let json_string = &bytes[..bytes.iter().take(MAX_STRING).take_while(is_plain).count()];
    if json_string.is_ascii() || std::str::from_utf8(json_string).is_ok() {
        Ok(json_string.len())
    } else {
        Err(0)
    }
}

impl Template {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.pieces.iter().any(|piece| piece.1 == role)
    }

    /// If all records are equally long, and only their cells differ.
    pub(crate) fn bare(&self) -> Option<&Fixed> {
        if let [(Piece::Board(Cells::Fixed(fixed)), _)] = &self.pieces[..] {
            Some(fixed)
        } else {
            None
        }
    }

    /// Matches the record at the start of `bytes`, which end in [`END_PADDING`], and stages its cells. The
    /// error is that of [`Matched`].
    #[inline(always)]
    pub(crate) fn match_record<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        staged: &mut Staged,
    ) -> Result<Captures, usize> {
        let (boards, presses) = (staged.boards.len(), staged.presses.len());
        let mut captures = Captures::default();
        for (piece, role) in &self.pieces {
            let rest = &bytes[captures.len..];
            let matched = match piece {
                Piece::Literal(expected) => literal(expected, rest),
                &Piece::Digits { is_json } => {
                    let len = rest
                        .iter()
                        .take(MAX_DIGITS)
                        .take_while(|byte| byte.is_ascii_digit())
                        .count();
                    if len == 0 || is_json && len > 1 && rest[0] == b'0' { Err(0) } else { Ok(len) }
                }
                Piece::JsonString => json_string(rest),
                Piece::Custom(matcher) => matcher(rest).ok_or(0),
                Piece::Board(cells) | Piece::Presses(cells) => {
                    let is_board = matches!(piece, Piece::Board(_));
                    let into = if is_board { &mut staged.boards } else { &mut staged.presses };
                    cells.stage(simd, rest, into)
                }
                Piece::Buttons => staged.wiring.read_buttons(rest).ok_or(0),
                Piece::State => staged.wiring.read_state(rest).ok_or(0),
            };
            let span = match matched {
                Ok(len) => captures.len..captures.len + len,
                Err(at) => {
                    staged.boards.truncate(boards);
                    staged.presses.truncate(presses);
                    return Err(captures.len + at);
                }
            };
            captures.len = span.end;
            match role {
                Role::Name => captures.name = span,
                Role::Par => captures.par = span,
                Role::Other => {}
            }
        }
        Ok(captures)
    }
}

/// Whether a match that failed here may only have run out of bytes. The reader would then wait for more
/// too, since it is within a record or within a line.
pub(crate) fn may_be_truncated(rest: &[u8]) -> bool {
    const LONGEST_LINE: usize = 1 << 20;
    rest.len() < LONGEST_LINE && memchr::memchr2(b'\n', b'\r', rest).is_none()
}
