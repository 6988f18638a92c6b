//! Assembles a board row by row, and checks that the rows fit its size.
//!
//! What a symbol means may depend on the whole board: `#` is dark next to `O`, and lit next to `.`.
//! So each cell is stored as an index into a palette of the distinct cells seen, and gets its value
//! at the end. With two symbols, that takes one bit for each cell.

use super::row::Rows;
use super::symbols::{Alphabet, Cell, SymbolMemory};
use crate::model::{BoardWriter, Layout, MAX_SIDE, Size, excerpt, fail};
use crate::text::lex::size;
use crate::text::lex::tokens::{has_decimal_commas, tokens};
use crate::{Board, Error, Result};

/// What to tell the user about a board in which spaces seem to be cells.
const SPACES_FOR_OFF: &str =
    "a space seems to stand for a dark cell, but spaces only part cells; type 0 or . there";

/// How rows make up a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Geometry {
    #[default]
    Grid,
    Hex,
    /// A ring or a wiring: cells flow over any lines.
    List,
}

/// A board as the text gave it.
pub(crate) struct ParsedBoard {
    pub(crate) layout: Layout,
    pub(crate) board: Board,
    /// If the board has holes, a mask of the places that are not holes.
    pub(crate) shape: Option<Board>,
    /// If a target has a `?`, a mask of the other places.
    pub(crate) counted: Option<Board>,
    /// The width of a list that was typed as a rectangle.
    pub(crate) columns: Option<usize>,
    /// Each distinct cell, and its value.
    pub(crate) legend: Vec<(Cell, u8)>,
}

/// A board whose rows are still being read.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) geometry: Geometry,
    /// The size, once it is known.
    pub(crate) layout: Option<Layout>,
    /// For each cell, its index in `seen`.
    cells: BoardWriter,
    /// The palette: each distinct cell, in order of appearance.
    pub(crate) seen: Vec<Cell>,
    /// For error messages, the number and the text of the line on which each of those first
    /// appeared.
    origins: Vec<(u64, String)>,
    pub(crate) rows: usize,
    /// The length and the margin of the first row.
    pub(crate) width: usize,
    margin: usize,
    /// Whether one line held the whole board, so that no row may follow.
    is_closed: bool,
    /// Whether the lines of a list differ in length.
    is_ragged: bool,
    /// The text of the first line, and whether its cells have no separators.
    first: String,
    pub(crate) is_packed: bool,
    /// Whether the rows have spaces in different places while all cells are alike. The spaces may
    /// then be meant as dark cells.
    is_unevenly_spaced: bool,
    /// Whether a board like this one, with other digits, could be numbers with decimal commas.
    pub(crate) has_inner_commas: bool,
}

