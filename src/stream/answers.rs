//! Formats the answers to a batch, as JSON lines or in words.
//!
//! A [`Report`] does this for one board, but needs an [`Answer`], which allocates. Here whatever
//! depends only on the puzzle is computed once, and each board's text comes straight from the
//! batch's counts and presses.

use std::io::Write;

use crate::general::problem::Costs;
use crate::model::Bounds;
use crate::report::answer_json::{CHUNK, JsonLines};
use crate::report::explain::Explainer;
use crate::report::outcome::{Outcome, Solved, WitnessSums};
use crate::simd::Cpu;
use crate::{Answer, Batch, Count, Entry, Report, Result, Solver, Spelling, Target};

/// What a [`Pipeline`](crate::Pipeline) prints for each board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Printing {
    /// Its [`Count`], on a line.
    Counts,
    /// A line of [JSON](Report::write_json).
    Json,
    /// A blank line, and then its [`Report`] in words.
    Words {
        /// See [`Report::coloured`].
        coloured: bool,
        /// See [`Report::spelled`].
        spelling: Spelling,
    },
}

impl Printing {
    /// Appends the answer to a board that was solved by itself.
    pub(super) fn write_single(
        self,
        entry: &Entry,
        answer: &Answer,
        text: &mut Vec<u8>,
    ) -> Result<()> {
        let report = Report::new(entry, answer)?;
        match self {
            Self::Counts => writeln!(text, "{}", report.line())?,
            Self::Json => report.write_json(text)?,
            Self::Words { coloured, spelling } => {
                write!(text, "\n{}", report.coloured(coloured).spelled(spelling))?
            }
        }
        Ok(())
    }
}

#[expect(clippy::large_enum_variant, reason = "there is one for each kind of record")]
enum Format {
    Json(JsonLines),
    Words(Explainer),
}

/// Solves batches of one puzzle, and writes each answer with its presses, or with a witness that
/// the board is unsolvable.
pub(super) struct AnswerWriter {
    format: Format,
    modulus: u64,
    /// If the puzzle has costs, a count is a cost. This table then gives the number of moves.
    moves: Option<Costs>,
    /// The puzzle's invariants: weighted sums of the cells that no press changes. Each has its
    /// weights, and its value on the target. A board with another value is unsolvable.
    witnesses: Vec<(Vec<u8>, u64)>,
    /// For a uniform target: one cell, and the steps that each button adds to it. Its value after
    /// the presses is the value that the whole board reaches.
    probe: Option<(usize, Vec<(usize, u8)>)>,
    /// The presses for every board of the batch, a byte for each button.
    presses: Vec<u8>,
    /// The boards of the batch, a byte for each place. Empty if no answer needs them.
    boards: Vec<u8>,
}

fn dot_product(weights: &[u8], board: &[u8]) -> u64 {
    // The lanes take too few places for this to overflow.
    weights
        .iter()
        .zip(board)
        .map(|(&weight, &value)| u32::from(weight) * u32::from(value))
        .sum::<u32>()
        .into()
}

impl AnswerWriter {
    /// Returns `None` if only counts are printed, or if the solver does not run in SIMD lanes.
    /// `fold` is the width at which a list of cells is drawn.
    pub(super) fn new(printing: Printing, solver: &Solver, fold: Option<usize>) -> Option<Self> {
        let puzzle = solver.puzzle();
        let witnesses = (!matches!(printing, Printing::Counts) && solver.has_lanes())
            .then(|| solver.witnesses())??;
        let format = match printing {
            Printing::Words { coloured, spelling } => {
                Format::Words(Explainer::new(puzzle, coloured, fold, spelling))
            }
            _ => Format::Json(JsonLines::new(puzzle, &witnesses).ok()?),
        };
        let probe = || {
            let cell = (0..puzzle.places()).find(|&place| puzzle.has_cell(place))?;
            let adds = |slot| {
                puzzle
                    .reached(slot)
                    .into_iter()
                    .filter(move |term| term.0 == cell)
                    .map(move |term| (slot, term.1))
            };
            Some((cell, puzzle.button_slots().flat_map(adds).collect()))
        };
        let aim = puzzle.solved_board().to_vec();
        let with_sum = |weights: Vec<u8>| {
            let wanted = dot_product(&weights, &aim);
            (weights, wanted)
        };
        Some(Self {
            format,
            modulus: puzzle.modulus().into(),
            moves: puzzle.costs().map(|_| solver.problem().cost_model.moves.clone()),
            witnesses: witnesses.into_iter().map(with_sum).collect(),
            probe: (*puzzle.target() == Target::Uniform).then(probe).flatten(),
            presses: Vec::new(),
            boards: Vec::new(),
        })
    }

