//! Which puzzles douse proves: every named rule, flat and wrapped, mod 2, 3, 4 and 6, at sides 3 to 20,
//! on one random solvable board each.
//!
//! `cargo run --release --example survey [SECONDS [LARGEST_SIDE]]` prints a row for each family. A board
//! has 60 seconds, as it has in the command.

use std::error::Error;
use std::time::{Duration, Instant};

use douse::{Board, Control, Puzzle, Rule, Solver, study};

const RULES: [Rule; 7] =
    [Rule::Plus, Rule::X, Rule::Block, Rule::RowCol, Rule::Knight, Rule::Hex, Rule::Ring];

/// The dark board after uniformly random presses.
fn solvable_board(puzzle: &Puzzle) -> douse::Result<Board> {
    let presses = study::random_boards(puzzle, 1).next().expect("they never end");
    puzzle.apply(&Board::filled(puzzle.places(), 0), &presses)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1).map(|arg| arg.parse::<usize>());
    let seconds = args.next().unwrap_or(Ok(60))?;
    let largest = args.next().unwrap_or(Ok(20))?;
    let control = Control::new().time_limit(Duration::from_secs(seconds as u64));

    println!("| rule | mod | sides not proved | slowest proof |\n|---|---|---|---|");
    for (rule, wrap) in RULES.into_iter().flat_map(|rule| [(rule, false), (rule, true)]) {
        // These have one form only.
        if wrap && matches!(rule, Rule::RowCol | Rule::Hex | Rule::Ring) {
            continue;
        }
        for modulus in [2, 3, 4, 6] {
            let mut unproved = Vec::new();
            let mut slowest = (Duration::ZERO, 0);
            for side in 3..=largest {
                let puzzle =
                    Puzzle::builder().rule(rule).size(side).wrap(wrap).modulus(modulus).build()?;
                let start = Instant::now();
                let answer =
                    Solver::new(&puzzle)?.solve_with(&solvable_board(&puzzle)?, &control)?;
                match answer.minimum() {
                    Some(_) => slowest = slowest.max((start.elapsed(), side)),
                    None => unproved.push(side.to_string()),
                }
            }
            let form = if wrap { ", wrapped" } else { "" };
            let (time, side) = slowest;
            println!(
                "| `{rule}`{form} | {modulus} | {} | {time:.1?} at {side} |",
                unproved.join(", ")
            );
        }
    }
    Ok(())
}
