//! Explains an answer in words, as `--show` prints it: the aim, the board with its marks, and then
//! the presses or the reason that there is no solution.

use std::io::Write;

use super::draw::{BoardDrawer, Marks};
use super::outcome::{Outcome, Solved, WitnessSums};
use crate::model::{Bounds, printable};
use crate::{Puzzle, Spelling, Target, Turns};

/// "1 press", "2 presses".
pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// An answer's count, in the puzzle's own unit.
fn moves(puzzle: &Puzzle, count: u64) -> String {
    match puzzle.turns() {
        Turns::Up => counted(count, "press", "presses"),
        Turns::Both | Turns::Any => counted(count, "move", "moves"),
    }
}

/// "3 presses"; or, if the puzzle has costs, "a cost of 7, in 3 presses".
pub(super) fn describe_cost(puzzle: &Puzzle, count: u64, cost: u64) -> String {
    match puzzle.costs() {
        Some(_) => format!("a cost of {cost}, in {}", moves(puzzle, count)),
        None => moves(puzzle, count),
    }
}

/// "1 cell stays wrong".
pub(super) fn describe_wrong_cells(left: u64) -> String {
    counted(left, "cell stays wrong", "cells stay wrong")
}

/// Explains the answers of one puzzle. The text that its boards share is prepared once.
pub(crate) struct Explainer {
    puzzle: Puzzle,
    spelling: Spelling,
    /// `None` if the puzzle is too large to draw.
    pub(super) drawer: Option<BoardDrawer>,
    /// The sentence that states the target. A solved board with a uniform target has its own.
    aim: Vec<u8>,
    /// The sentence that says what the marks mean.
    legend: String,
    /// What to do about an unsolvable board.
    advice: String,
}

/// "every light off", or "every cell to 2".
fn describe_uniform_board(puzzle: &Puzzle, value: u8) -> String {
    match puzzle.has_lights() {
        true => format!("every light {}", if value == 0 { "off" } else { "on" }),
        false => format!("every cell to {}", printable(&puzzle.symbol(value))),
    }
}

impl Explainer {
    /// `fold` is the number of cells on each line of a ring or a wiring, or `None` for as many as
    /// fit.
    pub(crate) fn new(
        puzzle: &Puzzle,
        coloured: bool,
        fold: Option<usize>,
        spelling: Spelling,
    ) -> Self {
        let drawer = puzzle.is_drawn().then(|| BoardDrawer::new(puzzle, coloured, fold));
        let (sentence, target) = match (puzzle.target(), &drawer) {
            (Target::Value(value), _) => {
                (format!("turn {}", describe_uniform_board(puzzle, *value)), None)
            }
            (Target::Uniform, _) => ("make all cells alike".into(), None),
            (_, None) => ("reach the target board".into(), None),
            (Target::Board(values), Some(drawer)) => {
                ("reach this board".into(), Some((drawer, values)))
            }
            (Target::Partial { values, .. }, Some(drawer)) => {
                ("reach this board; any value will do at a ?".into(), Some((drawer, values)))
            }
        };
        let mut aim = format!("Aim: {sentence}.\n").into_bytes();
        if let Some((drawer, values)) = target {
            drawer.target(&mut aim, values);
        }
        let marks = match puzzle.turns() {
            _ if puzzle.modulus() == 2 => "[ ] marks a press",
            Turns::Up => "[1x2] marks a cell at 1 to press twice",
            Turns::Both => "[1+2] marks a cell at 1 to press forward twice, and [1-2] back twice",
            Turns::Any => "[1+2] marks a cell at 1 whose button to turn by 2",
        };
        let places = if puzzle.is_list() { "" } else { "; r2c3 is row 2, column 3" };
        let legend = format!("{marks}{places}.\n");
        let advice =
            format!("To leave the fewest cells wrong, use {}.\n", spelling("closest", None));
        Self { puzzle: puzzle.clone(), spelling, drawer, aim, legend, advice }
    }

    /// Appends the aim, the answer drawn over the board, and the presses or the reason. If the
    /// puzzle is too large to draw, the board and the presses are not read, and may be empty.
    pub(crate) fn tell(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        board: &[u8],
        outcome: Outcome,
    ) -> std::io::Result<()> {
        self.tell_aim(
            text,
            name,
            if let Outcome::Solved(solved) = outcome { solved.target } else { None },
        )?;
        match outcome {
            Outcome::Solved(solved) => self.tell_solved(text, board, solved),
            Outcome::Unsolvable(witness) => self.tell_unsolvable(text, board, witness),
        }
    }

    /// `target` is the value that a solution reaches, under a uniform target.
    pub(super) fn tell_aim(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        target: Option<u8>,
    ) -> std::io::Result<()> {
        if let Some(name) = name {
            writeln!(text, "{}", printable(name))?;
        }
        let Some(value) = target else { return text.write_all(&self.aim) };
        writeln!(
            text,
            "Aim: make all cells alike; the best way turns {}.",
            describe_uniform_board(&self.puzzle, value)
        )
    }

