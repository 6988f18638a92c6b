//! Parses [`Settings`], whose values are text, into a [`Context`].
//!
//! The order matters. The size, the modulus and the states come first, since they say how cells are
//! typed. The buttons come next, and may have to wait for a board to tell what they mean. Masks,
//! costs and the target come last, since they are laid out like the puzzle.

use super::cells::draft::Geometry;
use super::cells::symbols::{self, Alphabet};
use super::context::Context;
use super::formats::{WiringMeaning, costs, graph, indices, matrix, wiring};
use super::lex::lines::Lines;
use super::lex::size;
use super::lex::tokens::is_separator;
use super::meaning;
use super::segment::classify::Grammar;
use crate::general::problem::max_dense_size;
use crate::model::settings::{Notation, Read, Settings};
use crate::model::{Size, excerpt, fail};
use crate::{Puzzle, PuzzleBuilder, Result, Rule};

impl Settings {
    /// Like [`Self::set`], with the value read from a file, in any encoding that boards can have.
    pub fn set_from(self, key: &str, source: impl std::io::Read) -> Result<Self> {
        self.set_owned(key, Lines::new(source).into_text()?)
    }

    /// Whether the settings fix the size. If not, each board gives its own.
    pub fn has_size(&self) -> Result<bool> {
        let has_buttons = self.given().any(|(setting, _)| matches!(setting.read, Read::Buttons(_)));
        Ok(has_buttons || self.context(&[])?.grammar.layout.is_some())
    }

    /// The puzzle, if the settings fix its size.
    pub fn puzzle(&self) -> Result<Puzzle> {
        self.context(&[])?.build()
    }

    /// Like [`Self::puzzle`], for a board with this many cells. That decides between the meanings
    /// of an ambiguous wiring, matrix or graph.
    pub fn puzzle_for(&self, cells: usize) -> Result<Puzzle> {
        self.context(&[cells])?.build()
    }

    /// Parses all the settings, for a board that has one of these numbers of cells, if any are given.
    fn context(&self, cells: &[usize]) -> Result<Context> {
        PendingSettings::new(self)?.resolve(self, cells, &|_| false)
    }
}

/// Settings that are half parsed: the rules are known, but the buttons may still have several
/// meanings.
pub(crate) struct PendingSettings {
    builder: PuzzleBuilder,
    alphabet: Alphabet,
    buttons: Vec<WiringMeaning>,
}

