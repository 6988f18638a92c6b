//! douse for C and C++. `include/douse.h` is generated from this file, with its comments.

#![expect(unsafe_code, reason = "C passes raw pointers; `guard` turns them into references")]

pub(crate) mod guard;
mod running;

use std::ffi::{c_char, c_int};
use std::sync::Mutex;
use std::time::Duration;

use engine::text::Settings;
use engine::{Control, Count, Solver};

pub use self::guard::{DOUSE_INTERNAL, DOUSE_OK, DOUSE_REFUSED, DOUSE_UNPROVED};
use self::guard::{Failure, guarded, refused};
use self::running::Threads;

/// A prepared puzzle. Any number of threads may use one at the same time.
pub struct Prepared {
    solver: Solver,
    control: Control,
    threads: Threads,
    places: usize,
    slots: usize,
    /// Room for counts that is reused from one batch to the next, to save allocating it.
    scratch: Mutex<Vec<Count>>,
}

impl Prepared {
    /// Checks that the buffers of cells and presses have exactly the lengths for `boards` boards.
    #[inline(always)]
    fn check_lengths(
        &self,
        boards: usize,
        cells: usize,
        presses: Option<usize>,
    ) -> Result<(), Failure> {
        #[cold]
        fn wrong(what: &str, len: usize, boards: usize, each: usize) -> Result<(), Failure> {
            Err(refused(format_args!(
                "the {what} have {len} bytes, but need {boards} times {each}"
            )))
        }
        if boards.checked_mul(self.places) != Some(cells) {
            return wrong("cells", cells, boards, self.places);
        }
        match presses.filter(|&len| boards.checked_mul(self.slots) != Some(len)) {
            Some(len) => wrong("presses", len, boards, self.slots),
            None => Ok(()),
        }
    }
}

/// Writes the counts as C integers, and returns `DOUSE_UNPROVED` if any is only a bound.
#[inline(always)]
fn write_counts(counts: &[Count], numbers: &mut [i64]) -> c_int {
    // Only a bound is below -1, so only a bound is negative after adding 1. Collecting the sign bits
    // needs no branch, so the loop vectorises.
    let mut signs = 0;
    for (number, &count) in numbers.iter_mut().zip(counts) {
        *number = count.into();
        signs |= number.wrapping_add(1);
    }
    if signs < 0 { DOUSE_UNPROVED } else { DOUSE_OK }
}

/// Prepares a puzzle from a JSON object of its keys, such as `{"size": 10}` or `{"preset": "safe"}`. `seconds` limits this
/// call, and then the search for each board; 0 is no limit. Sets `*solver` to the new solver, or to null on failure.
///
/// The keys `engine`, `simd` and `threads` take the values of the command's flags, as in `{"size": 10, "threads": 1}`.
///
/// # Safety
///
/// `json` ends in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn douse_prepare(
    json: *const c_char,
    seconds: f64,
    solver: *mut *mut Prepared,
) -> c_int {
    guarded(|| {
        // SAFETY: the caller's promise.
        let (made, json) =
            unsafe { (&mut guard::output("solver", solver, 1)?[0], guard::text("json", json)) };
        *made = std::ptr::null_mut();
        let control = match Duration::try_from_secs_f64(seconds) {
            Ok(_) if seconds == 0.0 => Control::new(),
            Ok(limit) => Control::new().time_limit(limit),
            Err(_) => {
                return Err(refused(format_args!("`seconds` is {seconds}; give 0 for no limit")));
            }
        };
        let (options, threads, json) = running::split(json?)?;
        let puzzle = Settings::from_json(&json)?.puzzle()?;
        puzzle.refuse_stops("the C library")?;
        // Boards come as bytes with no names, so the settings alone must fix the order of the cells.
        puzzle.check_cell_order(None)?;
        *made = Box::into_raw(Box::new(Prepared {
            solver: threads.run(|| Solver::prepare(&puzzle, &options, &control))?,
            control,
            threads,
            places: puzzle.places(),
            slots: puzzle.slots(),
            scratch: Mutex::default(),
        }));
        Ok(DOUSE_OK)
    })
}

