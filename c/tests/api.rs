//! The header is current, and what C cannot easily test: panics, threads, and answers against the naive solver.

#[path = "../src/lib.rs"]
#[allow(dead_code, unused_imports)]
mod api;

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use api::*;
use engine::internals::{Random, cases, everyday_puzzle};
use engine::{Engine, Options, Solver};

const HEADER: &str = r#"
language = "C"
header = """
/* douse finds the fewest presses that solve a toggle puzzle. docs/c.md has the manual.
 *
 * `cargo test -p douse-c` generates this file from c/src/lib.rs. */"""
include_guard = "DOUSE_H"
cpp_compat = true
no_includes = true
sys_includes = ["stddef.h", "stdint.h"]
usize_is_size_t = true
style = "both"
line_length = 110
export.rename = { Prepared = "douse_solver" }
"#;

#[test]
fn the_header_is_current() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cbindgen.toml");
    std::fs::write(&config, HEADER).unwrap();
    let builder =
        cbindgen::Builder::new().with_config(cbindgen::Config::from_file(config).unwrap());
    let bindings = builder.with_src(root.join("src/lib.rs")).generate().unwrap();
    assert!(
        !bindings.write_to_file(root.join("include/douse.h")),
        "it was not, and has been rewritten"
    );
}

#[test]
#[expect(unsafe_code)]
fn threads_share_a_solver_and_agree_with_the_naive_one() {
    let random = &mut Random::new(1);
    for _ in 0..30 {
        let puzzle = everyday_puzzle(random, 2..=3);
        let Ok(naive) = Solver::with_options(&puzzle, &Options::new().engine(Engine::Naive)) else {
            continue;
        };
        if puzzle.modulus() > 4 {
            continue;
        }
        let boards = Vec::from_iter(cases::boards(&puzzle).take(70));
        let minimum =
            |board| naive.solve(board).unwrap().minimum().map_or(-1, |count| count as i64);
        let expected = Vec::from_iter(boards.iter().map(minimum));
        let bytes = Vec::from_iter(boards.iter().flat_map(|board| board.to_vec()));

        let (json, mut made) = (CString::new(puzzle.to_json()).unwrap(), null_mut());
        assert_eq!(unsafe { douse_prepare(json.as_ptr(), 0.0, &mut made) }, DOUSE_OK, "{json:?}");
        let solver = unsafe { Box::from_raw(made) };
        let (places, slots) = (douse_places(Some(&solver)), douse_slots(Some(&solver)));
        let check = || {
            let (mut counts, mut presses) = (vec![0; 70], vec![9; 70 * slots]);
            let status = unsafe {
                let (counts, presses) = (counts.as_mut_ptr(), presses.as_mut_ptr());
                douse_solve_batch(
                    Some(&solver),
                    bytes.as_ptr(),
                    bytes.len(),
                    counts,
                    70,
                    presses,
                    70 * slots,
                )
            };
            assert_eq!((status, &counts), (DOUSE_OK, &expected), "{json:?}");
            for (index, (board, presses)) in boards.iter().zip(presses.chunks(slots)).enumerate() {
                let (mut count, mut own, cells) =
                    (0, vec![9; slots], bytes[index * places..].as_ptr());
                let status = unsafe {
                    douse_solve(Some(&solver), cells, places, &mut count, own.as_mut_ptr(), slots)
                };
                assert_eq!((status, count, &own[..]), (DOUSE_OK, expected[index], presses));
                assert_eq!(
                    puzzle.is_solved(&puzzle.apply(board, &presses.into()).unwrap()),
                    count >= 0
                );
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(check)));
        douse_free(Some(solver));
    }
}

#[test]
#[expect(unsafe_code)]
fn a_panic_is_a_status_and_errors_are_each_threads_own() {
    let error = || unsafe { CStr::from_ptr(douse_error()) }.to_str().unwrap().to_owned();
    assert_eq!(guard::guarded(|| panic!("a {} byte", '\0')), DOUSE_INTERNAL);
    assert_eq!(std::thread::spawn(error).join().unwrap(), "");
    assert_eq!(error(), "douse panicked: a \\0 byte");
}

/// The count of the all-on 5×5 board, or the cause of a refusal.
#[expect(unsafe_code, reason = "it calls as C does")]
fn all_on_with(keys: &str) -> Result<i64, String> {
    let json = CString::new(format!(r#"{{"size": 5, {keys}}}"#)).unwrap();
    let (mut made, mut count) = (null_mut(), 0);
    // SAFETY: the text ends in a zero, the board has its length, and the solver is freed once.
    unsafe {
        if douse_prepare(json.as_ptr(), 0.0, &mut made) == DOUSE_REFUSED {
            return Err(CStr::from_ptr(douse_error()).to_str().unwrap().into());
        }
        douse_solve(made.as_ref(), [1; 25].as_ptr(), 25, &mut count, null_mut(), 0);
        douse_free(Some(Box::from_raw(made)));
    }
    Ok(count)
}

#[test]
fn it_takes_the_keys_of_the_commands_flags() {
    for engine in Engine::names().chain(["batch"]) {
        for (simd, threads) in [("auto", 1), ("scalar", 3)] {
            let keys = format!(r#""engine": "{engine}", "simd": "{simd}", "threads": {threads}"#);
            assert_eq!(all_on_with(&keys), Ok(15), "{keys}");
        }
    }
    let absent = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (keys, cause) in [
        (r#""engine": "fast""#, "unknown engine `fast`"),
        (r#""engine": "sliced", "mod": 3"#, "sliced"),
        (r#""simd": 2"#, "`simd` is 2; give a name"),
        (&format!(r#""simd": "{absent}""#), absent),
        (r#""threads": 0"#, "from 1 to 1024"),
        (r#""threads": 1025"#, "from 1 to 1024"),
        (r#""threads": 1.5"#, "from 1 to 1024"),
        (r#""threads": 1, "threads": 1"#, "duplicate key `threads`"),
        (r#""threads": 1, "size": 5"#, "duplicate key `size`"),
        (r#""threads": "#, "JSON, column"),
    ] {
        let error = all_on_with(keys).unwrap_err();
        assert!(error.contains(cause), "{keys}: {error}");
    }
}
