//! The cheapest way to cancel each [syndrome](super::syndromes), by dynamic programming.
//!
//! A move adds a fixed vector to the syndrome, at a cost. Moves commute, so a path may make them in
//! any order, and no priority queue is needed: as in the knapsack problem, each move is relaxed
//! over the whole table once.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::syndromes::Syndromes;
use crate::model::interrupt;
use crate::simd::{Cpu, dispatch};

/// The length of a syndrome that no path cancels. Adding the cost of a move cannot overflow it.
pub(crate) const UNREACHED: u16 = u16::MAX - 256;
/// The number of lengths in a 16-byte vector, which one byte shuffle can permute.
const LANES: usize = 8;

/// Alternative moves, of which a path makes at most one, such as the amounts of one button. Each is
/// the index of the syndrome that it adds, and its cost.
pub(crate) type Pass = Vec<(usize, u16)>;

/// The cost of the cheapest path from each syndrome to 0. `None` if `stopped` returns true first.
pub(crate) fn lengths(
    cpu: Cpu,
    syndromes: &Syndromes,
    mut passes: Vec<Pass>,
    stopped: &dyn Fn() -> bool,
) -> Option<Vec<u16>> {
    // Syndromes that use a digit are unreachable until some move changes that digit. Taking the
    // passes in order of their highest digit lets the early ones visit only a prefix of the table.
    let highest = |pass: &Pass| pass.iter().map(|&(step, _)| step).max().unwrap_or(0);
    passes.sort_unstable_by_key(highest);
    let mut lengths = vec![UNREACHED; syndromes.len()];
    lengths[0] = 0;
    let mut before = Vec::new();
    for pass in passes {
        let reached = syndromes.up_to(highest(&pass));
        let lengths = &mut lengths[..reached.len()];
        let in_place = syndromes.is_binary() && lengths.len() >= LANES;
        if !in_place {
            before.clear();
            before.extend_from_slice(lengths);
        }
        for (step, cost) in pass {
            interrupt::poll();
            if stopped() {
                return None;
            }
            if in_place {
                relax_bits(cpu, lengths, step, cost);
            } else {
                reached.relax(&before, lengths, step, cost);
            }
        }
    }
    Some(lengths)
}

/// [`Syndromes::relax`] mod 2. A move is its own inverse there, so making it twice never helps, and
/// the table can be updated in place.
fn relax_bits(cpu: Cpu, lengths: &mut [u16], step: usize, cost: u16) {
    let order: [u8; 16] = std::array::from_fn(|byte| (byte ^ (2 * (step % LANES))) as u8);
    let vectors = lengths.as_chunks_mut::<LANES>().0;
    dispatch!(cpu, simd => {
        let order = u8x16::from_slice(simd, &order);
        for index in 0..vectors.len() {
            let bytes = u16x8::from_slice(simd, &vectors[index ^ (step / LANES)]).to_bytes();
            let moved = u16x8::from_bytes(bytes.swizzle_dyn_within_blocks(order)) + cost;
            let own = &mut vectors[index];
            u16x8::from_slice(simd, own).min(moved).store_slice(own);
        }
    });
}

/// A histogram of the lengths, without [`UNREACHED`] and without trailing zeros.
pub(crate) fn counts(lengths: &[u16]) -> Vec<u64> {
    // Neighbouring entries often have the same length. Counting them in separate histograms keeps
    // each increment from waiting for the one before.
    const HISTOGRAMS: usize = 4;
    let mut tallies = vec![[0_u32; HISTOGRAMS]; 1 << u16::BITS];
    let (fours, rest) = lengths.as_chunks::<HISTOGRAMS>();
    for four in fours {
        (0..HISTOGRAMS).for_each(|at| tallies[usize::from(four[at])][at] += 1);
    }
    rest.iter().for_each(|&length| tallies[usize::from(length)][0] += 1);
    let total = |tally: &[u32; HISTOGRAMS]| tally.iter().map(|&count| u64::from(count)).sum();
    let mut counts: Vec<u64> = tallies[..UNREACHED.into()].iter().map(total).collect();
    while counts.pop_if(|count| *count == 0).is_some() {}
    counts
}
