//! Clearing a strip mod 2, by the method of the Four Russians.
//!
//! Plain elimination adds half of the pivot rows to every other row. Here the pivots of a word of
//! columns are taken together as one [`Step`], and the 256 sums of each eight of their rows are
//! tabulated. A row's word then names the eight sums that clear it: 8 additions in place of 32.

use super::pivot::Pivot;
use super::ring::{Block, Ring};
use super::strips::{Clear, Operations, Strip};
use super::sum_tables::Sums;
use crate::simd::{Cpu, dispatch};

/// The row operations that clear a strip of bits: a step for each word that has a pivot.
pub(super) struct Steps(Vec<Step>);

impl Operations for Steps {
    fn find(cpu: Cpu, _: &Ring, strip: &mut Strip, mut rank: usize, clear: Clear) -> Self {
        let (mut steps, mut sums) = (Vec::new(), Sums::new());
        for word in 0..8 {
            let Some(mut step) = Step::find(strip, word, rank) else { continue };
            if clear == Clear::Below {
                step.keys[..rank].fill(0);
            }
            step.replay(cpu, strip, &mut sums);
            rank += step.pivots.len();
            steps.push(step);
        }
        Self(steps)
    }

    fn pivots(&self) -> impl Iterator<Item = Pivot> {
        let cols =
            self.0.iter().flat_map(|step| step.pivots.iter().map(|(bit, _)| 64 * step.word + bit));
        cols.map(|col| Pivot { col, value: 1, feeds_later: true })
    }

    fn replay(&self, cpu: Cpu, strips: &mut dyn Iterator<Item = &mut Strip>) {
        let mut sums = Sums::new();
        for strip in strips {
            self.0.iter().for_each(|step| step.replay(cpu, strip, &mut sums));
        }
    }
}

/// The row operations that reduce one word of columns.
struct Step {
    word: usize,
    /// The row of its first pivot. The rows from there on are zero before the word.
    rank: usize,
    /// The rows that are moved there, one after another.
    chosen: Vec<usize>,
    /// Each pivot's bit, and the chosen rows that add up to its row.
    pivots: Vec<(usize, u64)>,
    /// For each row after the moves, the pivots whose rows are added to it.
    keys: Vec<u64>,
}

impl Step {
    /// `None` if the word has no pivot.
    fn find(strip: &[Block], word: usize, rank: usize) -> Option<Self> {
        let mut keys: Vec<u64> = strip.iter().map(|block| block.0[word]).collect();
        let mut chosen = Vec::new();
        // For each pivot, a word with no other pivot's bit, and the chosen rows that make it.
        let mut reduced = [(0_u64, 0_u64); 64];
        let mut found = 0_u64;
        for row in rank..keys.len() {
            let (mut rest, mut parts) = (keys[row], 1 << chosen.len());
            for bit in ones(rest & found) {
                rest ^= reduced[bit].0;
                parts ^= reduced[bit].1;
            }
            if rest == 0 {
                continue;
            }
            let bit = rest.trailing_zeros() as usize;
            for other in &mut reduced {
                let has_bit = (other.0 >> bit & 1).wrapping_neg();
                *other = (other.0 ^ rest & has_bit, other.1 ^ parts & has_bit);
            }
            reduced[bit] = (rest, parts);
            found |= 1 << bit;
            keys[row] = 0;
            keys.swap(rank + chosen.len(), row);
            chosen.push(row);
            if found == u64::MAX {
                break;
            }
        }
        let pivots = ones(found).map(|bit| (bit, reduced[bit].1)).collect();
        (found != 0).then_some(Self { word, rank, chosen, pivots, keys })
    }

    fn replay(&self, cpu: Cpu, strip: &mut [Block], sums: &mut Sums<2>) {
        for (to, &from) in (self.rank..).zip(&self.chosen) {
            strip.swap(to, from);
        }
        let own = &mut strip[self.rank..][..self.chosen.len()];
        if own.iter().all(Block::is_zero) {
            return;
        }
        let mut rows = [Block::default(); 64];
        rows[..own.len()].copy_from_slice(own);
        sums.tabulate(cpu, &rows);
        // A bit with no pivot adds nothing.
        rows.fill(Block::default());
        dispatch!(cpu, simd => for (own, &(bit, parts)) in own.iter_mut().zip(&self.pivots) {
            own.store(sums.named_by(simd, parts));
            rows[bit] = *own;
        });
        sums.tabulate(cpu, &rows);
        sums.add_named(cpu, strip, &self.keys);
    }
}

/// The index of each bit that is set, lowest first.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}
