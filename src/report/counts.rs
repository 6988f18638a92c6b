//! Fast decimal output, for millions of counts a second.
//!
//! A count below 1000 is looked up in a table of finished lines. Each line is stored as four bytes
//! whatever its length, and the next one overwrites the excess, so the loop has no branch.

use std::io::Write;

use crate::{Count, Result};

/// A [`Numeral`] holds numbers below this: seven digits and an ending.
const MAX_NUMERAL: u64 = 10_000_000;

/// The text of a number followed by one more byte, such as a comma, and the length of both.
pub(super) type Numeral = ([u8; 8], usize);

/// Builds the text in a register, from the last byte to the first.
pub(super) fn numeral(number: i64, ending: u8) -> Numeral {
    let (mut text, mut len) = (u64::from(ending), 1);
    let mut rest = number.unsigned_abs();
    while rest > 0 || len == 1 {
        (text, len, rest) = (text << 8 | (u64::from(b'0') + rest % 10), len + 1, rest / 10);
    }
    if number < 0 {
        (text, len) = (text << 8 | u64::from(b'-'), len + 1);
    }
    debug_assert!(len <= 8, "a count in a lane has few digits");
    (text.to_le_bytes(), len)
}

/// Appends the first `len` bytes. Copying all `N` and truncating is quicker than a copy of varying
/// length.
#[inline(always)]
pub(super) fn append<const N: usize>(text: &mut Vec<u8>, (bytes, len): ([u8; N], usize)) {
    text.extend_from_slice(&bytes);
    text.truncate(text.len() - (N - len));
}

/// Appends a number of any size, and then the byte `ending`.
#[inline(always)]
pub(super) fn append_number(text: &mut Vec<u8>, number: u64, ending: u8) {
    #[inline(never)]
    fn append_long(text: &mut Vec<u8>, number: u64, ending: u8) {
        write!(text, "{number}{}", char::from(ending)).expect("memory takes any write");
    }

    if number < MAX_NUMERAL {
        append(text, numeral(number as i64, ending));
    } else {
        append_long(text, number, ending);
    }
}

#[inline(always)]
fn write_count(count: Count, ending: u8, text: &mut Vec<u8>) -> Result<()> {
    match count.minimum() {
        Some(minimum) => append_number(text, minimum, ending),
        None => write!(text, "{count}{}", char::from(ending))?,
    }
    Ok(())
}

/// Like [`write_counts`], but each line starts with the number of cells that stay wrong.
pub(crate) fn write_closest(left: &[Count], counts: &[Count], text: &mut Vec<u8>) -> Result<u64> {
    for (&left, &count) in left.iter().zip(counts) {
        write_count(left, b' ', text)?;
        write_count(count, b'\n', text)?;
    }
    Ok(counts.iter().filter(|count| count.is_bound()).count() as u64)
}

/// Appends a line for each count, and returns how many are bounds.
pub(crate) fn write_counts(counts: &[Count], text: &mut Vec<u8>) -> Result<u64> {
    /// The line and its length for each minimum below 1000. The last entry is for `-1`.
    static LINES: [([u8; 4], u8); 1001] = {
        let mut lines = [(*b"-1\n\0", 3); 1001];
        let mut count = 0;
        while count < 1000 {
            let digits = [
                b'0' + (count / 100) as u8,
                b'0' + (count / 10 % 10) as u8,
                b'0' + (count % 10) as u8,
                b'\n',
            ];
            let zeros = (count < 100) as u32 + (count < 10) as u32;
            lines[count] =
                ((u32::from_le_bytes(digits) >> (8 * zeros)).to_le_bytes(), 4 - zeros as u8);
            count += 1;
        }
        lines
    };
    let mut bounds = 0;
    for counts in counts.chunks(256) {
        // Assume that the table has every count of this chunk, and redo the chunk if it does not.
        let (mut lines, mut len, mut short) = ([0; 1024 + 4], 0, true);
        for &count in counts {
            let index = count.minimum().map_or(1000, |minimum| minimum.min(1000));
            short &= (index < 1000) | (count == Count::default());
            let (line, line_len) = LINES[index as usize];
            lines[len % 1024..][..4].copy_from_slice(&line);
            len += usize::from(line_len);
        }
        if short {
            text.extend_from_slice(&lines[..len]);
        } else {
            counts.iter().try_for_each(|&count| write_count(count, b'\n', text))?;
            bounds += counts.iter().filter(|count| count.is_bound()).count() as u64;
        }
    }
    Ok(bounds)
}
