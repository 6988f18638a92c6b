//! Analysis, distributions and levels, against solving every board.

use std::collections::HashSet;
use std::time::Duration;

use douse::internals::Random;
use douse::internals::oracle::small_puzzle;
use douse::study::{self, Verdict};
use douse::text::Entry;
use douse::{Backend, Board, Control, Engine, ErrorKind, Options, Puzzle, Solver};

fn lights(side: usize) -> Solver {
    Solver::new(&Puzzle::lights(side, side).unwrap()).unwrap()
}

fn levels(
    solver: &Solver,
    par: std::ops::RangeInclusive<u64>,
    count: u64,
) -> douse::Result<Vec<Entry>> {
    study::levels(solver, par, count, 7, &Control::new())?.collect()
}

#[test]
fn counts_match_solving_every_board() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let (places, modulus) = (puzzle.places() as u32, u64::from(puzzle.modulus()));
        let Some(boards) = modulus.checked_pow(places).filter(|&boards| boards <= 2000) else {
            continue;
        };
        let solver = Solver::new(&puzzle).unwrap();
        let mut expected = Vec::new();
        for index in 0..boards {
            let board = (0..places).map(|at| (index / modulus.pow(at) % modulus) as u8).collect();
            // A board with a value in a hole is refused.
            if let Some(par) = solver.solve(&board).ok().and_then(|answer| answer.minimum()) {
                expected.resize(expected.len().max(par as usize + 1), 0);
                expected[par as usize] += 1;
            }
        }
        let (distribution, hardest) =
            (study::distribution(&solver).unwrap(), expected.len() as u64 - 1);
        assert_eq!(distribution.counts, expected, "{puzzle:?}");
        assert_eq!(solver.solve(&distribution.hardest).unwrap().minimum(), Some(hardest));
        let solvable = study::analyze(&puzzle).unwrap().solvable_boards;
        assert_eq!(solvable.decimal(20), Some(expected.iter().sum::<u64>().to_string()));

        let all = levels(&solver, hardest..=hardest, expected[hardest as usize]).unwrap();
        assert!(all.iter().all(|level| level.par == Some(hardest)));
        assert_eq!(all.iter().map(|level| &level.board).collect::<HashSet<_>>().len(), all.len());
        for pattern in study::quiet_patterns(&solver, 3) {
            assert!(
                pattern.sum() > 0 && {
                    let end = puzzle.apply(&puzzle.all_on(), &pattern).unwrap();
                    (0..puzzle.places())
                        .all(|place| !puzzle.counts(place) || end.get(place) == Some(1))
                }
            );
        }
    }
}

#[test]
fn the_torus_formula_matches_elimination() {
    for (rows, cols) in (1..=20).flat_map(|rows| (rows..=24).map(move |cols| (rows, cols))) {
        let puzzle = Puzzle::builder().rectangle(rows, cols).wrap(true).build().unwrap();
        let patterns = study::quiet_patterns(&Solver::new(&puzzle).unwrap(), usize::MAX);
        assert_eq!(
            study::analyze(&puzzle).unwrap().nullity,
            Some(patterns.len() as u64),
            "{rows}x{cols}"
        );
    }
}

#[test]
fn levels_reach_the_extremes() {
    for (side, par, count) in
        [(4, 7, 5), (5, 15, 5), (9, 37, 3), (10, 100, 1), (10, 99, 100), (19, 120, 2)]
    {
        let solver = lights(side);
        let levels = levels(&solver, par..=par, count).unwrap();
        assert_eq!(
            levels.iter().map(|level| &level.board).collect::<HashSet<_>>().len() as u64,
            count
        );
        for level in levels {
            assert_eq!(level.par, Some(par));
            assert_eq!(study::check(&solver, &level, &Control::new()).unwrap().0, Verdict::Sound);
        }
    }
}

#[test]
fn impossible_is_not_out_of_time() {
    for (side, par, count) in
        [(4, 8, 1), (4, 1, 17), (10, 101, 1), (10, 100, 2), (10, 1, 101), (9, 60, 1)]
    {
        assert_eq!(
            levels(&lights(side), par..=par, count).unwrap_err().kind(),
            ErrorKind::Impossible
        );
    }
    let control = Control::new().time_limit(Duration::from_millis(20));
    let mut stopped = study::levels(&lights(9), 38..=38, 2, 1, &control).unwrap();
    assert_eq!(stopped.next().unwrap().unwrap_err().kind(), ErrorKind::Stopped);
    assert!(stopped.next().is_none());
    assert_eq!(study::distribution(&lights(6)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_seed_gives_the_same_boards_everywhere() {
    let boards = |solver: &Solver| {
        levels(solver, 25..=33, 4)
            .unwrap()
            .into_iter()
            .map(|level| level.board)
            .collect::<Vec<Board>>()
    };
    let expected = boards(&lights(9));
    for backend in Backend::available() {
        let options = Options::new().backend(backend).engine(Engine::Sweep);
        assert_eq!(boards(&Solver::with_options(lights(9).puzzle(), &options).unwrap()), expected);
    }
    // Pinned, so that another platform or a later release cannot drift.
    let fingerprint = |board: &Board| {
        board.iter().fold(0_u64, |hash, cell| (hash * 3 + u64::from(cell)) % 1_000_003)
    };
    let random = study::random_boards(lights(10).puzzle(), 7).next().unwrap();
    let drawn = levels(&lights(4), 5..=6, 1).unwrap().remove(0).board;
    assert_eq!([&random, &drawn, &expected[3]].map(fingerprint), [363_767, 980_600, 983_398]);
}
