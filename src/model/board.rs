//! [`Board`], a vector of small values, and the bit operations that go with it.
//!
//! A board can have billions of cells, so it has three representations: one constant, a bit for
//! each place, or a byte for each place. Bytes are used only if some value is above 1.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A value for every place of a puzzle, in reading order. A hole holds 0.
///
/// The same type carries a state of the puzzle, the presses of a solution (a count per button),
/// the weights of a witness, and masks. Its shape belongs to the [`Puzzle`](crate::Puzzle).
/// Cloning is cheap.
///
/// ```
/// let board: douse::Board = [0, 1, 1, 0].into_iter().collect();
/// assert_eq!((board.len(), board.sum(), board.get(1)), (4, 2, Some(1)));
/// ```
#[derive(Clone)]
pub struct Board {
    len: usize,
    cells: Cells,
}

/// The storage of a board. The tag is a whole word, so that a move copies two aligned words and
/// causes no store-forwarding stall.
#[derive(Clone)]
#[repr(usize)]
enum Cells {
    Constant(u8),
    /// Bits past the end are zero.
    Bits(Arc<Vec<u64>>),
    /// At least one value is above 1.
    Bytes(Arc<Vec<u8>>),
}

impl Board {
    /// A board of `len` equal values. It takes no memory, whatever its length.
    pub fn filled(len: usize, value: u8) -> Self {
        Self { len, cells: Cells::Constant(value) }
    }

    /// The number of places.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no places.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The value at `place`, or `None` past the end.
    pub fn get(&self, place: usize) -> Option<u8> {
        (place < self.len).then(|| self.at(place))
    }

    /// Changes the value at `place`, in place unless a clone shares the memory.
    ///
    /// # Panics
    ///
    /// If `place` is past the end.
    pub fn set(&mut self, place: usize, value: u8) {
        assert!(place < self.len, "place {place} is past the end of {} places", self.len);
        let old = self.at(place);
        if old == value {
            return;
        }
        match &mut self.cells {
            Cells::Bits(words) if value < 2 => {
                Arc::make_mut(words)[place / 64] ^= 1 << (place % 64)
            }
            Cells::Bytes(bytes) => {
                Arc::make_mut(bytes)[place] = value;
                if old > 1 && bytes.iter().all(|&other| other < 2) {
                    *self = self.iter().collect();
                }
            }
            _ => {
                let changed = |(other, old)| if other == place { value } else { old };
                *self = self.iter().enumerate().map(changed).collect();
            }
        }
    }

