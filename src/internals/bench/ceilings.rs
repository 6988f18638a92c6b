//! What one core of this machine can do at best, and the least time that this leaves for some work.

use std::hint::black_box;
use std::time::Duration;

use fearless_simd::prelude::*;

use super::timing::Timing;
use crate::simd::{Cpu, dispatch};

/// This fits the second-level cache of any recent CPU, and the other no core's share of the last.
const CACHE_BYTES: usize = 1 << 17;
const MEMORY_BYTES: usize = 1 << 28;
/// Work on more than this is held to the speed of memory.
const MOST_CACHED: f64 = (1 << 25) as f64;

/// The limits of one core, on the best backend.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ceilings {
    /// Reading a byte from the cache.
    pub cache: Timing,
    /// Reading a byte from memory.
    pub memory: Timing,
    /// One add or xor of two vectors, among many that do not wait for each other.
    pub operation: Timing,
    /// The width of those vectors.
    pub vector_bits: usize,
}

/// The limit that binds some work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ceiling {
    /// `cache`, `memory` or `vector`.
    pub name: &'static str,
    /// The least time for a board.
    pub nanoseconds: f64,
}

impl Ceilings {
    /// Measures each for about `budget`.
    pub fn measure(budget: Duration) -> Self {
        const ROUNDS: usize = 1 << 12;
        let cpu = Cpu::best();
        // Zeros would all be one page, which stays in the cache.
        let bytes = vec![1; MEMORY_BYTES];
        // A load that straddles two cache lines is slower.
        let bytes = &bytes[bytes.as_ptr().align_offset(64)..];
        let reading = |bytes: &[u8]| {
            let run = || dispatch!(cpu, simd => read(simd, black_box(bytes)));
            Timing::of(budget, run).per(bytes.len())
        };
        let vector_bits = dispatch!(cpu, simd => operate(simd, 0));
        let run = || _ = dispatch!(cpu, simd => operate(simd, black_box(ROUNDS)));
        Self {
            cache: reading(&bytes[..CACHE_BYTES]),
            memory: reading(bytes),
            operation: Timing::of(budget, run).per(ROUNDS * OPERATIONS),
            vector_bits,
        }
    }

    /// The limit on reading `boards` again and again, each of `bytes`.
    pub fn for_reading(&self, boards: usize, bytes: f64) -> Ceiling {
        let (name, byte) = match boards as f64 * bytes <= MOST_CACHED {
            true => ("cache", self.cache),
            false => ("memory", self.memory),
        };
        Ceiling { name, nanoseconds: bytes * byte.nanoseconds }
    }

    /// The same if each board also takes simple operations on so many `bits` in all.
    pub(super) fn for_work(&self, boards: usize, bytes: f64, bits: f64) -> Ceiling {
        let reading = self.for_reading(boards, bytes);
        let nanoseconds = bits / self.vector_bits as f64 * self.operation.nanoseconds;
        if nanoseconds > reading.nanoseconds {
            Ceiling { name: "vector", nanoseconds }
        } else {
            reading
        }
    }
}

#[inline(always)]
fn read<S: Simd>(simd: S, bytes: &[u8]) {
    let mut sums = [S::u8s::splat(simd, 0); 4];
    for four in bytes.chunks_exact(4 * S::u8s::LEN) {
        for (sum, vector) in sums.iter_mut().zip(four.chunks_exact(S::u8s::LEN)) {
            *sum ^= S::u8s::from_slice(simd, vector);
        }
    }
    black_box(sums);
}

/// Chains of two registers each: enough to fill every port, and few enough for sixteen registers.
const CHAINS: usize = 7;
/// Steps of each chain in a round, which hide the loop's own work.
const STEPS: usize = 4;
const OPERATIONS: usize = 2 * CHAINS * STEPS;

/// Does [`OPERATIONS`] for each round, and returns the bits of a vector. Adds and xors take turns, so that the compiler
/// can merge none.
#[inline(always)]
fn operate<S: Simd>(simd: S, rounds: usize) -> usize {
    let mut chains = black_box([[S::u32s::splat(simd, 1); 2]; CHAINS]);
    for _ in 0..rounds {
        for _ in 0..STEPS {
            for [a, b] in &mut chains {
                *a += *b;
                *b ^= *a;
            }
        }
    }
    black_box(chains);
    32 * S::u32s::LEN
}
