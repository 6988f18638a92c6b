//! Lights Out up to 16×16. Read the files in this order:
//!
//! | file | idea |
//! |---|---|
//! | [`row`] | A row is a `u16`, a press is a shift-xor, and the first row of presses decides the rest. |
//! | [`sweep`] | Try every first row, one to a `u16` lane. |
//! | [`sliced`] | Try every first row, one to a bit. |
//! | [`residue`] | Linear algebra finds the right first row, so two chases are enough. |
//! | [`single`] | One board, by table lookups. |
//! | [`batch`] | 512 boards at once, one to a bit. |

mod batch;
mod residue;
pub(crate) mod row;
mod single;
mod sliced;
mod sweep;

use std::sync::OnceLock;

use fearless_simd::Simd;

use self::batch::Masks;
use self::residue::Residues;
use self::row::{Rows, Shape, Words};
use self::single::Tables;
use crate::Count;
use crate::simd::planes::Plane;
use crate::simd::{Cpu, dispatch};

/// One size of Lights Out, prepared.
pub(crate) struct Lights {
    cpu: Cpu,
    residues: Residues,
    /// Made for the first single board, and for the first batch.
    tables: OnceLock<Tables>,
    masks: OnceLock<Box<Masks>>,
}

impl Lights {
    pub(crate) fn new(cpu: Cpu, shape: Shape) -> Self {
        Self {
            cpu,
            residues: Residues::new(cpu, shape),
            tables: OnceLock::new(),
            masks: OnceLock::new(),
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.residues.shape
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.residues.solutions()
    }

    /// The least presses that put out `lit` and their number, by chasing every first row in `u16` lanes.
    pub(crate) fn sweep(&self, lit: &Words) -> Option<(Rows, u32)> {
        let shape = self.shape();
        dispatch!(self.cpu, simd => sweep::sweep(simd, shape, &shape.pack(lit)))
    }

    /// The same, with a first row in each bit.
    pub(crate) fn sliced_sweep(&self, lit: &Words) -> Option<(Rows, u32)> {
        match self.shape() {
            Shape::TEN_BY_TEN => {
                dispatch!(self.cpu, simd => sliced::sweep(simd, Shape::TEN_BY_TEN, &Shape::TEN_BY_TEN.pack(lit)))
            }
            shape => dispatch!(self.cpu, simd => sliced::sweep(simd, shape, &shape.pack(lit))),
        }
    }

    /// The least presses that put out `lit`, and their number. It is inlined in its caller's kernel, which
    /// then gets the presses in a register.
    #[inline(always)]
    pub(crate) fn solve<S: Simd>(&self, simd: S, lit: &Words) -> Option<(Rows, u32)> {
        let tables = self.tables.get_or_init(|| Tables::new(&self.residues));
        tables.solve(simd, &self.residues.quiet, lit)
    }

    /// Solves a block of boards. If the `presses` are wanted, their first planes get those that
    /// [`Self::solve`] would give.
    pub(crate) fn solve_block(
        &self,
        lit: &[Plane],
        presses: (&mut [Plane], bool),
        counts: &mut [Count],
    ) {
        let masks = self.masks.get_or_init(|| Box::new(Masks::new(&self.residues)));
        let shape = self.shape();
        // With a constant width, the rows of a chase stay in registers.
        macro_rules! by_width {
            ($($cols:literal),*) => {
                match shape {
                    Shape::TEN_BY_TEN => {
                        dispatch!(self.cpu, simd => masks.solve::<_, 10, 7>(simd, Shape::TEN_BY_TEN, lit, presses, counts))
                    }
                    $(Shape { rows, cols: $cols } => {
                        dispatch!(self.cpu, simd => masks.solve::<_, $cols, 9>(simd, Shape { rows, cols: $cols }, lit, presses, counts))
                    })*
                    _ => dispatch!(self.cpu, simd => masks.solve::<_, 16, 9>(simd, shape, lit, presses, counts)),
                }
            };
        }
        by_width!(3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15)
    }
}
