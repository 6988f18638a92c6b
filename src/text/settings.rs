//! A puzzle described in words: the command's flags, or the keys of a JSON object.

use std::collections::BTreeMap;

use super::draft::{Form, Typed};
use super::heading;
use super::lines::Lines;
use super::row::is_separator;
use super::symbols::{Alphabet, Cell};
use super::units::Grammar;
use crate::model::{Layout, Reach, Size, choose, excerpt, fail};
use crate::{Board, Error, Puzzle, PuzzleBuilder, Result, Rule, Target, Wiring};

const KEYS: [&str; 13] = [
    "preset",
    "size",
    "rule",
    "reach",
    "stencil",
    "wrap",
    "mod",
    "states",
    "on",
    "target",
    "shape",
    "pressable",
    "wiring",
];

/// Puzzle settings as text, by the names of the command's flags. They need not fix a size, since a
/// [`Reader`](super::Reader) can take that from each board.
///
/// ```
/// let settings = douse::text::Settings::new().set("size", "3x4")?.set("rule", "knight")?;
/// assert_eq!(settings.puzzle()?.cells(), 12);
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub(super) values: BTreeMap<&'static str, String>,
    /// A wiring by indices, from JSON.
    pub(super) buttons: Option<Wiring>,
}

impl Settings {
    /// No settings: plain Lights Out, of each board's own size.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `preset`, `size`, `rule`, `reach`, `stencil`, `wrap` (`true` or `false`), `mod`,
    /// `states`, `on`, `target`, `shape`, `pressable` or `wiring`. The value is checked when the
    /// settings are used.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.values.insert(choose("setting", key, &KEYS.map(|key| (key, key)))?, value.to_owned());
        Ok(self)
    }

    /// Like [`Self::set`], with the value read from a file, in any encoding that boards can have.
    pub fn set_from(self, key: &str, source: impl std::io::Read) -> Result<Self> {
        let (mut lines, mut line, mut text) = (Lines::new(source), String::new(), String::new());
        while lines.read_line(&mut line)? {
            text.extend([&line, "\n"]);
            if text.len() > super::lines::MAX_LINE {
                fail!(
                    TooLarge,
                    "the file is longer than the limit of {} MiB",
                    super::lines::MAX_LINE >> 20
                );
            }
        }
        self.set(key, &text)
    }

    /// The puzzle, if the settings fix its size.
    pub fn puzzle(&self) -> Result<Puzzle> {
        self.resolve()?.builder.build()
    }

    /// Parses one setting, and names it in any error.
    fn get<T>(&self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let parsed = self.values.get(key).map(|value| parse(value)).transpose();
        parsed.map_err(|error| error.within(&format!("⟨{key}⟩")))
    }

    /// Every setting that says how boards are read.
    pub(super) fn resolve_grammar(&self) -> Result<Context> {
        let expected =
            |what: &str, text: &str| Error::invalid(format!("`{}` is not {what}", excerpt(text)));
        let stencil =
            Grammar { alphabet: Alphabet::BINARY, form: Form::Grid, layout: None, one_row: true };
        let wiring = self.get("wiring", str::parse)?.or_else(|| self.buttons.clone());
        let builder = PuzzleBuilder {
            preset: self.get("preset", str::parse)?,
            size: self.get("size", |text| {
                heading::size(text).ok_or_else(|| expected("N or RxC, from 1", text))
            })?,
            rule: self.get("rule", str::parse)?,
            reach: self.get("reach", |text| {
                text.parse().map_err(|_| expected("a count of lamps", text))
            })?,
            stencil: self
                .get("stencil", |text| stencil.parse(text))?
                .map(|typed| (typed.layout.cols(), typed.board)),
            wiring: wiring.map(Into::into),
            wrap: self
                .get("wrap", |text| text.parse().map_err(|_| expected("true or false", text)))?
                .unwrap_or(false),
            modulus: self.get("mod", |text| {
                text.parse().map_err(|_| expected("a modulus from 2 to 255", text))
            })?,
            states: self.values.get("states").map(|symbols| symbols.chars().collect()),
            ..PuzzleBuilder::default()
        };
        let builder = builder.settle()?;
        let on = self.values.get("on").map(|symbols| symbols.chars().collect::<Vec<_>>());
        match &on {
            Some(_) if builder.states.is_some() => {
                fail!(Invalid, "⟨on⟩ cannot be used with ⟨states⟩; drop one of them")
            }
            Some(on) if on.iter().all(|&symbol| is_separator(symbol) || symbol == '_') => {
                fail!(Invalid, "⟨on⟩ needs the symbol of a lit cell, as in ⟨on=X⟩")
            }
            _ => {}
        }
        let form = match builder.rule {
            _ if builder.wiring.is_some() => Form::Wired,
            Some(Rule::Hex) => Form::Hex,
            Some(Rule::Ring) => Form::Ring,
            _ => Form::Grid,
        };
        let alphabet =
            Alphabet { modulus: builder.modulus.unwrap_or(2), states: builder.states.clone(), on };
        let grammar = Grammar { alphabet, form, layout: builder.layout()?, one_row: false };
        Ok(Context { builder, grammar, puzzle: None })
    }

    pub(super) fn resolve(&self) -> Result<Context> {
        let mut context = self.resolve_grammar()?;
        let mut mask = |text: &str| context.setting(text, Some(Alphabet::BINARY));
        let (shape, pressable) = (self.get("shape", &mut mask)?, self.get("pressable", &mut mask)?);
        let target = self.get("target", |text| context.target(text))?.unwrap_or_default();
        context.builder = PuzzleBuilder { shape, pressable, target, ..context.builder };
        if context.grammar.layout.is_some() {
            context.puzzle = Some(context.builder.clone().build()?);
        }
        Ok(context)
    }
}

/// Settings, parsed.
pub(super) struct Context {
    builder: PuzzleBuilder,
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
    /// Parses a mask or a target. If it shows a size, that is the puzzle's.
    fn setting(&mut self, text: &str, alphabet: Option<Alphabet>) -> Result<Board> {
        let alphabet = alphabet.unwrap_or_else(|| self.grammar.alphabet.clone());
        let typed = Grammar { alphabet, one_row: true, ..self.grammar.clone() }.parse(text)?;
        if !matches!(typed.layout, Layout::Grid { rows: 1, .. }) {
            (self.builder.size, self.grammar.layout) =
                (Some(size_of(typed.layout)), Some(typed.layout));
        }
        Ok(typed.board)
    }

    fn target(&mut self, text: &str) -> Result<Target> {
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
        self.setting(text, None).map(Target::Board)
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
