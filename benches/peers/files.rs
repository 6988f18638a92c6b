//! The command, from a file to its answers, beside `wc -l` on the same file.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use douse::Solver;
use douse::internals::cases;
use douse::text::Settings;

use crate::{Result, row, time};

const DOUSE: &str = env!("CARGO_BIN_EXE_douse");

/// A file is this many different boards, repeated up to about this many bytes.
const DIFFERENT_BOARDS: usize = 4096;
const FILE_BYTES: usize = 100 << 20;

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

/// The best time of a command that writes to `answers`.
fn run(command: &mut Command, answers: &Path) -> f64 {
    time(|| {
        let out = File::create(answers).expect("the folder is writable");
        assert!(command.stdout(out).status().is_ok_and(|status| status.success()));
    })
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

/// Other puzzles. Every board is solvable, and every answer is compared with `Solver::solve`.
pub fn general(folder: &Path) -> Result<()> {
    let (file, answers) = (folder.join("boards"), folder.join("answers"));
    for (name, flags, most) in GENERAL {
        let (mut settings, mut command) = (Settings::new(), Command::new(DOUSE));
        command.args(["solve", "--threads", "1"]).arg(&file);
        for &(key, value) in flags {
            settings = settings.set(key, value)?;
            command.arg(format!("--{key}")).args((value != "true").then_some(value));
        }
        let puzzle = settings.puzzle()?;
        let solver = Solver::new(&puzzle)?;
        let boards: Vec<_> = cases::boards(&puzzle).step_by(2).take(DIFFERENT_BOARDS).collect();
        let mut expected = String::new();
        for board in &boards {
            let minimum = solver.solve(board)?.minimum().ok_or("a board has no minimum")?;
            expected += &format!("{minimum}\n");
        }
        let text = cases::text(&puzzle, &boards)?;
        let repeats = FILE_BYTES / text.len();
        std::fs::write(&file, text.repeat(repeats))?;

        let each = |time: f64| time / (repeats * boards.len()) as f64;
        let (floor, ours) = (wc(&file, &answers), run(&mut command, &answers));
        assert!(std::fs::read_to_string(&answers)? == expected.repeat(repeats), "{name} is wrong");
        row(&format!("{name}, file to answers"), each(ours), "`wc -l`", each(floor), 1.0 / most);
    }
    Ok(())
}
