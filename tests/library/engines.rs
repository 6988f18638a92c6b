//! Every engine and backend against the naive solver, or against a search written here.

use std::collections::{BTreeMap, VecDeque};

use douse::Turns;
use douse::internals::everyday_puzzle;
use douse::internals::oracle::{
    compare_engines, compare_searches, long_puzzle, quiet_puzzle, small_puzzle, some_boards,
    symmetric_board, with_some_costs,
};
use douse::internals::{Random, cases, verify};
use douse::{
    Backend, Batch, Board, Control, Count, Engine, ErrorKind, Options, Preset, Puzzle, Rule,
    Solver, Target, Wiring, study,
};

fn counts(solver: &Solver, boards: &[Board]) -> Vec<Count> {
    let mut counts = vec![Count::default(); boards.len()];
    solver.solve_batch(&cases::batch(solver.puzzle(), boards).unwrap(), &mut counts).unwrap();
    counts
}

fn presses(solver: &Solver, batch: &Batch) -> Vec<u8> {
    let mut counts = vec![Count::default(); batch.len()];
    let mut presses = vec![u8::MAX; batch.len() * solver.puzzle().slots()];
    solver.solve_batch_presses(batch, &mut counts, &mut presses, &Control::new()).unwrap();
    presses
}

/// What a batch's presses should be: those of each board by itself, replayed.
fn presses_singly(puzzle: &Puzzle, boards: &[Board]) -> Vec<u8> {
    let solver = Solver::new(puzzle).unwrap();
    let of = |board| {
        let answer = solver.solve(board).unwrap();
        assert_eq!(verify(puzzle, board, &answer), Ok(()));
        answer.solution().map_or(vec![0; puzzle.slots()], |solution| solution.presses().to_vec())
    };
    boards.iter().flat_map(of).collect()
}

fn solver(puzzle: &Puzzle, engine: Engine, backend: Backend) -> Solver {
    Solver::with_options(puzzle, &Options::new().engine(engine).backend(backend)).unwrap()
}

#[test]
fn the_expected_backends_are_under_test() {
    let names: Vec<String> = Backend::available().map(|backend| backend.to_string()).collect();
    // An emulated run says what its CPU must offer. Otherwise the standard library is asked.
    let expected = std::env::var("DOUSE_EXPECT_BACKENDS").unwrap_or_else(|_| detected().into());
    assert_eq!(names.join(","), expected);
}

fn detected() -> &'static str {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx512vbmi2") && has!("avx512bitalg") && has!("gfni") && has!("vaes") {
            return "avx512,avx2,scalar";
        }
        if has!("avx2") && has!("fma") && has!("bmi2") {
            return "avx2,scalar";
        }
    }
    if cfg!(target_arch = "aarch64") { "neon,scalar" } else { "scalar" }
}

#[test]
fn lights_of_every_packed_size() {
    let mut random = Random::new(1);
    for rows in 1..=16 {
        // The naive engine takes 2^cols chases.
        for cols in (1..=16).filter(|&cols| cols <= 11 || rows == cols || (rows + cols) % 7 == 0) {
            let puzzle = Puzzle::lights(rows, cols).unwrap();
            compare_engines(
                &puzzle,
                &some_boards(&puzzle, if cols <= 11 { 4 } else { 2 }, &mut random),
            );
        }
    }
}

