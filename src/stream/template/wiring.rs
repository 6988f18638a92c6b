//! Parses a JSON line that brings a small wiring mod 2 of its own, such as
//! `{"buttons":[[0,1],[1,2]],"board":[1,0,1]}`, straight into bit masks.
//!
//! When every line has a new wiring, building a puzzle and a solver for each would cost far more
//! than solving it.
//!
//! Only the plainest spellings are accepted. Any other is left to the reader, and so is anything
//! that the reader could refuse or take another way.

use crate::model::low_bits;

/// The most buttons, and the most cells.
const WORD_BITS: usize = 64;

/// A wiring and its board. Each mask has a bit for each cell, with the first cell lowest.
#[derive(Default)]
pub(crate) struct SmallWiring {
    buttons: Vec<u64>,
    /// The board and perhaps a target, in either order, each with its number of cells.
    states: Vec<(u64, usize)>,
}

/// Reads the JSON list at `at`, calling `item` at each item, and moves `at` past it. A comma may be
/// followed by one space.
#[inline(always)]
fn list(
    bytes: &[u8],
    at: &mut usize,
    mut item: impl FnMut(&mut usize) -> Option<()>,
) -> Option<()> {
    (*bytes.get(*at)? == b'[').then_some(())?;
    loop {
        *at += 1;
        item(at)?;
        match *bytes.get(*at)? {
            b',' => *at += usize::from(*bytes.get(*at + 1)? == b' '),
            b']' => break,
            _ => return None,
        }
    }
    *at += 1;
    Some(())
}

/// Reads a number of one or two digits.
#[inline(always)]
fn number(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let [first, second] = bytes.get(*at..)?.first_chunk()?.map(|byte| byte.wrapping_sub(b'0'));
    let has_two = (first > 0) & (second < 10);
    *at += 1 + usize::from(has_two);
    let [first, second] = [first, second].map(usize::from);
    (first < 10).then_some(if has_two { 10 * first + second } else { first })
}

impl SmallWiring {
    pub(crate) fn clear(&mut self) {
        self.buttons.clear();
        self.states.clear();
    }

    pub(crate) fn buttons(&self) -> &[u64] {
        &self.buttons
    }

    /// Reads `[[0,1],[1,2]]`, with no index twice in a list, and returns its length.
    pub(crate) fn read_buttons(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut len = 0;
        list(bytes, &mut len, |at| {
            let mut cells = 0_u64;
            list(bytes, at, |at| {
                let index = number(bytes, at).filter(|&index| index < WORD_BITS)?;
                (cells >> index & 1 == 0).then(|| cells |= 1 << index)
            })?;
            (self.buttons.len() < WORD_BITS).then(|| self.buttons.push(cells))
        })?;
        Some(len)
    }

    /// Reads `[0,1,1]`, `"011"` or `".##"`, and returns its length.
    pub(crate) fn read_state(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut lit = 0;
        let mut cells = 0;
        let mut add = |symbol: u8, [off, on]: [u8; 2]| {
            ((symbol == off) | (symbol == on) && cells < WORD_BITS).then(|| {
                lit |= u64::from(symbol == on) << cells;
                cells += 1;
            })
        };
        let mut len = 0;
        if let [b'"', text @ ..] = bytes {
            let symbols = if text.first()?.is_ascii_digit() { *b"01" } else { *b".#" };
            let inside = text.iter().take_while(|&&symbol| add(symbol, symbols).is_some()).count();
            len = (*text.get(inside)? == b'"').then_some(inside + 2)?;
        } else {
            list(bytes, &mut len, |at| add(*bytes.get(*at)?, *b"01").map(|()| *at += 1))?;
        }
        self.states.push((lit, cells));
        // The reader has other meanings for some of these. One symbol can be a value for every
        // cell, and a board of only `#` could be lit or dark. And `"01"` could be one value, padded
        // with zeros.
        let is_all_hashes = bytes[1] == b'#' && lit == low_bits(cells);
        // And `"01"` could be one value, padded.
        let is_padded = bytes.starts_with(b"\"0") && cells <= 3 && lit == 1 << (cells - 1);
        (cells > 1 && !is_all_hashes && !is_padded).then_some(len)
    }

    /// The cells that must change, or `None` if the buttons, the board and the target disagree on
    /// how many cells there are. With no target, every cell must reach `goal`.
    pub(crate) fn difference(&self, goal: u8) -> Option<u64> {
        let &(one, cells) = self.states.first()?;
        let all = low_bits(cells);
        let (other, length) = self.states.get(1).copied().unwrap_or((all * u64::from(goal), cells));
        let is_inside = self.buttons.iter().all(|&button| button & !all == 0);
        (length == cells && is_inside).then_some(one ^ other)
    }
}
