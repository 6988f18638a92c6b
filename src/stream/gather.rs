//! Matches records against the known templates, and sorts them into one batch for each template.
//!
//! A file may mix puzzles, but a batch holds boards of only one. So the order of the records is
//! kept too, run-length encoded, and the answers can be written in that order.
//!
//! The records are matched in the reader's own buffer. The reader is then moved past them, and is
//! left in the state that parsing them would have left it in.

use std::io::Read;

use fearless_simd::Simd;

use super::template::{self, Captures, Piece, Role, Staged, Template, builder};
use crate::simd::lanes::BLOCK;
use crate::simd::{Cpu, dispatch};
use crate::text::Reader;
use crate::text::lex::lines::END_PADDING;
use crate::text::lex::tokens::is_separator;
use crate::text::segment::scanner::{BlockEnd, Body, Scanner};
use crate::{Batch, Entry, Puzzle, Result};

/// Gathering stops after this much input, so that it stays in the second-level cache, provided that
/// the batches fill their SIMD blocks well.
const TARGET_BYTES: usize = 96 << 10;
/// Gathering stops here even if the blocks are poorly filled, as they are when puzzles are many.
const MAX_BYTES: usize = 16 << 20;
/// Fixed-width records of up to this many bytes can be parsed a block at a time, with no staging.
const SHORT_RECORD: usize = 256;
/// That starts once this many records in a row have matched one template.
const MIN_STREAK: usize = 16;

/// A kind of record: a template, and the boards that have matched it.
pub(crate) struct Kind {
    pub(crate) template: Template,
    pub(crate) batch: Batch,
    /// See [`Entry::columns`].
    pub(crate) columns: Option<usize>,
    /// For small wirings with no target of their own, the value that every cell must reach.
    goal: u8,
    /// The number of lines in a record before its board.
    lines_above: u64,
    /// Whether its first line is a row, which could belong to a board straight above.
    starts_with_row: bool,
    /// Whether the name is a title line, whose ends must be trimmed of separators.
    is_titled: bool,
    /// The scanner's state after a record of this kind.
    ending: BlockEnd,
    staged: Staged,
}

/// A record's name, par and line. They are kept only if [`Gatherer::has_details`].
#[derive(Clone, Copy)]
struct Details {
    /// Where its name ends in [`Gatherer::names`]. It starts where the one before ends.
    name_end: usize,
    par: Option<u64>,
    line: u64,
}

/// Where a gathered record is kept.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    /// Its position among all the gathered records.
    pub(crate) order: usize,
    /// Its index in [`Gatherer::kinds`].
    pub(crate) kind: usize,
    /// Its index in that kind's batch.
    pub(crate) index: usize,
}

/// Why no more was gathered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// There are enough records to solve.
    Full,
    /// The buffer is used up, and another read could block.
    NeedsInput,
    /// The input has ended, or the next record matches no template and is left to the reader.
    Unmatched,
}

/// Takes the buttons of a small wiring and the cells that must change, as bit masks. If it returns
/// false, the record is left to the reader.
pub(crate) type WiringHandler<'a> = &'a mut dyn FnMut(&[u64], u64) -> bool;

/// The known kinds of record, and the records gathered since the last [`Self::clear`].
pub(crate) struct Gatherer {
    pub(crate) cpu: Cpu,
    pub(crate) kinds: Vec<Kind>,
    /// Whether reading never blocks, as with a regular file.
    pub(crate) never_blocks: bool,
    /// Whether names, pars, presses and lines are kept.
    pub(crate) has_details: bool,
    /// The kind of each record in order, run-length encoded as (kind, count).
    pub(crate) runs: Vec<(usize, usize)>,
    details: Vec<Details>,
    /// All the names, end to end.
    names: String,
    /// The number of records gathered, and their total length.
    boards: usize,
    bytes: usize,
    /// The kind of the last record, and how many in a row have had it.
    last: usize,
    streak: usize,
}

/// A position in the reader's buffer.
#[derive(Default)]
struct Cursor {
    at: usize,
    line: u64,
    /// Whether a row straight after the last record would be refused.
    forbids_row_below: bool,
}

