//! Many boards at a time, across lanes and cores.

use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::batch::Store;
use super::engines::Fast;
use super::prepared::{Method, Scratch, Solver};
use crate::dials;
use crate::general::problem::Class;
use crate::lights::{self, MAX};
use crate::model::{Clock, Reach, fail};
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::threads::{lock, share};
use crate::{Batch, Board, Control, Count, Result};

/// Work that pays for waking the other threads, in boards times solutions a board.
const HEAVY_LANES: usize = 1 << 16;
/// A solution of a packed engine takes about as long as this many shuffles of a circuit.
const SHUFFLES_PER_SOLUTION: usize = 64;
/// Work that pays for waking them, for boards that are solved one at a time.
const HEAVY: Duration = Duration::from_micros(50);
/// The most solutions a board that are weighed in lanes with no vectors, and for the counts of `rowcol`.
const SCALAR_SOLUTIONS: usize = 64;
const ROWCOL_SOLUTIONS: usize = 1024;
/// The same for counts with costs, where a solution is weighed once for each of their binary digits.
const PRICED_SOLUTIONS: usize = 4096;
/// A board that takes this long spreads its own search over the threads.
const SLOW: Duration = Duration::from_millis(20);

impl Solver {
    /// Solves every board of a batch into `counts`, which must be as long.
    ///
    /// A puzzle of up to 16,384 cells and buttons and a few thousand solutions a
    /// board runs a board to a SIMD lane, with no allocation for any board.
    ///
    /// ```
    /// use douse::{Batch, Count, Preset, Puzzle, Solver};
    ///
    /// let safe = Puzzle::preset(Preset::Safe);
    /// let mut batch = Batch::new(&safe);
    /// batch.push(&safe.parse("333/300/300")?)?;
    /// batch.push(&safe.parse("100/000/000")?)?;
    ///
    /// let mut counts = [Count::default(); 2];
    /// Solver::new(&safe)?.solve_batch(&batch, &mut counts)?;
    /// assert_eq!(counts.map(Count::minimum), [Some(1), None]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn solve_batch(&self, batch: &Batch, counts: &mut [Count]) -> Result<()> {
        self.solve_batch_with(batch, counts, &Control::new())
    }

    /// Like [`Self::solve_batch`], with `control` applied to each board.
    pub fn solve_batch_with(
        &self,
        batch: &Batch,
        counts: &mut [Count],
        control: &Control,
    ) -> Result<()> {
        self.fill(batch, Answers { counts, presses: &mut [], slots: 0 }, control)
    }

    /// Like [`Self::solve_batch_with`], and writes the presses that [`Self::solve`] would give: a byte
    /// for each of the puzzle's [slots](crate::Puzzle::slots), one board after another. They are 0 for
    /// an unsolvable board.
    ///
    /// ```
    /// use douse::{Batch, Control, Count, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::lights(2, 2)?;
    /// let mut batch = Batch::new(&puzzle);
    /// batch.extend_from_bytes(&[1, 1, 1, 0, 0, 1, 1, 1])?;
    /// let (mut counts, mut presses) = ([Count::default(); 2], [0; 8]);
    /// Solver::new(&puzzle)?.solve_batch_presses(&batch, &mut counts, &mut presses, &Control::new())?;
    /// assert_eq!(presses, [1, 0, 0, 0, 0, 0, 0, 1]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn solve_batch_presses(
        &self,
        batch: &Batch,
        counts: &mut [Count],
        presses: &mut [u8],
        control: &Control,
    ) -> Result<()> {
        let slots = self.puzzle().slots();
        if Some(presses.len()) != batch.len().checked_mul(slots) {
            let (boards, room) = (batch.len(), presses.len());
            fail!(
                Invalid,
                "{boards} boards have {slots} presses each, but there is room for {room}"
            );
        }
        self.fill(batch, Answers { counts, presses, slots }, control)?;
        for (count, presses) in counts.iter().zip(presses.chunks_mut(slots.max(1))) {
            if count.presses().is_none() {
                presses.fill(0);
            }
        }
        Ok(())
    }

    /// [`Self::solve_batch_presses`], or only the counts if `presses` is empty.
    pub(crate) fn solve_batch_into(
        &self,
        batch: &Batch,
        counts: &mut [Count],
        presses: &mut [u8],
        control: &Control,
    ) -> Result<()> {
        match presses {
            [] => self.solve_batch_with(batch, counts, control),
            _ => self.solve_batch_presses(batch, counts, presses, control),
        }
    }

    /// Whether a batch runs a board to a lane. Every count is then proved.
    pub(crate) fn has_lanes(&self) -> bool {
        let problem = self.problem();
        match (problem.class, problem.has_choice_of_aims) {
            (Class::Lights { .. } | Class::Dials, false) => {
                matches!(self.method(), Method::Fast(Fast::Lights(_) | Fast::Dials(_)))
            }
            _ => self.circuit().is_some(),
        }
    }

    /// Whether a search of each board is quicker than the lane engine's weighing of every solution.
    fn is_quicker_searched(&self, wants_presses: bool) -> bool {
        // The search under `rowcol` skips most solutions, so it cannot settle a tie.
        let most = match self.puzzle().0.reach {
            _ if self.cpu().is_scalar() => SCALAR_SOLUTIONS,
            _ if !wants_presses && self.puzzle().costs().is_some() => {
                PRICED_SOLUTIONS / self.circuit().map_or(1, |circuit| circuit.passes().max(1))
            }
            Reach::RowCol if !wants_presses => ROWCOL_SOLUTIONS,
            _ => return false,
        };
        self.quiet().is_some_and(|quiet| quiet.patterns().len() > most)
    }

    fn fill(&self, batch: &Batch, answers: Answers, control: &Control) -> Result<()> {
        if batch.puzzle() != self.puzzle() {
            fail!(Invalid, "the batch was made for another puzzle");
        }
        if answers.counts.len() != batch.len() {
            let (boards, room) = (batch.len(), answers.counts.len());
            fail!(Invalid, "the batch has {boards} boards, but there is room for {room} counts");
        }
        // What could run in lanes is proved either way, so no limit may stop it.
        let (is_searched, unlimited) =
            (self.is_quicker_searched(answers.slots > 0), Control::new());
        let control = if is_searched { &unlimited } else { control };
        let alone = |index: usize, presses: &mut [u8], (board, scratch): &mut Reused| {
            batch.load(index, board);
            let board = board.as_ref().expect("there is a board for each count");
            self.count(board, &Clock::new(control), scratch, presses)
        };
        if let Store::Cells(cells) = &batch.store
            && !is_searched
            && let Some(circuit) = self.circuit()
        {
            let work = 1 + circuit.work() / SHUFFLES_PER_SOLUTION;
            by_lanes(cells, batch.puzzle().places(), work, answers, |cells, answers| {
                circuit.batch(cells, answers.counts, answers.presses)
            });
            return Ok(());
        }
        let exact =
            |count: Option<u32>| Ok(Count::from_lane(count.map_or(-1, |count| count as i32)));
        match (self.method(), &batch.store) {
            (Method::Fast(Fast::Lights(engine)), Store::Lights { shape, rows, .. }) => {
                by_lanes(rows, shape.rows, engine.solutions(), answers, |rows, answers| {
                    match answers.slots {
                        0 => engine.batch(rows, answers.counts),
                        _ => engine.batch_presses(rows, answers.counts, answers.presses),
                    }
                });
                Ok(())
            }
            (Method::Fast(Fast::Dials(engine)), Store::Dials { needs, .. }) => {
                by_lanes(needs, dials::PLANES, engine.solutions(), answers, |needs, answers| {
                    match answers.slots {
                        0 => engine.batch(needs, answers.counts),
                        slots => {
                            engine.batch_presses(needs, slots, answers.counts, answers.presses)
                        }
                    }
                });
                Ok(())
            }
            _ if answers.slots > 0 => one_by_one(answers, alone),
            (Method::Fast(Fast::LightsSweep(engine)), Store::Lights { shape, rows, .. }) => {
                one_by_one(answers, |index, _, _| {
                    let mut lit = [0; MAX];
                    let rows = &rows[index / BLOCK * shape.rows..][..shape.rows];
                    lit.iter_mut().zip(rows).for_each(|(lit, row)| *lit = row.0[index % BLOCK]);
                    exact(engine.sweep(&lit).map(|presses| lights::weight(&presses)))
                })
            }
            (Method::Fast(Fast::DialsSweep(engine)), Store::Dials { needs, .. }) => {
                one_by_one(answers, |index, _, _| {
                    exact(engine.solve(dials::from_planes(needs, index)).map(dials::weight))
                })
            }
            _ => one_by_one(answers, alone),
        }
    }
}