#[test]
fn batches_around_each_lane_boundary() {
    let mut random = Random::new(2);
    let all_on = Puzzle::builder().size(5).target(Target::Value(1)).build().unwrap();
    let dials = Puzzle::builder().size(4).rule(Rule::Block).modulus(4).build().unwrap();
    let holes = (0..16).map(|place| u8::from(place % 5 > 0)).collect();
    let in_bytes = [
        Puzzle::preset(Preset::Mini),
        Puzzle::preset(Preset::LightsOut2000),
        Puzzle::lights(17, 5).unwrap(),
        Puzzle::builder().size(4).target(Target::Uniform).build().unwrap(),
        Puzzle::builder()
            .size(4)
            .modulus(6)
            .shape(holes)
            .turns(douse::Turns::Both)
            .build()
            .unwrap(),
    ];
    for puzzle in [Puzzle::lights(10, 10).unwrap(), all_on, Puzzle::preset(Preset::Safe), dials]
        .into_iter()
        .chain(in_bytes)
    {
        let boards = some_boards(&puzzle, 257, &mut random);
        let expected = counts(&solver(&puzzle, Engine::Naive, Backend::Scalar), &boards);
        let singly = presses_singly(&puzzle, &boards);
        for backend in Backend::available() {
            let (solver, mut batch) = (solver(&puzzle, Engine::Auto, backend), Batch::new(&puzzle));
            for len in [256, 128, 64, 32, 16, 8, 1]
                .into_iter()
                .flat_map(|lanes| [lanes + 1, lanes, lanes - 1])
            {
                batch.clear();
                // One by one, and then from bytes, starting in the middle of a block.
                let (first, rest) = boards[257 - len..].split_at(len / 3);
                first.iter().for_each(|board| batch.push(board).unwrap());
                batch
                    .extend_from_bytes(&rest.iter().flat_map(Board::iter).collect::<Vec<u8>>())
                    .unwrap();
                let mut found = vec![Count::default(); len];
                solver.solve_batch(&batch, &mut found).unwrap();
                assert_eq!(found, expected[257 - len..], "{backend}, {len} boards");
                let tail = &singly[(257 - len) * puzzle.slots()..];
                assert_eq!(presses(&solver, &batch), tail, "{backend}, {len} boards");
                assert_eq!((batch.get(0).as_ref(), batch.get(len)), (boards.get(257 - len), None));
            }
        }
    }
}

#[test]
fn lanes_agree_with_single_boards_up_to_their_limits() {
    let mut random = Random::new(8);
    let grid = |side: usize, modulus: u8| Puzzle::builder().size(side).modulus(modulus);
    let mut builders = vec![
        grid(32, 3),
        grid(31, 16),
        grid(70, 251),
        grid(12, 255).rule(Rule::RowCol).turns(Turns::Both),
        grid(29, 2),
        grid(19, 2),
        grid(5, 2).rule(Rule::Block),
        grid(9, 8).rule(Rule::Hex),
        // Wide, so its cells are visited by columns, and the last one visited is not the highest.
        grid(2, 5).rectangle(2, 4).rule(Rule::RowCol).shape(vec![1, 1, 1, 1, 1, 0, 1, 0].into()),
    ];
    for modulus in [2, 4, 7, 12, 16, 17, 128, 250] {
        let row = |_| (0..64).map(|_| random.below(modulus) as i32).collect::<Vec<_>>();
        builders.push(
            Puzzle::builder().modulus(modulus as u8).matrix(&(0..65).map(row).collect::<Vec<_>>()),
        );
    }
    let listed = builders.into_iter().map(|builder| builder.build().unwrap());
    let drawn: Vec<Puzzle> = (0..60).map(|_| everyday_puzzle(&mut random, 3..=12)).collect();
    for puzzle in listed.chain(drawn) {
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        let boards = some_boards(&puzzle, 6, &mut random);
        let single = Solver::new(&puzzle).unwrap();
        let expected: Vec<Count> =
            boards.iter().map(|board| single.solve(board).unwrap().count()).collect();
        let batch = cases::batch(&puzzle, &boards).unwrap();
        let singly = presses_singly(&puzzle, &boards);
        for backend in Backend::available() {
            let solver = solver(&puzzle, Engine::Auto, backend);
            assert_eq!(counts(&solver, &boards), expected, "{backend}: {puzzle:?}");
            assert_eq!(presses(&solver, &batch), singly, "{backend}: {puzzle:?}");
        }
    }
}

