//! How `stress --stream` and `stress --library` divide their boards. It depends only on the seed.
//!
//! A *run* is one process. A library gets the boards of a run in several *calls*, while a program gets them as
//! one input. Vector code tends to go wrong in its last, partial vector, at the ends of its buffers, and when
//! a 16-bit index overflows. So the calls come in this order:
//!
//! | lengths | buffers |
//! |---|---|
//! | around each power of two up to 256 | against the end, against the start, and misaligned: three calls each |
//! | around each power of two up to 4,096 | one of those three each |
//! | one past 2^16 | against the end |
//! | random ones, mostly short, without end | anywhere |

use crate::cli::child::{Call, LINE, Placement, Position};
use crate::study::Random;

/// A run holds at most this many boards.
const MAX_BOARDS: usize = 1 << 18;
/// A run holds at most this many cells.
const MAX_CELLS: usize = 1 << 25;
/// Lengths up to this are tried in each placement.
const MAX_REPEATED_LENGTH: usize = 257;

/// The lengths around each power of two: 1, 2, 3, 4, 5, 7, 8, 9, 15 and so on to 4,097.
fn boundary_lengths() -> Vec<usize> {
    let widths = (2..=12).map(|bits| 1 << bits);
    [1, 2].into_iter().chain(widths.flat_map(|width| [width - 1, width, width + 1])).collect()
}

/// The three positions of a buffer whose entries have `unit` bytes.
fn positions(random: &mut Random, unit: usize) -> [Position; 3] {
    [Position::End, Position::ALIGNED, Position::Offset(unit * (1 + random.below(LINE / unit - 1)))]
}

/// Every call, in order.
fn calls(seed: u64, is_library: bool) -> impl Iterator<Item = Call> {
    let (boundaries, mut random) = (boundary_lengths(), Random::new(seed));
    let call = |random: &mut Random, count: usize, [boards, minima]: [usize; 2]| Call {
        count,
        placement: Placement {
            boards: positions(random, 1)[boards],
            minima: positions(random, size_of::<i32>())[minima],
        },
    };
    let long = |random: &mut Random| (1 << 16) + 1 + random.below(4096);
    let mut first = Vec::new();
    for (index, &count) in boundaries.iter().enumerate() {
        let is_repeated = is_library && count <= MAX_REPEATED_LENGTH;
        for kind in (0..3).filter(|&kind| is_repeated || kind == index % 3) {
            first.push(call(&mut random, count, [kind; 2]));
        }
    }
    let count = long(&mut random);
    first.push(call(&mut random, count, [0; 2]));
    first.into_iter().chain(std::iter::repeat_with(move || {
        let count = match random.below(1024) {
            0 => long(&mut random),
            1..256 => boundaries[random.below(boundaries.len())],
            _ => 1 + random.below(300),
        };
        let kinds = [random.below(3), random.below(3)];
        call(&mut random, count, kinds)
    }))
}

/// The calls of each run, until they add up to `boards` boards of `places` bytes.
///
/// A run holds about as many boards as all those before it, so its time can be foreseen. A program sees only
/// the length of its whole input, so its first runs have one boundary length each.
pub fn runs(
    seed: u64,
    is_library: bool,
    places: usize,
    boards: u64,
) -> impl Iterator<Item = Vec<Call>> {
    let most = MAX_BOARDS.min(MAX_CELLS / places).max(1);
    let mut calls = calls(seed, is_library)
        .map(move |call| Call { count: call.count.min(most), ..call })
        .peekable();
    let (mut single_runs, mut done) = (if is_library { 0 } else { boundary_lengths().len() }, 0);
    std::iter::from_fn(move || {
        let room = if single_runs > 0 { 0 } else { done.max(4).min(most as u64) as usize };
        single_runs = single_runs.saturating_sub(1);
        let (mut run, mut len) = (Vec::new(), 0);
        while let Some(mut call) =
            calls.next_if(|call| done < boards && (len == 0 || len + call.count <= room))
        {
            call.count = (call.count as u64).min(boards - done) as usize;
            (len, done) = (len + call.count, done + call.count as u64);
            run.push(call);
        }
        (len > 0).then_some(run)
    })
}
