//! A search in shards and in short runs, beside one long run. All of it is on one thread, so time is work.

use std::path::Path;
use std::time::{Duration, Instant};

use douse::internals::Random;
use douse::search::{Checkpoint, Merge, Search, Shard};
use douse::{Answer, Control, Entry, Puzzle, Solution, Solver};

use crate::Result;
use crate::proofs::{random_wiring, seed, solvable};

const SHARDS: u32 = 8;

/// The answer of some work that starts with no solver, and how long it takes.
fn timed(
    entry: &Entry,
    work: impl FnOnce(&Solver) -> douse::Result<Answer>,
) -> Result<(Answer, Duration)> {
    let start = Instant::now();
    Ok((work(&Solver::new(&entry.puzzle)?)?, start.elapsed()))
}

fn race(name: &str, entry: &Entry, folder: &Path) -> Result<()> {
    let (folder, unlimited) = (tempfile::tempdir_in(folder)?, Control::new());
    let presses = |answer: &Answer| (answer.minimum(), answer.solution().map(Solution::presses));
    let (long, alone) = timed(entry, |solver| solver.solve(&entry.board))?;

    let (mut merge, mut in_parts) = (Merge::new(), Duration::ZERO);
    for number in 1..=SHARDS {
        let path = folder.path().join(number.to_string());
        let run = |solver: &Solver| {
            let answer = Checkpoint::open(&path, entry, Shard::new(number, SHARDS)?)?
                .run(solver, &unlimited)?;
            merge.add(Search::read(std::fs::File::open(&path)?)?).map(|()| answer)
        };
        in_parts += timed(entry, run)?.1;
    }
    let (merged, merging) = timed(entry, |solver| merge.answer(solver, &unlimited))?;
    assert_eq!(presses(&merged), presses(&long));

    let (path, brief, mut runs) =
        (folder.path().join("short"), Control::new().time_limit(alone / 10), 1);
    let run = |solver: &Solver| Checkpoint::open(&path, entry, Shard::WHOLE)?.run(solver, &brief);
    while presses(&timed(entry, run)?.0) != presses(&long) {
        runs += 1;
        assert!(runs < 100, "short runs get nowhere");
    }
    let ratio = (in_parts + merging).div_duration_f64(alone);
    println!("| {name} | {:.2} s | {ratio:.2}× | {runs} |", alone.as_secs_f64());
    Ok(())
}

/// The aims are 1.5 times the work in shards, for all but the last, and 12 short runs.
pub fn compare(folder: &Path) -> Result<()> {
    println!("| search | one run | {SHARDS} parts | short runs |");
    let all_on = |side: usize| {
        let puzzle = Puzzle::lights(side, side)?;
        race(&format!("all-on {side}"), &Entry::new(puzzle.clone(), puzzle.all_on()), folder)
    };
    all_on(95)?;
    let random: &mut Random = &mut seed()?;
    for _ in 0..4 {
        let puzzle = random_wiring(150, 100, random).build()?;
        let entry = Entry::new(puzzle.clone(), solvable(&puzzle, random)?);
        race("a random wiring, 150 buttons on 100 cells", &entry, folder)?;
    }
    all_on(79)
}
