//! Proofs beside CP-SAT: on kernels that are too large to enumerate, with costs, and of closest boards.

use std::path::Path;
use std::process::Command;

use douse::internals::{Random, verify};
use douse::{Board, Control, Count, Preset, Puzzle, PuzzleBuilder, Rule, Solver, Wiring, study};
use serde_json::{Value, json};

use crate::{Result, pipe, row, time};

/// How long CP-SAT gets for each.
const SECONDS: u32 = 10;

pub fn random_wiring(buttons: usize, cells: usize, random: &mut Random) -> PuzzleBuilder {
    let button = |_| (0..cells).filter(|_| random.below(2) == 0).collect();
    Puzzle::builder().wiring(Wiring::new(cells, (0..buttons).map(button).collect()))
}

/// Has a peer solve a board with the target 0, and returns its nanoseconds and whether it proved its answer. That must
/// agree with douse's `minimum`, if there is one.
pub fn ask(
    peer: &str,
    puzzle: &Puzzle,
    board: &Board,
    penalty: u64,
    minimum: Option<u64>,
    seconds: u32,
) -> Result<(f64, bool)> {
    let mut wcnf = Vec::new();
    if peer == "RC2" && puzzle.modulus() == 2 {
        douse::export::write_wcnf(puzzle, board, &mut wcnf)?;
    }
    let counted = |slot| {
        puzzle
            .reached(slot)
            .into_iter()
            .map(|(cell, _)| cell)
            .filter(|&cell| puzzle.counts(cell))
            .collect()
    };
    let buttons: Vec<Vec<usize>> = (0..puzzle.slots()).map(counted).collect();
    let costs = puzzle.costs().map_or_else(|| vec![1; buttons.len()], <[u32]>::to_vec);
    let board = Vec::from_iter(
        board.iter().enumerate().map(|(cell, value)| value * u8::from(puzzle.counts(cell))),
    );
    let job = json!({
        "mod": puzzle.modulus(), "buttons": buttons, "costs": costs, "board": board,
        "penalty": penalty, "seconds": seconds, "wcnf": String::from_utf8(wcnf)?,
    });
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
    let script = script.join(if peer == "CP-SAT" { "cp_sat.py" } else { "max_sat.py" });
    let theirs: Value = serde_json::from_str(&pipe(
        Command::new("python3").arg(script).arg(peer),
        job.to_string().as_bytes(),
    )?)?;
    let (is_proved, count) =
        (theirs["proved"] == true, theirs["count"].as_u64().unwrap_or(u64::MAX));
    assert!(
        minimum.is_none_or(|minimum| count == minimum || count > minimum && !is_proved),
        "{peer} disagrees on {job}"
    );
    Ok((theirs["ns"].as_f64().ok_or("no time")?, is_proved))
}

pub fn compare(_: &Path) -> Result<()> {
    let random = &mut Random::new(1);
    let mut puzzles = Vec::new();
    for (buttons, cells) in [(80, 40), (100, 50), (120, 60), (100, 24), (140, 70), (150, 100)] {
        let name = format!("random wiring, {buttons} buttons on {cells} cells");
        puzzles.push((name, random_wiring(buttons, cells, random).build()?));
    }
    for (side, modulus) in [(6, 3), (6, 4), (6, 6), (9, 3), (12, 2)] {
        let torus = Puzzle::builder().size(side).rule(Rule::Block).wrap(true).modulus(modulus);
        puzzles.push((format!("{side}×{side} `block` torus mod {modulus}"), torus.build()?));
    }

    puzzles
        .iter()
        .try_for_each(|(name, puzzle)| race(name, puzzle, &solvable(puzzle, random)?, false))
}

pub fn solvable(puzzle: &Puzzle, random: &mut Random) -> Result<Board> {
    let presses = (0..puzzle.slots()).map(|_| random.below(puzzle.modulus().into()) as u8);
    Ok(puzzle.apply(&Board::filled(puzzle.places(), 0), &presses.collect())?)
}