    /// Calls `solve` to fill in the counts and the presses of a batch, and keeps what
    /// [`Self::print`] needs.
    pub(super) fn solve(
        &mut self,
        cpu: Cpu,
        batch: &Batch,
        counts: &mut [Count],
        solve: impl FnOnce(&mut [Count], &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let len = batch.len() * batch.puzzle().slots();
        self.presses.resize(self.presses.len().max(len + CHUNK), 0);
        solve(counts, &mut self.presses[..len])?;
        let is_drawn = matches!(self.format, Format::Words(_)) && batch.puzzle().is_drawn();
        self.boards.clear();
        if is_drawn || self.probe.is_some() || counts.contains(&Count::UNSOLVABLE) {
            batch.write_bytes(cpu, &mut self.boards);
        }
        Ok(())
    }

    /// Appends the answer to one board of the batch that was last [solved](Self::solve). Its
    /// `count` must be proved. `left` is the number of cells that a closest board leaves wrong.
    pub(super) fn print(
        &self,
        batch: &Batch,
        index: usize,
        (left, count): (Option<Count>, Count),
        name: Option<&str>,
        text: &mut Vec<u8>,
    ) -> Result<()> {
        let (places, slots) = (batch.puzzle().places(), batch.puzzle().slots());
        let board = self.boards.get(index * places..(index + 1) * places).unwrap_or_default();
        if matches!(self.format, Format::Words(_)) {
            text.push(b'\n');
        }
        let Some(minimum) = count.minimum() else {
            let sums = self.witnesses.iter().map(|(weights, wanted)| WitnessSums {
                weights,
                here: dot_product(weights, board),
                wanted: *wanted,
            });
            let broken = sums
                .enumerate()
                .find(|(_, sum)| sum.here % self.modulus != sum.wanted % self.modulus);
            return match &self.format {
                Format::Json(lines) => {
                    lines.write_unsolvable(text, name, broken.map(|broken| broken.0))
                }
                Format::Words(explainer) => {
                    let told = Outcome::Unsolvable(broken.map(|broken| broken.1));
                    Ok(explainer.tell(text, name, board, told)?)
                }
            };
        };
        let presses = &self.presses[index * slots..][..slots + CHUNK];
        let target = self.probe.as_ref().map(|(cell, adds)| {
            let added =
                adds.iter().map(|&(slot, steps)| u64::from(presses[slot]) * u64::from(steps));
            ((u64::from(board[*cell]) + added.sum::<u64>()) % self.modulus) as u8
        });
        let moves = self.moves.as_ref().map_or(minimum, |moves| moves.total(&presses[..slots]));
        let solved = Solved {
            bounds: Bounds::exact(minimum),
            left: left.and_then(Count::minimum).map(Bounds::exact),
            moves,
            target,
            presses,
        };
        match &self.format {
            Format::Json(lines) => lines.write_minimum(text, name, solved),
            Format::Words(explainer) => {
                let told = Outcome::Solved(Solved { presses: &presses[..slots], ..solved });
                Ok(explainer.tell(text, name, board, told)?)
            }
        }
    }
}
