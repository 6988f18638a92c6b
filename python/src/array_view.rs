//! Reads a NumPy array in place, whatever its dtype, order and strides, and narrows its items to
//! bytes. All of the package's `unsafe` code is here.
#![allow(
    unsafe_code,
    reason = "the safe views want one type and aligned strides, and take as long as a solve"
)]

use std::marker::PhantomData;
use std::ops::{BitOrAssign, Range};

use fearless_simd::{Level, dispatch};
use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::prelude::*;
use numpy::{PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Stands for a value that does not fit in a byte. No puzzle has this state, so the library reports
/// an error.
const INVALID: u8 = u8::MAX;

/// An axis's length, and its stride in bytes.
type Axis = (usize, isize);
/// Copies the items along three axes into bytes, with the last axis varying fastest.
type Narrow = unsafe fn(*const u8, [Axis; 3], &mut [u8]);

/// An array's item type. Every bit pattern must be a valid value of it.
trait Number: Copy {
    type Bits: Copy + Default + BitOrAssign + Into<u64>;

    /// Returns the value if it is an integer from 0 to 255, and otherwise something above 255.
    fn bits(self) -> Self::Bits;
}

/// NumPy's `bool`. Any byte but 0 is true.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Bool(u8);

macro_rules! numbers {
    ($($type:ty => $bits:ty: |$value:ident| $of:expr;)*) => {$(
        impl Number for $type {
            type Bits = $bits;

            #[inline(always)]
            fn bits(self) -> $bits {
                let $value = self;
                $of
            }
        }
    )*};
}

/// Converts a float to an integer by the magic-number trick, which vectorises. Adding 2^23 to an
/// `f32`, or 2^52 to an `f64`, leaves a small integer in the low bits of the mantissa. A value with a
/// fraction does not survive subtracting that again, and gets bit 8 set.
macro_rules! float_bits {
    ($value:ident, $power:expr) => {{
        let sum = $value + $power;
        sum.to_bits() ^ $power.to_bits() | if sum - $power == $value { 0 } else { 256 }
    }};
}

// A negative number is large when it is read as unsigned, so wider signed types need no entry.
numbers! {
    Bool => u8: |value| value.0.min(1);
    u8 => u8: |value| value;
    i8 => u16: |value| value as u16;
    u16 => u16: |value| value;
    u32 => u32: |value| value;
    u64 => u64: |value| value;
    f32 => u32: |value| float_bits!(value, 8_388_608_f32);
    f64 => u64: |value| float_bits!(value, 4_503_599_627_370_496_f64);
}

/// Fills `line` with the low byte of each item, and returns whether every item fitted in a byte.
///
/// # Safety
///
/// Each item must be readable.
#[inline(always)]
unsafe fn narrow_line<T: Number>(start: *const u8, stride: isize, line: &mut [u8]) -> bool {
    let mut any = T::Bits::default();
    for (at, byte) in line.iter_mut().enumerate() {
        // SAFETY: the caller's promise.
        let bits =
            unsafe { start.offset(at as isize * stride).cast::<T>().read_unaligned() }.bits();
        any |= bits;
        *byte = bits.into() as u8;
    }
    any.into() < 256
}

/// The [`Narrow`] function for items of type `T`.
///
/// # Safety
///
/// Every item of the axes must be readable.
unsafe fn narrow<T: Number>(start: *const u8, axes: [Axis; 3], out: &mut [u8]) {
    let [(_, outer), (middles, middle), (len, inner)] = axes;
    let size = size_of::<T>() as isize;
    let mut are_bytes = true;
    dispatch!(Level::new(), _simd => for (index, line) in out.chunks_exact_mut(len).enumerate() {
        let offset = (index / middles) as isize * outer + (index % middles) as isize * middle;
        let start = start.wrapping_offset(offset);
        // SAFETY: the caller's promise. A constant stride lets the loop be vectorised.
        are_bytes &= unsafe {
            match inner == size {
                true => narrow_line::<T>(start, size_of::<T>() as isize, line),
                false => narrow_line::<T>(start, inner, line),
            }
        };
    });
    if !are_bytes {
        out.fill(INVALID);
    }
}

/// A view of an array as a sequence of records, each of which is a board or a board's presses.
#[derive(Clone, Copy)]
pub struct ArrayView<'a> {
    start: *const u8,
    /// The axes of records, rows and columns. One that the array lacks has length 1.
    axes: [Axis; 3],
    narrow: Narrow,
    /// Whether the dtype is `uint8`, so that contiguous items need no copy.
    are_bytes: bool,
    array: PhantomData<&'a [u8]>,
}

// SAFETY: it only reads, and the array outlives it. As with NumPy's own loops that release the GIL, a program
// must not change the array meanwhile.
unsafe impl Send for ArrayView<'_> {}
// SAFETY: as above.
unsafe impl Sync for ArrayView<'_> {}

