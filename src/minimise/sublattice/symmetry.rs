//! A lattice's scan, shortened by the symmetries that a board shares with its puzzle.
//!
//! A reflection that keeps the coset and the lattice maps each key to one of the same cost, by an affine
//! map. Number the keys so that these maps take whole *blocks* to blocks. Then only the first block of each
//! orbit is scanned, and what is found there is reflected into the others: up to eight times less work.
//!
//! The reflections are only candidates. Each is checked against every column before it is used.

use super::linear::{Basis, Linear};
use crate::minimise::sink::Sink;
use crate::minimise::transform::{Column, MAX_BLOCK_BITS as BLOCK_BITS};

/// With fewer bits above those of a block, most orbits are short.
const MIN_ORBIT_BITS: u32 = 4;

struct Affine {
    linear: Linear<u64>,
    offset: u64,
}

impl Affine {
    /// The map of keys that moves the columns as a reflection does, if there is one that keeps every cost.
    /// `image` gives what a column is reflected to.
    fn of_reflection(
        rank: u32,
        columns: &[Column],
        image: impl Fn(usize) -> Option<Column>,
    ) -> Option<Self> {
        // A column's value at the new key is that of its image at the old one: an equation for each.
        let mut equations = Basis::default();
        for column in columns {
            let image =
                image(column.col).filter(|image| image.weight.abs() == column.weight.abs())?;
            let side = u128::from(image.bits) | u128::from(image.weight != column.weight) << 64;
            if column.weight != 0
                && equations.insert(column.bits.into(), side).is_some_and(|left| left != 0)
            {
                return None;
            }
        }
        (equations.rows.len() == rank as usize).then_some(())?;
        // Each row is now one bit of the new key.
        let bits_with = |bit: u32| {
            equations.rows.iter().fold(0, |key, row| key | (row.0 * (row.1 >> bit & 1)) as u64)
        };
        Some(Self {
            linear: Linear::new(&Vec::from_iter((0..rank).map(bits_with))),
            offset: bits_with(64),
        })
    }

    fn apply(&self, key: u64) -> u64 {
        self.linear.apply(key.into()) ^ self.offset
    }
}

/// Keys in their new numbering, and the reflections that act on them.
pub(super) struct Orbits {
    /// The old key of each bit of a new one.
    generators: Vec<u64>,
    to_old: Linear<u64>,
    to_new: Linear<u64>,
    maps: Vec<Affine>,
}

impl Orbits {
    /// Each of `reflections` has the image of each column of the code; with the identity, they are a group.
    /// `None` if none keeps these columns' costs.
    pub(super) fn new(rank: u32, columns: &[Column], reflections: &[Vec<usize>]) -> Option<Self> {
        if rank < BLOCK_BITS + MIN_ORBIT_BITS {
            return None;
        }
        debug_assert!(columns.is_sorted_by_key(|column| column.col));
        let find = |col: usize| {
            Some(columns[columns.binary_search_by_key(&col, |column| column.col).ok()?])
        };
        let map =
            |images: &Vec<usize>| Affine::of_reflection(rank, columns, |col| find(images[col]));
        let maps: Vec<Affine> = reflections.iter().filter_map(map).collect();
        if maps.is_empty() {
            return None;
        }

        // Each generator is moved by every map only within the span of those before it, so the first ones
        // span a block. Mod 2, a group of order 8 always leads to such a vector.
        let mut generators = Vec::new();
        let mut span = Basis::default();
        for unit in (0..rank).map(|bit| 1_u64 << bit) {
            while span.reduce(unit.into(), 0).0 != 0 {
                let moved = |&vector: &u64| {
                    let mut changes =
                        maps.iter().map(|map| map.linear.apply(vector.into()) ^ vector);
                    changes.find(|&change| span.reduce(change.into(), 0).0 != 0)
                };
                let last = std::iter::successors(Some(unit), moved).last()?;
                span.insert(last.into(), 1 << generators.len());
                generators.push(last);
            }
        }
        let inverse: Vec<u64> = (0..rank).map(|bit| span.reduce(1 << bit, 0).1 as u64).collect();
        Some(Self {
            to_old: Linear::new(&generators),
            to_new: Linear::new(&inverse),
            generators,
            maps,
        })
    }

    /// A column, as a function of the new keys.
    pub(super) fn renumbered(&self, column: &Column) -> Column {
        let bit = |generator: &u64| u64::from((generator & column.bits).count_ones() % 2);
        Column {
            bits: self.generators.iter().rfold(0, |bits, generator| bits << 1 | bit(generator)),
            ..*column
        }
    }

    /// The block that each map takes a key's block to.
    fn blocks(&self, key: u64) -> impl Iterator<Item = u64> {
        let old = self.to_old.apply(key.into());
        self.maps.iter().map(move |map| self.to_new.apply(map.apply(old).into()) >> BLOCK_BITS)
    }
}

/// Takes the new keys of the first block of each orbit, and gives `sink` the old keys of all.
pub(super) struct Reflector<'a> {
    pub(super) orbits: &'a Orbits,
    /// Its limit must be the same for every key.
    pub(super) sink: &'a dyn Sink,
}

impl Sink for Reflector<'_> {
    fn only_least(&self) -> bool {
        false
    }

    fn limit(&self, first: u64) -> Option<u64> {
        let is_first = self.orbits.blocks(first).all(|block| block >= first >> BLOCK_BITS);
        is_first.then(|| self.sink.limit(0))?
    }

    fn accept(&self, found: &[(u64, u64)]) {
        let Orbits { to_old, maps, .. } = self.orbits;
        let mut all = Vec::new();
        for found in found.chunk_by(|a, b| a.1 >> BLOCK_BITS == b.1 >> BLOCK_BITS) {
            let own = all.len()..all.len() + found.len();
            all.extend(found.iter().map(|&(cost, key)| (cost, to_old.apply(key.into()))));
            // One map for each other block of the orbit, so that no key comes twice.
            let mut seen = vec![found[0].1 >> BLOCK_BITS];
            for (map, block) in maps.iter().zip(self.orbits.blocks(found[0].1)) {
                if !seen.contains(&block) {
                    seen.push(block);
                    own.clone().for_each(|at| all.push((all[at].0, map.apply(all[at].1))));
                }
            }
        }
        self.sink.accept(&all);
    }
}
