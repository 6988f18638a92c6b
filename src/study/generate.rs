//! Seeded boards: random ones, and levels of an exact par.
//!
//! Pressing P buttons does not make par P when there is a kernel. A small puzzle draws its levels
//! from the table of all pars. A larger one presses at random and solves, and if the par falls
//! short it walks from board to board, one press at a time, towards harder ones.

use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, RangeInclusive};

use super::ceiling::{most_boards, par_ceiling};
use super::distances::{Distances, fillings};
use super::walk::{Walk, fill_free_cells, out_of_time};
use crate::model::{BoardWriter, Clock, Entry, fail};
use crate::random::Random;
use crate::{Answer, Board, Control, Puzzle, Result, Solver};

/// The largest table that levels are drawn from, as a power of two.
const TABLE_LOG2: u32 = 25;
/// The most buttons of a puzzle that levels are made for.
const MAX_BUTTONS: usize = 1 << 24;

/// Uniformly random boards, without end: repeats and unsolvable ones too.
///
/// A seed gives the same boards on every platform.
pub fn random_boards(puzzle: &Puzzle, seed: u64) -> impl Iterator<Item = Board> + use<> {
    let (puzzle, mut random) = (puzzle.clone(), Random::new(seed));
    std::iter::repeat_with(move || {
        let (mut writer, places) = (BoardWriter::default(), puzzle.places());
        if puzzle.modulus() == 2 && puzzle.0.shape.is_none() {
            (0..places)
                .step_by(64)
                .for_each(|start| writer.push_bits(random.word(), (places - start).min(64)));
        } else {
            for place in 0..places {
                writer.push(
                    random.below(puzzle.modulus().into()) as u8 * u8::from(puzzle.has_cell(place)),
                );
            }
        }
        writer.finish()
    })
}

/// `count` distinct solvable boards whose proved minimum is in `par`, each with its par and a
/// least solution.
///
/// A seed gives the same levels on every platform, backend and thread count. The request fails as
/// [`Impossible`](crate::ErrorKind::Impossible) if those boards provably do not exist. The time
/// limit applies to each level, and running out of it is [`Stopped`](crate::ErrorKind::Stopped).
/// Progress is that of the board being tried.
///
/// ```
/// use douse::{Control, Puzzle, Solver, study};
///
/// let solver = Solver::new(&Puzzle::lights(4, 4)?)?;
/// for level in study::levels(&solver, 7..=7, 3, 42, &Control::new())? {
///     assert_eq!(solver.solve(&level?.board)?.minimum(), Some(7));
/// }
/// # Ok::<(), douse::Error>(())
/// ```
pub fn levels(
    solver: &Solver,
    par: RangeInclusive<u64>,
    count: u64,
    seed: u64,
    control: &Control,
) -> Result<Levels> {
    let (low, high) = (*par.start(), *par.end());
    if low > high {
        fail!(Invalid, "the range of pars {low}..{high} is empty; put the lower first");
    }
    if solver.puzzle().slots() > MAX_BUTTONS {
        fail!(TooLarge, "levels are made for at most {MAX_BUTTONS} buttons");
    }
    // Only its size may rule the table out, or a seed's levels would depend on the machine.
    let table = match Distances::new(solver, TABLE_LOG2, &Clock::new(control)) {
        Err(error) if error.kind() == crate::ErrorKind::TooLarge => None,
        table => Some(table?),
    };
    let counts = table.as_ref().map(Distances::counts);
    let ceiling =
        counts.as_ref().map_or_else(|| par_ceiling(solver), |counts| counts.len() as u64 - 1);
    if low > ceiling {
        fail!(Impossible, "no board has par {low}: none needs more than {ceiling} presses");
    }
    let par = low..=high.min(ceiling);
    let fillings = fillings(solver.puzzle()).unwrap_or(u64::MAX);
    let (available, how) = match &counts {
        Some(counts) => (
            par.clone().map(|par| counts[par as usize]).sum::<u64>().saturating_mul(fillings),
            "only",
        ),
        None => (most_boards(solver, &par), "at most"),
    };
    if count > available {
        let range = if low == high { low.to_string() } else { format!("{low}..{high}") };
        fail!(
            Impossible,
            "{count} boards were asked for, but {how} {available} with par {range} exist"
        );
    }

    let source = match table.zip(counts) {
        Some((table, counts)) => {
            let pool = |par: u64| Vec::with_capacity(counts[par as usize] as usize);
            let mut pools: Vec<Vec<u32>> = par.clone().map(pool).collect();
            let _ = table.scan::<()>(low as u16..=*par.end() as u16, |syndrome, found| {
                pools[usize::from(found) - low as usize].push(syndrome as u32);
                ControlFlow::Continue(())
            });
            Source::Table { table: table.into(), pools, fillings, drawn: HashMap::new() }
        }
        None => Source::Walk,
    };
    Ok(Levels {
        solver: solver.clone(),
        control: control.clone(),
        random: Random::new(seed),
        par,
        left: count,
        seen: HashSet::new(),
        source,
    })
}

enum Source {
    Table {
        table: Box<Distances>,
        /// For each par, the syndromes that still have a board to give.
        pools: Vec<Vec<u32>>,
        /// How many boards each has, and how many of them it has given.
        fillings: u64,
        drawn: HashMap<u32, u64>,
    },
    Walk,
}

/// The iterator that [`levels`] returns. It ends after its first error.
pub struct Levels {
    solver: Solver,
    control: Control,
    random: Random,
    par: RangeInclusive<u64>,
    left: u64,
    /// The boards so far, where the source could repeat one.
    seen: HashSet<Board>,
    source: Source,
}

impl Levels {
    fn make(&mut self) -> Result<Entry> {
        let solver = &self.solver;
        let random = &mut self.random;
        let seen = &mut self.seen;
        let clock = Clock::new(&self.control);
        let board = match &mut self.source {
            Source::Table { table, pools, fillings, drawn } => {
                pools.retain(|pool| !pool.is_empty());
                let pool = random.below(pools.len());
                let at = random.below(pools[pool].len());
                let syndrome = pools[pool][at];
                let mut board = table.board(syndrome as usize);
                let mut given = 1;
                if *fillings > 1 {
                    let mut fill =
                        || fill_free_cells(solver.puzzle(), board.to_vec(), random).into();
                    board = std::iter::repeat_with(&mut fill)
                        .find(|board: &Board| seen.insert(board.clone()))
                        .expect("it never ends");
                    given = *drawn.entry(syndrome).and_modify(|given| *given += 1).or_insert(1);
                }
                if given == *fillings {
                    pools[pool].swap_remove(at);
                }
                board
            }
            Source::Walk => loop {
                let goal = self.par.start()
                    + random.below((self.par.end() - self.par.start() + 1) as usize) as u64;
                let (board, par) = Walk::new(solver, &clock).towards(goal, random)?;
                if self.par.contains(&par) && seen.insert(board.clone()) {
                    break board;
                }
            },
        };
        let Answer::Minimum(solution) = solver.answer(&board, &clock)? else {
            return Err(out_of_time());
        };
        let mut entry = Entry::new(solver.puzzle().clone(), board);
        entry.par = Some(solution.count());
        entry.presses = Some(solution.presses());
        Ok(entry)
    }
}

impl Iterator for Levels {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        Some(self.make().inspect_err(|_| self.left = 0))
    }
}

impl std::fmt::Debug for Levels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Levels")
            .field("par", &self.par)
            .field("left", &self.left)
            .finish_non_exhaustive()
    }
}
