//! Gathers records whose [skeletons](Skeleton) are known into a batch for each, and keeps their order.

use std::io::Read;

use fearless_simd::Simd;

use super::template::{self, Cut, Part, Piece, Skeleton, Staged, builder};
use crate::simd::lanes::BLOCK;
use crate::simd::{Cpu, dispatch};
use crate::text::Reader;
use crate::text::lex::lines::SLACK;
use crate::text::lex::tokens::is_separator;
use crate::text::segment::scanner::{Body, Ending, Scanner};
use crate::{Batch, Entry, Puzzle, Result};

/// What is gathered at a time stays in the second-level cache, unless blocks of many puzzles need more
/// to be filled.
const ENOUGH_BYTES: usize = 96 << 10;
const MAX_BYTES: usize = 16 << 20;
/// Records no longer than this go straight into lanes, once so many in a row have had one skeleton.
const SHORT_RECORD: usize = 256;
const STREAK: usize = 16;

/// The records of one skeleton.
pub(crate) struct Kind {
    pub(crate) skeleton: Skeleton,
    pub(crate) batch: Batch,
    /// See [`Entry::columns`].
    pub(crate) columns: Option<usize>,
    /// For machines with no target of their own, the value to reach.
    aim: u8,
    /// The lines of a record before its board.
    above: u64,
    /// Whether its first line is a row, which could belong to a board straight above.
    starts_with_row: bool,
    /// Whether its name is a whole line, which may have separators at its ends.
    is_titled: bool,
    ending: Ending,
    staged: Staged,
}

/// What came with a board, if that was asked for.
#[derive(Clone, Copy)]
struct Details {
    name_end: usize,
    par: Option<u64>,
    line: u64,
}

/// Why no more was gathered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Full,
    /// Reading on could mean waiting.
    Drained,
    /// The input has ended, or the next record is for the reader to judge.
    Unknown,
}

/// Is shown the buttons and the need of each machine, and may refuse it.
pub(crate) type TakeMachine<'a> = &'a mut dyn FnMut(&[u64], u64) -> bool;

pub(crate) struct Gathered {
    pub(crate) cpu: Cpu,
    pub(crate) kinds: Vec<Kind>,
    /// Whether reading the source never waits.
    pub(crate) is_ready: bool,
    /// Whether names, pars, presses and lines are kept.
    pub(crate) has_details: bool,
    /// The kind of each record, in order: each with how many in a row have it.
    pub(crate) runs: Vec<(usize, usize)>,
    details: Vec<Details>,
    names: String,
    boards: usize,
    bytes: usize,
    /// The kind of the last record, and how many in a row have had it.
    last: usize,
    streak: usize,
}

/// How far a buffer has been gathered.
#[derive(Default)]
struct Place {
    at: usize,
    line: u64,
    /// Whether a row straight after the last record would be refused.
    bars_rows: bool,
}

impl Gathered {
    pub(crate) fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            kinds: Vec::new(),
            is_ready: false,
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

    /// The kind of the last record, if at least so many in a row have had it.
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

    /// For each record in order: its index, its kind, and its index in that kind's batch.
    pub(crate) fn records(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        let mut next = vec![0; self.kinds.len()];
        let run = move |&(kind, count): &(usize, usize)| {
            next[kind] += count;
            (next[kind] - count..next[kind]).map(move |index| (kind, index))
        };
        self.runs.iter().flat_map(run).enumerate()
    }

    #[inline]
    pub(crate) fn name(&self, record: usize, kind: usize) -> Option<&str> {
        let start = || record.checked_sub(1).map_or(0, |before| self.details[before].name_end);
        let is_named = self.has_details && self.kinds[kind].skeleton.has(Part::Name);
        is_named.then(|| &self.names[start()..self.details[record].name_end])
    }

