//! The command, from a file to its answers, beside `wc -l` on the same file. Outside [`home`], every
//! board is solvable, and every answer is compared with that of `Solver::solve`.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use douse::internals::{Random, cases, solvable_board};
use douse::text::Settings;
use douse::{Answer, Entry, Puzzle, Report, Solver, Wiring};

use crate::{BUDGET, Result, row};

pub const DOUSE: &str = env!("CARGO_BIN_EXE_douse");

/// A file is this many different boards, repeated up to about this many bytes.
const DIFFERENT_BOARDS: usize = 4096;
const FILE_BYTES: usize = 100 << 20;

type Solved = (Entry, Answer);
type Flags = &'static [(&'static str, &'static str)];

/// Puzzles for the lane engine, each with the most times `wc -l` that it should take.
const GENERAL: [(&str, Flags, f64); 10] = [
    ("17×17", &[("size", "17")], 8.0),
    ("18×18", &[("size", "18")], 8.0),
    ("7×7 torus", &[("size", "7"), ("wrap", "true")], 8.0),
    ("Lights Out 2000", &[("preset", "lights-out-2000")], 8.0),
    ("hexagon of side 4", &[("rule", "hex"), ("size", "4")], 8.0),
    ("5×5 with holes", &[("shape", "01110/11111/11011/11111/01110")], 8.0),
    ("6×6 mod 3, `uniform`", &[("size", "6"), ("mod", "3"), ("target", "uniform")], 8.0),
    ("31×31 mod 7", &[("size", "31"), ("mod", "7")], 8.0),
    ("5×5 torus", &[("size", "5"), ("wrap", "true")], 30.0),
    ("5×5 `block`", &[("size", "5"), ("rule", "block")], 30.0),
];

/// The best time of a command that writes to `answers`. Emptying that file is no part of it.
pub fn run(command: &mut Command, answers: &Path) -> f64 {
    let begin = Instant::now();
    let mut best = Duration::MAX;
    while begin.elapsed() < BUDGET {
        command.stdout(File::create(answers).expect("the folder is writable"));
        let start = Instant::now();
        assert!(command.status().is_ok_and(|status| status.success()));
        best = best.min(start.elapsed());
    }
    best.as_secs_f64() * 1e9
}

fn wc(boards: &Path, answers: &Path) -> f64 {
    run(Command::new("wc").arg("-l").arg(boards), answers)
}

/// 10×10 Lights Out.
pub fn home(folder: &Path) -> Result<()> {
    let generate = |count: &str| {
        let path = folder.join(count);
        Command::new(DOUSE)
            .args(["generate", "--random", "--seed", "1", "--count", count])
            .stdout(File::create(&path)?)
            .status()
            .map(|_| path)
    };
    let (many, one, answers) = (generate("5000000")?, generate("1")?, folder.join("answers"));
    let floor = wc(&many, &answers);
    for (threads, work, target) in
        [("1", "5 million boards, file to answers", 0.5), ("2", "the same, on two threads", 1.0)]
    {
        let ours =
            run(Command::new(DOUSE).args(["solve", "--threads", threads]).arg(&many), &answers);
        row(work, ours, "`wc -l`", floor, target);
        assert_eq!(std::fs::read_to_string(&answers)?.lines().count(), 5_000_000);
    }
    let ours = run(Command::new(DOUSE).arg("solve").arg(&one), &answers);
    let floor = run(Command::new(DOUSE).arg("--version"), &answers);
    row("one board, start to exit", ours, "`douse --version`", floor, 0.5);
    Ok(())
}

/// Times `douse solve` on a file of `text` repeated, which has `boards` boards, and checks its output.
fn compare(
    name: &str,
    flags: &[String],
    (text, boards): (&[u8], usize),
    expected: &[u8],
    most: f64,
    folder: &Path,
) -> Result<()> {
    let (file, answers) = (folder.join("boards"), folder.join("answers"));
    let repeats = FILE_BYTES / text.len().max(expected.len());
    std::fs::write(&file, text.repeat(repeats))?;
    let floor = wc(&file, &answers);
    let ours =
        run(Command::new(DOUSE).args(["solve", "--threads", "1"]).args(flags).arg(&file), &answers);
    assert!(std::fs::read(&answers)? == expected.repeat(repeats), "{name} is wrong");
    let each = |time: f64| time / (repeats * boards) as f64;
    row(name, each(ours), "`wc -l`", each(floor), 1.0 / most);
    Ok(())
}

