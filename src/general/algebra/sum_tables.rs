//! The lookup tables of the method of Four Russians, mod 2 or mod 4.
//!
//! To add many different subsets of the same 64 rows, split the rows into eight groups of eight,
//! and tabulate the 256 subset sums of each group. A subset is then a 64-bit *key*, and its sum
//! takes eight lookups, one for each byte of the key.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::ring::{Block, LOW};
use crate::dials::word::add_dials;
use crate::simd::{Cpu, dispatch};

/// The subset sums mod `M` of each group of eight rows: 128 KiB in all.
pub(super) struct SumTables<const M: u8>(Vec<[Block; 256]>);

impl<const M: u8> SumTables<M> {
    pub(super) fn new() -> Self {
        Self(vec![[Block::default(); 256]; 8])
    }

    #[inline(always)]
    fn add<S: Simd>(simd: S, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        if M == 2 { a ^ b } else { add_dials(a, b, u64x8::splat(simd, LOW)) }
    }

    /// Fills the tables. Each row doubles the filled part of its table, at one addition an entry.
    pub(super) fn tabulate(&mut self, cpu: Cpu, rows: &[Block; 64]) {
        dispatch!(cpu, simd => for (table, rows) in self.0.iter_mut().zip(rows.chunks(8)) {
            for (bit, row) in rows.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(&*without) {
                    with.store(Self::add(simd, without.load(simd), row.load(simd)));
                }
            }
        });
    }

    /// The sum of the rows whose bits are set in `key`.
    #[inline(always)]
    pub(super) fn lookup<S: Simd>(&self, simd: S, key: u64) -> u64x8<S> {
        let mut sum = u64x8::splat(simd, 0);
        for (table, byte) in self.0[..8].iter().zip(key.to_le_bytes()) {
            sum = Self::add(simd, sum, table[usize::from(byte)].load(simd));
        }
        sum
    }

    /// `to[i] += lookup(keys[i])` for each `i`.
    pub(super) fn add_lookups(&self, cpu: Cpu, to: &mut [Block], keys: &[u64]) {
        dispatch!(cpu, simd => for (block, &key) in to.iter_mut().zip(keys) {
            if key != 0 {
                block.store(Self::add(simd, block.load(simd), self.lookup(simd, key)));
            }
        });
    }
}