impl PendingSettings {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let mut pending = Self::without_buttons(settings)?;
        for (setting, text) in settings.given() {
            if let Read::Buttons(notation) = setting.read {
                pending
                    .list_buttons(setting.key, notation, text, settings)
                    .map_err(|error| error.about(setting.key))?;
            }
        }
        Ok(pending)
    }

    pub(crate) fn without_buttons(settings: &Settings) -> Result<Self> {
        let mut pending = Self {
            builder: PuzzleBuilder::default(),
            alphabet: Alphabet::plain(2),
            buttons: Vec::new(),
        };
        for (setting, text) in settings.given() {
            pending.read_rule(setting.read, text).map_err(|error| error.about(setting.key))?;
        }
        let PuzzleBuilder { modulus, states, .. } = pending.builder.clone().settle()?;
        let on = pending.alphabet.on.take();
        if on.is_some() && states.is_some() {
            fail!(Invalid, "⟨on⟩ cannot be used with ⟨states⟩; drop one of them");
        }
        pending.alphabet = Alphabet { on, ..Alphabet::new(modulus.unwrap_or(2), states.as_ref()) };
        Ok(pending)
    }

    /// Parses one setting, unless it belongs to a later stage.
    fn read_rule(&mut self, read: Read, text: &str) -> Result<()> {
        let builder = &mut self.builder;
        match read {
            Read::Word(read) => read(builder, text)?,
            Read::Size => match size::parse(text.trim_matches(['[', ']'])) {
                None => fail!(Invalid, "`{}` is not N or RxC, from 1", excerpt(text)),
                size => builder.size = size,
            },
            Read::Pattern(store) => {
                let parsed = Grammar {
                    allows_one_row: true,
                    ..Grammar::new(Alphabet::digits(), Geometry::Grid, None)
                }
                .parse(text)?;
                *builder = store(std::mem::take(builder), parsed.layout.cols(), parsed.board);
            }
            Read::States => *builder = std::mem::take(builder).states(&symbols::states(text)?),
            Read::Lit if text.chars().all(|symbol| is_separator(symbol) || symbol == '_') => {
                fail!(Invalid, "expected the symbol of a lit cell, as in ⟨on=X⟩");
            }
            Read::Lit => self.alphabet.on = Some(symbols::named(text)?.chars().collect()),
            Read::Buttons(_) | Read::Costs | Read::Mask(_) | Read::Target => {}
        }
        Ok(())
    }

    /// Parses the setting that describes the buttons, into every meaning that it could have.
    fn list_buttons(
        &mut self,
        key: &'static str,
        notation: Notation,
        text: &str,
        settings: &Settings,
    ) -> Result<()> {
        if let Some(other) = self.builder.wired_by.replace(key) {
            fail!(Invalid, "⟨{other}⟩ describes the buttons too; drop one of them");
        }
        let modulus = self.alphabet.modulus;
        let cells = self.builder.size.map(Size::cells_of_a_list);
        self.buttons = match notation {
            Notation::Names => wiring::meanings(text, cells, max_dense_size(modulus)),
            Notation::Indices => indices::meanings(text, cells, max_dense_size(modulus), false),
            Notation::Matrix | Notation::Equations => match &settings.matrix {
                Some(wiring) => matrix::given(wiring, modulus),
                None => matrix::meanings(text, modulus, matches!(notation, Notation::Equations)),
            },
            Notation::Graph => graph::meanings(text, max_dense_size(modulus)),
        }?;
        Ok(())
    }

    /// Returns `Some` if a board's length could decide what the buttons mean. The first number is
    /// the most cells in any supported meaning. The second also counts unsupported ones, and a
    /// transposed matrix.
    pub(crate) fn cells_to_look_ahead(&self) -> Option<(usize, usize)> {
        let wirings = || self.buttons.iter().filter_map(|meaning| meaning.value.as_ref().ok());
        let cells = wirings().map(|wiring| wiring.cells).max()?;
        let others = self
            .buttons
            .iter()
            .filter_map(|meaning| meaning.cells)
            .chain(self.transposed().map(|other| other.0));
        let is_undecided = self.buttons.len() > 1 || self.transposed().is_some();
        (is_undecided && self.builder.size.is_none())
            .then(|| (cells, others.max().unwrap_or(cells)))
    }

    /// For a matrix that is not square: the number of cells if it were transposed, and the setting
    /// that would read it that way.
    fn transposed(&self) -> Option<(usize, &'static str)> {
        let other = match self.builder.wired_by? {
            "matrix" => "equations",
            "equations" => "matrix",
            _ => return None,
        };
        let wiring = self.buttons.first()?.value.as_ref().ok()?;
        (wiring.buttons.len() != wiring.cells).then_some((wiring.buttons.len(), other))
    }

    /// The grammar of a wiring's boards, whatever their length.
    pub(crate) fn list_grammar(&self) -> Grammar {
        Grammar::new(self.alphabet.clone(), Geometry::List, None)
    }

    /// Chooses one meaning of the buttons, and parses the remaining settings.
    ///
    /// `cells` lists the lengths that the first board could have, and is empty if there is no
    /// board. `solves` says whether the presses that came with the board solve it in a given
    /// context.
    pub(crate) fn resolve(
        mut self,
        settings: &Settings,
        cells: &[usize],
        solves: &dyn Fn(Context) -> bool,
    ) -> Result<Context> {
        if let Some(key) = self.builder.wired_by {
            let size = self.builder.size.map(Size::cells_of_a_list);
            let fits = |count: usize| size.map_or(cells.contains(&count), |size| size == count);
            let may_fit = |meaning: &WiringMeaning| meaning.cells.is_none_or(fits);
            if let Some((count, other)) = self.transposed().filter(|other| fits(other.0))
                && !self.buttons.iter().any(may_fit)
            {
                let [given, needed] =
                    if key == "matrix" { ["button", "cell"] } else { ["cell", "button"] };
                fail!(
                    Invalid,
                    "⟨{key}⟩ takes a row for each {given}, but its {count} rows fit the board's cells; \
                     for a row for each {needed}, give it as ⟨{other}⟩"
                );
            }
            let is_solved = |meaning: &WiringMeaning| {
                let Ok(wiring) = &meaning.value else { return false };
                let builder =
                    PuzzleBuilder { wiring: Some(wiring.clone()), ..self.builder.clone() };
                context(builder, self.alphabet.clone(), settings).is_ok_and(solves)
            };
            let mut meanings = std::mem::take(&mut self.buttons);
            if size.is_some() || !cells.is_empty() {
                meaning::narrow(&mut meanings, may_fit);
            }
            meaning::narrow(&mut meanings, is_solved);
            self.builder.wiring =
                Some(meaning::unique(meanings).map_err(|error| error.about(key))?);
        }
        context(self.builder, self.alphabet, settings)
    }
}

/// Parses the costs, the masks and the target, once the buttons are known.
fn context(builder: PuzzleBuilder, alphabet: Alphabet, settings: &Settings) -> Result<Context> {
    let builder = builder.settle()?;
    let geometry = match builder.rule {
        _ if builder.wiring.is_some() || builder.needs_buttons => Geometry::List,
        Some(Rule::Hex) => Geometry::Hex,
        Some(Rule::Ring) => Geometry::List,
        _ => Geometry::Grid,
    };
    let grammar = Grammar {
        is_size_given: builder.wiring.is_none() || builder.size.is_some(),
        names: builder.wiring.as_ref().map_or(&[][..], |wiring| &wiring.cell_names).into(),
        ..Grammar::new(alphabet, geometry, builder.layout()?)
    };
    let costs = settings.get("costs").map_or(Ok(Vec::new()), costs::meanings);
    let mut context = Context::new(builder, grammar, costs.map_err(|error| error.about("costs"))?);
    for (setting, text) in settings.given() {
        let read = match setting.read {
            Read::Mask(store) => context.read_mask(text, store),
            Read::Target => context.read_target(text),
            _ => Ok(()),
        };
        read.map_err(|error| error.about(setting.key))?;
    }
    context.finish()
}
