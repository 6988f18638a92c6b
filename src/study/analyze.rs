//! Rank, nullity, and the numbers of solutions and of solvable boards.
//!
//! The quiet patterns are the kernel of the press matrix. Every solvable board has as many
//! solutions as the kernel has members, so all the other counts follow by the rank-nullity theorem.
//! For a composite modulus the kernel is a product of cyclic groups, and their orders take the
//! place of a nullity.

use super::magnitude::Magnitude;
use crate::solver::SolutionCount;
use crate::{Board, Puzzle, Result, Solver};

/// What [`analyze`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The number of independent buttons. `None` for a composite modulus.
    pub rank: Option<u64>,
    /// The number of independent quiet patterns. `None` for a composite modulus.
    pub nullity: Option<u64>,
    /// How many quiet patterns a whole basis has, for any modulus.
    pub basis_size: u64,
    /// How many ways of pressing solve each solvable board.
    pub solutions_per_board: Magnitude,
    /// How many boards are solvable.
    pub solvable_boards: Magnitude,
    /// One board in this many is solvable.
    pub solvable_one_in: Magnitude,
}

/// Counts a puzzle's solutions and solvable boards.
///
/// Plain Lights Out, flat or wrapped, takes only polynomial arithmetic, at any size.
///
/// ```
/// let analysis = douse::study::analyze(&douse::Puzzle::lights(5, 5)?)?;
/// assert_eq!((analysis.nullity, analysis.solvable_one_in.to_string()), (Some(2), "4".into()));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn analyze(puzzle: &Puzzle) -> Result<Analysis> {
    puzzle.refuse_stops("analysis")?;
    Ok(from_census(puzzle, &SolutionCount::new(puzzle)?))
}

/// Like [`analyze`], but it reuses the elimination that a solver has already done.
pub(crate) fn analyze_with(solver: &Solver) -> Analysis {
    from_census(solver.puzzle(), &SolutionCount::of(solver))
}

fn from_census(puzzle: &Puzzle, census: &SolutionCount) -> Analysis {
    let SolutionCount { orders, aims, reachable_aims } = census;
    let modulus = puzzle.modulus();
    let buttons = puzzle.buttons() as u64;
    let power = |exponent: u64| Magnitude::default().times(modulus, exponent as i64);
    let quiet = orders.iter().fold(Magnitude::default(), |product, &order| product.times(order, 1));
    let solutions_per_board = quiet.times(*reachable_aims, 1);
    // Cells that the target ignores may hold anything, so each multiplies the count by the modulus.
    let solvable_boards = power(buttons + puzzle.free_cells().len() as u64)
        .times(*aims, 1)
        .over(&solutions_per_board);
    let is_prime = (2..modulus).all(|divisor| !modulus.is_multiple_of(divisor));
    let nullity = is_prime.then_some(orders.len() as u64);
    Analysis {
        rank: nullity.map(|nullity| buttons - nullity),
        nullity,
        basis_size: orders.len() as u64,
        solvable_one_in: power(puzzle.cells() as u64).over(&solvable_boards),
        solutions_per_board,
        solvable_boards,
    }
}

/// Up to `most` independent quiet patterns: presses that change no cell that counts. A giant puzzle gives
/// fewer, or none.
///
/// A puzzle with stops has none, since no presses can be added to every solution.
pub fn quiet_patterns(solver: &Solver, most: usize) -> Vec<Board> {
    if solver.puzzle().has_stops() {
        return Vec::new();
    }
    let kernel = solver.kernel(most);
    (0..kernel.rows())
        .map(|row| (0..kernel.cols()).map(|col| kernel.get(row, col)).collect())
        .collect()
}
