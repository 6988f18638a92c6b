//! What a call through the C functions adds to the library's own time: `cargo bench -p douse-c --bench overhead`.

#![expect(unsafe_code, reason = "it calls them as C does")]

#[path = "../src/lib.rs"]
#[allow(dead_code, unused_imports)]
mod api;

use std::ffi::CString;
use std::hint::black_box;
use std::ptr::null_mut;
use std::time::Duration;

use engine::internals::cases;
use engine::{Control, Count, Preset, Puzzle, Solver};

/// Prints the best time of each, taken in turns so that both meet the same noise.
fn compare(work: &str, mut rust: impl FnMut(), mut c: impl FnMut()) {
    let nanoseconds = |run: &mut dyn FnMut()| {
        cases::samples(Duration::from_millis(20), 1, run).into_iter().fold(f64::MAX, f64::min)
    };
    let turns = (0..20).map(|_| [nanoseconds(&mut rust), nanoseconds(&mut c)]);
    let [rust, c] =
        turns.fold([f64::MAX; 2], |best, turn| [best[0].min(turn[0]), best[1].min(turn[1])]);
    println!(
        "| {work} | {} | {} | {:.1} ns |",
        cases::show_time(rust),
        cases::show_time(c),
        c - rust
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("| work | Rust | C | added |\n|---|---|---|---|");
    for (name, puzzle) in
        [("10×10", Puzzle::lights(10, 10)?), ("the safe", Puzzle::preset(Preset::Safe))]
    {
        let (solver, places) = (Solver::new(&puzzle)?, puzzle.places());
        let bytes =
            Vec::from_iter(cases::boards(&puzzle).take(4096).flat_map(|board| board.to_vec()));
        let (json, mut made) = (CString::new(puzzle.to_json())?, null_mut());
        // SAFETY, here and below: every buffer has the length that is passed.
        let prepared = unsafe {
            assert_eq!(api::douse_prepare(json.as_ptr(), 0.0, &mut made), api::DOUSE_OK);
            made.as_ref()
        };

        let (solve, mut count) = (
            black_box(
                api::douse_solve as unsafe extern "C" fn(_, _, _, *mut i64, *mut u8, usize) -> _,
            ),
            0,
        );
        compare(
            &format!("{name}, one board"),
            || {
                _ = black_box(
                    solver.solve(&black_box(&bytes[..places]).into()).map(|answer| answer.count()),
                )
            },
            || {
                _ = unsafe {
                    solve(prepared, bytes.as_ptr(), places, &raw mut count, null_mut(), 0)
                }
            },
        );
        for boards in [16, 4096] {
            let (bytes, control) = (&bytes[..boards * places], Control::new());
            let (mut counts, mut numbers) = (vec![Count::default(); boards], vec![0; boards]);
            let solve = black_box(
                api::douse_solve_batch
                    as unsafe extern "C" fn(_, _, _, *mut i64, _, *mut u8, usize) -> _,
            );
            compare(
                &format!("{name}, a batch of {boards}"),
                || _ = solver.solve_each(bytes, &mut counts, &mut [], &control),
                || {
                    _ = unsafe {
                        solve(
                            prepared,
                            bytes.as_ptr(),
                            bytes.len(),
                            numbers.as_mut_ptr(),
                            boards,
                            null_mut(),
                            0,
                        )
                    }
                },
            );
            assert!(
                counts
                    .iter()
                    .zip(&numbers)
                    .all(|(count, number)| count.to_string() == number.to_string())
            );
        }
    }
    Ok(())
}
