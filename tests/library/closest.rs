//! The closest board, against the naive solver and against every way of pressing.

use std::time::Duration;

use douse::internals::oracle::{compare_closest, small_puzzle, some_boards, with_some_costs};
use douse::internals::{Random, cases, verify};
use douse::{
    Answer, Backend, Board, Control, Count, Engine, ErrorKind, Options, Preset, Puzzle, Rule,
    Solver, Target, Wiring, study,
};

/// A switch for each row and each column.
fn gale_berlekamp(side: usize) -> Puzzle {
    let rows = (0..side).map(|row| (0..side).map(|col| row * side + col).collect());
    let cols = (0..side).map(|col| (0..side).map(|row| row * side + col).collect());
    Puzzle::builder().wiring(Wiring::new(side * side, rows.chain(cols).collect())).build().unwrap()
}

fn numbers(answer: &Answer) -> (Option<u64>, Option<u64>) {
    (answer.left().and_then(Count::minimum), answer.minimum())
}

#[test]
fn any_puzzle_agrees_with_the_naive_solver() {
    let rounds = std::env::var("DOUSE_TRIALS").map_or(300, |rounds| rounds.parse().unwrap());
    let random = &mut Random::new(1);
    for _ in 0..rounds {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        compare_closest(&puzzle, &some_boards(&puzzle, 4, random));
    }
}

#[test]
fn more_coset_leaders_than_a_batch_holds() {
    let random = &mut Random::new(2);
    for puzzle in [Puzzle::lights(4, 4).unwrap(), Puzzle::lights(5, 5).unwrap(), gale_berlekamp(4)]
    {
        compare_closest(&puzzle, &some_boards(&puzzle, 600, random));
    }
}

#[test]
fn a_batch_grouped_by_syndrome_agrees_with_single_boards() {
    let random = &mut Random::new(4);
    let grid = |side: usize, modulus: u8| Puzzle::builder().size(side).modulus(modulus);
    let builders = [
        grid(5, 2),
        grid(5, 2).target(Target::Value(1)),
        grid(5, 2).costs(&vec![vec![1, 9, 0, 4, 1_000_000_000]; 5]),
        grid(4, 2).target(Target::Uniform),
        grid(5, 3),
        grid(2, 6),
        grid(3, 4).rule(Rule::RowCol),
    ];
    let control = Control::new();
    for puzzle in builders.map(|builder| builder.build().unwrap()) {
        let (single, boards) = (Solver::new(&puzzle).unwrap(), some_boards(&puzzle, 61, random));
        let answers = Vec::from_iter(boards.iter().map(|board| {
            let answer = single.closest(board, &control).unwrap();
            assert_eq!(verify(&puzzle, board, &answer), Ok(()));
            (answer.left().unwrap(), answer.count(), answer.solution().unwrap().presses().to_vec())
        }));
        // The longest has more candidates for one syndrome than a batch of them holds.
        let lens: &[usize] = if puzzle.modulus() == 2 { &[127, 128, 129, 4500] } else { &[513] };
        for (backend, &len) in
            Backend::available().flat_map(|backend| lens.iter().map(move |len| (backend, len)))
        {
            let solver = Solver::with_options(&puzzle, &Options::new().backend(backend)).unwrap();
            let boards = Vec::from_iter(boards.iter().cycle().take(len).cloned());
            let batch = cases::batch(&puzzle, &boards).unwrap();
            let (mut left, mut counts) = (vec![Count::default(); len], vec![Count::default(); len]);
            let mut presses = vec![u8::MAX; len * puzzle.slots()];
            solver
                .solve_batch_closest(&batch, &mut left, &mut counts, &mut presses, &control)
                .unwrap();
            for (index, presses) in presses.chunks(puzzle.slots()).enumerate() {
                let found = (left[index], counts[index], presses.to_vec());
                assert_eq!(found, answers[index % answers.len()], "{backend}, {len}: {puzzle:?}");
            }
        }
    }
}

#[test]
fn too_many_solutions_for_the_lanes() {
    // Only 2^3 of the 2^5 boards are solvable, each in 2^14 ways.
    let random = &mut Random::new(3);
    let basis = [vec![0, 1], vec![1, 2, 3], vec![2, 4]];
    let mut button = |_| basis.iter().filter(|_| random.below(2) == 0).flatten().copied().collect();
    let builder = Puzzle::builder().wiring(Wiring::new(5, (0..17).map(&mut button).collect()));
    let puzzle =
        builder.costs(&[Vec::from_iter((0..17).map(|slot| 1 + slot * 7 % 11))]).build().unwrap();
    compare_closest(&puzzle, &some_boards(&puzzle, 16, random));
}

#[test]
fn row_and_column_switches_against_every_choice() {
    const SIDE: usize = 7;
    let puzzle = gale_berlekamp(SIDE);
    let solver = Solver::new(&puzzle).unwrap();
    for board in study::random_boards(&puzzle, 4).take(10) {
        let outcome = |switches: usize| {
            let flips =
                |place: usize| (switches >> (place / SIDE) ^ switches >> (SIDE + place % SIDE)) & 1;
            let lit =
                board.iter().enumerate().filter(|&(place, cell)| usize::from(cell) != flips(place));
            (Some(lit.count() as u64), Some(u64::from(switches.count_ones())))
        };
        let answer = solver.closest(&board, &Control::new()).unwrap();
        assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
        assert_eq!(numbers(&answer), (0..1 << (2 * SIDE)).map(outcome).min().unwrap());
    }
}

