//! The checks that the property tests and the fuzz targets both run. They panic on a fault.

use std::collections::BTreeSet;

use super::cases::batch;
pub use super::readers::compare_readers;
use super::verify::verify;
use crate::general::minimise::{Policy, trials};
use crate::model::random::Random;
use crate::study::solvable_board;
use crate::{
    Answer, Backend, Board, Control, Count, Engine, Options, Puzzle, Rule, Solver, Target, Turns,
    Wiring,
};

/// Solves the boards with every engine and backend, singly and as a batch, and compares them all
/// with the naive engine.
pub fn compare_engines(puzzle: &Puzzle, boards: &[Board]) {
    let prepare = |engine, backend| {
        Solver::with_options(puzzle, &Options::new().engine(engine).backend(backend))
    };
    let solve_all = |solver: &Solver, who: &str| -> Vec<(Count, Option<Board>)> {
        let solve = |board: &Board| {
            let answer = solver.solve(board).expect("the board is valid");
            assert_eq!(verify(puzzle, board, &answer), Ok(()), "{who}: {puzzle:?} {board:?}");
            (answer.count(), answer.solution().map(crate::Solution::presses))
        };
        boards.iter().map(solve).collect()
    };
    let counts_of = |answers: &[(Count, Option<Board>)]| {
        answers.iter().map(|answer| answer.0).collect::<Vec<_>>()
    };
    let naive = prepare(Engine::Naive, Backend::Scalar).expect("the puzzle is small");
    let expected = counts_of(&solve_all(&naive, "naive"));
    let batch = batch(puzzle, boards).expect("the boards are valid");

    for engine in [Engine::Sweep, Engine::Sliced, Engine::Direct] {
        let mut first = None;
        for backend in Backend::available() {
            let solver = match prepare(engine, backend) {
                Err(_) if engine != Engine::Direct => continue,
                solver => solver.expect("the direct engine takes every small puzzle"),
            };
            let who = format!("{engine} on {backend}");
            let answers = solve_all(&solver, &who);
            assert_eq!(counts_of(&answers), expected, "{who}: {puzzle:?} {boards:?}");
            assert_eq!(
                first.get_or_insert_with(|| answers.clone()),
                &answers,
                "{who}: the presses differ"
            );
            let mut counts = vec![Count::default(); boards.len()];
            solver.solve_batch(&batch, &mut counts).expect("the batch is valid");
            assert_eq!(counts, expected, "{who}, as a batch: {puzzle:?} {boards:?}");

            let slots = puzzle.slots();
            let bytes = |answer: &(Count, Option<Board>)| {
                answer.1.as_ref().map_or(vec![0; slots], Board::to_vec)
            };
            let mut presses = vec![u8::MAX; boards.len() * slots];
            counts.fill(Count::default());
            solver
                .solve_batch_presses(&batch, &mut counts, &mut presses, &Control::new())
                .expect("the batch is valid");
            assert_eq!(counts, expected, "{who}, with presses: {puzzle:?} {boards:?}");
            let singly: Vec<u8> = answers.iter().flat_map(bytes).collect();
            assert_eq!(presses, singly, "{who}, a batch's presses: {puzzle:?} {boards:?}");
        }
    }

    compare_batches(puzzle, boards, boards.len());
}

/// Fills in counts and presses.
type Fill<'a> = dyn Fn(&mut [Count], &mut [u8]) -> crate::Result<()> + 'a;

