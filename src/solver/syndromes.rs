//! The weighted sums of the cells that no press changes. A board is solvable exactly if they are the
//! target's, so what they lack, its *syndrome*, says how far from solvable it is.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::reducer::Reducer;
use crate::general::algebra::Syndromes;
use crate::general::algebra::shortest_paths::Pass;
use crate::general::problem::{MAX_PLACES, Problem};

/// A place, and what is added to its cell.
pub(crate) type Change = (u32, u8);

/// Takes a *mending*: changes that make a board solvable.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[Change]) -> ControlFlow<()>;

pub(crate) struct Sums {
    modulus: u8,
    pub(crate) syndromes: Syndromes,
    rows: Vec<Sum>,
    /// Each cell that is in some sum, with what one step of it adds to the syndrome.
    cells: Vec<(u32, usize)>,
    /// What the next aim adds, if there is a choice.
    next_aim: usize,
}

/// One sum. If its weights share a factor with the modulus, both are divided by that, so that the sum takes
/// every value.
struct Sum {
    modulus: u8,
    weights: Vec<u8>,
    /// What takes the target's sum to 0.
    back: u32,
}

impl Sum {
    fn new(modulus: u8, mut weights: Vec<u8>, aim: &[u8]) -> Self {
        let common =
            weights.iter().fold(modulus, |common, &weight| num_integer::gcd(common, weight));
        weights.iter_mut().for_each(|weight| *weight /= common);
        let sum = Self { modulus: modulus / common, weights, back: 0 };
        Self { back: (sum.modulus - sum.of(aim)).into(), ..sum }
    }

    fn of(&self, board: &[u8]) -> u8 {
        /// So many products fit 32 bits.
        const PIECE: usize = 1 << 16;
        let product = |(&weight, &value): (&u8, &u8)| u32::from(weight) * u32::from(value);
        let add = |sum: u32, (a, b): (&[u8], &[u8])| {
            (sum + a.iter().zip(b).map(product).sum::<u32>()) % u32::from(self.modulus)
        };
        self.weights.chunks(PIECE).zip(board.chunks(PIECE)).fold(self.back, add) as u8
    }
}

impl Sums {
    /// `None` if there are more than 2^`max_log2` syndromes, or too many places to list.
    pub(super) fn new(problem: &Problem, reducer: &Reducer, max_log2: u32) -> Option<Self> {
        let modulus = problem.ring.modulus();
        let weights = (problem.places() <= MAX_PLACES)
            .then(|| reducer.witnesses(problem, max_log2 as usize + 1))?;
        let mut aims = problem.aims().map(|(_, aim)| aim.to_vec());
        let first = aims.next().expect("every target has an aim");
        let rows: Vec<Sum> =
            weights.into_iter().map(|weights| Sum::new(modulus, weights, &first)).collect();
        let syndromes = Syndromes::with_bases(rows.iter().map(|row| row.modulus), 1 << max_log2)?;
        let step = |place: usize| {
            (place as u32, syndromes.index(rows.iter().map(|row| row.weights[place])))
        };
        let cells = (0..problem.places()).map(step).filter(|&(_, step)| step != 0).collect();
        let sums = Self { modulus, syndromes, rows, cells, next_aim: 0 };
        Some(Self { next_aim: aims.next().map_or(0, |aim| sums.syndrome(&aim)), ..sums })
    }

    pub(super) fn syndrome(&self, board: &[u8]) -> usize {
        self.syndromes.index(self.rows.iter().map(|row| row.of(board)))
    }

    /// The moves under which a syndrome's shortest path is the fewest cells to change. Another aim is free.
    pub(crate) fn passes(&self) -> Vec<Pass> {
        let pass = |step: usize, cost: u16| -> Pass {
            let multiples =
                (1..self.modulus).map(|times| self.syndromes.add_scaled(0, step, times));
            let multiples: BTreeSet<usize> = multiples.filter(|&step| step != 0).collect();
            multiples.into_iter().map(|step| (step, cost)).collect()
        };
        // Of two cells that can add the same, one can do the work of both.
        let steps: BTreeSet<usize> = self.cells.iter().map(|&(_, step)| step).collect();
        let passes: BTreeSet<Pass> = steps.into_iter().map(|step| pass(step, 1)).collect();
        passes.into_iter().chain([pass(self.next_aim, 0)]).collect()
    }

    /// Shows `visit` each smallest mending for a syndrome, given the `lengths` of the [paths](Self::passes).
    /// They come in the order of their cells.
    pub(crate) fn for_each_mending(
        &self,
        lengths: &[u16],
        syndrome: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        self.descend(lengths, syndrome, &self.cells, &mut Vec::new(), visit)
    }

    /// Each change of a smallest mending shortens the path by one, in whatever order they are made.
    fn descend(
        &self,
        lengths: &[u16],
        syndrome: usize,
        cells: &[(u32, usize)],
        made: &mut Vec<Change>,
        visit: Visit,
    ) -> ControlFlow<()> {
        let Some(shorter) = lengths[syndrome].checked_sub(1) else { return visit(made) };
        for (index, &(place, step)) in cells.iter().enumerate() {
            for amount in 1..self.modulus {
                let next = self.syndromes.add_scaled(syndrome, step, amount);
                if lengths[next] == shorter {
                    made.push((place, amount));
                    self.descend(lengths, next, &cells[index + 1..], made, visit)?;
                    made.pop();
                }
            }
        }
        ControlFlow::Continue(())
    }
}
