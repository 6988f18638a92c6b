//! A seeded draw of sparse puzzles, beside CP-SAT and RC2, and on pairs PyMatching. `DOUSE_SEED` picks the draws.

use std::path::Path;
use std::time::Duration;

use douse::internals::{Random, cases, verify};
use douse::{Board, Control, Puzzle, PuzzleBuilder, Solver, Target, Wiring};

use crate::proofs::{ask, priced, seed, solvable};
use crate::{Result, row, time};

const DRAWS: usize = 36;
/// How long each solver gets for each.
const SECONDS: u32 = 5;

/// With about so many cells in a hundred free.
fn with_free_cells(
    builder: PuzzleBuilder,
    places: usize,
    percent: usize,
    random: &mut Random,
) -> PuzzleBuilder {
    let counted = (0..places).map(|_| u8::from(random.below(100) >= percent)).collect();
    builder.target(Target::Partial { values: Board::filled(places, 0), counted })
}

/// A button for each of some sets of cells, all numbered at random.
fn wired(cells: usize, mut buttons: Vec<Vec<usize>>, random: &mut Random) -> PuzzleBuilder {
    let mut names = Vec::from_iter(0..cells);
    names.sort_by_cached_key(|_| random.word());
    buttons.sort_by_cached_key(|_| random.word());
    buttons.iter_mut().flatten().for_each(|cell| *cell = names[*cell]);
    Puzzle::builder().wiring(Wiring::new(cells, buttons))
}

/// A press turns a vertex and its neighbours.
fn of_graph(vertices: usize, edges: Vec<(usize, usize)>, random: &mut Random) -> PuzzleBuilder {
    let mut buttons: Vec<Vec<usize>> = (0..vertices).map(|vertex| vec![vertex]).collect();
    for (a, b) in edges {
        buttons[a].push(b);
        buttons[b].push(a);
    }
    wired(vertices, buttons, random)
}

/// Each kind of puzzle in turn, with its name.
fn draw(kind: usize, random: &mut Random) -> Result<(String, Puzzle)> {
    let modulus = if kind == 4 { 2 } else { 2 + random.below(3) };
    let (free, cells) = (10 + random.below(41), 100 + random.below(501));
    let (name, builder) = match kind {
        0 => {
            let (rows, cols) = (3 + random.below(5 - modulus), 20 + random.below(181));
            let strip = Puzzle::builder().rectangle(rows, cols);
            (
                format!("{rows}×{cols}, {free}% free"),
                with_free_cells(strip, rows * cols, free, random),
            )
        }
        1 => {
            let side = 8 + random.below([13, 5, 3][modulus - 2]);
            (
                format!("{side}×{side}, {free}% free"),
                with_free_cells(Puzzle::builder().size(side), side * side, free, random),
            )
        }
        2 | 3 => {
            let edge = |vertex| {
                (vertex, if kind == 2 { random.below(vertex) } else { (vertex + 1) % cells })
            };
            let edges = (usize::from(kind == 2)..cells).map(edge).collect();
            let graph = of_graph(cells, edges, random);
            (
                format!("{} of {cells}, {free}% free", ["tree", "cycle"][kind - 2]),
                with_free_cells(graph, cells, free, random),
            )
        }
        4 => {
            let buttons = cells + random.below(cells);
            let pair = |at: usize| vec![at % cells, (at + 1 + random.below(cells - 1)) % cells];
            (
                format!("{buttons} pairs on {cells} cells"),
                wired(cells, (0..buttons).map(pair).collect(), random),
            )
        }
        _ => {
            let cells = (40 + random.below(80)) / (modulus - 1);
            let buttons = cells + cells / 4 + random.below(cells / 2);
            let button = |_| {
                let mut own = Vec::from_iter((0..3).map(|_| random.below(cells)));
                own.sort_unstable();
                own.dedup();
                own
            };
            (
                format!("{buttons} random triples on {cells} cells"),
                wired(cells, (0..buttons).map(button).collect(), random),
            )
        }
    };
    let builder = builder.modulus(modulus as u8);
    Ok(match random.below(2) {
        0 => (format!("{name}, mod {modulus}"), builder.build()?),
        _ => (format!("{name}, mod {modulus}, costs to 9"), priced(builder, 9, random)?),
    })
}

pub fn compare(_: &Path) -> Result<()> {
    let random = &mut seed()?;
    let control = Control::new().time_limit(Duration::from_secs(SECONDS.into()));
    // Each draw's name, douse's time, and the peer's: the quicker of CP-SAT and RC2, or PyMatching.
    let (mut general, mut pairs, mut lost) = (Vec::new(), Vec::new(), 0);
    for kind in (0..6).cycle().take(DRAWS) {
        let (name, puzzle) = draw(kind, random)?;
        let board = solvable(&puzzle, random)?;
        let mut answer = None;
        let solve = || {
            answer =
                Solver::new(&puzzle).and_then(|solver| solver.solve_with(&board, &control)).ok()
        };
        let ours = cases::time(Duration::from_millis(200), solve).as_secs_f64() * 1e9;
        let answer = answer.ok_or("douse failed")?;
        assert_eq!(verify(&puzzle, &board, &answer), Ok(()));

        let shown =
            |(ns, is_proved)| if is_proved { cases::show_time(ns) } else { "no proof".into() };
        let ask = |peer| ask(peer, &puzzle, &board, 0, answer.minimum(), SECONDS);
        let (cp_sat, rc2) = (ask("CP-SAT")?, ask("RC2")?);
        eprintln!(
            "{name}: douse {}, CP-SAT {}, RC2 {}",
            shown((ours, answer.minimum().is_some())),
            shown(cp_sat),
            shown(rc2)
        );
        if kind == 4 {
            pairs.push((name.clone(), ours, ask("PyMatching")?.0));
        }
        match answer.minimum() {
            Some(_) => general.push((name, ours, cp_sat.0.min(rc2.0))),
            None => lost += usize::from(cp_sat.1 || rc2.1),
        }
    }

    let proved = general.len();
    for draws in [&mut general, &mut pairs] {
        draws.sort_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)));
    }
    for (which, (name, ours, theirs), peer, aim) in [
        ("median", &general[proved / 2], "the quicker of CP-SAT and RC2", 30.0),
        ("worst", &general[0], "the quicker of CP-SAT and RC2", 1.0),
        ("worst of pairs", &pairs[0], "PyMatching", 0.1),
    ] {
        row(&format!("the {which}: {name}"), *ours, peer, *theirs, aim);
    }
    eprintln!("douse proves {proved} of {DRAWS}, and a peer proves {lost} of the others");
    large_pairs(random)
}

/// As many pairs as a wiring may have, where blossoms nest deeply.
fn large_pairs(random: &mut Random) -> Result<()> {
    const CELLS: usize = 10_000;
    let pair = |at: usize| vec![at % CELLS, (at + 1 + random.below(CELLS - 1)) % CELLS];
    let puzzle = wired(CELLS, (0..2 * CELLS).map(pair).collect(), random).build()?;
    let board = solvable(&puzzle, random)?;
    let mut answer = None;
    let ours = time(|| answer = Solver::new(&puzzle).and_then(|solver| solver.solve(&board)).ok());
    let answer = answer.filter(|answer| answer.minimum().is_some()).ok_or("douse failed")?;
    assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
    let (theirs, _) = ask("PyMatching", &puzzle, &board, 0, answer.minimum(), SECONDS)?;
    row("20,000 random pairs on 10,000 cells", ours, "PyMatching", theirs, 1.0);
    Ok(())
}
