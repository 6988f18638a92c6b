//! A stream of boards, each with its puzzle.

use std::io::Read;

use super::context::Context;
use super::gather::{Gathered, Kind, Stop, TakeMachine};
use super::learn;
use super::readings::flip;
use super::readings::json::{self, Held};
use super::resolve::Sketch;
use super::segment::scanner::{Block, Body, Scanner};
use crate::model::fail;
use crate::settings::Settings;
use crate::simd::Cpu;
use crate::skeleton::{Part, Staged};
use crate::{Batch, Entry, Message, Result};

/// Reads boards one by one, in bounded memory. It ends after its first error.
///
/// It does its own buffering, and never waits for input past the end of a board or the third byte.
pub struct Reader<R> {
    scanner: Scanner<R>,
    settings: Settings,
    /// The settings as they are read: a sketch for as long as they wait for a board to tell how.
    sketch: Option<Sketch>,
    context: Option<Context>,
    objects: json::Cache,
    /// The body of the last entry.
    body: Option<Body>,
    /// The last entry, if a skeleton might be learned from it.
    pattern: Option<Pattern>,
    /// That skeleton, once [`Self::read_batch`] has asked for it.
    batches: Option<Gathered>,
    failed: bool,
}

struct Pattern {
    entry: Entry,
    /// The lines of its record before its board.
    above: u64,
    starts_with_row: bool,
}

impl<R: Read> Reader<R> {
    /// Fails if the settings are malformed or contradict each other. Buttons that could be meant in
    /// several ways are judged by the first board, so a fault in those comes with the first entry.
    pub fn new(source: R, settings: &Settings) -> Result<Self> {
        let sketch = Sketch::new(settings)?;
        let (grammar, sketch, context) = if sketch.awaits_board().is_some() {
            (sketch.grammar_of_lists(), Some(sketch), None)
        } else {
            let context = sketch.settle(settings, &[], &|_| false)?;
            (context.grammar.clone(), None, Some(context))
        };
        let scanner = Scanner::new(source, grammar);
        Ok(Self {
            scanner,
            settings: settings.clone(),
            sketch,
            context,
            objects: None,
            body: None,
            pattern: None,
            batches: None,
            failed: false,
        })
    }