    /// Says what a solution takes, and whether that is proved least.
    pub(super) fn tell_count(&self, text: &mut Vec<u8>, solved: Solved) -> std::io::Result<()> {
        let Solved { bounds, moves, .. } = solved;
        let left = solved.left.filter(|left| left.best > 0);
        match left {
            None => {}
            Some(left) if left.proved() => {
                writeln!(text, "Closest: {}.", describe_wrong_cells(left.best))?
            }
            Some(Bounds { lower, best }) => writeln!(
                text,
                "Found: {}, not proved fewest; at least {lower} must.",
                describe_wrong_cells(best)
            )?,
        }
        let (spent, lower) = (describe_cost(&self.puzzle, moves, bounds.best), bounds.lower);
        match self.puzzle.costs() {
            _ if moves == 0 && left.is_none() => writeln!(text, "Already solved: {spent}.")?,
            _ if !bounds.count_after(left).is_bound() => writeln!(text, "Minimum: {spent}.")?,
            _ if left.is_some() => writeln!(text, "Found: {spent}, not proved least.")?,
            Some(_) => {
                writeln!(text, "Found: {spent}, not proved least; no way costs under {lower}.")?
            }
            None => {
                writeln!(text, "Found: {spent}, not proved least; at least {lower} are needed.")?
            }
        }
        Ok(())
    }

    fn tell_solved(&self, text: &mut Vec<u8>, board: &[u8], solved: Solved) -> std::io::Result<()> {
        self.tell_count(text, solved)?;
        let (Solved { moves, presses, .. }, left) =
            (solved, solved.left.filter(|left| left.best > 0));
        if moves == 0 && left.is_none() {
            return Ok(());
        }
        let Some(drawer) = &self.drawer else { return self.tell_too_large(text) };
        if moves > 0 {
            let is_marked = !self.puzzle.is_wiring();
            drawer.board(
                text,
                board,
                if is_marked { Marks::Presses(presses) } else { Marks::None },
            );
            text.extend(if is_marked { self.legend.as_bytes() } else { b"" });
            text.extend(b"Press, in any order: ");
            drawer.list(text, presses);
            text.extend(b".\n");
        }
        if left.is_none() {
            return Ok(());
        }
        let (mut end, mut marks) = (board.to_vec(), vec![0; board.len()]);
        for (slot, &times) in presses.iter().enumerate().filter(|&(_, &times)| times > 0) {
            self.puzzle.turn(&mut end, slot, times);
        }
        let wrong = self.puzzle.wrong_cells(&end, solved.target);
        wrong.iter().for_each(|&place| marks[place] = 1);
        let names: Vec<String> = wrong.iter().map(|&place| self.puzzle.cell_name(place)).collect();
        writeln!(text, "That leaves the [marked] cells wrong: {}.", printable(&names.join(", ")))?;
        drawer.board(text, &end, Marks::Wrong(&marks));
        Ok(())
    }

    fn tell_unsolvable(
        &self,
        text: &mut Vec<u8>,
        board: &[u8],
        witness: Option<WitnessSums>,
    ) -> std::io::Result<()> {
        text.extend(b"No solution (-1).\n");
        if let Some(drawer) = &self.drawer {
            drawer.board(
                text,
                board,
                witness.map_or(Marks::None, |witness| Marks::Witness(witness.weights)),
            );
            let sums = witness.map(|witness| [witness.here, witness.wanted]);
            writeln!(text, "{}", describe_witness(&self.puzzle, sums, "[marked]", self.spelling))?;
        } else {
            self.tell_too_large(text)?;
        }
        text.write_all(self.advice.as_bytes())
    }

    fn tell_too_large(&self, text: &mut Vec<u8>) -> std::io::Result<()> {
        let (picture, json) =
            ((self.spelling)("picture", Some("FILE.png")), (self.spelling)("json", None));
        writeln!(text, "The board is too large to draw here; use {picture} or {json}.")
    }
}

/// Says why a board is unsolvable, given the witness's sums over the board and over the target.
/// `marked` is the word for the cells that have a weight.
pub(super) fn describe_witness(
    puzzle: &Puzzle,
    sums: Option<[u64; 2]>,
    marked: &str,
    spelling: Spelling,
) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        let Some([here, wanted]) = sums else {
            return write!(
                f,
                "No value can be reached; give one as {} to see why.",
                spelling("target", None)
            );
        };
        let modulus = u64::from(puzzle.modulus());
        if modulus > 2 {
            return write!(
                f,
                "Add up the {marked} cells' states, counted from 0, each times its weight: no press \
                 changes that sum mod {modulus}, and it is {} now, but {} in the target.",
                here % modulus,
                wanted % modulus
            );
        }
        let parity = if here % 2 == 0 { "even" } else { "odd" };
        let on = if puzzle.has_lights() {
            "lit".into()
        } else {
            format!("at {}", printable(&puzzle.symbol(1)))
        };
        write!(
            f,
            "Every press flips an even number of the {marked} cells, so the number of them that \
             are {on} stays {parity}: it is {here} now, but {wanted} in the target."
        )
    })
}
