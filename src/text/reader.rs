//! A stream of boards, each with its puzzle.

use std::io::Read;

use super::context::Context;
use super::fast::frame::{Frame, Names};
use super::fast::framing;
use super::fast::strict::Template;
use super::readings::flip;
use super::readings::json::{self, Held};
use super::resolve::Sketch;
use super::segment::scanner::{Block, Body, Scanner};
use crate::model::fail;
use crate::settings::Settings;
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
    /// The form of the last board.
    template: Option<Template>,
    /// The body of the last entry.
    body: Option<Body>,
    /// Whether it has text around its board, from which a frame might be learned.
    is_framed: bool,
    failed: bool,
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
            template: None,
            body: None,
            is_framed: false,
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
        let lines = &mut self.scanner.units.lines;
        let Some(template) =
            self.template.as_ref().filter(|template| template.puzzle() == batch.puzzle())
        else {
            return Ok(0);
        };
        // Part of a board in the same form would make the forgiving reader wait too.
        while lines.unread().is_some_and(|bytes| template.is_prefix(bytes)) && lines.refill()? {}
        let Some(bytes) = lines.unread() else { return Ok(0) };
        let count = template
            .parse(&bytes[..bytes.len().min(limit.saturating_mul(template.stride()))], batch);
        lines.consume(count * template.stride(), count as u64 * template.lines());
        self.scanner.boards += count as u64;
        Ok(count)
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
        self.template = None;
        self.body = None;
        self.settle()?;
        let Some(Block { body, line, name, par, notes, is_steady }) = self.scanner.next()? else {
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
                let is_alone =
                    |record: &&[u8]| is_steady && name.is_none() && record.ends_with(b"\n");
                let record = self.scanner.units.lines.since_mark().filter(is_alone);
                self.template = record.and_then(|record| {
                    Template::learn(record, typed, &puzzle, &self.scanner.units.grammar)
                });
                Entry {
                    columns: typed.columns.filter(|_| puzzle.is_wiring()),
                    notes: std::mem::take(&mut context.notes),
                    ..Entry::new(puzzle, typed.board.clone())
                }
            }
        };
        self.is_framed = is_steady && name.is_some() != matches!(body, Body::Json(_));
        self.body = Some(body);
        entry.name = entry.name.or(name);
        entry.par = entry.par.or(par);
        entry.notes.extend(notes);
        if std::mem::take(&mut self.scanner.memory.assumed_dark) {
            const DARK: &str = "a 10x10 of only `#` is read as dark, as at the judge";
            entry.note = Some(DARK);
            entry.notes.push(Message(format!("{DARK}; ⟨on=#⟩ lights it")));
        }
        Ok(Some(Entry { line, ..entry }))
    }

    fn flip(&self, id: &str) -> Result<Entry> {
        if let Some(flag) = self.settings.values.keys().find(|&&key| key != "ignore-keys") {
            fail!(Invalid, "a Flip ID carries its own puzzle; drop ⟨{flag}⟩");
        }
        flip::parse(id).map(|(puzzle, board)| Entry::new(puzzle, board))
    }
}

/// For the benchmarks, and for the command, whose threads each parse their own stretch of a file.
impl<R: Read> Reader<R> {
    /// The form of the last board, made to parse on a backend.
    pub(crate) fn template(&mut self, backend: crate::Backend) -> Result<Option<&Template>> {
        if let Some(template) = &mut self.template {
            template.cpu = crate::simd::Cpu::new(backend)?;
        }
        Ok(self.template.as_ref())
    }

    /// The frame of the entry that was just read, if it has one. `is_rewired` says whether it has
    /// another puzzle than the one before.
    pub(crate) fn frame(
        &self,
        entry: &Entry,
        is_rewired: bool,
        backend: crate::Backend,
    ) -> Option<Frame> {
        let cpu = crate::simd::Cpu::new(backend).ok()?;
        let units = &self.scanner.units;
        let record = units.lines.since_mark()?;
        match self.body.as_ref().filter(|_| self.is_framed)? {
            Body::Board(typed) => framing::of_label(record, entry, typed, units, cpu),
            Body::Json(text) => {
                framing::of_object(record, text, entry, &self.settings, is_rewired, cpu)
            }
            Body::Flip(_) => None,
        }
    }

    /// [`Self::read_batch`] for boards in a frame.
    pub(crate) fn read_framed(
        &mut self,
        frame: &Frame,
        batch: &mut Batch,
        names: &mut Names,
        limit: usize,
    ) -> Result<usize> {
        self.read_records(frame, |bytes| frame.parse(bytes, limit, batch, names))
    }

    /// Shows `take` the buttons and the need of up to `limit` machines, until it refuses one. Returns
    /// how many it took.
    pub(crate) fn read_machines(
        &mut self,
        frame: &Frame,
        limit: usize,
        take: impl FnMut(&[u64], u64) -> bool,
    ) -> Result<usize> {
        self.read_records(frame, |bytes| frame.parse_machines(bytes, limit, take))
    }

    /// `parse` says how many records it took, and how many bytes.
    fn read_records(
        &mut self,
        frame: &Frame,
        parse: impl FnOnce(&[u8]) -> (usize, usize),
    ) -> Result<usize> {
        let lines = &mut self.scanner.units.lines;
        while lines.unread().is_some_and(|bytes| frame.is_prefix(bytes)) && lines.refill()? {}
        let (count, len) = lines.unread().map_or((0, 0), parse);
        lines.consume(len, count as u64 * frame.lines);
        self.scanner.boards += count as u64;
        Ok(count)
    }

    /// Where the next board starts in the source, given that `taken` bytes were read from it. `None`
    /// if it is being transcoded.
    pub(crate) fn offset(&self, taken: u64) -> Option<u64> {
        self.scanner.units.lines.position(taken)
    }

    /// Goes on from a later position, to which the source has been moved past some boards that are
    /// typed like the last.
    pub(crate) fn resume_at(&mut self, position: u64, boards: u64) {
        let lines = self.template.as_ref().map_or(0, Template::lines);
        self.scanner.boards += boards;
        self.scanner.units.lines.resume_at(position, boards * lines);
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
