//! The matrix products of [panel](super::panel) elimination, for any modulus above 2.
//!
//! Both matrices are one block wide. The left one is multiplied by every later strip, so it is
//! converted once to the layout that its method needs: keys into [tables of
//! sums](super::sum_tables) mod 4, and tiles for [dot products](super::byte_product) otherwise.

use std::slice::{from_mut, from_ref};

use super::byte_product::{self, TERMS, Tile};
use super::ring::{Block, Ring};
use super::sum_tables::SumTables;
use crate::simd::{Cpu, dispatch};

/// The left-hand matrix of a product, prepared for many right-hand ones.
pub(super) enum Factors {
    /// Mod 4: for each word of a block, that word of every row.
    Dials(Vec<Vec<u64>>),
    /// Any other modulus.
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

    /// `to += self · terms`, as matrices mod M. If `terms` is short, its missing rows are zero.
    pub(super) fn add_product(&self, cpu: Cpu, ring: &Ring, to: &mut [Block], terms: &[Block]) {
        if terms.iter().all(Block::is_zero) {
            return;
        }
        let mut rows = [Block::default(); TERMS];
        match self {
            Self::Dials(words) => {
                let mut tables = SumTables::<4>::new();
                for (keys, terms) in words.iter().zip(terms.chunks(ring.per_word())) {
                    // A factor is two bits of the key: the low bit selects the term, and the high
                    // bit selects its double.
                    rows.fill(Block::default());
                    for ([once, twice], term) in rows.as_chunks_mut().0.iter_mut().zip(terms) {
                        *once = *term;
                        ring.add_multiple(cpu, from_mut(twice), from_ref(term), 2);
                    }
                    tables.tabulate(cpu, &rows);
                    tables.add_lookups(cpu, to, keys);
                }
            }
            Self::Bytes(tiles) => {
                rows[..terms.len()].copy_from_slice(terms);
                dispatch!(cpu, simd => byte_product::add_product(simd, ring, to, tiles, &rows));
            }
        }
    }
}
