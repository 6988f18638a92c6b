//! Right answers from outside the project. They are not bundled, so these tests run only when asked:
//!
//! ```sh
//! DOUSE_DATA=/path/to/data cargo test --test outside -- --ignored
//! ```
#![cfg(unix)]

#[expect(dead_code)]
#[path = "command/run.rs"]
mod run;

use std::path::PathBuf;

use douse::internals::verify;
use douse::text::{Reader, Settings};
use douse::{Puzzle, Solver, study};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOUSE_DATA").expect("DOUSE_DATA names the data folder"))
        .join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(data(path)).unwrap()
}

fn sequence(name: &str) -> Vec<(usize, u64)> {
    let term = |line: &str| {
        line.split_once(' ').map(|(n, value)| (n.parse().unwrap(), value.parse().unwrap()))
    };
    read(&format!("oeis/{name}.txt")).lines().map(|line| term(line).unwrap()).collect()
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn level_packs_and_flip_games() {
    for engine in ["direct", "sweep", "sliced", "naive"] {
        let ran = run::run_in(
            &data("levels"),
            &format!("douse solve --check --engine {engine} haiku_4x4.txt tiger_5x5_1050.txt"),
        );
        assert!(
            ran.code == 0 && ran.out.ends_with("3062 levels: all sound\n"),
            "{}{}",
            ran.out,
            ran.err
        );
    }
    let pars: String = read("flip/games.txt")
        .lines()
        .map(|line| format!("{}\n", line.split(' ').next().unwrap()))
        .collect();
    assert_eq!(run::run_in(&data("flip"), "cut -d' ' -f2 games.txt | douse solve").out, pars);
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn reported_puzzles() {
    let (reports, answers) = (read("reports.jsonl"), read("reports.answers"));
    let solve = |entry: douse::Result<douse::text::Entry>| {
        let entry = entry.unwrap();
        let answer = Solver::new(&entry.puzzle).unwrap().solve(&entry.board).unwrap();
        assert_eq!(verify(&entry.puzzle, &entry.board, &answer), Ok(()));
        answer.count().to_string()
    };
    assert_eq!(
        Reader::new(reports.as_bytes(), &Settings::new()).unwrap().map(solve).collect::<Vec<_>>(),
        answers.lines().map(|line| line.split_once(' ').unwrap().1).collect::<Vec<_>>()
    );
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn judges_samples() {
    let names = std::fs::read_dir(data("judges"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let samples: Vec<String> =
        names.filter_map(|name| Some(name.strip_suffix(".in")?.to_owned())).collect();
    assert!(samples.len() >= 11);
    for sample in samples {
        let ran = run::run_in(
            &data("judges"),
            &format!("douse judge {} < {sample}.in", sample.split('.').next().unwrap()),
        );
        assert_eq!(ran.out, read(&format!("judges/{sample}.out")), "{sample}");
    }
    let script =
        "douse solve boj-14939.1.in; douse solve --preset safe boj-24778.1.in boj-24778.2.in";
    assert_eq!(run::run_in(&data("judges"), script).out, "4\n4\n-1\n");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn typed_boards() {
    for line in read("typed/answers.txt").lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let flags: String = words[2..].iter().map(|flag| format!(" '{flag}'")).collect();
        let ran = run::run_in(&data("typed"), &format!("douse solve {}{flags}", words[0]));
        match words[1].strip_prefix('!') {
            Some(cause) => assert!(ran.code == 2 && ran.err.contains(cause), "{line}: {}", ran.err),
            None => assert_eq!(ran.out.trim(), words[1], "{line}: {}", ran.err),
        }
    }
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn published_sequences() {
    for (side, minimum) in sequence("A075464") {
        let puzzle = Puzzle::lights(side, side).unwrap();
        let answer = Solver::new(&puzzle).unwrap().solve(&puzzle.all_on()).unwrap();
        assert_eq!(
            (answer.minimum(), verify(&puzzle, &puzzle.all_on(), &answer)),
            (Some(minimum), Ok(())),
            "{side}"
        );
    }
    for (name, wrap) in [("A159257", false), ("A165738", true)] {
        for (side, nullity) in sequence(name) {
            let puzzle = Puzzle::builder().size(side).wrap(wrap).build().unwrap();
            assert_eq!(study::analyze(&puzzle).unwrap().nullity, Some(nullity), "{name}({side})");
        }
    }
    let counts =
        study::distribution(&Solver::new(&Puzzle::lights(5, 5).unwrap()).unwrap()).unwrap().counts;
    assert_eq!(counts.into_iter().enumerate().collect::<Vec<_>>(), sequence("A079873"));
}

/// Runs the commands of a file of cases. A time limit is lifted, since a test is never timed.
fn cases_hold(file: &str) {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("input");
    for case in read(&format!("cases/{file}.jsonl")).lines().map(run::json) {
        let name = case["name"].as_str().unwrap();
        let mut args: Vec<&str> =
            case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()).collect();
        if let Some(at) = args.iter().position(|&arg| arg == "--time-limit") {
            args[at + 1] = "0";
        }
        std::fs::write(&input, case["in"].as_str().unwrap()).unwrap();
        let ran = std::process::Command::new(env!("CARGO_BIN_EXE_douse"))
            .args(args)
            .stdin(std::fs::File::open(&input).unwrap())
            .output()
            .unwrap();
        let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let is_refused = ran.status.code() == Some(2);
        if let Some(says) =
            case["says"].as_str().filter(|_| is_refused || case["or_refusal"] != true)
        {
            assert!(err.contains(says), "{name}: {err}");
        }
        if case["or_refusal"] == true && is_refused {
            assert!(err.starts_with("douse: "), "{name}: {err}");
            continue;
        }
        assert_eq!(
            ran.status.code(),
            Some(case["exit"].as_i64().unwrap_or(0) as i32),
            "{name}: {err}"
        );
        let lines = serde_json::Value::from(out.lines().collect::<Vec<_>>());
        assert!(case["out"].is_null() || case["out"] == lines, "{name}: {out}");
    }
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn typed_cases() {
    cases_hold("typed");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn reading_cases() {
    cases_hold("readings");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn meaning_cases() {
    cases_hold("meanings");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn locks_with_stops() {
    cases_hold("stops");
    let runs = |answer: &serde_json::Value| answer["moves"].as_array().map(Vec::len);
    for case in
        read("cases/stops.jsonl").lines().map(run::json).filter(|case| case.get("runs").is_some())
    {
        let args = case["args"]
            .as_array()
            .unwrap()
            .iter()
            .map(|arg| format!("'{}' ", arg.as_str().unwrap()));
        let answer = run::json(&run::output(&format!("douse {} --json", String::from_iter(args))));
        assert_eq!(case["runs"], serde_json::json!(runs(&answer)), "{case}");
    }
    for lock in read("locks.jsonl").lines().map(run::json) {
        let solve = |turns: &str| {
            let (matrix, board) = (&lock["matrix"], &lock["board"]);
            run::json(&run::output(&format!(
                "douse solve --preset plates --turns {turns} --matrix {matrix} --board {board} --json"
            )))
        };
        let (both, any) = (solve("both"), solve("any"));
        assert_eq!((&both["count"], &any["count"]), (&lock["both"], &lock["any"]), "{lock}");
        assert_eq!(lock["runs"], runs(&both).unwrap(), "{lock}");
    }
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn game_cases() {
    cases_hold("games");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn proof_cases() {
    cases_hold("proofs");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn cost_cases() {
    cases_hold("costs");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn narrow_cases() {
    cases_hold("narrow");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn contest_cases() {
    cases_hold("contests");
}

#[test]
#[ignore = "needs DOUSE_DATA"]
fn plain_cases() {
    cases_hold("plain");
}
