//! One board's question for a solver that is not douse. Its optimum is douse's answer, and it is infeasible if the board is
//! unsolvable.
//!
//! Variables are only ever numbered, and comments say which button each is. So no name can change the model.
//!
//! ```
//! let puzzle = douse::Puzzle::lights(1, 2)?;
//! let mut text = Vec::new();
//! douse::export::write_wcnf(&puzzle, &puzzle.all_on(), &mut text)?;
//! assert!(text.ends_with(b"h 1 2 0\nh -1 -2 0\n1 -1 0\n1 -2 0\n"));
//! # Ok::<(), douse::Error>(())
//! ```

mod lp;
mod system;
mod wcnf;

pub use lp::write_lp;
pub use wcnf::write_wcnf;
