//! Any toggle puzzle, as the linear system `A·x = b (mod M)`.
//!
//! 1. [`problem`] turns a puzzle's rules into the matrix `A` and the cost of each press.
//! 2. [`reduce`] finds one solution and the quiet patterns (the null space), or proves that there is none.
//! 3. [`minimise`] finds the cheapest member of that coset.
//!
//! [`circuit`] does steps 2 and 3 for a whole batch at once, when a board has few solutions. [`algebra`] has
//! the vectors and matrices that they all use.

pub(crate) mod algebra;
pub(crate) mod circuit;
pub(crate) mod minimise;
pub(crate) mod problem;
pub(crate) mod reduce;
