//! Which symbols a board may use, and the value of each.
//!
//! Cells are numbers, symbols that the user has named, or one of a few well-known pairs such as
//! `O#`. If the text does not say which symbol is lit, that is an error.

use std::fmt;

use unicode_segmentation::UnicodeSegmentation;

use crate::model::{Layout, States, excerpt, fail};
use crate::{Error, Result};

/// One cell, as it was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Number(u8),
    Symbol(char),
    Hole,
    /// In a target: any value will do.
    Any,
}

impl Cell {
    pub(crate) fn symbol(self) -> Option<char> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "`{number}`"),
            Self::Symbol(symbol) if symbol.is_control() => {
                write!(f, "`{}`", symbol.escape_default())
            }
            Self::Symbol(symbol) => write!(f, "`{}`", excerpt(&symbol.to_string())),
            Self::Hole => f.write_str("`_`"),
            Self::Any => f.write_str("`?`"),
        }
    }
}

/// The well-known pairs of symbols, as (lit, dark), in upper case.
const PAIRS: [(char, char); 7] =
    [('O', '#'), ('#', '.'), ('*', '.'), ('X', '.'), ('O', '.'), ('X', '-'), ('■', '□')];
/// Pairs that people use both ways round.
const AMBIGUOUS: [(char, char); 2] = [('X', 'O'), ('B', 'W')];

/// Whether the symbols all belong to one pair.
fn share_a_pair(symbols: impl Iterator<Item = char> + Clone) -> bool {
    let holds =
        |&(a, b): &(char, char)| symbols.clone().all(|c| [a, b].contains(&c.to_ascii_uppercase()));
    PAIRS.iter().chain(&AMBIGUOUS).any(holds)
}

fn symbols(cells: &[Cell]) -> impl Iterator<Item = char> + Clone + '_ {
    cells.iter().filter_map(|cell| cell.symbol())
}

/// Whether a character is a variation selector or a keycap, which only changes how the one before
/// it is drawn.
pub(crate) fn is_presentation(c: char) -> bool {
    matches!(c, '\u{fe0e}' | '\u{fe0f}' | '\u{20e3}')
}

/// Normalises a setting's string of symbols. Fails if a symbol takes more than one `char`.
pub(crate) fn named(text: &str) -> Result<String> {
    let symbols = text.replace(is_presentation, "");
    if let Some(long) = symbols.graphemes(true).find(|symbol| symbol.chars().nth(1).is_some()) {
        fail!(Invalid, "`{}` is made of several characters; use a simpler symbol", excerpt(long));
    }
    Ok(symbols)
}

/// Normalises the `states` setting: a string of symbols, or words with commas between them.
pub(crate) fn states(text: &str) -> Result<String> {
    if text.contains(',') { Ok(text.replace(is_presentation, "")) } else { named(text) }
}

/// What earlier boards of the same input have shown about its symbols.
///
/// A board whose symbols are all in the legend is read by it, and changes nothing here. Templates
/// match only such boards, so this stays right when the parser does not see them.
#[derive(Default)]
pub(crate) struct SymbolMemory {
    /// The symbols of the last board that introduced a new one, with their values.
    pub(crate) legend: Vec<(char, u8)>,
    /// Whether `#` is lit.
    is_hash_lit: Option<bool>,
}

/// The symbols that the settings allow.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alphabet {
    pub(crate) modulus: u8,
    /// The symbol of each state, if the user named them.
    pub(crate) states: Option<Vec<char>>,
    /// The symbols of a lit cell, if the user named those.
    pub(crate) on: Option<Vec<char>>,
    /// The name of each state, if some name is longer than one character. Each is parsed as its
    /// number.
    pub(crate) words: Option<Vec<String>>,
    /// Whether `?` may stand for any value.
    pub(crate) has_any: bool,
    /// Whether the cells are those of a mask or a stencil, and not states.
    pub(crate) is_mask: bool,
    /// Whether the settings say where the holes are.
    pub(crate) has_shape: bool,
}

impl Alphabet {
    /// For masks and stencils, which have no modulus: a cell is any digit.
    pub(crate) fn digits() -> Self {
        Self { is_mask: true, has_shape: true, ..Self::plain(10) }
    }

    /// The built-in symbols for a modulus.
    pub(crate) fn plain(modulus: u8) -> Self {
        Self { modulus, ..Self::default() }
    }

    /// The alphabet of a puzzle with this modulus, and perhaps with names for its states.
    pub(crate) fn new(modulus: u8, names: Option<&States>) -> Self {
        let states = names.and_then(States::symbols);
        let words = names.filter(|_| states.is_none()).map(|names| names.0.clone());
        Self { states, words, ..Self::plain(modulus) }
    }

