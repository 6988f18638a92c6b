//! Products of two matrices that are each a block wide, for any modulus above 2.

use std::slice::{from_mut, from_ref};

use super::byte_product::{self, TERMS, Tile};
use super::ring::{Block, Ring};
use super::sum_tables::Sums;
use crate::simd::{Cpu, dispatch};

/// The left side of a product, laid out to serve many right sides.
pub(super) enum Factors {
    /// Mod 4: for each word of a block, that word of every row.
    Dials(Vec<Vec<u64>>),
    Bytes(Vec<Tile>),
}

impl Factors {
    pub(super) fn new(ring: &Ring, rows: &[Block]) -> Self {
        debug_assert!(ring.modulus() > 2);
        let words = |word: usize| rows.iter().map(|row| row.0[word]).collect();
        match ring.modulus() {
            4 => Self::Dials((0..8).map(words).collect()),
            _ => Self::Bytes(byte_product::tiles(rows)),
        }
    }

    /// Adds to each row of `to` its combination of `terms`. Missing terms are zero.
    pub(super) fn add_product(&self, cpu: Cpu, ring: &Ring, to: &mut [Block], terms: &[Block]) {
        if terms.iter().all(Block::is_zero) {
            return;
        }
        let mut rows = [Block::default(); TERMS];
        match self {
            Self::Dials(words) => {
                let mut sums = Sums::<4>::new();
                for (keys, terms) in words.iter().zip(terms.chunks(ring.per_word())) {
                    // The two bits of a factor name a term and its double.
                    rows.fill(Block::default());
                    for ([once, twice], term) in rows.as_chunks_mut().0.iter_mut().zip(terms) {
                        *once = *term;
                        ring.add_multiple(cpu, from_mut(twice), from_ref(term), 2);
                    }
                    sums.tabulate(cpu, &rows);
                    sums.add_named(cpu, to, keys);
                }
            }
            Self::Bytes(tiles) => {
                rows[..terms.len()].copy_from_slice(terms);
                dispatch!(cpu, simd => byte_product::add_product(simd, ring, to, tiles, &rows));
            }
        }
    }
}
