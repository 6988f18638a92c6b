//! The fast path. It has no grammar of its own.
//!
//! A *record* is the text of a board, with whatever stands around it. Its *skeleton* is its bytes,
//! less its cells and the words of its name. The [reader](crate::text) judges one record, and any other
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
pub(crate) use sample::Spelling;
pub(crate) use wiring::Machine;

/// The most bytes of a string that may vary.
const MAX_WORDS: usize = 1000;

/// The length of what was matched, or else the offset of the first byte that may be at fault.
pub(crate) type Matched = Result<usize, usize>;

/// Gives the length of what it matches at the start of some bytes.
pub(crate) type Matcher = Box<dyn Fn(&[u8]) -> Option<usize> + Send + Sync>;

/// A stretch of a record.
pub(crate) enum Piece {
    Text(Vec<u8>),
    /// A number of up to so many digits. JSON allows no leading zero.
    Digits {
        most: usize,
        is_json: bool,
    },
    /// The inside of a JSON string with no escapes.
    Words,
    /// Text that the reader vouches for, such as a title.
    Free(Matcher),
    Board(Cells),
    Presses(Cells),
    /// The parts of a [`Machine`].
    Buttons,
    Lamps,
}

/// What a piece is to its entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Name,
    Par,
    Other,
}

/// Where a record's parts are.
#[derive(Default)]
pub(crate) struct Cut {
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
    pub(crate) machine: Machine,
}

pub(crate) struct Skeleton {
    pub(crate) pieces: Vec<(Piece, Part)>,
    pub(crate) lines: u64,
}

/// Matches some text.
#[inline(always)]
fn text(expected: &[u8], bytes: &[u8]) -> Matched {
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

fn words(bytes: &[u8]) -> Matched {
    let is_plain = |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\';
    let words = &bytes[..bytes.iter().take(MAX_WORDS).take_while(is_plain).count()];
    if words.is_ascii() || std::str::from_utf8(words).is_ok() { Ok(words.len()) } else { Err(0) }
}

impl Skeleton {
    pub(crate) fn has(&self, part: Part) -> bool {
        self.pieces.iter().any(|piece| piece.1 == part)
    }

    /// `None` for a [`Machine`].
    pub(crate) fn board(&self) -> Option<&Cells> {
        self.pieces
            .iter()
            .find_map(|(piece, _)| if let Piece::Board(cells) = piece { Some(cells) } else { None })
    }

    /// If all records are equally long, and only their cells differ.
    pub(crate) fn bare(&self) -> Option<&Fixed> {
        if let [(Piece::Board(Cells::Fixed(fixed)), _)] = &self.pieces[..] {
            Some(fixed)
        } else {
            None
        }
    }

    /// Matches the record at the start of `bytes`, which end in [`SLACK`], and stages its cells. The
    /// error is that of [`Matched`].
    #[inline(always)]
    pub(crate) fn cut<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        staged: &mut Staged,
    ) -> Result<Cut, usize> {
        let (boards, presses) = (staged.boards.len(), staged.presses.len());
        let mut cut = Cut::default();
        for (piece, part) in &self.pieces {
            let rest = &bytes[cut.len..];
            let matched = match piece {
                Piece::Text(expected) => text(expected, rest),
                &Piece::Digits { most, is_json } => {
                    let len =
                        rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
                    if len == 0 || is_json && len > 1 && rest[0] == b'0' { Err(0) } else { Ok(len) }
                }
                Piece::Words => words(rest),
                Piece::Free(matcher) => matcher(rest).ok_or(0),
                Piece::Board(cells) | Piece::Presses(cells) => {
                    let is_board = matches!(piece, Piece::Board(_));
                    cells.stage(
                        simd,
                        rest,
                        if is_board { &mut staged.boards } else { &mut staged.presses },
                    )
                }
                Piece::Buttons => staged.machine.read_buttons(rest).ok_or(0),
                Piece::Lamps => staged.machine.read_lamps(rest).ok_or(0),
            };
            let span = match matched {
                Ok(len) => cut.len..cut.len + len,
                Err(at) => {
                    staged.boards.truncate(boards);
                    staged.presses.truncate(presses);
                    return Err(cut.len + at);
                }
            };
            cut.len = span.end;
            match part {
                Part::Name => cut.name = span,
                Part::Par => cut.par = span,
                Part::Other => {}
            }
        }
        Ok(cut)
    }
}

/// Whether a match that failed here may only have run out of bytes. The reader would then wait for more
/// too, since it is within a record or within a line.
pub(crate) fn is_cut_short(rest: &[u8]) -> bool {
    const LONGEST_LINE: usize = 1 << 20;
    rest.len() < LONGEST_LINE && memchr::memchr2(b'\n', b'\r', rest).is_none()
}
