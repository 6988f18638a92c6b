//! Seeded boards: random ones, and levels of an exact par.
//!
//! Pressing P buttons does not make par P when there is a kernel. A small puzzle draws its levels
//! from the table of all pars. A larger one presses at random and solves, and if the par falls
//! short it walks from board to board, one press at a time, towards harder ones.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;

use super::distances::Distances;
use crate::model::{BoardWriter, Clock, Entry, fail};
use crate::random::Random;
use crate::{Answer, Board, Control, Puzzle, Result, Solver, Target};

/// The largest table that levels are drawn from, as a power of two.
const TABLE_LOG2: u32 = 25;
/// The most buttons of a puzzle that levels are made for.
const MAX_BUTTONS: usize = 1 << 24;
/// Steps of a walk before it settles for any par in the range, or starts afresh.
const STEPS: usize = 4000;
/// A walk does not undo its last few steps.
const TABU: usize = 3;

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
    let (available, how) = match &counts {
        Some(counts) => (par.clone().map(|par| counts[par as usize]).sum(), "only"),
        None => (press_vectors(solver.puzzle(), &par), "at most"),
    };
    if count > available {
        let range = if low == high { low.to_string() } else { format!("{low}..{high}") };
        fail!(
            Impossible,
            "{count} boards were asked for, but {how} {available} with par {range} exist"
        );
    }

    let source = match table {
        Some(table) => {
            let mut pools = vec![Vec::new(); (par.end() - low + 1) as usize];
            for (syndrome, &found) in
                table.pars.iter().enumerate().filter(|entry| par.contains(&(*entry.1).into()))
            {
                pools[usize::from(found) - low as usize].push(syndrome as u32);
            }
            Source::Table { table, pools }
        }
        None => Source::Walk { seen: HashSet::new() },
    };
    Ok(Levels {
        solver: solver.clone(),
        control: control.clone(),
        random: Random::new(seed),
        par,
        left: count,
        source,
    })
}

/// No par is above this. Over all of a board's solutions, each button runs evenly through a coset
/// of what the kernel can add to it, and the least solution is no heavier than the average.
fn par_ceiling(solver: &Solver) -> u64 {
    let (puzzle, kernel) = (solver.puzzle(), solver.kernel(usize::MAX));
    let modulus = puzzle.modulus();
    let mut strides = vec![modulus; puzzle.slots()];
    for (slot, value) in (0..kernel.rows()).flat_map(|row| kernel.support(row)) {
        strides[slot] = num_integer::gcd(strides[slot], value);
    }
    let buttons = (0..strides.len()).filter(|&slot| puzzle.has_button(slot));
    buttons.map(|slot| u64::from(strides[slot]) + u64::from(modulus) - 2).sum::<u64>() / 2
}

/// At least the number of boards with these pars: the ways to make that many presses.
fn press_vectors(puzzle: &Puzzle, par: &RangeInclusive<u64>) -> u64 {
    // Only totals this near to none or to all can be rare enough to matter.
    const NEAR: usize = 64;
    type Series = [u64; NEAR];
    let multiply = |a: &Series, b: &Series| -> Series {
        std::array::from_fn(|n| {
            (0..=n).map(|i| a[i].saturating_mul(b[n - i])).fold(0, u64::saturating_add)
        })
    };
    let (buttons, modulus) = (puzzle.buttons() as u64, u64::from(puzzle.modulus()));
    let one: Series = std::array::from_fn(|times| u64::from((times as u64) < modulus));
    let mut ways: Series = std::array::from_fn(|times| u64::from(times == 0));
    for bit in (0..u64::BITS - buttons.leading_zeros()).rev() {
        ways = multiply(&ways, &ways);
        if buttons >> bit & 1 == 1 {
            ways = multiply(&ways, &one);
        }
    }
    let most = buttons * (modulus - 1);
    let of = |total: u64| ways.get(total.min(most - total) as usize).copied().unwrap_or(u64::MAX);
    let aims = if *puzzle.target() == Target::Uniform { modulus } else { 1 };
    par.clone().take(4 * NEAR).map(of).fold(0, u64::saturating_add).saturating_mul(aims)
}

