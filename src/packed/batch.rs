//! Many boards of one puzzle, stored the way that its engine reads them.

use std::fmt;

use super::dials;
use super::lanes::{BLOCK, Lanes};
use super::lights::{self, Shape};
use crate::problem::{Class, Problem};
use crate::{Board, Puzzle, Result};

/// Boards to [solve together](crate::Solver::solve_batch). The layout is private.
///
/// Clear it and fill it again to reuse its memory.
#[derive(Clone)]
pub struct Batch {
    puzzle: Puzzle,
    len: usize,
    pub(crate) store: Store,
}

/// The packed layouts hold what each board needs: the target, less the board.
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
            _ => Store::Boards(Vec::new()),
        };
        Self { puzzle: puzzle.clone(), len: 0, store }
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
            Store::Dials { .. } => self.push_values(board.iter()),
            Store::Boards(boards) => {
                boards.push(board.clone());
                self.len += 1;
            }
        }
        Ok(())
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
            Store::Boards(boards) => boards[index].clone(),
        })
    }

    /// Adds a board from values that are known to be a state of the puzzle.
    #[inline]
    pub(crate) fn push_values(&mut self, values: impl Iterator<Item = u8>) {
        let Store::Dials { aim, needs } = &mut self.store else {
            return self.push(&values.collect()).expect("the values are a state of the puzzle");
        };
        let (top, need) =
            (self.len / BLOCK * dials::PLANES, dials::add(*aim, dials::neg(dials::pack(values))));
        if needs.len() <= top {
            needs.resize(top + dials::PLANES, Lanes::default());
        }
        for (plane, byte) in needs[top..].iter_mut().zip(need.to_le_bytes()) {
            plane.0[self.len % BLOCK] = byte;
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
        let (top, lane) = (self.len / BLOCK * shape.rows, self.len % BLOCK);
        if rows.len() <= top {
            rows.resize(top + shape.rows, Lanes::default());
        }
        for (index, row) in rows[top..][..shape.rows].iter_mut().enumerate() {
            let lanes = &mut row.0[lane..lane + count];
            fill(index, lanes);
            if aim[index] != 0 {
                lanes.iter_mut().for_each(|lit| *lit ^= aim[index]);
            }
        }
        self.len += count;
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}
