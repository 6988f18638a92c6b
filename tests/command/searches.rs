//! `solve --checkpoint`, `solve --shard`, `merge` and `export`.

use crate::run::{json, output, run, run_in};

/// No method can finish this one.
const ENDLESS: &str = "douse solve --all-on 159 --checkpoint f";

fn bounds(answer: &str) -> [u64; 2] {
    ["lower_bound", "count"].map(|key| json(answer)[key].as_u64().unwrap())
}

#[test]
fn a_run_that_is_killed_or_stopped_keeps_what_it_had() {
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str| run_in(folder.path(), script);
    // It is killed once it has saved some presses, and until then no other run gets the file.
    let ran = run(&format!(
        "{ENDLESS} --threads 1 & until grep -qas '\"presses\":\\[' f; do sleep 0.1; done
         {ENDLESS}; echo $?; kill -9 $!; wait; douse merge f --json"
    ));
    assert!(ran.out.starts_with("2\n") && ran.err.contains("in use by another run"), "{}", ran.err);
    assert!(ran.code == 3 && ran.err.contains("unfinished: part 1 of 1"), "{}", ran.err);
    let saved = bounds(&ran.out[2..]);

    let ran = run(&format!("{ENDLESS} --time-limit 0.001 --simd scalar --json"));
    let later = bounds(&ran.out);
    assert!(ran.code == 3 && later[0] >= saved[0] && later[1] <= saved[1], "{saved:?} {later:?}");
    let ran = run(&format!(
        "rm f; {ENDLESS} --json & until [ -e f ]; do sleep 0.1; done; sleep 1; kill $!; wait; douse merge f --json"
    ));
    let lines = Vec::from_iter(ran.out.lines().map(bounds));
    assert!(lines.len() == 2 && lines[0] == lines[1], "{}", ran.err);
    assert_eq!(run("ls -A").out, "f\n");
}

#[test]
fn a_save_that_fails_leaves_the_last() {
    let ran = run(&format!(
        "{ENDLESS} --time-limit 0.01 > /dev/null; cp f old
         (ulimit -f 8; {ENDLESS} --time-limit 0.2); echo $?; cmp f old; ls -A"
    ));
    assert!(
        ran.out == "2\nf\nold\n" && ran.err.contains("f: cannot save"),
        "{}{}",
        ran.out,
        ran.err
    );
}

#[test]
fn a_save_keeps_links_and_modes_and_writes_no_other_file() {
    let script = format!(
        "mkdir d; ln -s real d/link; ln -s d/link f; {ENDLESS} --time-limit 0.01 > /dev/null 2>&1
         chmod 640 d/real; echo mine > other; ln -s ../other d/.real.draft
         {ENDLESS} --time-limit 0.01 > /dev/null 2>&1
         cat other; readlink f d/link; ls -A d; ls -l d/real | cut -c 1-10"
    );
    assert_eq!(output(&script), "mine\nd/link\nreal\nlink\nreal\n-rw-r-----\n");
    assert_eq!(run(&format!("ln -s f f; {ENDLESS}")).code, 2);
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_left_as_it_is() {
    for (change, flags, cause) in [
        ("true", "--all-on 30", "another puzzle or board"),
        ("true", "--all-on 39 --target 1", "another puzzle or board"),
        ("true", "--all-on 39 --shard 1/2", "for part 1/1, and not 1/2"),
        ("head -c 900 f > g; mv g f", "--all-on 39", "damaged"),
        ("sed s/561/560/ f > g; mv g f", "--all-on 39", "damaged"),
        ("echo 110 > f", "--all-on 39", "not a checkpoint"),
        (": > f", "--all-on 39", "empty"),
        ("true", "--all-on 39 --engine naive", "cannot save its search"),
        ("true", "--all-on 39 --shard 0/2", "numbered from 1"),
        ("printf '11/10\\n11/01' > two", "two", "line 2: --checkpoint takes one board"),
    ] {
        let ran = run(&format!(
            "douse solve --all-on 39 --checkpoint f; {change}; cp f old; douse solve {flags} --checkpoint f; echo $?; cmp f old"
        ));
        assert!(
            ran.out == "561\n2\n" && ran.err.contains(cause),
            "{flags}: {}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn parts_merge_into_what_one_run_prints() {
    let wiring = "--wiring 'cells: Blue Green Red; Red: Red Green; Green: 2*Green Blue; Blue: Blue; Both: Red Blue' --mod 4 --turns both";
    for question in [
        "--all-on 61",
        "--board 1100/1000/0000/0001",
        "--board 110/100/001 --mod 3 --target uniform --costs '1 9 5/2 2 0/4 1 1'",
        "--board 'ab_/bab' --states ab --rule x",
        &format!("{wiring} --board 123"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |script: &str| run_in(folder.path(), script);
        assert_eq!(run(&format!("for i in 3 1 2; do douse solve {question} --shard $i/3 --checkpoint $i || exit; done")).code, 0);
        for form in ["", "--json", "--show"] {
            let (merged, alone) = (
                run(&format!("douse merge 2 3 1 {form}")),
                run(&format!("douse solve {question} {form}")),
            );
            assert_eq!((merged.code, merged.out), (0, alone.out), "{question}");
        }
    }
}

#[test]
fn there_is_no_proof_without_every_part() {
    let parts = "for i in 1 2 3 4; do douse solve --all-on 39 --shard $i/4 --checkpoint $i; done > /dev/null
        douse solve --all-on 30 --shard 4/4 --checkpoint other > /dev/null
        douse solve --all-on 39 --shard 4/5 --checkpoint fifth > /dev/null";
    for (files, code, cause) in [
        ("1 4", 3, "missing: parts 2-3 of 4"),
        ("1 2 3 3", 2, "3: part 3/4 is given twice"),
        ("1 2 3 other", 2, "other: it is for another puzzle"),
        ("1 2 3 fifth", 2, "those before it are parts of 4"),
    ] {
        let ran = run(&format!("{parts}; douse merge {files}"));
        assert!(ran.code == code && ran.err.contains(cause), "{}", ran.err);
        assert_eq!(ran.out.starts_with("<="), code == 3);
    }
    let ran = run(&format!("{ENDLESS} --shard 2/2 --time-limit 0.01"));
    assert!(ran.code == 3 && ran.err.contains("part 2/2 is not done"), "{}", ran.err);
}

#[test]
fn export_takes_one_board_as_solve_does() {
    assert_eq!(
        output("echo '#./..' | douse export lp --on '#'"),
        output("douse export lp --size 2 --lit r1c1")
    );
    for (script, cause) in [
        ("douse export wcnf --preset safe --board 000/000/000", "only puzzles mod 2"),
        ("printf '11/10\\n11/01' | douse export lp", "export takes one board"),
        ("douse export lp --all-on 5000", "at most 2^22"),
    ] {
        let ran = run(script);
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(cause), "{}", ran.err);
    }
}

/// The two parts of a 12×12 `block` torus mod 4, in format 1 and plan 1. Under a later plan they must still give their
/// bound, with a note, and finish when they are run again.
#[test]
fn stored_parts_still_merge_with_no_new_work() {
    let parts = format!("'{}'/tests/fixtures/torus.?.ckpt", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(output(&format!("douse merge {parts} --time-limit 0.000001")), "84\n");
}

#[test]
fn a_time_limit_below_a_nanosecond_is_still_a_limit() {
    for limit in ["1e-10", "1e-400"] {
        let ran = crate::run::run(&format!("douse solve --all-on 131 --time-limit {limit}"));
        assert!(ran.code == 3 && ran.out.starts_with("<="), "{}{}", ran.out, ran.err);
    }
}