/// Repeats some boards to make `len`, and solves them together in every way and on every backend. The counts
/// and the presses must be those of single solves, and the presses must replay.
pub fn compare_batches(puzzle: &Puzzle, boards: &[Board], len: usize) {
    let solver = Solver::new(puzzle).expect("the puzzle is small");
    let solve = |board: &Board| {
        let answer = solver.solve(board).expect("the board is valid");
        assert_eq!(verify(puzzle, board, &answer), Ok(()), "{puzzle:?} {board:?}");
        let presses = answer.solution().map(|solution| solution.presses().to_vec());
        (board.to_vec(), answer.count(), presses.unwrap_or(vec![0; puzzle.slots()]))
    };
    let singly: Vec<_> = boards.iter().map(solve).collect();
    let all = || singly.iter().cycle().take(len);
    let bytes: Vec<u8> = all().flat_map(|one| one.0.clone()).collect();
    let by_place: Vec<u8> =
        (0..puzzle.places()).flat_map(|place| all().map(move |one| one.0[place])).collect();
    let counts: Vec<Count> = all().map(|one| one.1).collect();
    let presses: Vec<u8> = all().flat_map(|one| one.2.clone()).collect();

    for backend in Backend::available() {
        let solver =
            Solver::with_options(puzzle, &Options::new().backend(backend)).expect("it is small");
        let check = |how: &str, solve: &Fill| {
            for expected in [&presses[..0], &presses] {
                let (mut found, mut pressed) =
                    (vec![Count::default(); len], vec![u8::MAX; expected.len()]);
                solve(&mut found, &mut pressed).expect("the boards are valid");
                assert!(
                    found == counts && pressed == expected,
                    "{len} {how} on {backend}: {puzzle:?} {boards:?}"
                );
            }
        };
        check("from bytes", &|counts, presses| {
            solver.solve_each(&bytes, counts, presses, &Control::new())
        });

        // A few boards come singly, so that the rest start in the middle of a block.
        let (mut mixed, mut transposed, few) = (solver.new_batch(), solver.new_batch(), len % 3);
        boards
            .iter()
            .cycle()
            .take(few)
            .try_for_each(|board| mixed.push(board))
            .expect("they are valid");
        mixed.extend_from_bytes(&bytes[few * puzzle.places()..]).expect("they are valid");
        transposed.extend_from_places(&by_place).expect("they are valid");
        for batch in [mixed, transposed] {
            check("in a batch", &|counts, presses| {
                solver.solve_batch_into(&batch, counts, presses, &Control::new())
            });
            let mut written = Vec::new();
            batch.write_bytes(solver.cpu(), &mut written);
            assert!(written == bytes, "{len} on {backend}: {puzzle:?}");
            assert!(
                (0..).map_while(|index| batch.get(index)).eq(boards
                    .iter()
                    .cycle()
                    .take(len)
                    .cloned())
            );
        }
    }
}

/// Solves the boards along every path through the planner, with its thresholds at zero, and compares the
/// counts with the naive engine's. Returns the names of the searches that ran.
pub fn compare_searches(puzzle: &Puzzle, boards: &[Board]) -> BTreeSet<&'static str> {
    let answers = |options: &Options| -> Vec<Answer> {
        let solver = Solver::with_options(puzzle, options).expect("the puzzle is small");
        let solve = |board| solver.solve(board).expect("the board is valid, and no bounds cross");
        boards.iter().map(solve).collect()
    };
    let expected = answers(&Options::new().engine(Engine::Naive));
    let mut ran = BTreeSet::new();
    for policy in trials() {
        let mut options = Options::new();
        options.policy = policy.clone();
        for ((board, found), expected) in boards.iter().zip(answers(&options)).zip(&expected) {
            let is_right = match (&found, expected.minimum()) {
                (Answer::Bound(found), Some(least)) => {
                    found.lower_bound() <= least && !policy.has_every_method()
                }
                _ => found.count() == expected.count(),
            };
            let fault = verify(puzzle, board, &found).err();
            assert!(
                is_right && fault.is_none(),
                "{fault:?} {found:?} {expected:?} {policy:?} {puzzle:?} {board:?}"
            );
        }
        ran.extend(policy.ran());
    }
    ran
}

