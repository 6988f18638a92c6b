//! What a game loop uses.

use douse::internals::Random;
use douse::internals::oracle::{small_puzzle, some_boards};
use douse::{Board, Puzzle, Rule, Wiring};

#[test]
fn pressing_in_place_matches_applying_the_presses() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let start = some_boards(&puzzle, 2, &mut random).remove(1);
        let mut board = start.clone();
        let mut presses = Board::filled(puzzle.slots(), 0);
        for _ in 0..8 {
            let slot = random.below(puzzle.slots() + 1);
            assert_eq!(puzzle.press(&mut board, slot).is_ok(), puzzle.has_button(slot));
            if puzzle.has_button(slot) {
                presses.set(slot, presses.get(slot).unwrap() + 1);
            }
            assert_eq!(board, puzzle.apply(&start, &presses).unwrap(), "{puzzle:?}");
        }
        assert_eq!(puzzle.parse(&puzzle.display(&board).to_string()).unwrap(), board);
    }
}

#[test]
fn a_board_stays_solvable_through_any_edits() {
    let puzzle = Puzzle::lights(2, 2).unwrap();
    let original = Board::filled(4, 1);
    let mut board = original.clone();
    board.set(3, 7);
    assert_eq!(board, Board::from(vec![1, 1, 1, 7]));
    assert!(puzzle.display(&board).to_string().contains("mod 2 stops at 1"));
    board.set(3, 0);
    assert_eq!(douse::Solver::new(&puzzle).unwrap().solve(&board).unwrap().minimum(), Some(1));
    assert_eq!(original.sum(), 4);
}

#[test]
fn a_puzzle_describes_itself() {
    let hex = Puzzle::builder().rule(Rule::Hex).size(3).build().unwrap();
    assert_eq!((hex.rule(), hex.columns(), hex.slots()), (Some(Rule::Hex), 5, 19));
    assert_eq!(hex.reached(0), [(0, 1), (1, 1), (3, 1), (4, 1)]);

    let wiring = Wiring::new(3, vec![vec![2, 0, 2, 1, 1, 1]]);
    let wired = Puzzle::builder().wiring(wiring).modulus(3).build().unwrap();
    assert_eq!((wired.rule(), wired.columns(), wired.slots()), (None, 3, 1));
    assert_eq!((wired.reached(0), wired.reached(1)), (vec![(0, 1), (2, 2)], vec![]));
}