impl<'a> ArrayView<'a> {
    /// If `many` is set, the first axis counts records; otherwise the array is one record. Returns
    /// `None` for an unsupported dtype or number of dimensions.
    pub fn new(array: &'a Bound<PyUntypedArray>, many: bool) -> Option<Self> {
        let dtype = array.dtype();
        let (kind, size) = (dtype.kind(), dtype.itemsize());
        let narrow: Narrow = match (kind, size) {
            _ if dtype.is_native_byteorder() == Some(false) => return None,
            (b'b', 1) => narrow::<Bool>,
            (b'u', 1) => narrow::<u8>,
            (b'i', 1) => narrow::<i8>,
            (b'i' | b'u', 2) => narrow::<u16>,
            (b'i' | b'u', 4) => narrow::<u32>,
            (b'i' | b'u', 8) => narrow::<u64>,
            (b'f', 4) => narrow::<f32>,
            (b'f', 8) => narrow::<f64>,
            _ => return None,
        };
        let axis = |index: usize| (array.shape()[index], array.strides()[index]);
        let axes = match (many, array.ndim()) {
            (false, 1) => [(1, 0), (1, 0), axis(0)],
            (false, 2) => [(1, 0), axis(0), axis(1)],
            (true, 2) => [axis(0), (1, 0), axis(1)],
            (true, 3) => [axis(0), axis(1), axis(2)],
            _ => return None,
        };
        // SAFETY: the pointer is to a live array.
        let start =
            unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.cast_const().cast();
        Some(Self { start, axes, narrow, are_bytes: size == 1 && kind == b'u', array: PhantomData })
    }

    /// A view of an array that must have `count` records of `len` values each.
    pub fn many(array: &'a Bound<PyUntypedArray>, count: usize, len: usize) -> PyResult<Self> {
        let fits = |numbers: &Self| (numbers.axes[0].0, numbers.len()) == (count, len);
        let error = || PyValueError::new_err("the array has an unusual type, or the wrong shape");
        Self::new(array, true).filter(fits).ok_or_else(error)
    }

    /// The number of values in one record.
    pub fn len(&self) -> usize {
        self.axes[1].0 * self.axes[2].0
    }

    /// Whether [`Self::by_places`] is the quicker way to read it, as in Fortran order.
    pub fn is_transposed(&self) -> bool {
        let [(_, records), _, (_, columns)] = self.axes;
        records != 0 && records.abs() < columns.abs()
    }

    /// Writes records as bytes, one after another. If any value does not fit in a byte, all of `out`
    /// becomes [`INVALID`].
    pub fn write(&self, records: Range<usize>, out: &mut [u8]) {
        let (start, axes) = self.slice(records);
        self.read(start, axes, out);
    }

    /// The bytes that [`Self::write`] would give. They are borrowed from the array if possible, and
    /// otherwise copied into `scratch`.
    pub fn by_records<'b>(&self, records: Range<usize>, scratch: &'b mut Vec<u8>) -> &'b [u8]
    where
        'a: 'b,
    {
        let len = records.len() * self.len();
        let (start, axes) = self.slice(records.clone());
        if self.are_bytes && len > 0 && merge_axes(axes)[2] == (len, 1) {
            // SAFETY: these are `len` items of the array, a byte each and side by side.
            return unsafe { std::slice::from_raw_parts(start, len) };
        }
        scratch.resize(len, 0);
        self.write(records, scratch);
        scratch
    }

    /// The transpose: the first value of every record, then the second of every record, and so on.
    pub fn by_places<'b>(&self, records: Range<usize>, scratch: &'b mut Vec<u8>) -> &'b [u8] {
        scratch.resize(records.len() * self.len(), 0);
        let (start, [records, rows, columns]) = self.slice(records);
        self.read(start, [rows, columns, records], scratch);
        scratch
    }

    /// The start and the axes of a range of records.
    fn slice(&self, records: Range<usize>) -> (*const u8, [Axis; 3]) {
        let [(count, stride), rows, columns] = self.axes;
        assert!(records.end <= count);
        let start = self.start.wrapping_offset(records.start as isize * stride);
        (start, [(records.len(), stride), rows, columns])
    }

    fn read(&self, start: *const u8, axes: [Axis; 3], out: &mut [u8]) {
        assert_eq!(out.len(), axes.iter().map(|axis| axis.0).product::<usize>());
        if !out.is_empty() {
            // SAFETY: `slice` gives only items of the array, and `out` has room for no more.
            unsafe { (self.narrow)(start, merge_axes(axes), out) }
        }
    }
}

/// Merges axes that are contiguous with the last one, so that the inner loop is as long as possible.
fn merge_axes(mut axes: [Axis; 3]) -> [Axis; 3] {
    for _ in 0..2 {
        axes = match axes {
            [outer, middle, (1, _)] => [(1, 0), outer, middle],
            [outer, (lines, gap), (len, stride)] if lines == 1 || gap == len as isize * stride => {
                [(1, 0), outer, (lines * len, stride)]
            }
            _ => axes,
        };
    }
    axes
}

/// Makes an `int64` array of the given shape by applying `number` to each byte.
pub fn int64_array<'py>(
    py: Python<'py>,
    shape: &[usize],
    bytes: &[u8],
    number: impl Fn(u8) -> i64,
) -> Bound<'py, PyArrayDyn<i64>> {
    assert_eq!(bytes.len(), shape.iter().product::<usize>());
    // SAFETY: the array is new, in C order, and each of its items is written before anyone sees it.
    unsafe {
        let array = PyArrayDyn::<i64>::new(py, shape, false);
        let items = array.data();
        bytes.iter().enumerate().for_each(|(at, &byte)| items.add(at).write(number(byte)));
        array
    }
}
