//! A time, and how far it can be trusted.

use std::time::Duration;

use crate::internals::cases;

/// The best of several times.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The best time. Noise only ever adds to one.
    pub nanoseconds: f64,
    /// Three times in four were within this fraction of it.
    pub spread: f64,
}

impl Timing {
    /// The fewest times that give a spread.
    pub const FEWEST: usize = 3;

    /// Times `run` again and again, for about `budget`.
    pub fn of(budget: Duration, run: impl FnMut()) -> Self {
        Self::of_samples(cases::samples(budget, Self::FEWEST, run))
    }

    /// From some times in nanoseconds. With none, it is not a number.
    pub fn of_samples(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        // A clock may be too coarse for the first few.
        samples.retain(|&sample| sample > 0.0);
        let [best, quartile] =
            [0, 3 * samples.len() / 4].map(|at| *samples.get(at).unwrap_or(&f64::NAN));
        Self { nanoseconds: best, spread: quartile / best - 1.0 }
    }

    /// The time for each of `count` things that were timed together.
    #[must_use]
    pub fn per(self, count: usize) -> Self {
        Self { nanoseconds: self.nanoseconds / count as f64, ..self }
    }
}
