//! Puzzles with end stops.

use std::time::Duration;

use douse::internals::locks::{compare_locks, small_lock};
use douse::internals::{Random, solvable_board};
use douse::study::{self, Verdict};
use douse::text::{Reader, Settings};
use douse::{
    Answer, Batch, Board, Control, Count, Entry, ErrorKind, Obstacle, Preset, Puzzle, Solver, Turns,
};

fn plates(rows: &[impl AsRef<[i32]>]) -> Puzzle {
    Puzzle::builder().preset(Preset::Plates).matrix(rows).build().unwrap()
}

/// Each plate drags the next one the other way.
fn chain(len: usize) -> Vec<Vec<i32>> {
    (0..len)
        .map(|own| {
            (0..len).map(|plate| i32::from(plate == own) - i32::from(plate == own + 1)).collect()
        })
        .collect()
}

#[test]
fn locks_agree_with_naive() {
    let trials = std::env::var("DOUSE_TRIALS").map_or(300, |trials| trials.parse().unwrap());
    for seed in 0..trials {
        let random = &mut Random::new(seed);
        let puzzle = small_lock(&mut |bound| random.below(bound));
        let any = study::random_boards(&puzzle, seed).next().unwrap();
        compare_locks(&puzzle, &[solvable_board(&puzzle, random), any]);
    }
}

