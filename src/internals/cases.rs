//! The one list of benchmark cases, for criterion, callgrind, the profiler and `douse bench`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::verify::verify;
use crate::general::problem::{Class, Problem};
use crate::general::reduce::Chaser;
use crate::model::fail;
use crate::model::random::Random;
use crate::simd::{Cpu, dispatch};
use crate::stream::gather::Kind;
use crate::study::solvable_board;
use crate::text::{Reader, Settings};
use crate::{
    Backend, Batch, Board, Control, Count, Engine, Options, Preset, Puzzle, Result, Solver, study,
};

/// Boards in a batch: small enough for the cache, and large enough to hide the call.
pub const BATCH: usize = 4096;

/// What a case times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// A batch on a prepared solver.
    Batch(Engine),
    /// `Solver::solve_each`, from a byte a cell.
    FromBytes,
    /// A call of `Solver::solve` for each board.
    OneByOne,
    /// A record template, from text to a batch.
    Parse,
    /// The parser alone.
    ParseForgiving,
    /// Preparing the solver, and then a batch.
    PrepareAndBatch,
    /// Preparing the solver, and then the all-on board, whose published minimum this is.
    AllOn(u64),
}

impl Work {
    /// The engine that solves its boards.
    pub fn engine(self) -> Engine {
        if let Self::Batch(engine) = self { engine } else { Engine::Direct }
    }

    /// Whether it reads boards, and solves none.
    pub fn is_parse(self) -> bool {
        matches!(self, Self::Parse | Self::ParseForgiving)
    }
}

/// A puzzle, some work on it, and a backend.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name of the puzzle.
    #[doc(hidden)]
    pub group: String,
    pub(super) puzzle: Puzzle,
    pub(super) work: Work,
    /// `None` if the work uses no SIMD.
    pub(super) backend: Option<Backend>,
    /// The boards that one run handles.
    #[doc(hidden)]
    pub boards: usize,
}

/// The standard cases that this CPU can run.
pub fn standard() -> Vec<Case> {
    let lights = |side: usize| Puzzle::lights(side, side).expect("the side is within the limit");
    let mut cases = for_puzzle("lights-10x10", &lights(10), BATCH);
    cases.extend(for_puzzle("safe", &Puzzle::preset(Preset::Safe), BATCH));
    let searches = [
        ("alien-tiles", Puzzle::preset(Preset::AlienTiles), Work::PrepareAndBatch, BATCH),
        ("all-on-30", lights(30), Work::AllOn(376), 1),
        ("all-on-39", lights(39), Work::AllOn(561), 1),
        ("all-on-10000", lights(10_000), Work::AllOn(50_025_640), 1),
    ];
    for (group, puzzle, work, boards) in searches {
        let case = |backend| Case {
            group: group.into(),
            puzzle: puzzle.clone(),
            work,
            backend: Some(backend),
            boards,
        };
        cases.extend(Backend::available().map(case));
    }
    cases
}

/// The case with this [name](Case::name).
pub fn find(name: &str) -> Result<Case> {
    let Some(case) = standard().into_iter().find(|case| case.name() == name) else {
        fail!(Unsupported, "there is no benchmark case `{name}` on this CPU");
    };
    Ok(case)
}