#[test]
fn quiet_patterns_of_order_two_are_weighed_like_single_boards() {
    let random = &mut Random::new(9);
    // Each of the last `rank` buttons is a sum of the first ones, so there are 2^rank solutions.
    let mut wired = |rank: usize| {
        let first = (0..20).map(|cell| vec![cell]);
        let sums = (0..rank).map(|_| (0..20).filter(|_| random.below(2) == 0).collect());
        Puzzle::builder().wiring(Wiring::new(21, first.chain(sums).collect::<Vec<_>>()))
    };
    let mut builders = Vec::from([3, 4, 5, 7, 8, 9].map(&mut wired));
    // Twice the total cost just fits in 16 bits, and then just does not.
    for dearest in [32_767 - 24, 32_768 - 24] {
        builders.push(wired(5).costs(&[[vec![dearest], vec![1; 24]].concat()]));
    }
    builders.push(wired(6).costs(&[Vec::from_iter((0..26).map(|slot| slot * 7 % 10))]));
    let rowcol = |modulus: u8| Puzzle::builder().size(3).rule(Rule::RowCol).modulus(modulus);
    builders.extend([
        rowcol(4).turns(Turns::Both),
        rowcol(6).turns(Turns::Any),
        rowcol(16),
        rowcol(18),
        rowcol(4).target(Target::Uniform),
        Puzzle::builder().size(15).wrap(true),
    ]);
    let puzzles = builders.into_iter().map(|builder| builder.build().unwrap());
    for puzzle in puzzles.chain([Puzzle::preset(Preset::AlienTiles)]) {
        let mut boards = some_boards(&puzzle, 11, random);
        // A symmetric board has ties.
        boards.extend([puzzle.all_on(), symmetric_board(&puzzle, random)]);
        let single = Solver::new(&puzzle).unwrap();
        let expected =
            Vec::from_iter(boards.iter().map(|board| single.solve(board).unwrap().count()));
        let singly = presses_singly(&puzzle, &boards);
        let lens: &[usize] =
            if puzzle.slots() > 40 { &[13] } else { &[1, 2, 63, 64, 65, 127, 128, 129] };
        for backend in Backend::available() {
            let solver = solver(&puzzle, Engine::Auto, backend);
            for &len in lens {
                let boards = Vec::from_iter(boards.iter().cycle().take(len).cloned());
                let found = counts(&solver, &boards);
                assert!(
                    found.iter().eq(expected.iter().cycle().take(len)),
                    "{backend}, {len}: {puzzle:?}"
                );
                let found = presses(&solver, &cases::batch(&puzzle, &boards).unwrap());
                let singly = singly.iter().cycle().take(len * puzzle.slots());
                assert!(found.iter().eq(singly), "{backend}, {len}: {puzzle:?}");
            }
        }
    }
}

#[test]
fn a_large_rowcol_board_is_like_its_matrix() {
    let random = &mut Random::new(6);
    for _ in 0..60 {
        let (rows, cols) = (9 + random.below(6), 15 + random.below(4));
        let modulus = [2, 3, 4, 6, 12, 29, 137][random.below(7)];
        let mut mask = Board::filled(rows * cols, 1);
        (0..3).for_each(|_| mask.set(random.below(rows * cols), 0));
        let builder = Puzzle::builder().rectangle(rows, cols).rule(Rule::RowCol).modulus(modulus);
        let values = Board::filled(rows * cols, 0);
        let builder = match random.below(4) {
            0 => builder.shape(mask),
            1 => builder.pressable(mask),
            2 => builder.target(Target::Partial { values, counted: mask }),
            _ => builder,
        };
        let puzzle = builder.build().unwrap();
        let counts = |place: usize| match puzzle.target() {
            Target::Partial { counted, .. } => counted.get(place) == Some(1),
            _ => true,
        };
        let button = |slot| {
            let cells = puzzle.reached(slot).into_iter().map(|(cell, _)| cell);
            cells.filter(|&cell| counts(cell)).collect::<Vec<usize>>()
        };
        let slots = (0..puzzle.slots()).filter(|&slot| puzzle.has_button(slot));
        let wiring = Wiring::new(rows * cols, slots.map(button).collect::<Vec<_>>());
        let wired = Puzzle::builder().wiring(wiring).modulus(modulus).build().unwrap();
        let [found, meant] =
            [&puzzle, &wired].map(|puzzle| study::analyze(puzzle).unwrap().solutions_per_board);
        assert_eq!(found, meant, "{puzzle:?}");

        let options = Options::new().any(found.log2() > 12.0);
        let [solver, dense] =
            [&puzzle, &wired].map(|puzzle| Solver::with_options(puzzle, &options).unwrap());
        for pattern in study::quiet_patterns(&solver, 4) {
            assert!(puzzle.is_solved(&puzzle.apply(&puzzle.solved_board(), &pattern).unwrap()));
        }
        for board in some_boards(&puzzle, 4, random) {
            let answer = solver.solve(&board).unwrap();
            verify(&puzzle, &board, &answer).unwrap();
            let cells = board.iter().enumerate();
            let board = cells.map(|(place, value)| value * u8::from(counts(place))).collect();
            if found.log2() <= 12.0 {
                assert_eq!(answer.count(), dense.solve(&board).unwrap().count(), "{puzzle:?}");
            }
        }
    }
}

