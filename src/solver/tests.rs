//! Interrupts a solver at chosen points, and checks that it still gives the right answers
//! afterwards.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::model::interrupt::{self, Alarm};
use crate::model::random::Random;
use crate::study::solvable_board;
use crate::{Answer, Control, ErrorKind, Options, Puzzle, Rule, Solver, Wiring};

/// An alarm that goes off after `polls` polls, and a counter of the polls so far.
fn after(polls: usize) -> (Option<Alarm>, Arc<AtomicUsize>) {
    let count = Arc::new(AtomicUsize::new(0));
    let shared = Arc::clone(&count);
    (Some(Arc::new(move || shared.fetch_add(1, Relaxed) >= polls)), count)
}

fn puzzles(random: &mut Random) -> [Puzzle; 3] {
    let mut button = |_| (0..100).map(|_| random.below(300)).collect();
    let dense = Wiring::new(300, (0..310).map(&mut button).collect());
    let torus = Puzzle::builder().size(12).rule(Rule::Block).wrap(true);
    [Puzzle::builder().wiring(dense), torus, Puzzle::builder().size(39)]
        .map(|puzzle| puzzle.build().unwrap())
}

#[test]
fn preparing_stops_at_any_poll() {
    let [dense, ..] = puzzles(&mut Random::new(1));
    for puzzle in [dense, Puzzle::builder().size(60).rule(Rule::Knight).build().unwrap()] {
        let prepare = || Solver::prepare(&puzzle, &Options::new(), &Control::new());
        let (never, count) = after(usize::MAX);
        interrupt::under(never, prepare).unwrap();
        let polls = count.load(Relaxed);
        assert!(polls > 10, "{polls}");
        for allowed in [0, polls / 3, polls - 1] {
            let (alarm, count) = after(allowed);
            let error = interrupt::under(alarm, prepare).unwrap_err();
            assert_eq!((error.kind(), count.load(Relaxed)), (ErrorKind::Stopped, allowed + 1));
        }
    }
}

#[test]
fn an_abandoned_plan_leaves_a_solution_and_can_be_made_again() {
    let random = &mut Random::new(2);
    for puzzle in puzzles(random) {
        let board = solvable_board(&puzzle, random);
        let minimum = Solver::new(&puzzle).unwrap().solve(&board).unwrap().minimum().unwrap();
        for allowed in [0, 3, 9] {
            let solver = Solver::new(&puzzle).unwrap();
            let answer = interrupt::under(after(allowed).0, || solver.solve(&board)).unwrap();
            let found = answer.solution().unwrap();
            assert!(matches!(answer, Answer::Bound(_)) || allowed > 0);
            assert!((found.lower_bound()..=found.count()).contains(&minimum));
            assert!(puzzle.is_solved(&puzzle.apply(&board, &found.presses()).unwrap()));
            assert_eq!(solver.solve(&board).unwrap().minimum(), Some(minimum));
        }
    }
}

#[test]
fn an_abandoned_closest_board_is_the_board_itself() {
    let puzzle = Puzzle::builder().size(12).rule(Rule::Block).wrap(true).build().unwrap();
    let (solver, board) = (Solver::new(&puzzle).unwrap(), puzzle.lit("r1c1 r5c7 r9c2").unwrap());
    let answer = interrupt::under(after(0).0, || solver.closest(&board, &Control::new())).unwrap();
    let left = answer.left().unwrap();
    assert_eq!(
        (left.presses(), left.is_bound(), answer.count().presses()),
        (Some(3), true, Some(0))
    );
}
