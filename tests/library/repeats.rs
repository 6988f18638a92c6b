//! Wirings that list a button many times, against the naive solver on a list that has each once.

use douse::internals::{Random, solvable_board, verify};
use douse::{Board, Engine, Options, Puzzle, PuzzleBuilder, Solver, Target, Turns, Wiring, study};

type Button = Vec<(usize, i32)>;

/// Some buttons, each with its cost.
fn priced(rules: PuzzleBuilder, cells: usize, list: Vec<(Button, u64)>) -> Puzzle {
    let (buttons, costs): (Vec<_>, Vec<_>) = list.into_iter().unzip();
    rules.wiring(Wiring::with_steps(cells, buttons)).costs(&[costs]).build().unwrap()
}

fn minimum(puzzle: &Puzzle, board: &Board, engine: Engine) -> u64 {
    let solver = Solver::with_options(puzzle, &Options::new().engine(engine)).unwrap();
    let answer = solver.solve(board).unwrap();
    assert_eq!(verify(puzzle, board, &answer), Ok(()));
    answer.minimum().unwrap()
}

/// Compares a random wiring with one that lists each button at least twice, at costs that are no lower.
fn compare(modulus: u8, cells: usize, buttons: usize, engine: Engine, random: &mut Random) {
    let dearest = [1, 4, 1000][random.below(3)];
    let (mut once, mut often) = (Vec::new(), Vec::new());
    for _ in 0..buttons {
        let mut term = |_| (random.below(cells), 1 + random.below(usize::from(modulus) - 1) as i32);
        let mut button: Button = (0..7).map(&mut term).collect();
        let cost = (1 + random.below(dearest) - usize::from(dearest == 4)) as u64;
        once.push((button.clone(), cost));
        often.push((button.clone(), cost));
        for _ in 0..1 + random.below(8) {
            button.rotate_left(1);
            often.push((button.clone(), cost + random.below(dearest) as u64));
        }
    }
    often.sort_by_cached_key(|_| random.word());

    let counted = (0..cells).map(|cell| u8::from(cell > 0)).collect();
    let partial = Target::Partial { values: Board::filled(cells, 0), counted };
    let rules = Puzzle::builder()
        .modulus(modulus)
        .turns([Turns::Up, Turns::Both, Turns::Any][random.below(3)])
        .target([Target::Value(0), Target::Uniform, partial][random.below(3)].clone());
    let [once, often] = [once, often].map(|list| priced(rules.clone(), cells, list));
    let board = solvable_board(&once, random);
    assert_eq!(minimum(&often, &board, Engine::Auto), minimum(&once, &board, engine), "{often:?}");
}

#[test]
fn repeats_change_no_minimum() {
    let random = &mut Random::new(1);
    for _ in 0..100 {
        let (modulus, buttons) = [(2, 12), (3, 8), (4, 6), (6, 5), (12, 3)][random.below(5)];
        compare(modulus, 3 + random.below(30), buttons, Engine::Naive, random);
    }
}

#[test]
fn repeats_leave_a_provable_wiring_provable() {
    let random = &mut Random::new(2);
    for (modulus, cells, buttons) in [(2, 40, 56), (2, 150, 160), (3, 40, 48), (6, 40, 44)] {
        compare(modulus, cells, buttons, Engine::Auto, random);
    }
}

#[test]
fn analysis_counts_every_repeat() {
    let buttons = (0..60).map(|at| vec![at % 3, 3, 4]).collect();
    let puzzle = Puzzle::builder().wiring(Wiring::new(5, buttons)).build().unwrap();
    assert_eq!(study::analyze(&puzzle).unwrap().nullity, Some(57));
}

/// Odd cycles with most cells lit make blossoms nest deeply.
#[test]
fn pairs_with_most_cells_lit_or_many_free_buttons() {
    let random = &mut Random::new(3);
    for round in 0..100 {
        let (cells, engine) = if round < 96 { (7, Engine::Naive) } else { (2001, Engine::Auto) };
        let mut list = vec![(vec![(0, 1)], 1)];
        for at in 0..2 * cells - 2 {
            let cell = 1 + at / 2;
            let other = if at % 2 == 0 { cell - 1 } else { random.below(cell) };
            let cost = [1, random.below(2), random.below(9)][round % 3];
            list.push((vec![(cell, 1), (other, 1)], cost as u64));
        }
        let puzzle = priced(Puzzle::builder(), cells, list);
        let board = (0..cells).map(|_| u8::from(random.below(20) > 0)).collect();
        // Listed often enough, these have too many solutions to weigh, and so are matched.
        let button = |slot: usize| {
            let terms = puzzle.reached(slot).into_iter().map(|(cell, _)| (cell, 1));
            (terms.collect(), u64::from(puzzle.costs().map_or(1, |costs| costs[slot])))
        };
        let thrice = (0..3 * puzzle.slots()).map(|slot| button(slot / 3)).collect();
        let thrice = priced(Puzzle::builder(), cells, thrice);
        assert_eq!(minimum(&thrice, &board, Engine::Auto), minimum(&puzzle, &board, engine));
    }
}
