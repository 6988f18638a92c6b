//! Buttons wired to cells in any way.

use super::layout::Layout;

/// Buttons wired to cells in any way.
///
/// Make one from indices with [`Wiring::new`], or parse one with names:
///
/// ```
/// let wiring: douse::Wiring = "A: A B; B: B C; C->(A)".parse()?;
/// let puzzle = douse::Puzzle::builder().wiring(wiring).modulus(4).build()?;
/// assert_eq!((puzzle.cells(), puzzle.buttons()), (3, 3));
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wiring {
    pub(crate) cells: usize,
    pub(crate) buttons: Vec<Vec<usize>>,
    /// Empty if they go by number.
    pub(crate) cell_names: Vec<String>,
    pub(crate) button_names: Vec<String>,
    /// The width of the grid, if there is a button on each of its cells.
    grid_width: Option<usize>,
}

impl Wiring {
    /// Each button lists the cells that it turns, from 0. A repeated index adds again.
    pub fn new(cells: usize, buttons: Vec<Vec<usize>>) -> Self {
        Self { cells, buttons, cell_names: Vec::new(), button_names: Vec::new(), grid_width: None }
    }

    /// A button on each cell of a grid, turning any cells.
    pub(crate) fn on_grid(cols: usize, buttons: Vec<Vec<usize>>) -> Self {
        Self { grid_width: Some(cols), ..Self::new(buttons.len(), buttons) }
    }

    pub(super) fn layout(&self) -> Layout {
        match self.grid_width {
            Some(cols) => Layout::Grid { rows: self.cells / cols, cols },
            None => Layout::List { len: self.cells },
        }
    }
}
