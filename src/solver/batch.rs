//! Many boards of one puzzle, stored the way that its engine reads them.

use std::fmt;
use std::ops::Range;

use fearless_simd::Simd;

use crate::dials;
use crate::general::problem::{Class, Problem};
use crate::lights::records::{Masks, RowFormat};
use crate::lights::{self, Shape};
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::records::{self, Format};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle, Result};

/// Boards to [solve together](crate::Solver::solve_batch). The layout is private.
///
/// Clear it and fill it again to reuse its memory.
#[derive(Clone)]
pub struct Batch {
    puzzle: Puzzle,
    len: usize,
    pub(crate) store: Store,
    /// A line for each place, where records are read before they are stored.
    scratch: Vec<Lanes<u8>>,
}

/// Lights and dials hold what each board needs: the target, less the board.
#[derive(Clone)]
pub(crate) enum Store {
    /// For each block of boards, each of its rows.
    Lights {
        shape: Shape,
        aim: lights::Rows,
        rows: Vec<Lanes<u16>>,
    },
    Dials {
        aim: u32,
        needs: Vec<Lanes<u8>>,
    },
    /// For each block of boards, each of its places.
    Cells(Vec<Lanes<u8>>),
    Boards(Vec<Board>),
}

impl Batch {
    /// An empty batch for boards of this puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let problem = Problem::new(puzzle);
        let store = match (problem.class, problem.only_aim()) {
            (Class::Lights { rows, cols }, Some(aim)) => {
                let shape = Shape { rows, cols };
                Store::Lights { shape, aim: shape.pack(&aim), rows: Vec::new() }
            }
            (Class::Dials, Some(aim)) => {
                Store::Dials { aim: dials::pack(aim.iter()), needs: Vec::new() }
            }
            _ if problem.fits_lanes() => Store::Cells(Vec::new()),
            _ => Store::Boards(Vec::new()),
        };
        Self { puzzle: puzzle.clone(), len: 0, store, scratch: Vec::new() }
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
        if let Store::Boards(boards) = &mut self.store {
            boards.clear();
        }
    }

    /// Adds a board, which must be a state of the puzzle.
    pub fn push(&mut self, board: &Board) -> Result<()> {
        self.puzzle.check(board)?;
        match &mut self.store {
            Store::Lights { shape, .. } => {
                let lit = shape.pack(board);
                self.push_rows(1, |row, lanes| lanes[0] = lit[row]);
            }
            Store::Dials { .. } | Store::Cells(_) => self.push_values(board.iter()),
            Store::Boards(boards) => {
                boards.push(board.clone());
                self.len += 1;
            }
        }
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
        let taken = self.push_values_in_simd(Cpu::best(), values);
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
        if self.has_lanes() {
            let mut cells = std::mem::take(&mut self.scratch);
            cells.resize(self.puzzle.places(), Lanes::default());
            dispatch!(Cpu::best(), simd => while taken < boards {
                let count = self.room_in_block().min(boards - taken);
                if !gather(&self.puzzle, values, taken..taken + count, &mut cells) {
                    break;
                }
                self.push_cells(simd, &cells, count);
                taken += count;
            });
            self.scratch = cells;
        }
        (taken..boards).try_for_each(|index| {
            let board = values[index..].iter().step_by(boards).copied().collect();
            self.push(&board).map_err(|error| error.within(&format!("board {index}")))
        })
    }

    /// Adds boards of a byte a place, up to a block with a bad one. Returns how many.
    pub(crate) fn push_values_in_simd(&mut self, cpu: Cpu, values: &[u8]) -> usize {
        let places = self.puzzle.places();
        match self.store {
            Store::Boards(_) => 0,
            Store::Lights { shape, .. } => {
                let cells: Vec<u16> = (0..places as u16).collect();
                let format = RowFormat::new(shape, &cells, &vec![0; places], &vec![1; places]);
                format.map_or(0, |format| self.push_row_records(cpu, &format, values))
            }
            Store::Dials { .. } | Store::Cells(_) => {
                self.push_records(cpu, &Format::of_boards(&self.puzzle), values)
            }
        }
    }

    /// Whether it keeps a board to a lane.
    pub(crate) fn has_lanes(&self) -> bool {
        !matches!(self.store, Store::Boards(_))
    }

    /// Adds the records at the start of `bytes`, a block at a time until one has a bad byte. Returns
    /// how many.
    pub(crate) fn push_records(&mut self, cpu: Cpu, format: &Format, bytes: &[u8]) -> usize {
        let mut cells = std::mem::take(&mut self.scratch);
        cells.resize(self.puzzle.places(), Lanes::default());
        let available = bytes.len() / format.stride();
        let mut taken = 0;
        dispatch!(cpu, simd => while taken < available {
            let count = self.room_in_block().min(available - taken);
            if !format.read(simd, &bytes[taken * format.stride()..], count, &mut cells) {
                break;
            }
            self.push_cells(simd, &cells, count);
            taken += count;
        });
        self.scratch = cells;
        taken
    }

    /// [`Self::push_records`], for Lights Out with unbroken rows.
    pub(crate) fn push_row_records(
        &mut self,
        cpu: Cpu,
        format: &RowFormat,
        mut bytes: &[u8],
    ) -> usize {
        let before = self.len;
        dispatch!(cpu, simd => {
            let mut masks = Masks::default();
            while bytes.len() >= format.stride
                && let Some(count) = format.read(simd, bytes, self.room_in_block(), &mut masks)
            {
                self.push_rows(count, #[inline(always)] |row, lanes| format.cut_row(row, &masks, lanes));
                bytes = &bytes[count * format.stride..];
            }
        });
        self.len - before
    }

    /// Adds up to [`Self::room_in_block`] boards from a line for each place.
    #[inline(always)]
    fn push_cells<S: Simd>(&mut self, simd: S, cells: &[Lanes<u8>], count: usize) {
        let lanes = self.len % BLOCK..self.len % BLOCK + count;
        match &mut self.store {
            &mut Store::Lights { shape, .. } => {
                return self.push_rows(
                    count,
                    #[inline(always)]
                    |row, lanes| {
                        let bits = lights::join(simd, &cells[row * shape.cols..][..shape.cols]);
                        lanes.copy_from_slice(&bits.0[..count]);
                    },
                );
            }
            Store::Dials { aim, needs } => {
                let mut fours = cells.chunks(4);
                let planes = block_mut(needs, self.len, dials::PLANES);
                for (plane, aim) in planes.iter_mut().zip(aim.to_le_bytes()) {
                    let need = dials::needs(simd, aim, fours.next().unwrap_or_default());
                    plane.0[lanes.clone()].copy_from_slice(&need.0[..count]);
                }
            }
            Store::Cells(all) => {
                let block = block_mut(all, self.len, cells.len());
                if count == BLOCK {
                    block.copy_from_slice(cells);
                } else {
                    block.iter_mut().zip(cells).for_each(|(line, cell)| {
                        line.0[lanes.clone()].copy_from_slice(&cell.0[..count])
                    });
                }
            }
            Store::Boards(_) => unreachable!("records are read only into lanes"),
        }
        self.len += count;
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
        let places = self.puzzle.places();
        let (start, end) = (bytes.len(), bytes.len() + self.len * places);
        // A row or the dials are written as sixteen bytes, and the next overwrite what is too much.
        bytes.resize(end + 16, 0);
        let mut put =
            |at: usize, values: [u8; 16]| bytes[start + at..][..16].copy_from_slice(&values);
        match &self.store {
            Store::Lights { shape, aim, rows } => {
                for index in 0..self.len {
                    let rows = rows[index / BLOCK * shape.rows..][..shape.rows].iter().zip(aim);
                    for (row, (lanes, aim)) in rows.enumerate() {
                        let lit = lanes.0[index % BLOCK] ^ aim;
                        put(
                            index * places + row * shape.cols,
                            std::array::from_fn(|col| u8::from(lit & 1 << col != 0)),
                        );
                    }
                }
            }
            Store::Dials { aim, needs } => {
                for index in 0..self.len {
                    let dials = dials::add(*aim, dials::neg(dials::from_planes(needs, index)));
                    put(index * places, std::array::from_fn(|at| (dials >> (2 * at)) as u8 & 3));
                }
            }
            Store::Cells(cells) => {
                for (block, bytes) in
                    cells.chunks(places).zip(bytes[start..end].chunks_mut(BLOCK * places))
                {
                    records::write(cpu, block, bytes);
                }
            }
            Store::Boards(boards) => {
                for (board, bytes) in boards.iter().zip(bytes[start..].chunks_mut(places)) {
                    board.copy_values(0, bytes);
                }
            }
        }
        bytes.truncate(end);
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
        let (block, lane) = (index / BLOCK, index % BLOCK);
        (index < self.len).then(|| match &self.store {
            Store::Lights { shape, aim, rows } => {
                let mut lit = *aim;
                let rows = &rows[block * shape.rows..][..shape.rows];
                lit.iter_mut().zip(rows).for_each(|(lit, row)| *lit ^= row.0[lane]);
                shape.unpack(&lit)
            }
            Store::Dials { aim, needs } => dials::unpack(
                dials::add(*aim, dials::neg(dials::from_planes(needs, index))),
                self.puzzle.places(),
            ),
            Store::Cells(cells) => self.values(cells, index).collect(),
            Store::Boards(boards) => boards[index].clone(),
        })
    }

    /// Adds a board from values that are known to be a state of the puzzle.
    #[inline]
    fn push_values(&mut self, values: impl Iterator<Item = u8>) {
        let lane = self.len % BLOCK;
        match &mut self.store {
            Store::Dials { aim, needs } => {
                let need = dials::add(*aim, dials::neg(dials::pack(values)));
                let planes = block_mut(needs, self.len, dials::PLANES);
                planes
                    .iter_mut()
                    .zip(need.to_le_bytes())
                    .for_each(|(plane, byte)| plane.0[lane] = byte);
            }
            Store::Cells(cells) => {
                let lines = block_mut(cells, self.len, self.puzzle.places());
                lines.iter_mut().zip(values).for_each(|(line, value)| line.0[lane] = value);
            }
            _ => {
                return self.push(&values.collect()).expect("the values are a state of the puzzle");
            }
        }
        self.len += 1;
    }

    /// How many more boards fit the block that is being filled.
    pub(crate) fn room_in_block(&self) -> usize {
        BLOCK - self.len % BLOCK
    }

    /// Adds up to [`Self::room_in_block`] Lights Out boards. `fill` writes one row of them all.
    #[inline(always)]
    pub(crate) fn push_rows(&mut self, count: usize, mut fill: impl FnMut(usize, &mut [u16])) {
        let Store::Lights { shape, aim, rows } = &mut self.store else {
            unreachable!("only Lights Out is stored by rows");
        };
        let lane = self.len % BLOCK;
        for (index, row) in block_mut(rows, self.len, shape.rows).iter_mut().enumerate() {
            let lanes = &mut row.0[lane..lane + count];
            fill(index, lanes);
            if aim[index] != 0 {
                lanes.iter_mut().for_each(|lit| *lit ^= aim[index]);
            }
        }
        self.len += count;
    }
}

