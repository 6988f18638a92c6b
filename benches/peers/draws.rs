//! The command on a seeded draw of everyday work, beside `wc -l` over its input and its output.
//!
//! `DOUSE_SEED` picks other draws, and `DOUSE_DRAWS` says how many.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use douse::internals::{everyday_puzzle, verify};
use douse::study::{self, Random};
use douse::{Board, Entry, Puzzle, Report, Solver, Target};

use crate::Result;
use crate::files::{DOUSE, run};

/// A file is up to this many different boards, repeated up to about this many bytes.
const DIFFERENT_CELLS: usize = 1 << 19;
const FILE_BYTES: usize = 48 << 20;
const MAX_OUTPUT: usize = 256 << 20;

const FORMS: [&str; 9] =
    ["bare", "commas", "words", "squares", "lists", "objects", "size lines", "titles", "levels"];
const OUTPUTS: [&str; 3] = ["counts", "--json", "--show"];
const TITLE_WORDS: [&str; 8] = ["The", "garden", "Warm", "up", "Spiral", "of", "stars", "Checkers"];

/// One drawn job.
struct Work {
    puzzles: Vec<Puzzle>,
    are_solvable: bool,
    form: &'static str,
    output: &'static str,
}

impl Work {
    fn draw(random: &mut Random) -> Self {
        let sides = if random.below(10) == 0 { 100..=100 } else { 4..=60 };
        let puzzle = everyday_puzzle(random, sides);
        let is_grid = !puzzle.is_list() && puzzle.rows().all(|row| row.len() == puzzle.columns());
        let suits = |form: &&str| match *form {
            "words" | "squares" => puzzle.modulus() == 2,
            "size lines" => is_grid,
            "levels" => is_grid && puzzle.modulus() <= 10,
            _ => true,
        };
        let forms: Vec<&str> = FORMS.into_iter().filter(suits).collect();
        let (form, output) = (forms[random.below(forms.len())], OUTPUTS[random.below(3)]);
        let are_solvable = random.below(2) == 0;

        let is_plain = puzzle.cells() == puzzle.places() && *puzzle.target() == Target::Value(0);
        let others = if is_grid && is_plain && random.below(3) == 0 { 7 } else { 0 };
        let resized = |_| {
            let other = settings(&puzzle)
                .set("size", &(4 + random.below(57)).to_string())
                .ok()?
                .puzzle()
                .ok()?;
            (study::analyze(&other).ok()?.solutions_per_board.log2() <= 6.0).then_some(other)
        };
        let mut puzzles: Vec<Puzzle> = (0..others).filter_map(resized).collect();
        puzzles.insert(0, puzzle);
        Self { puzzles, are_solvable, form, output }
    }

    fn name(&self) -> String {
        let puzzle = &self.puzzles[0];
        let settings = settings(puzzle);
        let size =
            if self.puzzles.len() > 1 { "mixed" } else { settings.get("size").unwrap_or("") };
        let extras = [("wrap", ", wrapped"), ("shape", ", holes"), ("target", ", free cells")];
        let extras: String = extras
            .iter()
            .filter(|(key, _)| settings.get(key).is_some())
            .map(|extra| extra.1)
            .collect();
        let (rule, boards) = (
            settings.get("rule").unwrap_or(""),
            if self.are_solvable { "solvable" } else { "random" },
        );
        format!(
            "{size} `{rule}` mod {}{extras}, `{}`; {boards}; {}; `{}`",
            puzzle.modulus(),
            puzzle.turns(),
            self.form,
            self.output
        )
    }

    /// The text of a board, and its name there.
    fn record(
        &self,
        puzzle: &Puzzle,
        board: &Board,
        random: &mut Random,
    ) -> (String, Option<String>) {
        let token = |place: usize| match (board.get(place).unwrap_or(0), self.form) {
            (_, "lists" | "objects") if !puzzle.has_cell(place) => "null".into(),
            _ if !puzzle.has_cell(place) => "_".into(),
            (value, "words") => ["false", "true"][usize::from(value)].into(),
            (value, "squares") => ["□", "■"][usize::from(value)].into(),
            (value, _) => value.to_string(),
        };
        let rows = |gap: &str, between: &str| {
            puzzle
                .rows()
                .map(|row| row.map(token).collect::<Vec<String>>().join(gap))
                .collect::<Vec<_>>()
                .join(between)
        };
        let gap = if puzzle.modulus() > 10 || self.form == "words" { " " } else { "" };
        let words = [0; 2].map(|_| TITLE_WORDS[random.below(TITLE_WORDS.len())]).join(" ");
        let name = format!("Garden {words} {}", random.below(100_000));
        let list = || {
            if puzzle.is_list() {
                format!("[{}]", rows(", ", ""))
            } else {
                format!("[[{}]]", rows(", ", "], ["))
            }
        };
        match self.form {
            "commas" => (format!("{}\n\n", rows(",", "\n")), None),
            "lists" => (format!("{}\n", list()), None),
            "objects" => (format!("{{\"name\": \"{name}\", \"board\": {}}}\n", list()), Some(name)),
            "size lines" => (
                format!("{} {}\n{}\n", puzzle.rows().len(), puzzle.columns(), rows(gap, "\n")),
                None,
            ),
            "titles" => (format!("{name}\n{}\n\n", rows(gap, "\n")), Some(name)),
            "levels" => {
                (format!("{name}a {} {}\n", random.below(200), rows("", "/")), Some(name + "a"))
            }
            _ => (format!("{}\n\n", rows(gap, "\n")), None),
        }
    }

