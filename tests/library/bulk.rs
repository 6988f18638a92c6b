//! Work on many boards at once, against the same work on one at a time.

use std::collections::{BTreeMap, HashSet};

use douse::internals::oracle::{small_puzzle, with_some_costs};
use douse::study::{self, Images, Random};
use douse::text::Settings;
use douse::{Batch, Board, Control, Engine, ErrorKind, Options, Puzzle, Solver, on_threads};

/// Around the size of a block.
const COUNTS: [usize; 5] = [0, 1, 127, 129, 256];

fn puzzles(count: usize) -> impl Iterator<Item = (Puzzle, u64)> {
    let mut random = Random::new(27);
    (0..count as u64).map(move |seed| (small_puzzle(&mut |bound| random.below(bound)), seed))
}

fn puzzle(json: &str) -> Puzzle {
    Settings::from_json(json).unwrap().puzzle().unwrap()
}

fn flat(boards: &[Board]) -> Vec<u8> {
    boards.iter().flat_map(Board::iter).collect()
}

fn naive(puzzle: &Puzzle) -> Solver {
    Solver::with_options(puzzle, &Options::new().engine(Engine::Naive)).unwrap()
}

fn by_par(solver: &Solver, par: (u64, u64), count: usize) -> douse::Result<Vec<Board>> {
    let mut boards = vec![0; count * solver.puzzle().places()];
    study::fill_by_par(solver, par.0..=par.1, 1, &mut boards, &Control::new())?;
    Ok(boards.chunks(solver.puzzle().places()).map(Board::from).collect())
}

/// How many boards have each minimum.
fn tally(solver: &Solver, boards: &[Board]) -> BTreeMap<u64, usize> {
    let mut tally = BTreeMap::new();
    for board in boards {
        *tally.entry(solver.solve(board).unwrap().minimum().unwrap()).or_default() += 1;
    }
    tally
}

