//! The textbook way to find a least solution: a scalar Gray-code walk of the kernel, on packed words
//! and with the CPU's own popcount.

use douse::{Board, Options, Puzzle, Solver, study};
use fearless_simd::{Level, dispatch};

/// The first solution of each solvable board, and the kernel, packed `BITS` to a button.
pub struct Walk<const WORDS: usize, const BITS: usize> {
    pub starts: Vec<[u64; WORDS]>,
    kernel: Vec<[u64; WORDS]>,
}

impl<const WORDS: usize, const BITS: usize> Walk<WORDS, BITS> {
    pub fn new(puzzle: &Puzzle, boards: &[Board]) -> douse::Result<Self> {
        let pack = |presses: Board| {
            let mut words = [0; WORDS];
            for (slot, times) in presses.iter().enumerate() {
                words[slot * BITS / 64] |= u64::from(times) << (slot * BITS % 64);
            }
            words
        };
        let solver = Solver::with_options(puzzle, &Options::new().any(true))?;
        let mut starts = Vec::new();
        for board in boards {
            starts.extend(solver.solve(board)?.solution().map(|solution| pack(solution.presses())));
        }
        Ok(Self {
            starts,
            kernel: study::quiet_patterns(&solver, 64).into_iter().map(pack).collect(),
        })
    }

    pub fn solutions(&self) -> u64 {
        1 << self.kernel.len()
    }

    /// The least weight in the first `steps` solutions. Every generator has order 2, so even mod 4
    /// adding one is an xor.
    pub fn least(&self, mut presses: [u64; WORDS], steps: u64) -> u64 {
        const HIGH: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        dispatch!(Level::new(), _ => {
            let mut least = u64::MAX;
            for step in 1..=steps {
                let mut weight = 0;
                for word in presses {
                    weight += word.count_ones() + if BITS == 2 { (word & HIGH).count_ones() } else { 0 };
                }
                least = least.min(weight.into());
                let generator = &self.kernel[(step.trailing_zeros() as usize).min(self.kernel.len() - 1)];
                presses.iter_mut().zip(generator).for_each(|(word, other)| *word ^= other);
            }
            least
        })
    }
}