    /// Some boards, and their answers as each gets by itself.
    fn sample(&self, random: &mut Random) -> Result<(Vec<u8>, Vec<u8>)> {
        let solvers = self.puzzles.iter().map(Solver::new).collect::<douse::Result<Vec<_>>>()?;
        let (mut input, mut output) = (Vec::new(), Vec::new());
        let mut cells = 0;
        while cells < DIFFERENT_CELLS {
            let solver = &solvers[random.below(solvers.len())];
            let puzzle = solver.puzzle();
            let board = match self.are_solvable {
                true => study::solvable_board(puzzle, random),
                false => {
                    study::random_boards(puzzle, random.word()).next().ok_or("they never end")?
                }
            };
            let answer = solver.solve(&board)?;
            if cells < DIFFERENT_CELLS / 64 {
                verify(puzzle, &board, &answer)?;
            }
            let (record, name) = self.record(puzzle, &board, random);
            let mut entry = Entry::new(puzzle.clone(), board);
            entry.name = name;
            let report = Report::new(&entry, &answer)?
                .spelled(|key, value| format!("--{key} {}", value.unwrap_or("")).trim().into());
            match self.output {
                "--json" => report.write_json(&mut output)?,
                "--show" => write!(output, "\n{report}")?,
                _ => writeln!(output, "{}", answer.count())?,
            }
            input.extend(record.bytes());
            cells += puzzle.places().max(256);
        }
        Ok((input, output))
    }

    /// Its time on one thread, over that of `wc -l`.
    fn ratio(&self, folder: &Path, random: &mut Random) -> Result<f64> {
        let (input, expected) = self.sample(random)?;
        let times = (FILE_BYTES / input.len()).min(MAX_OUTPUT / expected.len()).max(1);
        let [boards, answers, lines] = ["boards", "answers", "lines"].map(|name| folder.join(name));
        std::fs::write(&boards, input.repeat(times))?;

        let mut douse = Command::new(DOUSE);
        douse
            .args(["solve", "--threads", "1"])
            .arg(&boards)
            .args((self.output != "counts").then_some(self.output));
        let settings = settings(&self.puzzles[0]);
        for (key, value) in
            douse::text::Settings::keys().filter_map(|key| Some((key, settings.get(key)?)))
        {
            match key {
                "size" if self.puzzles.len() > 1 => &mut douse,
                "wrap" => douse.arg("--wrap"),
                _ => douse.arg(format!("--{key}={value}")),
            };
        }
        let ours = run(&mut douse, &answers);
        let printed = std::fs::read(&answers)?;
        assert!(
            expected.repeat(times).trim_ascii_start() == printed,
            "{} is answered wrongly",
            self.name()
        );
        Ok(ours / run(Command::new("wc").arg("-l").args([&boards, &answers]), &lines))
    }
}

/// The flags of a puzzle, from the JSON of a level.
fn settings(puzzle: &Puzzle) -> douse::text::Settings {
    let mut json = Vec::new();
    Entry::new(puzzle.clone(), puzzle.solved_board()).write_json(&mut json).expect("it is a board");
    let keys: serde_json::Map<_, _> = serde_json::from_slice(&json).expect("it is an object");
    let set = |settings: douse::text::Settings, (key, value): (&String, &serde_json::Value)| {
        settings.set_json(key, &value.to_string()).expect("a level has the keys of the settings")
    };
    keys.iter().filter(|(key, _)| *key != "board").fold(Default::default(), set)
}

pub fn compare(folder: &Path) -> Result<()> {
    let number =
        |name: &str, usual: u64| std::env::var(name).map_or(Ok(usual), |text| text.parse());
    let seed = number("DOUSE_SEED", 1)?;
    let mut ratios = Vec::new();
    for draw in 0..number("DOUSE_DRAWS", 40)? {
        let mut random = Random::new(seed << 32 | draw);
        let work = Work::draw(&mut random);
        let ratio = work.ratio(folder, &mut random)?;
        eprintln!("{ratio:7.1}×  {}", work.name());
        ratios.push((ratio, work.name()));
    }
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (which, index, aim) in [("median", ratios.len() / 2, 8), ("worst", ratios.len() - 1, 30)] {
        let (ratio, name) = &ratios[index];
        println!(
            "| the {which} of {} draws: {name} | | `wc -l` | | {ratio:.1}× its time (aim: {aim}×) |",
            ratios.len()
        );
    }
    Ok(())
}
