//! The page's benchmark: times one engine on random 10×10 boards, and keeps the best of five rounds.

use std::time::Duration;

use douse::{Backend, Batch, Count, Engine, Options, Puzzle, Solver, study};
use serde::Serialize;
use web_time::Instant;

use crate::errors::Result;

/// A browser blurs its clock by up to a millisecond, so a round is far longer.
const ROUND: Duration = Duration::from_millis(100);
const ROUNDS: usize = 5;
/// Every engine solves at least this many boards, whose answers the page compares.
const COMMON: usize = 16;

#[derive(Serialize)]
pub struct Timing {
    /// For one board, in the best round.
    nanoseconds: f64,
    backend: String,
    /// The first answers, which must be the same for every engine.
    counts: Vec<Option<u64>>,
}

pub fn time(engine: Engine) -> Result<Timing> {
    let boards = match engine {
        Engine::Naive => COMMON,
        Engine::Sweep | Engine::Sliced => 512,
        _ => 16_384,
    };
    let puzzle = Puzzle::lights(10, 10)?;
    let solver = Solver::with_options(&puzzle, &Options::new().engine(engine))?;
    let mut batch = Batch::new(&puzzle);
    study::random_boards(&puzzle, 1).take(boards).try_for_each(|board| batch.push(&board))?;

    let mut counts = vec![Count::default(); boards];
    let mut nanoseconds = f64::INFINITY;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let mut solved = 0;
        while start.elapsed() < ROUND {
            solver.solve_batch(&batch, &mut counts)?;
            solved += boards;
        }
        nanoseconds = nanoseconds.min(start.elapsed().as_secs_f64() * 1e9 / solved as f64);
    }
    let counts = counts[..COMMON].iter().map(|count| count.minimum()).collect();
    Ok(Timing { nanoseconds, backend: Backend::best().to_string(), counts })
}
