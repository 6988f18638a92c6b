//! Syndrome decoding: the parity checks of a puzzle, and the coset leaders of each syndrome.
//!
//! A *parity check* is a weighted sum of the cells that no press changes. A board's *syndrome*
//! lists how far each check is from its value on the target, so a board is solvable exactly if its
//! syndrome is zero (or that of another aim). Changing one cell adds a multiple of a fixed vector
//! to the syndrome. The fewest cells to change is therefore the length of a [shortest
//! path](crate::general::algebra::shortest_paths), and the paths themselves are the [coset
//! leaders](super::coset_leaders).

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::reducer::Reducer;
use crate::general::algebra::Syndromes;
use crate::general::algebra::shortest_paths::Pass;
use crate::general::problem::{MAX_PLACES, Problem};
use crate::simd::lanes::{BLOCK, Lanes};

/// A place, and what is added to its cell.
pub(crate) type Change = (u32, u8);

/// A callback that receives one coset leader, as the list of its changes.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[Change]) -> ControlFlow<()>;

/// The parity-check matrix of a puzzle.
pub(crate) struct ParityChecks {
    modulus: u8,
    pub(crate) syndromes: Syndromes,
    checks: Vec<Check>,
    /// The nonzero columns of the matrix: a place, and the syndrome that adding 1 to its cell adds.
    cells: Vec<(u32, usize)>,
    /// The syndrome of the second aim, or 0 if there is only one. The other aims have its
    /// multiples.
    aim_step: usize,
}

/// One parity check. If its weights share a factor with M, both are divided by that factor, so that
/// the check takes every value below its own modulus.
struct Check {
    modulus: u8,
    weights: Vec<u8>,
    /// Added to the weighted sum, so that the check is 0 on the first aim.
    offset: u32,
}

impl Check {
    fn new(modulus: u8, mut weights: Vec<u8>, aim: &[u8]) -> Self {
        let common =
            weights.iter().fold(modulus, |common, &weight| num_integer::gcd(common, weight));
        weights.iter_mut().for_each(|weight| *weight /= common);
        let check = Self { modulus: modulus / common, weights, offset: 0 };
        Self { offset: (check.modulus - check.of(aim)).into(), ..check }
    }

    fn of(&self, board: &[u8]) -> u8 {
        /// The sum of this many products of bytes fits in 32 bits.
        const CHUNK: usize = 1 << 16;
        let product = |(&weight, &value): (&u8, &u8)| u32::from(weight) * u32::from(value);
        let add = |sum: u32, (a, b): (&[u8], &[u8])| {
            (sum + a.iter().zip(b).map(product).sum::<u32>()) % u32::from(self.modulus)
        };
        self.weights.chunks(CHUNK).zip(board.chunks(CHUNK)).fold(self.offset, add) as u8
    }
}

impl ParityChecks {
    /// `None` if there are more than 2^`max_log2` syndromes, or too many places to list.
    pub(super) fn new(problem: &Problem, reducer: &Reducer, max_log2: u32) -> Option<Self> {
        let modulus = problem.ring.modulus();
        let weights = (problem.places() <= MAX_PLACES)
            .then(|| reducer.witnesses(problem, max_log2 as usize + 1))?;
        let mut aims = problem.aims().map(|(_, aim)| aim.to_vec());
        let first = aims.next().expect("every target has an aim");
        let checks: Vec<Check> =
            weights.into_iter().map(|weights| Check::new(modulus, weights, &first)).collect();
        let syndromes =
            Syndromes::with_bases(checks.iter().map(|check| check.modulus), 1 << max_log2)?;
        let step = |place: usize| {
            (place as u32, syndromes.index(checks.iter().map(|check| check.weights[place])))
        };
        let cells = (0..problem.places()).map(step).filter(|&(_, step)| step != 0).collect();
        let all = Self { modulus, syndromes, checks, cells, aim_step: 0 };
        Some(Self { aim_step: aims.next().map_or(0, |aim| all.syndrome(&aim)), ..all })
    }

    /// The index of the syndrome of a board.
    pub(super) fn syndrome(&self, board: &[u8]) -> usize {
        self.syndromes.index(self.checks.iter().map(|check| check.of(board)))
    }

    /// [`Self::syndrome`] for a block of boards, with a line for each place. A puzzle that fits the
    /// lanes has too few places for a sum to overflow.
    #[inline(always)]
    pub(super) fn of_block(&self, cells: &[Lanes<u8>]) -> [u32; BLOCK] {
        let mut indices = [0; BLOCK];
        for check in self.checks.iter().rev() {
            let mut sums = [check.offset; BLOCK];
            for (line, &weight) in
                cells.iter().zip(&check.weights).filter(|(_, weight)| **weight != 0)
            {
                for (sum, &value) in sums.iter_mut().zip(&line.0) {
                    *sum += u32::from(u16::from(weight) * u16::from(value));
                }
            }
            let modulus = u32::from(check.modulus);
            for (index, sum) in indices.iter_mut().zip(sums) {
                let digit =
                    if modulus.is_power_of_two() { sum & (modulus - 1) } else { sum % modulus };
                *index = *index * modulus + digit;
            }
        }
        indices
    }

    /// The moves for the shortest-path search. Changing a cell by any amount costs 1, and switching
    /// to another aim costs 0.
    pub(crate) fn passes(&self) -> Vec<Pass> {
        let pass = |step: usize, cost: u16| -> Pass {
            let multiples =
                (1..self.modulus).map(|times| self.syndromes.add_scaled(0, step, times));
            let multiples: BTreeSet<usize> = multiples.filter(|&step| step != 0).collect();
            multiples.into_iter().map(|step| (step, cost)).collect()
        };
        // A shortest path never changes two cells that can add the same syndromes, so only one of
        // them needs a pass.
        let steps: BTreeSet<usize> = self.cells.iter().map(|&(_, step)| step).collect();
        let passes: BTreeSet<Pass> = steps.into_iter().map(|step| pass(step, 1)).collect();
        passes.into_iter().chain([pass(self.aim_step, 0)]).collect()
    }

    /// Calls `visit` with each coset leader of a syndrome, in lexicographic order of their changes.
    /// `lengths` has the shortest paths under [`Self::passes`].
    pub(crate) fn for_each_leader(
        &self,
        lengths: &[u16],
        syndrome: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        self.descend(lengths, syndrome, &self.cells, &mut Vec::new(), visit)
    }

    /// Extends `changes` by depth-first search over `cells`. Each change of a leader shortens the
    /// path by one, in whatever order they are made, so only such changes are followed.
    fn descend(
        &self,
        lengths: &[u16],
        syndrome: usize,
        cells: &[(u32, usize)],
        changes: &mut Vec<Change>,
        visit: Visit,
    ) -> ControlFlow<()> {
        let Some(shorter) = lengths[syndrome].checked_sub(1) else { return visit(changes) };
        for (index, &(place, step)) in cells.iter().enumerate() {
            for amount in 1..self.modulus {
                let next = self.syndromes.add_scaled(syndrome, step, amount);
                if lengths[next] == shorter {
                    changes.push((place, amount));
                    self.descend(lengths, next, &cells[index + 1..], changes, visit)?;
                    changes.pop();
                }
            }
        }
        ControlFlow::Continue(())
    }
}
