//! Dynamic programming over a path decomposition, also known as Viterbi decoding on a syndrome
//! trellis. It solves a long, narrow puzzle however large its kernel is.
//!
//! Decide the buttons in some order. A cell is *open* while some of its buttons are decided and
//! some are not. For each value of the open cells, keep the least cost so far. The work is M^width
//! for each button, where the width is the most cells that are open at once.
//!
//! ```text
//! buttons --fold--> groups --order--> steps --sweep--> a move for each group
//! ```
//!
//! # Why the minimum is exact
//!
//! What is added to a solution must be a quiet pattern, so it must leave every cell at 0. Two ways
//! to decide the first buttons that agree on the open cells can be finished by just the same
//! choices for the others, and costs add up by button. So only the cheaper of the two can matter.
//! Once a cell has no button left, only the ways that leave it at 0 are kept. Nothing else is ever
//! dropped.

mod fold;
mod offer;
mod order;
mod step;
mod sweep;
mod traceback;

pub(super) use offer::{offer_checks, offer_sparse};

use self::fold::Folded;
use self::sweep::Sweep;
use super::task_log::TaskLog;
use crate::general::problem::Equations;
use crate::simd::Cpu;

/// Decline equations whose terms times the modulus exceed this.
const MAX_AMOUNTS: usize = 1 << 24;

/// The search of one set of equations, prepared for any costs.
pub(super) struct Narrow {
    folded: Folded,
    sweep: Sweep,
}

impl Narrow {
    /// `None` unless it finds a way that is quicker than 2^`rival_log2` nanoseconds.
    pub(super) fn new(equations: &Equations, rival_log2: f64) -> Option<Self> {
        let modulus = equations.ring.modulus();
        let amounts = equations.terms().max(equations.columns()) * usize::from(modulus);
        let folded = (amounts <= MAX_AMOUNTS).then(|| Folded::new(equations))?;
        let order = order::find(modulus, &folded, rival_log2.exp2())?;
        let sweep = Sweep::new(modulus, &folded, &order)?;
        Some(Self { folded, sweep }).filter(|narrow| narrow.time_log2() < rival_log2)
    }

    pub(super) fn time_log2(&self) -> f64 {
        (self.folded.time_ns() + self.sweep.time_ns()).log2()
    }

    /// The quiet pattern that is cheapest to add, where `cost(col, amount)` is a column's cost once
    /// `amount` is added to it. `None` if it is stopped first, or if costs this large need tables
    /// too wide for the memory.
    pub(super) fn solve(
        &self,
        cpu: Cpu,
        cost: &dyn Fn(usize, u8) -> u64,
        stopped: &dyn Fn() -> bool,
        log: &TaskLog,
    ) -> Option<Vec<u8>> {
        // A short sweep never polls, and a board may need one sweep for each target, so poll here.
        if stopped() {
            return None;
        }
        let costs = self.folded.costs(cost);
        let moves = self.sweep.run(cpu, &self.folded.groups, &costs, stopped, log)?;
        Some(self.folded.unfold(&costs, &moves))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;
    use crate::general::algebra::Ring;
    use crate::model::random::Random;
    use crate::model::{Clock, Ledger, Shard};

    fn untracked() -> TaskLog<'static> {
        TaskLog::new(&Clock::endless().silent::<()>())
    }

    /// Solves with a ledger, in runs that are stopped after more and more steps.
    fn in_short_runs(narrow: &Narrow, cost: &dyn Fn(usize, u8) -> u64) -> Vec<u8> {
        let mut control = crate::Control::new();
        control.ledger = Some(Ledger::new(Shard::WHOLE, false, Default::default()).into());
        let clock = Clock::new(&control);
        let run = |allowed: u32| {
            let looks = std::cell::Cell::new(0);
            let stopped = || looks.replace(looks.get() + 1) > allowed;
            narrow.solve(
                Cpu::best(),
                cost,
                &stopped,
                &TaskLog::new(&clock.silent::<()>().following(0)),
            )
        };
        (0..).map(|run| run * run).find_map(run).unwrap()
    }

    /// Each column turns a few cells within `reach` of its own place, so that the width is about
    /// that.
    fn band(modulus: u8, columns: usize, reach: usize, random: &mut Random) -> Equations {
        let mut equations = Equations::new(&Ring::new(modulus));
        for col in 0..columns {
            let mut term = |_| {
                (
                    (col / 2 + random.below(reach)) as u32,
                    1 + random.below(usize::from(modulus) - 1) as u8,
                )
            };
            equations.push((0, 0), &mut Vec::from_iter((0..[1, 3, 3, 4][col % 4]).map(&mut term)));
        }
        equations
    }

    /// The least cost, with a map from the values of all cells, in the order of the columns.
    fn brute_force(equations: &Equations, costs: &[Vec<u64>]) -> u64 {
        let mut ways = std::collections::HashMap::from([(vec![0; equations.cells], 0)]);
        for (col, costs) in costs.iter().enumerate() {
            let mut is_open = vec![false; equations.cells];
            (col + 1..equations.columns())
                .flat_map(|later| equations.column(later))
                .for_each(|term| is_open[term.0 as usize] = true);
            for (mut cells, total) in std::mem::take(&mut ways) {
                for cost in costs {
                    if cells.iter().zip(&is_open).all(|(&value, &is_open)| is_open || value == 0) {
                        let least = ways.entry(cells.clone()).or_insert(u64::MAX);
                        *least = (total + cost).min(*least);
                    }
                    add(equations, col, 1, &mut cells);
                }
            }
        }
        ways.into_values().min().unwrap()
    }

