//! Shortens the scan of a sublattice by the symmetries that a board shares with its puzzle.
//!
//! A reflection or rotation that preserves the coset and the sublattice acts on the keys as an
//! affine map that preserves their costs. Change the basis of the keys so that these maps take
//! whole blocks of the transform to blocks. Then only the first block of each orbit needs scanning,
//! and what is found there is mapped into the others: up to eight times less work.
//!
//! The reflections are only candidates. Each is checked against every column before it is used.

use super::linear::LinearMap;
use crate::general::algebra::Basis;
use crate::general::minimise::sink::Sink;
use crate::general::minimise::transform::{Column, MAX_BLOCK_BITS};

struct Affine {
    linear: LinearMap<u64>,
    offset: u64,
}

impl Affine {
    /// The map of keys that permutes the columns as a reflection does, if there is one and it
    /// preserves every cost. `image` gives the reflection of a column.
    fn of_reflection(
        rank: u32,
        columns: &[Column],
        image: impl Fn(usize) -> Option<Column>,
    ) -> Option<Self> {
        // A column's value at the new key is that of its image at the old one: an equation for
        // each.
        let mut equations = <Basis>::new();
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
        (equations.rows().len() == rank as usize).then_some(())?;
        // Each row is now one bit of the new key.
        let bits_with = |bit: u32| {
            equations.rows().iter().fold(0, |key, row| key | (row.0 * (row.1 >> bit & 1)) as u64)
        };
        Some(Self {
            linear: LinearMap::new(&Vec::from_iter((0..rank).map(bits_with))),
            offset: bits_with(64),
        })
    }

    fn apply(&self, key: u64) -> u64 {
        self.linear.apply(key.into()) ^ self.offset
    }
}

/// The change of basis from old keys to new ones, and the symmetries that act on the old keys.
pub(super) struct Orbits {
    block_bits: u32,
    /// The old key of each bit of a new one.
    generators: Vec<u64>,
    to_old: LinearMap<u64>,
    to_new: LinearMap<u64>,
    maps: Vec<Affine>,
}

impl Orbits {
    /// Each of `reflections` has the image of each column of the code; with the identity, they are
    /// a group. `None` if none keeps these columns' costs.
    pub(super) fn new(
        rank: u32,
        block_bits: u32,
        columns: &[Column],
        reflections: &[Vec<usize>],
    ) -> Option<Self> {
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

        // Build a basis in which every map changes each vector only by earlier ones, so that any
        // prefix spans an invariant subspace. The next such vector always exists, since a 2-group
        // acting over GF(2) has a nonzero fixed vector.
        let mut generators = Vec::new();
        let mut span = <Basis>::new();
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
            block_bits,
            to_old: LinearMap::new(&generators),
            to_new: LinearMap::new(&inverse),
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
        self.maps.iter().map(move |map| self.to_new.apply(map.apply(old).into()) >> self.block_bits)
    }

    /// Whether a key's block is the first of its orbit.
    fn is_first(&self, key: u64) -> bool {
        self.blocks(key).all(|block| block >= key >> self.block_bits)
    }
}

/// A sink that takes new keys from the first block of each orbit, and passes on the old keys of the
/// whole orbit.
pub(super) struct Reflector<'a> {
    pub(super) orbits: &'a Orbits,
    /// Its limit must be the same for every key.
    pub(super) sink: &'a dyn Sink,
}