#[test]
fn an_unsolvable_lock_says_why() {
    let why = |puzzle: Puzzle, board: &str| match Solver::new(&puzzle)
        .unwrap()
        .solve(&puzzle.parse(board).unwrap())
        .unwrap()
    {
        Answer::Unsolvable(witness) => witness.obstacle(),
        _ => None,
    };
    assert_eq!(why(plates(&[[1, 1], [1, -1]]), "34"), Some(Obstacle::NoWholeTurns));
    assert_eq!(
        why(plates(&[[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]), "111"),
        Some(Obstacle::HitsAStop)
    );
    // With wrapping, a step of 8 would be a step of 1.
    assert_eq!(why(plates(&[[8]]), "3"), Some(Obstacle::NoWholeTurns));
    assert_eq!(why(plates(&[[8], [-7]]), "3"), Some(Obstacle::HitsAStop));
    assert_eq!(
        why(plates(&[[i32::MAX, i32::MIN], [i32::MIN, i32::MAX - 1]]), "34"),
        Some(Obstacle::NoWholeTurns)
    );
    // These overflow 64 bits on the way.
    let huge = [[i32::MAX, 4, 1], [3, i32::MAX, 1], [1, 5, i32::MAX]];
    assert_eq!(why(plates(&huge), "544"), Some(Obstacle::NoWholeTurns));
    let random = &mut Random::new(1);
    let dense = Vec::from_iter(
        (0..30).map(|_| Vec::from_iter((0..30).map(|_| random.below(3) as i32 - 1))),
    );
    assert_eq!(why(plates(&dense), &format!("5{}", "4".repeat(29))), Some(Obstacle::NoWholeTurns));
    let forwards = Puzzle::builder().preset(Preset::Plates).turns(Turns::Up).matrix(&[[1]]);
    assert_eq!(why(forwards.build().unwrap(), "5"), Some(Obstacle::NoWholeTurns));
}

#[test]
fn a_stencil_keeps_its_size() {
    assert!(Puzzle::builder().preset(Preset::Plates).stops(false).matrix(&[[1]]).build().is_err());
    let builder = Puzzle::builder().rectangle(1, 2).modulus(3).stencil(3, vec![0, 1, 4].into());
    assert_eq!(builder.clone().build().unwrap().steps(0), [(0, 1), (1, 1)]);
    let lock = builder.stops(true).build().unwrap();
    assert_eq!(lock.steps(0), [(0, 1), (1, 4)]);
    assert_eq!(Settings::from_json(&lock.to_json()).unwrap().puzzle().unwrap(), lock);
}

#[test]
fn a_large_lock_is_answered_bounded_or_refused() {
    let lock = plates(&chain(24));
    let board = lock.parse("353535353535353535353535").unwrap();
    assert_eq!(Solver::new(&lock).unwrap().solve(&board).unwrap().minimum(), Some(12));

    // Its least solutions are too many to compare, so a search that is stopped falls back on a greedy one.
    let board = lock.parse("111111111111777777777777").unwrap();
    let control = Control::new().time_limit(Duration::from_millis(300));
    match Solver::new(&lock).unwrap().solve_with(&board, &control) {
        Ok(answer) => {
            let solution = answer.solution().unwrap();
            assert!(lock.is_solved(&lock.replay(&board, solution.moves().unwrap()).unwrap()));
            assert!(solution.lower_bound() == 432 && solution.cost() >= 432);
        }
        Err(error) => assert_eq!(error.kind(), ErrorKind::Stopped),
    }
    assert_eq!(Solver::new(&plates(&chain(43))).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn levels_have_their_par_and_run_out() {
    let (lock, control) = (plates(&[[1, 1, -1], [0, 1, -1], [-1, 0, 1]]), Control::new());
    let solver = Solver::new(&lock).unwrap();
    let all =
        (0..343).map(|number| [number % 7, number / 7 % 7, number / 49].map(|value| value as u8));
    let mut batch = Batch::new(&lock);
    batch.extend_from_bytes(Vec::from_iter(all).as_flattened()).unwrap();
    let mut counts = [Count::default(); 343];
    solver.solve_batch(&batch, &mut counts).unwrap();
    let exist = counts.iter().filter(|count| matches!(count.minimum(), Some(6..=7))).count() as u64;

    let levels: Vec<Entry> =
        study::levels(&solver, 6..=7, exist, 1, &control).unwrap().map(Result::unwrap).collect();
    let boards: std::collections::HashSet<&Board> =
        levels.iter().map(|level| &level.board).collect();
    assert!(exist > 0 && boards.len() as u64 == exist);
    assert_eq!(
        study::levels(&solver, 6..=7, exist + 1, 1, &control).unwrap_err().kind(),
        ErrorKind::Impossible
    );
    for level in &levels {
        let mut json = Vec::new();
        level.write_json(&mut json).unwrap();
        let mut read = Reader::new(&json[..], &Settings::new()).unwrap().next().unwrap().unwrap();
        assert!(matches!(read.par, Some(6..=7)) && read.moves == level.moves);
        assert_eq!(study::check(&solver, &read, &control).unwrap().0, Verdict::Sound);
        read.net_presses.as_mut().unwrap()[0] += 7;
        assert_eq!(study::check(&solver, &read, &control).unwrap().0, Verdict::WrongPresses);
    }
}

#[test]
fn a_par_too_long_to_measure_is_not_called_impossible() {
    let odometer = Puzzle::builder()
        .matrix(&[[-1, 0, 0], [254, -1, 0], [254, 254, -1]])
        .modulus(255)
        .stops(true);
    let solver = Solver::new(&odometer.build().unwrap()).unwrap();
    assert_eq!(
        study::levels(&solver, 70_000..=70_000, 1, 1, &Control::new()).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn whatever_takes_presses_to_commute_refuses_stops() {
    let lock = Puzzle::builder().size(2).stops(true).build().unwrap();
    let (solver, board, control) = (Solver::new(&lock).unwrap(), lock.all_on(), Control::new());
    let (entry, mut bytes, mut counts) =
        (Entry::new(lock.clone(), board.clone()), [0; 4], [Count::default()]);
    let errors = [
        lock.apply(&board, &board).err(),
        lock.apply_each(&mut bytes, &[0; 4]).err(),
        solver.solve_each(&[0; 4], &mut counts, &mut bytes, &control).err(),
        solver.solve_batch_closest(&Batch::new(&lock), &mut [], &mut [], &mut [], &control).err(),
        solver.closest(&board, &control).err(),
        solver.all_solutions(&board, 9, &control).err(),
        solver.every_solution(&board, 9, &control).err(),
        study::analyze(&lock).err(),
        study::distribution(&solver).err(),
        study::hardest(&solver, &control).err(),
        study::hard_board(&solver, &control).err(),
        study::remoteness(&solver, &control).err(),
        study::count_up(&solver, &[0; 4], &control).err(),
        study::fill_solvable(&lock, 1, &mut bytes, &control).err(),
        study::Images::of_rules(&lock).err(),
        douse::search::Search::new(&entry, douse::search::Shard::WHOLE).err(),
        douse::export::write_lp(&lock, &board, Vec::new()).err(),
        douse::export::write_wcnf(&lock, &board, Vec::new()).err(),
    ];
    for (index, error) in errors.into_iter().enumerate() {
        assert!(error.is_some_and(|error| error.to_string().contains("stops")), "{index}");
    }
}
