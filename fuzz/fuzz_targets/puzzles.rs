//! Any rule, wiring, modulus, way of turning, costs and target: the count, the replay and the witness, by every
//! engine and along every path through the planner.
#![no_main]

use douse::internals::Random;
use douse::internals::oracle::{
    choices, compare_closest, compare_engines, compare_searches, long_puzzle, quiet_puzzle,
    small_puzzle, some_boards, symmetric_board, with_some_costs,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut below = choices(data);
    let kind = below(8);
    let puzzle = match kind {
        0 => long_puzzle(&mut below),
        1 | 2 => quiet_puzzle(&mut below),
        _ => small_puzzle(&mut below),
    };
    let puzzle = with_some_costs(&puzzle, &mut below);
    let random = &mut Random::new(below(256) as u64);
    let mut boards = some_boards(&puzzle, 2, random);
    boards.push(symmetric_board(&puzzle, random));
    compare_engines(&puzzle, &boards);
    compare_searches(&puzzle, &boards);
    if kind > 2 {
        compare_closest(&puzzle, &boards);
    }
});
