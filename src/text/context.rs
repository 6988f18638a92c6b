//! Settings, parsed: the puzzle so far, and how its boards are typed.

use super::cells::draft::{Form, Typed};
use super::cells::row::{is_separator, is_space, word};
use super::cells::symbols::{self, Alphabet, Cell};
use super::readings::indices;
use super::readings::wiring;
use super::segment::units::Grammar;
use crate::model::{Layout, Size, excerpt, fail};
use crate::{Board, Message, Puzzle, PuzzleBuilder, Result, Rule, Target, Wiring};

pub(super) struct Context {
    pub(super) builder: PuzzleBuilder,
    pub(super) grammar: Grammar,
    /// The puzzle of the last board, which the next is likely to share.
    puzzle: Option<Puzzle>,
    /// Remarks on how the settings were read, until somebody passes them on.
    pub(super) notes: Vec<Message>,
    /// A target of several digits, as packed cells. Whether it is those, or one value, depends on how
    /// many cells the puzzle has.
    packed_target: Option<Board>,
    /// Which places of the target have a cell, if any has none.
    target_shape: Option<Board>,
}

fn size_of(layout: Layout) -> Size {
    match layout {
        Layout::Grid { rows, cols } => Size::Rectangle(rows, cols),
        Layout::Hex { side } | Layout::List { len: side } => Size::Side(side),
    }
}

impl Context {
    /// Plain Lights Out, of each board's own size.
    pub(super) fn new() -> Self {
        let grammar =
            Grammar { alphabet: Alphabet::DIGITS, form: Form::Grid, layout: None, one_row: false };
        Self {
            builder: PuzzleBuilder::default(),
            grammar,
            puzzle: None,
            notes: Vec::new(),
            packed_target: None,
            target_shape: None,
        }
    }

    pub(super) fn read_stencil(&mut self, text: &str) -> Result<()> {
        let typed = Grammar { one_row: true, ..Self::new().grammar }.parse(text)?;
        self.builder.stencil = Some((typed.layout.cols(), typed.board));
        Ok(())
    }

    pub(super) fn read_wiring(&mut self, text: &str) -> Result<()> {
        if indices::are_lists(text) {
            return self.read_index_lists("wiring", text);
        }
        self.wire("wiring", wiring::parse(text)?)
    }

    /// Unless there is a size, the last cell is the last that is listed.
    pub(super) fn read_index_lists(&mut self, key: &'static str, text: &str) -> Result<()> {
        self.wire(key, indices::parse(text, self.builder.size.map(Size::cells_of_a_list))?)
    }

    /// Takes the buttons that a setting describes, and the remarks on them.
    pub(super) fn wire(
        &mut self,
        key: &'static str,
        (wiring, notes): (Wiring, Vec<Message>),
    ) -> Result<()> {
        if let Some(other) = self.builder.wired_by {
            fail!(Invalid, "⟨{other}⟩ describes the buttons too; drop one of them");
        }
        self.builder = std::mem::take(&mut self.builder).wired(key, Ok(wiring));
        self.notes.extend(notes);
        Ok(())
    }

    pub(super) fn read_lit_symbols(&mut self, text: &str) -> Result<()> {
        if text.chars().all(|symbol| is_separator(symbol) || symbol == '_') {
            fail!(Invalid, "expected the symbol of a lit cell, as in ⟨on=X⟩");
        }
        self.grammar.alphabet.on = Some(symbols::named(text)?.chars().collect());
        Ok(())
    }

