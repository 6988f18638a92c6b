//! What the benchmarks, the tests, the fuzz targets and the Python package share. **Not part of the API**: anything here
//! may change in any release.

#[cfg(feature = "cli")]
pub mod bench;
pub mod cases;
mod draws;
#[cfg(feature = "oracles")]
pub mod locks;
#[cfg(feature = "oracles")]
pub mod oracle;
#[cfg(feature = "oracles")]
mod readers;
mod verify;

pub use draws::everyday_puzzle;
pub use verify::verify;

pub use crate::model::random::Random;
pub use crate::study::solvable_board;
pub use crate::text::natural_order;

/// The numbers that [`Settings::set_matrix`](crate::text::Settings::set_matrix) was given, row after row.
pub fn matrix_steps(settings: &crate::text::Settings) -> Vec<i32> {
    let Some(wiring) = &settings.matrix else { return Vec::new() };
    let mut steps = vec![0; wiring.buttons.len() * wiring.cells];
    for (button, row) in wiring.buttons.iter().zip(steps.chunks_mut(wiring.cells.max(1))) {
        button.terms().for_each(|term| row[term.cell()] = term.steps);
    }
    steps
}

/// The power of two of a board's solutions. Unlike `study::analyze`, it does not prepare the puzzle again.
pub fn solutions_log2(solver: &crate::Solver) -> f64 {
    crate::study::analyze_with(solver).solutions_per_board.log2()
}