/// Copies some boards from a long line for each place into a block. Returns false if one is no state of the puzzle.
#[inline(always)]
fn gather(puzzle: &Puzzle, values: &[u8], boards: Range<usize>, cells: &mut [Lanes<u8>]) -> bool {
    let lines = values.chunks_exact(values.len() / cells.len()).map(|line| &line[boards.clone()]);
    let mut excess = [0; BLOCK];
    for (place, (lanes, line)) in cells.iter_mut().zip(lines).enumerate() {
        *lanes = match line.try_into() {
            Ok(whole) => Lanes(whole),
            Err(_) => Lanes(std::array::from_fn(|lane| line.get(lane).copied().unwrap_or(0))),
        };
        let top = if puzzle.has_cell(place) { puzzle.modulus() - 1 } else { 0 };
        excess
            .iter_mut()
            .zip(&lanes.0)
            .for_each(|(excess, value)| *excess |= value.saturating_sub(top));
    }
    excess == [0; BLOCK]
}

/// The `lines` of the block that the board with this index goes in.
#[inline(always)]
fn block_mut<T: Copy + Default>(
    all: &mut Vec<Lanes<T>>,
    index: usize,
    lines: usize,
) -> &mut [Lanes<T>] {
    let top = index / BLOCK * lines;
    if all.len() <= top {
        all.resize(top + lines, Lanes::default());
    }
    &mut all[top..][..lines]
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}
