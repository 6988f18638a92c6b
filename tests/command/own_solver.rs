//! `stress` and `bench` on a solver with planted faults, as a program and as a library.

use std::sync::LazyLock;

use crate::run::{fixture, json, output, run, section};

static PROGRAM: LazyLock<String> = LazyLock::new(|| format!("-- {}", fixture("planted", "bin")));
static LIBRARY: LazyLock<String> =
    LazyLock::new(|| format!("--library {}", fixture("planted", "cdylib")));

fn batched_modes() -> [String; 2] {
    [format!("--stream {}", *PROGRAM), LIBRARY.clone()]
}

/// The report of a fault that must be found, and the answers to the input that it shrinks to.
fn found(fault: &str, flags: &str) -> (String, Vec<String>) {
    let ran = run(&format!(
        "FAULT={fault} douse stress --seed 1 --duration 60 --save saved {flags}; status=$?; \
         echo; echo answers:; douse solve saved; exit $status"
    ));
    assert_eq!(ran.code, 1, "{fault} {flags}\n{}{}", ran.out, ran.err);
    let (report, answers) = ran.out.split_once("\nanswers:\n").unwrap();
    assert!(report.lines().count() < 100, "{report}");
    (report.into(), answers.lines().map(Into::into).collect())
}

#[test]
fn one_wrong_par_is_found_and_can_be_repeated() {
    for how in batched_modes().iter().chain([&*PROGRAM]) {
        let (report, expected) = found("par", how);
        assert_eq!(expected, ["87"], "{report}");
        let flags = report.split("repeat with ").nth(1).unwrap().trim_end_matches([')', '\n']);
        let again = run(&format!("FAULT=par douse stress {flags} {how}"));
        assert_eq!(again.out.lines().next(), report.lines().next());
    }
    for how in [&*PROGRAM, &*LIBRARY] {
        let ran = run(&format!("FAULT=par douse bench --duration 0 --engine batch {how}"));
        assert!(ran.code == 1 && ran.err.contains("expected 87, but got 88"), "{}", ran.err);
    }
}

#[test]
fn a_count_of_cases_covers_every_par() {
    // Random boards have pars near 50, so only the board that is made for par 77 finds this fault.
    let program = format!("-- sh -c '\"$0\" | sed s/^77$/78/' {}", &PROGRAM["-- ".len()..]);
    let ran = run(&format!("douse stress --seed 7 --cases 500 --time-limit 60 {program}"));
    assert_eq!((ran.code, section(&ran.out, "expected output:")), (1, "77"));
    let flags = ran.out.split("repeat with ").nth(1).unwrap().trim_end_matches([')', '\n']);
    let again = run(&format!("douse stress {flags} --time-limit 60 {program}"));
    assert_eq!(again.out.lines().next(), ran.out.lines().next());

    for flag in ["--extra-cases", "--count"] {
        let ran = run(&format!("douse stress {flag} 1 {program}"));
        assert!(ran.code == 2 && ran.err.contains("unexpected argument"), "{}", ran.err);
    }
}

#[test]
fn one_board_in_a_million_is_found() {
    for how in batched_modes() {
        assert_eq!(found("million", &how).1.len(), 1);
    }
}

#[test]
fn a_fault_of_one_lane_shrinks_to_the_fewest_simplest_boards() {
    for how in batched_modes() {
        let (report, expected) = found("lane", &how);
        assert_eq!(expected, [vec!["0"; 63], vec!["1"]].concat(), "{report}");
        assert!(report.contains("Board 64 is wrong: expected 1, but got 2."), "{report}");
        assert_eq!(found("tail", &how).1, ["0"; 17]);
    }
}

