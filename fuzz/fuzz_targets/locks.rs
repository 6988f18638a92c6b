//! Any puzzle with end stops: the least cost and the fewest runs, by search and by table, with the moves replayed in order.
#![no_main]

use douse::internals::locks::{compare_locks, small_lock};
use douse::internals::{Random, oracle};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut below = oracle::choices(data);
    let puzzle = small_lock(&mut below);
    compare_locks(&puzzle, &oracle::some_boards(&puzzle, 1, &mut Random::new(below(256) as u64)));
});
