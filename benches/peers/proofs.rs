//! Proofs on kernels that are too large to enumerate, beside CP-SAT.

use std::path::Path;
use std::process::Command;

use douse::internals::{Random, verify};
use douse::{Board, Puzzle, Rule, Solver, Wiring};
use serde_json::{Value, json};

use crate::{Result, pipe, row, time};

/// How long CP-SAT gets for each.
const SECONDS: u32 = 10;

fn random_wiring(buttons: usize, cells: usize, random: &mut Random) -> Result<Puzzle> {
    let button = |_| (0..cells).filter(|_| random.below(2) == 0).collect();
    Ok(Puzzle::builder().wiring(Wiring::new(cells, (0..buttons).map(button).collect())).build()?)
}

fn cp_sat(puzzle: &Puzzle, board: &Board) -> Result<Value> {
    let cells = |slot| puzzle.reached(slot).iter().map(|&(cell, _)| cell).collect();
    let buttons: Vec<Vec<usize>> = (0..puzzle.slots()).map(cells).collect();
    let job = json!({ "mod": puzzle.modulus(), "buttons": buttons, "board": board.to_vec(), "seconds": SECONDS });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/cp_sat.py");
    Ok(serde_json::from_str(&pipe(
        Command::new("python3").arg(script),
        job.to_string().as_bytes(),
    )?)?)
}

pub fn compare(_: &Path) -> Result<()> {
    let random = &mut Random::new(1);
    let mut puzzles = Vec::new();
    for (buttons, cells) in [(80, 40), (100, 50), (120, 60), (100, 24), (140, 70), (150, 100)] {
        let name = format!("random wiring, {buttons} buttons on {cells} cells");
        puzzles.push((name, random_wiring(buttons, cells, random)?));
    }
    for (side, modulus) in [(6, 3), (6, 4), (6, 6), (9, 3), (12, 2)] {
        let torus = Puzzle::builder().size(side).rule(Rule::Block).wrap(true).modulus(modulus);
        puzzles.push((format!("{side}×{side} `block` torus mod {modulus}"), torus.build()?));
    }

    for (name, puzzle) in puzzles {
        let presses = (0..puzzle.slots()).map(|_| random.below(puzzle.modulus().into()) as u8);
        let board = puzzle.apply(&Board::filled(puzzle.places(), 0), &presses.collect())?;
        let mut answer = None;
        let ours =
            time(|| answer = Solver::new(&puzzle).and_then(|solver| solver.solve(&board)).ok());
        let answer = answer.ok_or("douse failed")?;
        assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
        let minimum = answer.minimum().ok_or("douse gave no proof")?;

        let theirs = cp_sat(&puzzle, &board)?;
        let is_proved = theirs["proved"] == true;
        let count = theirs["count"].as_u64().unwrap_or(u64::MAX);
        assert!(count == minimum || count > minimum && !is_proved, "CP-SAT disagrees on {name}");
        let peer = if is_proved { "CP-SAT" } else { "CP-SAT, stopped with no proof" };
        row(&name, ours, peer, theirs["ns"].as_f64().ok_or("no time")?, 1.0);
    }
    Ok(())
}
