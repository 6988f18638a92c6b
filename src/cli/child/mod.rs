//! The hidden subcommands that `stress` and `bench` run as child processes.
//!
//! `call` loads a user's shared library and calls its `solve`. It has its own process so that a
//! crash or a hang can be reported. `read` only reads its input, which measures the cost of a pipe.

mod buffers;
mod call;
#[cfg(unix)]
mod handler;
mod misuse;
pub mod sanitizer;

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use libloading::Library;

use self::buffers::{Buffers, CANARY};
pub use self::call::{Call, LINE, Placement, Position};
pub use self::misuse::MISUSE;
use super::flags;
use super::outcome::Outcome;
use super::output::{self, Output, shown};
use crate::bench::Timing;

/// The first argument of such a process.
pub const MARK: &str = "--as-child";

#[derive(clap::Subcommand)]
pub enum Args {
    /// Reads standard input to its end
    Read,
    /// Calls `solve` on the boards of standard input, and prints a line for each
    Call {
        library: PathBuf,
        /// The bytes of a board
        places: usize,
        calls: Vec<Call>,
        /// Divides each call into calls of this many boards
        #[arg(long, default_value_t = u32::MAX, value_parser = clap::value_parser!(u32).range(1..))]
        batch: u32,
        /// Repeats each call for so long, and prints its timing before its answers
        #[arg(long, value_parser = flags::seconds)]
        time: Option<Duration>,
    },
}

/// The command line that starts douse again, without its arguments. Returns `None` if `args` are
/// not the process's own, which means that another program is calling [`run`](super::run).
pub fn own_command(executable: Option<&Path>, args: &[OsString]) -> Option<Vec<OsString>> {
    let process: Vec<OsString> = std::env::args_os().skip(1).collect();
    // Under Python, the name of the script or the module comes before the arguments.
    let between = process.strip_suffix(args.get(1..)?)?;
    Some([&[executable?.into()], between].concat())
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (mut input, _) = output::open(Path::new("-"))?;
    let Args::Call { library, places, calls, batch, time } = args else {
        let mut buffer = vec![0; 1 << 16];
        while input.read(&mut buffer)? > 0 {}
        return Ok(Outcome::Answered);
    };
    let mut buffers =
        Buffers::new(*places, calls.iter().map(|call| call.count).max().unwrap_or(0))?;
    // The answers go out through a copy of standard output, and what the library prints must not mix with them.
    #[cfg(unix)]
    let report = rustix::io::dup(std::io::stdout())?;
    #[cfg(unix)]
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    let solve = load(library).with_context(|| shown(library))?;
    #[cfg(unix)]
    buffers.report_faults_to(report);

    let mut lines = Vec::new();
    for &call in calls {
        let batch = call.count.clamp(1, *batch as usize);
        let solve_all = |boards: &[u8], minima: &mut [i32]| {
            for (boards, minima) in boards.chunks(batch * places).zip(minima.chunks_mut(batch)) {
                solve(boards, minima);
            }
        };
        let minima = buffers.lend(call, &mut input, |boards, minima| {
            if let Some(budget) = *time {
                out.write_json(&Timing::of(budget, || solve_all(boards, minima)).per(call.count))?;
                minima.fill(CANARY);
            }
            solve_all(boards, minima);
            Ok(())
        })?;
        let minima = match minima {
            Ok(minima) => minima,
            Err(misuse) => {
                writeln!(out, "{MISUSE}{misuse}")?;
                return Ok(Outcome::FoundFault);
            }
        };
        lines.clear();
        for &minimum in minima {
            match minimum {
                CANARY => lines.extend(b"unset"),
                _ => serde_json::to_writer(&mut lines, &minimum)?,
            }
            lines.push(b'\n');
        }
        // After a crash, the lines so far tell which call it was.
        out.write_all(&lines)?;
        out.flush()?;
    }
    Ok(Outcome::Answered)
}

/// Loads the library at an absolute path, and returns its `solve` as a function of the boards and their minima.
#[expect(
    unsafe_code,
    reason = "foreign code can do anything, which is why it has a process of its own"
)]
fn load(path: &Path) -> Result<impl Fn(&[u8], &mut [i32]) + use<>> {
    type Solve = unsafe extern "C" fn(*const u8, usize, *mut i32);
    // SAFETY: the user asked for this code to run.
    #[cfg(not(unix))]
    let library = unsafe { Library::new(path) };
    // SAFETY: the same. Symbols are bound at once, so that a missing one is not taken for a crash.
    #[cfg(unix)]
    let library = unsafe { libloading::os::unix::Library::open(Some(path), libc::RTLD_NOW) }
        .map(Library::from);
    let library = library.map_err(|error| {
        anyhow!(error)
            .context("cannot load it as a shared library; build one with `cc -shared -fPIC`")
    })?;
    // SAFETY: the manual gives the function's type.
    let solve = *unsafe { library.get::<Solve>("solve") }.map_err(|_| {
        anyhow!("it exports no function `solve`; in C++, declare it `extern \"C\"`")
    })?;
    // Its threads may still be running when the last call returns, so it is never unloaded.
    std::mem::forget(library);
    // SAFETY: the caller has a board for each minimum.
    Ok(move |boards: &[u8], minima: &mut [i32]| unsafe {
        solve(boards.as_ptr(), minima.len(), minima.as_mut_ptr())
    })
}
