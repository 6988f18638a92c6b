//! How a library can misuse its buffers, in words.

use std::fmt;

/// Starts a last line of output that says how the library misused its buffers.
pub const MISUSE: &str = "misuse: ";

/// A bad access by `solve`.
#[derive(Clone, Copy)]
pub enum Misuse {
    /// The index of a byte, and the length of the buffer.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only the signal handler sees this"))]
    Boards(isize, usize),
    /// The index of an entry, and the count.
    Minima(isize, usize),
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |index: isize| if index < 0 { "before the start" } else { "past the end" };
        match *self {
            Self::Boards(index, len) if (0..len as isize).contains(&index) => {
                write!(f, "`solve` wrote to its input, which is read-only: boards[{index}]")
            }
            Self::Boards(index, len) => {
                write!(
                    f,
                    "`solve` read {} of its input: boards[{index}], of {len} bytes",
                    side(index)
                )
            }
            Self::Minima(index, count) => write!(
                f,
                "`solve` went {} of its output: it read or wrote to minima[{index}], but count is {count}",
                side(index)
            ),
        }
    }
}
