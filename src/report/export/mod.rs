//! Writes one board as a model for another solver. The model's optimum is douse's answer, and it is
//! infeasible if the board is unsolvable.
//!
//! Variables are numbered, and the buttons' names appear only in comments, so no name can change
//! the model.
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
