//! Many boards at a time, across lanes and cores.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::batch::Store;
use super::home::Home;
use super::prepared::{Scratch, Solver};
use crate::general::circuit::Circuit;
use crate::model::{Clock, Reach, fail};
use crate::simd::lanes::BLOCK;
use crate::simd::planes::BOARDS;
use crate::simd::threads::{lock, share};
use crate::{Batch, Board, Control, Count, Error, ErrorKind, Result};

/// The bytes of boards that are packed at a time, so that they are solved while they are still in the cache.
const PIECE_BYTES: usize = 1 << 18;
/// Work that pays for waking the other threads, in boards times solutions a board.
const HEAVY_LANES: usize = 1 << 16;
/// A solution of a packed engine takes about as long as this many shuffles of a circuit.
const SHUFFLES_PER_SOLUTION: usize = 64;
/// Work that pays for waking them, for boards that are solved one at a time.
const HEAVY: Duration = Duration::from_micros(50);
/// With more solutions a board than this, the scalar backend searches each board instead of running a circuit.
const SCALAR_SOLUTIONS: usize = 64;
/// The same limit for counts under `rowcol`, on any backend.
const ROWCOL_SOLUTIONS: usize = 1024;
/// The same for counts with costs, where a solution is weighed once for each binary digit of the costs.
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

    /// Like [`Self::solve_batch`], with `control` applied to each board that needs a search.
    pub fn solve_batch_with(
        &self,
        batch: &Batch,
        counts: &mut [Count],
        control: &Control,
    ) -> Result<()> {
        self.fill(batch, self.answers(batch.len(), counts, None)?, control)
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
        let answers = self.answers(batch.len(), counts, Some(presses))?;
        self.fill(batch, answers, control)
    }

    /// Solves boards of a byte a place, one after another, as [`Batch::extend_from_bytes`] takes them. This
    /// is the quickest way from bytes to answers, for any number of boards.
    ///
    /// `counts` has room for each board. `presses` is empty, or as for [`Self::solve_batch_presses`]. After an
    /// error, neither means anything.
    ///
    /// ```
    /// use douse::{Control, Count, Puzzle, Solver};
    ///
    /// let mut counts = [Count::default(); 2];
    /// let solver = Solver::new(&Puzzle::lights(2, 2)?)?;
    /// solver.solve_each(&[1, 1, 1, 0, 1, 1, 1, 1], &mut counts, &mut [], &Control::new())?;
    /// assert_eq!(counts.map(Count::minimum), [Some(1), Some(4)]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn solve_each(
        &self,
        boards: &[u8],
        counts: &mut [Count],
        presses: &mut [u8],
        control: &Control,
    ) -> Result<()> {
        let (puzzle, places) = (self.puzzle(), self.puzzle().places());
        let count = puzzle.count_boards(boards)?;
        let answers = self.answers(count, counts, (!presses.is_empty()).then_some(presses))?;
        let outcome = Mutex::new(Ok(()));
        let of = |first: usize, answers: &Answers| {
            &boards[first * places..][..answers.counts.len() * places]
        };
        if let Some(home) = self.home() {
            in_tasks(answers, BOARDS, home.work(), |first, answers| {
                if !home.solve_bytes(of(first, &answers), answers.counts, answers.presses) {
                    *lock(&outcome) =
                        Err(Error::new(ErrorKind::Internal, "valid boards were refused"));
                }
            });
        } else if let Some(circuit) = self.circuit() {
            let piece = (PIECE_BYTES / places).max(1).next_multiple_of(BLOCK);
            let is_heavy =
                count.saturating_mul(places + circuit.work()) > HEAVY_LANES * SHUFFLES_PER_SOLUTION;
            share(answers.pieces(piece), is_heavy, |pieces| {
                let mut batch = self.new_batch();
                for (first, answers) in pieces {
                    batch.clear();
                    let added = batch.extend_from_bytes(of(first, &answers));
                    if let Err(error) = added.and_then(|()| self.fill(&batch, answers, control)) {
                        *lock(&outcome) = Err(error);
                    }
                }
            });
        } else {
            let mut batch = self.new_batch();
            batch.extend_from_bytes(boards)?;
            return self.fill(&batch, answers, control);
        }
        let outcome = outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        // A piece does not know its boards' numbers, so the first bad one is looked for here.
        if outcome.is_err() {
            (0..count).try_for_each(|index| puzzle.nth_board(boards, index).map(drop))?;
        }
        outcome
    }

    /// An empty batch for this solver's puzzle, which packs its boards with this solver's backend.
    pub fn new_batch(&self) -> Batch {
        Batch::with_cpu(self.problem(), self.cpu(), self.home().is_some())
    }

    /// Checks that there is room for the answers to so many boards.
    fn answers<'a>(
        &self,
        boards: usize,
        counts: &'a mut [Count],
        presses: Option<&'a mut [u8]>,
    ) -> Result<Answers<'a>> {
        if presses.is_some() {
            self.puzzle().refuse_stops("a batch with presses")?;
        }
        let slots = if presses.is_some() { self.puzzle().slots() } else { 0 };
        let presses = presses.unwrap_or_default();
        if Some(presses.len()) != boards.checked_mul(slots) {
            let room = presses.len();
            fail!(
                Invalid,
                "{boards} boards have {slots} presses each, but there is room for {room}"
            );
        }
        if counts.len() != boards {
            let room = counts.len();
            fail!(Invalid, "the batch has {boards} boards, but there is room for {room} counts");
        }
        Ok(Answers { counts, presses, slots })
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
        self.home().map_or_else(|| self.circuit().is_some(), Home::is_bit_sliced)
    }

    /// Whether a search of each board is quicker than a circuit's weighing of every solution.
    fn is_quicker_searched(&self, wants_presses: bool) -> bool {
        // A transform takes only a few additions for each solution, and beats a search if it has vectors.
        let would_transform =
            |quiet| !self.cpu().is_scalar() && Circuit::would_transform(self.problem(), quiet);
        // The search under `rowcol` skips most solutions, so it cannot settle a tie.
        let most = match self.puzzle().0.reach {
            _ if self.cpu().is_scalar() => SCALAR_SOLUTIONS,
            _ if !wants_presses && self.puzzle().costs().is_some() => {
                PRICED_SOLUTIONS / self.circuit().map_or(1, |circuit| circuit.passes().max(1))
            }
            Reach::RowCol if !wants_presses => ROWCOL_SOLUTIONS,
            _ => return false,
        };
        self.quiet().is_some_and(|quiet| quiet.patterns().len() > most && !would_transform(quiet))
    }

    fn fill(&self, batch: &Batch, mut answers: Answers, control: &Control) -> Result<()> {
        if batch.puzzle() != self.puzzle() {
            fail!(Invalid, "the batch was made for another puzzle");
        }
        if let (Some(home), Store::Sliced { planes, tail, bits }) = (self.home(), &batch.store) {
            let per_block = bits * self.puzzle().places();
            let blocks = answers.take(batch.len() / BOARDS * BOARDS);
            in_tasks(blocks, BOARDS, home.work(), |first, answers| {
                home.solve_blocks(
                    &planes[first / BOARDS * per_block..],
                    answers.counts,
                    answers.presses,
                );
            });
            home.solve_bytes(tail, answers.counts, answers.presses);
            return Ok(());
        }
        // The dials engine leaves a puzzle with thousands of solutions to a circuit, which needs another layout.
        if matches!(batch.store, Store::Sliced { .. }) && self.circuit().is_some() {
            let mut boards = Vec::new();
            batch.write_bytes(self.cpu(), &mut boards);
            return self.solve_each(&boards, answers.counts, answers.presses, control);
        }
        // What could run in lanes is proved either way, so no limit may stop it.
        let (is_searched, unlimited) =
            (self.is_quicker_searched(answers.slots > 0), Control::new());
        let control = if is_searched { &unlimited } else { control };
        if let Store::Cells(cells) = &batch.store
            && !is_searched
            && let Some(circuit) = self.circuit()
        {
            let work = 1 + circuit.work() / SHUFFLES_PER_SOLUTION;
            in_tasks(answers, BLOCK, work, |first, Answers { counts, presses, slots }| {
                circuit.batch(&cells[first / BLOCK * self.puzzle().places()..], counts, presses);
                for (count, presses) in counts.iter().zip(presses.chunks_mut(slots.max(1))) {
                    if count.presses().is_none() {
                        presses.fill(0);
                    }
                }
            });
            return Ok(());
        }
        one_by_one(answers, |index, presses, (board, scratch)| {
            batch.load(index, board);
            let board = board.as_ref().expect("there is a board for each count");
            presses.fill(0);
            self.count(board, &Clock::new(control), scratch, presses)
        })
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

/// Divides some boards into tasks of whole blocks, on several threads if they are many. A board takes about
/// `work` times as long as a 10×10 one. `solve` gets the index of a task's first board.
fn in_tasks(answers: Answers, block: usize, work: usize, solve: impl Fn(usize, Answers) + Sync) {
    if answers.counts.len().saturating_mul(work) <= 4 * HEAVY_LANES {
        return solve(0, answers);
    }
    let boards = (HEAVY_LANES / work).max(1).next_multiple_of(block);
    share(answers.pieces(boards), true, |tasks| {
        tasks.for_each(|(first, answers)| solve(first, answers))
    });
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