/// Where the answers to some boards go.
struct Answers<'a> {
    counts: &'a mut [Count],
    /// `slots` bytes for each board, which is 0 if no presses are wanted.
    presses: &'a mut [u8],
    slots: usize,
}

impl<'a> Answers<'a> {
    /// Takes off those of the first boards, or of as many as there are.
    fn take(&mut self, boards: usize) -> Self {
        let boards = boards.min(self.counts.len());
        Self {
            counts: self.counts.split_off_mut(..boards).expect("there are as many"),
            presses: self.presses.split_off_mut(..boards * self.slots).expect("each has its own"),
            slots: self.slots,
        }
    }

    /// Pieces of `boards` each, with the index of their first.
    fn pieces(mut self, boards: usize) -> impl Iterator<Item = (usize, Self)> + Send {
        (0..self.counts.len()).step_by(boards).map(move |first| (first, self.take(boards)))
    }
}

/// Memory that passes from one board to the next.
type Reused = (Option<Board>, Scratch);

/// Runs a kernel over blocks of `per_block` lines each.
fn by_lanes<T: Sync>(
    lines: &[Lanes<T>],
    per_block: usize,
    solutions: usize,
    answers: Answers,
    kernel: impl Fn(&[Lanes<T>], Answers) + Sync,
) {
    let heavy = answers.counts.len().saturating_mul(solutions) > 4 * HEAVY_LANES;
    let blocks = (HEAVY_LANES / solutions).div_ceil(BLOCK).max(1);
    let tasks = lines.chunks(blocks * per_block).zip(answers.pieces(blocks * BLOCK));
    share(tasks, heavy, |tasks| tasks.for_each(|(lines, (_, answers))| kernel(lines, answers)));
}

