//! A target of several digits, which may be one value or packed cells.

use crate::text::choose::Reading;
use crate::{Board, Target};

/// The most digits of a value.
const MAX_DIGITS: usize = 3;

/// The readings of two or more digits, for a puzzle with so many places.
pub(crate) fn readings(digits: &str, modulus: u8, places: usize) -> Vec<Reading<Target>> {
    let packed: Board = digits.bytes().map(|byte| byte - b'0').collect();
    let is_zero = packed.sum() == 0;
    let value = digits.parse().ok().filter(|&value: &u8| value < modulus);
    let value = value.filter(|_| digits.len() <= MAX_DIGITS || is_zero);
    // A value that is padded with zeros is more often cells, with one too few or too many.
    let may_be_packed = digits.len() == places || digits.starts_with('0') || value.is_none();

    let mut readings = Vec::new();
    if may_be_packed && !is_zero {
        let reading = Reading::new(
            Ok(Target::Board(packed)),
            "a digit for each cell",
            "part them with commas",
        );
        readings.push(reading.with_cells(digits.len()));
    }
    readings.extend(value.map(|value| {
        let remedy =
            if digits.starts_with('0') { "drop the zeros" } else { "put a point after it" };
        Reading::new(Ok(Target::Value(value)), format!("the value {value}"), remedy)
    }));
    readings
}
