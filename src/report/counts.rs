//! Prints millions of counts a second: a table lookup and an overlapping store each.

use std::io::Write;

use crate::{Count, Result};

/// Appends a line for each count, and returns how many are bounds.
pub fn write_counts(counts: &[Count], text: &mut Vec<u8>) -> Result<u64> {
    /// The line of each minimum below 1000, and last of -1, with its length.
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
            counts.iter().try_for_each(|count| writeln!(text, "{count}"))?;
            bounds += counts.iter().filter(|count| count.is_bound()).count() as u64;
        }
    }
    Ok(bounds)
}