/// Solves each board by itself. A board can cost nanoseconds or minutes, so the first ones are
/// timed to decide how to share out the rest.
fn one_by_one(
    mut answers: Answers,
    solve: impl Fn(usize, &mut [u8], &mut Reused) -> Result<Count> + Sync,
) -> Result<()> {
    let solve_all = |first: usize, Answers { counts, presses, slots }, reused: &mut Reused| {
        for (index, count) in counts.iter_mut().enumerate() {
            *count = solve(first + index, &mut presses[index * slots..][..slots], reused)?;
        }
        Ok(())
    };
    let start = Instant::now();
    let mut reused = Reused::default();
    let mut done = 0;
    let mut each = SLOW;
    while !answers.counts.is_empty() && (each >= SLOW || each * (done as u32) < HEAVY / 8) {
        solve_all(done, answers.take(1), &mut reused)?;
        done += 1;
        each = (start.elapsed() / done as u32).max(Duration::from_nanos(1));
    }

    let per_task = HEAVY.as_nanos().div_ceil(each.as_nanos()) as usize;
    let heavy = answers.counts.len() > 2 * per_task;
    let outcome = Mutex::new(Ok(()));
    share(answers.pieces(per_task), heavy, |tasks| {
        let mut reused = Reused::default();
        for (first, answers) in tasks {
            if let Err(error) = solve_all(done + first, answers, &mut reused) {
                return *lock(&outcome) = Err(error);
            }
        }
    });
    std::mem::replace(&mut *lock(&outcome), Ok(()))
}