/// Solvable boards of a puzzle, each with the answer of `Solver::solve`, and the puzzle's flags.
fn solved(keys: Flags) -> Result<(Vec<Solved>, Vec<String>)> {
    let mut settings = Settings::new();
    let mut flags = Vec::new();
    for &(key, value) in keys {
        settings = settings.set(key, value)?;
        flags.push(format!("--{key}"));
        flags.extend((value != "true").then(|| value.to_owned()));
    }
    let puzzle = settings.puzzle()?;
    let solver = Solver::new(&puzzle)?;
    let solve = |board| {
        let answer = solver.solve(&board)?;
        Ok((Entry::new(puzzle.clone(), board), answer))
    };
    let boards = cases::boards(&puzzle).step_by(2).take(DIFFERENT_BOARDS);
    Ok((boards.map(solve).collect::<Result<_>>()?, flags))
}

fn bare(solved: &[Solved]) -> Vec<u8> {
    let board = |(entry, _): &(Entry, _)| format!("{}\n\n", entry.puzzle.display(&entry.board));
    solved.iter().map(board).collect::<String>().into()
}

fn counts(solved: &[Solved]) -> Vec<u8> {
    solved.iter().map(|(_, answer)| format!("{}\n", answer.count())).collect::<String>().into()
}

/// Other puzzles.
pub fn general(folder: &Path) -> Result<()> {
    for (name, keys, most) in GENERAL {
        let (solved, flags) = solved(keys)?;
        compare(name, &flags, (&bare(&solved), solved.len()), &counts(&solved), most, folder)?;
    }
    Ok(())
}

/// Other forms of input and output.
pub fn forms(folder: &Path) -> Result<()> {
    let puzzles: [(&str, Flags); 4] = [
        ("10×10", &[("size", "10")]),
        ("safe", &[("preset", "safe")]),
        ("Lights Out 2000", &[("preset", "lights-out-2000")]),
        ("17×17", &[("size", "17")]),
    ];
    for (name, keys) in puzzles {
        let (solved, flags) = solved(keys)?;
        let [mut answers, mut titled, mut lines] = [const { Vec::new() }; 3];
        for (number, (entry, answer)) in (1..).zip(&solved) {
            Report::new(entry, answer)?.write_json(&mut answers)?;
            writeln!(titled, "Level {number}\n{}\n", entry.puzzle.display(&entry.board))?;
            let mut level = entry.clone();
            level.name = Some(format!("level {number}"));
            level.par = answer.minimum();
            level.write_json(&mut lines)?;
        }
        let json = [&flags[..], &["--json".to_owned()]].concat();
        let counts = counts(&solved);
        for (form, flags, text, expected, most) in [
            ("`--json` out", &json, bare(&solved), &answers, 30.0),
            ("titled", &flags, titled, &counts, 20.0),
            ("JSON lines in", &flags, lines, &counts, 20.0),
        ] {
            compare(
                &format!("{name}, {form}"),
                flags,
                (&text, solved.len()),
                expected,
                most,
                folder,
            )?;
        }
    }
    Ok(())
}

/// JSON lines that each have their own wiring.
pub fn machines(folder: &Path) -> Result<()> {
    let random = &mut Random::new(1);
    let mut text = Vec::new();
    let mut expected = Vec::new();
    for _ in 0..DIFFERENT_BOARDS {
        let lamps = 6 + random.below(5);
        let count = 8 + random.below(5);
        let button = |_| {
            let first = random.below(lamps);
            (0..lamps).filter(|&lamp| lamp == first || random.below(3) == 0).collect()
        };
        let buttons: Vec<Vec<usize>> = (0..count).map(button).collect();
        let puzzle = Puzzle::builder().wiring(Wiring::new(lamps, buttons.clone())).build()?;
        let board = solvable_board(&puzzle, random);
        writeln!(text, "{}", serde_json::json!({ "buttons": buttons, "board": board.to_vec() }))?;
        writeln!(expected, "{}", Solver::new(&puzzle)?.solve(&board)?.count())?;
    }
    let name = "JSON lines, each its own wiring of about ten buttons";
    compare(name, &[], (&text, DIFFERENT_BOARDS), &expected, 120.0, folder)
}
