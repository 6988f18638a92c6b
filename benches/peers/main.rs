//! douse beside its peers and baselines, on the same boards and in one run. A ratio that falls short
//! of its aim says so. `cargo bench --bench peers` needs C and C++, M4RI, FFPACK, GAP, and Python with
//! OR-Tools, python-sat and PyMatching.

mod commands;
mod draws;
mod files;
mod gray;
mod locks;
mod proofs;
mod searches;
mod sparse;
mod stopping;
mod wirings;

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use douse::internals::cases::{self, plain_chase};
use douse::{Backend, Board, Control, Count, Engine, Options, Preset, Puzzle, Solver};

use crate::gray::Walk;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

type Comparison = fn(&Path) -> Result<()>;

const COMPARISONS: [(&str, Comparison); 24] = [
    ("naive", naive),
    ("m4ri", m4ri),
    ("files", files::home),
    ("draws", draws::compare),
    ("solutions", files::many_solutions),
    ("layouts", files::layouts),
    ("settings", files::long_settings),
    ("stopping", stopping::compare),
    ("check", files::check),
    ("machines", files::machines),
    ("commands", commands::compare),
    ("wirings", wirings::compare),
    ("bytes", bytes),
    ("threads", threads),
    ("walks", walks),
    ("proofs", proofs::compare),
    ("costs", proofs::costs),
    ("closest", proofs::closest),
    ("questions", files::questions),
    ("sparse", sparse::compare),
    ("searches", searches::compare),
    ("locks", locks::compare),
    ("gap", gap),
    ("giant", giant),
];
const BUDGET: Duration = Duration::from_secs(1);

/// The best time of some work, in nanoseconds.
fn time(work: impl FnMut()) -> f64 {
    cases::time(BUDGET, work).as_secs_f64() * 1e9
}

/// The nanoseconds a board of a listed case, and its checked answers.
fn case(name: &str) -> Result<(f64, Vec<Count>)> {
    let case =
        cases::find(&format!("{name}/{}", Backend::best())).or_else(|_| cases::find(name))?;
    let mut job = case.prepare()?;
    let nanoseconds = time(|| job.run()) / case.boards as f64;
    assert!(job.is_correct(), "{name} gave a wrong answer");
    Ok((nanoseconds, job.counts().to_vec()))
}

/// Prints how douse compares with a peer. It should be at least `target` times as fast.
fn row(work: &str, ours: f64, peer: &str, theirs: f64, target: f64) {
    let in_words = |speed: f64| {
        let (times, what) = if speed < 1.0 { (1.0 / speed, "its time") } else { (speed, "faster") };
        format!("{times:.*}× {what}", usize::from(times < 10.0))
    };
    let ratio = in_words(theirs / ours);
    let missed = if theirs / ours < target {
        format!(" (aim: {})", in_words(target))
    } else {
        String::new()
    };
    let (ours, theirs) = (cases::show_time(ours), cases::show_time(theirs));
    println!("| {work} | {ours} | {peer} | {theirs} | {ratio}{missed} |");
}

/// Builds one of the C programs beside this file.
fn compile(name: &str, folder: &Path) -> Result<PathBuf> {
    let source = format!("{}/benches/peers/{name}.c", env!("CARGO_MANIFEST_DIR"));
    let program = folder.join(name);
    let flags = ["-O3", "-march=native", &source, "-lm4ri", "-lm", "-o"];
    pipe(Command::new("cc").args(flags).arg(&program), b"")?;
    Ok(program)
}

fn pipe(command: &mut Command, input: &[u8]) -> Result<String> {
    let name = command.get_program().display().to_string();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("{name}: {error}"))?;
    child.stdin.take().ok_or("no pipe")?.write_all(input)?;
    let output = child.wait_with_output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{name} failed").into())
    }
}

fn naive(_: &Path) -> Result<()> {
    let (lights, counts) = case("lights-10x10/naive")?;
    let (sweep, swept) = case("lights-10x10/sweep")?;
    assert_eq!(counts, swept[..counts.len()]);
    row("10×10 sweep", sweep, "naive", lights, 700.0);
    row("10×10 sliced sweep", case("lights-10x10/sliced")?.0, "naive", lights, 2000.0);
    let safe = case("safe/naive")?.0;
    row("safe sweep", case("safe/sweep")?.0, "naive", safe, 50.0);
    row("safe batch", case("safe/batch")?.0, "naive", safe, 100_000.0);
    Ok(())
}

