//! Random boards and their text, against a cell at a time.

use douse::study::{Random, random_boards};
use douse::{Board, Entry, Puzzle, Rule};
use serde_json::{Value, json};

fn puzzles() -> impl Iterator<Item = Puzzle> {
    let holes: Board = (0..81).map(|place| u8::from(place % 7 > 0)).collect();
    let layouts = [
        Puzzle::builder().size(1),
        Puzzle::builder().rectangle(3, 33),
        Puzzle::builder().size(9).shape(holes),
        Puzzle::builder().size(4).rule(Rule::Hex),
        Puzzle::builder().size(64).rule(Rule::Ring),
        Puzzle::builder().rectangle(70, 1000),
    ];
    let states = ["■□", "abcdefghijklmno", "abcdefghijklmnop", "a\\b,longer-than-sixteen-bytes"];
    layouts.into_iter().flat_map(move |layout| {
        let numbered = [2, 3, 11, 255].map(|modulus| layout.clone().modulus(modulus));
        let named = states.map(|states| layout.clone().states(states));
        numbered.into_iter().chain(named).map(|builder| builder.build().unwrap())
    })
}

fn boards(puzzle: &Puzzle) -> Vec<Board> {
    random_boards(puzzle, 1).take(1 + 300 / puzzle.places()).chain([puzzle.all_on()]).collect()
}

#[test]
fn a_random_board_takes_a_number_for_each_place() {
    for puzzle in puzzles().filter(|puzzle| puzzle.modulus() > 2) {
        let mut random = Random::new(1);
        for board in random_boards(&puzzle, 1).take(2) {
            let draw = |place| {
                random.below(puzzle.modulus().into()) as u8 * u8::from(puzzle.has_cell(place))
            };
            assert_eq!(board, (0..puzzle.places()).map(draw).collect());
        }
    }
}

#[test]
fn boards_are_written_as_their_symbols() {
    for puzzle in puzzles() {
        let is_spaced = (0..puzzle.modulus()).any(|value| puzzle.symbol(value).chars().count() > 1);
        let mut expected = String::new();
        for board in boards(&puzzle) {
            let cell = |place| match puzzle.has_cell(place) {
                true => puzzle.symbol(board.get(place).unwrap()),
                false => "_".into(),
            };
            for row in puzzle.rows() {
                expected +=
                    &row.map(cell).collect::<Vec<_>>().join(if is_spaced { " " } else { "" });
                expected += "\n";
            }
            expected += "\n";
        }
        let mut text = Vec::new();
        let and_a_bad_one = boards(&puzzle).into_iter().chain([Board::filled(0, 0)]);
        assert!(puzzle.write_boards(and_a_bad_one, &mut text).is_err());
        assert!(text == expected.as_bytes(), "{puzzle:?}");
    }
}

#[test]
fn json_lines_are_those_of_each_entry() {
    for puzzle in puzzles() {
        let (mut text, mut expected) = (Vec::new(), Vec::new());
        puzzle.write_json_lines(boards(&puzzle), &mut text).unwrap();
        for board in boards(&puzzle) {
            let start = expected.len();
            Entry::new(puzzle.clone(), board.clone()).write_json(&mut expected).unwrap();
            let level: Value = serde_json::from_slice(&expected[start..]).unwrap();
            let cell = |place| match board.get(place).unwrap() {
                _ if !puzzle.has_cell(place) => Value::Null,
                value if level["states"].is_null() => json!(value),
                value => json!(puzzle.symbol(value)),
            };
            let rows: Value = puzzle.rows().map(|row| row.map(cell).collect::<Value>()).collect();
            assert!(level["board"] == *if puzzle.is_list() { &rows[0] } else { &rows });
        }
        assert!(text == expected, "{puzzle:?}");
    }
}