/// Finds the closest boards by table, by search and by slack, singly and as a batch, and compares them with the naive
/// engine's.
pub fn compare_closest(puzzle: &Puzzle, boards: &[Board]) {
    let (control, batch) = (Control::new(), batch(puzzle, boards).expect("the boards are valid"));
    let counts = |options: &Options| {
        let solver = Solver::with_options(puzzle, options).expect("the puzzle is small");
        let (mut left, mut counts, mut presses) = (Vec::new(), Vec::new(), Vec::new());
        for board in boards {
            let answer = solver.closest(board, &control).expect("the board is valid");
            assert_eq!(verify(puzzle, board, &answer), Ok(()), "{options:?} {puzzle:?} {board:?}");
            left.extend(answer.left());
            counts.push(answer.count());
            presses.extend(answer.solution().expect("some board is closest").presses().iter());
        }
        let singly = (left, counts, presses);
        let blank = vec![Count::default(); boards.len()];
        let mut all = (blank.clone(), blank, vec![u8::MAX; singly.2.len()]);
        solver
            .solve_batch_closest(&batch, &mut all.0, &mut all.1, &mut all.2, &control)
            .expect("there is room");
        assert_eq!(all, singly, "as a batch: {options:?} {puzzle:?} {boards:?}");
        (singly.0, singly.1)
    };
    let expected = counts(&Options::new().engine(Engine::Naive));
    let trial = |policy: Policy| {
        let mut options = Options::new();
        options.policy = policy;
        options
    };
    let searches = trials().into_iter().find(Policy::has_every_method);
    let sparse = trials().into_iter().filter(Policy::needs_no_kernel);
    let backends = Backend::available().map(|backend| Options::new().backend(backend));
    for options in backends.chain(searches.into_iter().chain(sparse).map(trial)) {
        assert_eq!(counts(&options), expected, "{options:?} {puzzle:?} {boards:?}");
    }
}

/// A random solvable board that is its own mirror image or half turn, if the rules have that symmetry.
pub fn symmetric_board(puzzle: &Puzzle, random: &mut Random) -> Board {
    let (slots, cols) = (puzzle.slots(), puzzle.columns());
    let (mirrors, turns) = [(true, false), (false, true), (true, true)][random.below(3)];
    let mut presses = vec![0; slots];
    for slot in puzzle.button_slots() {
        let mirrored = if mirrors { slot / cols * cols + cols - 1 - slot % cols } else { slot };
        let turned = |slot: usize| if turns && slot < slots { slots - 1 - slot } else { slot };
        let first = slot.min(mirrored).min(turned(slot)).min(turned(mirrored));
        let fresh = random.below(puzzle.modulus().into()) as u8;
        presses[slot] = if first < slot { presses[first] } else { fresh };
    }
    puzzle.apply(&puzzle.solved_board(), &presses.into()).expect("only buttons are pressed")
}

/// Solvable and arbitrary boards in turn.
pub fn some_boards(puzzle: &Puzzle, count: usize, random: &mut Random) -> Vec<Board> {
    let arbitrary = crate::study::random_boards(puzzle, random.word());
    arbitrary.flat_map(|board| [solvable_board(puzzle, random), board]).take(count).collect()
}

