//! Many boards at a time, across lanes and cores.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::engines::Fast;
use super::prepared::{Method, Scratch, Solver};
use crate::model::{Clock, fail};
use crate::packed::lights::{self, MAX};
use crate::packed::{BLOCK, Lanes, Store, dials};
use crate::parallel::{lock, share};
use crate::{Batch, Board, Control, Count, Result};

/// Work that pays for waking the other threads, in boards times solutions a board.
const HEAVY_LANES: usize = 1 << 16;
/// A solution of a packed engine takes about as long as this many shuffles of a circuit.
const SHUFFLES_PER_SOLUTION: usize = 64;
/// Work that pays for waking them, for boards that are solved one at a time.
const HEAVY: Duration = Duration::from_micros(50);
/// A board that takes this long spreads its own search over the threads.
const SLOW: Duration = Duration::from_millis(20);

impl Solver {
    /// Solves every board of a batch into `counts`, which must be as long.
    ///
    /// A puzzle of up to 1,024 cells and buttons, a modulus up to 16 and about a thousand solutions a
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
        if batch.puzzle() != self.puzzle() {
            fail!(Invalid, "the batch was made for another puzzle");
        }
        if counts.len() != batch.len() {
            fail!(
                Invalid,
                "the batch has {} boards, but there is room for {} counts",
                batch.len(),
                counts.len()
            );
        }
        if let Store::Cells(cells) = &batch.store
            && let Some(circuit) = self.circuit()
        {
            let work = 1 + circuit.work() / SHUFFLES_PER_SOLUTION;
            by_lanes(cells, batch.puzzle().places(), work, counts, |cells, counts| {
                circuit.batch(cells, counts)
            });
            return Ok(());
        }
        let exact =
            |count: Option<u32>| Ok(Count::from_lane(count.map_or(-1, |count| count as i32)));
        match (self.method(), &batch.store) {
            (Method::Fast(Fast::Lights(engine)), Store::Lights { shape, rows, .. }) => {
                by_lanes(rows, shape.rows, engine.solutions(), counts, |rows, counts| {
                    engine.batch(rows, counts)
                });
                Ok(())
            }
            (Method::Fast(Fast::Dials(engine)), Store::Dials { needs, .. }) => {
                by_lanes(needs, dials::PLANES, engine.solutions(), counts, |needs, counts| {
                    engine.batch(needs, counts)
                });
                Ok(())
            }
            (Method::Fast(Fast::LightsSweep(engine)), Store::Lights { shape, rows, .. }) => {
                one_by_one(counts, |index, _| {
                    let mut lit = [0; MAX];
                    let rows = &rows[index / BLOCK * shape.rows..][..shape.rows];
                    lit.iter_mut().zip(rows).for_each(|(lit, row)| *lit = row.0[index % BLOCK]);
                    exact(engine.sweep(&lit).map(|presses| lights::weight(&presses)))
                })
            }
            (Method::Fast(Fast::DialsSweep(engine)), Store::Dials { needs, .. }) => {
                one_by_one(counts, |index, _| {
                    exact(engine.solve(dials::from_planes(needs, index)).map(dials::weight))
                })
            }
            _ => one_by_one(counts, |index, (board, scratch)| {
                batch.load(index, board);
                let board = board.as_ref().expect("there is a board for each count");
                self.count(board, &Clock::new(control), scratch)
            }),
        }
    }
}

/// Runs a kernel over blocks of `per_block` lines each.
fn by_lanes<T: Sync>(
    lines: &[Lanes<T>],
    per_block: usize,
    solutions: usize,
    counts: &mut [Count],
    kernel: impl Fn(&[Lanes<T>], &mut [Count]) + Sync,
) {
    let heavy = counts.len().saturating_mul(solutions) > 4 * HEAVY_LANES;
    let blocks = (HEAVY_LANES / solutions).div_ceil(BLOCK);
    let tasks = lines.chunks(blocks * per_block).zip(counts.chunks_mut(blocks * BLOCK));
    share(tasks, heavy, |tasks| tasks.for_each(|(lines, counts)| kernel(lines, counts)));
}

/// Solves each board by itself. A board can cost nanoseconds or minutes, so the first ones are
/// timed to decide how to share out the rest.
fn one_by_one(
    counts: &mut [Count],
    solve: impl Fn(usize, &mut (Option<Board>, Scratch)) -> Result<Count> + Sync,
) -> Result<()> {
    let start = Instant::now();
    let mut scratch = Default::default();
    let mut done = 0;
    let mut each = SLOW;
    while done < counts.len() && (each >= SLOW || each * (done as u32) < HEAVY / 8) {
        counts[done] = solve(done, &mut scratch)?;
        done += 1;
        each = (start.elapsed() / done as u32).max(Duration::from_nanos(1));
    }

    let rest = &mut counts[done..];
    let per_task = HEAVY.as_nanos().div_ceil(each.as_nanos()) as usize;
    let heavy = rest.len() > 2 * per_task;
    let outcome = Mutex::new(Ok(()));
    share(rest.chunks_mut(per_task).enumerate(), heavy, |tasks| {
        let mut scratch = Default::default();
        for (task, counts) in tasks {
            for (index, count) in (done + task * per_task..).zip(counts) {
                match solve(index, &mut scratch) {
                    Ok(solved) => *count = solved,
                    Err(error) => return *lock(&outcome) = Err(error),
                }
            }
        }
    });
    std::mem::replace(&mut *lock(&outcome), Ok(()))
}
