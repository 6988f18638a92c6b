//! Elimination of one [strip](super::strips) mod 2, by the method of Four Russians.
//!
//! Plain elimination adds about half of the pivot rows to every other row. Here the pivots in 64
//! columns (one word) are found together as a [`Step`], and the subset sums of their rows are
//! [tabulated](super::sum_tables). The word that another row has in those columns is then the key
//! of the sum that clears it, which takes 8 additions in place of about 32.

use super::pivot::Pivot;
use super::ring::{Block, Ring};
use super::strips::{Clear, Operations, Strip};
use super::sum_tables::SumTables;
use crate::simd::{Cpu, dispatch};

/// The row operations that clear a strip of bits: a step for each word that has a pivot.
pub(super) struct FourRussians(Vec<Step>);

impl Operations for FourRussians {
    fn find(cpu: Cpu, _: &Ring, strip: &mut Strip, mut rank: usize, clear: Clear) -> Self {
        let (mut steps, mut tables) = (Vec::new(), SumTables::new());
        for word in 0..8 {
            let Some(mut step) = Step::find(strip, word, rank) else { continue };
            if clear == Clear::Below {
                step.keys[..rank].fill(0);
            }
            step.replay(cpu, strip, &mut tables);
            rank += step.pivots.len();
            steps.push(step);
        }
        Self(steps)
    }

    fn pivots(&self) -> impl Iterator<Item = Pivot> {
        let cols =
            self.0.iter().flat_map(|step| step.pivots.iter().map(|(bit, _)| 64 * step.word + bit));
        cols.map(|col| Pivot { col, value: 1, affects_later: true })
    }

    fn replay(&self, cpu: Cpu, strips: &mut dyn Iterator<Item = &mut Strip>) {
        let mut tables = SumTables::new();
        for strip in strips {
            self.0.iter().for_each(|step| step.replay(cpu, strip, &mut tables));
        }
    }
}

/// The row operations that reduce one word of columns.
struct Step {
    /// Which of the eight words of the strip it reduces.
    word: usize,
    /// The number of earlier pivots, and so the row of its first. The rows from there on are zero
    /// to the left of the word.
    rank: usize,
    /// The independent rows, which are swapped into rows `rank`, `rank + 1`, and so on.
    chosen: Vec<usize>,
    /// For each pivot, its bit in the word, and a mask of the chosen rows that add up to its row.
    pivots: Vec<(usize, u64)>,
    /// For each row, as numbered after the swaps, a mask of the pivots whose rows are added to it.
    keys: Vec<u64>,
}

impl Step {
    /// Runs Gauss-Jordan elimination on one word of each row. `None` if it finds no pivot.
    fn find(strip: &[Block], word: usize, rank: usize) -> Option<Self> {
        let mut keys: Vec<u64> = strip.iter().map(|block| block.0[word]).collect();
        let mut chosen = Vec::new();
        // Indexed by pivot bit: a word that is zero at every other pivot, and a mask of the chosen
        // rows that add up to it.
        let mut reduced = [(0_u64, 0_u64); 64];
        let mut pivot_bits = 0_u64;
        for row in rank..keys.len() {
            let (mut rest, mut sources) = (keys[row], 1 << chosen.len());
            for bit in set_bits(rest & pivot_bits) {
                rest ^= reduced[bit].0;
                sources ^= reduced[bit].1;
            }
            if rest == 0 {
                continue;
            }
            let bit = rest.trailing_zeros() as usize;
            for other in &mut reduced {
                let has_bit = (other.0 >> bit & 1).wrapping_neg();
                *other = (other.0 ^ rest & has_bit, other.1 ^ sources & has_bit);
            }
            reduced[bit] = (rest, sources);
            pivot_bits |= 1 << bit;
            keys[row] = 0;
            keys.swap(rank + chosen.len(), row);
            chosen.push(row);
            if pivot_bits == u64::MAX {
                break;
            }
        }
        let pivots = set_bits(pivot_bits).map(|bit| (bit, reduced[bit].1)).collect();
        (pivot_bits != 0).then_some(Self { word, rank, chosen, pivots, keys })
    }

    /// Swaps the chosen rows into place, combines them into the pivot rows, and adds those to the
    /// other rows.
    fn replay(&self, cpu: Cpu, strip: &mut [Block], tables: &mut SumTables<2>) {
        for (to, &from) in (self.rank..).zip(&self.chosen) {
            strip.swap(to, from);
        }
        let pivot_rows = &mut strip[self.rank..][..self.chosen.len()];
        if pivot_rows.iter().all(Block::is_zero) {
            return;
        }
        let mut rows = [Block::default(); 64];
        rows[..pivot_rows.len()].copy_from_slice(pivot_rows);
        tables.tabulate(cpu, &rows);
        // Tabulate again, with each pivot row at the index of its bit. The other bits select zero.
        rows.fill(Block::default());
        dispatch!(cpu, simd => for (row, &(bit, sources)) in pivot_rows.iter_mut().zip(&self.pivots) {
            row.store(tables.lookup(simd, sources));
            rows[bit] = *row;
        });
        tables.tabulate(cpu, &rows);
        tables.add_lookups(cpu, strip, &self.keys);
    }
}

/// The index of each bit that is set, lowest first.
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}