impl Sink for Reflector<'_> {
    fn wants_only_best(&self) -> bool {
        false
    }

    fn limit(&self, first: u64) -> Option<u64> {
        // The transform asks once for each of its blocks. In a trial, the blocks here are smaller
        // than the transform's, so none of those can be skipped.
        let is_wanted = self.orbits.block_bits < MAX_BLOCK_BITS || self.orbits.is_first(first);
        is_wanted.then(|| self.sink.limit(0))?
    }

    fn accept(&self, found: &[(u64, u64)]) {
        let Orbits { block_bits, to_old, maps, .. } = self.orbits;
        let mut all = Vec::new();
        let blocks = found.chunk_by(|a, b| a.1 >> block_bits == b.1 >> block_bits);
        for found in blocks.filter(|found| self.orbits.is_first(found[0].1)) {
            let own = all.len()..all.len() + found.len();
            all.extend(found.iter().map(|&(cost, key)| (cost, to_old.apply(key.into()))));
            // One map for each other block of the orbit, so that no key comes twice.
            let mut seen = vec![found[0].1 >> block_bits];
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

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::general::minimise::transform;
    use crate::model::random::Random;
    use crate::simd::Cpu;
    use crate::simd::threads::lock;

    /// Keeps every key within a limit.
    struct Within(u64, Mutex<Vec<(u64, u64)>>);

    impl Sink for Within {
        fn wants_only_best(&self) -> bool {
            false
        }

        fn limit(&self, _: u64) -> Option<u64> {
            Some(self.0)
        }

        fn accept(&self, found: &[(u64, u64)]) {
            lock(&self.1).extend(found);
        }
    }

    /// The product of two symmetries of a square. Each is a number of quarter turns, plus 4 if it
    /// mirrors.
    fn times(a: usize, b: usize) -> usize {
        (a ^ b) & 4 | (if a & 4 == 0 { a + b } else { a + 8 - b }) & 3
    }

    /// 128 columns of 24 bits, which the symmetries move among themselves. Those in `kept` keep the
    /// costs, once a codeword is added.
    fn symmetric_columns(kept: &[usize], random: &mut Random) -> Vec<Column> {
        let hidden = random.word();
        let mut columns = Vec::new();
        for _ in 0..16 {
            let (first, pressed) = (random.word(), random.word());
            for by in 0..8 {
                let moved = |bit: usize| (first >> bit & 1) << (bit / 8 * 8 + times(by, bit % 8));
                let bits: u64 = (0..24).map(moved).sum();
                let like = kept.iter().map(|&symmetry| times(symmetry, by)).min().unwrap();
                let is_pressed = ((pressed >> like) as u32 ^ (bits & hidden).count_ones()) % 2 == 1;
                columns.push(Column {
                    col: columns.len(),
                    bits,
                    weight: if is_pressed { -1 } else { 1 },
                });
            }
        }
        columns
    }

    /// The keys within a limit, by trying each in the order of a Gray code.
    fn brute_force(columns: &[Column], limit: u64) -> Vec<(u64, u64)> {
        let mask = |has: &dyn Fn(&Column) -> bool| -> u128 {
            columns.iter().map(|column| u128::from(has(column)) << column.col).sum()
        };
        let rows: Vec<u128> =
            (0..=24).map(|bit| mask(&|column| column.bits >> bit & 1 == 1)).collect();
        let mut pressed = mask(&|column| column.weight < 0);
        let mut found = Vec::new();
        for step in 0..1_u64 << 24 {
            if u64::from(pressed.count_ones()) <= limit {
                found.push((pressed.count_ones().into(), step ^ step >> 1));
            }
            pressed ^= rows[step.trailing_ones() as usize];
        }
        found.sort_unstable();
        found
    }

    #[test]
    fn a_scan_of_the_first_blocks_finds_each_light_key_once() {
        let image = |by: usize| (0..128).map(|col| col / 8 * 8 + times(by, col % 8)).collect();
        let reflections: Vec<Vec<usize>> = (1..8).map(image).collect();
        let mut random = Random::new(1);
        for kept in [&[0, 1, 2, 3, 4, 5, 6, 7][..], &[0, 1, 2, 3], &[0, 4]] {
            let columns = symmetric_columns(kept, &mut random);
            let expected = brute_force(&columns, 42);
            assert!(expected.len() > 500, "{}", expected.len());

            let orbits = &Orbits::new(24, MAX_BLOCK_BITS, &columns, &reflections).unwrap();
            assert_eq!(orbits.maps.len(), kept.len() - 1);
            let sink = Within(42, Mutex::default());
            let reflector = Reflector { orbits, sink: &sink };
            let skipped =
                (0..16).filter(|block| reflector.limit(block << MAX_BLOCK_BITS).is_none());
            assert!(skipped.count() >= 4, "{kept:?}");

            let columns = columns.iter().map(|column| orbits.renumbered(column)).collect();
            assert!(transform::scan(
                Cpu::best(),
                columns,
                24,
                &reflector,
                &crate::general::minimise::task_log::Stage::unlogged(&|| false)
            ));
            let mut found = sink.1.into_inner().unwrap();
            found.sort_unstable();
            assert_eq!(found, expected, "{kept:?}");
        }
    }
}
