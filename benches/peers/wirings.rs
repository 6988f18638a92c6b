//! Large wirings, for any solution, beside a peer on the same system: M4RI's `mzd_solve_left` mod 2,
//! and FFPACK's `fgesv` modulo other primes.

use std::path::Path;
use std::process::Command;

use douse::internals::{Random, solvable_board, verify};
use douse::{Board, Options, Puzzle, Solver, Wiring};

use crate::{Result, compile, pipe, row, time};

fn dense(size: usize, random: &mut Random) -> Vec<Vec<usize>> {
    (0..size).map(|_| (0..size).filter(|_| random.below(2) == 0).collect()).collect()
}

fn shuffled(size: usize, random: &mut Random) -> Vec<usize> {
    let mut order: Vec<usize> = (0..size).collect();
    (1..size).for_each(|last| order.swap(last, random.below(last + 1)));
    order
}

/// Lights Out, with its cells and its buttons numbered at random.
fn grid(side: usize, random: &mut Random) -> Result<Vec<Vec<usize>>> {
    let puzzle = Puzzle::lights(side, side)?;
    let names = shuffled(side * side, random);
    let button = |slot| puzzle.reached(slot).iter().map(|&(cell, _)| names[cell]).collect();
    Ok(shuffled(side * side, random).into_iter().map(button).collect())
}

/// A random cycle through every vertex, and a random matching.
fn cubic(size: usize, random: &mut Random) -> Vec<Vec<usize>> {
    let mut buttons: Vec<Vec<usize>> = (0..size).map(|vertex| vec![vertex]).collect();
    let cycle = shuffled(size, random);
    let matching = shuffled(size, random);
    let round = (0..size).map(|at| (cycle[at], cycle[(at + 1) % size]));
    for (a, b) in round.chain(matching.chunks(2).map(|pair| (pair[0], pair[1]))) {
        buttons[a].push(b);
        buttons[b].push(a);
    }
    buttons
}

/// The system as `m4ri_solve.c` reads it.
fn equations(buttons: &[Vec<usize>], board: &Board) -> Vec<u8> {
    let size = buttons.len();
    let mut lines = vec![b'0'; size * (size + 2)];
    for (slot, cells) in buttons.iter().enumerate() {
        cells.iter().for_each(|cell| lines[cell * (size + 2) + slot] ^= 1);
    }
    for (line, lit) in lines.chunks_mut(size + 2).zip(board.iter()) {
        line[size..].copy_from_slice(&[b'0' + lit, b'\n']);
    }
    [format!("{size}\n").into_bytes(), lines].concat()
}

/// The best nanoseconds for preparing a puzzle and finding any solution, which is checked.
fn time_any(puzzle: &Puzzle, board: &Board) -> Result<f64> {
    let solve = || Solver::with_options(puzzle, &Options::new().any(true))?.solve(board);
    assert_eq!(verify(puzzle, board, &solve()?), Ok(()));
    Ok(time(|| assert!(solve().is_ok_and(|answer| answer.solution().is_some()))))
}

pub fn compare(folder: &Path) -> Result<()> {
    m4ri(folder)?;
    ffpack(folder)
}

fn m4ri(folder: &Path) -> Result<()> {
    let program = compile("m4ri_solve", folder)?;
    let random = &mut Random::new(1);
    let wirings = [
        ("dense wiring of 2,000 buttons", dense(2000, random), 1.0),
        ("dense wiring of 10,000 buttons", dense(10_000, random), 1.0),
        ("grid of 19,600 buttons, numbered at random", grid(140, random)?, 5.0),
        ("3-regular graph of 20,000 vertices", cubic(20_000, random), 5.0),
    ];
    for (name, buttons, target) in wirings {
        let wiring = Wiring::new(buttons.len(), buttons.clone());
        let puzzle = Puzzle::builder().wiring(wiring).build()?;
        let board = solvable_board(&puzzle, random);
        let theirs = pipe(&mut Command::new(&program), &equations(&buttons, &board))?;
        row(name, time_any(&puzzle, &board)?, "M4RI", theirs.trim().parse()?, target);
    }
    Ok(())
}

fn ffpack(folder: &Path) -> Result<()> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/ffpack_solve.cpp");
    let program = folder.join("ffpack_solve");
    let flags =
        ["-O3", "-march=native", source, "-lopenblas", "-lgivaro", "-lgmpxx", "-lgmp", "-o"];
    pipe(Command::new("c++").args(flags).arg(&program), b"")?;

    let random = &mut Random::new(1);
    for (size, shown) in [(1000, "1,000"), (2000, "2,000"), (4096, "4,096")] {
        for modulus in [3, 7, 251] {
            let mut button = || (0..size).map(|_| random.below(modulus.into()) as i32).collect();
            let steps: Vec<Vec<i32>> = (0..size).map(|_| button()).collect();
            let puzzle = Puzzle::builder().matrix(&steps).modulus(modulus).build()?;
            let board = solvable_board(&puzzle, random);

            let mut system = format!("{size} {modulus}\n").into_bytes();
            for (cell, state) in board.iter().enumerate() {
                system.extend(steps.iter().map(|button| button[cell] as u8));
                system.push((modulus - state) % modulus);
            }
            let theirs = pipe(Command::new(&program).env("OPENBLAS_NUM_THREADS", "1"), &system)?;
            let name = format!("dense wiring of {shown} buttons mod {modulus}");
            row(&name, time_any(&puzzle, &board)?, "FFPACK", theirs.trim().parse()?, 1.0);
        }
    }
    Ok(())
}
