//! Lets a child process load a library that was built with `-fsanitize=address`.
//!
//! Such a library works only if the sanitizer's runtime is the first thing that its process loads.

use std::env::consts::ARCH;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The environment variables that the process needs. There are none for an ordinary library.
pub fn environment(library: &Path) -> Vec<(&'static str, OsString)> {
    let is_sanitized = cfg!(target_os = "linux")
        && library.is_file()
        && std::fs::read(library)
            .is_ok_and(|bytes| memchr::memmem::find(&bytes, b"__asan_init").is_some());
    let Some(runtime) = is_sanitized.then(|| runtime(library)).flatten() else { return Vec::new() };
    // The user's own values come last, so that their options win. Leaks would be those of douse, or of Python.
    let prepend = |name: &'static str, first: String| {
        (
            name,
            OsString::from_iter([
                first.into(),
                ":".into(),
                std::env::var_os(name).unwrap_or_default(),
            ]),
        )
    };
    vec![prepend("LD_PRELOAD", runtime), prepend("ASAN_OPTIONS", "detect_leaks=0".into())]
}

/// GCC links a library to its runtime. Clang does not, but can say where its own is.
fn runtime(library: &Path) -> Option<String> {
    let runtime_in = |command: &mut Command| {
        let printed = String::from_utf8(command.output().ok()?.stdout).ok()?;
        let is_runtime = |word: &&str| {
            let name = word.rsplit('/').next().unwrap_or_default();
            word.starts_with('/')
                && (name.starts_with("libasan.") || name.starts_with("libclang_rt.asan"))
        };
        printed.split_whitespace().find(is_runtime).map(str::to_owned)
    };
    let ask_clang =
        |name: &str| runtime_in(Command::new("clang").arg(format!("-print-file-name={name}")));
    runtime_in(Command::new("ldd").arg(library))
        .or_else(|| ask_clang("libclang_rt.asan.so"))
        .or_else(|| ask_clang(&format!("libclang_rt.asan-{ARCH}.so")))
}