    /// The values in reading order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u8> + '_ {
        (0..self.len).map(|place| self.at(place))
    }

    /// The values in reading order, a byte each.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut values = vec![0; self.len];
        self.copy_values(0, &mut values);
        values
    }

    /// The sum of the values: the lit cells of a board, or the total of some presses.
    pub fn sum(&self) -> u64 {
        match &self.cells {
            Cells::Constant(value) => self.len as u64 * u64::from(*value),
            Cells::Bits(words) => words.iter().map(|word| u64::from(word.count_ones())).sum(),
            Cells::Bytes(bytes) => bytes.iter().map(|&value| u64::from(value)).sum(),
        }
    }

    /// Like [`Self::get`], for a place that is known to be in range.
    #[inline]
    pub(crate) fn at(&self, place: usize) -> u8 {
        match &self.cells {
            Cells::Constant(value) => *value,
            Cells::Bits(words) => (words[place / 64] >> (place % 64)) as u8 & 1,
            Cells::Bytes(bytes) => bytes[place],
        }
    }

    #[inline(always)]
    fn from_values(values: Cow<[u8]>) -> Self {
        let len = values.len();
        if values.iter().fold(0, |any, value| any | value) > 1 {
            return Self { len, cells: Cells::Bytes(Arc::new(values.into_owned())) };
        }
        Self::from_words(len, values.chunks(64).map(nonzero_bits))
    }

    /// A two-state board from `len.div_ceil(64)` [words](Self::word). Bits past the end are
    /// ignored.
    #[inline(always)]
    pub(crate) fn from_words(len: usize, words: impl Iterator<Item = u64>) -> Self {
        let within = |(index, word): (usize, u64)| word & low_bits(len - 64 * index);
        Self { len, cells: Cells::Bits(Arc::new(words.enumerate().map(within).collect())) }
    }

    /// A two-state board from a word for each row, first column lowest.
    pub(crate) fn from_rows(rows: &[u16], cols: usize) -> Self {
        let mut writer = BoardWriter::default();
        rows.iter().for_each(|&row| writer.push_bits(row.into(), cols));
        writer.finish()
    }

    /// A board from two bits for each value, first value lowest.
    pub(crate) fn from_dials(dials: u32, len: usize) -> Self {
        let values: [u8; 16] = std::array::from_fn(|index| (dials >> (2 * index)) as u8 & 3);
        values[..len].into()
    }

    /// Replaces every value, and reuses the allocation if it can. The length must stay the same.
    pub(crate) fn refill(&mut self, values: impl Iterator<Item = u8>) {
        let Cells::Bytes(bytes) = &mut self.cells else { return *self = values.collect() };
        let mut any = 0;
        for (byte, value) in Arc::make_mut(bytes).iter_mut().zip(values) {
            *byte = value;
            any |= value;
        }
        if any < 2 {
            *self = self.iter().collect();
        }
    }

    /// Replaces the contents of `bytes` by the values.
    pub(crate) fn write_bytes(&self, bytes: &mut Vec<u8>) {
        bytes.resize(self.len, 0);
        self.copy_values(0, bytes);
    }

    /// Fills `to` with the values from place `start` on.
    pub(crate) fn copy_values(&self, start: usize, to: &mut [u8]) {
        match &self.cells {
            Cells::Constant(value) => to.fill(*value),
            Cells::Bytes(bytes) => to.copy_from_slice(&bytes[start..][..to.len()]),
            Cells::Bits(words) => {
                for (index, to) in to.chunks_mut(64).enumerate() {
                    let bits = word_at(words, start + 64 * index).to_le_bytes();
                    let (eights, rest) = to.as_chunks_mut();
                    for (eight, byte) in eights.iter_mut().zip(bits) {
                        *eight = BITS_AS_BYTES[usize::from(byte)];
                    }
                    for (bit, value) in rest.iter_mut().enumerate() {
                        *value = bits[eights.len()] >> bit & 1;
                    }
                }
            }
        }
    }

    /// The first place at which the board is not 0 but the mask is. Both must have the same length.
    pub(crate) fn first_outside(&self, mask: &Self) -> Option<usize> {
        (0..self.len).step_by(64).find_map(|start| {
            let count = (self.len - start).min(64);
            let held = match &self.cells {
                Cells::Constant(value) => u64::from(*value > 0).wrapping_neg(),
                Cells::Bits(words) => words[start / 64],
                Cells::Bytes(bytes) => nonzero_bits(&bytes[start..][..count]),
            };
            let outside = held & !mask.word(start) & low_bits(count);
            (outside != 0).then(|| start + outside.trailing_zeros() as usize)
        })
    }

    /// The value of every place, if the board is stored as one value.
    pub(crate) fn constant(&self) -> Option<u8> {
        match self.cells {
            Cells::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// An upper bound on the values. It is the exact maximum whenever it is above 1.
    #[inline]
    pub(crate) fn ceiling(&self) -> u8 {
        match &self.cells {
            Cells::Constant(value) => *value,
            Cells::Bits(_) => 1,
            Cells::Bytes(bytes) => bytes.iter().copied().fold(0, u8::max),
        }
    }

    /// The 64 places from `start` of a two-state board, first place lowest. Bits past the end of
    /// the board are unspecified.
    #[inline]
    pub(crate) fn word(&self, start: usize) -> u64 {
        match &self.cells {
            Cells::Constant(value) => u64::from(*value).wrapping_neg(),
            Cells::Bits(words) => word_at(words, start),
            Cells::Bytes(_) => unreachable!("a two-state board is never stored in bytes"),
        }
    }

    /// Fills `to` with consecutive [words](Self::word).
    #[inline(always)]
    pub(crate) fn copy_words(&self, start: usize, to: &mut [u64]) {
        if let Cells::Bits(words) = &self.cells
            && let Some(from) = words.get(start / 64..start / 64 + to.len() + 1)
        {
            // Free of bounds checks, this loop is vectorised.
            for ((to, low), high) in to.iter_mut().zip(from).zip(&from[1..]) {
                *to = low >> (start % 64) | high << 1 << (63 - start % 64);
            }
        } else {
            to.iter_mut().enumerate().for_each(|(index, to)| *to = self.word(start + 64 * index));
        }
    }

    /// Swaps the rows and columns of a two-state board that is `cols` wide.
    pub(crate) fn transposed(self, cols: usize) -> Self {
        if self.constant().is_some() {
            return self;
        }
        let rows = self.len / cols;
        let mut writer = BoardWriter::default();
        let mut strip = vec![vec![0; rows.div_ceil(64)]; cols.min(64)];
        for left in (0..cols).step_by(64) {
            for top in (0..rows).step_by(64) {
                let mut square = std::array::from_fn(|row| self.word((top + row) * cols + left));
                transpose_bits(&mut square);
                strip.iter_mut().zip(square).for_each(|(column, word)| column[top / 64] = word);
            }
            strip.iter().take(cols - left).for_each(|column| writer.push_words(column, rows));
        }
        writer.finish()
    }

    /// Replaces each value by `f` of it, in place where the storage allows.
    pub(crate) fn map(mut self, f: impl Fn(u8) -> u8) -> Self {
        match &mut self.cells {
            Cells::Constant(value) => *value = f(*value),
            Cells::Bits(_) if (f(0), f(1)) == (0, 1) => {}
            Cells::Bits(words) if (f(0), f(1)) == (1, 0) => {
                for (index, word) in Arc::make_mut(words).iter_mut().enumerate() {
                    *word ^= low_bits(self.len - 64 * index);
                }
            }
            _ => return self.iter().map(f).collect(),
        }
        self
    }
}

/// For each byte, its eight bits as bytes of 0 or 1, lowest first.
static BITS_AS_BYTES: [[u8; 8]; 256] = {
    let mut spread = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        spread[index / 8][index % 8] = (index / 8) as u8 >> (index % 8) & 1;
        index += 1;
    }
    spread
};

