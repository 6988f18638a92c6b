//! Settings, parsed: the puzzle so far, and how its boards are typed.

use super::draft::{Form, Typed};
use super::row::is_separator;
use super::symbols::{Alphabet, Cell};
use super::units::Grammar;
use crate::model::{Layout, Reach, Size, excerpt, fail};
use crate::{Board, Puzzle, PuzzleBuilder, Result, Rule, Target, Wiring};

pub(super) struct Context {
    pub(super) builder: PuzzleBuilder,
    pub(super) grammar: Grammar,
    /// The puzzle of the last board, which the next is likely to share.
    puzzle: Option<Puzzle>,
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
            Grammar { alphabet: Alphabet::BINARY, form: Form::Grid, layout: None, one_row: false };
        Self { builder: PuzzleBuilder::default(), grammar, puzzle: None }
    }

    pub(super) fn read_stencil(&mut self, text: &str) -> Result<()> {
        let typed = Grammar { one_row: true, ..Self::new().grammar }.parse(text)?;
        self.builder.stencil = Some((typed.layout.cols(), typed.board));
        Ok(())
    }

    pub(super) fn wire(&mut self, wiring: Wiring) -> Result<()> {
        if self.builder.wiring.replace(wiring.into()).is_some() {
            fail!(Invalid, "the buttons are described twice; drop one description");
        }
        Ok(())
    }

    /// Reads the cells of each button, from 0. Unless there is a size, the last cell is the last
    /// that is listed.
    pub(super) fn read_index_lists(&mut self, text: &str) -> Result<()> {
        let Ok(lists) = serde_json::from_str::<Vec<Vec<usize>>>(text) else {
            fail!(Invalid, "expected the cells of each button, from 0, as in [[0,1],[1,2]]");
        };
        let cells = match self.builder.size {
            Some(Size::Side(cells) | Size::Rectangle(_, cells)) => cells,
            None => lists.iter().flatten().max().map_or(0, |last| last.saturating_add(1)),
        };
        self.wire(Wiring::new(cells, lists))
    }

    pub(super) fn read_lit_symbols(&mut self, text: &str) -> Result<()> {
        if text.chars().all(|symbol| is_separator(symbol) || symbol == '_') {
            fail!(Invalid, "expected the symbol of a lit cell, as in ⟨on=X⟩");
        }
        self.grammar.alphabet.on = Some(text.chars().collect());
        Ok(())
    }

    /// Once the rules are read, checks them against each other, and makes the grammar of boards.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.builder = std::mem::take(&mut self.builder).settle()?;
        let Self { builder, grammar, .. } = self;
        if grammar.alphabet.on.is_some() && builder.states.is_some() {
            fail!(Invalid, "⟨on⟩ cannot be used with ⟨states⟩; drop one of them");
        }
        grammar.alphabet.modulus = builder.modulus.unwrap_or(2);
        grammar.alphabet.states = builder.states.clone();
        grammar.layout = builder.layout()?;
        grammar.form = match builder.rule {
            _ if builder.wiring.is_some() => Form::Wired,
            Some(Rule::Hex) => Form::Hex,
            Some(Rule::Ring) => Form::Ring,
            _ => Form::Grid,
        };
        Ok(())
    }

    /// Once everything is read, builds the puzzle if it has a size, to report any fault early.
    pub(super) fn finish(mut self) -> Result<Self> {
        if self.grammar.layout.is_some() {
            self.puzzle = Some(self.builder.clone().build()?);
        }
        Ok(self)
    }

    pub(super) fn mask(&mut self, text: &str) -> Result<Board> {
        self.setting(text, Alphabet::BINARY)
    }

    /// Parses a mask or a target. If it shows a size, that is the puzzle's.
    fn setting(&mut self, text: &str, alphabet: Alphabet) -> Result<Board> {
        let typed = Grammar { alphabet, one_row: true, ..self.grammar.clone() }.parse(text)?;
        if !matches!(typed.layout, Layout::Grid { rows: 1, .. }) {
            (self.builder.size, self.grammar.layout) =
                (Some(size_of(typed.layout)), Some(typed.layout));
        }
        Ok(typed.board)
    }

    pub(super) fn target(&mut self, text: &str) -> Result<Target> {
        let (alphabet, lone) = (&self.grammar.alphabet, text.trim_matches(super::row::is_space));
        if lone.eq_ignore_ascii_case("uniform") {
            return Ok(Target::Uniform);
        }
        let is_number = !lone.is_empty() && lone.bytes().all(|byte| byte.is_ascii_digit());
        if is_number && (alphabet.has_numbers() || alphabet.states.is_none()) {
            let Some(value) = lone.parse().ok().filter(|&value| value < alphabet.modulus) else {
                fail!(
                    Invalid,
                    "{} is no state mod {}; a lone number is one value, so write a board as 0 1 1 or 01/10",
                    excerpt(lone),
                    alphabet.modulus
                );
            };
            return Ok(Target::Value(value));
        }
        if lone.chars().count() == 1
            || super::row::word(lone, alphabet).is_some_and(|cell| cell != Cell::Hole)
        {
            let one = Some(Layout::List { len: 1 });
            let cell =
                Grammar { form: Form::Wired, layout: one, ..self.grammar.clone() }.parse(lone)?;
            return Ok(Target::Value(cell.board.at(0)));
        }
        self.setting(text, alphabet.clone()).map(Target::Board)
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
                PuzzleBuilder { size, shape: shape.cloned(), ..self.builder.clone() }.build()?
            }
        };
        self.puzzle = Some(puzzle.clone());
        check(&puzzle, typed).map(|()| puzzle)
    }
}

/// Checks a typed board against a puzzle's holes.
fn check(puzzle: &Puzzle, typed: &Typed) -> Result<()> {
    let mut holes =
        typed.shape.iter().flat_map(|shape| shape.iter().enumerate()).filter(|place| place.1 == 0);
    if let Some((place, _)) = holes.find(|&(place, _)| puzzle.has_cell(place)) {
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
        let form = match (self.layout(), &self.0.reach) {
            (Layout::Grid { .. }, _) => Form::Grid,
            (Layout::Hex { .. }, _) => Form::Hex,
            (Layout::List { .. }, Reach::Wiring(_)) => Form::Wired,
            (Layout::List { .. }, _) => Form::Ring,
        };
        let alphabet =
            Alphabet { modulus: self.modulus(), states: self.0.states.clone(), on: None };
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
