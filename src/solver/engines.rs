//! The fast engines: which one a problem gets, and one board through it.

use super::general::Workspace;
use super::home::Home;
use super::options::{Engine, Options};
use super::reducer::Reducer;
use crate::dials::sweep::MAX_BUTTONS;
use crate::general::problem::{MAX_PACKED_SIDE, Problem};
use crate::model::{Bounds, Presses, Watch, fail};
use crate::simd::Cpu;
use crate::{Board, Result};

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum Fast {
    Home(Home),
    Reducer(Reducer),
}

/// A solution, in the form that its engine found it.
pub(super) enum Found {
    Home(Presses),
    /// In the workspace, so that a batch allocates nothing for it.
    Workspace,
    /// An oriented board, and the first row of its presses.
    FirstRow(Board, Vec<u64>),
}

impl Fast {
    pub(super) fn new(cpu: Cpu, problem: &Problem, options: &Options) -> Result<Self> {
        let home = (!options.policy.is_trial()).then(|| Home::new(cpu, problem, options.engine));
        match (home.flatten(), options.engine) {
            (Some(home), _) => Ok(Self::Home(home)),
            (None, Engine::Sweep) => fail!(
                Unsupported,
                "the sweep engine takes flat plus-rule boards mod 2 up to \
                 {MAX_PACKED_SIDE}x{MAX_PACKED_SIDE}, and mod-4 puzzles of up to {MAX_BUTTONS} buttons with \
                 ⟨turns=up⟩, where every cell counts and there are no ⟨costs⟩; use \
                 ⟨engine=auto⟩"
            ),
            (None, Engine::Sliced) => fail!(
                Unsupported,
                "the sliced engine takes flat plus-rule boards mod 2 up to \
                 {MAX_PACKED_SIDE}x{MAX_PACKED_SIDE}, where every cell counts and there are no ⟨costs⟩; \
                 use ⟨engine=auto⟩"
            ),
            (None, _) => Ok(Self::Reducer(Reducer::new(cpu, &options.policy, problem)?)),
        }
    }

    /// The best presses found that take `board` to `aim`, if any do. With no watch, any will do.
    pub(super) fn reach(
        &self,
        problem: &Problem,
        board: &Board,
        aim: &Board,
        watch: Option<&Watch<Board>>,
        work: &mut Workspace,
    ) -> Result<Option<(Found, Bounds)>> {
        Ok(match self {
            Self::Home(home) => home
                .solve(board, aim)
                .map(|(presses, count)| (Found::Home(presses), Bounds::exact(count.into()))),
            Self::Reducer(Reducer::General(general)) => {
                if !general.reach(problem, board, aim, work) {
                    return Ok(None);
                }
                Some((Found::Workspace, general.minimise(problem, watch, work)?))
            }
            Self::Reducer(Reducer::LargeLights(giant)) => {
                let lit = giant.chase.orient(problem.need(board, aim));
                let Some(first) = giant.chase.first_row(&lit) else { return Ok(None) };
                let (first, bounds) =
                    giant.minimise(&lit, first, &|| problem.lower_bound(&lit), watch)?;
                Some((Found::FirstRow(lit, first), bounds))
            }
        })
    }

    /// Writes out a solution. `kept` is what was in the workspace.
    pub(super) fn presses(&self, found: &Found, kept: &[u8]) -> Board {
        match (found, self) {
            (Found::Home(presses), _) => presses.to_board(),
            (Found::Workspace, _) => kept.into(),
            (Found::FirstRow(lit, first), Self::Reducer(Reducer::LargeLights(giant))) => {
                giant.presses(lit, first)
            }
            (Found::FirstRow(..), _) => unreachable!("only the giant engine finds first rows"),
        }
    }
}
