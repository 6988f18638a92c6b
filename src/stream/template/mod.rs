//! Templates, which read a record without parsing it.
//!
//! A *record* is the text of a board, with whatever stands around it. Its *template* is a sequence
//! of pieces: literal bytes, and slots for what may vary, such as the cells and the name. The
//! [reader](crate::text) parses one record, and `builder` makes a template from it. Any record that
//! matches would be parsed in the same way, so its cells can simply be copied out. Templates have
//! no grammar of their own: line endings, spacing, brackets and size lines are all just literals.
//!
//! ```text
//! {"name":"Garden","size":"2x2","board":[[0,1],[1,1]],"par":12}
//! ─literal─╴string╶───────literal────────╴───cells────╶literal╴digits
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

/// The most digits of a number, so that it fits in a `u64`.
const MAX_DIGITS: usize = 18;
/// The most bytes of a JSON string that a template matches.
const MAX_STRING: usize = 1000;

/// The length of what was matched, or else the offset of the first byte that may be at fault.
pub(crate) type Matched = Result<usize, usize>;

/// Matches the start of some bytes, and returns the length of the match.
pub(crate) type Matcher = Box<dyn Fn(&[u8]) -> Option<usize> + Send + Sync>;

/// One piece of a template.
pub(crate) enum Piece {
    /// Exactly these bytes.
    Literal(Vec<u8>),
    /// A number of up to [`MAX_DIGITS`] digits. JSON allows no leading zero.
    Digits {
        is_json: bool,
    },
    /// The inside of a JSON string with no escapes.
    JsonString,
    /// Text, such as a title, that is checked by the parser's own rules.
    Custom(Matcher),
    Board(Cells),
    Presses(Cells),
    /// The buttons of a [`SmallWiring`].
    Buttons,
    /// The board or the target of a [`SmallWiring`].
    State,
}

/// Which field of the entry a piece fills, if any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Par,
    Other,
}

/// The length of a matched record, and where its name and its par are in it.
#[derive(Default)]
pub(crate) struct Captures {
    pub(crate) len: usize,
    pub(crate) name: Range<usize>,
    pub(crate) par: Range<usize>,
}

/// The cells of matched records, which wait here until a whole SIMD block can be moved into a
/// batch.
#[derive(Default)]
pub(crate) struct Staged {
    /// The number of records in `boards`.
    pub(crate) count: usize,
    /// Their boards, as [`Cells::push`] takes them.
    pub(crate) boards: Vec<u8>,
    pub(crate) presses: Vec<u8>,
    /// The last record, if it is a small wiring.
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
    /// The number of lines in a record.
    pub(crate) lines: u64,
}

/// Matches exactly the `expected` bytes.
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

/// Matches the inside of a JSON string, up to a quote, an escape or a control character.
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

    /// The format of the records, if they all have one length and differ only in their cells.
    pub(crate) fn fixed_width(&self) -> Option<&Fixed> {
        if let [(Piece::Board(Cells::Fixed(fixed)), _)] = &self.pieces[..] {
            Some(fixed)
        } else {
            None
        }
    }

    /// Matches the record at the start of `bytes`, and stages its cells. On a mismatch it stages no
    /// cells, and returns the offset of the first byte that may be at fault.
    ///
    /// `bytes` must end in [`END_PADDING`](crate::text::lex::lines::END_PADDING) zeros.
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

/// Whether a match that failed at the start of `rest` may only have run out of bytes. It is then
/// safe to wait for more input: the line is unfinished, so the reader would wait too.
pub(crate) fn may_be_truncated(rest: &[u8]) -> bool {
    const LONGEST_LINE: usize = 1 << 20;
    rest.len() < LONGEST_LINE && memchr::memchr2(b'\n', b'\r', rest).is_none()
}