/// The number of bytes in a board: one for each cell or hole, in reading order. It is 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn douse_places(solver: Option<&Prepared>) -> usize {
    solver.map_or(0, |prepared| prepared.places)
}

/// The number of bytes in a board's presses: one for each place of a grid, or each button of a wiring. It is 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn douse_slots(solver: Option<&Prepared>) -> usize {
    solver.map_or(0, |prepared| prepared.slots)
}

/// Always an empty string. Keys that could mean two things are refused.
#[unsafe(no_mangle)]
pub extern "C" fn douse_notes(_solver: Option<&Prepared>) -> *const c_char {
    c"".as_ptr()
}

/// Solves one board of `douse_places` bytes.
///
/// `*count` gets the proved minimum; or -1 if there is no solution; or `INT64_MIN + n` for a solution of n that is not proved
/// least. `presses` gets how far to turn each button forward, or zeros if there is no solution. It has `douse_slots`
/// bytes, or else is null with a length of 0.
///
/// # Safety
///
/// Each buffer has at least its stated length, and no two buffers overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn douse_solve(
    solver: Option<&Prepared>,
    board: *const u8,
    board_len: usize,
    count: *mut i64,
    presses: *mut u8,
    presses_len: usize,
) -> c_int {
    guarded(|| {
        let prepared @ Prepared { solver, control, threads, .. } =
            solver.ok_or_else(|| guard::null("solver"))?;
        prepared.check_lengths(
            1,
            board_len,
            (!presses.is_null() || presses_len > 0).then_some(presses_len),
        )?;
        // SAFETY: the caller's promise.
        let (board, count, presses) = unsafe {
            (
                guard::input("board", board, board_len)?,
                guard::output("count", count, 1)?,
                guard::output("presses", presses, presses_len)?,
            )
        };
        let answer = threads.run(|| solver.solve_with(&board.into(), control))?;
        match answer.solution() {
            _ if presses.is_empty() => {}
            Some(solution) => presses
                .iter_mut()
                .zip(solution.presses().iter())
                .for_each(|(to, amount)| *to = amount),
            None => presses.fill(0),
        }
        Ok(write_counts(&[answer.count()], count))
    })
}

/// Solves `counts_len` boards, which lie one after another, as `douse_solve` does. This is far quicker for many.
///
/// # Safety
///
/// Each buffer has at least its stated length, and no two buffers overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn douse_solve_batch(
    solver: Option<&Prepared>,
    boards: *const u8,
    boards_len: usize,
    counts: *mut i64,
    counts_len: usize,
    presses: *mut u8,
    presses_len: usize,
) -> c_int {
    guarded(|| {
        let prepared @ Prepared { solver, control, threads, scratch, .. } =
            solver.ok_or_else(|| guard::null("solver"))?;
        prepared.check_lengths(
            counts_len,
            boards_len,
            (!presses.is_null() || presses_len > 0).then_some(presses_len),
        )?;
        // SAFETY: the caller's promise.
        let (boards, numbers, presses) = unsafe {
            (
                guard::input("boards", boards, boards_len)?,
                guard::output("counts", counts, counts_len)?,
                guard::output("presses", presses, presses_len)?,
            )
        };
        // If another thread has the shared room, this one allocates its own instead of waiting.
        let (mut shared, mut own) = (scratch.try_lock().ok(), Vec::new());
        let counts = shared.as_deref_mut().unwrap_or(&mut own);
        counts.resize(counts_len, Count::default());
        threads.run(|| solver.solve_each(boards, counts, presses, control))?;
        Ok(write_counts(counts, numbers))
    })
}

/// The cause of this thread's last `DOUSE_REFUSED` or `DOUSE_INTERNAL`, in UTF-8. It is never null, and lasts until
/// this thread's next such failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn douse_error() -> *const c_char {
    guard::last_error()
}

/// The version of this library, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn douse_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Frees a solver that no thread is using. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn douse_free(solver: Option<Box<Prepared>>) {
    guarded(|| {
        drop(solver);
        Ok(DOUSE_OK)
    });
}
