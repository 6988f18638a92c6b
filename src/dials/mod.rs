//! Puzzles of up to 16 dials mod 4, such as the safe. Read the files in this order:
//!
//! | file | idea |
//! |---|---|
//! | [`word`] | A dial is two bits, and all the dials add at once with no carry between them. |
//! | [`sweep`] | Try every way to press the buttons, one to a bit. |
//! | [`echelon`] | After elimination, the dials can be put right in order. |
//! | [`single`] | One board, by table lookups. |
//! | [`batch`] | 512 boards at once, one to a bit. |

pub(crate) mod batch;
pub(crate) mod echelon;
mod single;
pub(crate) mod sweep;
pub(crate) mod word;

use std::sync::OnceLock;

use self::batch::Program;
use self::echelon::Echelon;
use self::single::Tables;
use crate::Count;
use crate::simd::planes::Plane;
use crate::simd::{Cpu, dispatch};

/// A puzzle of dials, prepared.
pub(crate) struct Dials {
    cpu: Cpu,
    echelon: Echelon,
    tables: Tables,
    /// Made for the first batch.
    program: OnceLock<Program>,
}

impl Dials {
    pub(crate) fn new(cpu: Cpu, echelon: Echelon) -> Self {
        Self { cpu, tables: Tables::new(&echelon), echelon, program: OnceLock::new() }
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.echelon.quiet.len()
    }

    /// The least presses that add `need` to the dials. It is inlined in its caller's kernel.
    #[inline(always)]
    pub(crate) fn solve(&self, need: u32) -> Option<u32> {
        self.tables.solve(&self.echelon.quiet, need)
    }

    /// Turns a block of boards to a target. Unless `presses` is empty, it gets those that [`Self::solve`]
    /// would give. `scratch` has [`batch::SCRATCH`] planes.
    pub(crate) fn solve_block(
        &self,
        question: (&[Plane], u32),
        scratch: &mut [Plane],
        presses: &mut [Plane],
        counts: &mut [Count],
    ) {
        let program = self.program.get_or_init(|| Program::new(&self.echelon));
        if self.echelon.buttons <= 9 {
            dispatch!(self.cpu, simd => program.solve::<_, 9, 4>(simd, question, scratch, presses, counts));
        } else {
            dispatch!(self.cpu, simd => program.solve::<_, 17, 5>(simd, question, scratch, presses, counts));
        }
    }
}
