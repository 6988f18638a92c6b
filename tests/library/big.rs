//! Puzzles beyond the naive solver: replayed, and compared between independent routes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use douse::internals::oracle::some_boards;
use douse::internals::{Random, solvable_board, verify};
use douse::{
    Answer, Backend, Board, Control, Engine, Options, Puzzle, Rule, Solver, Target, Wiring,
};

fn solve(puzzle: &Puzzle, board: &Board) -> Answer {
    let answer = Solver::new(puzzle).unwrap().solve(board).unwrap();
    assert_eq!(verify(puzzle, board, &answer), Ok(()));
    answer
}

/// The plus rule as a wiring, which gets no polynomials, no tile and no sublattices.
fn wired_lights(rows: usize, cols: usize) -> Puzzle {
    let near =
        |a: usize, b: usize| (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols) <= 1;
    let reach = |a: usize| {
        (a.saturating_sub(cols)..(a + cols + 1).min(rows * cols)).filter(|&b| near(a, b)).collect()
    };
    Puzzle::builder()
        .wiring(Wiring::new(rows * cols, (0..rows * cols).map(reach).collect()))
        .build()
        .unwrap()
}

#[test]
fn polynomials_and_tiles_agree_with_elimination() {
    let mut random = Random::new(1);
    for (rows, cols) in [
        (19, 19),
        (24, 34),
        (30, 30),
        (33, 67),
        (62, 62),
        (63, 64),
        (65, 128),
        (11, 179),
        (14, 1034),
        (47, 47),
    ] {
        let (grid, wired) = (Puzzle::lights(rows, cols).unwrap(), wired_lights(rows, cols));
        for board in some_boards(&grid, 2, &mut random).into_iter().chain([grid.all_on()]) {
            assert_eq!(
                solve(&grid, &board).count(),
                solve(&wired, &board).count(),
                "{rows}x{cols}"
            );
        }
    }
}

#[test]
fn giant_boards_replay() {
    let mut random = Random::new(2);
    for (rows, cols) in [(1000, 1000), (1204, 1154), (70, 4099), (20_000, 4)] {
        let puzzle = Puzzle::lights(rows, cols).unwrap();
        for board in some_boards(&puzzle, 2, &mut random) {
            assert!(!solve(&puzzle, &board).count().is_bound());
        }
    }
    let puzzle = Puzzle::lights(10_000, 10_000).unwrap();
    assert_eq!(
        Solver::new(&puzzle).unwrap().solve(&puzzle.all_on()).unwrap().minimum(),
        Some(50_025_640)
    );
}

#[test]
fn big_grids_of_any_rule_are_chased() {
    let mut random = Random::new(3);
    for (rule, modulus, wrap) in [
        (Rule::Plus, 3, true),
        (Rule::Plus, 2, true),
        (Rule::Knight, 6, false),
        (Rule::Block, 4, true),
    ] {
        let puzzle = Puzzle::builder()
            .rectangle(90, 150)
            .rule(rule)
            .modulus(modulus)
            .wrap(wrap)
            .build()
            .unwrap();
        let solver = Solver::with_options(&puzzle, &Options::new().any(true)).unwrap();
        for (index, board) in some_boards(&puzzle, 2, &mut random).iter().enumerate() {
            let answer = solver.solve(board).unwrap();
            assert_eq!(verify(&puzzle, board, &answer), Ok(()));
            assert!(index > 0 || answer.solution().is_some());
        }
    }
}

#[test]
fn huge_structured_kernels_are_proved() {
    let mut random = Random::new(4);
    let ring = |modulus| Puzzle::builder().rule(Rule::Ring).size(220).reach(27).modulus(modulus);
    for builder in [ring(2), ring(3), Puzzle::builder().rule(Rule::RowCol).size(23)] {
        let puzzle = builder.build().unwrap();
        assert!(solve(&puzzle, &solvable_board(&puzzle, &mut random)).minimum().is_some());
        // A few presses far apart cannot be beaten.
        let presses = (0..puzzle.places())
            .map(|at| (puzzle.modulus() - 1) * u8::from(at % 72 == 0 && at < 200));
        let board = puzzle.apply(&Board::filled(puzzle.places(), 0), &presses.collect()).unwrap();
        assert_eq!(solve(&puzzle, &board).minimum(), Some(3));
    }
}

#[test]
fn a_nearly_solved_board_is_proved_whatever_the_kernel() {
    let puzzle = Puzzle::lights(159, 159).unwrap();
    let presses = (0..puzzle.places()).map(|at| u8::from(at % 5000 == 333)).collect();
    let board = puzzle.apply(&Board::filled(puzzle.places(), 0), &presses).unwrap();
    assert_eq!(solve(&puzzle, &board).minimum(), Some(5));
}

