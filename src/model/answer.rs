//! What a solver returns for a board: a solution with bounds on the minimum, or a witness that
//! there is none.
//!
//! Most callers want only the count, so presses and witnesses are computed when they are asked for.
//! A batch returns a [`Count`], which is an answer packed into eight bytes.

use std::fmt;
use std::sync::Arc;

use super::error::{Error, Result};
use super::puzzle::Puzzle;
use super::stops::{Obstacle, Run};
use crate::Board;

/// A value, usually a board, that is computed only when it is asked for.
pub(crate) type Deferred<T = Board> = Arc<dyn Fn() -> T + Send + Sync>;

/// The answer for one board. If its puzzle has [costs](crate::PuzzleBuilder::costs), "the fewest presses"
/// means the least cost, here and in a [`Count`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// A solution, proved to have the fewest presses.
    Minimum(Solution),
    /// A solution that was not proved least, because the search was skipped or ended early.
    Bound(Solution),
    /// No presses reach the target.
    Unsolvable(Witness),
}

impl Answer {
    /// The fewest presses, if they are proved.
    #[inline]
    pub fn minimum(&self) -> Option<u64> {
        self.count().minimum()
    }

    /// The solution, proved least or not.
    #[inline]
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Self::Minimum(solution) | Self::Bound(solution) => Some(solution),
            Self::Unsolvable(_) => None,
        }
    }

    /// The answer without its presses.
    #[inline]
    pub fn count(&self) -> Count {
        self.solution()
            .map_or(Count::UNSOLVABLE, |solution| solution.bounds.count_after(solution.left))
    }

    /// For an answer from [`Solver::closest`](crate::Solver::closest), the cells that stay off their target.
    pub fn left(&self) -> Option<Count> {
        self.solution()?.left.map(Bounds::count)
    }
}

impl From<Solution> for Answer {
    fn from(solution: Solution) -> Self {
        let is_bound = solution.bounds.count_after(solution.left).is_bound();
        if is_bound { Self::Bound(solution) } else { Self::Minimum(solution) }
    }
}

/// What is known of a minimum: `lower <= minimum <= best`, and a solution of `best` is in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) lower: u64,
    pub(crate) best: u64,
}

impl Bounds {
    pub(crate) fn exact(count: u64) -> Self {
        Self { lower: count, best: count }
    }

    /// The bounds of a solution with no lower bound.
    pub(crate) fn at_most(best: u64) -> Self {
        Self { lower: 0, best }
    }

    /// Exact if the search was `complete`, and otherwise only an upper bound.
    pub(crate) fn exact_if(complete: bool, best: u64) -> Self {
        if complete { Self::exact(best) } else { Self::at_most(best) }
    }

    /// Raises the lower bound to at least `floor`.
    pub(crate) fn raised_to(self, floor: u64) -> Self {
        Self { lower: self.lower.max(floor), ..self }
    }

    /// Whether the bounds meet. Bounds that cross do not count, since one of them must be wrong.
    pub(crate) fn proved(self) -> bool {
        self.lower == self.best
    }

    /// Fails if the bounds cross.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { lower, best } = self;
        if lower > best {
            let fault = format!("a solution of {best} is below the lower bound of {lower}");
            return Err(Error::internal(fault));
        }
        Ok(self)
    }

    pub(crate) fn count(self) -> Count {
        self.count_after(None)
    }

    /// The count, given the bounds on the cells that a closest board leaves wrong. It is proved
    /// only if both pairs of bounds meet.
    pub(crate) fn count_after(self, left: Option<Self>) -> Count {
        let is_proved = self.proved() && left.is_none_or(Self::proved);
        Count(self.best | if is_proved { 0 } else { Count::UNPROVED })
    }
}

/// The bounds of two independent subproblems add up.
impl std::ops::Add for Bounds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { lower: self.lower + other.lower, best: self.best + other.best }
    }
}

