//! The closest board: leave the fewest cells off their target, and among those ways, pay the least.
//!
//! Presses leave a given set of cells wrong exactly if they solve the board with those cells
//! *corrected*. The smallest corrections that make a board solvable are its [coset
//! leaders](super::coset_leaders). So the answer is the cheapest ordinary solution over all the
//! corrected boards, and any engine can find it. The first leader wins a tie.
//!
//! ```text
//! board --coset leaders--> corrected boards --solve, as a batch if possible--> the cheapest
//! ```
//!
//! Boards with the same syndrome have the same leaders. So a long batch is grouped by syndrome, and
//! each group's leaders are listed once and applied to all its boards together.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::coset_leaders::{Listing, too_large};
use super::prepared::{Method, Solver};
use super::syndromes::Change;
use crate::general::problem::MAX_PLACES;
use crate::model::{Bounds, Clock, fail};
use crate::simd::block::Block;
use crate::simd::dispatch;
use crate::simd::lanes::BLOCK;
use crate::{Answer, Batch, Board, Control, Count, Error, ErrorKind, Result, Solution, Target};

/// The most corrected boards in one batch.
const MAX_CANDIDATES: usize = 4096;
/// A batch of corrected boards is also solved once it has this many bytes.
const MAX_CANDIDATE_BYTES: usize = 1 << 20;
/// Group a batch by syndrome only if it has at least this many boards for each syndrome.
const MIN_GROUP: usize = 4;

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
        self.puzzle().refuse_stops("the closest board")?;
        let with_left =
            |left: Bounds, solution: Solution| Ok(Solution { left: Some(left), ..solution }.into());
        let control = &control.clone().started();
        match self.solve_with(board, control) {
            Ok(Answer::Minimum(solution) | Answer::Bound(solution)) => {
                return with_left(Bounds::exact(0), solution);
            }
            Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
            Err(_) => return Ok(self.without_presses(board, 0)),
            // A giant board is refused before it is copied to a byte a cell.
            Ok(Answer::Unsolvable(_)) if board.len() > MAX_PLACES => {
                return Err(too_large(self.problem()));
            }
            Ok(Answer::Unsolvable(_)) => {}
        }
        let clock = Clock::new(control);
        if let Method::Naive(naive) = self.method() {
            let (left, outcome) = naive.closest(board, &clock.silent())?;
            return with_left(Bounds::exact(left), self.of_reference(outcome));
        }
        let Some(has_lanes) = clock.unless_overdue(|| self.prepare_closest()) else {
            return Ok(self.without_presses(board, 1));
        };
        let (listing, mut solution) = if has_lanes {
            let mut corrected = board.to_vec();
            let listing = self.correct_in_batches(&mut corrected, &[0], control)?[0];
            (listing, expect_solution(self.solve(&corrected.into())?)?)
        } else {
            match self.correct_one_by_one(&board.to_vec(), control) {
                Err(error) if error.kind() == ErrorKind::Stopped => {
                    return Ok(self.without_presses(board, 1));
                }
                found => found?,
            }
        };
        if !listing.complete {
            solution.bounds.lower = 0;
        }
        with_left(listing.left, solution)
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
        self.puzzle().refuse_stops("the closest board")?;
        if left.len() != batch.len() {
            let (boards, room) = (batch.len(), left.len());
            fail!(
                Invalid,
                "the batch has {boards} boards, but there is room for {room} counts of cells left"
            );
        }
        self.solve_batch_into(batch, counts, presses, control)?;
        left.fill(Bounds::exact(0).count());
        let unsolvable = |counts: &[Count]| -> Vec<usize> {
            (0..counts.len()).filter(|&index| counts[index] == Count::UNSOLVABLE).collect()
        };

        let clock = Clock::new(control);
        if counts.contains(&Count::UNSOLVABLE)
            && clock.unless_overdue(|| self.prepare_closest()) == Some(true)
        {
            let (mut boards, mut corrected) = (Vec::new(), self.new_batch());
            batch.write_bytes(self.cpu(), &mut boards);
            let unsolvable = match self.group_by_syndrome(&boards) {
                Some(groups) => self.correct_groups(&mut boards, groups, counts, left, control)?,
                None => unsolvable(counts),
            };
            let listings = self.correct_in_batches(&mut boards, &unsolvable, control)?;
            corrected.extend_from_bytes(&boards)?;
            self.solve_batch_into(&corrected, counts, presses, control)?;
            if counts.contains(&Count::UNSOLVABLE) {
                return Err(still_unsolvable());
            }
            for (&index, listing) in unsolvable.iter().zip(listings) {
                let cost = counts[index].minimum().ok_or_else(still_unsolvable)?;
                left[index] = listing.left.count();
                counts[index] =
                    Bounds::exact_if(listing.complete, cost).count_after(Some(listing.left));
            }
            return Ok(());
        }
        for index in unsolvable(counts) {
            let answer =
                self.closest(&batch.get(index).expect("there is a board for each count"), control)?;
            (left[index], counts[index]) = (answer.left().unwrap_or_default(), answer.count());
            if let Some(presses) = presses.chunks_mut(self.puzzle().slots().max(1)).nth(index) {
                presses.copy_from_slice(&expect_solution(answer)?.presses().to_vec());
            }
        }
        Ok(())
    }

    /// Prepares the search for coset leaders. Returns whether corrected boards can be solved in
    /// SIMD batches.
    fn prepare_closest(&self) -> bool {
        if matches!(self.method(), Method::Fast(_)) {
            self.coset_leaders();
        }
        self.has_lanes()
    }

    /// The fallback for a search that is stopped: press nothing. `least` is a known lower bound on
    /// the cells that stay wrong.
    fn without_presses(&self, board: &Board, least: u64) -> Answer {
        let puzzle = self.puzzle();
        let is_plain = puzzle.modulus() == 2 && *puzzle.target() == Target::Value(0);
        // Count the lit cells where possible, since a huge board has too many to list.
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

    /// Sends the observer some presses that leave exactly the cells in `changes` wrong.
    fn report(&self, clock: &Clock, board: &[u8], changes: &[Change]) {
        let (problem, mut corrected) = (self.problem(), board.to_vec());
        self.correct(&mut corrected, changes);
        let corrected = Board::from(corrected);
        if let Some(presses) = problem
            .aims()
            .find_map(|(_, aim)| self.reducer().any_presses(problem, &corrected, &aim))
        {
            let cost = Bounds::at_most(self.puzzle().cost(&presses));
            clock.observe(cost, Some(changes.len() as u64), &|| presses.clone());
        }
    }

    fn correct(&self, board: &mut [u8], changes: &[Change]) {
        for &(place, amount) in changes {
            board[place as usize] = self.problem().ring.add(board[place as usize], amount);
        }
    }

    /// [`Self::correct`] for boards that lie one after another.
    fn correct_each(&self, boards: &mut [u8], changes: &[Change]) {
        let (places, modulus) = (self.puzzle().places(), self.puzzle().modulus());
        for &(place, amount) in changes {
            // `Ring::add` would branch here, and random cells would mispredict it.
            let back = modulus - amount;
            for cell in boards[place as usize..].iter_mut().step_by(places) {
                *cell = select_unpredictable(
                    *cell < back,
                    cell.wrapping_add(amount),
                    cell.wrapping_sub(back),
                );
            }
        }
    }

    /// Solves each corrected board in turn, and returns the cheapest solution. They share one time
    /// limit.
    fn correct_one_by_one(&self, board: &[u8], control: &Control) -> Result<(Listing, Solution)> {
        let leaders = self.coset_leaders();
        let unobserved = control.unobserved();
        let (clock, observed) = (Clock::new(&unobserved), Clock::new(control));
        let report = |clock: &Clock, changes: &[Change]| self.report(clock, board, changes);
        let (mut best, mut lower, mut outcome) = (None::<Solution>, u64::MAX, Ok(()));
        let listing = leaders.list(self.problem(), board, control, &report, &mut |changes| {
            if best.is_some() && (self.takes_any() || clock.stopped()) {
                return ControlFlow::Break(());
            }
            if best.is_none() && control.observer.is_some() {
                observed.when_due(|| report(&observed, changes));
            }
            let mut corrected = board.to_vec();
            self.correct(&mut corrected, changes);
            outcome =
                self.answer(&corrected.into(), &clock).and_then(expect_solution).map(|found| {
                    lower = lower.min(found.bounds.lower);
                    best.take_if(|best| found.cost() < best.cost());
                    let best = best.get_or_insert(found);
                    let (cost, left) = (Bounds::at_most(best.cost()), Some(changes.len() as u64));
                    observed.when_due(|| observed.observe(cost, left, &|| best.presses()));
                });
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome?;
        let best = best.ok_or_else(still_unsolvable)?;
        Ok((listing, Solution { bounds: Bounds { lower, ..best.bounds }, ..best }))
    }

    /// Replaces each unsolvable board by the corrected board that is cheapest to solve. `boards`
    /// holds the boards one after another, and `unsolvable` has indices into them.
    fn correct_in_batches(
        &self,
        boards: &mut [u8],
        unsolvable: &[usize],
        control: &Control,
    ) -> Result<Vec<Listing>> {
        if unsolvable.is_empty() {
            return Ok(Vec::new());
        }
        let (places, leaders) = (self.puzzle().places(), self.coset_leaders());
        let mut candidates = Candidates {
            solver: self,
            bytes: Vec::new(),
            owners: Vec::new(),
            batch: self.new_batch(),
            least: vec![u64::MAX; boards.len() / places],
            boards,
        };
        let (mut board, mut listings) = (vec![0; places], Vec::with_capacity(unsolvable.len()));
        for &owner in unsolvable {
            board.copy_from_slice(&candidates.boards[owner * places..][..places]);
            let mut outcome = Ok(());
            let report = |clock: &Clock, changes: &[Change]| self.report(clock, &board, changes);
            listings.push(leaders.list(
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
        candidates.solve().map(|()| listings)
    }

    /// The indices of the boards that have each syndrome. `None` if there are too many syndromes
    /// for that to pay.
    fn group_by_syndrome(&self, boards: &[u8]) -> Option<Vec<Vec<usize>>> {
        let (places, checks) = (self.puzzle().places(), self.coset_leaders().checks()?);
        let (syndromes, count) = (checks.syndromes.len(), boards.len() / places);
        if count < syndromes * MIN_GROUP {
            return None;
        }
        let mut groups =
            Vec::from_iter((0..syndromes).map(|_| Vec::with_capacity(count / syndromes * 2)));
        let mut cells = Block::of_boards(self.puzzle());
        for (first, block) in (0..).step_by(BLOCK).zip(boards.chunks(BLOCK * places)) {
            cells.read(block).then_some(())?;
            let syndromes = dispatch!(self.cpu(), _simd => checks.of_block(&cells.lines));
            for (index, &syndrome) in (first..count).zip(&syndromes) {
                groups[syndrome as usize].push(index);
            }
        }
        Some(groups)
    }

    /// [`Self::correct_in_batches`] for groups of boards that share a syndrome. It also writes how
    /// many cells each has `left`.
    ///
    /// Returns the unsolvable boards that it skips: those whose candidates would not fill a block,
    /// and those with so many leaders that each board needs its own time limit.
    fn correct_groups(
        &self,
        boards: &mut [u8],
        mut groups: Vec<Vec<usize>>,
        counts: &[Count],
        left: &mut [Count],
        control: &Control,
    ) -> Result<Vec<usize>> {
        let places = self.puzzle().places();
        let room = MAX_CANDIDATES.min(MAX_CANDIDATE_BYTES / places);
        let (mut batch, mut bytes, mut costs) = (self.new_batch(), Vec::new(), Vec::new());
        let (mut leaders, mut skipped) = (Vec::new(), Vec::new());
        groups
            .retain(|group| group.first().is_some_and(|&first| counts[first] == Count::UNSOLVABLE));
        for group in groups {
            leaders.clear();
            let mut keep = |changes: &[Change]| {
                leaders.extend_from_slice(changes);
                let is_full = leaders.len() >= room * changes.len();
                if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let board = &boards[group[0] * places..][..places];
            let listing =
                self.coset_leaders().list(self.problem(), board, control, &|_, _| {}, &mut keep)?;
            let leaders = Vec::from_iter(leaders.chunks(listing.left.best as usize));
            if !listing.complete || group.len() * leaders.len() < BLOCK {
                skipped.extend(group);
                continue;
            }
            for owners in group.chunks(room / leaders.len()) {
                // The candidates are a copy of all these boards for each leader in turn.
                bytes.clear();
                for &owner in owners {
                    bytes.extend_from_slice(&boards[owner * places..][..places]);
                }
                let len = bytes.len();
                (1..leaders.len()).for_each(|_| bytes.extend_from_within(..len));
                for (copies, leader) in bytes.chunks_mut(len).zip(&leaders) {
                    self.correct_each(copies, leader);
                }
                batch.clear();
                batch.extend_from_bytes(&bytes)?;
                costs.resize(batch.len(), Count::default());
                self.solve_batch(&batch, &mut costs)?;
                let cheapest = dispatch!(self.cpu(), _simd => cheapest(&costs, owners.len()));
                for (&owner, cheapest) in owners.iter().zip(cheapest) {
                    self.correct(&mut boards[owner * places..][..places], leaders[cheapest]);
                    left[owner] = listing.left.count();
                }
            }
        }
        Ok(skipped)
    }
}

/// The first cheapest leader of each board. `costs` has one for each board, leader after leader.
#[inline(always)]
fn cheapest(costs: &[Count], boards: usize) -> Vec<usize> {
    let (mut least, mut chosen) = (vec![i64::MAX; boards], vec![0; boards]);
    for (leader, costs) in costs.chunks_exact(boards).enumerate() {
        for ((least, chosen), &cost) in least.iter_mut().zip(&mut chosen).zip(costs) {
            *chosen = if i64::from(cost) < *least { leader } else { *chosen };
            *least = i64::from(cost).min(*least);
        }
    }
    chosen
}

fn still_unsolvable() -> Error {
    Error::internal("a corrected board has no solution")
}

/// The solution of a corrected board, which must have one.
fn expect_solution(answer: Answer) -> Result<Solution> {
    match answer {
        Answer::Minimum(solution) | Answer::Bound(solution) => Ok(solution),
        Answer::Unsolvable(_) => Err(still_unsolvable()),
    }
}

/// Corrected boards, which are collected until there are enough to solve as a batch.
struct Candidates<'a> {
    solver: &'a Solver,
    bytes: Vec<u8>,
    /// For each candidate, the index of the board that it corrects.
    owners: Vec<usize>,
    batch: Batch,
    /// Each board, overwritten by its cheapest candidate so far.
    boards: &'a mut [u8],
    /// The cost of that candidate.
    least: Vec<u64>,
}

impl Candidates<'_> {
    fn push(&mut self, owner: usize, board: &[u8], changes: &[Change]) -> Result<()> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(board);
        self.solver.correct(&mut self.bytes[start..], changes);
        self.owners.push(owner);
        let is_full =
            self.owners.len() == MAX_CANDIDATES || self.bytes.len() >= MAX_CANDIDATE_BYTES;
        if is_full { self.solve() } else { Ok(()) }
    }

    fn solve(&mut self) -> Result<()> {
        let places = self.solver.puzzle().places();
        self.batch.clear();
        self.batch.extend_from_bytes(&self.bytes)?;
        let mut counts = vec![Count::default(); self.owners.len()];
        self.solver.solve_batch(&self.batch, &mut counts)?;
        for ((owner, count), corrected) in
            self.owners.drain(..).zip(counts).zip(self.bytes.chunks(places))
        {
            let cost = count.minimum().ok_or_else(still_unsolvable)?;
            if cost < self.least[owner] {
                self.least[owner] = cost;
                self.boards[owner * places..][..places].copy_from_slice(corrected);
            }
        }
        self.bytes.clear();
        Ok(())
    }
}