#[test]
fn proved_presses_depend_on_neither_threads_nor_backend() {
    let mut random = Random::new(5);
    let dials = Puzzle::builder().rule(Rule::RowCol).rectangle(7, 7).modulus(3).build().unwrap();
    let rowcol = Puzzle::builder().rule(Rule::RowCol).size(19).build().unwrap();
    for puzzle in [
        Puzzle::lights(39, 39).unwrap(),
        Puzzle::lights(61, 61).unwrap(),
        wired_lights(62, 62),
        dials,
        rowcol,
    ] {
        for board in [puzzle.all_on(), solvable_board(&puzzle, &mut random)] {
            let expected = solve(&puzzle, &board).solution().unwrap().presses();
            for (backend, threads) in Backend::available().zip([1, 3, 4, 2]) {
                let solver =
                    Solver::with_options(&puzzle, &Options::new().backend(backend)).unwrap();
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                let answer = pool.install(|| solver.solve(&board)).unwrap();
                assert_eq!(
                    answer.solution().unwrap().presses(),
                    expected,
                    "{backend}, {threads} threads"
                );
            }
        }
    }
}

#[test]
fn a_stopped_search_gives_honest_bounds() {
    // These have the published minima 1629 and 1867.
    for (side, minimum) in [(61, 1629), (65, 1867)] {
        let puzzle = Puzzle::lights(side, side).unwrap();
        for micros in [0, 500, 3000, 8000] {
            let control = Control::new().time_limit(Duration::from_micros(micros));
            let answer =
                Solver::new(&puzzle).unwrap().solve_with(&puzzle.all_on(), &control).unwrap();
            let solution = answer.solution().unwrap();
            assert_eq!(verify(&puzzle, &puzzle.all_on(), &answer), Ok(()));
            assert!((solution.lower_bound()..=solution.count()).contains(&minimum), "{answer:?}");
            assert!(micros > 0 || matches!(answer, Answer::Bound(_)));
        }
    }
}