impl Gatherer {
    pub(crate) fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            kinds: Vec::new(),
            never_blocks: false,
            has_details: false,
            runs: Vec::new(),
            details: Vec::new(),
            names: String::new(),
            boards: 0,
            bytes: 0,
            last: 0,
            streak: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.boards
    }

    /// The kind of the last record, if the last `records` records all had it.
    pub(crate) fn streak_of(&self, records: usize) -> Option<usize> {
        (self.streak >= records).then_some(self.last)
    }

    pub(crate) fn break_streak(&mut self) {
        self.streak = 0;
    }

    /// Forgets the records, and keeps their kinds.
    pub(crate) fn clear(&mut self) {
        for kind in &mut self.kinds {
            kind.batch.clear();
            kind.staged.presses.clear();
        }
        self.runs.clear();
        self.details.clear();
        self.names.clear();
        (self.boards, self.bytes) = (0, 0);
    }

    /// The gathered records, in the order of the input.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record> {
        let mut next = vec![0; self.kinds.len()];
        let run = move |&(kind, count): &(usize, usize)| {
            next[kind] += count;
            (next[kind] - count..next[kind]).map(move |index| (kind, index))
        };
        let records = self.runs.iter().flat_map(run).enumerate();
        records.map(|(order, (kind, index))| Record { order, kind, index })
    }

    #[inline]
    pub(crate) fn name(&self, Record { order, kind, .. }: Record) -> Option<&str> {
        let start = || order.checked_sub(1).map_or(0, |before| self.details[before].name_end);
        let is_named = self.has_details && self.kinds[kind].template.has(Role::Name);
        is_named.then(|| &self.names[start()..self.details[order].name_end])
    }

    /// The entry that the reader would give for a record, without any [details](Self::has_details)
    /// that were not kept. The record must not be a small wiring.
    pub(crate) fn entry(&self, record @ Record { order, kind, index }: Record) -> Entry {
        let Kind { template, batch, columns, staged, .. } = &self.kinds[kind];
        let details = self.details.get(order);
        let presses = template.pieces.iter().find_map(|(piece, _)| match piece {
            Piece::Presses(cells) => {
                Some(cells.values(&staged.presses[index * cells.stride()..][..cells.stride()]))
            }
            _ => None,
        });
        Entry {
            name: self.name(record).map(str::to_owned),
            par: details.and_then(|details| details.par),
            presses: presses.map(Into::into),
            columns: *columns,
            line: details.map_or(0, |details| details.line),
            ..Entry::new(batch.puzzle().clone(), batch.get(index).expect("the board was gathered"))
        }
    }

    /// Gathers until there are `limit` records, or enough to solve. It blocks for input only while
    /// it has no records.
    pub(crate) fn gather<R: Read>(
        &mut self,
        scanner: &mut Scanner<R>,
        limit: usize,
        wirings: WiringHandler,
    ) -> Result<Stop> {
        let known: Vec<usize> = (0..self.kinds.len())
            .filter(|&kind| scanner.can_repeat(&self.kinds[kind].ending))
            .collect();
        let stop = loop {
            let lines = &scanner.input.lines;
            let Some(bytes) = lines.padded_buffer().filter(|_| !known.is_empty()) else {
                break Stop::Unmatched;
            };
            let mut cursor = Cursor {
                at: 0,
                line: lines.number,
                forbids_row_below: scanner.last.forbids_row_below,
            };
            let before = self.boards;
            let stop = dispatch!(self.cpu, simd => self.take(simd, bytes, &known, &mut cursor, limit, wirings));
            if self.boards > before {
                let (lines, boards) = (cursor.line - lines.number, (self.boards - before) as u64);
                scanner.skip_blocks(cursor.at, lines, boards, &self.kinds[self.last].ending);
            }
            match stop {
                Stop::NeedsInput if self.boards > 0 && !self.never_blocks => break stop,
                Stop::NeedsInput if scanner.input.lines.refill()? => {}
                Stop::NeedsInput => break Stop::Unmatched,
                stop => break stop,
            }
        };
        for kind in &mut self.kinds {
            kind.staged.flush(self.cpu, &kind.template, &mut kind.batch);
        }
        Ok(stop)
    }

    /// Matches records from the cursor on, trying only the `known` kinds. `bytes` must end in
    /// [`END_PADDING`] zeros.
    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        bytes: &[u8],
        known: &[usize],
        cursor: &mut Cursor,
        limit: usize,
        wirings: WiringHandler,
    ) -> Stop {
        let end = bytes.len() - END_PADDING;
        'records: while self.boards < limit
            && (self.bytes < TARGET_BYTES || !self.is_worth_solving())
        {
            if self.streak >= MIN_STREAK
                && !self.has_details
                && known.contains(&self.last)
                && self.take_fixed_width(&bytes[..end], cursor, limit)
            {
                continue;
            }
            let rest = &bytes[cursor.at..];
            let mut furthest = 0;
            // The kind of the last record is tried first.
            let first = known.iter().position(|&kind| kind == self.last).unwrap_or(0);
            for &index in known[first..].iter().chain(&known[..first]) {
                let kind = &mut self.kinds[index];
                if cursor.forbids_row_below && kind.starts_with_row {
                    continue;
                }
                kind.staged.wiring.clear();
                match kind.template.match_record(simd, rest, &mut kind.staged) {
                    Ok(captures) if kind.accepts_match(wirings) => {
                        self.add(index, rest, &captures, cursor);
                        continue 'records;
                    }
                    Ok(_) => return Stop::Unmatched,
                    Err(at) => furthest = at.max(furthest),
                }
            }
            let is_short = template::may_be_truncated(&bytes[end.min(cursor.at + furthest)..end]);
            return if is_short { Stop::NeedsInput } else { Stop::Unmatched };
        }
        Stop::Full
    }

    /// Whether the batches fill at least three quarters of their SIMD blocks. This is called for
    /// every record, so the sums are taken only for every 32nd.
    fn is_worth_solving(&self) -> bool {
        if let [(_, count)] = self.runs[..] {
            return count.is_multiple_of(BLOCK) || count > 4 * BLOCK || self.bytes >= MAX_BYTES;
        }
        let fill = || {
            let cells = |kind: &Kind, boards: usize| boards * kind.batch.puzzle().places();
            let used: usize = self.kinds.iter().map(|kind| cells(kind, kind.len())).sum();
            let room: usize =
                self.kinds.iter().map(|kind| cells(kind, kind.len().next_multiple_of(BLOCK))).sum();
            4 * used >= 3 * room
        };
        self.bytes >= MAX_BYTES || self.boards.is_multiple_of(32) && fill()
    }

    /// Parses a run of fixed-width records of the last kind straight into its batch. Returns
    /// whether there were any.
    #[inline(never)]
    fn take_fixed_width(&mut self, bytes: &[u8], cursor: &mut Cursor, limit: usize) -> bool {
        let kind = &mut self.kinds[self.last];
        let is_forbidden = cursor.forbids_row_below && kind.starts_with_row;
        let Some(fixed) = kind.template.fixed_width().filter(|_| !is_forbidden) else {
            return false;
        };
        let stride = fixed.stride();
        if stride > SHORT_RECORD {
            return false;
        }
        let most = ((bytes.len() - cursor.at) / stride).min(limit - self.boards);
        if most < MIN_STREAK {
            return false;
        }
        kind.staged.flush(self.cpu, &kind.template, &mut kind.batch);
        let count = fixed.push(self.cpu, &bytes[cursor.at..][..most * stride], &mut kind.batch);
        if count > 0 {
            self.advance(self.last, count, count * stride, cursor);
        }
        // The rest of a block with a bad byte is taken a record at a time.
        self.streak *= usize::from(count == most);
        count > 0
    }

    /// Counts a record that has just matched the kind at `index`, and whose cells are staged.
    #[inline(always)]
    fn add(&mut self, index: usize, record: &[u8], captures: &Captures, cursor: &mut Cursor) {
        let kind = &mut self.kinds[index];
        if self.has_details {
            let name =
                std::str::from_utf8(&record[captures.name.clone()]).expect("a name is checked");
            self.names += if kind.is_titled { name.trim_matches(is_separator) } else { name };
            let digits = record[captures.par.clone()].iter().map(|digit| u64::from(digit - b'0'));
            let par = digits.reduce(|par, digit| 10 * par + digit);
            self.details.push(Details {
                name_end: self.names.len(),
                par,
                line: cursor.line + kind.lines_above + 1,
            });
        }
        kind.staged.count += 1;
        if kind.len().is_multiple_of(kind.batch.block_len()) {
            kind.staged.flush(self.cpu, &kind.template, &mut kind.batch);
        }
        self.advance(index, 1, captures.len, cursor);
    }

    /// Moves the cursor past `count` records of one kind, which take `bytes` in all.
    #[inline(always)]
    fn advance(&mut self, kind: usize, count: usize, bytes: usize, cursor: &mut Cursor) {
        match self.runs.last_mut() {
            Some(run) if run.0 == kind => run.1 += count,
            _ => self.runs.push((kind, count)),
        }
        self.streak = count + if kind == self.last { self.streak } else { 0 };
        self.last = kind;
        self.boards += count;
        self.bytes += bytes;
        cursor.at += bytes;
        cursor.line += count as u64 * self.kinds[kind].template.lines;
        cursor.forbids_row_below = self.kinds[kind].ending.forbids_row_below;
    }
}

