//! From settings as text to a [`Context`]: the rules first, then the buttons, then masks and the target.

use super::cells::draft::Form;
use super::cells::symbols::{self, Alphabet};
use super::choose::choose;
use super::context::Context;
use super::lex::lines::Lines;
use super::lex::size;
use super::lex::tokens::is_separator;
use super::readings::{Buttons, costs, graph, indices, matrix, wiring};
use super::segment::units::Grammar;
use crate::model::{Size, excerpt, fail};
use crate::problem::max_wired;
use crate::settings::{Notation, Read, Setting, Settings, Takes};
use crate::{Message, Puzzle, PuzzleBuilder, Result, Rule};

impl Settings {
    /// Like [`Self::set`], with the value read from a file, in any encoding that boards can have.
    pub fn set_from(self, key: &str, source: impl std::io::Read) -> Result<Self> {
        self.set_owned(key, Lines::new(source).into_text()?)
    }

    /// Remarks for the user on how the settings are read. A [`Reader`](super::Reader) passes them on
    /// with its first entry.
    pub fn notes(&self) -> Result<Vec<Message>> {
        Ok(self.resolve()?.notes)
    }

    /// Whether the settings fix the size. If not, each board gives its own.
    pub fn has_size(&self) -> Result<bool> {
        Ok(self.resolve()?.grammar.layout.is_some())
    }

    /// The puzzle, if the settings fix its size.
    pub fn puzzle(&self) -> Result<Puzzle> {
        self.resolve()?.build()
    }

    /// With no board to go by.
    fn resolve(&self) -> Result<Context> {
        Sketch::new(self)?.settle(self, &[], &|_| false)
    }
}

/// The settings that say how cells are typed, and each way that the buttons could be meant.
pub(crate) struct Sketch {
    builder: PuzzleBuilder,
    alphabet: Alphabet,
    buttons: Vec<Buttons>,
}

impl Sketch {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let mut sketch = Self::without_buttons(settings)?;
        for (setting, text) in settings.given() {
            if let Read::Buttons(notation) = setting.read {
                sketch
                    .list_buttons(setting.key, notation, text, settings)
                    .map_err(|error| error.about(setting.key))?;
            }
        }
        Ok(sketch)
    }

    pub(crate) fn without_buttons(settings: &Settings) -> Result<Self> {
        let mut sketch = Self {
            builder: PuzzleBuilder::default(),
            alphabet: Alphabet::plain(2),
            buttons: Vec::new(),
        };
        for (setting, text) in settings.given() {
            sketch.read_rule(setting.read, text).map_err(|error| error.about(setting.key))?;
        }
        let PuzzleBuilder { modulus, states, .. } = sketch.builder.clone().settle()?;
        let on = sketch.alphabet.on.take();
        if on.is_some() && states.is_some() {
            fail!(Invalid, "⟨on⟩ cannot be used with ⟨states⟩; drop one of them");
        }
        sketch.alphabet = Alphabet { on, ..Alphabet::new(modulus.unwrap_or(2), states.as_ref()) };
        Ok(sketch)
    }

    fn read_rule(&mut self, read: Read, text: &str) -> Result<()> {
        let builder = &mut self.builder;
        match read {
            Read::Word(read) => read(builder, text)?,
            Read::Size => match size::parse(text.trim_matches(['[', ']'])) {
                None => fail!(Invalid, "`{}` is not N or RxC, from 1", excerpt(text)),
                size => builder.size = size,
            },
            Read::Pattern(store) => {
                let typed = Grammar::of_masks().parse(text)?;
                *builder = store(std::mem::take(builder), typed.layout.cols(), typed.board);
            }
            Read::Costs => builder.costs = Some(costs::parse(text)?.into()),
            Read::States => *builder = std::mem::take(builder).states(&symbols::states(text)?),
            Read::Lit if text.chars().all(|symbol| is_separator(symbol) || symbol == '_') => {
                fail!(Invalid, "expected the symbol of a lit cell, as in ⟨on=X⟩");
            }
            Read::Lit => self.alphabet.on = Some(symbols::named(text)?.chars().collect()),
            Read::Buttons(_) | Read::Mask(_) | Read::Target => {}
        }
        Ok(())
    }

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
            Notation::Names => wiring::readings(text, cells, max_wired(modulus)),
            Notation::Indices => indices::readings(text, cells, max_wired(modulus)),
            Notation::Matrix => match &settings.matrix {
                Some(wiring) => matrix::given(wiring, modulus),
                None => matrix::readings(text, modulus),
            },
            Notation::Graph => graph::readings(text, max_wired(modulus)),
        }?;
        Ok(())
    }

    /// If a board could tell how the buttons are meant: the cells that it most likely has.
    pub(crate) fn awaits_board(&self) -> Option<usize> {
        let taken = self.buttons.iter().filter(|reading| reading.meaning.is_ok());
        let likeliest = taken.min_by_key(|reading| std::cmp::Reverse(reading.odds))?;
        likeliest.cells.filter(|_| self.buttons.len() > 1 && self.builder.size.is_none())
    }

    /// The grammar of a wiring's boards, whatever their length.
    pub(crate) fn grammar_of_lists(&self) -> Grammar {
        Grammar { alphabet: self.alphabet.clone(), form: Form::List, layout: None, one_row: false }
    }

    /// Chooses the buttons, given the numbers of `cells` that a board could have and whether its own
    /// presses solve it, and reads the rest of the settings.
    pub(crate) fn settle(
        mut self,
        settings: &Settings,
        cells: &[usize],
        solves: &dyn Fn(Context) -> bool,
    ) -> Result<Context> {
        let mut notes = Vec::new();
        if let Some(key) = self.builder.wired_by {
            let size = self.builder.size.map(Size::cells_of_a_list);
            let fits = |reading: &Buttons| reading.fits(size.as_slice()) || reading.fits(cells);
            let is_solved = |reading: &Buttons| {
                let Ok(wiring) = &reading.meaning else { return false };
                let builder =
                    PuzzleBuilder { wiring: Some(wiring.clone()), ..self.builder.clone() };
                context(builder, self.alphabet.clone(), settings).is_ok_and(solves)
            };
            let is_flag = !matches!(Setting::named(key)?.takes, Takes::Json);
            let subject = if is_flag { format!("⟨{key}⟩") } else { format!("{key:?}") };
            let readings = std::mem::take(&mut self.buttons);
            let chosen = choose(&subject, readings, &[&fits, &is_solved], &mut notes);
            self.builder.wiring = Some(chosen.map_err(|error| error.about(key))?);
        }
        let mut context = context(self.builder, self.alphabet, settings)?;
        context.notes.splice(..0, notes);
        Ok(context)
    }
}

fn context(builder: PuzzleBuilder, alphabet: Alphabet, settings: &Settings) -> Result<Context> {
    let builder = builder.settle()?;
    let form = match builder.rule {
        _ if builder.wiring.is_some() => Form::List,
        Some(Rule::Hex) => Form::Hex,
        Some(Rule::Ring) => Form::List,
        _ => Form::Grid,
    };
    let grammar = Grammar { alphabet, form, layout: builder.layout()?, one_row: false };
    let mut context = Context::new(builder, grammar);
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