/// A puzzle small enough for the naive engine, over the whole model. `below(n)` chooses a number
/// below `n`.
pub fn small_puzzle(below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    let modulus = [2, 2, 3, 4, 4, 5, 6, 8, 9, 12, 16, 30, 210, 255][below(14)];
    let most = (17.0 / f64::from(modulus).log2()) as usize;
    let mut builder = Puzzle::builder().modulus(modulus).turns(some_turns(below));
    let places;
    if below(2) == 0 {
        places = 1 + below(8);
        // Repeats make weights, and common weights make zero divisors.
        let is_signed = below(2) == 0;
        let mut button = |_| {
            let times = [1, 1, 1, 2, 3, 4, 6][below(7)];
            let len = below(6);
            let term = |_| (below(places), if is_signed { below(9) as i32 - 4 } else { 1 });
            (0..len).map(term).collect::<Vec<_>>().repeat(times)
        };
        let mut buttons: Vec<_> = (0..most).map(&mut button).collect();
        // A puzzle may have no buttons at all.
        buttons.truncate((below(most + 1) + 1) % (most + 1));
        let edges: Vec<_> = (0..below(12)).map(|_| (below(places), below(places))).collect();
        builder = match below(4) {
            0 if places <= most => builder.graph(places, &edges),
            _ => builder.wiring(Wiring::with_steps(places, buttons)),
        };
    } else {
        let rows = 1 + below(most.min(4));
        let cols = 1 + below(most / rows);
        let rules = [Rule::Plus, Rule::X, Rule::Block, Rule::RowCol, Rule::Knight];
        builder = builder.rectangle(rows, cols).wrap(below(2) == 0);
        (builder, places) = match below(9) {
            8 => {
                let (height, width) = (1 + below(rows), 1 + below(cols.min(4)));
                let mut pattern: Board =
                    (0..height * width).map(|_| [0, 1, 1, 2][below(4)]).collect();
                pattern.set(below(height * width), 1);
                (builder.stamp(width, pattern), rows * cols)
            }
            5 => {
                // Round a narrow torus, two different steps could reach one cell.
                let heaviest = if rows.min(cols) >= 3 || below(2) == 0 { 9 } else { 1 };
                if heaviest > 1 && rows.min(cols) < 3 {
                    builder = builder.wrap(false);
                }
                (
                    builder.stencil(
                        3,
                        (0..9).map(|_| (below(2) * (1 + below(heaviest))) as u8).collect(),
                    ),
                    rows * cols,
                )
            }
            6 => (builder.rule(Rule::Ring).size(rows * cols).reach(below(4)), rows * cols),
            7 if most >= 7 => (builder.rule(Rule::Hex).size(2).wrap(false), 7),
            rule => (builder.rule(rules[rule % 5]), rows * cols),
        };
        if below(3) == 0 {
            builder = builder
                .shape((0..places).map(|place| u8::from(place == 0 || below(4) > 0)).collect());
        }
        if below(3) == 0 {
            builder = builder.pressable((0..places).map(|_| u8::from(below(4) > 0)).collect());
        }
    }
    let plain = builder.clone().build().expect("the settings agree");
    let mut state = |place: usize| below(modulus.into()) as u8 * u8::from(plain.has_cell(place));
    let value = state(0);
    let values: Board = (0..places).map(state).collect();
    let target = match below(if modulus > 30 { 4 } else { 5 }) {
        0 => Target::Value(0),
        1 => Target::Value(value),
        2 => Target::Board(values),
        3 => Target::Partial {
            values,
            counted: (0..places).map(|_| u8::from(below(3) > 0)).collect(),
        },
        _ => Target::Uniform,
    };
    if below(4) == 0 {
        // Numbers that are not their own values, or words.
        let stem = ["", "s"][below(2)];
        let names: Vec<String> = (0..modulus).rev().map(|name| format!("{stem}{name}")).collect();
        builder = builder.states(&names.join(","));
    }
    builder.target(target).build().expect("the target fits")
}

/// A grid with many quiet patterns, in the structures that the exact methods look for. It is still small
/// enough for the naive engine.
pub fn quiet_puzzle(below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    let (rule, wrap, (rows, cols), modulus) = [
        (Rule::Plus, false, (4, 4), 2),
        (Rule::Plus, false, (9, 9), 2),
        (Rule::Plus, false, (11, 11), 2),
        (Rule::Plus, false, (19, 9), 2),
        (Rule::Plus, true, (5, 5), 2),
        (Rule::Plus, true, (6, 6), 2),
        (Rule::Plus, true, (3, 3), 3),
        (Rule::Plus, false, (4, 4), 4),
        (Rule::Plus, false, (5, 5), 6),
        (Rule::X, true, (6, 6), 2),
        (Rule::RowCol, false, (3, 5), 2),
        (Rule::RowCol, false, (3, 3), 4),
        (Rule::RowCol, false, (3, 4), 3),
        (Rule::Block, false, (5, 5), 2),
        (Rule::Block, false, (5, 2), 4),
        (Rule::Block, true, (6, 3), 2),
        (Rule::Block, true, (3, 3), 3),
    ][below(17)];
    let builder = Puzzle::builder().rectangle(rows, cols).rule(rule).wrap(wrap).modulus(modulus);
    builder.turns(some_turns(below)).build().expect("the settings agree")
}

