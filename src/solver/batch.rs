//! Many boards of one puzzle, stored the way that its engine reads them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::general::problem::{Class, Problem};
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::planes::{self, BOARDS, Plane, RUN};
use crate::simd::records::{self, Format};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle, Result};

/// Boards to [solve together](crate::Solver::solve_batch). The layout is private.
///
/// Clear it and fill it again to reuse its memory. Boards that are bytes already, and are solved only once,
/// need no batch: see [`Solver::solve_each`](crate::Solver::solve_each).
#[derive(Clone)]
pub struct Batch {
    puzzle: Puzzle,
    cpu: Cpu,
    len: usize,
    pub(super) store: Store,
    /// A board as bytes, once some have been added as bytes.
    format: Option<Arc<Format>>,
    /// A line for each place, where records are read before they are stored.
    scratch: Vec<Lanes<u8>>,
}

#[derive(Clone)]
pub(super) enum Store {
    /// For the home engines: the [planes](crate::simd::planes) of each full block, with so many `bits` a cell.
    /// The boards after the last full block wait in the `tail`, a byte a place.
    Sliced {
        bits: usize,
        planes: Vec<Plane>,
        tail: Vec<u8>,
    },
    /// For a circuit: in each block of boards, a line of bytes for each place.
    Cells(Vec<Lanes<u8>>),
    Boards(Vec<Board>),
}