fn race(name: &str, puzzle: &Puzzle, board: &Board, closest: bool) -> Result<()> {
    let solve = if closest { Solver::closest } else { Solver::solve_with };
    let mut answer = None;
    let ours = time(|| {
        answer = Solver::new(puzzle).and_then(|solver| solve(&solver, board, &Control::new())).ok()
    });
    let answer = answer.ok_or("douse failed")?;
    assert_eq!(verify(puzzle, board, &answer), Ok(()));

    // A wrong cell costs more than all presses together.
    let dearest = puzzle.cost(&Board::filled(puzzle.slots(), puzzle.modulus() - 1));
    let penalty = if closest { dearest + 1 } else { 0 };
    let left = answer.left().and_then(Count::minimum).unwrap_or(0);
    let minimum = left * penalty + answer.minimum().ok_or("douse gave no proof")?;

    let (theirs, is_proved) = ask("CP-SAT", puzzle, board, penalty, Some(minimum), SECONDS)?;
    let peer = if is_proved { "CP-SAT" } else { "CP-SAT, stopped with no proof" };
    row(name, ours, peer, theirs, 1.0);
    Ok(())
}

/// The puzzle, with each cost drawn from 1 to `dearest`.
pub fn priced(builder: PuzzleBuilder, dearest: usize, random: &mut Random) -> Result<Puzzle> {
    let slots = builder.clone().build()?.slots();
    Ok(builder
        .costs(&[Vec::from_iter((0..slots).map(|_| 1 + random.below(dearest) as u64))])
        .build()?)
}

pub fn seed() -> Result<Random> {
    Ok(Random::new(std::env::var("DOUSE_SEED").map_or(Ok(1), |seed| seed.parse())?))
}

pub fn costs(_: &Path) -> Result<()> {
    let random = &mut seed()?;
    let grid = |side: usize, modulus: u8| Puzzle::builder().size(side).modulus(modulus);
    let cases = [
        ("5×5", grid(5, 2)),
        ("19×19", grid(19, 2)),
        ("39×39", grid(39, 2)),
        ("Alien Tiles", Puzzle::builder().preset(Preset::AlienTiles)),
        ("11×11 `rowcol`", grid(11, 2).rule(Rule::RowCol)),
        ("6×6 `block` torus mod 3", grid(6, 3).rule(Rule::Block).wrap(true)),
        ("random wiring, 80 buttons on 40 cells", random_wiring(80, 40, random)),
    ];
    for (name, builder) in cases {
        for (dearest, words) in [(9, "9"), (1_000_000_000, "10^9")] {
            let puzzle = priced(builder.clone(), dearest, random)?;
            race(
                &format!("{name}, costs to {words}"),
                &puzzle,
                &solvable(&puzzle, random)?,
                false,
            )?;
        }
    }
    Ok(())
}

pub fn closest(_: &Path) -> Result<()> {
    let random = &mut seed()?;
    let switches = |side: usize| {
        let rows = (0..side).map(|row| (0..side).map(|col| row * side + col).collect());
        let cols = (0..side).map(|col| (0..side).map(|row| row * side + col).collect());
        Puzzle::builder().wiring(Wiring::new(side * side, rows.chain(cols).collect())).build()
    };
    let cases = [
        ("5×5", Puzzle::lights(5, 5)?),
        ("9×9", Puzzle::lights(9, 9)?),
        ("9×9 with costs", priced(Puzzle::builder().size(9), 9, random)?),
        ("19×19", Puzzle::lights(19, 19)?),
        ("the safe", Puzzle::preset(Preset::Safe)),
        ("Lights Out 2000", Puzzle::preset(Preset::LightsOut2000)),
        ("8×8 with a 2×2 stamp", Puzzle::builder().size(8).stamp(2, vec![1; 4].into()).build()?),
        ("Gale-Berlekamp, 10×10", switches(10)?),
        ("Gale-Berlekamp, 15×15", switches(15)?),
    ];
    for (name, puzzle) in cases {
        let solver = Solver::new(&puzzle)?;
        let is_unsolvable =
            |board: &Board| solver.solve(board).is_ok_and(|answer| answer.solution().is_none());
        let board = study::random_boards(&puzzle, random.word())
            .find(is_unsolvable)
            .ok_or("they never end")?;
        race(&format!("closest: {name}"), &puzzle, &board, true)?;
    }
    Ok(())
}