fn m4ri(folder: &Path) -> Result<()> {
    let program = compile("m4ri", folder)?;
    let puzzle = Puzzle::lights(10, 10)?;
    let text =
        cases::text(&puzzle, &cases::boards(&puzzle).take(cases::BATCH).collect::<Vec<_>>())?;
    let (output, (ours, counts)) =
        (pipe(&mut Command::new(program), &text)?, case("lights-10x10/batch")?);
    let mut lines = output.lines();
    let theirs = lines.next().ok_or("no output")?.parse()?;
    assert!(lines.eq(counts.iter().map(Count::to_string)), "M4RI disagrees");
    row("10×10 batch, packed", ours, "M4RI", theirs, 60.0);
    Ok(())
}

/// From a byte a cell to the counts: a million boards against reading them, and a few against single calls.
fn bytes(_: &Path) -> Result<()> {
    const MILLION: usize = 1 << 20;
    for (name, puzzle) in
        [("10×10", Puzzle::lights(10, 10)?), ("safe", Puzzle::preset(Preset::Safe))]
    {
        let (solver, places) = (Solver::new(&puzzle)?, puzzle.places());
        let boards: Vec<Board> = cases::boards(&puzzle).take(cases::BATCH).collect();
        let bytes =
            boards.iter().flat_map(Board::iter).collect::<Vec<u8>>().repeat(MILLION / boards.len());
        let together = |count: usize, slots: usize| {
            let (mut counts, mut presses) = (vec![Count::default(); count], vec![0; count * slots]);
            let (bytes, control) = (&bytes[..count * places], Control::new());
            let nanoseconds = time(|| {
                solver
                    .solve_each(bytes, &mut counts, &mut presses, &control)
                    .expect("they are valid")
            });
            let alone = |board| solver.solve(board).expect("it is valid").count();
            assert!(boards.iter().zip(counts).all(|(board, count)| alone(board) == count));
            nanoseconds / count as f64
        };
        let singly = |count: usize, has_presses: bool| {
            let solve = |cells: &[u8]| {
                let answer = solver.solve(&cells.into()).expect("it is valid");
                black_box(
                    answer.solution().filter(|_| has_presses).map(|found| found.presses().to_vec()),
                );
            };
            time(|| bytes[..count * places].chunks(places).for_each(solve)) / count as f64
        };

        // No byte is 255, so this reads them all, with vectors that are chosen at run time.
        let reading = time(|| _ = black_box(memchr::memchr(u8::MAX, &bytes))) / MILLION as f64;
        row(
            &format!("{name}, a million from bytes"),
            together(MILLION, 0),
            "reading them",
            reading,
            1.0 / 1.5,
        );
        for count in [1, 16, 64] {
            row(
                &format!("{name}, {count} from bytes"),
                together(count, 0),
                "single calls",
                singly(count, false),
                1.0,
            );
        }
        let with_presses = together(cases::BATCH, puzzle.slots());
        row(
            &format!("{name}, with presses"),
            with_presses,
            "single calls",
            singly(cases::BATCH, true),
            10.0,
        );
    }
    Ok(())
}

fn threads(_: &Path) -> Result<()> {
    let puzzle = Puzzle::lights(10, 10)?;
    let solver = Solver::with_options(&puzzle, &Options::new().engine(Engine::Sweep))?;
    let batch = cases::batch(&puzzle, &cases::boards(&puzzle).take(100_000).collect::<Vec<_>>())?;
    let mut counts = vec![Count::default(); batch.len()];
    let mut sweep = || {
        time(|| solver.solve_batch(&batch, &mut counts).expect("the batch is valid"))
            / batch.len() as f64
    };
    // Taking turns gives both the same chance of a quiet machine.
    let (pool, mut one, mut two) =
        (rayon::ThreadPoolBuilder::new().num_threads(2).build()?, f64::MAX, f64::MAX);
    for _ in 0..3 {
        (one, two) = (one.min(sweep()), two.min(pool.install(&mut sweep)));
    }
    row("10×10 sweep, on two threads", two, "one thread", one, 1.7);
    Ok(())
}

