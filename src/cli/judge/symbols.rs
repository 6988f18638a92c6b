//! From a judge's symbols to the values of cells.

use anyhow::{Result, bail};

/// What a byte means if it is no symbol.
const SPACE: u8 = u8::MAX - 1;
const OTHER: u8 = u8::MAX;

pub struct Symbols {
    /// Those of states 0, 1, and so on. They are ASCII, and either case will do.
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

    /// Refuses the character that starts at a byte, if one does, unless it is a space.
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