#[test]
fn a_bad_byte_is_named_by_its_board() {
    let puzzle =
        Puzzle::builder().size(2).modulus(3).shape(vec![1, 1, 1, 0].into()).build().unwrap();
    for (at, value, cause) in [
        (801, 3, "board 200: the board has a 3"),
        (801, 17, "has a 17"),
        (803, 1, "r2c2 is a hole"),
    ] {
        let mut bytes = vec![0; 1200];
        bytes[at] = value;
        let mut batch = Batch::new(&puzzle);
        let error = batch.extend_from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause) && batch.len() == 200, "{error}");
    }
    assert!(Batch::new(&puzzle).extend_from_bytes(&[0; 5]).is_err());
}

#[test]
fn every_state_of_the_safe() {
    // Breadth-first from the open safe, undoing one press at a time.
    let dial = |state: usize, at: usize| state >> (2 * at) & 3;
    let mut distances = vec![None; 1 << 18];
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        if distances[state].is_none() {
            distances[state] = Some(distance);
            for button in 0..9 {
                let turned = |at: usize| usize::from(at / 3 == button / 3 || at % 3 == button % 3);
                let before =
                    (0..9).map(|at| ((dial(state, at) + 3 * turned(at)) % 4) << (2 * at)).sum();
                queue.push_back((before, distance + 1));
            }
        }
    }
    assert_eq!(distances.iter().flatten().count(), 16_384);

    let safe = Puzzle::preset(Preset::Safe);
    let boards: Vec<Board> =
        (0..1 << 18).map(|state| (0..9).map(|at| dial(state, at) as u8).collect()).collect();
    for backend in Backend::available() {
        let found = counts(&solver(&safe, Engine::Direct, backend), &boards);
        assert!(
            found.iter().map(|count| count.minimum()).eq(distances.iter().copied()),
            "{backend}"
        );
    }
    let (direct, sweep) =
        (Solver::new(&safe).unwrap(), solver(&safe, Engine::Sweep, Backend::best()));
    for (state, (board, &distance)) in boards.iter().zip(&distances).enumerate() {
        let answer = direct.solve(board).unwrap();
        assert_eq!((answer.minimum(), verify(&safe, board, &answer)), (distance, Ok(())));
        if state % 61 == 0 {
            assert_eq!(sweep.solve(board).unwrap().minimum(), distance);
        }
    }
    compare_engines(&safe, &some_boards(&safe, 40, &mut Random::new(3)));
}

#[test]
fn small_puzzles_of_every_kind() {
    let mut random = Random::new(4);
    for _ in 0..900 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        compare_engines(&puzzle, &some_boards(&puzzle, 4, &mut random));
    }
}

