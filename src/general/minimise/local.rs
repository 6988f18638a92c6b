//! Large-neighbourhood local search, for a good solution where a proof is slow or out of reach.
//!
//! Each round changes the basis a little, picks a few of its rows at random, and searches their
//! span exhaustively. When that stops helping, the search restarts from the member that is zero on
//! the basis's pivot columns. This is Prange's information-set step, which finds very cheap
//! solutions.
//!
//! The result is an upper bound, which also lets the exact methods prune more. The search is seeded
//! and runs on one thread, so a seed always takes the same path.

use super::coset::Coset;
use super::task_log::TaskLog;
use super::{transform, walk};
use crate::general::algebra::{Howell, Matrix};
use crate::model::random::Random;
use crate::model::{Bounds, Clock, Control, Watch, Words};
use crate::simd::Cpu;

/// A round searches 2^20 members of a binary code, which takes some tenths of a millisecond.
const BINARY_ROUND_LOG2: usize = 20;
/// For any other modulus, it searches up to 2^14 in about the same time.
const ROUND_LOG2: f64 = 14.0;
/// The attempts to move a pivot before each round.
const PIVOT_MOVES: usize = 4;
/// The rounds with no gain before a restart. A large code gets more, enough to pick each generator
/// about once.
const STALE_ROUNDS: u64 = 10;

/// A basis of the code whose pivots move at random from round to round.
struct Basis {
    cpu: Cpu,
    matrix: Matrix,
    /// For each row, a column where it has 1 and every other row 0.
    pivots: Vec<Option<usize>>,
}

impl Basis {
    fn move_a_pivot(&mut self, random: &mut Random) {
        let row = random.below(self.matrix.rows());
        let col = random.below(self.matrix.cols());
        if self.matrix.ring().divisor(self.matrix.get(row, col)) == 1 {
            self.matrix.eliminate(self.cpu, row, col);
            self.pivots[row] = Some(col);
        }
    }

    /// Moves a coset to its member that is zero on every pivot column.
    fn clear_pivots(&self, coset: &mut Coset) {
        for (row, &col) in self.pivots.iter().enumerate() {
            if let Some(col) = col {
                coset.add(self.cpu, self.matrix.row(row), coset.ring.neg(coset.get(col)));
            }
        }
    }

    /// Adds the best combination of `rows` to the coset, and returns the new cost. This is too
    /// short to be worth stopping.
    fn search(&self, rows: &[usize], coset: &mut Coset) -> u64 {
        let unlimited = Control::new();
        let clock = Clock::new(&unlimited);
        let chosen = self.matrix.select_rows(rows.iter().copied());
        let bounds = if chosen.ring().modulus() == 2 {
            transform::minimise(self.cpu, &chosen, &chosen.bit_columns(), coset, &clock.silent())
        } else {
            walk::minimise(self.cpu, &Howell::new(self.cpu, chosen), coset, &clock.silent())
        };
        bounds.best
    }
}

/// The whole state of the search, which a checkpoint saves.
struct LocalSearch {
    basis: Basis,
    random: Random,
    /// The row numbers, as the last random choice shuffled them.
    rows: Vec<usize>,
    current: Coset,
    current_cost: u64,
    /// The rounds since the best member improved.
    since_best: u64,
    /// The rounds since the current member improved.
    since_gain: u64,
}

impl LocalSearch {
    fn save(&mut self, best: &Coset) -> Words {
        let Basis { matrix, pivots, .. } = &self.basis;
        let mut words =
            vec![*self.random.state(), self.current_cost, self.since_best, self.since_gain];
        words.extend(best.words().chain(self.current.words()));
        for (row, (pivot, &place)) in pivots.iter().zip(&self.rows).enumerate() {
            words.extend([pivot.map_or(0, |col| col as u64 + 1), place as u64]);
            words.extend(matrix.row(row).iter().flat_map(|block| block.0));
        }
        words.into()
    }

    fn restore(&mut self, best: &mut Coset, words: &[u64]) -> Option<()> {
        let words = &mut words.iter().copied();
        for own in [
            self.random.state(),
            &mut self.current_cost,
            &mut self.since_best,
            &mut self.since_gain,
        ] {
            *own = words.next()?;
        }
        best.restore(words);
        self.current.restore(words);
        let Basis { matrix, pivots, .. } = &mut self.basis;
        for (row, (pivot, place)) in pivots.iter_mut().zip(&mut self.rows).enumerate() {
            (*pivot, *place) = ((words.next()? as usize).checked_sub(1), words.next()? as usize);
            matrix
                .row_mut(row)
                .iter_mut()
                .flat_map(|block| &mut block.0)
                .zip(&mut *words)
                .for_each(|(own, word)| *own = word);
        }
        Some(())
    }
}

/// Improves a coset until `patience` rounds in a row bring nothing, or the watch stops.
pub(super) fn improve(
    cpu: Cpu,
    code: &Howell,
    best: &mut Coset,
    patience: u32,
    seed: u64,
    watch: &Watch<Coset>,
) -> Bounds {
    let subspace = match code.matrix.ring().modulus() {
        2 => BINARY_ROUND_LOG2,
        modulus => (ROUND_LOG2 / f64::from(modulus).log2()) as usize,
    };
    let restart_after = STALE_ROUNDS + (code.pivots.len() / subspace) as u64;
    let pivots = code.pivots.iter().map(|pivot| (pivot.value == 1).then_some(pivot.col)).collect();
    let mut state = LocalSearch {
        basis: Basis { cpu, matrix: code.matrix.clone(), pivots },
        random: Random::new(seed),
        rows: (0..code.matrix.rows()).collect(),
        current: best.clone(),
        current_cost: best.cost(),
        since_best: 0,
        since_gain: restart_after,
    };
    let log = TaskLog::new(watch);
    log.load_note(0).and_then(|words| state.restore(best, &words));

    let mut best_cost = best.cost();
    while state.since_best < patience.into() && best_cost > 0 {
        if watch.poll(Bounds::at_most(best_cost), &|| best.clone()) {
            break;
        }
        log.report_work(None);
        let LocalSearch { basis, random, rows, current, current_cost, since_best, since_gain } =
            &mut state;
        for _ in 0..PIVOT_MOVES {
            basis.move_a_pivot(random);
        }
        if *since_gain >= restart_after {
            basis.clear_pivots(current);
            *current_cost = u64::MAX;
        }

        let cost = basis.search(random.choose(rows, subspace), current);
        *since_gain = if cost < *current_cost { 0 } else { *since_gain + 1 };
        *since_best += 1;
        *current_cost = cost;
        if cost < best_cost {
            best.clone_from(current);
            (best_cost, *since_best) = (cost, 0);
        }
        log.when_due(|| log.save_note(0, || state.save(best)));
    }
    log.save_note(0, || state.save(best));
    Bounds::at_most(best_cost)
}
