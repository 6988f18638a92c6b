//! Parsed settings, from which the puzzle of each board is built.
//!
//! The settings may leave the size and the holes open. Each board then supplies its own, so one
//! input can hold many puzzles.

use super::cells::draft::{Geometry, ParsedBoard};
use super::cells::symbols::{self, Alphabet, Cell, word};
use super::formats::costs::CostsMeaning;
use super::lex::tokens::{is_digits, is_space};
use super::meaning::{self, Meaning};
use super::segment::classify::Grammar;
use crate::model::{Layout, Size, excerpt, fail};
use crate::{Board, Puzzle, PuzzleBuilder, Result, Target};

/// All that the settings say about the puzzle, and the grammar of its boards.
pub(crate) struct Context {
    builder: PuzzleBuilder,
    pub(crate) grammar: Grammar,
    /// The puzzle of the last board, which the next is likely to share.
    puzzle: Option<Puzzle>,
    /// Every meaning of the costs. The puzzle's size decides between them.
    costs: Vec<CostsMeaning>,
    /// A target of several digits, such as `12`. It is one value or a digit for each cell,
    /// depending on how many cells the puzzle has.
    target_digits: Option<String>,
    /// If the target has holes, a mask of the places that are not holes.
    target_shape: Option<Board>,
}

fn layout_size(layout: Layout) -> Size {
    match layout {
        Layout::Grid { rows, cols } => Size::Rectangle(rows, cols),
        Layout::Hex { side } | Layout::List { len: side } => Size::Side(side),
    }
}

impl Context {
    pub(super) fn new(builder: PuzzleBuilder, grammar: Grammar, costs: Vec<CostsMeaning>) -> Self {
        Self { builder, grammar, puzzle: None, costs, target_digits: None, target_shape: None }
    }

    /// Builds the puzzle now if its size is known, so that any error in the settings is reported
    /// early.
    pub(super) fn finish(mut self) -> Result<Self> {
        if self.grammar.layout.is_some() {
            self.puzzle = Some(self.build_from(self.builder.clone())?);
        }
        Ok(self)
    }

    pub(super) fn read_mask(
        &mut self,
        text: &str,
        store: fn(&mut PuzzleBuilder, Board),
    ) -> Result<()> {
        let mask = self.parse_setting(text, Alphabet::digits())?.board;
        store(&mut self.builder, mask);
        self.grammar.alphabet.has_shape = self.builder.shape.is_some();
        Ok(())
    }

    pub(super) fn read_target(&mut self, text: &str) -> Result<()> {
        self.target(text).map(|target| self.builder.target = Some(target))
    }

    /// Parses a mask or a target. If it shows a size, that is the puzzle's.
    fn parse_setting(&mut self, text: &str, alphabet: Alphabet) -> Result<ParsedBoard> {
        let parsed =
            Grammar { alphabet, allows_one_row: true, ..self.grammar.clone() }.parse(text)?;
        if !matches!(parsed.layout, Layout::Grid { rows: 1, .. }) {
            self.builder.size = Some(layout_size(parsed.layout));
            self.grammar.layout = Some(parsed.layout);
        }
        Ok(parsed)
    }

    /// Parses a target: `uniform`, one state as a word, a number or a symbol, or a whole board.
    fn target(&mut self, text: &str) -> Result<Target> {
        let alphabet = Alphabet { has_any: true, ..self.grammar.alphabet.clone() };
        let lone = text.trim_matches(is_space).replace(symbols::is_presentation, "");
        if lone.eq_ignore_ascii_case("uniform") {
            return Ok(Target::Uniform);
        }
        let digits = lone.strip_suffix('.').unwrap_or(&lone);
        if let Some(Cell::Number(value)) =
            alphabet.find_word(&lone).or_else(|| alphabet.find_word(digits))
        {
            return Ok(Target::Value(value));
        }
        if is_digits(digits)
            && alphabet.words.is_none()
            && (alphabet.has_numbers() || alphabet.states.is_none())
        {
            if digits.len() > 1 && digits == lone {
                self.target_digits = Some(lone);
                return Ok(Target::default());
            }
            let modulus = alphabet.modulus;
            let Some(value) = digits.parse().ok().filter(|&value: &u8| value < modulus) else {
                fail!(Invalid, "{} is no state mod {modulus}", excerpt(digits))
            };
            return Ok(Target::Value(value));
        }
        if lone.parse().is_ok_and(|symbol| alphabet.cell(symbol) != Cell::Any)
            || word(&lone, &alphabet).is_some()
        {
            let one = Some(Layout::List { len: 1 });
            let cell = Grammar { geometry: Geometry::List, layout: one, ..self.grammar.clone() }
                .parse(&lone)?;
            if cell.shape.is_some() {
                fail!(Invalid, "a hole is no value to reach");
            }
            return Ok(Target::Value(cell.board.at(0)));
        }
        let parsed = self.parse_setting(text, alphabet)?;
        self.target_shape = parsed.shape;
        Ok(match parsed.counted {
            Some(counted) => Target::Partial { values: parsed.board, counted },
            None => Target::Board(parsed.board),
        })
    }

    /// The puzzle, if the settings fix its size.
    pub(super) fn build(mut self) -> Result<Puzzle> {
        let puzzle = self.puzzle.take().map_or_else(|| self.builder.clone().build(), Ok)?;
        self.check_target(&puzzle).map(|()| puzzle)
    }

