//! Seeded draws of everyday puzzles, for the tests and the benchmarks.

use std::ops::RangeInclusive;

use crate::model::random::Random;
use crate::{Board, Puzzle, Rule, Target, Turns, study};

/// A puzzle with up to 64 solutions a board: any named rule, flat or wrapped, with holes or free cells
/// or neither, any modulus, and any way of turning.
pub fn everyday_puzzle(random: &mut Random, sides: RangeInclusive<usize>) -> Puzzle {
    const RULES: [Rule; 7] =
        [Rule::Plus, Rule::X, Rule::Block, Rule::RowCol, Rule::Knight, Rule::Hex, Rule::Ring];
    // Small moduli are the usual ones, but any may come.
    let highest = [2, 4, 16, 255][random.below(4)];
    loop {
        let side = sides.start() + random.below(sides.end() + 1 - sides.start());
        let rule = RULES[random.below(RULES.len())];
        let builder = Puzzle::builder()
            .rule(rule)
            .size(if rule == Rule::Hex { side.div_ceil(2) } else { side })
            .wrap(rule != Rule::Hex && random.below(3) == 0)
            .modulus(2 + random.below(highest - 1) as u8)
            .turns([Turns::Up, Turns::Both, Turns::Any][random.below(3)]);
        let Ok(whole) = builder.clone().build() else { continue };
        let places = whole.places();
        let mut all_but = |count: usize| {
            let mut mask = Board::filled(places, 1);
            (0..count).for_each(|_| mask.set(random.below(places), 0));
            mask
        };
        let masks = [all_but(places.div_ceil(20)), all_but(2)];
        let builder = match (random.below(4), masks) {
            (0, [shape, _]) => builder.shape(shape),
            (1, [_, counted]) => {
                builder.target(Target::Partial { values: Board::filled(places, 0), counted })
            }
            _ => builder,
        };
        let Ok(puzzle) = builder.build() else { continue };
        if study::analyze(&puzzle).is_ok_and(|found| found.solutions_per_board.log2() <= 6.0) {
            return puzzle;
        }
    }
}