impl Kind {
    pub(crate) fn puzzle(&self) -> &Puzzle {
        self.batch.puzzle()
    }

    fn len(&self) -> usize {
        self.batch.len() + self.staged.count
    }

    /// Whether the record that has just matched is accepted. Only a small wiring can be declined:
    /// if its parts disagree, or by the handler.
    #[inline(always)]
    fn accepts_match(&self, wirings: WiringHandler) -> bool {
        let wiring = &self.staged.wiring;
        wiring.buttons().is_empty()
            || wiring
                .difference(self.goal)
                .is_some_and(|difference| wirings(wiring.buttons(), difference))
    }
}

/// The reader's part in the fast path.
impl<R: Read> Reader<R> {
    /// Builds a template from the last entry's record, or returns `None` if that cannot be done
    /// safely. If `wiring_varies`, each later record is expected to bring its own wiring.
    pub(crate) fn kind(&self, wiring_varies: bool) -> Option<Kind> {
        let (entry, outline) = self.sample.as_ref()?;
        let Scanner { input, last, .. } = &self.scanner;
        let record = std::str::from_utf8(input.lines.since_mark()?).ok()?;
        let batch = Batch::new(&entry.puzzle);
        let has_lone_returns = record.matches('\r').count() > record.matches("\r\n").count();
        (batch.has_lanes() && record.ends_with('\n') && !has_lone_returns).then_some(())?;
        let (template, goal) = match self.body.as_ref()? {
            Body::Board(parsed) => {
                (builder::for_board(record, outline, (parsed, entry), &self.scanner)?, 0)
            }
            Body::Json(_) => builder::for_object(record, entry, &self.objects, wiring_varies)?,
            Body::Flip(_) => return None,
        };
        Some(Kind {
            template,
            batch,
            columns: entry.columns,
            goal,
            lines_above: outline.first_row as u64,
            starts_with_row: outline.first_row == 0
                && last.board.as_ref().is_some_and(|board| !board.on_one_line),
            is_titled: !outline.titles.is_empty() && entry.par.is_none(),
            ending: last.clone(),
            staged: Staged::default(),
        })
    }

    /// See [`Gatherer::gather`].
    pub(crate) fn gather(
        &mut self,
        into: &mut Gatherer,
        limit: usize,
        wirings: WiringHandler,
    ) -> Result<Stop> {
        if self.failed {
            Ok(Stop::Unmatched)
        } else {
            into.gather(&mut self.scanner, limit, wirings)
        }
    }

    /// Where the next board starts in the source, given that `taken` bytes were read from it. `None`
    /// if it is being transcoded.
    pub(crate) fn offset(&self, taken: u64) -> Option<u64> {
        self.scanner.input.lines.position(taken)
    }

    /// Resumes after other threads have answered some boards and lines. The source must have been
    /// moved to `position`.
    pub(crate) fn resume_at(&mut self, position: u64, boards: u64, lines: u64) {
        self.scanner.boards += boards;
        self.scanner.input.lines.resume_at(position, lines);
    }
}