    /// A record that is no machine, as the reader would give it, less any [details](Self::has_details)
    /// that were not kept.
    pub(crate) fn entry(&self, record: usize, (kind, index): (usize, usize)) -> Entry {
        let Kind { skeleton, batch, columns, staged, .. } = &self.kinds[kind];
        let details = self.details.get(record);
        let presses = skeleton.pieces.iter().find_map(|(piece, _)| match piece {
            Piece::Presses(cells) => {
                Some(cells.values(&staged.presses[index * cells.stride()..][..cells.stride()]))
            }
            _ => None,
        });
        Entry {
            name: self.name(record, kind).map(str::to_owned),
            par: details.and_then(|details| details.par),
            presses: presses.map(Into::into),
            columns: *columns,
            line: details.map_or(0, |details| details.line),
            ..Entry::new(batch.puzzle().clone(), batch.get(index).expect("the board was gathered"))
        }
    }

    /// Gathers until there are `limit` records, or enough. It waits for input only if it has none.
    pub(crate) fn gather<R: Read>(
        &mut self,
        scanner: &mut Scanner<R>,
        limit: usize,
        machines: TakeMachine,
    ) -> Result<Stop> {
        let known: Vec<usize> = (0..self.kinds.len())
            .filter(|&kind| scanner.could_meet(&self.kinds[kind].ending))
            .collect();
        let stop = loop {
            let lines = &scanner.units.lines;
            let Some(bytes) = lines.unread_with_slack().filter(|_| !known.is_empty()) else {
                break Stop::Unknown;
            };
            let mut place = Place { at: 0, line: lines.number, bars_rows: scanner.last.bars_rows };
            let before = self.boards;
            let stop = dispatch!(self.cpu, simd => self.take(simd, bytes, &known, &mut place, limit, machines));
            if self.boards > before {
                let lines = place.line - lines.number;
                scanner.pass(
                    place.at,
                    lines,
                    (self.boards - before) as u64,
                    &self.kinds[self.last].ending,
                );
            }
            match stop {
                Stop::Drained if self.boards > 0 && !self.is_ready => break stop,
                Stop::Drained if scanner.units.lines.refill()? => {}
                Stop::Drained => break Stop::Unknown,
                stop => break stop,
            }
        };
        self.kinds.iter_mut().for_each(|kind| kind.unstage(self.cpu));
        Ok(stop)
    }

    /// Takes records from bytes that end in [`SLACK`].
    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        bytes: &[u8],
        known: &[usize],
        place: &mut Place,
        limit: usize,
        machines: TakeMachine,
    ) -> Stop {
        let end = bytes.len() - SLACK;
        'records: while self.boards < limit
            && (self.bytes < ENOUGH_BYTES || !self.is_worth_solving())
        {
            if self.streak >= STREAK
                && !self.has_details
                && known.contains(&self.last)
                && self.take_many(&bytes[..end], place, limit)
            {
                continue;
            }
            let rest = &bytes[place.at..];
            let mut furthest = 0;
            // The kind of the last record is tried first.
            let first = known.iter().position(|&kind| kind == self.last).unwrap_or(0);
            for &index in known[first..].iter().chain(&known[..first]) {
                let kind = &mut self.kinds[index];
                if place.bars_rows && kind.starts_with_row {
                    continue;
                }
                kind.staged.machine.clear();
                match kind.skeleton.cut(simd, rest, &mut kind.staged) {
                    Ok(cut) if kind.is_whole(machines) => {
                        self.add(index, rest, &cut, place);
                        continue 'records;
                    }
                    Ok(_) => return Stop::Unknown,
                    Err(at) => furthest = at.max(furthest),
                }
            }
            let is_short = template::is_cut_short(&bytes[end.min(place.at + furthest)..end]);
            return if is_short { Stop::Drained } else { Stop::Unknown };
        }
        Stop::Full
    }

    /// Whether the blocks are full enough. It is asked for each record, so it looks only now and then.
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

    /// Takes bare records of the last kind straight into lanes. Returns whether there were any.
    #[inline(never)]
    fn take_many(&mut self, bytes: &[u8], place: &mut Place, limit: usize) -> bool {
        let kind = &mut self.kinds[self.last];
        let is_barred = place.bars_rows && kind.starts_with_row;
        let Some(stride) = kind
            .skeleton
            .bare()
            .map(|fixed| fixed.stride())
            .filter(|&stride| stride <= SHORT_RECORD && !is_barred)
        else {
            return false;
        };
        let most = ((bytes.len() - place.at) / stride).min(limit - self.boards);
        if most < STREAK {
            return false;
        }
        kind.unstage(self.cpu);
        let fixed = kind.skeleton.bare().expect("it was a moment ago");
        let count = fixed.push(self.cpu, &bytes[place.at..][..most * stride], &mut kind.batch);
        if count > 0 {
            self.advance(self.last, count, count * stride, place);
        }
        // The rest of a block with a bad byte is taken a record at a time.
        self.streak *= usize::from(count == most);
        count > 0
    }

    #[inline(always)]
    fn add(&mut self, index: usize, record: &[u8], cut: &Cut, place: &mut Place) {
        let kind = &mut self.kinds[index];
        if self.has_details {
            let name = std::str::from_utf8(&record[cut.name.clone()]).expect("a name is checked");
            self.names += if kind.is_titled { name.trim_matches(is_separator) } else { name };
            let digits = record[cut.par.clone()].iter().map(|digit| u64::from(digit - b'0'));
            let par = digits.reduce(|par, digit| 10 * par + digit);
            self.details.push(Details {
                name_end: self.names.len(),
                par,
                line: place.line + kind.above + 1,
            });
        }
        kind.staged.count += 1;
        if kind.len().is_multiple_of(BLOCK) {
            kind.unstage(self.cpu);
        }
        self.advance(index, 1, cut.len, place);
    }

    #[inline(always)]
    fn advance(&mut self, kind: usize, count: usize, bytes: usize, place: &mut Place) {
        match self.runs.last_mut() {
            Some(run) if run.0 == kind => run.1 += count,
            _ => self.runs.push((kind, count)),
        }
        self.streak = count + if kind == self.last { self.streak } else { 0 };
        self.last = kind;
        self.boards += count;
        self.bytes += bytes;
        place.at += bytes;
        place.line += count as u64 * self.kinds[kind].skeleton.lines;
        place.bars_rows = self.kinds[kind].ending.bars_rows;
    }
}

