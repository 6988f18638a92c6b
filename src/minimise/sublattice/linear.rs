//! Linear algebra on vectors of up to 128 bits.

use std::ops::BitXor;

/// A linear map, as a table for each byte of its argument.
pub(super) struct Linear<T>(Vec<[T; 256]>);

impl<T: Copy + Default + BitXor<Output = T>> Linear<T> {
    /// From the image of each bit.
    pub(super) fn new(images: &[T]) -> Self {
        let table = |images: &[T]| {
            let mut table = [T::default(); 256];
            for byte in 1..1_usize << images.len() {
                table[byte] = table[byte & (byte - 1)] ^ images[byte.trailing_zeros() as usize];
            }
            table
        };
        Self(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub(super) fn apply(&self, argument: u128) -> T {
        let terms = self.0.iter().zip(argument.to_le_bytes());
        terms.fold(T::default(), |sum, (table, byte)| sum ^ table[usize::from(byte)])
    }
}

/// The bits of `value` at `positions`, packed together.
pub(super) fn gather(value: u128, positions: impl Iterator<Item = u32>) -> u64 {
    positions.enumerate().fold(0, |bits, (at, from)| bits | ((value >> from) as u64 & 1) << at)
}

/// A basis in reduced echelon form. Each row carries a tag, which is added whenever the row is.
#[derive(Default)]
pub(super) struct Basis {
    /// The vector and its tag. The pivot is the vector's lowest bit.
    pub(super) rows: Vec<(u128, u128)>,
}

impl Basis {
    pub(super) fn pivots(&self) -> impl Iterator<Item = u32> + '_ {
        self.rows.iter().map(|row| row.0.trailing_zeros())
    }

    /// The bits below `width` that are not pivots.
    pub(super) fn free_bits(&self, width: u32) -> impl Iterator<Item = u32> + '_ {
        (0..width).filter(|&bit| self.pivots().all(|pivot| pivot != bit))
    }

    /// Clears the pivot bits of a vector.
    pub(super) fn reduce(&self, vector: u128, tag: u128) -> (u128, u128) {
        let used = self.rows.iter().filter(|row| vector & row.0 & row.0.wrapping_neg() != 0);
        used.fold((vector, tag), |sum, row| (sum.0 ^ row.0, sum.1 ^ row.1))
    }

    /// Adds a vector. If it was in the span already, returns the tag left by cancelling it.
    pub(super) fn insert(&mut self, vector: u128, tag: u128) -> Option<u128> {
        let (vector, tag) = self.reduce(vector, tag);
        if vector == 0 {
            return Some(tag);
        }
        for row in self.rows.iter_mut().filter(|row| row.0 >> vector.trailing_zeros() & 1 == 1) {
            *row = (row.0 ^ vector, row.1 ^ tag);
        }
        self.rows.push((vector, tag));
        None
    }

    /// A basis of the vectors of `width` bits that are orthogonal to every row.
    pub(super) fn orthogonal(&self, width: u32) -> Vec<u128> {
        let complete = |bit: u32| {
            let rows = self.rows.iter().filter(|row| row.0 >> bit & 1 == 1);
            rows.fold(1 << bit, |vector, row| vector | 1 << row.0.trailing_zeros())
        };
        self.free_bits(width).map(complete).collect()
    }
}
