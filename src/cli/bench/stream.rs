//! Times a program that answers a stream of boards.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::output::say;
use crate::cli::program::{self, Fault, Program, clipped};
use crate::{Batch, Board, Count, Puzzle, Solver, bench};

const HINT: &str = "the program gets many boards in one run, as rows of digits with a blank line after \
    each; if it is written for a judge, name that: douse bench 14939 -- PROGRAM";

/// Gives a program more and more boards, until its start-up no longer counts. Returns its time for
/// a board, or reports its fault.
pub fn time(program: &Program, solver: &Solver) -> Result<Option<f64>> {
    const ENOUGH: Duration = Duration::from_millis(400);
    const MAX_CELLS: usize = 1 << 25;
    let (puzzle, mut count) = (solver.puzzle(), 4);
    loop {
        let start = Instant::now();
        let boards: Vec<Board> = bench::boards(puzzle).take(count).collect();
        let mut counts = vec![Count::default(); count];
        let mut batch = Batch::new(puzzle);
        boards.iter().try_for_each(|board| batch.push(board))?;
        solver.solve_batch(&batch, &mut counts)?;
        let expected: String = counts.iter().map(|count| format!("{count}\n")).collect();
        let text: String =
            boards.iter().map(|board| format!("{}\n\n", puzzle.display(board))).collect();
        let run = program.run(text.as_bytes(), &expected)?;
        if let Some(fault) = run.fault {
            report(fault, puzzle, &boards, &counts, &run)?;
            say!("{HINT}");
            return Ok(None);
        }
        if run.elapsed > ENOUGH
            || start.elapsed() > 2 * ENOUGH
            || 4 * count * puzzle.places().max(32) > MAX_CELLS
        {
            return Ok(Some(run.elapsed.as_secs_f64() * 1e9 / count as f64));
        }
        count *= 4;
    }
}

fn report(
    fault: Fault,
    puzzle: &Puzzle,
    boards: &[Board],
    counts: &[Count],
    run: &program::Run,
) -> Result<()> {
    let mut lines = program::lines(&run.output).map(|words| words.join(" "));
    let mut answers = (0..)
        .zip(counts)
        .map(|(index, count)| (index, count.to_string(), lines.next().unwrap_or_default()));
    match answers.find(|(_, expected, actual)| expected != actual).filter(|_| fault == Fault::Wrong)
    {
        Some((index, expected, actual)) => {
            let board = puzzle.display(&boards[index]).to_string();
            say!(
                "wrong answer on board {}: expected {expected}, but got {}\n{}",
                index + 1,
                clipped(&actual),
                board.trim_end()
            );
        }
        None if fault == Fault::Wrong => {
            say!("wrong answer: there are more lines than the {} boards", boards.len())
        }
        None => say!("{fault}, on {} boards\n{}", boards.len(), clipped(&run.errors)),
    }
    Ok(())
}
