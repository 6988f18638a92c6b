//! The check of puzzles with end stops against the naive solver, for the property tests and the fuzz target.

use std::sync::Arc;

use super::oracle::{small_puzzle, with_some_costs};
use crate::model::{Clock, Rules};
use crate::text::{Reader, Settings};
use crate::{
    Answer, Backend, Board, Control, Engine, Entry, Obstacle, Options, Puzzle, Solver, Target,
    Turns,
};

/// A puzzle with stops and few boards. Half are linked plates, and half have any rule. `below(n)` picks from `0..n`.
pub fn small_lock(below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    let puzzle = loop {
        let puzzle = if below(2) == 0 { small_puzzle(below) } else { plates(below) };
        if puzzle.cells() as f64 * f64::from(puzzle.modulus()).log2() < 11.5
            && puzzle.modulus() <= 30
        {
            break with_some_costs(&puzzle, below);
        }
    };
    // Reading it anew gives a stamp the steps that its modulus had reduced.
    stored(&Puzzle(Arc::new(Rules { stops: true, ..Rules::clone(&puzzle.0) })))
}

/// A puzzle after it has been written as JSON and read.
fn stored(puzzle: &Puzzle) -> Puzzle {
    let mut json = Vec::new();
    Entry::new(puzzle.clone(), puzzle.solved_board())
        .write_json(&mut json)
        .expect("memory takes any write");
    let entry = Reader::new(&json[..], &Settings::new()).ok().and_then(|mut reader| reader.next());
    entry.expect("there is a line").expect("what is written is read").puzzle
}

fn plates(below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    let (plates, states) = (2 + below(5), 3 + below(5) as u8);
    let buttons = plates + [0, 0, 0, 1, 2, 9][below(6)];
    let mut link = |is_own| if is_own { 1 } else { [0, 0, 0, 1, -1, 1, -1, 2][below(8)] };
    let rows = Vec::from_iter(
        (0..buttons).map(|own| Vec::from_iter((0..plates).map(|plate| link(plate == own)))),
    );
    let values = Board::filled(plates, states / 2);
    let target = match below(5) {
        0 => Target::Uniform,
        1 => Target::Partial {
            values,
            counted: (0..plates).map(|_| u8::from(below(4) > 0)).collect(),
        },
        _ => Target::Board(values),
    };
    let turns = [Turns::Up, Turns::Both, Turns::Both, Turns::Any][below(4)];
    Puzzle::builder()
        .matrix(&rows)
        .modulus(states)
        .target(target)
        .turns(turns)
        .build()
        .expect("the settings agree")
}

/// Replays an answer's moves in order, and returns their cost and their number.
fn replayed(puzzle: &Puzzle, board: &Board, answer: &Answer) -> Option<(u64, usize)> {
    let solution = answer.solution()?;
    let runs = solution.moves().expect("a lock's solution is in order");
    let end = puzzle.replay(board, runs).expect("no move hits a stop");
    assert!(puzzle.is_solved(&end) && solution.has_fewest_runs() && answer.minimum().is_some());
    assert_eq!(solution.cost(), runs.iter().map(|&run| puzzle.cost_of_run(run)).sum::<u64>());
    assert_eq!(
        solution.count(),
        runs.iter().map(|&(_, amount)| puzzle.moves_of_run(amount)).sum::<u64>()
    );
    Some((solution.cost(), runs.len()))
}

/// Compares the least cost and the fewest runs with the naive solver's: as douse finds them, and by the table on each
/// backend. It panics on a fault.
pub fn compare_locks(puzzle: &Puzzle, boards: &[Board]) {
    let solver =
        |options: Options| Solver::with_options(puzzle, &options).expect("the lock is small");
    let stored = stored(puzzle);
    assert!(
        stored.has_stops()
            && (0..puzzle.slots()).all(|slot| stored.steps(slot) == puzzle.steps(slot))
    );
    for board in boards {
        let context = format!("{} {:?}", puzzle.to_json(), board.to_vec());
        let expected = replayed(
            puzzle,
            board,
            &solver(Options::new().engine(Engine::Naive)).solve(board).expect("it is small"),
        );
        let answer = solver(Options::new()).solve(board).expect("it is small");
        assert_eq!(replayed(puzzle, board, &answer), expected, "{context}");
        if let Answer::Unsolvable(witness) = answer {
            // Whole numbers of turns would solve it with wrapping too.
            let wrapping = Puzzle(Arc::new(Rules { stops: false, ..Rules::clone(&puzzle.0) }));
            let is_solvable = Solver::new(&wrapping)
                .and_then(|solver| solver.solve(board))
                .expect("it is small")
                .solution()
                .is_some();
            assert!(is_solvable || witness.obstacle() == Some(Obstacle::NoWholeTurns), "{context}");
        }
        for backend in Backend::available() {
            let (solver, control) = (solver(Options::new().backend(backend)), Control::new());
            let stops = solver.stops().expect("it has stops");
            let answer =
                stops.solve_by_table(board, &Clock::new(&control).silent()).expect("it is small");
            assert_eq!(replayed(puzzle, board, &answer), expected, "{backend} {context}");
        }
    }
}