/// A case for each engine and backend that can take a puzzle, with up to `most` boards a run.
pub fn for_puzzle(group: &str, puzzle: &Puzzle, most: usize) -> Vec<Case> {
    let takes =
        |engine: Engine| Solver::with_options(puzzle, &Options::new().engine(engine)).is_ok();
    let mut works = Vec::new();
    if crate::naive::Naive::new(puzzle).is_ok_and(|naive| naive.candidates_log2() <= 20.0) {
        works.push((Work::Batch(Engine::Naive), None, 16));
    }
    let every = |work: Work, boards: usize| {
        Backend::available().map(move |backend| (work, Some(backend), boards))
    };
    for engine in [Engine::Sweep, Engine::Sliced].into_iter().filter(|&engine| takes(engine)) {
        works.extend(every(Work::Batch(engine), 256));
    }
    works.push((Work::OneByOne, Some(Backend::best()), 256));
    works.extend(every(Work::Batch(Engine::Direct), BATCH));
    works.extend(every(Work::FromBytes, BATCH));
    if Problem::new(puzzle).class == (Class::Lights { rows: 10, cols: 10 }) {
        works.extend(every(Work::Parse, BATCH));
        works.push((Work::ParseForgiving, None, 256));
    }
    let case = |(work, backend, boards): (Work, Option<Backend>, usize)| Case {
        group: group.into(),
        puzzle: puzzle.clone(),
        work,
        backend,
        boards: boards.min(most),
    };
    works.into_iter().map(case).collect()
}

/// The boards that every case gets: solvable and uniformly random ones in turn.
pub fn boards(puzzle: &Puzzle) -> impl Iterator<Item = Board> + use<> {
    let (mut random, own) = (Random::new(1), puzzle.clone());
    study::random_boards(puzzle, 1)
        .flat_map(move |board| [solvable_board(&own, &mut random), board])
}

/// Boards as `douse generate` prints them.
pub fn text(puzzle: &Puzzle, boards: &[Board]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for board in boards {
        puzzle.write_board(board, &mut text)?;
        text.push(b'\n');
    }
    Ok(text)
}

/// Boards in a batch.
pub fn batch(puzzle: &Puzzle, boards: &[Board]) -> Result<Batch> {
    let mut batch = Batch::new(puzzle);
    boards.iter().try_for_each(|board| batch.push(board))?;
    Ok(batch)
}

/// One SIMD chase of the all-on square from an empty first row: the unit in which a giant solve is
/// measured. Returns the residue.
pub fn plain_chase(side: usize) -> Vec<u64> {
    let mut lit = vec![0; Chaser::words(side)];
    (0..side).for_each(|col| lit[col / 64] |= 1 << (col % 64));
    let mut chaser = Chaser::new(side, &[]);
    dispatch!(Cpu::best(), simd => for _ in 0..side {
        chaser.step(simd, &lit);
    });
    chaser.row().to_vec()
}

/// The nanoseconds of `run`, at least `fewest` times over and for about `budget`. Quick runs are timed in groups.
pub fn samples(budget: Duration, fewest: usize, mut run: impl FnMut()) -> Vec<f64> {
    let (begin, mut samples, mut group) = (Instant::now(), Vec::new(), 1_u32);
    while samples.len() < fewest || begin.elapsed() < budget {
        let start = Instant::now();
        (0..group).for_each(|_| run());
        let elapsed = start.elapsed();
        samples.push(elapsed.as_secs_f64() * 1e9 / f64::from(group));
        group *= if elapsed < Duration::from_millis(1) { 2 } else { 1 };
    }
    samples
}

/// The best time of `run` within about `budget`.
pub fn time(budget: Duration, run: impl FnMut()) -> Duration {
    Duration::from_secs_f64(samples(budget, 1, run).into_iter().fold(f64::MAX, f64::min) / 1e9)
}

/// A time, in the unit that suits it.
pub fn show_time(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|unit| nanoseconds >= unit.0).unwrap_or((1.0, "ns"));
    format!("{:.2} {unit}", nanoseconds / scale)
}

impl Case {
    /// The engine or the stage.
    pub fn method(&self) -> String {
        match self.work {
            Work::Batch(Engine::Direct) | Work::PrepareAndBatch => "batch".into(),
            Work::Batch(engine) => engine.to_string(),
            Work::OneByOne | Work::AllOn(_) => "direct".into(),
            Work::FromBytes => "bytes".into(),
            Work::Parse => "parse".into(),
            Work::ParseForgiving => "parse-forgiving".into(),
        }
    }

    /// `puzzle/method/backend`.
    pub fn name(&self) -> String {
        let backend = self.backend.map_or(String::new(), |backend| format!("/{backend}"));
        format!("{}/{}{backend}", self.group, self.method())
    }

