//! Translates a judge's cell symbols, such as `#` and `O`, to cell values with a lookup table.

use anyhow::{Result, bail};

/// The table's entry for ASCII white space, which is skipped.
const SPACE: u8 = u8::MAX - 1;
/// The table's entry for any other byte that is not a symbol.
const OTHER: u8 = u8::MAX;

pub struct Symbols {
    /// The symbols of states 0, 1 and so on. They are ASCII, and match in either case.
    symbols: &'static str,
    meanings: [u8; 256],
}

impl Symbols {
    pub fn new(symbols: &'static str) -> Self {
        let meaning = |byte: u8| {
            let is_space = byte.is_ascii() && char::from(byte).is_whitespace();
            let value = symbols.bytes().position(|known| known.eq_ignore_ascii_case(&byte));
            value.map_or(if is_space { SPACE } else { OTHER }, |value| value as u8)
        };
        Self { symbols, meanings: std::array::from_fn(|byte| meaning(byte as u8)) }
    }

    /// Appends the cells of a text, and returns how many.
    #[inline(always)]
    pub fn read(&self, text: &str, cells: &mut Vec<u8>) -> Result<usize> {
        let before = cells.len();
        for (at, byte) in text.bytes().enumerate() {
            match self.meanings[usize::from(byte)] {
                SPACE => {}
                OTHER => self.check_space(text, at)?,
                value => cells.push(value),
            }
        }
        Ok(cells.len() - before)
    }

    /// Fails if the character at byte `at` is not Unicode white space. A UTF-8 continuation byte
    /// passes, since its character was checked at its first byte.
    #[cold]
    fn check_space(&self, text: &str, at: usize) -> Result<()> {
        match text.get(at..).and_then(|rest| rest.chars().next()) {
            Some(symbol) if !symbol.is_whitespace() => {
                bail!("stray character {symbol:?}; cells are one of {}", self.symbols)
            }
            _ => Ok(()),
        }
    }
}