impl Batch {
    /// An empty batch for boards of this puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::with_cpu(&Problem::new(puzzle), Cpu::best(), true)
    }

    /// Unless it `may_slice`, the boards are stored as for a puzzle that no home engine takes.
    pub(super) fn with_cpu(problem: &Problem, cpu: Cpu, may_slice: bool) -> Self {
        let sliced = |bits| Store::Sliced { bits, planes: Vec::new(), tail: Vec::new() };
        let store = match (problem.class, may_slice && !problem.has_choice_of_aims) {
            (Class::Lights { .. }, true) => sliced(1),
            (Class::Dials, true) => sliced(2),
            _ if problem.fits_lanes() => Store::Cells(Vec::new()),
            _ => Store::Boards(Vec::new()),
        };
        Self {
            puzzle: problem.puzzle().clone(),
            cpu,
            len: 0,
            store,
            format: None,
            scratch: Vec::new(),
        }
    }

    /// The puzzle that the boards belong to.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The number of boards.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no boards.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes every board, and keeps the memory.
    pub fn clear(&mut self) {
        self.len = 0;
        match &mut self.store {
            Store::Sliced { tail, .. } => tail.clear(),
            Store::Cells(_) => {}
            Store::Boards(boards) => boards.clear(),
        }
    }

    /// Adds a board, which must be a state of the puzzle.
    pub fn push(&mut self, board: &Board) -> Result<()> {
        self.puzzle.check(board)?;
        match &mut self.store {
            Store::Sliced { tail, .. } => {
                let start = tail.len();
                tail.resize(start + board.len(), 0);
                board.copy_values(0, &mut tail[start..]);
            }
            Store::Cells(cells) => {
                let lines = block_mut(cells, self.len / BLOCK, board.len(), Lanes::default());
                lines
                    .iter_mut()
                    .zip(board.iter())
                    .for_each(|(line, value)| line.0[self.len % BLOCK] = value);
            }
            Store::Boards(boards) => boards.push(board.clone()),
        }
        self.advance(self.cpu, 1);
        Ok(())
    }

    /// Adds boards from their values, a byte a place, one board after another. For a small puzzle this
    /// runs in SIMD. After an error, the boards before the bad one have been added.
    ///
    /// ```
    /// let mut batch = douse::Batch::new(&douse::Puzzle::lights(2, 2)?);
    /// batch.extend_from_bytes(&[1, 1, 1, 0, 0, 0, 0, 0])?;
    /// assert_eq!((batch.len(), batch.get(0)), (2, Some(vec![1, 1, 1, 0].into())));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn extend_from_bytes(&mut self, values: &[u8]) -> Result<()> {
        let places = self.puzzle.places();
        self.puzzle.count_boards(values)?;
        let taken = self.push_values_in_simd(self.cpu, values);
        for (index, board) in values.chunks_exact(places).enumerate().skip(taken) {
            self.push(&board.into()).map_err(|error| error.within(&format!("board {index}")))?;
        }
        Ok(())
    }

    /// Like [`Self::extend_from_bytes`], from the same values transposed: the first place of every board,
    /// then the second, and so on.
    ///
    /// ```
    /// let mut batch = douse::Batch::new(&douse::Puzzle::lights(1, 3)?);
    /// batch.extend_from_places(&[1, 0, 1, 0, 0, 1])?;
    /// assert_eq!((batch.len(), batch.get(0)), (2, Some(vec![1, 1, 0].into())));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn extend_from_places(&mut self, values: &[u8]) -> Result<()> {
        let boards = self.puzzle.count_boards(values)?;
        let mut taken = 0;
        while taken < boards {
            let mut count = dispatch!(self.cpu, _ => self.push_transposed(values, taken..boards));
            if count == 0 {
                let board = values[taken..].iter().step_by(boards).copied().collect();
                self.push(&board).map_err(|error| error.within(&format!("board {taken}")))?;
                count = 1;
            }
            taken += count;
        }
        Ok(())
    }

    /// Adds a block of some `boards` from a long line for each place. Returns how many, which is 0 if they
    /// must be added one by one.
    #[inline(always)]
    fn push_transposed(&mut self, values: &[u8], boards: Range<usize>) -> usize {
        let (puzzle, places) = (&self.puzzle, self.puzzle.places());
        let lines = values.chunks_exact(values.len() / places).map(|line| &line[boards.clone()]);
        let top = |place: usize| if puzzle.has_cell(place) { puzzle.modulus() - 1 } else { 0 };
        let count = match &mut self.store {
            Store::Sliced { bits, planes, tail } if tail.is_empty() && boards.len() >= BOARDS => {
                let block = block_mut(planes, self.len / BOARDS, *bits * places, Plane::ZERO);
                for (place, line) in lines.enumerate() {
                    let Some(both) = planes::slice_cell(line, top(place)) else { return 0 };
                    (0..*bits).for_each(|bit| block[bit * places + place] = both[bit]);
                }
                BOARDS
            }
            Store::Cells(cells) => {
                let (lane, count) = (self.len % BLOCK, boards.len().min(BLOCK - self.len % BLOCK));
                let block = block_mut(cells, self.len / BLOCK, places, Lanes::default());
                for (place, (lanes, line)) in block.iter_mut().zip(lines).enumerate() {
                    if line[..count].iter().fold(0, |most, &value| value.max(most)) > top(place) {
                        return 0;
                    }
                    lanes.0[lane..][..count].copy_from_slice(&line[..count]);
                }
                count
            }
            _ => 0,
        };
        self.len += count;
        count
    }

    fn format(&mut self) -> Arc<Format> {
        Arc::clone(self.format.get_or_insert_with(|| Arc::new(Format::of_boards(&self.puzzle))))
    }

    /// Adds boards of a byte a place, up to a block with a bad one. Returns how many.
    pub(crate) fn push_values_in_simd(&mut self, cpu: Cpu, values: &[u8]) -> usize {
        if !self.has_lanes() {
            return 0;
        }
        let format = self.format();
        self.push_records(cpu, &format, values)
    }

    /// Whether it keeps a board to a lane or to a bit.
    pub(crate) fn has_lanes(&self) -> bool {
        !matches!(self.store, Store::Boards(_))
    }

    /// The boards of a block. Adding whole blocks is quickest.
    pub(crate) fn block_len(&self) -> usize {
        if matches!(self.store, Store::Sliced { .. }) { BOARDS } else { BLOCK }
    }

    /// Adds the records at the start of `bytes`, a block at a time until one has a bad byte. Returns
    /// how many.
    pub(crate) fn push_records(&mut self, cpu: Cpu, format: &Format, mut bytes: &[u8]) -> usize {
        let (block, before) = (self.block_len(), self.len);
        loop {
            let count = (bytes.len() / format.stride()).min(block - self.len % block);
            if count == 0 || !self.store_records(cpu, format, bytes, count) {
                return self.len - before;
            }
            self.advance(cpu, count);
            bytes = &bytes[count * format.stride()..];
        }
    }

    /// Stores some records that fit the block that is being filled. Returns false if any is malformed.
    fn store_records(&mut self, cpu: Cpu, format: &Format, bytes: &[u8], count: usize) -> bool {
        let (places, records) = (self.puzzle.places(), &bytes[..count * format.stride()]);
        match &mut self.store {
            Store::Sliced { tail, .. } if count < BOARDS && format.are_values(records) => {
                tail.extend_from_slice(records);
            }
            Store::Sliced { bits, planes, tail } => {
                let block = block_mut(planes, self.len / BOARDS, *bits * places, Plane::ZERO);
                let repeated;
                let records = if count < RUN {
                    repeated = records.repeat(RUN.div_ceil(count));
                    &repeated
                } else {
                    records
                };
                if !planes::slice(cpu, format, *bits, records, block) {
                    return false;
                }
                // Slicing and unslicing is the quickest way from text to bytes.
                if count < BOARDS {
                    let start = tail.len();
                    tail.resize(start + records.len() / format.stride() * places, 0);
                    planes::unslice(cpu, *bits, block, &mut tail[start..]);
                    tail.truncate(start + count * places);
                }
            }
            Store::Cells(cells) => {
                let (block, lane) = (
                    block_mut(cells, self.len / BLOCK, places, Lanes::default()),
                    self.len % BLOCK,
                );
                self.scratch.resize(places, Lanes::default());
                let lines = if lane == 0 { &mut *block } else { &mut self.scratch[..] };
                if !dispatch!(cpu, simd => format.read(simd, bytes, count, lines)) {
                    return false;
                }
                for (line, read) in block.iter_mut().zip(&self.scratch).filter(|_| lane > 0) {
                    line.0[lane..][..count].copy_from_slice(&read.0[..count]);
                }
            }
            Store::Boards(_) => unreachable!("records are read only into lanes"),
        }
        true
    }

    /// Counts boards that have been stored, and slices the tail once it fills a block.
    fn advance(&mut self, cpu: Cpu, count: usize) {
        self.len += count;
        if !self.len.is_multiple_of(BOARDS)
            || !matches!(&self.store, Store::Sliced { tail, .. } if !tail.is_empty())
        {
            return;
        }
        let format = self.format();
        if let Store::Sliced { bits, planes, tail } = &mut self.store {
            let block =
                block_mut(planes, self.len / BOARDS - 1, *bits * format.stride(), Plane::ZERO);
            planes::slice(cpu, &format, *bits, tail, block);
            tail.clear();
        }
    }

    fn values<'a>(
        &self,
        cells: &'a [Lanes<u8>],
        index: usize,
    ) -> impl Iterator<Item = u8> + use<'a> {
        let places = self.puzzle.places();
        cells[index / BLOCK * places..][..places].iter().map(move |line| line.0[index % BLOCK])
    }

    /// Appends its boards, a byte a place.
    pub(crate) fn write_bytes(&self, cpu: Cpu, bytes: &mut Vec<u8>) {
        let (places, start) = (self.puzzle.places(), bytes.len());
        bytes.resize(start + self.len * places, 0);
        let bytes = &mut bytes[start..];
        match &self.store {
            Store::Sliced { bits, planes, tail } => {
                let (blocks, rest) = bytes.split_at_mut(bytes.len() - tail.len());
                for (block, bytes) in
                    planes.chunks(bits * places).zip(blocks.chunks_mut(BOARDS * places))
                {
                    planes::unslice(cpu, *bits, block, bytes);
                }
                rest.copy_from_slice(tail);
            }
            Store::Cells(cells) => {
                for (block, bytes) in cells.chunks(places).zip(bytes.chunks_mut(BLOCK * places)) {
                    records::write(cpu, block, bytes);
                }
            }
            Store::Boards(boards) => {
                for (board, bytes) in boards.iter().zip(bytes.chunks_mut(places)) {
                    board.copy_values(0, bytes);
                }
            }
        }
    }

    /// [`Self::get`] for a board that is there, reusing the memory of the last one if it can.
    pub(crate) fn load(&self, index: usize, board: &mut Option<Board>) {
        match (&self.store, board) {
            (Store::Cells(cells), Some(board)) => board.refill(self.values(cells, index)),
            (_, board) => *board = self.get(index),
        }
    }

    /// The board at `index`, or `None` past the end.
    pub fn get(&self, index: usize) -> Option<Board> {
        let places = self.puzzle.places();
        (index < self.len).then(|| match &self.store {
            Store::Sliced { tail, .. } if index / BOARDS == self.len / BOARDS => {
                tail[index % BOARDS * places..][..places].into()
            }
            Store::Sliced { bits, planes, .. } => {
                let mut values = vec![0; places];
                for bit in 0..*bits {
                    let planes = &planes[(index / BOARDS * bits + bit) * places..];
                    values
                        .iter_mut()
                        .zip(planes)
                        .for_each(|(value, plane)| *value |= plane.bit(index % BOARDS) << bit);
                }
                values.into()
            }
            Store::Cells(cells) => self.values(cells, index).collect(),
            Store::Boards(boards) => boards[index].clone(),
        })
    }
}

/// One of some blocks of `len` lines each. If it is new, its lines are `empty`.
#[inline(always)]
fn block_mut<T: Clone>(all: &mut Vec<T>, block: usize, len: usize, empty: T) -> &mut [T] {
    if all.len() <= block * len {
        all.resize((block + 1) * len, empty);
    }
    &mut all[block * len..][..len]
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}
