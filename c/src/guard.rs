//! The checks at the boundary with C. Raw pointers become slices only after they are validated, and
//! errors and panics become status codes, with a message for `douse_error`.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::{Error, ErrorKind};

/// Every count is proved.
pub const DOUSE_OK: c_int = 0;
/// A search ended without a proof. Everything is written, but some count is below -1.
pub const DOUSE_UNPROVED: c_int = 1;
/// An argument is wrong, or the puzzle is past the limits. `douse_error` says how.
pub const DOUSE_REFUSED: c_int = 2;
/// A fault in douse itself. `douse_error` describes it.
pub const DOUSE_INTERNAL: c_int = 3;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The status code of a failed call. Making one stores its message for [`last_error`].
pub struct Failure(c_int);

#[cold]
fn failure(status: c_int, cause: impl Display) -> Failure {
    // This fails only while the thread's locals are being destroyed. The message is then dropped.
    _ = LAST_ERROR.try_with(|last| last.replace(to_c_string(cause.to_string())));
    Failure(status)
}

#[cold]
pub fn refused(cause: impl Display) -> Failure {
    failure(DOUSE_REFUSED, cause)
}

#[cold]
pub fn null(name: &str) -> Failure {
    refused(format_args!("`{name}` is null"))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        failure(
            if error.kind() == ErrorKind::Internal { DOUSE_INTERNAL } else { DOUSE_REFUSED },
            error,
        )
    }
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

fn to_c_string(text: String) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Runs `call`, and turns its result or its panic into a status code.
#[inline(always)]
pub fn guarded(call: impl FnOnce() -> Result<c_int, Failure>) -> c_int {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(failure(
            DOUSE_INTERNAL,
            format_args!("douse panicked: {}", cause.unwrap_or("no cause")),
        ))
    });
    outcome.unwrap_or_else(|failure| failure.0)
}

/// Checks those preconditions of `slice::from_raw_parts` that can be checked: the pointer is not
/// null, it is aligned, and the length does not overflow. An empty slice needs no valid pointer.
#[inline(always)]
fn checked<T>(name: &str, start: *const T, len: usize) -> Result<*const T, Failure> {
    match () {
        () if len == 0 => Ok(std::ptr::dangling()),
        () if start.is_null() => Err(null(name)),
        () if !start.is_aligned() => Err(refused(format_args!("`{name}` is not aligned"))),
        () if len > isize::MAX as usize / size_of::<T>() => {
            Err(refused(format_args!("`{name}` is too long")))
        }
        () => Ok(start),
    }
}

/// Borrows the argument called `name` for reading.
///
/// # Safety
///
/// Unless it is null, `start` has `len` items, which nothing changes for `'a`.
#[inline(always)]
pub unsafe fn input<'a, T>(name: &str, start: *const T, len: usize) -> Result<&'a [T], Failure> {
    // SAFETY: the caller's promise, and the checks.
    checked(name, start, len).map(|start| unsafe { std::slice::from_raw_parts(start, len) })
}

/// Borrows the argument called `name` for writing.
///
/// # Safety
///
/// Unless it is null, `start` has room for `len` items, which nothing else uses for `'a`.
#[inline(always)]
pub unsafe fn output<'a, T>(name: &str, start: *mut T, len: usize) -> Result<&'a mut [T], Failure> {
    // SAFETY: the caller's promise, and the checks.
    checked(name, start, len)
        .map(|start| unsafe { std::slice::from_raw_parts_mut(start.cast_mut(), len) })
}

/// Borrows the argument called `name` as UTF-8 text.
///
/// # Safety
///
/// Unless it is null, `start` leads to a zero byte, and nothing changes those before it for `'a`.
pub unsafe fn text<'a>(name: &str, start: *const c_char) -> Result<&'a str, Failure> {
    // SAFETY: the caller's promise, and the check.
    let bytes = unsafe { CStr::from_ptr(checked(name, start, 1)?) };
    bytes.to_str().map_err(|error| refused(format_args!("`{name}` is not UTF-8: {error}")))
}