#[test]
fn many_boards_are_pressed_judged_and_packed_as_each_is() {
    let large = [r#"{"size": 12, "mod": 255, "stencil": "090/753/010"}"#, r#"{"size": 257}"#];
    for (puzzle, seed) in puzzles(200).chain(large.map(puzzle).into_iter().zip([3, 1])) {
        let (count, mut random) = (COUNTS[seed as usize % COUNTS.len()], Random::new(seed));
        let mut boards = Vec::from_iter(study::random_boards(&puzzle, seed).take(count));
        boards.iter_mut().step_by(5).for_each(|board| *board = puzzle.solved_board());
        let mut amount =
            |slot| random.below(puzzle.modulus().into()) as u8 * u8::from(puzzle.has_button(slot));
        let presses: Vec<Board> =
            (0..count).map(|_| (0..puzzle.slots()).map(&mut amount).collect()).collect();

        let mut solved = vec![false; count];
        puzzle.judge_each(&flat(&boards), &mut solved).unwrap();
        assert!(boards.iter().map(|board| puzzle.is_solved(board)).eq(solved), "{puzzle:?}");

        let mut pressed = flat(&boards);
        puzzle.apply_each(&mut pressed, &flat(&presses)).unwrap();
        let each =
            boards.iter().zip(&presses).map(|(board, own)| puzzle.apply(board, own).unwrap());
        assert_eq!(pressed, flat(&Vec::from_iter(each)), "{puzzle:?}");

        let line = |place| boards.iter().map(move |board| board.get(place).unwrap());
        let mut batch = Batch::new(&puzzle);
        batch.push(&puzzle.all_on()).unwrap();
        batch.extend_from_places(&Vec::from_iter((0..puzzle.places()).flat_map(line))).unwrap();
        assert!((1..batch.len()).map(|index| batch.get(index).unwrap()).eq(boards), "{puzzle:?}");
    }
}

#[test]
fn a_bad_board_among_many_is_named() {
    let puzzle = puzzle(r#"{"shape": "11/10"}"#);
    let (good, mut bad) = (vec![0; 800], vec![0; 800]);
    for (at, value) in [(4 * 130, 2), (4 * 130 + 3, 1)] {
        bad.fill(0);
        bad[at] = value;
        let by_places = Vec::from_iter((0..800).map(|at| bad[at % 200 * 4 + at / 200]));
        let errors = [
            puzzle.judge_each(&bad, &mut [false; 200]),
            puzzle.apply_each(&mut bad.clone(), &good),
            Images::of_rules(&puzzle).unwrap().first_of_each(&mut bad.clone()),
            Batch::new(&puzzle).extend_from_places(&by_places),
        ];
        for error in errors {
            assert!(error.unwrap_err().to_string().starts_with("board 130"));
        }
    }
    assert!(
        puzzle.apply_each(&mut good.clone(), &bad).unwrap_err().to_string().contains("no button")
    );
}

#[test]
fn a_first_image_has_its_boards_least_cost() {
    let mut random = Random::new(1);
    for (puzzle, seed) in puzzles(300).filter(|(puzzle, _)| !puzzle.is_wiring()) {
        let puzzle = match seed % 4 {
            0 => with_some_costs(&puzzle, &mut |bound| random.below(bound)),
            _ => puzzle,
        };
        let (images, solver) = (Images::of_rules(&puzzle).unwrap(), naive(&puzzle));
        let mut boards = vec![0; 130 * puzzle.places()];
        study::fill_solvable(&puzzle, seed, &mut boards, &Control::new()).unwrap();
        let mut firsts = boards.clone();
        images.first_of_each(&mut firsts).unwrap();
        let boards = boards.chunks(puzzle.places()).map(Board::from);
        for (index, (board, first)) in boards.zip(firsts.chunks(puzzle.places())).enumerate() {
            assert_eq!(images.first(&board).to_vec(), first, "{puzzle:?}");
            if index < 3 {
                let least = |board: &Board| solver.solve(board).unwrap().minimum().unwrap();
                assert_eq!(least(&board), least(&first.into()), "{puzzle:?}");
            }
        }
    }
}

#[test]
fn boards_fall_into_as_many_classes_as_burnsides_lemma_says() {
    let classes = [
        (r#"{"size": 3}"#, 102),
        (r#"{"size": 3, "wrap": true}"#, 26),
        (r#"{"size": "2x3"}"#, 24),
        (r#"{"size": 3, "stamp": "11/11"}"#, 102),
        (r#"{"size": 3, "stencil": "010/011/000"}"#, 288),
        (r#"{"size": 3, "target": "110/000/000"}"#, 512),
        (r#"{"size": 6, "rule": "ring"}"#, 13),
        (r#"{"size": 2, "rule": "hex"}"#, 26),
    ];
    for (json, expected) in classes {
        let (puzzle, places) = (puzzle(json), puzzle(json).places());
        let mut all = Vec::from_iter(
            (0..places << places).map(|at| ((at / places) >> (at % places)) as u8 & 1),
        );
        Images::of_rules(&puzzle).unwrap().first_of_each(&mut all).unwrap();
        assert_eq!(all.chunks(places).collect::<HashSet<_>>().len(), expected, "{json}");
    }
}

#[test]
fn solvable_boards_are_all_as_likely() {
    let puzzle = puzzle(r#"{"size": "2x2", "rule": "x", "mod": 3, "target": "1?/20"}"#);
    let mut boards = vec![0; 4 * 100_000];
    study::fill_solvable(&puzzle, 1, &mut boards, &Control::new()).unwrap();
    let mut counts = BTreeMap::<&[u8], usize>::new();
    boards.chunks(4).for_each(|board| *counts.entry(board).or_default() += 1);
    assert_eq!(
        counts.len().to_string(),
        study::analyze(&puzzle).unwrap().solvable_boards.to_string()
    );
    assert!(counts.values().all(|count| (count * counts.len()).abs_diff(100_000) < 10_000));
}

#[test]
fn pars_are_spread_evenly_up_to_the_hardest() {
    for (puzzle, _) in puzzles(100) {
        let solver = Solver::new(&puzzle).unwrap();
        let Ok(all) = study::distribution(&solver) else { continue };
        let pars = all.counts.len().min(8);
        let low = (all.counts.len() - pars) as u64;
        let tally = tally(&naive(&puzzle), &by_par(&solver, (low, 9999), 2 * pars).unwrap());
        assert!(tally.into_iter().eq((low..).zip(vec![2; pars])), "{puzzle:?}");
    }
}

#[test]
fn pars_are_exact_where_boards_are_too_many_to_list() {
    let puzzles = [
        (r#"{"size": 10}"#, 100),
        (r#"{"size": 9}"#, 35),
        (r#"{"size": 5, "mod": 3, "turns": "both"}"#, 13),
        (r#"{"size": 5, "mod": 4, "turns": "any", "target": "uniform"}"#, 15),
    ];
    for (json, least_top) in puzzles {
        let solver = Solver::new(&puzzle(json)).unwrap();
        let boards = by_par(&solver, (1, 100), 6000).unwrap();
        assert_eq!(boards, on_threads(1, || by_par(&solver, (1, 100), 6000).unwrap()), "{json}");
        let tally = tally(&solver, &boards);
        assert!(tally.len() >= least_top, "{json}: {tally:?}");
        for ((par, count), expected) in tally.iter().zip(1..) {
            assert!(
                *par == expected && count.abs_diff(6000 / tally.len()) <= 1,
                "{json}: {tally:?}"
            );
        }
    }
    let nine = Solver::new(&puzzle(r#"{"size": 9}"#)).unwrap();
    assert_eq!(by_par(&nine, (82, 90), 1).unwrap_err().kind(), ErrorKind::Impossible);
    assert_eq!(by_par(&nine, (39, 90), 1).unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn a_matrix_of_numbers_is_the_matrix_of_its_text() {
    let mut random = Random::new(1);
    let rows = Vec::from_iter(
        (0..70).map(|_| Vec::from_iter((0..90).map(|_| random.below(5) as i32 - 2))),
    );
    let with = |settings: douse::Result<Settings>| settings?.set("mod", "7")?.puzzle();
    let numbers =
        Settings::new().set_matrix(70, 90, |row, steps| steps.copy_from_slice(&rows[row]));
    let text = Settings::new().set("matrix", &format!("{rows:?}"));
    let numbers = numbers.unwrap();
    assert_eq!(with(Ok(numbers.clone())).unwrap(), with(text).unwrap());
    assert_eq!(with(numbers.set("matrix", "1 1")).unwrap().places(), 2);

    let too_wide = Settings::new().set_matrix(1, 20_001, |_, _| unreachable!());
    assert_eq!(too_wide.unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(
        with(Settings::new().set_matrix(1, 4097, |_, _| {})).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}