    fn add(equations: &Equations, col: usize, times: u8, cells: &mut [u8]) {
        for &(cell, steps) in equations.column(col) {
            cells[cell as usize] =
                equations.ring.add(cells[cell as usize], equations.ring.mul(steps, times));
        }
    }

    #[test]
    fn every_lane_width_and_every_way_of_tracing_finds_the_least() {
        let random = &mut Random::new(1);
        for (modulus, reach) in [(2, 4), (2, 11), (3, 7), (4, 5), (6, 4), (17, 2)] {
            for max_cost in [9, 100_000, 1 << 40] {
                let equations = band(modulus, 60, reach, random);
                let mut table = |_| Vec::from_iter((0..modulus).map(|_| random.word() % max_cost));
                let costs: Vec<Vec<u64>> = (0..60).map(&mut table).collect();
                let (expected, cost) =
                    (brute_force(&equations, &costs), |col: usize, amount: u8| {
                        costs[col][usize::from(amount)]
                    });

                let mut narrow = Narrow::new(&equations, 40.0).unwrap();
                // Down to three tables, and then no answer.
                let mut answers = 0;
                for (memory, backend) in (0..25)
                    .map(|log2| 1 << log2)
                    .zip(Backend::available().collect::<Vec<_>>().into_iter().cycle())
                {
                    narrow.sweep.memory = memory;
                    let Some(amounts) =
                        narrow.solve(Cpu::new(backend).unwrap(), &cost, &|| false, &untracked())
                    else {
                        continue;
                    };
                    let mut cells = vec![0; equations.cells];
                    amounts
                        .iter()
                        .enumerate()
                        .for_each(|(col, &times)| add(&equations, col, times, &mut cells));
                    assert!(cells.iter().all(|&value| value == 0), "mod {modulus}, {memory} bytes");
                    let total: u64 =
                        amounts.iter().enumerate().map(|(col, &amount)| cost(col, amount)).sum();
                    assert_eq!(total, expected, "mod {modulus}, {memory} bytes");
                    assert_eq!(
                        in_short_runs(&narrow, &cost),
                        amounts,
                        "mod {modulus}, {memory} bytes"
                    );
                    answers += 1;
                }
                assert!(answers >= 4, "mod {modulus}");
            }
        }
    }

    #[test]
    fn a_button_that_is_cut_in_pieces_is_pressed_whole() {
        let random = &mut Random::new(3);
        for modulus in [2, 3, 4] {
            // One button turns every cell of a band.
            let (band, mut equations) =
                (band(modulus, 200, 3, random), Equations::new(&Ring::new(modulus)));
            let mut all = Vec::from_iter((0..band.cells as u32).map(|cell| (cell, 1)));
            equations.push((0, 0), &mut all);
            (0..200).for_each(|col| equations.push((0, 0), &mut band.column(col).to_vec()));
            (0..band.cells as u32).for_each(|cell| equations.push((0, 0), &mut [(cell, 1)]));
            for reward in [0, 5000] {
                let cost = |col: usize, amount: u8| match col {
                    0 => reward * u64::from(amount != 1),
                    _ => u64::from(amount) * (1 + col as u64 % 7),
                };
                let narrow = Narrow::new(&equations, 40.0).unwrap();
                let amounts = narrow.solve(Cpu::best(), &cost, &|| false, &untracked()).unwrap();
                let mut cells = vec![0; equations.cells];
                (0..amounts.len()).for_each(|col| add(&equations, col, amounts[col], &mut cells));
                assert!(cells.iter().all(|&value| value == 0), "mod {modulus}");
                assert_eq!(amounts[0], u8::from(reward > 0), "mod {modulus}");
            }
        }
    }

    #[test]
    fn a_tree_leaves_nothing_to_sweep() {
        let random = &mut Random::new(2);
        // A star, a binary tree, a path, a random one and a tree of stars. A press turns a vertex
        // and its neighbours.
        for shape in 0..5 {
            let mut cells: Vec<Vec<(u32, u8)>> =
                (0..1000).map(|vertex| vec![(vertex, 1)]).collect();
            for vertex in 1..cells.len() {
                let parent = [
                    0,
                    (vertex - 1) / 2,
                    vertex - 1,
                    random.below(vertex),
                    random.below(vertex.min(15)),
                ][shape];
                cells[vertex].push((parent as u32, 1));
                cells[parent].push((vertex as u32, 1));
            }
            let mut equations = Equations::new(&Ring::new(4));
            for mut terms in cells {
                terms.retain(|term| term.0 % 10 > 2);
                equations.push((0, 0), &mut terms);
            }
            assert!(
                Folded::new(&equations).groups.iter().all(|group| group.cells.is_empty()),
                "shape {shape}"
            );
        }
    }
}