#[test]
fn a_stopped_search_claims_no_more_than_it_knows() {
    let rowcol = Puzzle::builder().size(9).rule(Rule::RowCol).build().unwrap();
    for puzzle in [gale_berlekamp(13), rowcol] {
        let board = study::random_boards(&puzzle, 5).next().unwrap();
        let solver = Solver::new(&puzzle).unwrap();
        let (Some(left), Some(moves)) = numbers(&solver.closest(&board, &Control::new()).unwrap())
        else {
            panic!("no proof for {puzzle:?}")
        };
        let any = Solver::with_options(&puzzle, &Options::new().any(true)).unwrap();
        let stopped = solver.closest(&board, &Control::new().time_limit(Duration::ZERO)).unwrap();
        for answer in [stopped, any.closest(&board, &Control::new()).unwrap()] {
            assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
            let Answer::Bound(found) = &answer else { panic!("{answer:?}") };
            assert!(found.left_lower_bound().unwrap() <= left && found.lower_bound() <= moves);
            assert!((answer.left().unwrap().presses().unwrap(), found.cost()) >= (left, moves));
        }
    }
}

#[test]
fn only_an_unsolvable_board_meets_the_limit() {
    let puzzle = Puzzle::builder().size(150).stamp(2, vec![1; 4].into()).build().unwrap();
    let (solver, mut board) = (Solver::new(&puzzle).unwrap(), Board::filled(150 * 150, 0));
    puzzle.press(&mut board, 7).unwrap();
    assert_eq!(numbers(&solver.closest(&board, &Control::new()).unwrap()), (Some(0), Some(1)));
    board.set(0, 1);
    assert_eq!(solver.closest(&board, &Control::new()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn the_worst_boards_of_row_and_column_switches() {
    // OEIS A005311.
    for (side, most) in (2..).zip([1, 2, 4, 7, 11]) {
        let solver = Solver::new(&gale_berlekamp(side)).unwrap();
        let found = study::remoteness(&solver, &Control::new()).unwrap();
        assert_eq!(found.classes.len() - 1, most);
        assert_eq!(
            numbers(&solver.closest(&found.worst, &Control::new()).unwrap()).0,
            Some(most as u64)
        );
    }
}

#[test]
fn every_board_is_counted_by_its_cells_left() {
    let (random, mut counted) = (&mut Random::new(6), 0);
    for _ in 0..300 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let modulus = u32::from(puzzle.modulus());
        let Some(boards) =
            modulus.checked_pow(puzzle.places() as u32).filter(|&boards| boards <= 600)
        else {
            continue;
        };
        let naive = Solver::with_options(&puzzle, &Options::new().engine(Engine::Naive)).unwrap();
        let left =
            |board: &Board| Some(numbers(&naive.closest(board, &Control::new()).ok()?).0? as usize);
        let board = |number: u32| {
            (0..puzzle.places() as u32)
                .map(|at| (number / modulus.pow(at) % modulus) as u8)
                .collect()
        };
        let mut expected = Vec::new();
        // A board with a value in a hole has no answer.
        for left in (0..boards).filter_map(|number| left(&board(number))) {
            expected.resize(expected.len().max(left + 1), 0);
            expected[left] += 1;
        }
        let found = study::remoteness(&Solver::new(&puzzle).unwrap(), &Control::new()).unwrap();
        let counts: Vec<u32> = found
            .counts(9)
            .unwrap()
            .iter()
            .map(|count| count.to_string().parse().unwrap())
            .collect();
        assert_eq!(
            (counts, left(&found.worst)),
            (expected.clone(), Some(expected.len() - 1)),
            "{puzzle:?}"
        );
        counted += 1;
    }
    assert!(counted > 80, "{counted}");
}

#[test]
fn sums_of_a_lower_order_than_the_modulus() {
    // Alien Tiles has twelve sums mod 4, and each takes only two values.
    let puzzle = Puzzle::preset(Preset::AlienTiles);
    let solver = Solver::new(&puzzle).unwrap();
    let found = study::remoteness(&solver, &Control::new()).unwrap();
    assert_eq!(found.classes.iter().sum::<u64>(), 4096);
    let answer = solver.closest(&found.worst, &Control::new()).unwrap();
    assert_eq!(verify(&puzzle, &found.worst, &answer), Ok(()));
    assert!(matches!(numbers(&answer), (Some(6), Some(_))), "{answer:?}");
}

#[test]
fn a_long_search_reports_its_best_answer() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let puzzle = Puzzle::builder().size(20).rule(Rule::Block).build().unwrap();
    let board = study::random_boards(&puzzle, 1).next().unwrap();
    let stop = std::sync::Arc::new(AtomicBool::new(false));
    let (seen, start, flag) = (puzzle.clone(), board.clone(), stop.clone());
    let control = Control::new().cancel_on(stop.clone()).on_progress_with_presses(
        move |progress, presses| {
            let wrong = seen.nearest_target(&seen.apply(&start, &presses()).unwrap()).1;
            assert_eq!(
                (progress.left, progress.best),
                (Some(wrong.len() as u64), seen.cost(&presses()))
            );
            flag.store(true, Relaxed);
        },
    );
    let answer = Solver::new(&puzzle).unwrap().closest(&board, &control).unwrap();
    assert!(stop.load(Relaxed));
    assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
}
