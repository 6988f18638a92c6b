//! The command, from a file to its answers, beside `wc -l` on the same file. Outside [`home`], every
//! answer is compared with that for the board by itself.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use douse::internals::{Random, cases, solvable_board};
use douse::text::Settings;
use douse::{Answer, Control, Entry, Puzzle, Report, Solver, Wiring, study};

use crate::{BUDGET, Result, row};

pub const DOUSE: &str = env!("CARGO_BIN_EXE_douse");

/// A file is this many different boards, repeated up to about this many bytes.
const DIFFERENT_BOARDS: usize = 4096;
const FILE_BYTES: usize = 32 << 20;

type Solved = (Entry, Answer);
type Flags = &'static [(&'static str, &'static str)];

/// Puzzles with thousands of solutions a board, and whether they are answered in JSON.
const MANY_SOLUTIONS: [(&str, Flags, bool); 3] = [
    ("29×29, with 1,024 solutions a board", &[("size", "29")], false),
    ("15×15 torus, with 4,096", &[("size", "15"), ("wrap", "true")], false),
    ("Alien Tiles, with 4,096, and `--json`", &[("preset", "alien-tiles")], true),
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

/// Small boards with costs, and the closest boards of random ones.
pub fn questions(folder: &Path) -> Result<()> {
    let random = &mut Random::new(1);
    let (five, nine, safe) = (("size", "5"), ("size", "9"), ("preset", "safe"));
    for (name, (key, value), dearest, closest) in [
        ("5×5, costs to 9", five, 9, false),
        ("5×5, costs to 10^9", five, 1_000_000_000, false),
        ("10×10, costs to 9", ("size", "10"), 9, false),
        ("the safe, costs to 9", safe, 9, false),
        ("5×5, `--closest`", five, 0, true),
        ("5×5, `--closest`, costs to 9", five, 9, true),
        ("the safe, `--closest`", safe, 0, true),
        ("9×9, `--closest`", nine, 0, true),
    ] {
        let mut settings = Settings::new().set(key, value)?;
        let mut flags = vec![format!("--{key}={value}")];
        flags.extend(closest.then(|| "--closest".into()));
        if dearest > 0 {
            let costs =
                (0..settings.puzzle()?.slots()).map(|_| (1 + random.below(dearest)).to_string());
            let costs = costs.collect::<Vec<_>>().join(",");
            settings = settings.set("costs", &costs)?;
            flags.push(format!("--costs={costs}"));
        }
        let puzzle = settings.puzzle()?;
        let (solver, mut solved, mut expected) = (Solver::new(&puzzle)?, Vec::new(), Vec::new());
        for board in study::random_boards(&puzzle, 1).take(DIFFERENT_BOARDS) {
            let board = if closest { board } else { solvable_board(&puzzle, random) };
            let answer = if closest {
                solver.closest(&board, &Control::new())
            } else {
                solver.solve(&board)
            }?;
            let entry = Entry::new(puzzle.clone(), board);
            writeln!(expected, "{}", Report::new(&entry, &answer)?.line())?;
            solved.push((entry, answer));
        }
        compare(name, &flags, (&bare(&solved), solved.len()), &expected, f64::INFINITY, folder)?;
    }
    Ok(())
}

/// Boards among comments, in Markdown tables, and padded into columns.
pub fn layouts(folder: &Path) -> Result<()> {
    type Record = fn(usize, &[Vec<u8>]) -> String;
    fn lines(rows: &[Vec<u8>], line: impl Fn(Vec<String>) -> String, width: usize) -> String {
        let cells = |row: &Vec<u8>| row.iter().map(|cell| format!("{cell:width$}")).collect();
        rows.iter().map(|row| line(cells(row)) + "\n").collect()
    }
    let comment: Record = |number, rows| {
        let rows = lines(rows, |cells| cells.concat(), 1);
        format!("# board {number}/4096, seed={}\n{rows}\n", number * 7919)
    };
    let markdown: Record = |_, rows| {
        let header: String =
            ('A'..).take(rows[0].len()).map(|label| format!("| {label} ")).collect();
        let body = lines(rows, |cells| format!("| {} |", cells.join(" | ")), 1);
        format!("{header}|\n|{}\n{body}\n", "---|".repeat(rows[0].len()))
    };
    let padded: Record = |_, rows| lines(rows, |cells| cells.concat(), 4) + "\n";
    let layouts: [(&str, Flags, Record); 5] = [
        ("5×5, a different comment above each", &[("size", "5")], comment),
        ("10×10, a different comment above each", &[("size", "10")], comment),
        ("10×10 in Markdown tables", &[("size", "10")], markdown),
        ("6×6 mod 12, padded into columns", &[("size", "6"), ("mod", "12")], padded),
        ("10×10 mod 101, padded into columns", &[("size", "10"), ("mod", "101")], padded),
    ];
    for (name, keys, record) in layouts {
        let (solved, flags) = solved(keys)?;
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (number, (Entry { puzzle, board, .. }, answer)) in solved.iter().enumerate() {
            let cells = board.to_vec();
            text += &record(number, &Vec::from_iter(puzzle.rows().map(|row| cells[row].to_vec())));
            writeln!(expected, "{}", answer.count())?;
        }
        // The size is left for the boards to show.
        compare(name, &flags[2..], (text.as_bytes(), solved.len()), &expected, 25.0, folder)?;
    }
    Ok(())
}

/// Settings that are long: dense matrices as CSV, and many keys to ignore.
pub fn long_settings(folder: &Path) -> Result<()> {
    let random = &mut Random::new(1);
    let (file, answers) = (folder.join("setting"), folder.join("answers"));
    for (key, side) in [("matrix", 3000), ("matrix", 4096), ("equations", 4096)] {
        let mut line =
            |_| Vec::from_iter((0..side).map(|_| ["0", "1"][random.below(2)])).join(",") + "\n";
        std::fs::write(&file, (0..side).map(&mut line).collect::<String>())?;
        let mut douse = Command::new(DOUSE);
        douse.args(["solve", "--threads", "1", "--any", "--board", &"0".repeat(side)]);
        let ours = run(douse.arg(format!("--{key}=@{}", file.display())), &answers);
        let name = format!("`--{key}` of {side} buttons mod 2, as CSV, to an answer");
        row(&name, ours, "`wc -l`", wc(&file, &answers), 1.0 / 25.0);
    }
    let [few, many] = [3000, 30_000].map(|count| {
        let keys = Vec::from_iter((0..count).map(|number| format!("key{number}")));
        let members: String = keys.iter().map(|key| format!("\"{key}\": 1, ")).collect();
        let object = format!("{{{members}\"ignore-keys\": {keys:?}, \"board\": \"11/10\"}}\n");
        std::fs::write(&file, object)
            .map(|()| run(Command::new(DOUSE).arg("solve").arg(&file), &answers))
    });
    row("30,000 ignored JSON keys", many?, "3,000 of them", few?, 0.1);
    Ok(())
}

/// Puzzles past those that are [drawn](crate::draws).
pub fn many_solutions(folder: &Path) -> Result<()> {
    for (name, keys, is_json) in MANY_SOLUTIONS {
        let (solved, mut flags) = solved(keys)?;
        let mut expected = Vec::new();
        for (entry, answer) in &solved {
            match is_json {
                true => Report::new(entry, answer)?.write_json(&mut expected)?,
                false => writeln!(expected, "{}", answer.count())?,
            }
        }
        flags.extend(is_json.then(|| "--json".into()));
        compare(name, &flags, (&bare(&solved), solved.len()), &expected, f64::MAX, folder)?;
    }
    Ok(())
}

/// A pack of levels that are all different, and all sound.
pub fn check(folder: &Path) -> Result<()> {
    const LEVELS: usize = 200_000;
    let puzzle = Puzzle::lights(7, 7)?;
    let solver = Solver::new(&puzzle)?;
    let mut text = Vec::new();
    for (number, board) in douse::study::random_boards(&puzzle, 1).take(LEVELS).enumerate() {
        let rows = puzzle.display(&board).to_string().replace('\n', "/");
        writeln!(text, "level{number} {} {rows}", solver.solve(&board)?.count())?;
    }
    let (file, answers) = (folder.join("pack"), folder.join("answers"));
    std::fs::write(&file, text)?;
    let floor = wc(&file, &answers);
    let ours =
        run(Command::new(DOUSE).args(["solve", "--threads", "1", "--check"]).arg(&file), &answers);
    assert!(std::fs::read_to_string(&answers)?.ends_with("levels: all sound\n"));
    row("`--check` on 7×7 levels", ours / LEVELS as f64, "`wc -l`", floor / LEVELS as f64, 0.0);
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