/// Presses in the form that an engine left them, until they are wanted as a [`Board`]. The tag is a
/// whole word, which keeps the fields aligned and so quick to move.
#[derive(Clone)]
#[repr(usize)]
pub(crate) enum Presses {
    /// Lights Out: a bit for each button, in `rows` words of `cols` bits. It needs no allocation.
    Bits {
        words: [u16; 16],
        rows: u8,
        cols: u8,
    },
    /// Dials mod 4: two bits for each of `len` buttons. It needs no allocation.
    Dials {
        dials: u32,
        len: u8,
    },
    Deferred(Deferred),
    InOrder(Arc<InOrder>),
}

/// The solution of a puzzle with stops.
pub(crate) struct InOrder {
    puzzle: Puzzle,
    runs: Vec<Run>,
    has_fewest_runs: bool,
}

impl Presses {
    pub(crate) fn to_board(&self) -> Board {
        match self {
            Self::Bits { words, rows, cols } => {
                Board::from_rows(&words[..usize::from(*rows)], usize::from(*cols))
            }
            Self::Dials { dials, len } => Board::from_dials(*dials, usize::from(*len)),
            Self::Deferred(presses) => presses(),
            Self::InOrder(own) => {
                let forward = |net: i64| net.rem_euclid(own.puzzle.modulus().into()) as u8;
                own.puzzle.net_presses(&own.runs).into_iter().map(forward).collect()
            }
        }
    }
}

/// Presses that take a board to the target, or [as close as it gets](crate::Solver::closest).
#[derive(Clone)]
pub struct Solution {
    pub(crate) bounds: Bounds,
    pub(crate) target: Option<u8>,
    pub(crate) presses: Presses,
    /// The puzzle, if it has costs. The bounds are then on the cost, and do not give the moves.
    pub(crate) priced: Option<Puzzle>,
    /// Bounds on the number of cells that stay wrong, if the closest board was asked for.
    pub(crate) left: Option<Bounds>,
}

impl Solution {
    /// Legal runs that solve a board with stops.
    pub(crate) fn in_order(
        puzzle: &Puzzle,
        runs: Vec<Run>,
        bounds: Bounds,
        has_fewest_runs: bool,
    ) -> Self {
        let presses =
            Presses::InOrder(Arc::new(InOrder { puzzle: puzzle.clone(), runs, has_fewest_runs }));
        Self { bounds, target: None, presses, priced: None, left: None }
    }

    fn order(&self) -> Option<&InOrder> {
        if let Presses::InOrder(order) = &self.presses { Some(order) } else { None }
    }

    /// With [stops](crate::PuzzleBuilder::stops), the solution in order, as runs of one button in one direction.
    pub fn moves(&self) -> Option<&[Run]> {
        Some(&self.order()?.runs)
    }

    /// With stops, the signed sum of each button's amounts.
    pub fn net_presses(&self) -> Option<Vec<i64>> {
        self.order().map(|order| order.puzzle.net_presses(&order.runs))
    }

    /// With stops, whether it is proved that no least solution has fewer runs. Only a search that ends early
    /// leaves that open.
    pub fn has_fewest_runs(&self) -> bool {
        self.order().is_some_and(|order| order.has_fewest_runs)
    }

    /// The total number of presses; or of moves, under other [`Turns`](crate::Turns).
    pub fn count(&self) -> u64 {
        if let Some(InOrder { puzzle, runs, .. }) = self.order() {
            return runs.iter().map(|&(_, amount)| puzzle.moves_of_run(amount)).sum();
        }
        self.priced.as_ref().map_or(self.bounds.best, |puzzle| puzzle.moves(&self.presses()))
    }

    /// The total cost. With no [costs](crate::PuzzleBuilder::costs), it is the count.
    pub fn cost(&self) -> u64 {
        self.bounds.best
    }

