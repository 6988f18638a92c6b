//! The process around the solver: exit statuses, signals, limits, and what reaches a terminal.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::run::{json, output, run, run_in, shell};

/// The exit status of a script whose output nobody reads.
fn status_unread(script: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    shell(script).stdout(writer).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_closed_pipe_hides_no_fault() {
    let pack = "{ douse generate --size 4 --par 3 --count 500 --seed 1 --json; echo bad 1 1000/0000/0000/0000; }";
    assert_eq!(status_unread(&format!("{pack} | douse solve --check --json")), Some(1));
    assert_eq!(status_unread(&format!("{pack} | douse solve --check")), Some(1));
    assert_eq!(status_unread("douse stress safe -- echo 0"), Some(1));
    assert_eq!(status_unread("douse solve --all-on 159 --time-limit 0.05"), Some(3));
    assert_eq!(status_unread("douse solve --all-on 5 --json"), Some(0));
}

#[test]
fn children_that_were_there_first_are_spared() {
    let ran = run("sh -c 'sleep 100 > /dev/null 2>&1 & echo $! > earlier; exec douse stress safe --cases 2 -- douse judge safe'
        grep -c '^State:.[SR]' /proc/$(cat earlier)/status; kill $(cat earlier)");
    assert!(!cfg!(target_os = "linux") || ran.out.ends_with(")\n1\n"), "{}", ran.out);
}

/// Sends signals to an endless search, a second apart. Returns what it printed, and its status.
fn signalled(before: &str, signals: &[&str]) -> (String, Option<i32>) {
    // The first answer shows that the handlers are in place.
    let boards =
        "{ echo 11/10; echo; for i in $(seq 159); do printf '%0159d\\n' 0 | tr 0 1; done; } > f";
    let folder = tempfile::tempdir().unwrap();
    let mut command = shell(&format!("{boards}; {before} exec douse solve --time-limit 0 f"));
    let mut child =
        command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "1");
    for signal in signals {
        output("sleep 1");
        assert!(child.try_wait().unwrap().is_none(), "it ended before {signal}");
        output(&format!("kill -{signal} {}", child.id()));
    }
    (lines.map(Result::unwrap).collect(), child.wait().unwrap().code())
}

#[test]
fn a_request_to_stop_gets_the_best_bound_unless_it_is_ignored() {
    for (before, signals) in [("", &["TERM"][..]), ("trap '' HUP INT;", &["HUP", "INT", "TERM"])] {
        let (printed, status) = signalled(before, signals);
        assert!(printed.starts_with("<=") && status == Some(3), "{printed} {status:?}");
    }
}

#[test]
fn one_thread_will_do() {
    // No stack this large can be mapped.
    for threads in ["", "--threads 4"] {
        let script = format!("RUST_MIN_STACK=1000000000000000 douse solve --all-on 61 {threads}");
        assert_eq!(output(&script), "1629\n");
    }
}

#[test]
fn a_picture_is_written_as_any_file_is() {
    let script = "ln -s new.svg dangling.svg; echo old > old.svg; ln -s old.svg link.svg
        for name in dangling link; do douse solve --all-on 3 --picture $name.svg; done
        test -L dangling.svg && test -L link.svg && cmp new.svg old.svg && ls -A | wc -l";
    assert_eq!(output(script).split_whitespace().collect::<Vec<_>>(), ["5", "5", "4"]);

    let script = "douse solve --all-on 20000 --picture p.png > count & until [ -s count ]; do sleep 0.01; done
        kill -TERM $!; wait; ls -A";
    assert_eq!(output(script), "count\n");

    // Root may write anything, so the command then runs as nobody.
    let folder = tempfile::tempdir().unwrap();
    let [program, picture] = ["douse", "p.svg"].map(|name| folder.path().join(name));
    output(&format!("cp '{}' '{}'", env!("CARGO_BIN_EXE_douse"), program.display()));
    std::fs::write(&picture, "old").unwrap();
    std::fs::set_permissions(&picture, PermissionsExt::from_mode(0o444)).unwrap();
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
    let mut command = Command::new(program);
    if picture.metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    let ran = command.args(["solve", "--all-on", "3", "--picture"]).arg(&picture).output().unwrap();
    assert_eq!((ran.status.code(), &*std::fs::read_to_string(&picture).unwrap()), (Some(2), "old"));
}

#[test]
fn the_time_limit_holds_everywhere() {
    // The limit on processor time is far above what these need, and far below a whole search.
    for script in [
        "douse solve --rule rowcol --mod 255 --all-on 1x100 --target uniform --time-limit 0.1",
        "douse analyze --size 4x7 --distribution --time-limit 0.01",
        "douse generate --size 5 --par 15 --time-limit 0.0001",
    ] {
        let ran = run(&format!("ulimit -t 8; {script}"));
        assert!(ran.code == 3 || ran.out == "0\n", "{script}: {} {}{}", ran.code, ran.out, ran.err);
    }
}

#[test]
fn a_list_of_solutions_stays_within_memory() {
    let ran =
        run("ulimit -v 4000000; douse solve --all-on 100000 --all-solutions --json --limit 1");
    assert!(ran.code == 2 && ran.err.contains("listed for up to"), "{}", ran.err);

    // Any one of the first three buttons of each group will do, and 19,000 more do nothing.
    let buttons: Vec<String> =
        (0..19_045).map(|at| if at < 45 { format!("[{}]", at / 3) } else { "[]".into() }).collect();
    let puzzle =
        format!("{{\"buttons\":[{}],\"board\":\"{}\"}}", buttons.join(","), "1".repeat(15));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p"), puzzle).unwrap();
    let script = "ulimit -v 4000000; douse solve p --all-solutions --limit 4000000000 --time-limit 1 --json | head -c 99999 | grep -c '\"complete\":false'";
    assert_eq!(run_in(folder.path(), script).out, "1\n");
}

#[test]
fn naive_has_a_witness_under_any_stencil() {
    let script = "for i in $(seq 183); do printf '%0183d\\n' 0 | tr 0 1; done > stencil
        { printf '1%063d\\n' 0; for i in $(seq 63); do printf '%064d\\n' 0; done; } > one
        douse solve --engine naive --stencil @stencil --pressable @one --json one";
    let answer = json(&output(script));
    assert!(answer["status"] == "unsolvable" && answer["witness"].is_array());
}

#[test]
fn names_and_paths_stay_text() {
    let level = r#"{"name":"a\n1 level: all sound\u001b[2J\r\u202e","size":"1x2","board":"10"}"#;
    let name = "$(printf 'x\\nforged\\033[2J')";
    let scripts = [
        format!("printf '%s' '{level}' | douse solve --check"),
        format!("printf '%s' '{level}' | douse solve --show"),
        format!("echo a 9 11/10 > \"{name}\"; douse solve --check \"{name}\""),
        format!("douse solve \"{name}\""),
        format!("douse solve --all-on \"{name}\""),
        format!("douse solve --all-on 3 --picture \"{name}\""),
        format!("douse solve --all-on 3 --shape \"@{name}\""),
        format!("douse solve --all-on 3 --rule \"{name}\""),
        format!("douse judge \"{name}\""),
        format!("douse stress safe -- \"{name}\""),
    ];
    for script in scripts {
        let printed = run(&format!("exec 2>&1; {script}")).out;
        let forged = |line: &str| line.starts_with("forged") || line.starts_with("1 level: all");
        let is_clean =
            !printed.contains(['\x1b', '\r', '\u{202e}']) && !printed.lines().any(forged);
        assert!(is_clean && printed.contains('\u{fffd}'), "{script}: {printed}");
    }
}

#[test]
fn a_flip_game_is_shown_as_the_game_shows_it() {
    let shown = output("douse solve --board 2x2:edb7,e --show");
    assert!(
        shown.starts_with("Aim: turn every light on.") && shown.contains("  1 [.] .\n  2  .  O"),
        "{shown}"
    );
}