fn walks(_: &Path) -> Result<()> {
    // Every board is solvable here, so that each one costs douse a search.
    let puzzle = Puzzle::preset(Preset::AlienTiles);
    let boards: Vec<Board> = cases::boards(&puzzle).step_by(2).take(cases::BATCH).collect();
    let (batch, walk) = (cases::batch(&puzzle, &boards)?, Walk::<2, 2>::new(&puzzle, &boards)?);
    let (mut counts, mut minima) = (vec![Count::default(); boards.len()], Vec::new());
    let ours = time(|| {
        Solver::new(&puzzle)
            .and_then(|solver| solver.solve_batch(&batch, &mut counts))
            .expect("the batch is valid")
    });
    let theirs = time(|| {
        minima =
            walk.starts.iter().map(|&start| Some(walk.least(start, walk.solutions()))).collect()
    });
    assert!(counts.iter().map(|count| count.minimum()).eq(minima));
    row(
        "Alien Tiles batch",
        ours / boards.len() as f64,
        "Gray-code walk",
        theirs / boards.len() as f64,
        5.0,
    );

    let puzzle = Puzzle::lights(39, 39)?;
    let (walk, slice) = (Walk::<24, 1>::new(&puzzle, &[puzzle.all_on()])?, 1 << 24);
    let theirs = time(|| _ = black_box(walk.least(walk.starts[0], slice)))
        * (walk.solutions() / slice) as f64;
    row(
        "all-on 39",
        case("all-on-39/direct")?.0,
        "Gray-code walk, scaled up from 2^24 of its 2^32 steps",
        theirs,
        1000.0,
    );
    Ok(())
}

fn gap(_: &Path) -> Result<()> {
    let script = "n := 30;; F := GF(2);; cells := [0..n*n-1];; best := infinity;;
        near := function(a, b)
          if AbsInt(QuoInt(a, n) - QuoInt(b, n)) + AbsInt(a mod n - b mod n) <= 1 then return One(F); fi;
          return Zero(F);
        end;;
        for i in [1..5] do
          A := ImmutableMatrix(F, List(cells, a -> List(cells, b -> near(a, b))));;
          on := ImmutableVector(F, List(cells, a -> One(F)));;
          start := NanosecondsSinceEpoch();;
          weights := DistancesDistributionMatFFEVecFFE(NullspaceMat(A), F, SolutionMat(A, on));;
          best := Minimum(best, NanosecondsSinceEpoch() - start);;
        od;;
        Print(PositionNonZero(weights) - 1, \" \", best, \"\\n\");; QUIT;";
    let (output, (ours, counts)) = (
        pipe(Command::new("gap").args(["-q", "-A"]), script.as_bytes())?,
        case("all-on-30/direct")?,
    );
    let (minimum, theirs) =
        output.lines().last().and_then(|line| line.split_once(' ')).ok_or("no output")?;
    assert_eq!(minimum, counts[0].to_string(), "GAP disagrees");
    row("all-on 30", ours, "GAP", theirs.parse()?, 30.0);
    Ok(())
}

fn giant(_: &Path) -> Result<()> {
    let puzzle = Puzzle::lights(100_000, 100_000)?;
    let solve = || Solver::new(&puzzle)?.solve(&puzzle.all_on());
    let ours =
        time(|| assert_eq!(solve().ok().and_then(|answer| answer.minimum()), Some(5_000_137_744)));
    row(
        "all-on 100,000",
        ours,
        "one plain SIMD chase",
        time(|| _ = black_box(plain_chase(100_000))),
        0.125,
    );
    Ok(())
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (folder, mut missing) = (tempfile::tempdir()?, Vec::new());
    println!(
        "Backend: {}\n\n| work | douse | against | its time | ratio |\n|---|---|---|---|---|",
        Backend::best()
    );
    // Cargo passes `--bench`; any other argument picks comparisons by name.
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    for (name, compare) in COMPARISONS {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        missing.extend(compare(folder.path()).err().map(|error| error.to_string()));
    }
    if missing.is_empty() {
        Ok(())
    } else {
        Err(format!("some peers did not run: {}", missing.join("; ")).into())
    }
}
