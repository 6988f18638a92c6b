//! The one place that chooses an engine.

mod batches;
mod general;
mod giant;
mod kernel;
mod options;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use kernel::Solutions;
pub use options::{Engine, Options};

use self::general::{General, Scratch};
use self::giant::Giant;
use crate::model::{Bounds, Deferred, Watch, fail};
use crate::naive::Naive;
use crate::packed::dials;
use crate::packed::lights::{self, Lights, Shape};
use crate::simd::Cpu;
use crate::{Answer, Backend, Board, Control, Puzzle, Result, Solution, Target, Witness};

/// A puzzle, prepared once for any number of boards.
///
/// It is `Send + Sync`, and cloning is cheap. Big jobs run on the current rayon pool, so
/// `ThreadPool::install` sets the threads; small ones never start a thread.
///
/// ```
/// use douse::{Puzzle, Solver};
///
/// let puzzle = Puzzle::lights(5, 5)?;
/// let answer = Solver::new(&puzzle)?.solve(&puzzle.all_on())?;
/// assert_eq!(answer.minimum(), Some(15));
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver(Arc<Prepared>);

struct Prepared {
    puzzle: Puzzle,
    cpu: Cpu,
    any: bool,
    method: Method,
    /// For the methods that cannot give witnesses and kernels themselves.
    algebra: OnceLock<Algebra>,
}

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
enum Method {
    Naive(Naive),
    LightsSweep(Lights),
    Lights(Lights),
    DialsSweep(dials::Sweep),
    Dials(dials::Direct),
    Algebra(Algebra),
}

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
enum Algebra {
    Giant(Giant),
    General(General),
}

impl Algebra {
    fn new(cpu: Cpu, puzzle: &Puzzle) -> Result<Self> {
        Ok(match puzzle.plain_lights(false) {
            Some((rows, cols)) => Self::Giant(Giant::new(cpu, rows, cols)),
            None => Self::General(General::new(cpu, puzzle)?),
        })
    }
}

/// A solution, in the form that its engine found it.
enum Found {
    Lights(Shape, lights::Rows),
    Dials(u32),
    /// In the scratch space.
    Scratch,
    /// An oriented board, and the first row of its presses.
    FirstRow(Board, Vec<u64>),
}

