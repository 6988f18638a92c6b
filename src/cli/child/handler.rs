//! Names the cause of a segmentation fault from its address.

#![expect(unsafe_code, reason = "a signal handler has no safe interface")]

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::misuse::{MISUSE, Misuse};
use crate::cli::outcome::Outcome;

const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

struct Installed {
    report: OwnedFd,
    /// The addresses of each buffer's pages, with its guards.
    boards: Range<usize>,
    minima: Range<usize>,
    /// What handled each signal before, such as a sanitizer.
    previous: [libc::sigaction; 2],
}

static INSTALLED: OnceLock<Installed> = OnceLock::new();
/// The address and the length of the boards in this call, and then of the minima.
static CALL: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

pub fn install(report: OwnedFd, boards: Range<usize>, minima: Range<usize>) {
    // SAFETY: all zeros is a valid `sigaction`, and `on_fault` has the type that `SA_SIGINFO` asks for.
    let previous = SIGNALS.map(|signal| unsafe {
        let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = (on_fault as *const ()).addr();
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(signal, &action, &mut previous);
        previous
    });
    INSTALLED.get_or_init(|| Installed { report, boards, minima, previous });
}

pub fn watch(boards: &[u8], minima: &[i32]) {
    let values = [boards.as_ptr().addr(), boards.len(), minima.as_ptr().addr(), minima.len()];
    CALL.iter().zip(values).for_each(|(shared, value)| shared.store(value, Relaxed));
}

/// It neither allocates nor locks, as a signal handler must not.
extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    let Some(installed) = INSTALLED.get() else { std::process::abort() };
    // SAFETY: the system passes a valid `siginfo_t`, and these two signals have an address.
    let address = unsafe { (*info).si_addr() }.addr();
    let [boards, len, minima, count] = CALL.each_ref().map(|shared| shared.load(Relaxed));
    let misuse = if installed.boards.contains(&address) {
        Misuse::Boards(address.wrapping_sub(boards) as isize, len)
    } else if installed.minima.contains(&address) {
        Misuse::Minima((address.wrapping_sub(minima) as isize).div_euclid(4), count)
    } else {
        let previous = &installed.previous[usize::from(signal == SIGNALS[1])];
        // SAFETY: it restores the earlier action, which gets the signal when the instruction is retried. A
        // signal that was sent, and not caused by an instruction, has to be sent again.
        unsafe {
            libc::sigaction(signal, previous, std::ptr::null_mut());
            if (*info).si_code <= 0 {
                libc::raise(signal);
            }
        }
        return;
    };
    let mut line = std::io::Cursor::new([0; 200]);
    let _ = writeln!(line, "{MISUSE}{misuse}");
    let _ = rustix::io::write(&installed.report, &line.get_ref()[..line.position() as usize]);
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(Outcome::FoundFault as c_int) }
}
