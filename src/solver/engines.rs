//! The fast engines: which one a problem gets, and one board through it.

use super::general::Workspace;
use super::options::{Engine, Options};
use super::reducer::Reducer;
use crate::dials;
use crate::general::problem::{Class, MAX_PACKED_SIDE, Problem};
use crate::lights::{self, Lights, Shape};
use crate::model::{Bounds, Watch, fail};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) enum Fast {
    LightsSweep(Lights),
    Lights(Lights),
    DialsSweep(dials::Sweep),
    Dials(dials::Direct),
    Reducer(Reducer),
}

/// A solution, in the form that its engine found it.
pub(super) enum Found {
    Lights(Shape, lights::Rows),
    Dials(u32),
    /// In the workspace, so that a batch allocates nothing for it.
    Workspace,
    /// An oriented board, and the first row of its presses.
    FirstRow(Board, Vec<u64>),
}

impl Fast {
    pub(super) fn new(cpu: Cpu, problem: &Problem, options: &Options) -> Result<Self> {
        let sweep = options.engine == Engine::Sweep;
        let packed = match problem.class {
            _ if options.policy.is_trial() => None,
            Class::Lights { rows, cols } => {
                let lights = Lights::new(cpu, Shape { rows, cols });
                Some(if sweep { Self::LightsSweep(lights) } else { Self::Lights(lights) })
            }
            Class::Dials if sweep => dials::Sweep::new(cpu, problem).map(Self::DialsSweep),
            Class::Dials => dials::Direct::new(cpu, problem).map(Self::Dials),
            Class::Plus { .. } | Class::Torus { .. } | Class::General => None,
        };
        match packed {
            Some(packed) => Ok(packed),
            None if sweep => fail!(
                Unsupported,
                "the sweep engine takes flat plus-rule boards mod 2 up to \
                 {MAX_PACKED_SIDE}x{MAX_PACKED_SIDE}, and mod-4 puzzles of up to {} buttons with \
                 ⟨turns=up⟩, where every cell counts and there are no ⟨costs⟩; use \
                 ⟨engine=auto⟩",
                dials::MAX_SWEPT
            ),
            None => Ok(Self::Reducer(Reducer::new(cpu, &options.policy, problem)?)),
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
        let lit = |shape: Shape| {
            let mut lit = shape.pack(board);
            lit.iter_mut().zip(shape.pack(aim)).for_each(|(lit, aim)| *lit ^= aim);
            lit
        };
        let by_rows = |shape: Shape, presses: lights::Rows| {
            (Found::Lights(shape, presses), Bounds::exact(lights::weight(&presses).into()))
        };
        let need = || dials::add(dials::pack(aim.iter()), dials::neg(dials::pack(board.iter())));
        let by_dials =
            |presses: u32| (Found::Dials(presses), Bounds::exact(dials::weight(presses).into()));

        Ok(match self {
            Self::Lights(lights) => {
                let found = lights.direct(&problem.need(board, aim));
                found.map(|(presses, _)| by_rows(lights.shape, presses))
            }
            Self::LightsSweep(lights) => {
                lights.sweep(&lit(lights.shape)).map(|presses| by_rows(lights.shape, presses))
            }
            Self::Dials(direct) => direct.solve(need()).map(by_dials),
            Self::DialsSweep(sweep) => sweep.solve(need()).map(by_dials),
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
    pub(super) fn presses(&self, problem: &Problem, found: &Found, kept: &[u8]) -> Board {
        match (found, self) {
            (Found::Lights(shape, rows), _) => shape.unpack(rows),
            (Found::Dials(presses), _) => dials::unpack(*presses, problem.slots()),
            (Found::Workspace, _) => kept.into(),
            (Found::FirstRow(lit, first), Self::Reducer(Reducer::LargeLights(giant))) => {
                giant.presses(lit, first)
            }
            (Found::FirstRow(..), _) => unreachable!("only the giant engine finds first rows"),
        }
    }
}