impl Kind {
    pub(crate) fn puzzle(&self) -> &Puzzle {
        self.batch.puzzle()
    }

    fn len(&self) -> usize {
        self.batch.len() + self.staged.count
    }

    /// Whether a record that fits the skeleton can be taken. Only a machine may not be.
    #[inline(always)]
    fn is_whole(&self, machines: TakeMachine) -> bool {
        let machine = &self.staged.machine;
        machine.buttons().is_empty()
            || machine.need(self.aim).is_some_and(|need| machines(machine.buttons(), need))
    }

    #[inline(never)]
    fn unstage(&mut self, cpu: Cpu) {
        if let Some(cells) = self.skeleton.board() {
            cells.push(cpu, &mut self.staged.boards, &mut self.batch);
        }
        self.staged.count = 0;
    }
}

/// For the [`Pipeline`](crate::Pipeline).
impl<R: Read> Reader<R> {
    /// The kind of the last entry's record, if others could be read by its skeleton. If `is_rewired`, each
    /// is expected to be a machine with its own wiring.
    pub(crate) fn kind(&self, is_rewired: bool) -> Option<Kind> {
        let (entry, outline) = self.pattern.as_ref()?;
        let Scanner { units, last, .. } = &self.scanner;
        let record = std::str::from_utf8(units.lines.since_mark()?).ok()?;
        let batch = Batch::new(&entry.puzzle);
        let has_lone_returns = record.matches('\r').count() > record.matches("\r\n").count();
        (batch.has_lanes() && record.ends_with('\n') && !has_lone_returns).then_some(())?;
        let (skeleton, aim) = match self.body.as_ref()? {
            Body::Board(typed) => {
                (builder::of_board(record, outline, (typed, entry), &self.scanner)?, 0)
            }
            Body::Json(_) => builder::of_object(record, entry, &self.objects, is_rewired)?,
            Body::Flip(_) => return None,
        };
        Some(Kind {
            skeleton,
            batch,
            columns: entry.columns,
            aim,
            above: outline.first_row as u64,
            starts_with_row: outline.first_row == 0
                && last.board.as_ref().is_some_and(|board| !board.on_one_line),
            is_titled: !outline.titles.is_empty() && entry.par.is_none(),
            ending: last.clone(),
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