    /// The state that a word names. The other letter case will do, unless both are named.
    pub(crate) fn find_word(&self, token: &str) -> Option<Cell> {
        let words = self.words.as_ref()?;
        let exact = words.iter().position(|word| word == token);
        let loose = || words.iter().position(|word| word.to_lowercase() == token.to_lowercase());
        exact.or_else(loose).map(|index| Cell::Number(index as u8))
    }

    /// Whether the user named the symbols, so that letters are never words.
    pub(crate) fn is_custom(&self) -> bool {
        self.states.is_some() || self.on.is_some() || self.words.is_some()
    }

    /// Whether a character is a symbol that the settings name, or else one of the usual pairs.
    pub(crate) fn names(&self, symbol: char) -> bool {
        match self.states.as_ref().or(self.on.as_ref()) {
            Some(named) => Self::find(named, symbol).is_some(),
            None => matches!(symbol.to_ascii_uppercase(), 'O' | 'X' | 'B' | 'W'),
        }
    }

    /// Whether digits are numbers, not symbols that the user named.
    pub(crate) fn has_numbers(&self) -> bool {
        self.words.is_none()
            && !self.states.iter().chain(&self.on).flatten().any(char::is_ascii_digit)
    }

    /// Whether a cell may take more than one digit.
    pub(crate) fn is_multidigit(&self) -> bool {
        self.modulus > 10 && self.has_numbers()
    }

    /// The cell that one character stands for. It may be one that no board can have.
    pub(crate) fn cell(&self, symbol: char) -> Cell {
        match symbol {
            '_' => Cell::Hole,
            '?' if self.has_any
                && !self.states.iter().chain(&self.on).flatten().any(|&c| c == '?') =>
            {
                Cell::Any
            }
            '0'..='9' if self.has_numbers() => Cell::Number(symbol as u8 - b'0'),
            '０'..='９' if self.has_numbers() => {
                Cell::Number((symbol as u32 - '０' as u32) as u8)
            }
            _ => Cell::Symbol(symbol),
        }
    }

    /// The index of `symbol` in `named`. The other letter case will do, unless both are named.
    fn find(named: &[char], symbol: char) -> Option<usize> {
        let exact = named.iter().position(|&other| other == symbol);
        exact.or_else(|| named.iter().position(|other| other.eq_ignore_ascii_case(&symbol)))
    }

    /// Checks that some cells can share a board.
    pub(crate) fn admit_all(&self, cells: &[Cell]) -> Result<()> {
        let mut seen = Vec::new();
        for (index, &cell) in cells.iter().enumerate() {
            if !seen.contains(&cell) {
                self.admit(&seen, cell)
                    .map_err(|error| error.within(&format!("cell {}", index + 1)))?;
                seen.push(cell);
            }
        }
        Ok(())
    }

    /// Whether a cell is one that boards can have.
    fn has(&self, cell: Cell) -> bool {
        match (cell, &self.states) {
            (Cell::Symbol(symbol), Some(states)) => Self::find(states, symbol).is_some(),
            (Cell::Symbol(symbol), None) if self.on.is_none() => share_a_pair([symbol].into_iter()),
            (Cell::Symbol(symbol), None) => {
                !symbol.is_control() && symbol != char::REPLACEMENT_CHARACTER
            }
            _ => true,
        }
    }

    /// The first of the cells `seen` that cannot share a board with a new one.
    fn clash(&self, seen: &[Cell], new: Cell) -> Option<Cell> {
        seen.iter().copied().find(|&old| match (old, new, &self.on) {
            (Cell::Number(_), Cell::Symbol(_), _) | (Cell::Symbol(_), Cell::Number(_), _) => true,
            (Cell::Symbol(a), Cell::Symbol(b), Some(on)) => {
                Self::find(on, a).or(Self::find(on, b)).is_none() && !a.eq_ignore_ascii_case(&b)
            }
            (Cell::Symbol(_), Cell::Symbol(b), None) => {
                self.states.is_none() && !share_a_pair(symbols(seen).chain([b]))
            }
            _ => false,
        })
    }

    /// Whether a new cell can share a board with those `seen`.
    pub(crate) fn admits(&self, seen: &[Cell], new: Cell) -> bool {
        self.clash(seen, new).is_none() && self.has(new)
    }

