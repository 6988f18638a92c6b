//! [`Wiring`], a press matrix that is given explicitly and not by a rule. Lists of indices,
//! matrices and graphs all become one.

use std::collections::HashSet;

use super::button::{Button, Term};
use super::layout::Layout;
use super::message::excerpt;
use crate::Result;
use crate::model::fail;

/// Buttons wired to cells in any way.
///
/// Make one from indices with [`Wiring::new`] or [`Wiring::with_steps`], or parse one with names:
///
/// ```
/// let wiring: douse::Wiring = "A: A -B; B: B 2*C; C->(A)".parse()?;
/// let puzzle = douse::Puzzle::builder().wiring(wiring).modulus(4).build()?;
/// assert_eq!(puzzle.reached(0), [(0, 1), (1, 3)]);
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wiring {
    pub(crate) cells: usize,
    pub(crate) buttons: Vec<Button>,
    /// The names are empty if cells or buttons are known only by their numbers.
    pub(crate) cell_names: Vec<String>,
    pub(crate) button_names: Vec<String>,
    /// The width of the grid, if there is a button on each of its cells.
    pub(crate) grid_width: Option<usize>,
    /// Set if the cells' names were typed in another order than the sorted one, so that a board
    /// could mean either. It has the setting that named them, and the place of each name in the
    /// order typed.
    pub(crate) typed_order: Option<(&'static str, Vec<usize>)>,
}

impl Wiring {
    /// The most cells that a term can name.
    pub(super) const MAX_CELLS: usize = u32::MAX as usize - 1;

    /// Each button lists the cells that it turns, from 0. A repeated index adds again.
    pub fn new(cells: usize, buttons: Vec<Vec<usize>>) -> Self {
        let terms = |cells: Vec<usize>| cells.into_iter().map(|cell| Term::new(cell, 1)).collect();
        Self::of_terms(cells, buttons.into_iter().map(terms).collect())
    }

    /// Each button lists the cells that it turns, each with its steps: negative ones go backwards.
    pub fn with_steps(cells: usize, buttons: Vec<Vec<(usize, i32)>>) -> Self {
        let terms =
            |cells: Vec<_>| cells.into_iter().map(|(cell, steps)| Term::new(cell, steps)).collect();
        Self::of_terms(cells, buttons.into_iter().map(terms).collect())
    }

    pub(crate) fn of_terms(cells: usize, buttons: Vec<Button>) -> Self {
        Self {
            cells,
            buttons,
            cell_names: Vec::new(),
            button_names: Vec::new(),
            grid_width: None,
            typed_order: None,
        }
    }

    /// Each vertex turns itself and its neighbours, each once however often their edge is given.
    pub(crate) fn of_graph(vertices: usize, edges: &[(usize, usize)]) -> Self {
        let mut buttons: Vec<Vec<usize>> = (0..vertices).map(|vertex| vec![vertex]).collect();
        for &(a, b) in edges {
            buttons[a].push(b);
            buttons[b].push(a);
        }
        for cells in &mut buttons {
            cells.sort_unstable();
            cells.dedup();
        }
        Self::new(vertices, buttons)
    }

    /// A button on each cell of a grid, turning any cells.
    pub(crate) fn on_grid(cols: usize, buttons: Vec<Vec<usize>>) -> Self {
        Self { grid_width: Some(cols), ..Self::new(buttons.len(), buttons) }
    }

    /// If the buttons' lists of indices look like the rows of a matrix, their length. They do if
    /// all have one length, which is at least the number of cells, and some list repeats an index.
    pub(crate) fn width_as_matrix(&self) -> Option<usize> {
        let width = self.buttons.first()?.len();
        let distinct =
            |button: &Button| button.terms().map(Term::cell).collect::<HashSet<_>>().len();
        let is_rectangle =
            width >= self.cells && self.buttons.iter().all(|terms| terms.len() == width);
        (is_rectangle && self.buttons.iter().any(|terms| distinct(terms) < width)).then_some(width)
    }

    /// The wiring of the transposed matrix. Each button must have been made from a [row](Button::of_row).
    pub(crate) fn transposed(&self) -> Self {
        /// The transpose works on this many columns at a time, so that they stay in the cache.
        const BLOCK: usize = 16;
        let len = self.buttons.len();
        let mut buttons = Vec::with_capacity(self.cells);
        // Columns that are a power of two apart would compete for one set of the cache.
        let stride = len + BLOCK;
        let mut columns = vec![0; BLOCK * stride];
        for start in (0..self.cells).step_by(BLOCK) {
            let cells = start..self.cells.min(start + BLOCK);
            columns.fill(0);
            for (row, button) in self.buttons.iter().enumerate() {
                button.for_each_in(cells.clone(), |cell, steps| {
                    columns[(cell - start) * stride + row] = steps
                });
            }
            buttons.extend(
                (0..cells.len()).map(|column| Button::of_row(&columns[column * stride..][..len])),
            );
        }
        Self::of_terms(len, buttons)
    }

    /// Fails if a board would mean different things with the cells as typed and with them sorted.
    /// `are_equal` compares its values at two places.
    pub(crate) fn check_order(&self, are_equal: impl Fn(usize, usize) -> bool) -> Result<()> {
        let Some((key, places)) = &self.typed_order else { return Ok(()) };
        if !places.iter().enumerate().all(|(typed, &place)| are_equal(typed, place)) {
            let typed: Vec<&str> = places.iter().map(|&place| &*self.cell_names[place]).collect();
            let [typed, sorted] =
                [typed.join(" "), self.cell_names.join(" ")].map(|names| excerpt(&names));
            fail!(
                Invalid,
                "⟨{key}⟩ names its cells in words, so their order is unclear; add the entry \
                 `cells: {typed}` for the order as typed, or `cells: {sorted}` for the sorted one"
            );
        }
        Ok(())
    }

    pub(crate) fn layout(&self) -> Layout {
        match self.grid_width {
            Some(cols) => Layout::Grid { rows: self.cells / cols, cols },
            None => Layout::List { len: self.cells },
        }
    }
}
