//! `judge`, `stress`, `generate --judge`, and `bench` with a program.

use std::sync::LazyLock;

use crate::run::{fixture, output, run, section};

static SOLUTIONS: LazyLock<String> = LazyLock::new(|| fixture("solutions", "bin"));

#[test]
fn each_judge_has_its_own_format() {
    let dark = "##########\\n".repeat(8);
    let blank = |rows: usize| "0 0 0 0 0 0\n".repeat(rows);
    let corner = format!("PUZZLE #1\n1 0 0 0 0 0\n{}", blank(4));
    let cases = [
        ("14939", format!("OO########\\nO#########\\n{dark}"), "1\n"),
        ("boj-14927", "2\\r\\n1 1\\r\\n0 0".into(), "2\n"),
        ("kattis-safe", "3 3 3\\n3 0 0\\n3 0 0\\n".into(), "1\n"),
        ("24778", "1 0 0\\n0 0 0\\n0 0 0\\n".into(), "-1\n"),
        ("flipfive", "2\\n...\\n...\\n...\\n.*.\\n***\\n.*.\\n".into(), "0\n1\n"),
        ("uva-10309", format!("corner\\nOO########\\nO#########\\n{dark}end\\n"), "corner 1\n"),
        // Either button would do, and the later one is least in reading order.
        ("poj-3279", "1 2\\n1 1\\n".into(), "0 1\n"),
        ("poj-3279", "1 2\\n1 0\\n".into(), "IMPOSSIBLE\n"),
        ("poj-1753", "wwbb\\nwbbb\\nbbbb\\nbbbb\\n".into(), "1\n"),
        ("poj-1753", "wbbb\\nbbbb\\nbbbb\\nbbbb\\n".into(), "Impossible\n"),
        ("aoc-2025-10", "[#.#] (0,1) (1,2) {1,2,1}\\n[#] (0) {4}\\n".into(), "3\n"),
        ("aoc-2025-10-2", "[#.#] (0,1) (1,2) (1) {3,9,4}\\n[#] (0) {4}\\n".into(), "13\n"),
        ("1222", format!("1\\n1 1 0 0 0 0\\n1 0 0 0 0 0\\n{}", blank(3)), &corner),
        (
            "1681",
            "3\\n1\\nw\\n2\\nww\\nww\\n4\\nwyyy\\nyyyy\\nyyyy\\nyyyy\\n".into(),
            "1\n4\ninf\n",
        ),
        ("2138", "3\\n000\\n010\\n".into(), "3\n"),
        ("2138", "2\\n11\\n10\\n".into(), "-1\n"),
    ];
    for (judge, input, expected) in cases {
        assert_eq!(output(&format!("printf '{input}' | douse judge {judge}")), expected);
    }
    for (judge, input, cause) in [
        ("14927", "2\\n1 1\\n", "line 3: the input ends"),
        ("14927", "19\\n", "limit is 18"),
        ("14927", "1\\n1\\n", "start at 2"),
        ("aoc-2025-10", "[#] (0)\\nend\\n[#] (0)\\n", "line 2: expected a machine"),
        ("safe", "0 0 0\\n0 4 0\\n", "line 2: stray"),
        ("aoc-2025-10", "[#.] (0,2)\\n", "index 2"),
        ("aoc-2025-10-2", "[#.] (0,1)\\n", "expected counters"),
        ("aoc-2025-10-2", "[#.] (0,1) {1}\\n", "1 counters, but 2 lights"),
        ("aoc-2025-10-2", "[#.] (0,1) {1,2}\\n", "no solution"),
        ("aoc-2025-10-2", "[#.] (0,0) (1) {2,2}\\n", "twice"),
        ("2138", "3\\n000\\n01\\n", "line 3: the row to reach has 2 cells"),
        ("15000", "", "unknown judge"),
    ] {
        let ran = run(&format!("printf '{input}' | douse judge {judge}"));
        assert!(ran.code == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn right_programs_pass() {
    let names = output("douse judge");
    assert_eq!(names.lines().count(), 12);
    for judge in names.lines().map(|line| line.split([',', ' ']).next().unwrap()) {
        let report = output(&format!(
            "douse stress {judge} --seed 1 --cases 60 --time-limit 60 -- douse judge {judge}"
        ));
        assert_eq!(report, "60 cases passed (seed 1)\n");
    }
    for (what, solution) in [
        ("safe", "safe"),
        ("14927", "shortest"),
        ("14939", "10x10"),
        ("2138", "bulbs"),
        ("--size 5", "5x5-shortest"),
    ] {
        assert!(
            output(&format!(
                "douse stress {what} --cases 50 --time-limit 60 -- {} {solution}",
                *SOLUTIONS
            ))
            .starts_with("50 cases passed")
        );
    }
}

#[test]
fn stress_honours_the_way_of_turning() {
    let puzzle = "--size 3 --mod 5 --target '0?0/000/?00'";
    let stress = |turns: &str| {
        run(&format!(
            "douse stress {puzzle} --turns both --seed 1 --cases 30 --time-limit 60 -- douse solve {puzzle} --engine naive --turns {turns}"
        ))
    };
    assert_eq!(stress("both").out, "30 cases passed (seed 1)\n");
    let ran = stress("up");
    assert_eq!((ran.code, section(&ran.out, "expected output:")), (1, "1"));
}

#[test]
fn the_extremes_come_first_and_are_always_run() {
    for (what, solution, answer) in
        [("14939", "10x10-below-100", "100"), ("--size 5", "5x5-below-15", "15")]
    {
        let ran = run(&format!("douse stress {what} --cases 4 -- {} {solution}", *SOLUTIONS));
        assert_eq!((ran.code, section(&ran.out, "expected output:")), (1, answer));
        let reasons = section(&ran.out, "behind the expected output:");
        assert_eq!(reasons.matches(" once").count().to_string(), answer);
    }
    let stress = |flags: &str| run(&format!("douse stress 14939 {flags} -- {} 10x10", *SOLUTIONS));
    assert_eq!(stress("--duration 0 --seed 1").out, "28 cases passed (seed 1)\n");
    let note = "douse: --cases left out some edge cases or pars; --cases 131 runs them all\n";
    let err = stress("--cases 3").err;
    assert!(err.starts_with(note), "{err}");
}

#[test]
fn show_explains_the_very_answer_that_is_printed() {
    let ran = run("printf '1 2\\n1 1\\n' | douse judge poj-3279 --show");
    assert!(ran.out == "0 1\n" && ran.err.ends_with("order: r1c2 once.\n"), "{}", ran.err);
    let ran = run("echo '[#.] (0,1) (1) {3,4}' | douse judge aoc-2025-10-2 --show");
    assert_eq!([ran.out, ran.err], ["4\n", "Machine 1: 4 presses: (0,1) 3 times, (1) once.\n"]);
}

#[test]
fn test_files_are_distinct_and_right() {
    for judge in ["14939", "safe", "1222", "aoc-2025-10-2"] {
        let script = format!(
            "douse generate --judge {judge} --count 25 --seed 1 --out t
             for f in t/*.in; do douse judge {judge} $f | cmp - ${{f%in}}out; done
             ls t | sed -n '1p;$p'; cksum t/*.in | cut -d' ' -f1 | sort -u | wc -l"
        );
        assert_eq!(
            output(&script).split_whitespace().collect::<Vec<_>>(),
            ["01.in", "25.out", "25"]
        );
    }
    assert_eq!(output("douse generate --judge 14939 --count 2 --out .; cat *.out"), "0\n100\n");
    let ran = run("echo mine > 02.in; douse generate --judge safe --out .; cat 02.in");
    assert!(ran.out == "mine\n" && ran.err.contains("02.in: this file exists"), "{}", ran.err);
}

#[test]
fn classic_mistakes_are_caught_and_shrunk() {
    let ran =
        run(&format!("douse stress kattis-safe --seed 5 --cases 500 -- {} safe-once", *SOLUTIONS));
    assert_eq!((ran.code, section(&ran.out, "expected output:")), (1, "2"));
    assert!(ran.out.contains("--seed 5") && section(&ran.out, "actual output:") != "2");

    let ran = run(&format!("douse stress 14927 --seed 5 --cases 500 -- {} first", *SOLUTIONS));
    assert_eq!((ran.code, section(&ran.out, "expected output:")), (1, "1"));
    let input = section(&ran.out, "input:");
    assert!(input.starts_with("4\n"), "{input}");
    assert_eq!(
        output(&format!("echo '{input}' | {} first", *SOLUTIONS)).trim(),
        section(&ran.out, "actual output:")
    );
}

#[test]
fn misbehaving_programs_are_contained() {
    for (program, fault) in [
        ("sh -c 'echo oops >&2; exit 3'", "oops"),
        ("sleep 100", "time-out"),
        ("yes", "too much output"),
    ] {
        let limit = if fault == "time-out" { 0.2 } else { 60.0 };
        let ran = run(&format!("douse stress safe --time-limit {limit} -- {program}"));
        assert!(ran.code == 1 && ran.out.contains(fault) && ran.out.len() < 2000, "{}", ran.out);
    }
    assert_eq!(run("douse stress safe -- 'echo 0'").code, 2);

    let escape = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let ran = run(&format!(
        "douse stress safe --cases 1 -- sh -c 'sleep 100 & echo $! > a; {escape} sleep 100 & echo $! > b; sleep 0.2; echo 0'
         kill -0 $(cat a) || kill -0 $(cat b) || echo gone"
    ));
    assert!(ran.out.starts_with("1 case passed") && ran.out.ends_with("gone\n"), "{}", ran.out);
}

#[test]
fn bench_ranks_a_right_program_and_refuses_a_wrong_one() {
    let table =
        output(&format!("douse bench --size 5 --duration 0 -- {} 5x5-shortest", *SOLUTIONS));
    assert!(table.contains("your program") && table.contains("batch"), "{table}");
    let ran = run(&format!("douse bench --size 5 --duration 0 -- {} 5x5-first", *SOLUTIONS));
    assert!(ran.code == 1 && ran.err.contains("wrong answer on board"), "{}", ran.err);
}

#[test]
fn bench_times_a_contest_program_as_written() {
    let table = output(&format!("douse bench 14939 -- {} 10x10", *SOLUTIONS));
    assert!(table.contains("your program") && table.contains("Right on all 28"), "{table}");
    let ran = run(&format!("douse bench 14939 -- {} 10x10-below-100", *SOLUTIONS));
    assert!(ran.code == 1 && ran.err.contains("expected output:\n100"), "{}", ran.err);
    let ran = run(&format!("douse bench -- {} 10x10", *SOLUTIONS));
    assert!(ran.code == 1 && ran.err.contains("douse bench 14939"), "{}", ran.err);
}
