//! Parses a board that is given as the names of its lit cells.

use std::collections::HashMap;

use crate::model::{excerpt, fail, printable};
use crate::text::lex::tokens::{is_digits, words};
use crate::{Board, Puzzle, Result};

impl Puzzle {
    /// The board with the named cells at state 1, and the others at 0. The [names](Self::cell_name)
    /// are separated by commas or spaces.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 3)?;
    /// assert_eq!(puzzle.lit("r1c2, r2c3")?, puzzle.parse("010/001")?);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn lit(&self, names: &str) -> Result<Board> {
        let listed = 0..if self.is_list() { self.places() } else { 0 };
        let listed: HashMap<String, usize> =
            listed.map(|place| (self.cell_name(place), place)).collect();
        let mut board = Board::filled(self.places(), 0);
        for name in words(names) {
            let found = if self.is_list() {
                listed.get(&printable(name)).copied()
            } else {
                self.on_grid(name)
            };
            let name = excerpt(name);
            match found {
                None => {
                    let [first, last] =
                        [0, self.places() - 1].map(|place| excerpt(&self.cell_name(place)));
                    fail!(
                        Invalid,
                        "⟨lit⟩: there is no cell `{name}`; the cells run from `{first}` to `{last}`"
                    )
                }
                Some(place) if !self.has_cell(place) => fail!(Invalid, "⟨lit⟩: `{name}` is a hole"),
                Some(place) if board.at(place) == 1 => {
                    fail!(Invalid, "⟨lit⟩: `{name}` is named twice")
                }
                Some(place) => board.set(place, 1),
            }
        }
        Ok(board)
    }

    /// The place of a name such as `r2c3`.
    fn on_grid(&self, name: &str) -> Option<usize> {
        let index = |number: &str| {
            number.parse::<usize>().ok().filter(|_| is_digits(number))?.checked_sub(1)
        };
        let (row, col) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
        let row = index(row).filter(|&row| row < self.layout().rows())?;
        self.layout().row(row).nth(index(col)?)
    }
}
