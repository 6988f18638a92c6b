//! Prepares 10×10 Lights Out once, then solves one board and a million.

use douse::{Batch, Count, Puzzle, Solver, study};

fn main() -> douse::Result<()> {
    let puzzle = Puzzle::lights(10, 10)?;
    let solver = Solver::new(&puzzle)?;

    if let Some(solution) = solver.solve(&puzzle.all_on())?.solution() {
        println!("The all-on board takes {} presses:", solution.count());
        puzzle.write_board(&solution.presses(), std::io::stdout())?;
    }

    let mut batch = Batch::new(&puzzle);
    for board in study::random_boards(&puzzle, 1).take(1_000_000) {
        batch.push(&board)?;
    }
    let mut counts = vec![Count::default(); batch.len()];
    solver.solve_batch(&batch, &mut counts)?;
    let hardest = counts.iter().filter_map(|count| count.minimum()).max().unwrap_or(0);
    println!("The hardest of {} random boards takes {hardest}.", batch.len());
    Ok(())
}
