//! The closest board: the fewest cells left off their target, and then the least cost.
//!
//! A *mending* changes some cells so that a board becomes solvable. Presses leave just those cells wrong
//! exactly if they solve the mended board. So the answer is the least ordinary answer over the
//! [smallest mendings](super::coset_leaders), and every engine serves it as it is. A tie goes to the first.
//!
//! ```text
//! board --smallest mendings--> solvable boards --solve, in lanes if they fit--> the cheapest
//! ```

use std::ops::ControlFlow;

use super::coset_leaders::Listed;
use super::prepared::{Method, Solver};
use super::syndromes::Change;
use crate::model::{Bounds, Clock, fail};
use crate::{Answer, Batch, Board, Control, Count, Error, ErrorKind, Result, Solution, Target};

/// The most mended boards that are solved at a time, and the most bytes of them.
const CANDIDATES: usize = 1024;
const CANDIDATE_BYTES: usize = 1 << 20;

impl Solver {
    /// Leaves the fewest cells off their target, and among those ways takes the fewest presses or the least
    /// cost. The answer is never unsolvable, and tells how many cells are [left](Answer::left).
    ///
    /// If it is stopped, the answer is a bound: at worst, that of pressing nothing.
    ///
    /// ```
    /// use douse::{Control, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::lights(4, 4)?;
    /// let board = puzzle.parse("1100/1001/1000/1010")?;
    /// let answer = Solver::new(&puzzle)?.closest(&board, &Control::new())?;
    /// assert_eq!(answer.left().and_then(|left| left.minimum()), Some(1));
    /// assert_eq!(answer.minimum(), Some(4));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn closest(&self, board: &Board, control: &Control) -> Result<Answer> {
        let with =
            |left: Bounds, solution: Solution| Ok(Solution { left: Some(left), ..solution }.into());
        let control = &control.clone().started();
        match self.solve_with(board, control) {
            Ok(Answer::Minimum(solution) | Answer::Bound(solution)) => {
                return with(Bounds::exact(0), solution);
            }
            Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
            Err(_) => return Ok(self.unpressed(board, 0)),
            Ok(Answer::Unsolvable(_)) => {}
        }
        let clock = Clock::new(control);
        if let Method::Naive(naive) = self.method() {
            let (left, outcome) = naive.closest(board, &clock.silent())?;
            return with(Bounds::exact(left), self.of_reference(outcome));
        }
        let Some(has_lanes) = clock.unless_overdue(|| self.prepare_closest()) else {
            return Ok(self.unpressed(board, 1));
        };
        let (listed, mut solution) = if has_lanes {
            let mut mended = board.to_vec();
            let listed = self.mend_in_lanes(&mut mended, &[0], control)?[0];
            (listed, solved(self.solve(&mended.into())?)?)
        } else {
            match self.mend_one_by_one(&board.to_vec(), control) {
                Err(error) if error.kind() == ErrorKind::Stopped => {
                    return Ok(self.unpressed(board, 1));
                }
                found => found?,
            }
        };
        if !listed.complete {
            solution.bounds.lower = 0;
        }
        with(listed.left, solution)
    }

    /// [`Self::closest`] for every board of a batch. `left` and `counts` must be as long as it. `presses` is
    /// empty, or as for [`Self::solve_batch_presses`].
    ///
    /// ```
    /// use douse::{Batch, Control, Count, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::lights(1, 2)?;
    /// let mut batch = Batch::new(&puzzle);
    /// batch.extend_from_bytes(&[1, 1, 1, 0])?;
    /// let [mut left, mut counts] = [[Count::default(); 2]; 2];
    /// Solver::new(&puzzle)?.solve_batch_closest(&batch, &mut left, &mut counts, &mut [], &Control::new())?;
    /// assert_eq!(format!("{} {}, {} {}", left[0], counts[0], left[1], counts[1]), "0 1, 1 0");
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn solve_batch_closest(
        &self,
        batch: &Batch,
        left: &mut [Count],
        counts: &mut [Count],
        presses: &mut [u8],
        control: &Control,
    ) -> Result<()> {
        if left.len() != batch.len() {
            let (boards, room) = (batch.len(), left.len());
            fail!(
                Invalid,
                "the batch has {boards} boards, but there is room for {room} counts of cells left"
            );
        }
        self.solve_batch_into(batch, counts, presses, control)?;
        left.fill(Bounds::exact(0).count());
        let unsolvable: Vec<usize> =
            (0..counts.len()).filter(|&index| counts[index] == Count::UNSOLVABLE).collect();

        let clock = Clock::new(control);
        if !unsolvable.is_empty() && clock.unless_overdue(|| self.prepare_closest()) == Some(true) {
            let (mut boards, mut mended) = (Vec::new(), Batch::new(self.puzzle()));
            batch.write_bytes(self.cpu(), &mut boards);
            let listed = self.mend_in_lanes(&mut boards, &unsolvable, control)?;
            mended.extend_from_bytes(&boards)?;
            self.solve_batch_into(&mended, counts, presses, control)?;
            for (&index, listed) in unsolvable.iter().zip(listed) {
                let cost = counts[index].minimum().ok_or_else(unmended)?;
                left[index] = listed.left.count();
                counts[index] =
                    Bounds::exact_if(listed.complete, cost).count_after(Some(listed.left));
            }
            return Ok(());
        }
        for index in unsolvable {
            let answer =
                self.closest(&batch.get(index).expect("there is a board for each count"), control)?;
            (left[index], counts[index]) = (answer.left().unwrap_or_default(), answer.count());
            if let Some(presses) = presses.chunks_mut(self.puzzle().slots().max(1)).nth(index) {
                presses.copy_from_slice(&solved(answer)?.presses().to_vec());
            }
        }
        Ok(())
    }

    /// Makes all that unsolvable boards need. Returns whether their mendings are solved in lanes.
    fn prepare_closest(&self) -> bool {
        if matches!(self.method(), Method::Fast(_)) {
            self.mendings();
        }
        self.has_lanes()
    }

    /// The answer of pressing nothing, to a board of which at least `least` cells stay wrong.
    fn unpressed(&self, board: &Board, least: u64) -> Answer {
        let puzzle = self.puzzle();
        let is_plain = puzzle.modulus() == 2 && *puzzle.target() == Target::Value(0);
        // A giant board has too many lit cells to list.
        let (target, best) = if is_plain {
            (None, board.sum())
        } else {
            let (target, wrong) = puzzle.nearest_target(board);
            (target, wrong.len() as u64)
        };
        let slots = puzzle.slots();
        let solution = self.solution(Bounds::exact(0), target, move || Board::filled(slots, 0));
        Solution { left: Some(Bounds { lower: least, best }), ..solution }.into()
    }

    /// Tells the observer of some presses that leave just the cells of a mending wrong.
    fn report(&self, clock: &Clock, board: &[u8], changes: &[Change]) {
        let (problem, mut mended) = (self.problem(), board.to_vec());
        self.mend(&mut mended, changes);
        let mended = Board::from(mended);
        if let Some(presses) =
            problem.aims().find_map(|(_, aim)| self.reducer().any_presses(problem, &mended, &aim))
        {
            let cost = Bounds::at_most(self.puzzle().cost(&presses));
            clock.observe(cost, Some(changes.len() as u64), &|| presses.clone());
        }
    }

    fn mend(&self, board: &mut [u8], changes: &[Change]) {
        for &(place, amount) in changes {
            board[place as usize] = self.problem().ring.add(board[place as usize], amount);
        }
    }

    /// Searches each mended board in turn, all within the time of one.
    fn mend_one_by_one(&self, board: &[u8], control: &Control) -> Result<(Listed, Solution)> {
        let mendings = self.mendings();
        let unobserved = control.unobserved();
        let (clock, observed) = (Clock::new(&unobserved), Clock::new(control));
        let report = |clock: &Clock, changes: &[Change]| self.report(clock, board, changes);
        let (mut best, mut lower, mut outcome) = (None::<Solution>, u64::MAX, Ok(()));
        let listed = mendings.list(self.problem(), board, control, &report, &mut |changes| {
            if best.is_some() && (self.takes_any() || clock.stopped()) {
                return ControlFlow::Break(());
            }
            if best.is_none() && control.observer.is_some() {
                observed.when_due(|| report(&observed, changes));
            }
            let mut mended = board.to_vec();
            self.mend(&mut mended, changes);
            outcome = self.answer(&mended.into(), &clock).and_then(solved).map(|found| {
                lower = lower.min(found.bounds.lower);
                best.take_if(|best| found.cost() < best.cost());
                let best = best.get_or_insert(found);
                let (cost, left) = (Bounds::at_most(best.cost()), Some(changes.len() as u64));
                observed.when_due(|| observed.observe(cost, left, &|| best.presses()));
            });
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome?;
        let best = best.ok_or_else(unmended)?;
        Ok((listed, Solution { bounds: Bounds { lower, ..best.bounds }, ..best }))
    }

    /// Gives each of some unsolvable boards its cheapest mending. They lie one after another.
    fn mend_in_lanes(
        &self,
        boards: &mut [u8],
        unsolvable: &[usize],
        control: &Control,
    ) -> Result<Vec<Listed>> {
        let (places, mendings) = (self.puzzle().places(), self.mendings());
        let mut candidates = Candidates {
            solver: self,
            bytes: Vec::new(),
            owners: Vec::new(),
            batch: Batch::new(self.puzzle()),
            least: vec![u64::MAX; boards.len() / places],
            boards,
        };
        let (mut board, mut listed) = (vec![0; places], Vec::with_capacity(unsolvable.len()));
        for &owner in unsolvable {
            board.copy_from_slice(&candidates.boards[owner * places..][..places]);
            let mut outcome = Ok(());
            let report = |clock: &Clock, changes: &[Change]| self.report(clock, &board, changes);
            listed.push(mendings.list(
                self.problem(),
                &board,
                control,
                &report,
                &mut |changes| {
                    outcome = candidates.push(owner, &board, changes);
                    if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
            )?);
            outcome?;
        }
        candidates.solve().map(|()| listed)
    }
}

fn unmended() -> Error {
    Error::internal("a mended board has no solution")
}

fn solved(answer: Answer) -> Result<Solution> {
    match answer {
        Answer::Minimum(solution) | Answer::Bound(solution) => Ok(solution),
        Answer::Unsolvable(_) => Err(unmended()),
    }
}

/// Mended boards that wait for a batch to fill.
struct Candidates<'a> {
    solver: &'a Solver,
    bytes: Vec<u8>,
    /// The board that each is a mending of.
    owners: Vec<usize>,
    batch: Batch,
    /// For each board, its cheapest candidate so far and what that costs.
    boards: &'a mut [u8],
    least: Vec<u64>,
}

impl Candidates<'_> {
    fn push(&mut self, owner: usize, board: &[u8], changes: &[Change]) -> Result<()> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(board);
        self.solver.mend(&mut self.bytes[start..], changes);
        self.owners.push(owner);
        let is_full = self.owners.len() == CANDIDATES || self.bytes.len() >= CANDIDATE_BYTES;
        if is_full { self.solve() } else { Ok(()) }
    }

    fn solve(&mut self) -> Result<()> {
        let places = self.solver.puzzle().places();
        self.batch.clear();
        self.batch.extend_from_bytes(&self.bytes)?;
        let mut counts = vec![Count::default(); self.owners.len()];
        self.solver.solve_batch(&self.batch, &mut counts)?;
        for ((owner, count), mended) in
            self.owners.drain(..).zip(counts).zip(self.bytes.chunks(places))
        {
            let cost = count.minimum().ok_or_else(unmended)?;
            if cost < self.least[owner] {
                self.least[owner] = cost;
                self.boards[owner * places..][..places].copy_from_slice(mended);
            }
        }
        self.bytes.clear();
        Ok(())
    }
}