#[test]
fn puzzles_long_enough_to_be_chased() {
    let mut random = Random::new(5);
    for _ in 0..120 {
        let puzzle = long_puzzle(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        compare_engines(&puzzle, &some_boards(&puzzle, 3, &mut random));
    }
}

#[test]
fn lights_past_the_packed_sizes() {
    let mut random = Random::new(6);
    for (rows, cols) in [
        (1, 101),
        (17, 1),
        (17, 5),
        (19, 4),
        (19, 9),
        (23, 7),
        (23, 11),
        (29, 9),
        (59, 5),
        (131, 8),
    ] {
        let (tall, wide) =
            (Puzzle::lights(rows, cols).unwrap(), Puzzle::lights(cols, rows).unwrap());
        let boards = some_boards(&tall, 4, &mut random);
        compare_engines(&tall, &boards);
        for board in boards {
            let turned: Board = (0..rows * cols)
                .map(|at| board.get(at % rows * cols + at / rows).unwrap())
                .collect();
            let answer = Solver::new(&wide).unwrap().solve(&turned).unwrap();
            assert_eq!(verify(&wide, &turned, &answer), Ok(()));
            assert_eq!(answer.count(), Solver::new(&tall).unwrap().solve(&board).unwrap().count());
        }
    }
}

#[test]
fn a_packed_board_by_itself_gets_the_presses_of_a_batch() {
    let mut random = Random::new(1);
    let lights = (0..256).map(|size| Puzzle::lights(1 + size / 16, 1 + size % 16).unwrap());
    let dials = (1..=4).map(|side| Puzzle::builder().size(side).modulus(4).build().unwrap());
    for puzzle in lights.chain(dials).chain([Puzzle::preset(Preset::Safe)]) {
        let boards = [some_boards(&puzzle, 6, &mut random), vec![puzzle.all_on()]].concat();
        let mut batch = Batch::new(&puzzle);
        boards.iter().for_each(|board| batch.push(board).unwrap());
        let together = presses(&Solver::new(&puzzle).unwrap(), &batch);
        assert_eq!(together, presses_singly(&puzzle, &boards), "{puzzle:?}");
    }
}

#[test]
fn mod_4_is_not_two_passes_mod_2() {
    let wiring = Wiring::new(3, vec![vec![0, 1], vec![1, 2], vec![0, 2]]);
    let puzzle = Puzzle::builder().wiring(wiring).modulus(4).build().unwrap();
    assert_eq!(
        Solver::new(&puzzle).unwrap().solve(&Board::filled(3, 2)).unwrap().minimum(),
        Some(3)
    );
}

#[test]
fn named_rules_reach_the_right_cells() {
    let rule = |rule: Rule, size: usize| Puzzle::builder().rule(rule).size(size);
    let cases = [
        (rule(Rule::Plus, 3).wrap(true), 0, "111/100/100"),
        (rule(Rule::Plus, 2).wrap(true).modulus(3), 0, "11/10"),
        (rule(Rule::X, 3), 4, "101/010/101"),
        (rule(Rule::Block, 3), 0, "110/110/000"),
        (rule(Rule::RowCol, 3).modulus(4), 5, "001/111/001"),
        (rule(Rule::Knight, 3), 0, "100/001/010"),
        (rule(Rule::Hex, 3), 9, "000/0110/01110/0110/000"),
        (rule(Rule::Hex, 3), 15, "000/0000/00011/0011/001"),
        (rule(Rule::Ring, 7).reach(2), 1, "1111001"),
        (rule(Rule::Ring, 4).reach(9).modulus(5), 1, "1111"),
        (
            Puzzle::builder().size(3).stencil(3, [0, 1, 1, 0, 0, 0, 0, 0, 0].into_iter().collect()),
            4,
            "011/000/000",
        ),
    ];
    for (builder, button, expected) in cases {
        let puzzle = builder.build().unwrap();
        let presses = (0..puzzle.places()).map(|slot| u8::from(slot == button)).collect();
        let reached = puzzle.apply(&Board::filled(puzzle.places(), 0), &presses).unwrap();
        assert_eq!(reached, puzzle.parse(expected).unwrap(), "{puzzle:?}");
    }
}

#[test]
fn solutions_are_listed_by_cost_and_then_in_reading_order() {
    let mut random = Random::new(7);
    for _ in 0..300 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        let (slots, modulus) = (puzzle.slots() as u32, u64::from(puzzle.modulus()));
        let Some(vectors) = modulus.checked_pow(slots).filter(|&vectors| vectors <= 7000) else {
            continue;
        };
        let board = &some_boards(&puzzle, 1, &mut random)[0];
        let vector = |index: u64| {
            (0..slots).rev().map(|at| (index / modulus.pow(at) % modulus) as u8).collect()
        };
        let solves =
            |presses: &Board| puzzle.apply(board, presses).is_ok_and(|end| puzzle.is_solved(&end));
        let mut expected: Vec<Board> = (0..vectors).map(vector).filter(solves).collect();
        expected.sort_by_key(|presses| puzzle.cost(presses));
        let solver = Solver::new(&puzzle).unwrap();
        for limit in [1, 2, 5, expected.len()] {
            let every = solver.every_solution(board, limit, &Control::new()).unwrap();
            assert_eq!(every.presses, expected[..limit.min(expected.len())], "{puzzle:?}");
            assert_eq!(every.complete, limit >= expected.len());
        }

        let least = puzzle.cost(&expected[0]);
        expected.retain(|presses| puzzle.cost(presses) == least);
        for limit in [1, expected.len(), 10_000] {
            let all = solver.all_solutions(board, limit, &Control::new()).unwrap();
            assert_eq!(all.presses, expected[..limit.min(expected.len())], "{puzzle:?}");
            assert_eq!(all.complete, limit >= expected.len());
        }
    }
}

