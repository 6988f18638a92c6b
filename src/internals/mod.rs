//! What the command, the benchmarks and the fuzz targets share. **Not part of the API**: anything
//! here may change in any release.

pub mod cases;
pub mod oracle;

pub use crate::random::Random;
pub use crate::report::write_counts;
pub use crate::text::lines::Lines;
pub use crate::text::strict::Template;

use crate::reduce::Chaser;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle};

/// A random board that is solvable: the target after a random number of random presses.
pub fn solvable_board(puzzle: &Puzzle, random: &mut Random) -> Board {
    let aims: Vec<Board> = puzzle.aims().map(|(_, aim)| aim).collect();
    let (aim, rarity) = (&aims[random.below(aims.len())], [1, 1, 2, 4][random.below(4)]);
    let mut times = |slot: usize| {
        let pressed = puzzle.has_button(slot) && random.below(rarity) == 0;
        random.below(puzzle.modulus().into()) as u8 * u8::from(pressed)
    };
    let presses = (0..puzzle.slots()).map(&mut times).collect();
    puzzle.apply(aim, &presses).expect("only buttons are pressed")
}

/// The target; for a uniform one, the dark board.
pub fn aim(puzzle: &Puzzle) -> Board {
    puzzle.first_aim()
}

/// The cells that each button of a wiring turns.
pub fn wiring(puzzle: &Puzzle) -> &[Vec<usize>] {
    puzzle.wiring().map_or(&[], |wiring| &wiring.buttons)
}

/// One SIMD chase of the all-on square from an empty first row: the unit in which a giant solve is
/// measured. Returns the residue.
pub fn plain_chase(side: usize) -> Vec<u64> {
    let mut lit = vec![0; Chaser::words(side)];
    (0..side).for_each(|col| lit[col / 64] |= 1 << (col % 64));
    let mut chaser = Chaser::new(side, &[]);
    dispatch!(Cpu::best(), simd => for _ in 0..side {
        chaser.step(simd, &lit);
    });
    chaser.row().to_vec()
}
