//! Runs the command through a shell, as a user would.

use std::path::Path;
use std::process::{Command, Stdio};

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A shell with `douse` on its path.
pub fn shell(script: &str) -> Command {
    // Tests that run in the background inherit Ctrl-C ignored, and so would the command. A signal that
    // is handled here starts at its default there.
    static HANDLE_CTRL_C: std::sync::Once = std::sync::Once::new();
    HANDLE_CTRL_C.call_once(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
            .unwrap();
    });
    let folder = Path::new(env!("CARGO_BIN_EXE_douse")).parent().unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", script])
        .stdin(Stdio::null())
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE");
    command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    command
}

pub fn run_in(folder: &Path, script: &str) -> Ran {
    let output = shell(script).current_dir(folder).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code().unwrap_or(-1),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

/// Runs in an empty folder.
pub fn run(script: &str) -> Ran {
    run_in(tempfile::tempdir().unwrap().path(), script)
}

/// The output of a script that must succeed.
#[track_caller]
pub fn output(script: &str) -> String {
    let ran = run(script);
    assert_eq!(ran.code, 0, "{script}\n{}{}", ran.out, ran.err);
    ran.out
}

pub fn json(line: &str) -> serde_json::Value {
    serde_json::from_str(line).unwrap()
}

/// Compiles a fixture as a `bin` or a `cdylib`, and returns its path for a shell.
pub fn fixture(name: &str, kind: &str) -> String {
    let path = format!("{}/{name}-{kind}", env!("CARGO_TARGET_TMPDIR"));
    let source = format!("{}/tests/fixtures/{name}.rs", env!("CARGO_MANIFEST_DIR"));
    let flags = [
        "--edition",
        "2024",
        "-O",
        "--crate-name",
        &format!("{name}_{kind}"),
        "--crate-type",
        kind,
    ];
    assert!(
        Command::new("rustc").args(flags).args(["-o", &path, &source]).status().unwrap().success()
    );
    format!("'{path}'")
}

/// The text under a heading of a failure report.
pub fn section<'a>(report: &'a str, heading: &str) -> &'a str {
    report
        .split("\n\n")
        .find_map(|part| part.strip_prefix(heading))
        .unwrap_or_else(|| panic!("{report}"))
        .trim()
}
