//! The geometry of a board: a grid, a hexagon or a flat list. It converts between a place, which is
//! an index in reading order, and a row and a column.

use std::fmt;
use std::ops::Range;

/// The arrangement of the places, holes included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Grid {
        rows: usize,
        cols: usize,
    },
    /// Rows of `side`, `side + 1`, …, `2 * side - 1`, …, `side` places.
    Hex {
        side: usize,
    },
    /// A ring or a wiring: one row, where line breaks mean nothing.
    List {
        len: usize,
    },
}

impl Layout {
    pub(crate) fn rows(self) -> usize {
        match self {
            Self::Grid { rows, .. } => rows,
            Self::Hex { side } => 2 * side - 1,
            Self::List { .. } => 1,
        }
    }

    /// The length of the longest row.
    pub(crate) fn cols(self) -> usize {
        match self {
            Self::Grid { cols, .. } => cols,
            Self::Hex { side } => 2 * side - 1,
            Self::List { len } => len,
        }
    }

    pub(crate) fn places(self) -> usize {
        self.row_start(self.rows())
    }

    /// The places of a row.
    pub(crate) fn row(self, row: usize) -> Range<usize> {
        self.row_start(row)..self.row_start(row + 1)
    }

    fn row_start(self, row: usize) -> usize {
        let Self::Hex { side } = self else { return row * self.cols() };
        // The places in the first `rows` rows, while each is one longer than the last.
        let growing = |rows: usize| rows * side + rows * rows.saturating_sub(1) / 2;
        if row <= side {
            growing(row)
        } else {
            growing(side) + growing(side - 1) - growing(self.rows() - row)
        }
    }

    /// The column of a row's first place. A hexagon is sheared so that it fits a square.
    fn indent(self, row: usize) -> usize {
        match self {
            Self::Hex { side } => (row + 1).saturating_sub(side),
            _ => 0,
        }
    }

    /// The row and the (sheared) column of a place.
    #[inline]
    pub(crate) fn position(self, place: usize) -> (usize, usize) {
        let mut row = place / self.cols();
        if !matches!(self, Self::Hex { .. }) {
            return (row, place % self.cols());
        }
        // No row is longer than `cols`, so each jump stays at or before the right row.
        while self.row_start(row + 1) <= place {
            row += ((place - self.row_start(row)) / self.cols()).max(1);
        }
        (row, place - self.row_start(row) + self.indent(row))
    }

    /// The inverse of [`Self::position`], if there is such a place.
    #[inline]
    pub(crate) fn place(self, row: usize, col: usize) -> Option<usize> {
        let places = (row < self.rows()).then(|| self.row(row))?;
        let offset = col.checked_sub(self.indent(row))?;
        (offset < places.len()).then(|| places.start + offset)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grid { rows, cols } => write!(f, "{rows}x{cols}"),
            Self::Hex { side } => write!(f, "a hexagon of side {side}"),
            Self::List { len } => write!(f, "{len} cells"),
        }
    }
}
