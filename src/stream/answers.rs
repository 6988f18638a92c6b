//! From a batch of boards to the text of their answers.

use std::io::Write;

use crate::general::problem::Costs;
use crate::model::Bounds;
use crate::report::lines::{CHUNK, JsonLines};
use crate::report::teller::{Solved, Teller, Told, Weighed};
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
    Words(Teller),
}

/// Prints the answers that the lanes find for one puzzle, with their presses or their witnesses.
pub(super) struct AnswerWriter {
    format: Format,
    modulus: u64,
    /// The moves of each amount, if a count is a cost and so does not give them.
    moves: Option<Costs>,
    /// The weights of each witness that a board can get, and their sum over the target.
    witnesses: Vec<(Vec<u8>, u64)>,
    /// For a uniform target, some cell and what each slot adds to it.
    probe: Option<(usize, Vec<(usize, u8)>)>,
    /// The presses of the batch, and its boards if those are needed, a byte a place.
    presses: Vec<u8>,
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
    /// `None` unless every answer comes from the lanes, and more than counts are printed.
    pub(super) fn new(printing: Printing, solver: &Solver, fold: Option<usize>) -> Option<Self> {
        let puzzle = solver.puzzle();
        let witnesses = (!matches!(printing, Printing::Counts) && solver.has_lanes())
            .then(|| solver.witnesses())??;
        let format = match printing {
            Printing::Words { coloured, spelling } => {
                Format::Words(Teller::new(puzzle, coloured, fold, spelling))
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
            moves: puzzle.costs().map(|_| solver.problem().tariff.moves.clone()),
            witnesses: witnesses.into_iter().map(with_sum).collect(),
            probe: (*puzzle.target() == Target::Uniform).then(probe).flatten(),
            presses: Vec::new(),
            boards: Vec::new(),
        })
    }

    /// Has `solve` fill in the counts and the presses of a batch.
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

    /// Appends the answer to a board of the batch that was last [solved](Self::solve). It is not a bound.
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
            let sums = self.witnesses.iter().map(|(weights, wanted)| Weighed {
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
                Format::Words(teller) => {
                    let told = Told::Unsolvable(broken.map(|broken| broken.1));
                    Ok(teller.tell(text, name, board, told)?)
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
            Format::Words(teller) => {
                let told = Told::Solved(Solved { presses: &presses[..slots], ..solved });
                Ok(teller.tell(text, name, board, told)?)
            }
        }
    }
}
