//! Any rule, wiring, modulus, way of turning and target: the count, the replay and the witness.
#![no_main]

use douse::internals::Random;
use douse::internals::oracle::{compare_engines, long_puzzle, small_puzzle, some_boards};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The input makes the choices for as long as it lasts.
    let (mut bytes, mut random) = (data.iter(), Random::new(data.len() as u64));
    let mut below = |bound: usize| {
        bytes.next().map_or_else(|| random.below(bound), |&byte| usize::from(byte) % bound)
    };
    let puzzle = if below(8) == 0 { long_puzzle(&mut below) } else { small_puzzle(&mut below) };
    compare_engines(&puzzle, &some_boards(&puzzle, 2, &mut Random::new(below(256) as u64)));
});
