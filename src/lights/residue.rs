//! Why two chases are enough. The residue of a chase is linear in its first row:
//!
//! ```text
//! residue(board, first) = residue(board, 0) ^ residue(dark board, first)
//! ```
//!
//! So chase once from an empty first row, look up the first row that cancels that residue, and chase
//! again. First rows that leave a dark board dark are the *quiet patterns*. A 10×10 board has none.

use super::row::{MAX, Rows, Shape};
use crate::general::algebra::{Matrix, Ring, System};
use crate::simd::Cpu;

/// The map from first rows to residues, inverted.
pub(super) struct Residues {
    pub(super) shape: Shape,
    /// The first row that cancels a residue is the xor of these, over the residue's set bits.
    pub(super) cancel: [u16; MAX],
    /// Every quiet pattern but the empty one.
    pub(super) quiet: Vec<Rows>,
}

impl Residues {
    pub(super) fn new(cpu: Cpu, shape: Shape) -> Self {
        let cols = shape.cols;
        let from_dark = |first: u16| shape.chase(&[0; MAX], first);
        let residue_bit = |col: usize, bit: usize| (from_dark(1 << col).1 >> bit) as u8 & 1;
        let system = System::new(cpu, &Matrix::from_fn(&Ring::new(2), cols, cols, residue_bit));

        // Each row of the image is a residue, followed by a first row that leaves it.
        let mut cancel = [0; MAX];
        for (row, pivot) in system.image.pivots.iter().enumerate() {
            cancel[pivot.col] = (system.image.matrix.row(row)[0].0[0] >> cols) as u16;
        }
        let mut firsts = vec![0];
        for row in 0..system.kernel.pivots.len() {
            let generator = system.kernel.matrix.row(row)[0].0[0] as u16;
            firsts = firsts.iter().flat_map(|&first| [first, first ^ generator]).collect();
        }
        Self { shape, cancel, quiet: firsts[1..].iter().map(|&first| from_dark(first).0).collect() }
    }

    /// The number of solutions of a solvable board.
    pub(super) fn solutions(&self) -> usize {
        self.quiet.len() + 1
    }

    /// Presses that put out `lit`, if it is solvable.
    pub(super) fn chase_twice(&self, lit: &Rows) -> Rows {
        let (_, residue) = self.shape.chase(lit, 0);
        let shares = (0..MAX).filter(|bit| residue >> bit & 1 == 1).map(|bit| self.cancel[bit]);
        self.shape.chase(lit, shares.fold(0, |first, share| first ^ share)).0
    }
}
