//! Defines the valid inputs of a judge or a plain puzzle, makes random ones, and computes the right
//! output for each.

use anyhow::{Result, bail};

use crate::cli::judge::{Case, Framing, Judge, Replies, Reply, Sizing, machine};
use crate::cli::outcome::is_unproved;
use crate::cli::output::as_flag;
use crate::study::{Random, count_up, solvable_board};
use crate::{Board, Control, Entry, Options, Puzzle, Report, Solver, Wiring, study};

/// A machine's counters come from at most this many presses of each button, as in the judge's own
/// inputs.
pub(super) const MAX_PRESSES: u32 = 40;

/// What a program reads in one run. It is usually one board.
pub type Input = Vec<Case>;

/// The text format in which the user's solver reads and writes.
pub enum Format {
    Judge(&'static Judge),
    /// The text that `solve` reads and prints.
    Plain(Solver),
}

/// The generator of inputs for one format. The other files of this module add methods to it.
pub struct Inputs {
    pub format: Format,
    pub options: Options,
    pub control: Control,
}

/// The board after each button is pressed `times(slot)` times.
pub(super) fn pressed(puzzle: &Puzzle, board: &Board, times: impl Fn(usize) -> u8) -> Board {
    let presses = (0..puzzle.slots()).map(|slot| times(slot) * u8::from(puzzle.has_button(slot)));
    puzzle
        .apply(board, &presses.collect())
        .expect("the board is the puzzle's, and only buttons are pressed")
}

/// A board with one cell changed.
pub(super) fn with_cell(board: &Board, place: usize, value: u8) -> Board {
    let mut board = board.clone();
    board.set(place, value);
    board
}

/// Builds a machine from the lights of each button. Returns `None` if it has no button.
pub(super) fn machine_with(lights: usize, buttons: Vec<Vec<usize>>) -> Option<Puzzle> {
    let has_buttons = !buttons.is_empty();
    Puzzle::builder().wiring(Wiring::new(lights, buttons)).build().ok().filter(|_| has_buttons)
}

fn random_machine(lights: usize, random: &mut Random) -> Option<Puzzle> {
    let count = 2 + random.below(lights + 2);
    let button = |_| {
        let mask = 1 + random.below((1 << lights) - 1);
        (0..lights).filter(|light| mask >> light & 1 == 1).collect()
    };
    machine_with(lights, (0..count).map(button).collect())
}

/// The case whose counters are reached by pressing each button `presses(slot)` times.
pub(super) fn counter_case(machine: &Puzzle, presses: impl FnMut(usize) -> u32) -> Case {
    let counters = machine::counters_after(machine, presses);
    let lights = counters.iter().map(|counter| (counter % 2) as u8).collect();
    Case { counters, ..Case::new(machine, lights) }
}

impl Inputs {
    pub fn text(&self, input: &Input) -> String {
        match &self.format {
            Format::Judge(judge) => judge.write(input),
            Format::Plain(solver) => input
                .iter()
                .map(|case| format!("{}\n\n", solver.puzzle().display(&case.board)))
                .collect(),
        }
    }

    /// A judge's right output, or `None` if it could not be proved in time. For a plain puzzle, use
    /// [`Boards`](super::Boards).
    pub fn expected(&self, input: &Input) -> Result<Option<String>> {
        self.reply(input, None)
    }

    /// Explains the right output in words. For a plain puzzle, it explains only the board at index
    /// `board`.
    pub fn explain(&self, input: &Input, board: usize) -> Result<String> {
        if let Format::Plain(solver) = &self.format {
            let entry = Entry::new(solver.puzzle().clone(), input[board].board.clone());
            let answer = solver.solve_with(&entry.board, &self.control)?;
            return Ok(Report::new(&entry, &answer)?.spelled(as_flag).to_string());
        }
        let mut explanations = Vec::new();
        self.reply(input, Some(&mut explanations))?;
        Ok(String::from_utf8(explanations)?)
    }

    /// Passes an input through `douse judge`'s own code, and writes explanations to `explanations` if
    /// given.
    fn reply(&self, input: &Input, explanations: Option<&mut Vec<u8>>) -> Result<Option<String>> {
        let Format::Judge(judge) = self.format else { bail!("only a judge has replies") };
        let mut output = Vec::new();
        let explanations = explanations.map(|explanations| explanations as &mut dyn std::io::Write);
        let mut replies =
            Replies::new(judge, &self.options, &self.control, &mut output, explanations);
        match judge.read(judge.write(input).as_bytes(), true, &mut replies) {
            Ok(()) => replies.finish()?,
            Err(error) if is_unproved(&error) => return Ok(None),
            Err(error) => return Err(error),
        }
        Ok(Some(String::from_utf8(output)?))
    }

