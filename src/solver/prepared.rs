//! A prepared puzzle, and one board through it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::coset_leaders::CosetLeaders;
use super::engines::{Fast, Found};
use super::general::Workspace;
use super::home::{Home, Kernel};
use super::options::{Engine, Options};
use super::reducer::Reducer;
use super::syndromes::ParityChecks;
use crate::dials::word;
use crate::general::algebra::Matrix;
use crate::general::circuit::{Circuit, QuietPatterns};
use crate::general::minimise::Policy;
use crate::general::problem::{MAX_PLACES, Problem};
use crate::model::{Bounds, Clock, Lazy, Presses, Proof, Watch, fail};
use crate::naive::{self, Naive, Outcome};
use crate::simd::{Cpu, dispatch};
use crate::stops::Stops;
use crate::{Answer, Backend, Board, Control, Count, Puzzle, Result, Solution, Target, Witness};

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
    problem: Problem,
    cpu: Cpu,
    options: Options,
    method: Method,
    /// For the methods that cannot give witnesses and kernels themselves.
    reducer: OnceLock<Reducer>,
    /// Made by the first batch or the first presses that need it.
    quiet: OnceLock<Option<Arc<QuietPatterns>>>,
    /// Made by the first batch that could use it.
    circuit: OnceLock<Option<Circuit>>,
    /// Made by the first unsolvable board whose closest is asked for.
    coset_leaders: OnceLock<CosetLeaders>,
}

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum Method {
    Naive(Naive),
    Fast(Fast),
    /// For a puzzle with end stops. The naive engine asks it only why a board is unsolvable.
    Stops(Stops),
}

/// Buffers that one board of a puzzle after another can reuse.
#[derive(Default)]
pub(super) struct Scratch {
    work: Workspace,
    /// The presses that the workspace held for the best aim so far.
    kept: Vec<u8>,
}

/// The best solution over the aims tried so far, and their bounds together.
struct Best {
    bounds: Bounds,
    target: Option<u8>,
    found: Found,
}

