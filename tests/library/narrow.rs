//! Sparse puzzles whose kernels are far too large to enumerate, against searches written here.

use std::collections::HashMap;

use douse::internals::oracle::with_some_costs;
use douse::internals::{Random, solvable_board, verify};
use douse::{Board, Control, Count, Puzzle, Solver, Target, Turns, Wiring, study};

/// The fewest cells left and the least cost. It takes the buttons in order, with a map from the values of the cells.
fn by_hand(puzzle: &Puzzle, board: &Board) -> (u64, u64) {
    let reached: Vec<_> = (0..puzzle.slots()).map(|slot| puzzle.reached(slot)).collect();
    let last =
        |place: usize| reached.iter().rposition(|cells| cells.iter().any(|term| term.0 == place));
    let last: Vec<usize> = (0..puzzle.places()).map(|place| last(place).unwrap_or(0)).collect();
    let mut ways = HashMap::from([(board.to_vec(), (0, 0))]);
    for (slot, reached) in reached.iter().enumerate() {
        let weight = puzzle.costs().map_or(1, |costs| u64::from(costs[slot]));
        let closing: Vec<usize> = (0..last.len()).filter(|&place| last[place] == slot).collect();
        for (cells, (left, cost)) in std::mem::take(&mut ways) {
            for times in 0..puzzle.modulus() {
                let mut cells = cells.clone();
                for &(cell, steps) in reached.iter().filter(|term| puzzle.counts(term.0)) {
                    cells[cell] = (cells[cell] + steps * times) % puzzle.modulus();
                }
                let wrong = closing
                    .iter()
                    .filter(|&&cell| std::mem::take(&mut cells[cell]) > 0 && puzzle.counts(cell));
                let total = (
                    left + wrong.count() as u64,
                    cost + weight * puzzle.moves(&vec![times].into()),
                );
                ways.entry(cells).and_modify(|least| *least = total.min(*least)).or_insert(total);
            }
        }
    }
    ways.into_values().min().unwrap()
}

/// The same puzzle as a wiring, with its cells and its buttons numbered at random.
fn shuffled(puzzle: &Puzzle, board: &Board, random: &mut Random) -> (Puzzle, Board) {
    let [cells, slots] = [puzzle.places(), puzzle.slots()].map(|len| {
        let mut order = Vec::from_iter(0..len);
        order.sort_by_cached_key(|_| random.word());
        order
    });
    let button = |&slot: &usize| {
        let counted = puzzle.reached(slot).into_iter().filter(|term| puzzle.counts(term.0));
        counted.map(|(cell, steps)| (cells[cell], steps.into())).collect()
    };
    let wiring = Wiring::with_steps(cells.len(), slots.iter().map(button).collect());
    let mut builder =
        Puzzle::builder().wiring(wiring).modulus(puzzle.modulus()).turns(puzzle.turns());
    if let Some(costs) = puzzle.costs() {
        builder =
            builder.costs(&[Vec::from_iter(slots.iter().map(|&slot| u64::from(costs[slot])))]);
    }
    let mut moved = Board::filled(cells.len(), 0);
    board
        .iter()
        .enumerate()
        .filter(|cell| puzzle.counts(cell.0))
        .for_each(|(place, value)| moved.set(cells[place], value));
    (builder.build().unwrap(), moved)
}

fn compare(puzzle: &Puzzle, random: &mut Random) {
    let any = study::random_boards(puzzle, random.word()).next().unwrap();
    for board in [solvable_board(puzzle, random), any] {
        let (left, cost) = by_hand(puzzle, &board);
        for (puzzle, board) in [shuffled(puzzle, &board, random), (puzzle.clone(), board)] {
            let answer = Solver::new(&puzzle).unwrap().closest(&board, &Control::new()).unwrap();
            assert_eq!(verify(&puzzle, &board, &answer), Ok(()));
            let found = (answer.left().and_then(Count::minimum), answer.minimum());
            assert_eq!(found, (Some(left), Some(cost)), "{puzzle:?} {board:?}");
        }
    }
}

#[test]
fn strips_with_free_cells_and_missing_buttons() {
    let random = &mut Random::new(1);
    for _ in 0..24 {
        let (cols, modulus) = [(4, 2), (3, 2), (3, 3), (2, 4), (2, 6)][random.below(5)];
        let rows = 30 + random.below(30);
        let mut mask =
            |rarity: usize| (0..rows * cols).map(|_| u8::from(random.below(rarity) > 0)).collect();
        let target = Target::Partial { values: Board::filled(rows * cols, 0), counted: mask(3) };
        let builder = Puzzle::builder()
            .rectangle(rows, cols)
            .modulus(modulus)
            .target(target)
            .pressable(mask(6));
        let puzzle =
            builder.turns([Turns::Up, Turns::Both, Turns::Any][random.below(3)]).build().unwrap();
        compare(&with_some_costs(&puzzle, &mut |bound| random.below(bound)), random);
    }
}

#[test]
fn pairs_with_loose_ends_repeats_and_free_buttons() {
    let rounds = std::env::var("DOUSE_TRIALS").map_or(300, |rounds| rounds.parse().unwrap());
    let random = &mut Random::new(2);
    for _ in 0..rounds {
        let (cells, reach, loose) = (20 + random.below(30), 2 + random.below(5), random.below(3));
        let mut button = |at: usize| {
            let ends = [at / 3, (at / 3 + 1 + random.below(reach)).min(cells - 1)];
            ends[..if random.below(20) < loose { 1 } else { 2 }].to_vec()
        };
        let wiring = Wiring::new(cells, (0..3 * cells - 3).map(&mut button).collect());
        let dearest = [2, 3, 10, 1000, 1_000_000][random.below(5)];
        let costs: Vec<u64> = (3..3 * cells).map(|_| random.below(dearest) as u64).collect();
        let builder = Puzzle::builder().wiring(wiring);
        compare(
            &if random.below(4) == 0 { builder } else { builder.costs(&[costs]) }.build().unwrap(),
            random,
        );
    }
}

#[test]
fn a_long_strip_never_writes_out_its_kernel() {
    let (random, places) = (&mut Random::new(3), 3 * 10_000);
    let counted = (0..places).map(|_| u8::from(random.below(10) > 0)).collect();
    let target = Target::Partial { values: Board::filled(places, 0), counted };
    let puzzle = Puzzle::builder().rectangle(3, 10_000).target(target).build().unwrap();
    let board = solvable_board(&puzzle, random);
    let answer = Solver::new(&puzzle).unwrap().solve(&board).unwrap();
    assert!(answer.minimum().is_some() && verify(&puzzle, &board, &answer).is_ok(), "{answer:?}");
}