impl Draft {
    pub(crate) fn new(geometry: Geometry, layout: Option<Layout>) -> Self {
        Self { geometry, layout, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.is_closed || self.layout.is_some_and(|layout| self.cells.len() == layout.places())
    }

    /// The line of the first cell.
    fn line(&self) -> u64 {
        self.origins.first().map_or(1, |origin| origin.0)
    }

    /// Adds the cells of a line. On an error the draft is of no further use.
    pub(crate) fn push(
        &mut self,
        rows: &Rows,
        alphabet: &Alphabet,
        line: u64,
        text: &str,
    ) -> Result<()> {
        for &cell in &rows.cells {
            let known = self.seen.iter().position(|&seen| seen == cell);
            if known.is_none() {
                alphabet.admit(&self.seen, cell)?;
                if self.seen.len() > usize::from(u8::MAX) {
                    fail!(Invalid, "the board has more symbols than any modulus has states");
                }
                self.seen.push(cell);
                self.origins.push((line, excerpt(text)));
            }
            self.cells.push(known.unwrap_or(self.seen.len() - 1) as u8);
        }
        // Digits are often indented unevenly, and never drawn as a picture.
        let text = text.trim_start_matches('\u{feff}').trim_end();
        let text = if matches!(rows.cells[0], Cell::Number(_)) { text.trim_start() } else { text };
        if self.rows == 0 {
            (self.width, self.margin, self.is_packed) = (rows.lens[0], rows.margin, rows.is_packed);
            self.first = text.to_owned();
        }
        self.is_unevenly_spaced |= self.seen.len() == 1
            && text != self.first
            && (text.contains(' ') || self.first.contains(' '));
        self.has_inner_commas |= has_decimal_commas(text, false);
        match self.geometry {
            Geometry::List => self.fit_list(rows),
            Geometry::Grid | Geometry::Hex => self.fit_rows(rows),
        }
    }

    /// Checks the length of a ring's or a wiring's board, after a line was added.
    fn fit_list(&mut self, rows: &Rows) -> Result<()> {
        let len = self.cells.len();
        self.rows += 1;
        self.is_closed = rows.is_board && self.layout.is_none() && self.rows == 1;
        self.is_ragged |= rows.lens.iter().any(|&len| len != self.width);
        match self.layout.map(Layout::places) {
            Some(places) if len > places => {
                fail!(Invalid, "the board has {len} cells here, but the puzzle has {places}")
            }
            None if len > MAX_SIDE => {
                fail!(TooLarge, "the board is past the limit of {MAX_SIDE} cells")
            }
            _ => Ok(()),
        }
    }

    /// Checks the rows of a grid or a hexagon that a line has added.
    fn fit_rows(&mut self, rows: &Rows) -> Result<()> {
        if rows.is_board && self.rows > 0 {
            let first = self.line();
            fail!(
                Invalid,
                "several rows on one line, inside the board that began on line {first}; give a row a line"
            );
        }
        if let Some(layout) =
            self.layout.filter(|layout| self.rows == 0 && rows.lens == [layout.places()])
        {
            self.rows = layout.rows();
            return Ok(());
        }
        if self.geometry == Geometry::Hex && self.layout.is_none() && self.width > 1 {
            self.layout = Some(Layout::Hex { side: self.width.min(MAX_SIDE) });
        }
        if self.seen.len() == 1 && self.is_unevenly_spaced && rows.lens != [self.width] {
            return Err(Error::invalid(SPACES_FOR_OFF));
        }
        if rows.margin != self.margin {
            fail!(
                Invalid,
                "this row starts in another column than the first; type 0 for an empty cell"
            );
        }
        for &len in &rows.lens {
            self.count_row(len)?;
        }
        self.is_closed = rows.is_board;
        Ok(())
    }

    /// Counts one more row, if `len` is the right length for it.
    fn count_row(&mut self, len: usize) -> Result<()> {
        let row = self.rows + 1;
        let width = self.width;
        match self.layout {
            Some(layout) if row > layout.rows() => {
                fail!(Invalid, "the board has too many rows for {layout}")
            }
            Some(layout) if len != layout.row(self.rows).len() => {
                let wanted = layout.row(self.rows).len();
                fail!(Invalid, "row {row} has {len} cells, but {layout} needs {wanted} there")
            }
            None if len != width => {
                fail!(
                    Invalid,
                    "row {row} has {len} cells, but the first row has {width} cells; make them equal"
                )
            }
            None if row.max(len) > MAX_SIDE => fail!(
                TooLarge,
                "the board is past the limit of {MAX_SIDE} a side; if these are many boards, give ⟨size⟩"
            ),
            _ => self.rows = row,
        }
        Ok(())
    }

    /// A fast path for the long rows of a giant board. Adds `line` and returns true if it is a
    /// full, packed row of the two symbols seen so far.
    pub(crate) fn push_packed(&mut self, line: &[u8]) -> Result<bool> {
        let byte = |cell: &Cell| match *cell {
            Cell::Number(digit) => (digit < 10).then(|| b'0' + digit),
            Cell::Symbol(symbol) => symbol.is_ascii().then_some(symbol as u8),
            Cell::Hole | Cell::Any => None,
        };
        let (Some(first), Some(second)) =
            (self.seen.first().and_then(byte), self.seen.last().and_then(byte))
        else {
            return Ok(false);
        };
        let is_packed = self.margin == 0 && self.is_packed && !self.first.contains(' ');
        let plain = self.geometry == Geometry::Grid && self.seen.len() <= 2 && is_packed;
        if !plain || line.len() != self.width || line.len() < 8 {
            return Ok(false);
        }
        if !line.iter().fold(true, |known, &byte| known & (byte == first || byte == second)) {
            return Ok(false);
        }
        self.count_row(line.len())?;
        for chunk in line.chunks(64) {
            let mut flags = [0; 64];
            flags.iter_mut().zip(chunk).for_each(|(flag, &byte)| *flag = u8::from(byte != first));
            // The product gathers the low bit of each byte in the top byte.
            let gather = |flags: &[u8; 8]| {
                u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56
            };
            let word =
                flags.as_chunks().0.iter().rev().fold(0, |word, flags| word << 8 | gather(flags));
            self.cells.push_bits(word, chunk.len());
        }
        Ok(true)
    }

    /// Gives each cell its value, and returns the board. A grid of one row is usually a mistake, so
    /// it needs a given size unless `allows_one_row`.
    pub(crate) fn finish(
        self,
        alphabet: &Alphabet,
        memory: &mut SymbolMemory,
        allows_one_row: bool,
    ) -> Result<ParsedBoard> {
        let blame = |error: Error| error.at(self.line(), &self.first);
        let layout = self.final_layout(allows_one_row).map_err(blame)?;
        let values = alphabet.values(&self.seen, layout, memory).map_err(|(index, error)| {
            let (line, text) = &self.origins[index];
            error.at(*line, text)
        })?;
        // If every cell is lit, and the spaces are uneven or would make the board square, the user
        // probably typed spaces for dark cells.
        let is_only_lit = alphabet.modulus == 2
            && values == [1]
            && (self.seen == [Cell::Number(1)] || memory.legend.len() == 1)
            && tokens(&self.first).all(|token| token.chars().count() == 1 || self.is_packed);
        let is_square_with_spaces = matches!(self.seen[0], Cell::Symbol(_))
            && self.rows > self.width
            && self.first.contains(' ')
            && self.first.chars().count() == self.rows;
        let is_picture =
            self.geometry == Geometry::Grid && self.layout.is_none() && !self.is_closed;
        if is_only_lit && is_picture && (self.is_unevenly_spaced || is_square_with_spaces) {
            return Err(blame(Error::invalid(SPACES_FOR_OFF)));
        }

        let indices = self.cells.finish();
        let all_but = |cell: Cell| {
            let at = self.seen.iter().position(|&seen| seen == cell)?;
            Some(indices.clone().map(|index| u8::from(usize::from(index) != at)))
        };
        let shape = all_but(Cell::Hole);
        let counted = all_but(Cell::Any);
        let is_rectangle = !self.is_ragged && (2..layout.places()).contains(&self.width);
        let columns = (self.geometry == Geometry::List && is_rectangle).then_some(self.width);
        let value =
            |index: u8| values.get(usize::from(index)).copied().unwrap_or(1 - values[0].min(1));
        let board = indices.map(value);
        Ok(ParsedBoard {
            layout,
            board,
            shape,
            counted,
            columns,
            legend: self.seen.into_iter().zip(values).collect(),
        })
    }

    /// The size of the finished board. Fails if it is cut off, or if its size is in doubt.
    fn final_layout(&self, allows_one_row: bool) -> Result<Layout> {
        let rows = self.rows;
        let len = self.cells.len();
        Ok(match (self.layout, self.geometry) {
            (Some(layout), _) if len == layout.places() => layout,
            (Some(layout @ Layout::List { .. }), _) => {
                fail!(Invalid, "the board that starts here is cut off: it has {len} of {layout}")
            }
            (Some(layout), _) => fail!(
                Invalid,
                "the board that starts here is cut off: it has {rows} of the {} rows of {layout}; check it, or ⟨size⟩",
                layout.rows()
            ),
            (None, Geometry::List)
                if len > self.width + 2
                    && size::parse(&self.first) == Some(Size::Side(len - self.width)) =>
            {
                let below = len - self.width;
                fail!(
                    Invalid,
                    "this line may count the {below} cells below it; drop it, or type the board on one line"
                )
            }
            (None, Geometry::List) => Layout::List { len },
            (None, Geometry::Hex) => {
                fail!(Invalid, "a hexagon's first row has at least 2 cells; or give ⟨size⟩")
            }
            (None, Geometry::Grid) if rows == 1 && !self.is_closed && !allows_one_row => {
                let square = (len.isqrt().pow(2) == len)
                    .then(|| format!(", ⟨size={}⟩ if it is a whole board", len.isqrt()));
                fail!(
                    Invalid,
                    "a board of one row; give ⟨size=1x{len}⟩ if that is meant{}, or the full ⟨size⟩ \
                     if blank lines part the rows",
                    square.unwrap_or_default()
                )
            }
            (None, Geometry::Grid) => Layout::Grid { rows, cols: self.width },
        })
    }
}
