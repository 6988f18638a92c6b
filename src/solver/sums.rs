//! The weighted sums of the cells that no press changes. A board is solvable exactly if they are the
//! target's, so what they lack, its *syndrome*, says how far from solvable it is.

use std::ops::ControlFlow;

use super::reducer::Reducer;
use crate::algebra::paths::Pass;
use crate::algebra::{Ring, Syndromes};
use crate::problem::{MAX_PLACES, Problem};

/// A place, and what is added to its cell.
pub(crate) type Change = (u32, u8);

/// Takes a *mending*: changes that make a board solvable.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[Change]) -> ControlFlow<()>;

pub(crate) struct Sums {
    ring: Ring,
    pub(crate) syndromes: Syndromes,
    /// The weights of each sum, and what takes the target's to 0.
    rows: Vec<(Vec<u8>, u8)>,
    /// Each cell that is in some sum, with what one step of it adds to the syndrome.
    cells: Vec<(u32, usize)>,
    /// What the next aim adds, if there is a choice.
    next_aim: usize,
}

/// The sum of a board under some weights.
fn weigh(ring: &Ring, weights: &[u8], board: &[u8]) -> u8 {
    /// So many products fit 32 bits.
    const PIECE: usize = 1 << 16;
    let product = |(&weight, &value): (&u8, &u8)| u32::from(weight) * u32::from(value);
    let pieces = weights.chunks(PIECE).zip(board.chunks(PIECE));
    pieces.fold(0, |sum, (a, b)| ring.add(sum, ring.reduce(a.iter().zip(b).map(product).sum())))
}

impl Sums {
    /// `None` if there are more than 2^`max_log2` syndromes, or too many places to list.
    pub(super) fn new(problem: &Problem, reducer: &Reducer, max_log2: u32) -> Option<Self> {
        let ring = problem.ring.clone();
        let weights = (problem.places() <= MAX_PLACES)
            .then(|| reducer.witnesses(problem, max_log2 as usize + 1))?;
        let syndromes = Syndromes::new(&ring, weights.len(), 1 << max_log2)?;
        let step =
            |place: usize| (place as u32, syndromes.index(weights.iter().map(|row| row[place])));
        let cells = (0..problem.places()).map(step).filter(|&(_, step)| step != 0).collect();
        let mut aims = problem.aims().map(|(_, aim)| aim.to_vec());
        let first = aims.next().expect("every target has an aim");
        let back = |weights: Vec<u8>| {
            let back = ring.neg(weigh(&ring, &weights, &first));
            (weights, back)
        };
        let rows = weights.into_iter().map(back).collect();
        let sums = Self { ring, syndromes, rows, cells, next_aim: 0 };
        Some(Self { next_aim: aims.next().map_or(0, |aim| sums.syndrome(&aim)), ..sums })
    }

    pub(super) fn syndrome(&self, board: &[u8]) -> usize {
        let sum = |(weights, back): &(Vec<u8>, u8)| {
            self.ring.add(weigh(&self.ring, weights, board), *back)
        };
        self.syndromes.index(self.rows.iter().map(sum))
    }

    /// The moves under which a syndrome's shortest path is the fewest cells to change. Another aim is free.
    pub(crate) fn passes(&self) -> Vec<Pass> {
        // Of two cells that add alike, one can do the work of both.
        let mut steps: Vec<(usize, u16)> = self.cells.iter().map(|&(_, step)| (step, 1)).collect();
        steps.sort_unstable();
        steps.dedup();
        steps.extend((self.next_aim != 0).then_some((self.next_aim, 0)));
        let pass = |(step, cost)| {
            (1..self.ring.modulus())
                .map(|times| (self.syndromes.add_scaled(0, step, times), cost))
                .collect()
        };
        steps.into_iter().map(pass).collect()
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
            for amount in 1..self.ring.modulus() {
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