impl Solver {
    /// Prepares a puzzle, or refuses one that is past the limits.
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        Self::with_options(puzzle, &Options::new())
    }

    /// Like [`Self::new`], with a say in how boards are solved.
    pub fn with_options(puzzle: &Puzzle, options: &Options) -> Result<Self> {
        let cpu = Cpu::new(options.backend.unwrap_or_else(Backend::best))?;
        let problem = Problem::new(puzzle);
        let method = if puzzle.has_stops() {
            if let engine @ (Engine::Sweep | Engine::Sliced) = options.engine {
                fail!(Unsupported, "⟨engine={engine}⟩ cannot honour ⟨stops⟩; use ⟨engine=auto⟩");
            }
            Method::Stops(Stops::new(cpu, puzzle)?)
        } else if options.engine == Engine::Naive {
            let naive = Naive::new(puzzle)?;
            // Its witnesses come from a reducer.
            problem.check_limits()?;
            Method::Naive(naive)
        } else {
            Method::Fast(Fast::new(cpu, &problem, options)?)
        };
        Ok(Self(Arc::new(Prepared {
            problem,
            cpu,
            options: options.clone(),
            method,
            reducer: OnceLock::new(),
            quiet: OnceLock::new(),
            circuit: OnceLock::new(),
            coset_leaders: OnceLock::new(),
        })))
    }

    /// Like [`Self::with_options`], but fails with [`Stopped`](crate::ErrorKind::Stopped) if `control` stops
    /// it. Near the size limits, preparing takes seconds.
    pub fn prepare(puzzle: &Puzzle, options: &Options, control: &Control) -> Result<Self> {
        Clock::new(control).or_stopped(|| Self::with_options(puzzle, options))
    }

    /// The puzzle that this solves.
    pub fn puzzle(&self) -> &Puzzle {
        self.0.problem.puzzle()
    }

    /// Whether its options ask only for the minimum, by any means.
    pub(crate) fn is_left_to_choose(&self) -> bool {
        self.0.options.engine == Engine::Auto && !self.0.options.any
    }

    /// Solves one board, with no time limit. It fails if that is not a state of the puzzle.
    ///
    /// If the kernel is beyond every exact method, it searches for some seconds, and the answer may be
    /// a [`Bound`](Answer::Bound).
    pub fn solve(&self, board: &Board) -> Result<Answer> {
        self.solve_with(board, &Control::new())
    }

    /// Solves one board under a time limit, a cancellation flag or an observer.
    ///
    /// It is an error to be stopped before there is any solution, or a proof that there is none.
    pub fn solve_with(&self, board: &Board, control: &Control) -> Result<Answer> {
        self.puzzle().check(board)?;
        let home = self.home().filter(|_| *self.puzzle().target() == Target::Value(0));
        match home.map(|home| &home.kernel) {
            Some(Kernel::Lights(lights)) => dispatch!(self.cpu(), simd => {
                let shape = lights.shape();
                let (rows, cols) = (shape.rows as u8, shape.cols as u8);
                Ok(match lights.solve(simd, &shape.words(board)) {
                    Some((words, count)) => proved(Presses::Bits { words, rows, cols }, count),
                    None => self.unsolvable(board),
                })
            }),
            Some(Kernel::Dials(dials)) => {
                let len = self.puzzle().slots() as u8;
                let need = word::neg(word::pack(board.iter()));
                Ok(match dispatch!(self.cpu(), _ => dials.solve(need)) {
                    Some(dials) => proved(Presses::Dials { dials, len }, word::weight(dials)),
                    None => self.unsolvable(board),
                })
            }
            _ => self.answer(board, &Clock::new(control)),
        }
    }

    pub(crate) fn answer(&self, board: &Board, clock: &Clock) -> Result<Answer> {
        let solution = match self.method() {
            Method::Naive(naive) => clock
                .watch(|watch| naive.solve(board, 0, watch))?
                .map(|outcome| self.of_reference(outcome)),
            Method::Fast(fast) => {
                let mut scratch = Scratch::default();
                let best = clock.watch(|watch| self.search(fast, board, watch, &mut scratch))?;
                best.map(|best| self.defer(best, scratch.kept))
            }
            Method::Stops(stops) => return self.answer_in_order(stops, board, clock),
        };
        Ok(solution.map_or_else(|| self.unsolvable(board), Answer::from))
    }

    fn answer_in_order(&self, stops: &Stops, board: &Board, clock: &Clock) -> Result<Answer> {
        let puzzle = self.puzzle();
        let mut answer = match self.0.options.engine {
            Engine::Naive => match naive::solve_in_order(puzzle, board, clock)? {
                Some((runs, cost)) => {
                    Solution::in_order(puzzle, runs, Bounds::exact(cost), true).into()
                }
                None => stops.unsolvable(board),
            },
            _ => clock.watch(|watch| stops.solve(board, self.takes_any(), watch))?,
        };
        if let Answer::Minimum(solution) | Answer::Bound(solution) = &mut answer
            && *puzzle.target() == Target::Uniform
        {
            solution.target = puzzle
                .nearest_target(&puzzle.replay(board, solution.moves().unwrap_or_default())?)
                .0;
        }
        Ok(answer)
    }

    /// The engine for a puzzle with end stops.
    pub(crate) fn stops(&self) -> Option<&Stops> {
        if let Method::Stops(stops) = self.method() { Some(stops) } else { None }
    }

    /// The count of a board. Its presses are written out only if there is room for them.
    pub(super) fn count(
        &self,
        board: &Board,
        clock: &Clock,
        scratch: &mut Scratch,
        presses: &mut [u8],
    ) -> Result<Count> {
        let Method::Fast(fast) = self.method() else {
            let answer = self.answer(board, clock)?;
            if let Some(solution) = answer.solution().filter(|_| !presses.is_empty()) {
                presses.copy_from_slice(&solution.presses().to_vec());
            }
            return Ok(answer.count());
        };
        let Some(best) = clock.watch(|watch| self.search(fast, board, watch, scratch))? else {
            return Ok(Count::UNSOLVABLE);
        };
        match &best.found {
            _ if presses.is_empty() => {}
            Found::Workspace if self.quiet().is_none() => presses.copy_from_slice(&scratch.kept),
            found => presses.copy_from_slice(&self.presses(found, &scratch.kept).to_vec()),
        }
        Ok(best.bounds.count())
    }

    pub(super) fn of_reference(&self, outcome: Outcome) -> Solution {
        let presses = Board::from(outcome.presses);
        let bounds = Bounds::exact_if(outcome.complete, outcome.cost);
        self.solution(bounds, outcome.target, move || presses.clone())
    }

    pub(super) fn solution(
        &self,
        bounds: Bounds,
        target: Option<u8>,
        presses: impl Fn() -> Board + Send + Sync + 'static,
    ) -> Solution {
        let priced = self.puzzle().costs().map(|_| self.puzzle().clone());
        Solution {
            bounds,
            target,
            presses: Presses::Deferred(Arc::new(presses)),
            priced,
            left: None,
        }
    }

    /// Tries every board that meets the target.
    fn search(
        &self,
        fast: &Fast,
        board: &Board,
        watch: &Watch<Board>,
        scratch: &mut Scratch,
    ) -> Result<Option<Best>> {
        let problem = self.problem();
        let Scratch { work, kept } = scratch;
        let mut best: Option<Best> = None;
        for (index, (target, aim)) in problem.aims().enumerate() {
            if index > 0 && watch.clock.is_overdue() {
                let best = best.ok_or_else(Clock::stopped_early)?;
                return Ok(Some(Best { bounds: Bounds::at_most(best.bounds.best), ..best }));
            }
            let floor = || problem.lower_bound(&problem.need(board, &aim));
            let tell = |bounds: Bounds, presses: Lazy<Board>| match &best {
                None if !problem.has_choice_of_aims => {
                    watch.tell(bounds.raised_to(floor()), presses)
                }
                // One aim's lower bound says nothing about the others.
                Some(best) if best.bounds.best <= bounds.best => {
                    let presses = || fast.presses(&best.found, kept);
                    watch.tell(Bounds::at_most(best.bounds.best), &presses);
                }
                _ => watch.tell(Bounds::at_most(bounds.best), presses),
            };
            let relay = watch.relay(&tell);
            let search = (!self.0.options.any).then_some(&relay);
            let mut reach = || fast.reach(problem, board, &aim, search, work);
            let is_more = target.is_some_and(|value| value + 1 < problem.ring.modulus());
            // One chase of a giant board takes long.
            let reach = || match problem.places() > MAX_PLACES {
                true => watch.clock.or_stopped(reach),
                false => reach(),
            };
            let Some((found, mut bounds)) = watch.clock.before_more(is_more, reach)? else {
                continue;
            };
            if !bounds.proved() {
                bounds = bounds.raised_to(floor()).checked()?;
            }
            // Many short searches make a long one.
            relay.report(bounds, &|| fast.presses(&found, &work.presses));

            let lower =
                best.as_ref().map_or(bounds.lower, |best| best.bounds.lower.min(bounds.lower));
            match &mut best {
                Some(best) if best.bounds.best <= bounds.best => best.bounds.lower = lower,
                _ => {
                    best = Some(Best { bounds: Bounds { lower, ..bounds }, target, found });
                    std::mem::swap(kept, &mut work.presses);
                }
            }
        }
        Ok(best)
    }

    /// A solution whose presses are written out only when somebody asks.
    fn defer(&self, best: Best, kept: Vec<u8>) -> Solution {
        let Best { bounds, target, found } = best;
        let solver = self.clone();
        self.solution(bounds, target, move || solver.presses(&found, &kept))
    }

    /// Inlined, it lets the answer beside it be written straight into place.
    #[inline(always)]
    fn unsolvable(&self, board: &Board) -> Answer {
        let solver = self.clone();
        let board = board.clone();
        Answer::Unsolvable(Witness(Proof::Weights(Arc::new(move || {
            let problem = solver.problem();
            solver.reducer().witness(problem, problem.need(&board, &problem.only_aim()?))
        }))))
    }

    /// The weights of every witness that a board can get, unless they are too many to list. It gets the
    /// first whose sum over it is not that over the target.
    pub(crate) fn witnesses(&self) -> Option<Vec<Vec<u8>>> {
        const MAX_ENTRIES: usize = 1 << 22;
        let problem = self.problem();
        let most = if problem.has_choice_of_aims { 0 } else { MAX_ENTRIES / problem.places() };
        Some(self.reducer().witnesses(problem, most)).filter(|all| most == 0 || all.len() < most)
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.0.problem
    }

    pub(crate) fn cpu(&self) -> Cpu {
        self.0.cpu
    }

    /// Whether it looks for the least solution, by searches that a ledger can follow.
    pub(crate) fn can_resume(&self) -> bool {
        !self.takes_any() && matches!(self.method(), Method::Fast(_))
    }

    /// Whether any solution will do.
    pub(super) fn takes_any(&self) -> bool {
        self.0.options.any
    }

    pub(super) fn policy(&self) -> &Policy {
        &self.0.options.policy
    }

    pub(super) fn method(&self) -> &Method {
        &self.0.method
    }

    /// The home engine, if the puzzle is for one and has a single target.
    #[inline(always)]
    pub(super) fn home(&self) -> Option<&Home> {
        match self.method() {
            Method::Fast(Fast::Home(home)) if !self.problem().has_choice_of_aims => Some(home),
            _ => None,
        }
    }

    pub(super) fn reducer(&self) -> &Reducer {
        if let Method::Fast(Fast::Reducer(reducer)) = self.method() {
            return reducer;
        }
        assert!(self.stops().is_none(), "whatever takes presses to commute refuses stops");
        self.0.reducer.get_or_init(|| {
            Reducer::new(self.cpu(), self.policy(), self.problem())
                .expect("the other engines have lower limits")
        })
    }

    /// Every quiet pattern, if a circuit could weigh them all and the options ask for no other.
    pub(super) fn quiet(&self) -> Option<&Arc<QuietPatterns>> {
        let problem = self.problem();
        let list = || {
            let takes_lanes = match self.method() {
                Method::Fast(Fast::Reducer(_)) => problem.fits_lanes(),
                Method::Fast(Fast::Home(home)) => {
                    home.is_bit_sliced() && problem.has_choice_of_aims
                }
                _ => false,
            };
            let orders = takes_lanes.then(|| self.reducer().orders())?;
            // It always searches, and would prove what a single board leaves as a bound.
            if self.0.options.any && !orders.is_empty() {
                return None;
            }
            QuietPatterns::new(&problem.ring, problem.slots(), &orders, || self.kernel(usize::MAX))
                .map(Arc::new)
        };
        self.0.quiet.get_or_init(list).as_ref()
    }

    pub(super) fn circuit(&self) -> Option<&Circuit> {
        let compile = || Circuit::new(self.cpu(), self.problem(), Arc::clone(self.quiet()?));
        self.0.circuit.get_or_init(compile).as_ref()
    }

    /// The sums that no press changes, unless they have more than 2^`max_log2` values.
    pub(crate) fn parity_checks(&self, max_log2: u32) -> Option<ParityChecks> {
        ParityChecks::new(self.problem(), self.reducer(), max_log2)
    }

    pub(super) fn coset_leaders(&self) -> &CosetLeaders {
        self.0.coset_leaders.get_or_init(|| {
            CosetLeaders::new(self.cpu(), self.policy(), self.problem(), self.reducer())
        })
    }

    /// Writes out a solution. Among equals it is the one that a circuit would give.
    fn presses(&self, found: &Found, kept: &[u8]) -> Board {
        let Method::Fast(fast) = self.method() else {
            unreachable!("the reference writes out its own presses")
        };
        let presses = fast.presses(found, kept);
        let Some(quiet) = self.quiet() else { return presses };
        let mut presses = presses.to_vec();
        quiet.break_tie(self.problem(), &mut presses);
        presses.into()
    }

    /// Generators of the kernel: `most` of them, or as many as there is room for.
    pub(crate) fn kernel(&self, most: usize) -> Matrix {
        self.reducer().kernel(most)
    }
}

/// A minimum of the home ground, which is solved in less time than it takes to set up a search, or to
/// allocate.
#[inline(always)]
fn proved(presses: Presses, count: u32) -> Answer {
    Answer::Minimum(Solution {
        bounds: Bounds::exact(count.into()),
        target: None,
        presses,
        priced: None,
        left: None,
    })
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("puzzle", self.puzzle()).finish_non_exhaustive()
    }
}