    /// Does everything that is not to be timed.
    #[doc(hidden)]
    pub fn prepare(&self) -> Result<Job> {
        let (puzzle, backend) = (&self.puzzle, self.backend.unwrap_or_else(Backend::best));
        let options = Options::new().engine(self.work.engine()).backend(backend);
        let boards: Vec<Board> = match self.work {
            Work::AllOn(_) => vec![puzzle.all_on()],
            _ => boards(puzzle).take(self.boards).collect(),
        };
        let is_parse = self.work.is_parse();
        let text = if is_parse { text(puzzle, &boards)? } else { Vec::new() };
        let bytes =
            boards.iter().filter(|_| self.work == Work::FromBytes).flat_map(Board::iter).collect();
        let mut reader = Reader::new(&text[..], &Settings::new())?;
        reader.next().transpose()?;
        let kind = reader.kind(false);
        Ok(Job {
            work: self.work,
            solver: Solver::with_options(puzzle, &options)?,
            batch: batch(puzzle, &boards[..if is_parse { 0 } else { boards.len() }])?,
            counts: vec![Count::default(); boards.len()],
            options,
            kind,
            text,
            bytes,
            boards,
        })
    }
}

/// A case, ready to run.
pub struct Job {
    work: Work,
    options: Options,
    solver: Solver,
    boards: Vec<Board>,
    text: Vec<u8>,
    bytes: Vec<u8>,
    kind: Option<Kind>,
    batch: Batch,
    counts: Vec<Count>,
}

impl Job {
    /// Does the timed work once.
    pub fn run(&mut self) {
        self.try_run().expect("a prepared case has only valid boards");
        black_box((&mut self.counts, &mut self.batch));
    }

    fn try_run(&mut self) -> Result<()> {
        match self.work {
            Work::Batch(_) => self.solver.solve_batch(&self.batch, &mut self.counts)?,
            Work::FromBytes => {
                self.solver.solve_each(&self.bytes, &mut self.counts, &mut [], &Control::new())?
            }
            Work::PrepareAndBatch | Work::AllOn(_) => {
                Solver::with_options(self.solver.puzzle(), &self.options)?
                    .solve_batch(&self.batch, &mut self.counts)?;
            }
            Work::OneByOne => {
                for (board, count) in self.boards.iter().zip(&mut self.counts) {
                    *count = self.solver.solve(board)?.count();
                }
            }
            Work::Parse => {
                self.batch.clear();
                let fixed = self.kind.as_ref().and_then(|kind| kind.template.fixed_width());
                fixed.map(|fixed| fixed.push(self.solver.cpu(), &self.text, &mut self.batch));
            }
            Work::ParseForgiving => {
                self.batch.clear();
                for entry in Reader::new(&self.text[..], &Settings::new())? {
                    self.batch.push(&entry?.board)?;
                }
            }
        }
        Ok(())
    }

    /// The answers of the last run.
    pub fn counts(&self) -> &[Count] {
        &self.counts
    }

    /// Whether the last run was right. Each count must be that of a solution which replays, found
    /// one board at a time by the portable backend; the naive case ties those to the reference.
    pub fn is_correct(&self) -> bool {
        let puzzle = self.solver.puzzle();
        match self.work {
            Work::AllOn(minimum) => self.counts[0].minimum() == Some(minimum),
            Work::Parse | Work::ParseForgiving => {
                (0..).map_while(|index| self.batch.get(index)).eq(self.boards.iter().cloned())
            }
            _ => Solver::with_options(puzzle, &Options::new().backend(Backend::Scalar)).is_ok_and(
                |solver| {
                    self.boards.iter().zip(&self.counts).all(|(board, &count)| {
                        let sound = |answer| {
                            verify(puzzle, board, &answer).is_ok() && answer.count() == count
                        };
                        solver.solve(board).is_ok_and(sound)
                    })
                },
            ),
        }
    }
}
