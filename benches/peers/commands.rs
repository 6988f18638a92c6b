//! `douse generate` beside `wc -l` on its output, and `douse judge` beside `wc -l` on its input and its
//! output together.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use douse::study::{Random, random_boards};
use douse::text::{Reader, Settings};

use crate::{BUDGET, Result, row};

const DOUSE: &str = env!("CARGO_BIN_EXE_douse");

const GENERATED: usize = 500_000;
/// A judge's input is this many different cases, repeated up to about this many bytes.
const DIFFERENT_CASES: usize = 4096;
const FILE_BYTES: usize = 50 << 20;

const HOLES: &str = "0111111110/1111111111/1111111111/1111111111/1111001111/\
                     1111001111/1111111111/1111111111/1111111111/0111111110";

/// The best time of a command that writes to `output`. Emptying that file is no part of it.
fn run(command: &mut Command, output: &Path) -> Result<f64> {
    let begin = Instant::now();
    let mut best = Duration::MAX;
    while begin.elapsed() < BUDGET {
        command.stdout(File::create(output)?);
        let start = Instant::now();
        assert!(command.status()?.success());
        best = best.min(start.elapsed());
    }
    Ok(best.as_secs_f64() * 1e9)
}

fn wc(files: &[&Path], folder: &Path) -> Result<f64> {
    run(Command::new("wc").arg("-l").args(files), &folder.join("lines"))
}

pub fn compare(folder: &Path) -> Result<()> {
    generate("", ("size", "10"), false, folder)?;
    generate(", `--json`", ("size", "10"), true, folder)?;
    generate(" mod 3", ("mod", "3"), false, folder)?;
    generate(" mod 200", ("mod", "200"), false, folder)?;
    generate(" in words, `--json`", ("states", "red,green,blue"), true, folder)?;
    generate(" with holes", ("shape", HOLES), false, folder)?;

    judge("flipfive", folder, |random, _| grid(random, [3, 3], [".", "*"], ""))?;
    judge("uva-10309", folder, |random, number| {
        format!("case_{number}\n{}", grid(random, [10, 10], ["#", "O"], ""))
    })?;
    judge("poj-1222", folder, |random, _| grid(random, [5, 6], ["0", "1"], " "))?;
    judge("poj-1681", folder, |random, _| {
        let side = 1 + random.below(15);
        format!("{side}\n{}", grid(random, [side; 2], ["y", "w"], ""))
    })?;
    judge("aoc-2025-10", folder, |random, _| machine(random))
}

/// Times random 10×10 boards with a setting, and reads the first ones back.
fn generate(name: &str, (key, value): (&str, &str), json: bool, folder: &Path) -> Result<()> {
    let output = folder.join("boards");
    let mut command = Command::new(DOUSE);
    command.args(["generate", "--random", "--seed", "1", "--count", &GENERATED.to_string()]);
    command.args([&format!("--{key}"), value]).args(json.then_some("--json"));
    let (ours, floor) = (run(&mut command, &output)?, wc(&[&output], folder)?);

    let settings = Settings::new().set("size", "10")?.set(key, value)?;
    let boards = random_boards(&settings.puzzle()?, 1).take(DIFFERENT_CASES);
    for (entry, board) in Reader::new(File::open(&output)?, &settings)?.zip(boards) {
        assert_eq!(entry?.board, board);
    }
    let each = |time: f64| time / GENERATED as f64;
    row(&format!("`generate --random`, 10×10{name}"), each(ours), "`wc -l`", each(floor), 0.1);
    Ok(())
}

/// Times a judge. Its first answers are checked against `--engine direct`, which takes a case at a time.
fn judge(name: &str, folder: &Path, case: impl Fn(&mut Random, usize) -> String) -> Result<()> {
    let (input, output) = (folder.join("cases"), folder.join("answers"));
    let random = &mut Random::new(1);
    let cases: String = (0..DIFFERENT_CASES).map(|number| case(random, number)).collect();
    let write = |repeats: usize| {
        let is_counted = !["uva-10309", "aoc-2025-10"].contains(&name);
        let count = is_counted.then(|| format!("{}\n", repeats * DIFFERENT_CASES));
        std::fs::write(&input, count.unwrap_or_default() + &cases.repeat(repeats))
    };
    let mut command = Command::new(DOUSE);
    command.args(["judge", "--threads", "1", name]).arg(&input);

    write(1)?;
    let singly = Command::new(DOUSE).args(command.get_args()).arg("--engine=direct").output()?;
    assert!(singly.status.success() && singly == command.output()?, "{name} is wrong");

    let repeats = FILE_BYTES / cases.len();
    write(repeats)?;
    let (ours, floor) = (run(&mut command, &output)?, wc(&[&input, &output], folder)?);
    let each = |time: f64| time / (repeats * DIFFERENT_CASES) as f64;
    row(&format!("`judge {name}`"), each(ours), "`wc -l`", each(floor), 1.0 / 30.0);
    Ok(())
}

fn grid(random: &mut Random, [rows, cols]: [usize; 2], symbols: [&str; 2], gap: &str) -> String {
    let row = |_| (0..cols).map(|_| symbols[random.below(2)]).collect::<Vec<_>>().join(gap) + "\n";
    (0..rows).map(row).collect()
}

/// A solvable machine of 4 to 10 lights, with about as many buttons.
fn machine(random: &mut Random) -> String {
    let list =
        |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let lights = 4 + random.below(7);
    let mut counters = vec![0; lights];
    let mut buttons = String::new();
    for _ in 0..lights - 2 + random.below(6) {
        let (first, times) = (random.below(lights), random.below(30));
        let button: Vec<_> =
            (0..lights).filter(|&light| light == first || random.below(5) < 2).collect();
        button.iter().for_each(|&light| counters[light] += times);
        buttons += &format!("({}) ", list(&button));
    }
    let lit: String = counters.iter().map(|counter| ['.', '#'][counter % 2]).collect();
    format!("[{lit}] {buttons}{{{}}}\n", list(&counters))
}