impl Solver {
    /// Prepares a puzzle, or refuses one that is past the limits.
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        Self::with_options(puzzle, &Options::new())
    }

    /// Like [`Self::new`], with a say in how boards are solved.
    pub fn with_options(puzzle: &Puzzle, options: &Options) -> Result<Self> {
        let cpu = Cpu::new(options.backend.unwrap_or_else(Backend::best))?;
        let lights = || Shape::of(puzzle).map(|shape| Lights::new(cpu, shape));
        let method = match options.engine {
            Engine::Naive => Method::Naive(Naive::new(puzzle)?),
            Engine::Sweep => {
                let dials = || dials::Sweep::new(cpu, puzzle).map(Method::DialsSweep);
                let Some(method) = lights().map(Method::LightsSweep).or_else(dials) else {
                    fail!(
                        Unsupported,
                        "the sweep engine takes flat plus-rule boards mod 2 up to 16x16, and mod-4 \
                         puzzles of up to {} buttons; use ⟨engine=auto⟩",
                        dials::MAX_SWEPT
                    );
                };
                method
            }
            Engine::Auto | Engine::Direct => {
                let dials = || dials::Direct::new(cpu, puzzle).map(Method::Dials);
                match lights().map(Method::Lights).or_else(dials) {
                    Some(method) => method,
                    None => Method::Algebra(Algebra::new(cpu, puzzle)?),
                }
            }
        };
        let (puzzle, any) = (puzzle.clone(), options.any);
        Ok(Self(Arc::new(Prepared { puzzle, cpu, any, method, algebra: OnceLock::new() })))
    }

    /// The puzzle that this solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.0.puzzle
    }

    /// Solves one board, with no time limit. Fails only if it is not a state of the puzzle.
    ///
    /// The answer is a [`Bound`](Answer::Bound) if the kernel is beyond every exact method.
    pub fn solve(&self, board: &Board) -> Result<Answer> {
        self.solve_with(board, &Control::new())
    }

    /// Solves one board under a time limit, a cancellation flag or an observer.
    ///
    /// The naive engine can be stopped before it has any solution, which is an error.
    pub fn solve_with(&self, board: &Board, control: &Control) -> Result<Answer> {
        self.puzzle().check(board)?;
        self.answer(board, &Watch::new(control))
    }

    pub(crate) fn answer(&self, board: &Board, watch: &Watch) -> Result<Answer> {
        let mut best = None;
        let bounds =
            self.search(board, watch, &mut Scratch::default(), |target, found, scratch| {
                best = Some((target, self.defer(found, scratch)));
            })?;
        Ok(match bounds.zip(best) {
            Some((bounds, (target, presses))) => Solution { bounds, target, presses }.into(),
            None => {
                let (solver, board) = (self.clone(), board.clone());
                Answer::Unsolvable(Witness(Arc::new(move || solver.witness(&board))))
            }
        })
    }

    /// Tries every board that meets the target, and shows `keep` each improvement.
    fn search(
        &self,
        board: &Board,
        watch: &Watch,
        scratch: &mut Scratch,
        mut keep: impl FnMut(Option<u8>, Found, &Scratch),
    ) -> Result<Option<Bounds>> {
        let puzzle = self.puzzle();
        // One aim's progress is no bound on the others.
        let silent = watch.silent();
        let watch = if *puzzle.target() == Target::Uniform { &silent } else { watch };
        let mut overall: Option<Bounds> = None;
        for (target, aim) in puzzle.aims() {
            let Some((found, mut bounds)) = self.reach(board, &aim, watch, scratch)? else {
                continue;
            };
            if !bounds.proved() {
                bounds.lower = bounds.lower.max(puzzle.floor(&puzzle.need(board, &aim)));
            }
            if overall.is_none_or(|overall| bounds.best < overall.best) {
                keep(target, found, scratch);
            }
            let Bounds { lower, best } = overall.unwrap_or(bounds);
            overall = Some(Bounds { lower: lower.min(bounds.lower), best: best.min(bounds.best) });
        }
        Ok(overall)
    }

    /// The best presses found that take `board` to `aim`, if any do.
    fn reach(
        &self,
        board: &Board,
        aim: &Board,
        watch: &Watch,
        scratch: &mut Scratch,
    ) -> Result<Option<(Found, Bounds)>> {
        let puzzle = self.puzzle();
        let by_rows =
            |lights: &Lights, solve: fn(&Lights, &lights::Rows) -> Option<lights::Rows>| {
                let (shape, aim) = (lights.shape, lights.shape.pack(aim));
                let mut lit = shape.pack(board);
                lit.iter_mut().zip(aim).for_each(|(lit, aim)| *lit ^= aim);
                let presses = solve(lights, &lit)?;
                Some((
                    Found::Lights(shape, presses),
                    Bounds::exact(lights::weight(&presses).into()),
                ))
            };
        let dial_need =
            || dials::add(dials::pack(aim.iter()), dials::neg(dials::pack(board.iter())));
        let by_dials =
            |presses: u32| (Found::Dials(presses), Bounds::exact(dials::weight(presses).into()));
        let search = (!self.0.any).then_some(watch);

        Ok(match &self.0.method {
            Method::Lights(lights) => by_rows(lights, Lights::direct),
            Method::LightsSweep(lights) => by_rows(lights, Lights::sweep),
            Method::Dials(direct) => direct.solve(dial_need()).map(by_dials),
            Method::DialsSweep(sweep) => sweep.solve(dial_need()).map(by_dials),
            Method::Algebra(Algebra::General(general)) => general
                .solve(puzzle, [board, aim], search, scratch)
                .map(|bounds| (Found::Scratch, bounds)),
            Method::Algebra(Algebra::Giant(giant)) => {
                let lit = giant.plus.orient(puzzle.need(board, aim));
                giant
                    .solve(&lit, &|| puzzle.floor(&lit), search)
                    .map(|(first, bounds)| (Found::FirstRow(lit, first), bounds))
            }
            Method::Naive(naive) => {
                let outcome = naive.solve(board, aim, watch);
                if outcome.best.is_none() && !outcome.complete {
                    fail!(Stopped, "the naive engine was stopped before it found a solution");
                }
                outcome.best.map(|presses| {
                    let best = presses.iter().map(|&times| u64::from(times)).sum();
                    scratch.presses = presses;
                    (
                        Found::Scratch,
                        Bounds { lower: if outcome.complete { best } else { 0 }, best },
                    )
                })
            }
        })
    }

    fn defer(&self, found: Found, scratch: &Scratch) -> Deferred {
        match found {
            Found::Lights(shape, rows) => Arc::new(move || shape.unpack(&rows)),
            Found::Dials(presses) => {
                let slots = self.puzzle().slots();
                Arc::new(move || dials::unpack(presses, slots))
            }
            Found::Scratch => {
                let presses = Board::from(&scratch.presses[..]);
                Arc::new(move || presses.clone())
            }
            Found::FirstRow(lit, first) => {
                let solver = self.clone();
                Arc::new(move || match solver.algebra() {
                    Algebra::Giant(Giant { plus, .. }) => plus.restore(plus.presses(&lit, &first)),
                    Algebra::General(_) => unreachable!("only the giant engine finds first rows"),
                })
            }
        }
    }

    fn algebra(&self) -> &Algebra {
        let Prepared { puzzle, cpu, method, algebra, .. } = &*self.0;
        if let Method::Algebra(algebra) = method {
            return algebra;
        }
        algebra.get_or_init(|| {
            Algebra::new(*cpu, puzzle).expect("the other engines have lower limits")
        })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("puzzle", self.puzzle()).finish_non_exhaustive()
    }
}
