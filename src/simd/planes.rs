//! Bit-slicing: a *plane* holds one bit of each of 512 boards, so that one instruction works on them all.
//!
//! A block of boards is eight *runs* of 64. Board `64 * run + n` is bit `run` of byte `n` of each plane:
//!
//! ```text
//!            byte 0           byte 1              byte 63
//! bit      7  …  1  0       7  …  1  0          7  …   1   0
//! board  448  … 64  0     449  … 65  1    …   511  … 127  63
//! ```
//!
//! That order makes slicing cheap. The eight runs of records are first *merged* into one, by shifts and
//! ors that read memory straight through. Only that eighth of the input is then transposed, so that each
//! cell's 64 bytes lie together.
//!
//! A cell of two bits has two planes. All the low planes come first, and then all the high ones.

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over constant indices unrolls, and its vectors stay in registers"
)]

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::bits::{Bits, from_lanes, interleave_in_lanes, or3, select, splat};
use super::dispatch::{Cpu, dispatch};
use super::records::{Encoding, Field, Format, STRIP, transposed_by};
use crate::Count;

/// The boards of a run, which is also the fewest that a block may have.
pub(crate) const RUN: usize = 64;
/// The most boards of a block.
pub(crate) const BOARDS: usize = 8 * RUN;

/// One bit of each board of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Plane(pub(crate) [u8; RUN]);

impl Plane {
    pub(crate) const ZERO: Self = Self([0; RUN]);

    /// How many native vectors make a plane. A kernel works on one such *part* at a time.
    #[inline(always)]
    pub(crate) fn parts<S: Simd>(_: S) -> usize {
        RUN / S::u8s::LEN
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, part: usize) -> Bits<S> {
        load(simd, &self.0, part * S::u8s::LEN % RUN)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, _: S, part: usize, bits: Bits<S>) {
        store::<S>(bits, &mut self.0, part * S::u8s::LEN % RUN);
    }