    /// Like [`Self::admits`], but with an error that says what to do.
    pub(crate) fn admit(&self, seen: &[Cell], new: Cell) -> Result<()> {
        let cause = match (self.has(new), self.clash(seen, new), &self.states) {
            (true, None, _) => return Ok(()),
            (true, Some(old), _) => {
                let [a, b] = [old, new].map(|cell| cell.to_string().replace('`', ""));
                format!(
                    "it does not go with {old}; if those are the two states, name them dark first, as ⟨states={a}{b}⟩ or ⟨states={b}{a}⟩"
                )
            }
            _ if new == Cell::Symbol(char::REPLACEMENT_CHARACTER) => "save the file as UTF-8".into(),
            (_, _, Some(states)) => format!("it is not one of ⟨states={}⟩", excerpt(&String::from_iter(states))),
            _ => "type cells as 1/0, O/#, #/., */., X/. or x/-, or name your symbols with ⟨on⟩ or ⟨states⟩".into(),
        };
        fail!(Invalid, "stray character {new}: {cause}")
    }

    /// The value of each distinct cell of a whole board. An error comes with the index of the cell
    /// to blame.
    pub(crate) fn values(
        &self,
        seen: &[Cell],
        layout: Layout,
        memory: &mut SymbolMemory,
    ) -> Result<Vec<u8>, (usize, Error)> {
        let too_large =
            |cell: &Cell| matches!(cell, Cell::Number(number) if *number >= self.modulus);
        if let Some(index) = seen.iter().position(too_large) {
            return Err((index, self.out_of_range(seen, seen[index], layout)));
        }
        let known = |memory: &SymbolMemory, symbol: char| {
            memory.legend.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
        };
        if self.states.is_none() && symbols(seen).any(|symbol| known(memory, symbol).is_none()) {
            let lit = self.lit(seen, layout, memory).map_err(|error| (0, error))?;
            memory.legend = symbols(seen).map(|c| (c, lit.contains(&c).into())).collect();
        }
        let is_only_lit =
            symbols(seen).next().is_some() && memory.legend.iter().all(|entry| entry.1 == 1);
        if let Some(index) = seen.iter().position(|&cell| cell == Cell::Hole)
            && (is_only_lit && self.states.is_none() && !self.has_shape)
        {
            let message = "`_` could be a dark cell or a hole; for the first, type . there; for the second, give ⟨shape⟩, or type 1 for each lit cell";
            return Err((index, Error::invalid(message)));
        }
        let value = |cell: &Cell| match (*cell, &self.states) {
            (Cell::Number(number), _) => number,
            (Cell::Symbol(symbol), Some(states)) => Self::find(states, symbol).unwrap_or(0) as u8,
            (Cell::Symbol(symbol), None) => known(memory, symbol).unwrap_or(0),
            (Cell::Hole | Cell::Any, _) => 0,
        };
        Ok(seen.iter().map(value).collect())
    }

    /// Which of a board's symbols are lit.
    fn lit(&self, seen: &[Cell], layout: Layout, memory: &mut SymbolMemory) -> Result<Vec<char>> {
        if let Some(on) = &self.on {
            let exact: Vec<char> = symbols(seen).filter(|symbol| on.contains(symbol)).collect();
            let loose: Vec<char> =
                symbols(seen).filter(|&symbol| Self::find(on, symbol).is_some()).collect();
            // In a board of only `X` and `x`, the case is what tells on from off.
            return Ok(if loose.len() == symbols(seen).count() && !exact.is_empty() {
                exact
            } else {
                loose
            });
        }
        let mut upper = symbols(seen).map(|symbol| symbol.to_ascii_uppercase());
        let Some(a) = upper.next() else { return Ok(Vec::new()) };
        let b = upper.find(|&b| b != a).unwrap_or(a);
        let on = match (a, b, memory.is_hash_lit) {
            ('#', '#', Some(lit)) => lit.then_some('#'),
            ('#', '#', None) if layout == (Layout::Grid { rows: 10, cols: 10 }) => {
                // Baekjoon problem 14939, whose boards are 10x10, defines `#` as dark.
                memory.is_hash_lit = Some(false);
                None
            }
            ('#', '#', None) => {
                fail!(
                    Invalid,
                    "a board of only `#` could be lit or dark; add ⟨on=#⟩ if lit, or ⟨on=O⟩ if dark"
                )
            }
            _ => {
                let fits =
                    |&&(on, off): &&(char, char)| [a, b].iter().all(|c| [on, off].contains(c));
                let Some(&(on, off)) = PAIRS.iter().find(fits) else {
                    let first = symbols(seen).next().unwrap_or(a);
                    fail!(
                        Invalid,
                        "these symbols do not say which is lit; name it with ⟨on⟩, as in ⟨on={first}⟩"
                    );
                };
                // A board of only `O` or only `.` hints at `#`, but overrules nothing.
                if (on == '#' || off == '#') && (a != b || memory.is_hash_lit.is_none()) {
                    memory.is_hash_lit = Some(on == '#');
                }
                Some(on)
            }
        };
        Ok(symbols(seen).filter(|symbol| Some(symbol.to_ascii_uppercase()) == on).collect())
    }

