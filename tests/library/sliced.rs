//! The bit-sliced batches of the home engines, at every size and around every block boundary.

use douse::internals::oracle::{compare_batches, compare_engines};
use douse::internals::{Random, cases};
use douse::text::{Reader, Settings};
use douse::{
    Backend, Board, Control, Count, Options, Pipeline, Preset, Printing, Puzzle, Rule, Solver,
    Target, Wiring,
};

fn boards(puzzle: &Puzzle, count: usize) -> Vec<Board> {
    cases::boards(puzzle).take(count).collect()
}

#[test]
fn slices_around_each_block_boundary() {
    for puzzle in [
        Puzzle::lights(10, 10).unwrap(),
        Puzzle::preset(Preset::Safe),
        Puzzle::lights(5, 5).unwrap(),
    ] {
        let boards = boards(&puzzle, 67);
        compare_engines(&puzzle, &boards[..8]);
        for len in [1, 16, 33, 48, 64, 128, 448, 512, 576, 1024] {
            (len - 1..=len + 1).for_each(|len| compare_batches(&puzzle, &boards, len));
        }
    }
}

#[test]
fn every_size_of_lights_is_sliced() {
    let random = &mut Random::new(1);
    for (rows, cols) in (1..=16).flat_map(|rows| (1..=16).map(move |cols| (rows, cols))) {
        let target: Board = (0..rows * cols).map(|_| random.below(2) as u8).collect();
        let target = if (rows + cols) % 3 == 0 { Target::Board(target) } else { Target::Value(0) };
        let puzzle = Puzzle::builder().rectangle(rows, cols).target(target).build().unwrap();
        let boards = [boards(&puzzle, 10), vec![puzzle.all_on()]].concat();
        compare_batches(&puzzle, &boards, 513);
    }
}

#[test]
fn any_dials_are_sliced() {
    let random = &mut Random::new(2);
    let holes = (0..16).map(|place| u8::from(place % 5 > 0)).collect();
    let mut builders =
        vec![Puzzle::builder().size(4).shape(holes), Puzzle::builder().size(4).rule(Rule::Block)];
    for _ in 0..60 {
        let cells = 1 + random.below(16);
        let buttons = (cells + random.below(5)).saturating_sub(2).min(16);
        let mut button =
            |_| (0..1 + random.below(2 * cells)).map(|_| random.below(cells)).collect();
        let wiring = Wiring::new(cells, (0..buttons).map(&mut button).collect());
        builders
            .push(Puzzle::builder().wiring(wiring).target(Target::Value(random.below(4) as u8)));
    }
    for builder in builders {
        let puzzle = builder.modulus(4).build().unwrap();
        let boards = boards(&puzzle, 23);
        if puzzle.buttons() <= 7 {
            compare_engines(&puzzle, &boards);
        }
        compare_batches(&puzzle, &boards, 612);
    }
}

#[test]
fn dials_with_thousands_of_solutions_leave_the_slices() {
    let puzzle = Puzzle::builder().rectangle(1, 7).rule(Rule::RowCol).modulus(4).build().unwrap();
    let (solver, boards) = (Solver::new(&puzzle).unwrap(), boards(&puzzle, 600));
    let mut counts = vec![Count::default(); boards.len()];
    solver.solve_batch(&cases::batch(&puzzle, &boards).unwrap(), &mut counts).unwrap();
    assert!(boards.iter().map(|board| solver.solve(board).unwrap().count()).eq(counts));
    compare_engines(&puzzle, &boards[..6]);
}

#[test]
fn a_bad_value_is_named_wherever_it_lies() {
    let holed =
        Puzzle::builder().size(2).modulus(4).shape(vec![0, 1, 1, 1].into()).build().unwrap();
    let cases = [
        (Puzzle::lights(10, 10).unwrap(), 2),
        (Puzzle::preset(Preset::Safe), 128),
        (holed, 1),
        (Puzzle::preset(Preset::Mini), 2),
    ];
    for ((puzzle, bad), backend) in
        cases.iter().flat_map(|case| Backend::available().map(move |b| (case, b)))
    {
        let solver = Solver::with_options(puzzle, &Options::new().backend(backend)).unwrap();
        for (len, index) in
            [(1, 0), (50, 49), (512, 0), (512, 300), (512, 511), (700, 699), (1025, 1024)]
        {
            let mut bytes = vec![0; len * puzzle.places()];
            bytes[index * puzzle.places() + if *bad == 1 { 0 } else { puzzle.places() - 1 }] = *bad;
            let mut batch = solver.new_batch();
            let errors = [
                solver.solve_each(
                    &bytes,
                    &mut vec![Count::default(); len],
                    &mut [],
                    &Control::new(),
                ),
                batch.extend_from_bytes(&bytes),
            ];
            for error in errors.map(|error| error.unwrap_err().to_string()) {
                assert!(error.starts_with(&format!("board {index}: ")), "{error}");
            }
            assert_eq!(batch.len(), index);
        }
    }
}

#[test]
fn files_in_any_symbols_are_sliced() {
    for (size, states) in [("10", "01"), ("10", ".O"), ("3", "0123"), ("3", "nesw"), ("3", "1234")]
    {
        let settings = Settings::new().set("size", size).unwrap().set("states", states).unwrap();
        let puzzle = settings.puzzle().unwrap();
        let boards = boards(&puzzle, 1300);
        let text = cases::text(&puzzle, &boards).unwrap();
        for backend in Backend::available() {
            let solver = Solver::with_options(&puzzle, &Options::new().backend(backend)).unwrap();
            let line = |board: &Board| format!("{}\n", solver.solve(board).unwrap().count());
            let (mut reader, mut out) = (Reader::new(&text[..], &settings).unwrap(), Vec::new());
            let (control, mut slowly) = (Control::new(), 0);
            let mut pipeline = Pipeline::new(&control);
            while let Some(entry) = reader.next() {
                slowly += 1;
                out.extend(line(&entry.unwrap().board).bytes());
                pipeline.print(&mut reader, &solver, Printing::Counts, &mut out).unwrap();
            }
            assert!(slowly < 10, "{states}: {slowly}");
            assert!(
                out == boards.iter().map(line).collect::<String>().as_bytes(),
                "{states} on {backend}"
            );
        }
    }
}
