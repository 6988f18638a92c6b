//! One button of a wiring, which is a column of the press matrix, stored sparse or dense.

use std::ops::Range;

use super::board::nonzero_bits;

/// A button over fewer cells than this is always stored sparse.
const MIN_DENSE: usize = 64;

/// A cell that a button turns, and how far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    cell: u32,
    pub(crate) steps: i32,
}

impl Term {
    /// An index that overflows saturates, so that it is still reported as out of range.
    pub(crate) fn new(cell: usize, steps: i32) -> Self {
        Self { cell: cell.try_into().unwrap_or(u32::MAX), steps }
    }

    pub(crate) fn cell(self) -> usize {
        self.cell as usize
    }

    /// The steps, reduced to the range `0..modulus`.
    #[inline]
    pub(crate) fn forward(self, modulus: u8) -> u8 {
        let is_reduced = (0..modulus.into()).contains(&self.steps);
        (if is_reduced { self.steps } else { self.steps.rem_euclid(modulus.into()) }) as u8
    }
}

/// The cells that a button turns. A dense wiring can have a hundred million terms, so each button
/// takes whichever form is smaller.
#[derive(Clone, Debug)]
pub(crate) enum Button {
    /// Sparse: only the cells that it turns.
    List(Vec<Term>),
    /// Dense: a byte of steps for every cell, of which `len` are not 0.
    Row { bytes: Box<[u8]>, are_signed: bool, len: usize },
}

#[inline(always)]
fn widened(byte: u8, is_signed: bool) -> i32 {
    if is_signed { byte.cast_signed().into() } else { byte.into() }
}

impl Button {
    /// Makes a button from its steps for every cell, zeros included.
    pub(crate) fn of_row(steps: &[i32]) -> Self {
        let len = steps.iter().filter(|&&steps| steps != 0).count();
        if steps.len() >= MIN_DENSE && len * size_of::<Term>() > steps.len() {
            // The steps fit in a `u8` with an offset of 0, or in an `i8` with an offset of 128.
            let fit = |offset: i32| {
                steps.iter().fold(0, |any, &steps| any | steps.wrapping_add(offset)) >> 8 == 0
            };
            if let Some(offset) = [0, 128].into_iter().find(|&offset| fit(offset)) {
                let bytes = steps.iter().map(|&steps| steps as u8).collect();
                return Self::Row { bytes, are_signed: offset > 0, len };
            }
        }
        // Write every term, but move on only past those that are not 0. A branch here would be
        // unpredictable.
        let (mut terms, mut end) = (vec![Term::new(0, 0); len + 1], 0);
        for (cell, &steps) in steps.iter().enumerate() {
            terms[end] = Term::new(cell, steps);
            end += usize::from(steps != 0);
        }
        terms.truncate(len);
        Self::List(terms)
    }

    /// The number of terms.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::List(terms) => terms.len(),
            Self::Row { len, .. } => *len,
        }
    }

    /// The first cell index that is not below `cells`.
    pub(crate) fn first_cell_out_of_range(&self, cells: usize) -> Option<usize> {
        match self {
            Self::Row { bytes, .. } if bytes.len() <= cells => None,
            _ => self.terms().map(Term::cell).find(|&cell| cell >= cells),
        }
    }

    /// Calls `take` with each cell in a range and its steps. Zeros may be skipped. The button must
    /// come from [`Self::of_row`], so that its terms are sorted.
    pub(crate) fn for_each_in(&self, cells: Range<usize>, mut take: impl FnMut(usize, i32)) {
        match self {
            Self::Row { bytes, are_signed, .. } => {
                cells.for_each(|cell| take(cell, widened(bytes[cell], *are_signed)))
            }
            Self::List(terms) => {
                let from = &terms[terms.partition_point(|term| term.cell() < cells.start)..];
                from.iter()
                    .take_while(|term| term.cell() < cells.end)
                    .for_each(|term| take(term.cell(), term.steps));
            }
        }
    }

    /// If the button is dense, writes its reduced steps for every cell and returns true. That is
    /// far quicker than going through [`Self::terms`].
    pub(crate) fn write_row(&self, modulus: u8, steps: &mut [u8]) -> bool {
        let Self::Row { bytes, are_signed, .. } = self else { return false };
        let pairs = steps.iter_mut().zip(bytes);
        if modulus.is_power_of_two() {
            pairs.for_each(|(steps, byte)| *steps = byte & (modulus - 1));
        } else {
            let forward = |byte| Term::new(0, widened(byte as u8, *are_signed)).forward(modulus);
            let table: [u8; 256] = std::array::from_fn(forward);
            pairs.for_each(|(steps, &byte)| *steps = table[usize::from(byte)]);
        }
        true
    }

    /// The terms, in order. Prefer `for_each` or `fold`, which compile to plain loops and are far
    /// quicker than `next`.
    #[inline(always)]
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> + '_ {
        let (list, bytes, are_signed): (&[Term], &[u8], _) = match self {
            Self::List(terms) => (terms, &[], false),
            Self::Row { bytes, are_signed, .. } => (&[], bytes, *are_signed),
        };
        let of_chunk = move |(index, chunk): (usize, &[u8])| {
            let mut bits = nonzero_bits(chunk);
            (0..bits.count_ones()).map(move |_| {
                let cell = 64 * index + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Term::new(cell, widened(bytes[cell], are_signed))
            })
        };
        list.iter().copied().chain(bytes.chunks(64).enumerate().flat_map(of_chunk))
    }
}

impl FromIterator<Term> for Button {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        Self::List(terms.into_iter().collect())
    }
}

impl PartialEq for Button {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(terms), Self::List(others)) => terms == others,
            _ => self.terms().eq(other.terms()),
        }
    }
}

impl Eq for Button {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Random;

    #[test]
    fn a_row_has_the_same_terms_in_either_form() {
        let mut random = Random::new(1);
        let ranges = [(0, 1), (0, 255), (-128, 127), (-1, 128), (0, 256), (-129, 0)];
        for (len, (low, high)) in
            [1, 63, 64, 65, 200].into_iter().flat_map(|len| ranges.map(|range| (len, range)))
        {
            let mut draw = |_| [0, low, high][random.below(3)];
            let steps: Vec<i32> = (0..len).map(&mut draw).collect();
            let terms = steps.iter().enumerate().map(|(cell, &steps)| Term::new(cell, steps));
            let list: Button = terms.filter(|term| term.steps != 0).collect();
            let row = Button::of_row(&steps);
            for modulus in [2, 7, 128, 255] {
                let mut forward = vec![0; len];
                let reduced = steps.iter().map(|steps| steps.rem_euclid(modulus.into()) as u8);
                assert!(!row.write_row(modulus, &mut forward) || reduced.eq(forward));
            }
            assert_eq!((&row, row.len()), (&list, list.len()));
            assert_eq!(
                matches!(row, Button::Row { .. }),
                len >= 64 && high - low < 256 && high != 128 && low != -129
            );
        }
    }
}