#[test]
fn whatever_a_library_does_is_a_finding() {
    let (report, expected) = found("crash", &LIBRARY);
    assert!(report.contains("crash") && expected == ["61"], "{report}");
    let (report, expected) = found("hang", &format!("--time-limit 0.5 {}", *LIBRARY));
    assert!(report.contains("time-out") && expected == ["0"], "{report}");
    let (report, _) = found("overrun", &LIBRARY);
    assert!(report.contains("wrote to minima[7], but count is 7"), "{report}");
    let ran = run(&format!("FAULT=state douse stress --duration 60 {}", *LIBRARY));
    assert!(ran.code == 1 && ran.out.contains("passes when it is run again"), "{}", ran.out);
    assert!(
        output(&format!("FAULT=chatter douse stress --cases 999 {}", *LIBRARY))
            .starts_with("999 cases passed")
    );

    for (script, cause) in [
        ("douse stress --library absent.so", "cannot load it"),
        ("echo text > a.so; douse bench --duration 0 --library a.so", "cannot load it"),
        ("douse stress 14939 --stream -- cat", "cannot be used with"),
    ] {
        let ran = run(script);
        assert!(ran.code == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn the_faults_of_vector_code_are_named() {
    for (fault, cause) in [
        ("aligned-boards", "It passes when `boards` is aligned to 64 bytes"),
        ("aligned-minima", "It passes when `minima` is aligned to 64 bytes"),
        ("past", "read past the end of its input: boards[102], of 100 bytes"),
        ("before", "read before the start of its input: boards[-1]"),
        ("input", "wrote to its input, which is read-only: boards[5]"),
        ("underrun", "wrote to minima[-1]"),
    ] {
        let (report, _) = found(fault, &LIBRARY);
        assert!(report.contains(cause), "{report}");
        assert_eq!(
            report.matches("It passes when").count(),
            usize::from(fault.starts_with("aligned"))
        );
    }
    for how in batched_modes() {
        let (report, answers) = found("late", &how);
        assert!(report.contains("Board 40001 is wrong: expected"), "{report}");
        assert!(report.contains("Its index is 40000.") && answers.len() == 40_001, "{report}");
    }
}

#[test]
fn the_clock_changes_no_case() {
    for how in batched_modes() {
        let (report, _) = found("lane", &how);
        let flags = report.split("repeat with ").nth(1).unwrap().trim_end_matches([')', '\n']);
        for clock in ["--time-limit 0", "--time-limit 5 --duration 1000"] {
            let again = run(&format!("FAULT=lane douse stress {flags} {clock} {how}"));
            assert_eq!(again.out.lines().next(), report.lines().next());
        }
    }
    // Its longest call takes over a second, which is no time-out for a solver that keeps its pace.
    let ran = run(&format!("FAULT=slow douse stress --cases 100000 --time-limit 1 {}", *LIBRARY));
    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_library_that_cannot_be_loaded_is_told_from_one_that_crashes() {
    let build = |flags: &str| format!("cc -shared -fPIC -O1 {flags} -o a.so");
    let chase = format!("'{}/examples/chase.c'", env!("CARGO_MANIFEST_DIR"));
    let sanitized = build(&format!("-fsanitize=address {chase}"));
    let printed = output(&format!(
        "{sanitized}; douse stress --cases 999 --library a.so; douse bench --duration 0 --library a.so"
    ));
    assert!(
        printed.starts_with("999 cases passed") && printed.contains("your library"),
        "{printed}"
    );

    for (source, flags, code, cause) in [
        ("void missing(void); void solve(void) { missing(); }", "", 2, "undefined symbol: missing"),
        ("void other(void) {}", "", 2, "exports no function `solve`"),
        (
            "__attribute__((constructor)) void solve(void) { __builtin_trap(); }",
            "",
            1,
            "in its start-up code",
        ),
        ("void solve(void) { __builtin_trap(); }", "", 1, "FAILED on case 1: crash"),
        (
            "void solve(char *b, long n) { volatile char a[4]; a[n + 3] = *b; }",
            "-fsanitize=address",
            1,
            "stack-buffer-overflow",
        ),
    ] {
        let ran = run(&format!(
            "echo '{source}' > a.c; {} a.c; douse stress --library a.so",
            build(flags)
        ));
        let printed = ran.out + &ran.err;
        assert!(ran.code == code && printed.contains(cause), "{source}: {printed}");
    }
}

#[test]
fn several_libraries_and_lengths_share_a_table() {
    let file = &LIBRARY["--library ".len()..];
    let flags = "--json --duration 0 --library a.so --library b.so --batch 1,64,5000";
    let saved = output(&format!("cp {file} a.so; cp {file} b.so; douse bench {flags}"));
    let mut rows = Vec::from_iter(
        saved.lines().map(json).map(|row| format!("{} {}", row["batch"], row["engine"])),
    );
    rows.sort();
    let names = |batch| ["a.so", "b.so", "batch"].map(|name| format!("{batch} \"{name}\""));
    assert_eq!(rows, [1, 5000, 64].map(names).concat());
    assert_eq!(
        output(&format!("echo '{saved}' > s; douse bench --compare s s")).lines().count(),
        9
    );

    let ran = run(&format!("cp {file} a.so; cp {file} b.so; FAULT=lane douse bench {flags}"));
    assert!(ran.code == 1 && ran.err.contains("that was a.so"), "{}", ran.err);
    let ran = run("douse bench --batch 4000000000");
    assert!(ran.code == 2 && ran.err.contains("at most 2^31 bytes"), "{}", ran.err);

    // A preset names its rows, and they pair with those that were saved with no name.
    let named = output("douse bench --json --duration 0 --preset safe --batch 4096");
    assert_eq!(json(&named)["puzzle"], "safe");
    let unnamed =
        named.replace(r#""puzzle":"safe""#, r#""puzzle":"puzzle""#).replace(r#""batch":4096,"#, "");
    let compared =
        output(&format!("echo '{unnamed}' > a; echo '{named}' > b; douse bench --compare a b"));
    assert!(compared.contains("within the noise"), "{compared}");
}

#[test]
fn every_par_is_covered_whatever_the_rules() {
    for (puzzle, pars) in [
        ("--size 5", "0 to 15"),
        ("--size 14", "0 to 123"),
        ("--preset safe", "0 to 15"),
        ("--size 3 --mod 5 --turns both", "0 to 18"),
        ("--size 3 --mod 5 --turns any", "0 to 9"),
        ("--size 4 --target uniform", "0 to 6"),
    ] {
        let ran = run(&format!(
            "douse stress {puzzle} --stream --cases 400 --time-limit 60 -- douse solve {puzzle}"
        ));
        assert!(
            ran.code == 0 && ran.err.contains(&format!("pars {pars} (all that exist)")),
            "{puzzle}: {}",
            ran.err
        );
    }
    let ran = run(&format!("douse stress --seed 1 --cases 129 {}", *PROGRAM));
    assert_eq!(
        ran.err,
        "douse: covered 129 boards: pars 0 to 100 (all that exist); 0 unsolvable; size 10x10\n"
    );
}

#[test]
fn a_judge_is_taken_to_its_limits_and_answers_past_them() {
    let failing = |judge: &str, test: &str| {
        let program = format!("sh -c 'cat > in; {test} && douse judge {judge} in'");
        let ran =
            run(&format!("douse stress {judge} --seed 1 --cases 200 --time-limit 60 -- {program}"));
        assert!(ran.code == 1 && ran.out.starts_with("FAILED on case"), "{}{}", ran.out, ran.err);
        section(&ran.out, "input:").lines().next().unwrap().to_owned()
    };
    assert_eq!(failing("flipfive", "[ $(head -1 in) -lt 50 ]"), "50");
    assert_eq!(failing("1681", "[ $(head -1 in) -lt 20 ]"), "20");
    assert_eq!(failing("10309", "[ $(head -1 in | wc -c) -le 100 ]").len(), 100);

    let dark = |count: usize| {
        run(&format!("(echo {count}; yes ... | head -{}) | douse judge flipfive", 3 * count))
    };
    assert_eq!(dark(50).err, "");
    let ran = dark(51);
    assert!(
        ran.code == 0 && ran.out == "0\n".repeat(51) && ran.err.contains("50 boards"),
        "{}",
        ran.err
    );
    let ran = run(&format!(
        "(echo {}; yes '##########' | head; echo end) | douse judge 10309",
        "a".repeat(101)
    ));
    assert!(ran.out.ends_with("a 0\n") && ran.err.contains("100 letters"), "{}", ran.err);
}

#[test]
fn bench_ranks_like_with_like() {
    let rows = |flags: &str| {
        Vec::from_iter(
            output(&format!("douse bench --json --duration 0 {flags}")).lines().map(json),
        )
    };
    let engines = |rows: &[serde_json::Value], source: &str| {
        let rows = rows.iter().filter(|row| row["source"] == source);
        let mut names = Vec::from_iter(rows.map(|row| row["engine"].as_str().unwrap().to_owned()));
        names.sort();
        names
    };
    let piped = rows(&format!("--engine batch {}", *PROGRAM));
    assert_eq!(engines(&piped, "pipe"), ["douse solve", "reading alone", "your program"]);
    let called = rows(&LIBRARY);
    assert_eq!(engines(&called, "bytes"), ["batch", "your library"]);
    for row in piped.iter().chain(&called) {
        assert!(
            row["rules"]["size"] == "10x10"
                && row["threads"] == 1
                && row["spread"].as_f64() >= Some(0.0)
        );
        assert!(row["cpu"].is_string() && row["version"] == env!("CARGO_PKG_VERSION"));
        assert_eq!(row["share"].as_f64() > Some(0.0), row["engine"] != "reading alone");
    }
    for engine in ["naive", "sweep", "sliced", "batch", "bytes", "parse", "parse-forgiving"] {
        let rows = rows(&format!("--size 10 --engine {engine}"));
        assert!(!rows.is_empty() && rows.iter().all(|row| row["engine"] == engine), "{engine}");
    }
}

#[test]
fn saved_results_are_compared_by_their_rules() {
    let row = |size: u32, engine: &str, time: u32| {
        format!(
            r#"{{"puzzle":"puzzle","rules":{{"size":{size}}},"engine":"{engine}","ns_per_board":{time},"spread":0.05}}"#
        )
    };
    let compare = |old: &str, new: &str| {
        run(&format!("echo '{old}' > a; echo '{new}' > b; douse bench --compare a b"))
    };
    let old = [row(5, "x", 100), row(5, "y", 100), row(5, "z", 100), row(6, "x", 1)].join("\n");
    let ran = compare(
        &old,
        &format!("[{}]", [row(5, "x", 50), row(5, "y", 108), row(5, "z", 300)].join(",\n")),
    );
    let verdicts = Vec::from_iter(ran.out.lines().map(|line| line.rsplit("  ").next().unwrap()));
    assert_eq!(verdicts, ["2.00x faster", "within the noise of 10%", "3.00x slower"]);
    assert!(ran.code == 0 && ran.err.starts_with("douse: only in a: size=6"), "{}", ran.err);

    // The last release saved no rules, so only its named puzzles can be told apart.
    let released = r#"{"backend":null,"boards_per_second":1,"engine":"naive","ns_per_board":1e9,"puzzle":"safe"}"#;
    let new = output("douse bench --json --duration 0 --engine naive");
    assert!(compare(released, &new).out.contains("faster"));
    for (old, cause) in [
        (&*released.replace("safe", "puzzle"), "saved no rules"),
        ("puzzle engine", "line 1"),
        ("{}", "missing field"),
        ("", "no rows"),
    ] {
        let ran = compare(old, &new);
        assert!(ran.code == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}