    /// No solution costs less than this. For a minimum it equals the cost.
    pub fn lower_bound(&self) -> u64 {
        self.bounds.lower
    }

    /// For a [closest](crate::Solver::closest) board, no presses leave fewer cells wrong than this.
    pub fn left_lower_bound(&self) -> Option<u64> {
        self.left.map(|left| left.lower)
    }

    /// The value that every cell ends at, if the target is
    /// [`Uniform`](crate::Target::Uniform).
    pub fn target(&self) -> Option<u8> {
        self.target
    }

    /// How often to press each button. On a grid they are laid out like the board, with 0 where
    /// there is no button.
    ///
    /// They are produced by this call, which for a giant board takes a bit a cell. With stops they are only
    /// residues; use [`Self::moves`] or [`Self::net_presses`].
    pub fn presses(&self) -> Board {
        self.presses.to_board()
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("count", &self.count())
            .field("lower_bound", &self.lower_bound())
            .finish_non_exhaustive()
    }
}

/// The proof that a board is unsolvable.
#[derive(Clone)]
pub struct Witness(pub(crate) Proof);

#[derive(Clone)]
pub(crate) enum Proof {
    Weights(Deferred<Option<Board>>),
    Obstacle(Obstacle),
}

impl Witness {
    /// With [stops](crate::PuzzleBuilder::stops), why there is no solution.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Proof::Obstacle(obstacle) = self.0 { Some(obstacle) } else { None }
    }

    /// A weight per cell. No press changes the weighted sum of the cells, modulo the modulus, and
    /// the board's sum differs from the target's.
    ///
    /// `None` for a [`Uniform`](crate::Target::Uniform) target, where each value may need a
    /// witness of its own, and with stops.
    pub fn weights(&self) -> Option<Board> {
        if let Proof::Weights(weights) = &self.0 { weights() } else { None }
    }
}

impl fmt::Debug for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Witness").finish_non_exhaustive()
    }
}

/// An [`Answer`] in eight bytes, as a batch gives them: a minimum, a bound or unsolvable.
///
/// It displays as the command prints it: `4`, `<=4` or `-1`. The default is unsolvable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Count(u64);

impl Count {
    /// This bit is set in a count that is only an upper bound.
    const UNPROVED: u64 = 1 << 63;
    pub(crate) const UNSOLVABLE: Self = Self(u64::MAX);

    /// From a SIMD lane that holds a minimum, or all ones for no solution.
    #[inline(always)]
    pub(crate) fn from_wide_lane(lane: u64) -> Self {
        Self(lane)
    }

    /// The fewest presses, if they are proved.
    #[inline]
    pub fn minimum(self) -> Option<u64> {
        (self.0 < Self::UNPROVED).then_some(self.0)
    }

    /// The presses of the best solution found, proved least or not. `None` if there is none.
    #[inline]
    pub fn presses(self) -> Option<u64> {
        (self != Self::UNSOLVABLE).then_some(self.0 & !Self::UNPROVED)
    }

    /// Whether a solution was found but not proved least.
    #[inline]
    pub fn is_bound(self) -> bool {
        self.0 >= Self::UNPROVED && self != Self::UNSOLVABLE
    }

    /// The `status` of an answer in JSON: `minimum`, `bound` or `unsolvable`.
    pub fn status(self) -> &'static str {
        match self.presses() {
            None => "unsolvable",
            Some(_) if self.is_bound() => "bound",
            Some(_) => "minimum",
        }
    }
}

/// The minimum; or -1 if there is no solution; or `i64::MIN + n` for a solution of n that is not proved least.
impl From<Count> for i64 {
    #[inline]
    fn from(count: Count) -> Self {
        count.0 as Self
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::UNSOLVABLE
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.presses() {
            None => f.write_str("-1"),
            Some(presses) if self.is_bound() => write!(f, "<={presses}"),
            Some(presses) => write!(f, "{presses}"),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Count({self})")
    }
}