    /// The fast path. Appends to `batch` up to `limit` of the next boards, for as long as they are
    /// typed exactly like the last entry and belong to the batch's puzzle. Returns how many.
    ///
    /// When it returns 0, go on with [`next`](Iterator::next).
    ///
    /// ```
    /// use douse::text::{Reader, Settings};
    ///
    /// let mut reader = Reader::new(&b"10/01\n11/00\n01/01\n"[..], &Settings::new())?;
    /// let first = reader.next().expect("there is a board")?;
    /// let mut batch = douse::Batch::new(&first.puzzle);
    /// assert_eq!(reader.read_batch(&mut batch, 1000)?, 2);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn read_batch(&mut self, batch: &mut Batch, limit: usize) -> Result<usize> {
        if self.batches.is_none() {
            let is_bare = |kind: &Kind| !kind.skeleton.has(Part::Name);
            let mut gathered = Gathered::new(Cpu::best());
            gathered.kinds.extend(
                self.record().is_none().then(|| self.kind(false)).flatten().filter(is_bare),
            );
            self.batches = Some(gathered);
        }
        let is_for = |gathered: &&mut Gathered| {
            gathered.kinds.iter().any(|kind| kind.puzzle() == batch.puzzle())
        };
        let Some(gathered) = self.batches.as_mut().filter(is_for) else { return Ok(0) };
        gathered.clear();
        std::mem::swap(&mut gathered.kinds[0].batch, batch);
        let stop = gathered.gather(&mut self.scanner, limit, &mut |_, _| false);
        std::mem::swap(&mut gathered.kinds[0].batch, batch);
        stop.map(|_| gathered.len())
    }

    /// The text of the last entry, if it could carry a puzzle of its own: a JSON object or a Flip ID.
    /// With the same settings, it reads as the same puzzle and board.
    pub fn record(&self) -> Option<&str> {
        match self.body.as_ref()? {
            Body::Json(text) | Body::Flip(text) => Some(text),
            Body::Board(_) => None,
        }
    }

    /// Reads the settings by the cells of the next board, if they wait for one and it is no object.
    fn settle(&mut self) -> Result<()> {
        let Some(enough) = self.sketch.as_ref().and_then(Sketch::awaits_board) else {
            return Ok(());
        };
        let cells = self.scanner.units.count_ahead(enough)?;
        if let Some(sketch) = self.sketch.take_if(|_| cells.is_some()) {
            let context = sketch.settle(&self.settings, &cells.unwrap_or_default(), &|_| false)?;
            self.scanner.units.grammar = context.grammar.clone();
            self.context = Some(context);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Option<Entry>> {
        (self.body, self.pattern, self.batches) = (None, None, None);
        let first_line = self.scanner.units.lines.number + 1;
        self.settle()?;
        let Some(Block { body, line, name, par, notes, is_steady, starts_with_row }) =
            self.scanner.next()?
        else {
            return Ok(None);
        };
        let mut entry = match &body {
            Body::Json(text) => match json::parse(text, line, &self.settings, &mut self.objects)? {
                Held::Entry(entry) => *entry,
                Held::Pack(levels, line) => {
                    self.scanner.units.insert_list(levels, line)?;
                    return self.read();
                }
            },
            Body::Flip(id) => self.flip(id).map_err(|error| error.at(line, id))?,
            Body::Board(typed) => {
                let context = self.context.as_mut().expect("a board settles the settings");
                let puzzle = context.puzzle(typed).map_err(|error| error.at(line, ""))?;
                Entry {
                    columns: typed.columns.filter(|_| puzzle.is_wiring()),
                    notes: std::mem::take(&mut context.notes),
                    ..Entry::new(puzzle, typed.board.clone())
                }
            }
        };
        let is_steady = is_steady && (name.is_none() || matches!(body, Body::Board(_)));
        self.body = Some(body);
        entry.name = entry.name.or(name);
        entry.par = entry.par.or(par);
        entry.notes.extend(notes);
        if std::mem::take(&mut self.scanner.memory.assumed_dark) {
            const DARK: &str = "a 10x10 of only `#` is read as dark, as at the judge";
            entry.note = Some(DARK);
            entry.notes.push(Message(format!("{DARK}; ⟨on=#⟩ lights it")));
        }
        entry.line = line;
        if is_steady && entry.notes.is_empty() && self.scanner.units.lines.since_mark().is_some() {
            self.pattern =
                Some(Pattern { entry: entry.clone(), above: line - first_line, starts_with_row });
        }
        Ok(Some(entry))
    }

    fn flip(&self, id: &str) -> Result<Entry> {
        if let Some(flag) = self.settings.values.keys().find(|&&key| key != "ignore-keys") {
            fail!(Invalid, "a Flip ID carries its own puzzle; drop ⟨{flag}⟩");
        }
        flip::parse(id).map(|(puzzle, board)| Entry::new(puzzle, board))
    }
}

/// For the [`Pipeline`](crate::Pipeline).
impl<R: Read> Reader<R> {
    /// The kind of the last entry's record, if others could be read by its skeleton. If `is_rewired`, each
    /// is expected to be a machine with its own wiring.
    pub(crate) fn kind(&self, is_rewired: bool) -> Option<Kind> {
        let Pattern { entry, above, starts_with_row } = self.pattern.as_ref()?;
        let Scanner { units, memory, .. } = &self.scanner;
        let record = std::str::from_utf8(units.lines.since_mark()?).ok()?;
        let batch = Batch::new(&entry.puzzle);
        let has_lone_returns = record.matches('\r').count() > record.matches("\r\n").count();
        (batch.has_lanes() && record.ends_with('\n') && !has_lone_returns).then_some(())?;
        let (skeleton, aim) = match self.body.as_ref()? {
            Body::Board(typed) => {
                let known = (&memory.legend[..], self.scanner.titles());
                (
                    learn::of_board(
                        record,
                        *above as usize,
                        (typed, entry),
                        &units.grammar,
                        known,
                    )?,
                    0,
                )
            }
            Body::Json(_) => learn::of_object(record, entry, &self.settings, is_rewired)?,
            Body::Flip(_) => return None,
        };
        Some(Kind {
            skeleton,
            batch,
            columns: entry.columns,
            aim,
            above: *above,
            starts_with_row: *starts_with_row,
            ending: self.scanner.ending(),
            staged: Staged::default(),
        })
    }

    /// See [`Gathered::gather`].
    pub(crate) fn gather(
        &mut self,
        into: &mut Gathered,
        limit: usize,
        machines: TakeMachine,
    ) -> Result<Stop> {
        if self.failed {
            Ok(Stop::Unknown)
        } else {
            into.gather(&mut self.scanner, limit, machines)
        }
    }

    /// Where the next board starts in the source, given that `taken` bytes were read from it. `None`
    /// if it is being transcoded.
    pub(crate) fn offset(&self, taken: u64) -> Option<u64> {
        self.scanner.units.lines.position(taken)
    }

    /// Goes on from a later position, to which the source has been moved past some boards and lines.
    pub(crate) fn resume_at(&mut self, position: u64, boards: u64, lines: u64) {
        self.scanner.boards += boards;
        self.scanner.units.lines.resume_at(position, lines);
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
        f.debug_struct("Reader").field("settings", &self.settings).finish_non_exhaustive()
    }
}
