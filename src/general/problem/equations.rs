//! The press matrix in compressed sparse column form: for each button, the cells that it turns. The
//! search methods that exploit sparsity, such as matching, work on this and not on the kernel.

use std::collections::HashMap;

use super::lower::Problem;
use crate::general::algebra::Ring;

/// A matrix with more entries than this is not built.
const MAX_TERMS: usize = 1 << 22;

/// A cell, and what one step of a column adds to it.
pub(crate) type Term = (u32, u8);

/// A sparse matrix with a column for each button and a row for each cell. Its kernel is the quiet
/// patterns.
#[derive(Clone)]
pub(crate) struct Equations {
    pub(crate) ring: Ring,
    /// One more than the highest cell index in any column.
    pub(crate) cells: usize,
    /// For each column, where its button lies on the grid, or `(0, index)` if there is no grid.
    /// This guides heuristics, and never affects an answer.
    pub(crate) positions: Vec<(u32, u32)>,
    /// Column `i` is `terms[ends[i]..ends[i + 1]]`.
    ends: Vec<usize>,
    terms: Vec<Term>,
}

impl Equations {
    pub(crate) fn new(ring: &Ring) -> Self {
        Self {
            ring: ring.clone(),
            cells: 0,
            positions: Vec::new(),
            ends: vec![0],
            terms: Vec::new(),
        }
    }

    pub(crate) fn columns(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn terms(&self) -> usize {
        self.terms.len()
    }

    /// The nonzero entries of a column, sorted by cell.
    pub(crate) fn column(&self, index: usize) -> &[Term] {
        &self.terms[self.ends[index]..self.ends[index + 1]]
    }

    /// Adds a column, whose terms may be in any order and repeat their cells.
    pub(crate) fn push(&mut self, position: (u32, u32), terms: &mut [Term]) {
        terms.sort_unstable();
        for same in terms.chunk_by(|a, b| a.0 == b.0) {
            let steps = self.ring.reduce(same.iter().map(|term| u32::from(term.1)).sum());
            if steps != 0 {
                self.terms.push((same[0].0, steps));
                self.cells = self.cells.max(same[0].0 as usize + 1);
            }
        }
        self.positions.push(position);
        self.ends.push(self.terms.len());
    }

    /// A matrix with one column for each set, which is the sum of the columns in that set. Its
    /// cells are renumbered from 0. The modulus of `ring` must divide that of `self`.
    pub(crate) fn of_sums<'a>(&self, ring: &Ring, sets: impl Iterator<Item = &'a [usize]>) -> Self {
        let (mut sums, mut numbers) = (Self::new(ring), HashMap::new());
        for set in sets {
            let renumbered = |&(cell, steps): &Term| {
                let next = numbers.len() as u32;
                (*numbers.entry(cell).or_insert(next), steps)
            };
            let mut terms: Vec<Term> =
                set.iter().flat_map(|&col| self.column(col)).map(renumbered).collect();
            sums.push(self.positions[set[0]], &mut terms);
        }
        sums
    }
}

impl Problem {
    /// The sparse press matrix, or `None` if it is too large. A slot with no button has an empty
    /// column.
    pub(crate) fn equations(&self) -> Option<Equations> {
        (self.links.max(self.places()) <= MAX_TERMS).then_some(())?;
        let (mut equations, mut terms) = (Equations::new(&self.ring), Vec::new());
        for slot in 0..self.slots() {
            terms.clear();
            if self.puzzle().has_button(slot) {
                self.for_each_turned(slot, |cell, steps| terms.push((cell as u32, steps)));
            }
            equations.push(self.position(slot), &mut terms);
        }
        Some(equations)
    }

    /// Where a slot or a place lies, for [`Equations::positions`].
    pub(crate) fn position(&self, index: usize) -> (u32, u32) {
        let (row, col) =
            if self.is_local { self.puzzle().layout().position(index) } else { (0, index) };
        (row as u32, col as u32)
    }
}