    /// The error for a number that is not below the modulus, with the settings that would allow it.
    fn out_of_range(&self, seen: &[Cell], cell: Cell, layout: Layout) -> Error {
        let numbers = || {
            seen.iter().filter_map(|cell| if let Cell::Number(n) = cell { Some(*n) } else { None })
        };
        let largest = numbers().max().unwrap_or(0);
        let modulus = self.modulus;
        if self.is_mask {
            return Error::invalid(format!("{cell} is too large: here, a cell is one digit"));
        }
        let mut hints =
            vec![format!("⟨mod={}⟩ or more if the states run from 0", u16::from(largest) + 1)];
        if largest <= 9 && numbers().all(|number| number > 0) {
            let states: String = (1..=largest).map(|digit| char::from(b'0' + digit)).collect();
            hints.push(format!("⟨states={states}⟩ if they run from 1"));
        }
        if numbers().all(|number| number == 0 || number == largest) && modulus == 2 {
            hints.push(match largest {
                ..10 => format!("⟨on={largest}⟩ if that is a lit cell"),
                _ => format!("⟨states=0,{largest}⟩ if that is a lit cell"),
            });
        }
        if layout == (Layout::Grid { rows: 3, cols: 3 }) && modulus != 4 {
            hints.push("⟨preset=safe⟩ for the 3x3 safe of dials 0 to 3".into());
        }
        let hints = hints.join(", or ");
        Error::invalid(format!(
            "{cell} is not a state mod {modulus}, which stops at {}; use {hints}",
            modulus - 1
        ))
    }

    /// Whether a field is one state, of a board that has the cells `seen`.
    pub(crate) fn is_state(&self, seen: &[Cell], field: &str) -> bool {
        let number = || field.parse().ok().filter(|_| self.has_numbers()).map(Cell::Number);
        match word(field, self).or_else(number) {
            Some(Cell::Number(number)) => {
                number < self.modulus && self.admits(seen, Cell::Number(0))
            }
            Some(_) => true,
            None => field.parse().is_ok_and(|symbol| self.fits(seen, symbol)),
        }
    }

    /// Whether `symbol` could be a cell of a board that has those `seen`.
    pub(crate) fn fits(&self, seen: &[Cell], symbol: char) -> bool {
        let cell = self.cell(symbol);
        let in_range = match cell {
            Cell::Number(number) => number < self.modulus,
            Cell::Symbol(_) => self.words.is_none(),
            Cell::Hole | Cell::Any => true,
        };
        in_range && self.admits(seen, cell)
    }
}

/// Words that are cells, unless the user has named others.
const WORDS: [(&str, Cell); 6] = [
    ("true", Cell::Number(1)),
    ("on", Cell::Number(1)),
    ("false", Cell::Number(0)),
    ("off", Cell::Number(0)),
    ("null", Cell::Hole),
    ("none", Cell::Hole),
];

/// The cell that a whole token stands for, if it is a word such as `true` or a float such as `1.0`.
pub(crate) fn word(token: &str, alphabet: &Alphabet) -> Option<Cell> {
    if token.len() < 2 || alphabet.is_custom() {
        return alphabet.find_word(token).or((token == "null").then_some(Cell::Hole));
    }
    if matches!(token.as_bytes(), [b'1'..=b'9', ..] | [b'0', b'.' | b'e' | b'E', ..])
        && (token.contains('.') || token.contains("e+") || token.contains("E+"))
    {
        // Digits after the point must be zeros, or a row mistyped as `1.01e2` would pass.
        let zeros = token
            .split(['e', 'E'])
            .next()?
            .split_once('.')
            .is_none_or(|parts| parts.1.bytes().all(|b| b == b'0'));
        let number: f64 = token.parse().ok().filter(|_| zeros || alphabet.is_multidigit())?;
        return (number.fract() == 0.0 && number < 255.0).then_some(Cell::Number(number as u8));
    }
    WORDS.iter().find(|word| word.0.eq_ignore_ascii_case(token)).map(|word| word.1)
}