    /// Builds the puzzle, with the meanings of the target and of the costs that fit it.
    fn build_from(&self, mut builder: PuzzleBuilder) -> Result<Puzzle> {
        if let (Some(digits), Some(layout)) = (&self.target_digits, builder.layout()?) {
            let target = target_from_digits(digits, self.grammar.alphabet.modulus, layout.places());
            builder.target = Some(target.map_err(|error| error.about("target"))?);
        }
        let with = |costs| PuzzleBuilder { costs: Some(costs), ..builder.clone() }.build();
        let mut puzzles: Vec<Meaning<Puzzle>> =
            self.costs.iter().map(|costs| costs.and_then(with)).collect();
        meaning::narrow(&mut puzzles, |puzzle| puzzle.value.is_ok());
        let puzzle = match puzzles.iter().filter(|puzzle| puzzle.value.is_ok()).count() {
            _ if puzzles.is_empty() => builder.build()?,
            0 => puzzles.remove(0).value?,
            _ => meaning::unique(puzzles).map_err(|error| error.about("costs"))?,
        };
        // A target or costs that are given cell by cell depend on the order of the cells, as a
        // board does.
        if let Target::Board(values) | Target::Partial { values, .. } = puzzle.target() {
            puzzle.check_cell_order(Some(values))?;
        }
        if let Target::Partial { counted, .. } = puzzle.target() {
            puzzle.check_cell_order(Some(counted))?;
        }
        if let Some((wiring, costs)) =
            puzzle.wiring().zip(puzzle.costs()).filter(|_| self.builder.wired_by == Some("graph"))
        {
            wiring.check_order(|a, b| costs[a] == costs[b])?;
        }
        Ok(puzzle)
    }

    /// Fails if the target has a hole where the puzzle has a cell.
    fn check_target(&self, puzzle: &Puzzle) -> Result<()> {
        if let Some(place) = cell_in_hole(puzzle, self.target_shape.as_ref()) {
            let name = puzzle.cell_name(place);
            fail!(
                Invalid,
                "⟨target⟩ has a hole at {name}, but the puzzle has a cell there; type ? for any value"
            );
        }
        Ok(())
    }

    /// The puzzle that a board belongs to, with the board's own size and holes.
    pub(crate) fn puzzle(&mut self, parsed: &ParsedBoard) -> Result<Puzzle> {
        let shape = self.builder.shape.as_ref().or(parsed.shape.as_ref());
        let fits = |puzzle: &Puzzle| {
            puzzle.layout() == parsed.layout
                && (self.builder.shape.is_some() || puzzle.0.shape.as_ref() == shape)
        };
        let puzzle = match self.puzzle.take().filter(fits) {
            Some(puzzle) => puzzle,
            None if self.builder.wiring.is_some() && shape.is_some() => {
                fail!(Invalid, "a wiring cannot have holes")
            }
            None => {
                let size = Some(layout_size(parsed.layout));
                self.build_from(PuzzleBuilder {
                    size,
                    shape: shape.cloned(),
                    ..self.builder.clone()
                })?
            }
        };
        self.puzzle = Some(puzzle.clone());
        self.check_target(&puzzle)?;
        check(&puzzle, parsed).map(|()| puzzle)
    }
}

/// Decides whether a target of several digits is one value, or a digit for each of the `places`.
fn target_from_digits(digits: &str, modulus: u8, places: usize) -> Result<Target> {
    let packed: Board = digits.bytes().map(|byte| byte - b'0').collect();
    let value =
        digits.parse().ok().filter(|&value: &u8| value < modulus && !digits.starts_with('0'));
    match value {
        _ if packed.sum() == 0 => Ok(Target::Value(0)),
        None => Ok(Target::Board(packed)),
        Some(value) if digits.len() != places => Ok(Target::Value(value)),
        Some(value) => meaning::unique(vec![
            Meaning::new(Target::Board(packed), "a digit for each cell", "part them with commas"),
            Meaning::new(Target::Value(value), "one value", &format!("write ⟨target={value}.⟩")),
        ]),
    }
}

/// The first place where the puzzle has a cell but `shape` has a hole.
fn cell_in_hole(puzzle: &Puzzle, shape: Option<&Board>) -> Option<usize> {
    shape?.iter().enumerate().position(|(place, exists)| exists == 0 && puzzle.has_cell(place))
}

/// Checks a typed board against a puzzle's holes and the order of its cells.
fn check(puzzle: &Puzzle, parsed: &ParsedBoard) -> Result<()> {
    if let Some(place) = cell_in_hole(puzzle, parsed.shape.as_ref()) {
        fail!(
            Invalid,
            "the board has a hole at {}, but the shape has a cell there",
            puzzle.cell_name(place)
        );
    }
    puzzle.check(&parsed.board)?;
    puzzle.check_cell_order(Some(&parsed.board))
}

impl Puzzle {
    /// The grammar of this puzzle's boards.
    pub(crate) fn grammar(&self) -> Grammar {
        let geometry = match self.layout() {
            Layout::Grid { .. } => Geometry::Grid,
            Layout::Hex { .. } => Geometry::Hex,
            Layout::List { .. } => Geometry::List,
        };
        let alphabet = Alphabet::new(self.modulus(), self.0.states.as_ref());
        Grammar::new(Alphabet { has_shape: true, ..alphabet }, geometry, Some(self.layout()))
    }

    /// Reads one board of this puzzle, in any form that the command reads.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 3)?;
    /// assert_eq!(puzzle.parse("O##\n#OO")?, puzzle.parse("[[1, 0, 0], [0, 1, 1]]")?);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn parse(&self, text: &str) -> Result<Board> {
        let names = self.wiring().map_or(&[][..], |wiring| &wiring.cell_names).into();
        let parsed = Grammar { names, ..self.grammar() }.parse(text)?;
        check(self, &parsed).map(|()| parsed.board)
    }
}