    /// Once the rules are read, checks them against each other, and makes the grammar of boards.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.builder = std::mem::take(&mut self.builder).settle()?;
        let Self { builder, grammar, .. } = self;
        if grammar.alphabet.on.is_some() && builder.states.is_some() {
            fail!(Invalid, "⟨on⟩ cannot be used with ⟨states⟩; drop one of them");
        }
        let alphabet = Alphabet::new(builder.modulus.unwrap_or(2), builder.states.as_ref());
        grammar.alphabet = Alphabet { on: grammar.alphabet.on.take(), ..alphabet };
        grammar.layout = builder.layout()?;
        grammar.form = match builder.rule {
            _ if builder.wiring.is_some() => Form::List,
            Some(Rule::Hex) => Form::Hex,
            Some(Rule::Ring) => Form::List,
            _ => Form::Grid,
        };
        Ok(())
    }

    /// Once everything is read, builds the puzzle if it has a size, to report any fault early.
    pub(super) fn finish(mut self) -> Result<Self> {
        if self.grammar.layout.is_some() {
            self.puzzle = Some(self.build_from(self.builder.clone())?);
        }
        Ok(self)
    }

    pub(super) fn mask(&mut self, text: &str) -> Result<Board> {
        Ok(self.setting(text, Alphabet::DIGITS)?.board)
    }

    /// Parses a mask or a target. If it shows a size, that is the puzzle's.
    fn setting(&mut self, text: &str, alphabet: Alphabet) -> Result<Typed> {
        let typed = Grammar { alphabet, one_row: true, ..self.grammar.clone() }.parse(text)?;
        if !matches!(typed.layout, Layout::Grid { rows: 1, .. }) {
            self.builder.size = Some(size_of(typed.layout));
            self.grammar.layout = Some(typed.layout);
        }
        Ok(typed)
    }

    pub(super) fn target(&mut self, text: &str) -> Result<Target> {
        let alphabet = Alphabet { has_any: true, ..self.grammar.alphabet.clone() };
        let lone = text.trim_matches(is_space).replace(symbols::is_presentation, "");
        if lone.eq_ignore_ascii_case("uniform") {
            return Ok(Target::Uniform);
        }
        let digits = lone.strip_suffix('.').unwrap_or(&lone);
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(Cell::Number(value)) =
            alphabet.find_word(&lone).or_else(|| alphabet.find_word(digits))
        {
            return Ok(Target::Value(value));
        }
        if is_number
            && alphabet.words.is_none()
            && (alphabet.has_numbers() || alphabet.states.is_none())
        {
            return self.target_in_digits(digits, digits.len() > 1 && digits == lone);
        }
        if lone.parse().is_ok_and(|symbol| alphabet.cell(symbol) != Cell::Any)
            || word(&lone, &alphabet).is_some()
        {
            let one = Some(Layout::List { len: 1 });
            let cell =
                Grammar { form: Form::List, layout: one, ..self.grammar.clone() }.parse(&lone)?;
            if cell.shape.is_some() {
                fail!(Invalid, "a hole is no value to reach");
            }
            return Ok(Target::Value(cell.board.at(0)));
        }
        let typed = self.setting(text, alphabet)?;
        self.target_shape = typed.shape;
        Ok(match typed.counted {
            Some(counted) => Target::Partial { values: typed.board, counted },
            None => Target::Board(typed.board),
        })
    }

    /// One value, or packed cells if there is a digit for each.
    fn target_in_digits(&mut self, digits: &str, may_be_packed: bool) -> Result<Target> {
        let modulus = self.grammar.alphabet.modulus;
        let value = digits.parse().ok().filter(|&value: &u8| value < modulus);
        if may_be_packed {
            let packed: Board = digits.bytes().map(|byte| byte - b'0').collect();
            // Below mod 11, nobody pads a value.
            if value.is_none_or(|value| value > 0 && modulus <= 10) {
                return Ok(Target::Board(packed));
            }
            self.packed_target = Some(packed);
        }
        let Some(value) = value else {
            fail!(Invalid, "{} is no state mod {modulus}", excerpt(digits))
        };
        Ok(Target::Value(value))
    }

    /// The puzzle, if the settings fix its size.
    pub(super) fn build(&self) -> Result<Puzzle> {
        let puzzle = self.build_from(self.builder.clone())?;
        self.check_target(&puzzle).map(|()| puzzle)
    }

    fn build_from(&self, mut builder: PuzzleBuilder) -> Result<Puzzle> {
        let places = builder.layout()?.map(Layout::places);
        if let Some(packed) = self
            .packed_target
            .as_ref()
            .filter(|packed| Some(packed.len()) == places && packed.sum() > 0)
        {
            builder.target = Target::Board(packed.clone());
        }
        builder.build()
    }

    /// A hole in the target is no value, so the puzzle must have one there too.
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
    pub(super) fn puzzle(&mut self, typed: &Typed) -> Result<Puzzle> {
        let shape = self.builder.shape.as_ref().or(typed.shape.as_ref());
        let fits = |puzzle: &Puzzle| {
            puzzle.layout() == typed.layout
                && (self.builder.shape.is_some() || puzzle.0.shape.as_ref() == shape)
        };
        let puzzle = match self.puzzle.take().filter(fits) {
            Some(puzzle) => puzzle,
            None if self.builder.wiring.is_some() && shape.is_some() => {
                fail!(Invalid, "a wiring cannot have holes")
            }
            None => {
                let size = Some(size_of(typed.layout));
                self.build_from(PuzzleBuilder {
                    size,
                    shape: shape.cloned(),
                    ..self.builder.clone()
                })?
            }
        };
        self.puzzle = Some(puzzle.clone());
        self.check_target(&puzzle)?;
        check(&puzzle, typed).map(|()| puzzle)
    }
}

/// The first place where a puzzle has a cell, and some text of this shape had a hole.
fn cell_in_hole(puzzle: &Puzzle, shape: Option<&Board>) -> Option<usize> {
    shape?.iter().enumerate().position(|(place, exists)| exists == 0 && puzzle.has_cell(place))
}

/// Checks a typed board against a puzzle's holes.
fn check(puzzle: &Puzzle, typed: &Typed) -> Result<()> {
    if let Some(place) = cell_in_hole(puzzle, typed.shape.as_ref()) {
        fail!(
            Invalid,
            "the board has a hole at {}, but the shape has a cell there",
            puzzle.cell_name(place)
        );
    }
    puzzle.check(&typed.board)
}

impl Puzzle {
    pub(super) fn grammar(&self) -> Grammar {
        let form = match self.layout() {
            Layout::Grid { .. } => Form::Grid,
            Layout::Hex { .. } => Form::Hex,
            Layout::List { .. } => Form::List,
        };
        let alphabet = Alphabet::new(self.modulus(), self.0.states.as_ref());
        Grammar { alphabet, form, layout: Some(self.layout()), one_row: false }
    }

    /// Reads one board of this puzzle, in any form that the command reads.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 3)?;
    /// assert_eq!(puzzle.parse("O##\n#OO")?, puzzle.parse("[[1, 0, 0], [0, 1, 1]]")?);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn parse(&self, text: &str) -> Result<Board> {
        let typed = self.grammar().parse(text)?;
        check(self, &typed).map(|()| typed.board)
    }
}
