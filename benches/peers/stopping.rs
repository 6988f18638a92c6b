//! How far past its time limit each method runs, on seeded puzzles near the size limits.

use std::path::Path;
use std::time::{Duration, Instant};

use douse::internals::{Random, cases, solvable_board};
use douse::text::Settings;
use douse::{Control, ErrorKind, Options, Puzzle, Solver, Wiring, study};

use crate::Result;

/// Grids, as settings.
const GRIDS: [&str; 16] = [
    "size=159",
    "size=40949",
    "size=2000 wrap=true",
    "size=1023 wrap=true",
    "size=1500 rule=knight mod=251",
    "size=999 rule=block wrap=true mod=6",
    "size=1500 rule=x mod=4 target=uniform",
    "size=600 mod=255 target=uniform",
    "size=30 rule=block wrap=true mod=255 target=uniform",
    "size=141 rule=rowcol",
    "size=63 rule=rowcol mod=6",
    "size=500 rule=hex mod=3",
    "size=1x3999 stamp=11",
    "size=140 stamp=11/11",
    "size=12x100000 stamp=11/10 mod=3",
    "size=99999 rule=ring reach=166 mod=3",
];
/// Random wirings: the cells, the buttons, the cells of each button, and the modulus.
const WIRINGS: [(usize, usize, usize, u8); 7] = [
    (20_000, 20_000, 2000, 2),
    (10_000, 20_000, 3, 2),
    (10_000, 20_000, 2, 2),
    (200, 20_000, 20, 2),
    (4096, 4096, 2000, 251),
    (2000, 4096, 3, 12),
    (100, 4096, 10, 4),
];

fn puzzles(random: &mut Random) -> Result<Vec<(String, Puzzle)>> {
    let mut puzzles = Vec::new();
    for name in GRIDS {
        let mut pairs = name.split(' ').filter_map(|pair| pair.split_once('='));
        let settings = pairs.try_fold(Settings::new(), |all, (key, value)| all.set(key, value))?;
        puzzles.push((format!("`{name}`"), settings.puzzle()?));
    }
    for (cells, buttons, each, modulus) in WIRINGS {
        let mut button = |_| (0..each).map(|_| random.below(cells)).collect();
        let wiring = Wiring::new(cells, (0..buttons).map(&mut button).collect());
        let name = format!("{buttons} buttons of {each} on {cells} cells mod {modulus}");
        puzzles.push((name, Puzzle::builder().wiring(wiring).modulus(modulus).build()?));
    }
    Ok(puzzles)
}

pub fn compare(_: &Path) -> Result<()> {
    let seed = std::env::var("DOUSE_SEED").map_or(Ok(1), |seed| seed.parse())?;
    let random = &mut Random::new(seed);
    let mut worst = (Duration::ZERO, String::new());
    for (name, puzzle) in puzzles(random)? {
        let solvable = if puzzle.places() > 1 << 22 {
            puzzle.all_on()
        } else {
            solvable_board(&puzzle, random)
        };
        let any = study::random_boards(&puzzle, seed).next().ok_or("they never end")?;
        for (board, is_closest) in [(&solvable, false), (&any, true)] {
            for most_ms in [100, 2000] {
                let limit = Duration::from_millis(1 + random.below(most_ms) as u64);
                let (start, control) = (Instant::now(), Control::new().time_limit(limit).started());
                let solve = if is_closest { Solver::closest } else { Solver::solve_with };
                let solver = Solver::prepare(&puzzle, &Options::new(), &control);
                let answer = solver.and_then(|solver| solve(&solver, board, &control));
                let overrun = start.elapsed().saturating_sub(limit);
                match answer {
                    Err(error)
                        if ![ErrorKind::Stopped, ErrorKind::TooLarge].contains(&error.kind()) =>
                    {
                        return Err(error.into());
                    }
                    _ => {}
                }
                let name = format!("{name}{}", if is_closest { ", closest" } else { "" });
                eprintln!("{:6} ms past {limit:?}: {name}", overrun.as_millis());
                worst = worst.max((overrun, name));
            }
        }
    }
    let (overrun, name) = (cases::show_time(worst.0.as_nanos() as f64), worst.1);
    println!("| the worst overrun of a time limit: {name} | {overrun} | | | (aim: 200 ms) |");
    Ok(())
}
