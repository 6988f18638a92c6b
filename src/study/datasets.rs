//! Seeded boards in bulk, for a data set. Unlike levels, they may repeat.
//!
//! The output is cut into pieces of a fixed size, each with a random stream of its own. So threads
//! can fill the pieces in any order, and a seed still gives the same boards.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use super::ladder::Ladder;
use super::par_bounds::{check_range, clamp_pars, par_upper_bound};
use super::pools::{Catalogue, Pools};
use super::random_boards::boards_solved_by;
use super::tabu_search::out_of_time;
use crate::model::Clock;
use crate::model::random::Random;
use crate::simd::threads::{lock, share};
use crate::simd::{Cpu, dispatch};
use crate::{Control, Puzzle, Result, Solver};

/// The size of a piece. Changing it would change the boards of every seed.
const PIECE_BYTES: usize = 1 << 17;

/// The random stream with this index, among those of a seed.
fn stream(seed: u64, index: usize) -> Random {
    Random::new(Random::new(seed).word().wrapping_add(index as u64))
}

/// Calls `fill` for each piece of `boards`, on any thread, with the index of the piece's first
/// board and its random stream. It stops at the first error.
fn fill_in_parallel(
    puzzle: &Puzzle,
    seed: u64,
    boards: &mut [u8],
    control: &Control,
    fill: impl Fn(usize, &mut [u8], &mut Random) -> Result<()> + Sync,
) -> Result<()> {
    let per_piece = PIECE_BYTES.div_ceil(puzzle.places().max(puzzle.slots()));
    let is_heavy = puzzle.count_boards(boards)? > per_piece;
    let outcome = Mutex::new(Ok(()));
    share(boards.chunks_mut(per_piece * puzzle.places()).enumerate(), is_heavy, |pieces| {
        for (index, piece) in pieces.take_while(|_| lock(&outcome).is_ok()) {
            let filled = match control.is_cancelled() {
                true => Err(out_of_time()),
                false => fill(index * per_piece, piece, &mut stream(seed, index)),
            };
            if filled.is_err() {
                *lock(&outcome) = filled;
            }
        }
    });
    std::mem::replace(&mut *lock(&outcome), Ok(()))
}

/// Fills `boards`, a byte a place, with solvable ones. Each is as likely as any other.
///
/// A seed gives the same boards on every platform and thread count. Only cancellation applies of `control`.
///
/// ```
/// let mut boards = [0; 100 * 16];
/// let puzzle = douse::Puzzle::lights(4, 4)?;
/// douse::study::fill_solvable(&puzzle, 1, &mut boards, &douse::Control::new())?;
/// assert!(douse::Solver::new(&puzzle)?.solve(&boards[..16].into())?.minimum().is_some());
/// # Ok::<(), douse::Error>(())
/// ```
pub fn fill_solvable(
    puzzle: &Puzzle,
    seed: u64,
    boards: &mut [u8],
    control: &Control,
) -> Result<()> {
    puzzle.refuse_stops("filling an array with solvable boards")?;
    let missing = Vec::from_iter((0..puzzle.slots()).filter(|&slot| !puzzle.has_button(slot)));
    fill_in_parallel(puzzle, seed, boards, control, |_, piece, random| {
        let mut presses = vec![0; piece.len() / puzzle.places() * puzzle.slots()];
        dispatch!(Cpu::best(), _simd => random.fill_below(puzzle.modulus(), &mut presses));
        for own in presses.chunks_exact_mut(puzzle.slots().max(1)) {
            missing.iter().for_each(|&slot| own[slot] = 0);
        }
        boards_solved_by(puzzle, &presses, piece, random)
    })
}

/// The par of each board, from index `first` on. The sequence is one random permutation of the
/// range after another, so every par is about equally common in any prefix.
fn shuffled_pars(pars: &RangeInclusive<u64>, seed: u64, first: usize) -> impl Iterator<Item = u64> {
    let len = (pars.end() - pars.start()) as usize + 1;
    let round = move |index: usize| {
        let mut round = Vec::from_iter(pars.clone());
        stream(!seed, index).choose(&mut round, len);
        round
    };
    (first / len..).flat_map(round).skip(first % len)
}

/// Fills `boards`, a byte a place, with ones whose proved minima are spread evenly over a range, in a
/// random order.
///
/// The range is cut at the hardest par that exists; or, for a puzzle that has quiet patterns and over 2^25
/// solvable boards, at the hardest that a short search finds. Boards of the last few pars of such a puzzle
/// come from a walk, and some are only a few moves apart. It fails if no par is left, or if a proof takes
/// longer than the time limit. A seed gives the same boards on every platform and thread count.
///
/// ```
/// let mut boards = [0; 25];
/// let solver = douse::Solver::new(&douse::Puzzle::lights(5, 5)?)?;
/// douse::study::fill_by_par(&solver, 15..=99, 1, &mut boards, &douse::Control::new())?;
/// assert_eq!(solver.solve(&boards[..].into())?.minimum(), Some(15));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn fill_by_par(
    solver: &Solver,
    par: RangeInclusive<u64>,
    seed: u64,
    boards: &mut [u8],
    control: &Control,
) -> Result<()> {
    let puzzle = solver.puzzle();
    check_range(&par)?;
    puzzle.refuse_stops("filling an array with boards of a par")?;
    puzzle.refuse_costs("making boards of a par")?;
    let mut ladder = Ladder::new(solver, control)?;
    if ladder.needs_proofs()
        && let Some(catalogue) = Catalogue::solvable(solver, &Clock::new(control))?
    {
        let par = clamp_pars(par, catalogue.hardest_par(), "board")?;
        let pools = Pools::new(puzzle, catalogue, &par);
        return fill_in_parallel(puzzle, seed, boards, control, |first, piece, random| {
            for (board, par) in
                piece.chunks_exact_mut(puzzle.places()).zip(shuffled_pars(&par, seed, first))
            {
                board.copy_from_slice(&pools.draw_with_replacement(puzzle, par, random));
            }
            Ok(())
        });
    }
    let par = ladder
        .prepare(clamp_pars(par, par_upper_bound(solver), "board")?, &mut Random::new(seed))?;
    fill_in_parallel(puzzle, seed, boards, control, |first, piece, random| {
        let pars =
            Vec::from_iter(shuffled_pars(&par, seed, first).take(piece.len() / puzzle.places()));
        boards_solved_by(puzzle, &ladder.draw(&pars, random)?.concat(), piece, random)
    })
}
