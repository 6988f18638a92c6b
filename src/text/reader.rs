//! [`Reader`], which turns each block that the scanner finds into an [`Entry`]: a board with its
//! puzzle.

use std::io::Read;

use super::context::Context;
use super::formats::flip;
use super::formats::json::{self, Contents, ObjectCache};
use super::resolve::PendingSettings;
use super::segment::scanner::{Block, Body, Outline, Scanner};
use crate::model::fail;
use crate::model::settings::Settings;
use crate::{Entry, Result};

/// Reads boards one by one, in bounded memory. It ends after its first error.
///
/// It does its own buffering, and never waits for input past the end of a board or the third byte.
pub struct Reader<R> {
    pub(crate) scanner: Scanner<R>,
    /// The settings, while their buttons are ambiguous and wait for the first board.
    pending: Option<PendingSettings>,
    /// The settings once they are resolved. Exactly one of this and `pending` is set.
    context: Option<Context>,
    pub(crate) objects: ObjectCache,
    /// The body of the last entry.
    pub(crate) body: Option<Body>,
    /// The last entry, if a template might be built from its record.
    pub(crate) sample: Option<(Entry, Outline)>,
    pub(crate) failed: bool,
}

impl<R: Read> Reader<R> {
    /// Fails if the settings are malformed or contradict each other. If the buttons are ambiguous,
    /// the first board decides between their meanings, so an error about them comes with the first
    /// entry.
    pub fn new(source: R, settings: &Settings) -> Result<Self> {
        let pending = PendingSettings::new(settings)?;
        let (grammar, pending, context) = if pending.cells_to_look_ahead().is_some() {
            (pending.list_grammar(), Some(pending), None)
        } else {
            let context = pending.resolve(settings, &[], &|_| false)?;
            (context.grammar.clone(), None, Some(context))
        };
        let scanner = Scanner::new(source, grammar);
        Ok(Self {
            scanner,
            pending,
            context,
            objects: ObjectCache::new(settings),
            body: None,
            sample: None,
            failed: false,
        })
    }

    /// The text of the last entry, if it could carry a puzzle of its own: a JSON object or a Flip ID.
    /// With the same settings, it reads as the same puzzle and board.
    pub fn record(&self) -> Option<&str> {
        match self.body.as_ref()? {
            Body::Json(text) | Body::Flip(text) => Some(text),
            Body::Board(_) => None,
        }
    }

    /// Resolves pending settings by counting the cells of the next board. They stay pending if a
    /// JSON object or a Flip ID comes first, since that has settings of its own.
    fn resolve_settings(&mut self) -> Result<()> {
        let Some((enough, most)) =
            self.pending.as_ref().and_then(PendingSettings::cells_to_look_ahead)
        else {
            return Ok(());
        };
        let cells = self.scanner.input.count_ahead(enough, most)?;
        if let Some(pending) = self.pending.take_if(|_| cells.is_some()) {
            let context =
                pending.resolve(&self.objects.flags, &cells.unwrap_or_default(), &|_| false)?;
            self.scanner.input.grammar = context.grammar.clone();
            self.context = Some(context);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Option<Entry>> {
        (self.body, self.sample) = (None, None);
        self.resolve_settings()?;
        let Some(Block { body, line, name, par, outline }) = self.scanner.next()? else {
            return Ok(None);
        };
        let mut entry = match &body {
            Body::Json(text) => match json::parse(text, line, &mut self.objects)? {
                Contents::Entry(entry) => *entry,
                Contents::Pack(levels, line) => {
                    self.scanner.input.insert_list(levels, line)?;
                    return self.read();
                }
            },
            Body::Flip(id) => self.flip(id).map_err(|error| error.at(line, id))?,
            Body::Board(parsed) => {
                let context = self.context.as_mut().expect("a board settles the settings");
                let puzzle = context.puzzle(parsed).map_err(|error| error.at(line, ""))?;
                Entry {
                    columns: parsed.columns.filter(|_| puzzle.is_wiring()),
                    ..Entry::new(puzzle, parsed.board.clone())
                }
            }
        };
        let outline = outline.filter(|_| name.is_none() || matches!(body, Body::Board(_)));
        self.body = Some(body);
        entry.name = entry.name.or(name);
        entry.par = entry.par.or(par);
        entry.line = line;
        if self.scanner.input.lines.since_mark().is_some()
            && entry.puzzle.check_cell_order(None).is_ok()
        {
            self.sample = outline.map(|outline| (entry.clone(), outline));
        }
        Ok(Some(entry))
    }

    fn flip(&self, id: &str) -> Result<Entry> {
        if let Some(flag) = self.objects.flags.values.keys().find(|&&key| key != "ignore-keys") {
            fail!(Invalid, "a Flip ID carries its own puzzle; drop ⟨{flag}⟩");
        }
        flip::parse(id).map(|(puzzle, board)| Entry::new(puzzle, board))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = (!self.failed).then(|| self.read().transpose())?;
        self.failed = matches!(entry, Some(Err(_)));
        entry
    }
}

impl<R> std::fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("settings", &self.objects.flags).finish_non_exhaustive()
    }
}