    /// The bit of one board of a full block.
    pub(crate) fn bit(&self, board: usize) -> u8 {
        self.0[board % RUN] >> (board / RUN) & 1
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> Bits<S> {
    Bits::<S>::from_bytes(S::u8s::from_slice(simd, &bytes[at..][..S::u8s::LEN]))
}

#[inline(always)]
fn store<S: Simd>(bits: Bits<S>, bytes: &mut [u8], at: usize) {
    bits.to_bytes().store_slice(&mut bytes[at..][..S::u8s::LEN]);
}

/// The first board of a run, in a block of `count`. If the block is not full, its last runs overlap, so
/// that no kernel needs a special case for it.
#[inline(always)]
fn start_of(run: usize, count: usize) -> usize {
    (run * RUN).min(count - RUN)
}

thread_local! {
    /// Room for two merged runs of records: that of the low bits, and that of the high bits.
    static MERGED: RefCell<Vec<u8>> = RefCell::default();
}

/// Lends room for two merged runs, each with a strip to spare. They are aligned as `records` is, so that
/// where a vector of those lies within one cache line, so do theirs.
#[inline(always)]
fn with_merged<T>(records: *const u8, stride: usize, work: impl FnOnce([&mut [u8]; 2]) -> T) -> T {
    MERGED.with_borrow_mut(|room| {
        let len = RUN * (stride + 1);
        if room.len() < 2 * len + RUN {
            room.resize(2 * len + RUN, 0);
        }
        let start = records.addr().wrapping_sub(room.as_ptr().addr()) % RUN;
        let (low, high) = room[start..].split_at_mut(len);
        work([low, high])
    })
}

/// Slices from [`RUN`] to [`BOARDS`] records into planes, of `bits` bits a cell. Returns false if any record
/// is malformed. A place that has no cell gets zeros.
pub(crate) fn slice(
    cpu: Cpu,
    format: &Format,
    bits: usize,
    records: &[u8],
    planes: &mut [Plane],
) -> bool {
    with_merged(records.as_ptr(), format.stride(), |merged| {
        macro_rules! slice_as {
            ($bits:literal, $encoding:expr, $stride:expr) => {
                dispatch!(cpu, simd => slice_as::<_, $bits>(simd, format, ($encoding, $stride), records, merged, planes))
            };
        }
        match (bits, format.encoding(bits), format.stride()) {
            // A 10×10 board and a safe are compiled apart, so that every address is a constant.
            (1, Encoding::Values, 100) => slice_as!(1, Encoding::Values, 100),
            (2, Encoding::Values, 9) => slice_as!(2, Encoding::Values, 9),
            (1, Encoding::Values, stride) => slice_as!(1, Encoding::Values, stride),
            (1, Encoding::Digits, stride) => slice_as!(1, Encoding::Digits, stride),
            (1, Encoding::Symbols, stride) => slice_as!(1, Encoding::Symbols, stride),
            (_, Encoding::Values, stride) => slice_as!(2, Encoding::Values, stride),
            (_, Encoding::Digits, stride) => slice_as!(2, Encoding::Digits, stride),
            (_, Encoding::Symbols, stride) => slice_as!(2, Encoding::Symbols, stride),
        }
    })
}

/// [`slice`], inlined where the encoding and perhaps the stride are constants.
#[inline(always)]
fn slice_as<S: Simd, const BITS: usize>(
    simd: S,
    format: &Format,
    (encoding, stride): (Encoding, usize),
    records: &[u8],
    [low, high]: [&mut [u8]; 2],
    planes: &mut [Plane],
) -> bool {
    let is_valid = merge::<S, BITS>(simd, format, (encoding, stride), records, [low, high]);
    let places = planes.len() / BITS;
    if format.cell_count() < places {
        planes.fill(Plane::ZERO);
    }
    for (merged, planes) in [low, high].into_iter().zip(planes.chunks_exact_mut(places)).take(BITS)
    {
        let fields = (encoding != Encoding::Values).then(|| format.fields());
        records_to_planes(simd, merged, stride, fields, planes);
    }
    is_valid
}

/// Merges eight runs of records into one, with run `n` in bit `n` of each byte, and checks every byte.
#[inline(always)]
fn merge<S: Simd, const BITS: usize>(
    simd: S,
    format: &Format,
    (encoding, stride): (Encoding, usize),
    records: &[u8],
    [low, high]: [&mut [u8]; 2],
) -> bool {
    let width = S::u8s::LEN;
    let (len, count) = (RUN * stride, records.len() / stride);
    let mut runs = [records; 8];
    for (index, run) in runs.iter_mut().enumerate() {
        *run = &records[start_of(index, count) * stride..][..len];
    }
    let (low, high) = (&mut low[..len], &mut high[..len]);
    let mut stray = splat(simd, 0);
    // A load within one cache line is quicker, so all but the first and the last are aligned.
    let misalignment = records.as_ptr().addr() % width;
    for index in 0..(len + misalignment).div_ceil(width) {
        let at = (index * width).saturating_sub(misalignment).min(len - width);
        let (text, cells) = match encoding {
            Encoding::Values => (splat(simd, 0), splat(simd, u32::MAX)),
            _ => format.expected_at(simd, at),
        };
        let mut values = [text; 8];
        for (values, run) in values.iter_mut().zip(runs) {
            *values ^= load(simd, run, at);
            if encoding == Encoding::Symbols {
                *values =
                    decode::<S, BITS>(format, values.to_bytes(), cells.to_bytes(), &mut stray);
            }
        }
        let [a, b, c, d, e, f, g, h] = values;
        let seen = or3(simd, or3(simd, a, b, c), or3(simd, d, e, f), g | h);
        stray |= seen & !(cells & splat(simd, 0x0101_0101 * ((1 << BITS) - 1)));
        // The even runs and the odd ones, two bits to a run.
        let even = or3(simd, a, c << 2, e << 4) | g << 6;
        let odd = or3(simd, b, d << 2, f << 4) | h << 6;
        let evens = splat(simd, 0x5555_5555);
        store::<S>(select(simd, evens, even, odd + odd), low, at);
        if BITS == 2 {
            store::<S>(select(simd, evens, even >> 1, odd), high, at);
        }
    }
    stray.simd_eq(0).all_true()
}

/// The values of any symbols, from their `difference` to a record of zeros. A byte that is no symbol in a
/// cell, or that differs outside the cells, leaves bits in `stray`.
#[inline(always)]
fn decode<S: Simd, const BITS: usize>(
    format: &Format,
    difference: S::u8s,
    cells: S::u8s,
    stray: &mut Bits<S>,
) -> Bits<S> {
    let (mut values, mut nearest) = (difference.min(1), difference);
    for value in 1..1 << BITS {
        let rest = difference ^ cells & format.difference_of(value);
        nearest = nearest.min(rest);
        if value > 1 && format.difference_of(value) != 0 {
            values = rest.simd_eq(0).select(cells & value, values);
        }
    }
    *stray |= Bits::<S>::from_bytes(nearest);
    Bits::<S>::from_bytes(values)
}

/// Transposes a merged run: each byte of a record that is a cell becomes that cell's plane. With no `fields`,
/// every byte is a cell.
#[inline(always)]
fn records_to_planes<S: Simd>(
    simd: S,
    merged: &[u8],
    stride: usize,
    fields: Option<&[Field]>,
    planes: &mut [Plane],
) {
    for start in (0..stride).step_by(STRIP) {
        for part in 0..Plane::parts(simd) {
            let records = &merged[part * S::u8s::LEN * stride + start..];
            let columns = transposed(simd, read_squares(simd, records, stride));
            for index in 0..STRIP {
                let at = start + index;
                let place = match fields.map(|fields| fields.get(at)) {
                    None if at < stride => at,
                    Some(Some(&Field::Cell(place))) => place.into(),
                    _ => continue,
                };
                planes[place].store(simd, part, Bits::<S>::from_bytes(columns[index]));
            }
        }
    }
}

/// The first 16 bytes of as many records as a vector has bytes. Each 16-byte lane gets a square of 16 records.
#[inline(always)]
#[expect(unsafe_code, reason = "a bounds check for each load takes as long as the transposition")]
fn read_squares<S: Simd>(simd: S, records: &[u8], stride: usize) -> [S::u8s; STRIP] {
    let last = (S::u8s::LEN - 1).checked_mul(stride).expect("a record is short");
    assert!(records[last..].len() >= STRIP);
    let mut rows = [S::u8s::splat(simd, 0); STRIP];
    for (index, row) in rows.iter_mut().enumerate() {
        let mut lanes = [u8x16::splat(simd, 0); 4];
        for (square, lane) in lanes.iter_mut().enumerate().take(S::u8s::LEN / STRIP) {
            let at = (square * STRIP + index) * stride;
            // SAFETY: `at` is at most `last`, and there are `STRIP` bytes from there on.
            *lane = u8x16::from_slice(simd, unsafe { records.get_unchecked(at..at + STRIP) });
        }
        *row = from_lanes(simd, lanes);
    }
    rows
}

/// Transposes the 16×16 bytes in each lane.
#[inline(always)]
fn transposed<S: Simd>(simd: S, rows: [S::u8s; STRIP]) -> [S::u8s; STRIP] {
    transposed_by(
        rows,
        #[inline(always)]
        |a, b| interleave_in_lanes(simd, a, b),
    )
}

/// The low plane and the high plane of one cell, from its value on each board of a full block. `None` if
/// any is above `top`, which is 0, 1 or 3.
#[inline(always)]
pub(crate) fn slice_cell(values: &[u8], top: u8) -> Option<[Plane; 2]> {
    let (mut low, mut high, mut seen) = (Plane::ZERO, Plane::ZERO, [0; RUN]);
    for (run, values) in values[..BOARDS].as_chunks::<RUN>().0.iter().enumerate() {
        for board in 0..RUN {
            low.0[board] |= (values[board] & 1) << run;
            high.0[board] |= (values[board] >> 1 & 1) << run;
            seen[board] |= values[board] & !top;
        }
    }
    (seen == [0; RUN]).then_some([low, high])
}

/// The inverse of [`slice`], for records of a byte a value.
pub(crate) fn unslice(cpu: Cpu, bits: usize, planes: &[Plane], records: &mut [u8]) {
    let stride = planes.len() / bits;
    let (len, count) = (RUN * stride, records.len() / stride);
    with_merged(records.as_ptr(), stride, |mut merged| {
        dispatch!(cpu, simd => {
            for (merged, planes) in merged.iter_mut().zip(planes.chunks(stride)) {
                planes_to_records(simd, planes, merged);
            }
            for run in 0..count.div_ceil(RUN) {
                let records = &mut records[start_of(run, count) * stride..][..len];
                unmerge(simd, &merged, bits, run as u32, records);
            }
        })
    });
}

#[inline(always)]
fn planes_to_records<S: Simd>(simd: S, planes: &[Plane], merged: &mut [u8]) {
    let stride = planes.len();
    // A short last strip spills into the start of the next record, so that start is written after it.
    for start in (0..stride).step_by(STRIP).rev() {
        for part in 0..Plane::parts(simd) {
            let mut columns = [S::u8s::splat(simd, 0); STRIP];
            for (index, column) in columns.iter_mut().enumerate() {
                *column = planes[(start + index).min(stride - 1)].load(simd, part).to_bytes();
            }
            let rows = transposed(simd, columns);
            for lane in 0..S::u8s::LEN / STRIP {
                let first = part * S::u8s::LEN + lane * STRIP;
                for (record, row) in (first..).zip(&rows) {
                    merged[record * stride + start..][..STRIP]
                        .copy_from_slice(&row.as_slice()[lane * STRIP..][..STRIP]);
                }
            }
        }
    }
}

/// Takes one run of records out of the merged ones.
#[inline(always)]
fn unmerge<S: Simd>(
    simd: S,
    [low, high]: &[&mut [u8]; 2],
    bits: usize,
    run: u32,
    records: &mut [u8],
) {
    let ones = splat(simd, 0x0101_0101);
    let (low, high) = (&low[..records.len()], &high[..records.len()]);
    for at in (0..records.len()).step_by(S::u8s::LEN) {
        let mut values = load(simd, low, at) >> run & ones;
        if bits == 2 {
            values |= (load(simd, high, at) >> run & ones) << 1;
        }
        store::<S>(values, records, at);
    }
}

/// A byte for each board of a block: its minimum plus one, or 0 if it is unsolvable.
#[repr(align(64))]
pub(crate) struct Minima([u8; BOARDS]);

impl Minima {
    pub(crate) const NONE: Self = Self([0; BOARDS]);

    /// Takes one part of the minima, as binary digits. They must be below 255.
    #[inline(always)]
    pub(crate) fn set<S: Simd>(
        &mut self,
        simd: S,
        part: usize,
        digits: &[Bits<S>],
        unsolvable: Bits<S>,
    ) {
        let mut rows = [unsolvable; 8];
        for (row, &digit) in rows.iter_mut().zip(digits) {
            *row |= digit;
        }
        // Transpose the 8×8 bits in each byte position, by swapping ever larger off-diagonal blocks.
        for (gap, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
            for pair in 0..4 {
                let top = pair / gap * 2 * gap + pair % gap;
                let (upper, lower, mask) = (rows[top], rows[top + gap], splat(simd, mask));
                rows[top] = select(simd, mask, upper, lower << gap as u32);
                rows[top + gap] = select(simd, mask, upper >> gap as u32, lower);
            }
        }
        // An unsolvable board has all ones, which wraps to 0.
        for (run, row) in rows.iter().enumerate() {
            let at = run * RUN + part * S::u8s::LEN % RUN;
            store::<S>(Bits::<S>::from_bytes(row.to_bytes() + 1), &mut self.0, at);
        }
    }

    /// Writes the count of each board of the block.
    #[inline(always)]
    pub(crate) fn write(&self, counts: &mut [Count]) {
        let (len, whole) = (counts.len(), counts.len() / RUN * RUN);
        widen(&self.0[..whole], &mut counts[..whole]);
        if whole < len {
            widen(&self.0[whole..whole + RUN], &mut counts[len - RUN..]);
        }
    }
}

#[inline(always)]
fn widen(minima: &[u8], counts: &mut [Count]) {
    for (count, &minimum) in counts.iter_mut().zip(minima) {
        *count = Count::from_wide_lane(u64::from(minimum).wrapping_sub(1));
    }
}
