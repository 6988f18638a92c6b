//! The cheapest way from each syndrome to 0. Moves commute, so it takes one pass over the table for each.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::syndromes::Syndromes;
use crate::model::interrupt;
use crate::simd::{Cpu, dispatch};

/// Far above any length, with room to add one more move.
pub(crate) const UNREACHED: u16 = u16::MAX - 256;
/// The lengths that one byte shuffle permutes.
const SHUFFLED: usize = 8;

/// Moves of which a path makes at most one: the syndrome that each adds, and its cost.
pub(crate) type Pass = Vec<(usize, u16)>;

/// The length of each syndrome's cheapest path. `None` if it is stopped first.
pub(crate) fn lengths(
    cpu: Cpu,
    syndromes: &Syndromes,
    mut passes: Vec<Pass>,
    stopped: &dyn Fn() -> bool,
) -> Option<Vec<u16>> {
    // Until a move reaches a digit, the entries that have it need no visit.
    let highest = |pass: &Pass| pass.iter().map(|&(step, _)| step).max().unwrap_or(0);
    passes.sort_unstable_by_key(highest);
    let mut lengths = vec![UNREACHED; syndromes.len()];
    lengths[0] = 0;
    let mut before = Vec::new();
    for pass in passes {
        let reached = syndromes.up_to(highest(&pass));
        let lengths = &mut lengths[..reached.len()];
        let in_place = syndromes.is_binary() && lengths.len() >= SHUFFLED;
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

/// [`Syndromes::relax`] mod 2, where a move pairs the entries up, so it needs no second table.
fn relax_bits(cpu: Cpu, lengths: &mut [u16], step: usize, cost: u16) {
    let order: [u8; 16] = std::array::from_fn(|byte| (byte ^ (2 * (step % SHUFFLED))) as u8);
    let vectors = lengths.as_chunks_mut::<SHUFFLED>().0;
    dispatch!(cpu, simd => {
        let order = u8x16::from_slice(simd, &order);
        for index in 0..vectors.len() {
            let bytes = u16x8::from_slice(simd, &vectors[index ^ (step / SHUFFLED)]).to_bytes();
            let moved = u16x8::from_bytes(bytes.swizzle_dyn_within_blocks(order)) + cost;
            let own = &mut vectors[index];
            u16x8::from_slice(simd, own).min(moved).store_slice(own);
        }
    });
}

/// How many syndromes have each length. The last is not zero.
pub(crate) fn counts(lengths: &[u16]) -> Vec<u64> {
    // Neighbours often have the same length, so they count apart, and need not wait for each other.
    const APART: usize = 4;
    let mut tallies = vec![[0_u32; APART]; 1 << u16::BITS];
    let (fours, rest) = lengths.as_chunks::<APART>();
    for four in fours {
        (0..APART).for_each(|at| tallies[usize::from(four[at])][at] += 1);
    }
    rest.iter().for_each(|&length| tallies[usize::from(length)][0] += 1);
    let total = |tally: &[u32; APART]| tally.iter().map(|&count| u64::from(count)).sum();
    let mut counts: Vec<u64> = tallies[..UNREACHED.into()].iter().map(total).collect();
    while counts.pop_if(|count| *count == 0).is_some() {}
    counts
}