    pub(super) fn solver(&self, puzzle: &Puzzle) -> Result<Solver> {
        match &self.format {
            Format::Plain(solver) => Ok(solver.clone()),
            Format::Judge(_) => Ok(Solver::new(puzzle)?),
        }
    }

    pub(super) fn has_counters(&self) -> bool {
        matches!(self.format, Format::Judge(Judge { reply: Reply::CounterSum, .. }))
    }

    /// The presses of a case's best known solution.
    pub fn presses(&self, case: &Case) -> Result<Option<u64>> {
        let solver = self.solver(&case.puzzle)?;
        if self.has_counters() {
            let presses = count_up(&solver, &case.counters, &self.control)?;
            return Ok(presses.map(|presses| presses.iter().sum()));
        }
        Ok(solver.solve_with(&case.board, &self.control)?.count().presses())
    }

    /// Whether the case is valid input. Some judges promise that every board is solvable.
    pub(super) fn allows(&self, case: &Case) -> bool {
        let only_solvable = matches!(self.format, Format::Judge(Judge { unsolvable: None, .. }));
        !only_solvable || self.presses(case).is_ok_and(|presses| presses.is_some())
    }

    /// The puzzles that inputs can have, smallest first. Machines and rows to reach are random.
    pub(super) fn puzzles(&self, random: &mut Random) -> Result<Vec<Puzzle>> {
        let judge = match &self.format {
            Format::Plain(solver) if solver.puzzle().places() > 1 << 20 => {
                bail!("stress takes boards of up to 2^20 cells")
            }
            Format::Plain(solver) => return Ok(vec![solver.puzzle().clone()]),
            Format::Judge(judge) => judge,
        };
        let mut sizes: Vec<(usize, usize)> = match judge.sizing {
            Sizing::Fixed(rows, cols) => vec![(rows, cols)],
            Sizing::Square(least, most) => (least..=most).map(|side| (side, side)).collect(),
            Sizing::Rectangle(most) => {
                (1..=most).flat_map(|rows| (1..=most).map(move |cols| (rows, cols))).collect()
            }
            Sizing::Row(least, most) => {
                // A row has a quiet pattern at every third length, so take three consecutive long
                // lengths.
                let lengths = (least..=32).chain(998..=1000).chain(most - 2..=most);
                let row = |len| judge.row((0..len).map(|_| random.below(2) as u8).collect());
                return lengths.map(row).collect();
            }
            Sizing::Machine => {
                return Ok((3..=10).filter_map(|lights| random_machine(lights, random)).collect());
            }
        };
        sizes.sort_by_key(|(rows, cols)| rows * cols);
        sizes.into_iter().map(|(rows, cols)| judge.grid(rows, cols)).collect()
    }

    /// A random case of one puzzle that has a solution.
    pub(super) fn solvable(&self, puzzle: &Puzzle, random: &mut Random) -> Case {
        if !self.has_counters() {
            return Case::new(puzzle, solvable_board(puzzle, random));
        }
        let most = [2, 8, MAX_PRESSES as usize][random.below(3)];
        counter_case(puzzle, |_| random.below(most + 1) as u32)
    }

    /// A random input: one case, or up to ten for a judge that takes several. About a third of the
    /// boards are arbitrary, and the rest are made solvable.
    pub fn random(&self, random: &mut Random) -> Result<Input> {
        let several = matches!(self.format, Format::Judge(judge) if judge.framing != Framing::One);
        let count = if several { 1 + random.below(10) } else { 1 };
        let mut input = Vec::new();
        while input.len() < count {
            let puzzles = self.puzzles(random)?;
            let puzzle = &puzzles[random.below(puzzles.len())];
            let case = if random.below(3) == 0 && !self.has_counters() {
                let mut boards = study::random_boards(puzzle, random.word());
                Case::new(puzzle, boards.next().expect("they never end"))
            } else {
                self.solvable(puzzle, random)
            };
            input.extend(self.allows(&case).then_some(case));
        }
        Ok(input)
    }
}