/// A mask with bit `i` set if `values[i]` is not 0, for up to 64 values. It tests eight bytes at a
/// time within a word (SWAR).
#[inline]
pub(crate) fn nonzero_bits(values: &[u8]) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let (eights, rest) = values.as_chunks();
    let last = rest.iter().rfold(0, |bits, &value| bits << 1 | u64::from(value > 0));
    eights.iter().rfold(last, |bits, &eight| {
        let eight = u64::from_le_bytes(eight);
        let tops = (((eight & LOW) + LOW) | eight) & !LOW;
        // The product moves the top bit of byte `i` to bit `56 + i`.
        bits << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

/// Transposes a 64×64 bit matrix, by swapping ever smaller off-diagonal blocks.
pub(crate) fn transpose_bits(square: &mut [u64; 64]) {
    for gap in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << gap) + 1);
        for row in (0..64).filter(|row| row & gap == 0) {
            let differ = (square[row] >> gap ^ square[row + gap]) & mask;
            square[row] ^= differ << gap;
            square[row + gap] ^= differ;
        }
    }
}

/// A mask of the lowest `count` bits, or of all 64.
#[inline]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The 64 bits from bit `start` of `words`, reading zeros past the end.
#[inline]
pub(crate) fn word_at(words: &[u64], start: usize) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u64
}

/// Builds a [`Board`] by appending values. It stores bits until a value needs a byte.
#[derive(Default)]
pub(crate) struct BoardWriter {
    len: usize,
    bits: Vec<u64>,
    /// Takes over from `bits` at the first value above 1.
    bytes: Vec<u8>,
}

impl BoardWriter {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn push(&mut self, value: u8) {
        if value < 2 && self.bytes.is_empty() {
            return self.push_bits(value.into(), 1);
        }
        if self.bytes.is_empty() {
            self.bytes = (0..self.len).map(|place| word_at(&self.bits, place) as u8 & 1).collect();
        }
        self.bytes.push(value);
        self.len += 1;
    }

    /// Appends the lowest `count` bits of `word`, at most 64.
    #[inline]
    pub(crate) fn push_bits(&mut self, word: u64, count: usize) {
        let word = word & low_bits(count);
        let used = self.len % 64;
        if !self.bytes.is_empty() {
            self.bytes.extend((0..count).map(|bit| (word >> bit) as u8 & 1));
        } else if used == 0 {
            if count > 0 {
                self.bits.push(word);
            }
        } else {
            self.bits[self.len / 64] |= word << used;
            if used + count > 64 {
                self.bits.push(word >> (64 - used));
            }
        }
        self.len += count;
    }

    /// Appends the first `count` bits of `words`.
    pub(crate) fn push_words(&mut self, words: &[u64], count: usize) {
        for (start, &word) in (0..count).step_by(64).zip(words) {
            self.push_bits(word, (count - start).min(64));
        }
    }

    pub(crate) fn finish(self) -> Board {
        let cells = if self.bytes.is_empty() {
            Cells::Bits(Arc::new(self.bits))
        } else {
            Cells::Bytes(Arc::new(self.bytes))
        };
        Board { len: self.len, cells }
    }
}

impl FromIterator<u8> for Board {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        let mut writer = BoardWriter::default();
        values.into_iter().for_each(|value| writer.push(value));
        writer.finish()
    }
}

impl From<&[u8]> for Board {
    fn from(values: &[u8]) -> Self {
        Self::from_values(values.into())
    }
}

impl From<Vec<u8>> for Board {
    #[inline]
    fn from(values: Vec<u8>) -> Self {
        Self::from_values(values.into())
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len
            && match (&self.cells, &other.cells) {
                (Cells::Constant(a), Cells::Constant(b)) => a == b || self.is_empty(),
                (Cells::Bits(a), Cells::Bits(b)) => a == b,
                _ => self.iter().eq(other.iter()),
            }
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len);
        self.iter().for_each(|value| state.write_u8(value));
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 1024;
        let mut list = f.debug_list();
        list.entries(self.iter().take(SHOWN));
        if self.len > SHOWN { list.finish_non_exhaustive() } else { list.finish() }
    }
}