/// The puzzle, one time in three with costs: equal, small, huge, or small with a few huge.
pub fn with_some_costs(puzzle: &Puzzle, below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    let kind = below(12);
    let cost = |_| match kind {
        0 => 7,
        1 => below(10) as u32,
        2 => (0..4).fold(0, |cost, _| cost * 177 + below(177) as u32),
        _ => [0, 1, 1, 2, 3, 1_000_000_000][below(6)],
    };
    puzzle.with_costs(
        (kind < 4 && puzzle.slots() > 0).then(|| (0..puzzle.slots()).map(cost).collect()),
    )
}

/// Picks from `0..n` as a fuzzer's input says, for as long as that lasts, and then at random.
pub fn choices(data: &[u8]) -> impl FnMut(usize) -> usize {
    let (mut bytes, mut random) = (data.iter(), Random::new(data.len() as u64));
    move |bound| bytes.next().map_or_else(|| random.below(bound), |&byte| usize::from(byte) % bound)
}

fn some_turns(below: &mut dyn FnMut(usize) -> usize) -> Turns {
    [Turns::Up, Turns::Up, Turns::Both, Turns::Any][below(4)]
}

/// A puzzle that is long enough to be chased, and narrow enough for the naive engine.
pub fn long_puzzle(below: &mut dyn FnMut(usize) -> usize) -> Puzzle {
    loop {
        let (cols, modulus) = (1 + below(4), [2, 2, 3, 4, 6, 9][below(6)]);
        let rows = 129_usize.div_ceil(cols) + below(8);
        let mut builder =
            Puzzle::builder().modulus(modulus).rectangle(rows, cols).wrap(below(4) == 0);
        builder = match below(6) {
            0 => builder.rule(Rule::Ring).size(rows * cols).reach(cols),
            1 => builder
                .wrap(false)
                .stencil(3, (0..9).map(|_| [0, 0, 1, 1, 2, 5][below(6)]).collect()),
            2 => {
                let button = |at: usize| {
                    let len = below(3);
                    let near = (0..len).map(|_| (at.saturating_sub(below(3)), below(5) as i32 - 2));
                    [(at, 1)].into_iter().chain(near).collect()
                };
                Puzzle::builder()
                    .modulus(modulus)
                    .wiring(Wiring::with_steps(130, (0..130).map(button).collect()))
            }
            rule => builder.rule([Rule::Plus, Rule::X, Rule::Block][rule - 3]),
        };
        builder = builder.turns(some_turns(below));
        if below(3) == 0 {
            let places = builder.clone().build().expect("the settings agree").places();
            let counted = (0..places).map(|_| u8::from(below(60) > 0)).collect();
            builder = builder.target(Target::Partial { values: Board::filled(places, 0), counted });
        }
        let mut mask = || (0..rows * cols).map(|_| u8::from(below(100) > 0)).collect();
        let masked = builder.clone().shape(mask()).pressable(mask()).build();
        let puzzle = masked.or_else(|_| builder.build()).expect("the settings agree");
        if crate::naive::Naive::new(&puzzle).is_ok_and(|naive| naive.most_candidates_log2() <= 11.0)
            && puzzle.button_slots().any(|slot| puzzle.reached(slot).len() > 1)
        {
            return puzzle;
        }
    }
}