#[test]
fn every_kind_of_search_shows_its_best_presses() {
    let mut random = Random::new(6);
    let grid = |rule, side, modulus| Puzzle::builder().rule(rule).size(side).modulus(modulus);
    let mut button = |_| (0..4).map(|_| random.below(80)).collect();
    let sparse = Wiring::new(80, (0..300).map(&mut button).collect());
    // Each button turns three of five cells a little, so the answer is too long for information sets.
    let mut button = |_| (0..3).map(|_| random.below(5)).collect();
    let few_checks = Wiring::new(5, (0..40).map(&mut button).collect());
    let searches = [
        ("sublattices", grid(Rule::Plus, 123, 2), Engine::Auto),
        ("uniform", grid(Rule::Plus, 123, 2).target(Target::Uniform), Engine::Auto),
        ("rowcol", grid(Rule::RowCol, 41, 2), Engine::Auto),
        ("walk", grid(Rule::Plus, 15, 3).wrap(true), Engine::Auto),
        ("halves", grid(Rule::Plus, 12, 6).wrap(true), Engine::Auto),
        ("product", grid(Rule::RowCol, 25, 3), Engine::Auto),
        ("three classes", grid(Rule::Block, 21, 4).wrap(true), Engine::Auto),
        ("local", Puzzle::builder().wiring(sparse), Engine::Auto),
        ("syndromes", Puzzle::builder().wiring(few_checks).modulus(31), Engine::Auto),
        ("part of a kernel", grid(Rule::Block, 500, 2), Engine::Auto),
        ("naive", grid(Rule::Plus, 30, 2), Engine::Naive),
    ];
    for (name, builder, engine) in searches {
        let puzzle = builder.build().unwrap();
        let board = match engine {
            Engine::Naive => Board::filled(puzzle.places(), 0),
            _ => puzzle
                .apply(
                    &Board::filled(puzzle.places(), 0),
                    &(0..puzzle.slots()).map(|_| random.below(2) as u8).collect(),
                )
                .unwrap(),
        };
        let (cancel, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
        let (flag, log) = (Arc::clone(&cancel), Arc::clone(&seen));
        let control =
            Control::new().cancel_on(cancel).on_progress_with_presses(move |now, presses| {
                let mut log = log.lock().unwrap();
                log.push((now, presses()));
                // A slow machine is still in the warm-up by now, and a quick one past it.
                flag.store(log.len() >= 4, Ordering::Relaxed);
            });
        let solver = Solver::with_options(&puzzle, &Options::new().engine(engine)).unwrap();
        let answer = solver.solve_with(&board, &control).unwrap();
        let seen = seen.lock().unwrap();
        assert!(!seen.is_empty(), "{name}");
        for (now, presses) in seen.iter() {
            assert!(puzzle.is_solved(&puzzle.apply(&board, presses).unwrap()), "{name}");
            assert_eq!(presses.sum(), now.best, "{name}");
            let count = answer.solution().unwrap().count();
            assert!((now.lower_bound..=now.best).contains(&count), "{name}: {now:?}, {answer:?}");
        }
    }
}

#[test]
fn an_observer_can_cancel() {
    let puzzle = Puzzle::lights(159, 159).unwrap();
    let (cancel, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (flag, log) = (Arc::clone(&cancel), Arc::clone(&seen));
    let control = Control::new().cancel_on(cancel).on_progress(move |progress| {
        log.lock().unwrap().push(progress);
        flag.store(true, Ordering::Relaxed);
    });
    let answer = Solver::new(&puzzle).unwrap().solve_with(&puzzle.all_on(), &control).unwrap();
    let (Answer::Bound(solution), progress) = (&answer, seen.lock().unwrap()[0]) else {
        panic!("{answer:?}")
    };
    assert!(progress.lower_bound <= solution.lower_bound() && solution.count() <= progress.best);
    assert_eq!(verify(&puzzle, &puzzle.all_on(), &answer), Ok(()));
}

#[test]
fn dense_wirings_have_solutions_and_witnesses() {
    let mut random = Random::new(9);
    for (cells, buttons, modulus) in [(700, 690, 2), (300, 303, 2), (200, 199, 3)] {
        let button = |_| (0..cells).filter(|_| random.below(2) == 0).collect();
        let wiring = douse::Wiring::new(cells, (0..buttons).map(button).collect());
        let whole = Puzzle::builder().wiring(wiring).modulus(modulus);
        let counted = (0..cells).map(|cell| u8::from(cell != 7)).collect();
        let partial = douse::Target::Partial { values: Board::filled(cells, 1), counted };
        for builder in [whole.clone(), whole.target(partial)] {
            let puzzle = builder.build().unwrap();
            let solver = Solver::new(&puzzle).unwrap();
            for (index, board) in some_boards(&puzzle, 4, &mut random).iter().enumerate() {
                let answer = solver.solve(board).unwrap();
                assert_eq!(verify(&puzzle, board, &answer), Ok(()));
                assert!(index % 2 == 1 || answer.minimum().is_some());
            }
        }
    }
}

#[test]
fn a_short_scramble_is_proved_however_large_the_kernel() {
    let mut random = Random::new(10);
    let grid = |rule, side, modulus| Puzzle::builder().rule(rule).size(side).modulus(modulus);
    let puzzles = [
        grid(Rule::Plus, 159, 2),
        grid(Rule::Plus, 20, 4).wrap(true),
        grid(Rule::Knight, 10, 6).wrap(true),
        grid(Rule::Knight, 9, 6).wrap(true).turns(douse::Turns::Both),
        grid(Rule::RowCol, 19, 6),
        grid(Rule::Block, 30, 3).wrap(true),
        grid(Rule::Block, 35, 5),
    ];
    for builder in puzzles {
        let puzzle = builder.build().unwrap();
        // Presses close together overlap, so that counting the wrong cells proves nothing.
        let mut presses = Board::filled(puzzle.slots(), 0);
        while presses.sum() < 5 {
            presses.set(random.below(3) * puzzle.columns() + random.below(3), 1);
        }
        let board = puzzle.apply(&presses.iter().map(|_| 0).collect(), &presses).unwrap();
        let board: Board =
            board.iter().map(|value| (puzzle.modulus() - value) % puzzle.modulus()).collect();
        let answer = Solver::new(&puzzle).unwrap().solve(&board).unwrap();
        assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
        assert!(answer.minimum().is_some_and(|minimum| minimum <= 5), "{answer:?} {puzzle:?}");
    }
}

#[test]
fn proved_presses_do_not_depend_on_the_threads() {
    let mut random = Random::new(11);
    let mut button = |_| (0..52).filter(|_| random.below(2) == 0).collect();
    let puzzles = [
        Puzzle::builder().wiring(Wiring::new(52, (0..110).map(&mut button).collect())),
        Puzzle::builder().rule(Rule::RowCol).size(13).modulus(3),
        Puzzle::builder().rule(Rule::Block).size(12).modulus(3).wrap(true),
        Puzzle::builder().size(6).modulus(12).wrap(true),
    ];
    for builder in puzzles {
        let puzzle = builder.build().unwrap();
        let solver = Solver::new(&puzzle).unwrap();
        let presses = (0..puzzle.slots()).map(|_| random.below(puzzle.modulus().into()) as u8);
        let board = puzzle.apply(&Board::filled(puzzle.places(), 0), &presses.collect()).unwrap();
        let on = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let answer = pool.install(|| solver.solve(&board)).unwrap();
            assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
            (answer.minimum().unwrap(), answer.solution().unwrap().presses())
        };
        assert_eq!(on(1), on(5), "{puzzle:?}");
    }
}