enum Source {
    /// For each par, the syndromes that have not been drawn yet.
    Table {
        table: Distances,
        pools: Vec<Vec<u32>>,
    },
    Walk {
        seen: HashSet<Board>,
    },
}

/// The iterator that [`levels`] returns. It ends after its first error.
pub struct Levels {
    solver: Solver,
    control: Control,
    random: Random,
    par: RangeInclusive<u64>,
    left: u64,
    source: Source,
}

impl Levels {
    fn make(&mut self) -> Result<Entry> {
        let solver = &self.solver;
        let random = &mut self.random;
        let clock = Clock::new(&self.control);
        let board = match &mut self.source {
            Source::Table { table, pools } => {
                pools.retain(|pool| !pool.is_empty());
                let pool = random.below(pools.len());
                let drawn = random.below(pools[pool].len());
                table.board(pools[pool].swap_remove(drawn) as usize)
            }
            Source::Walk { seen } => loop {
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
        (entry.par, entry.presses) = (Some(solution.count()), Some(solution.presses()));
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

fn out_of_time() -> crate::Error {
    let message = "the search ran out of time before it proved another board with that par; one \
                   may still exist, so try a longer ⟨time-limit⟩ or a lower par";
    crate::Error::new(crate::ErrorKind::Stopped, message)
}

/// A board, and a way to change it by single presses. It uses only pars, never presses, so the
/// engine cannot affect its path.
struct Walk<'a> {
    solver: &'a Solver,
    clock: &'a Clock<'a>,
    cells: Vec<u8>,
}

impl<'a> Walk<'a> {
    fn new(solver: &'a Solver, clock: &'a Clock<'a>) -> Self {
        let puzzle = solver.puzzle();
        Self { solver, clock, cells: puzzle.first_aim().to_vec() }
    }

    /// Makes the board need `times` more presses of a button.
    fn turn(&mut self, slot: usize, times: u8) {
        let puzzle = self.solver.puzzle();
        puzzle.turn(&mut self.cells, slot, puzzle.modulus() - times);
    }

    fn measure(&self) -> Result<(Board, u64)> {
        let board = Board::from(&self.cells[..]);
        let par = self.solver.answer(&board, self.clock)?.minimum();
        par.filter(|_| !self.clock.stopped()).map(|par| (board, par)).ok_or_else(out_of_time)
    }

    /// A board of par `goal`, or the hardest that was met on the way.
    fn towards(mut self, goal: u64, random: &mut Random) -> Result<(Board, u64)> {
        let puzzle = self.solver.puzzle();
        let (modulus, back) = (puzzle.modulus(), puzzle.modulus() - 1);
        if *puzzle.target() == Target::Uniform {
            self.cells = puzzle.filled(random.below(modulus.into()) as u8).to_vec();
        }
        let mut buttons: Vec<usize> = puzzle.button_slots().collect();
        let (mut open, mut pressed) = (buttons.clone(), HashMap::new());
        for _ in 0..goal {
            let at = random.below(open.len());
            self.turn(open[at], 1);
            let times = pressed.entry(open[at]).or_insert(0);
            *times += 1;
            if *times == back {
                open.swap_remove(at);
            }
        }

        // One more press raises the par by 1 at most, so the walk cannot overshoot. It takes the
        // first step up that it finds, and with none it takes a step down.
        let mut hardest = self.measure()?;
        let (mut par, mut recent) = (hardest.1, VecDeque::new());
        for _ in 0..STEPS {
            if par == goal {
                break;
            }
            let mut step = None;
            for next in 0..buttons.len() {
                let slot = random.choose(&mut buttons[next..], 1)[0];
                if recent.contains(&slot) {
                    continue;
                }
                self.turn(slot, 1);
                let found = self.measure()?;
                self.turn(slot, back);
                if step.as_ref().is_none_or(|(_, (_, best))| found.1 > *best) {
                    step = Some((slot, found));
                }
                if step.as_ref().is_some_and(|(_, (_, best))| *best > par) {
                    break;
                }
            }
            let Some((slot, found)) = step else { break };
            self.turn(slot, 1);
            recent.push_front(slot);
            recent.truncate(TABU);
            par = found.1;
            if par > hardest.1 {
                hardest = found;
            }
        }
        Ok(hardest)
    }
}
