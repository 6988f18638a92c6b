//! The hidden subcommands that `stress` and `bench` run as child processes.
//!
//! `call` loads a user's shared library and calls its `solve`. It has its own process so that a
//! crash or a hang can be reported. `read` only reads its input, which measures the cost of a pipe.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use libloading::{Library, Symbol};

use super::flags;
use super::outcome::Outcome;
use super::output::{self, Output, say, shown};
use crate::bench::Timing;

/// The first argument of such a process.
pub const MARK: &str = "--as-child";

/// A canary value. It fills `minima` before a call, to detect missing and stray writes.
const UNSET: i32 = i32::MIN + 0x5eed;
/// The number of canary entries after the end of `minima`.
const MARGIN: usize = 512;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Reads standard input to its end
    Read,
    /// Calls `solve` on the boards of standard input, and prints a line for each
    Call {
        library: PathBuf,
        /// The bytes of a board
        places: usize,
        /// The boards of each call
        calls: Vec<u32>,
        /// Repeats each call for so long, and prints its timing before its answers
        #[arg(long, value_parser = flags::seconds)]
        time: Option<Duration>,
    },
}

/// The command line that starts douse again, without its arguments. Returns `None` if `args` are
/// not the process's own, which means that another program is calling [`run`](super::run).
pub fn own_command(args: &[OsString]) -> Option<Vec<OsString>> {
    let process: Vec<OsString> = std::env::args_os().skip(1).collect();
    // Under Python, the name of the script or the module comes before the arguments.
    let between = process.strip_suffix(args.get(1..)?)?;
    Some([&[std::env::current_exe().ok()?.into()], between].concat())
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (mut input, _) = output::open(Path::new("-"))?;
    let Args::Call { library, places, calls, time } = args else {
        let mut buffer = vec![0; 1 << 16];
        while input.read(&mut buffer)? > 0 {}
        return Ok(Outcome::Answered);
    };
    // The answers go out through a copy of standard output, and what the library prints must not mix with them.
    #[cfg(unix)]
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    let solve = load(library).with_context(|| shown(library))?;

    let (mut boards, mut minima, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for count in calls.iter().map(|&count| count as usize) {
        boards.resize(count.checked_mul(*places).context("too many boards")?, 0);
        input.read_exact(&mut boards)?;
        minima.resize(count + MARGIN, UNSET);
        if let Some(budget) = *time {
            let timing = Timing::of(budget, || solve(&boards, &mut minima, count));
            out.write_json(&timing.per(count))?;
        }
        minima.fill(UNSET);
        solve(&boards, &mut minima, count);
        if let Some(past) = minima[count..].iter().position(|&entry| entry != UNSET) {
            say!("`solve` wrote to minima[{}], but count is {count}", count + past);
            return Ok(Outcome::FoundFault);
        }
        lines.clear();
        for &minimum in &minima[..count] {
            match minimum {
                UNSET => lines.extend(b"unset"),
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

/// Loads the library, and returns its `solve` as a function of the boards, `minima` and the count.
#[expect(
    unsafe_code,
    reason = "foreign code can do anything, which is why it has a process of its own"
)]
fn load(path: &Path) -> Result<impl Fn(&[u8], &mut [i32], usize) + use<>> {
    type Solve = unsafe extern "C" fn(*const u8, usize, *mut i32);
    // A bare name would be looked for among the system's libraries.
    let path = std::path::absolute(path)?;
    // SAFETY: the user asked for this code to run.
    let library = unsafe { Library::new(path) }.map_err(|error| {
        anyhow!(error)
            .context("cannot load it as a shared library; build one with `cc -shared -fPIC`")
    })?;
    // SAFETY: the manual gives the function's type, and the library is never unloaded.
    let solve: Symbol<Solve> =
        unsafe { Box::leak(Box::new(library)).get("solve") }.map_err(|_| {
            anyhow!("it exports no function `solve`; in C++, declare it `extern \"C\"`")
        })?;
    // SAFETY: the caller has room for `count` of both.
    Ok(move |boards: &[u8], minima: &mut [i32], count| unsafe {
        solve(boards.as_ptr(), count, minima.as_mut_ptr())
    })
}