#[test]
fn misuse_is_an_error() {
    let (lights, safe) = (Puzzle::lights(3, 3).unwrap(), Puzzle::preset(Preset::Safe));
    let solver = Solver::new(&lights).unwrap();
    let kind = |result: douse::Result<()>| result.unwrap_err().kind();
    assert_eq!(kind(solver.solve(&Board::filled(8, 0)).map(drop)), ErrorKind::Invalid);
    assert_eq!(kind(solver.solve(&Board::filled(9, 2)).map(drop)), ErrorKind::Invalid);
    assert_eq!(kind(solver.solve_batch(&Batch::new(&safe), &mut [])), ErrorKind::Invalid);
    assert_eq!(
        kind(solver.solve_batch(&Batch::new(&lights), &mut [Count::default()])),
        ErrorKind::Invalid
    );
    assert_eq!(kind(Puzzle::lights(usize::MAX, 2).map(drop)), ErrorKind::TooLarge);
    assert_eq!(kind(Puzzle::lights(0, 2).map(drop)), ErrorKind::Invalid);

    fn shareable<T: Send + Sync>(_: &T) {}
    shareable(&(solver.solve(&lights.all_on()), solver, Batch::new(&safe), Control::new()));
}

#[test]
fn every_path_through_the_planner() {
    let rounds = std::env::var("DOUSE_TRIALS").map_or(300, |rounds| rounds.parse().unwrap());
    let random = &mut Random::new(22);
    let mut ran = BTreeMap::<&str, usize>::new();
    for round in 0..rounds {
        let draw = [small_puzzle, quiet_puzzle][round % 2];
        let puzzle = draw(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        let mut boards = some_boards(&puzzle, 2, random);
        boards.extend([puzzle.all_on(), symmetric_board(&puzzle, random)]);
        for search in compare_searches(&puzzle, &boards) {
            *ran.entry(search).or_default() += 1;
        }
    }
    let exact =
        ["rowcol", "transform", "walk", "halves", "checks", "narrow", "sublattice", "product"];
    for search in exact.into_iter().chain([
        "pairs",
        "narrow, with no kernel",
        "first look",
        "local",
        "information",
        "symmetry",
    ]) {
        assert!(ran.get(search) >= Some(&3), "{search} hardly ran: {ran:?}");
    }
}
