//! Solves the cases of a judge's input, and prints their answers in input order.
//!
//! When it can, it queues grids by size and solves each size as one batch. Otherwise it solves each
//! case as it arrives, which `--show`, a chosen engine and a judge's tie-break all need.

use std::io::Write;

use anyhow::{Context, Result};

use super::case::Case;
use super::formatter::{Formatter, NO_SOLUTION};
use super::machine::{self, Machine};
use super::size_batch::SizeBatch;
use super::table::{Framing, Judge, Reply, Sizing};
use crate::cli::outcome::OnlyBound;
use crate::cli::output::{as_flag, counted};
use crate::study::{count_up, quiet_patterns};
use crate::{Answer, Control, Count, Entry, Options, Report, Solvers};

/// A queued board. Its cells are in its [`SizeBatch`].
struct Queued {
    batch: usize,
    /// The offset in `Replies::names` at which its name ends.
    name_end: usize,
    /// The number of its last line, for error messages.
    line: u64,
}

/// The replies to one input.
pub struct Replies<'a> {
    judge: &'a Judge,
    solvers: Solvers,
    control: &'a Control,
    out: &'a mut dyn Write,
    /// Where each answer is explained, if anywhere.
    explanations: Option<&'a mut dyn Write>,
    is_batching: bool,
    batches: Vec<SizeBatch>,
    /// The queued boards, in input order.
    queue: Vec<Queued>,
    /// The names of the queued boards, concatenated.
    names: String,
    formatter: Formatter<'a>,
    cases: u64,
    /// The total number of presses, for a judge that prints only that.
    sum: u64,
}

fn at_line(line: u64) -> impl Fn() -> String {
    move || format!("line {line}")
}

impl<'a> Replies<'a> {
    /// Starts with batching off. See [`Self::allow_batching`].
    pub fn new(
        judge: &'a Judge,
        options: &Options,
        control: &'a Control,
        out: &'a mut dyn Write,
        explanations: Option<&'a mut dyn Write>,
    ) -> Self {
        Self {
            judge,
            solvers: Solvers::new(options),
            control,
            out,
            explanations,
            is_batching: false,
            batches: Vec::new(),
            queue: Vec::new(),
            names: String::new(),
            formatter: Formatter::new(judge),
            cases: 0,
            sum: 0,
        }
    }

    /// Turns batching on, unless answers are explained or the input has only one board.
    pub fn allow_batching(&mut self) {
        self.is_batching = self.explanations.is_none() && self.judge.framing != Framing::One;
    }

    /// The index of the batch for grids with these rows and columns.
    #[inline]
    pub fn batch(&mut self, size: [usize; 2]) -> Result<usize> {
        match self.batches.iter().position(|batch| batch.size == size) {
            Some(index) => Ok(index),
            None => self.add_batch(size),
        }
    }

    fn add_batch(&mut self, size @ [rows, cols]: [usize; 2]) -> Result<usize> {
        let puzzle = self.judge.grid(rows, cols)?;
        let batch = SizeBatch::new(&puzzle, size, self.judge.reply.has_presses());
        // With quiet patterns a board can have several shortest solutions, and a batch may not pick
        // the one that the judge wants.
        if self.is_batching && self.judge.reply.has_presses() {
            self.is_batching = quiet_patterns(self.solvers.get(&puzzle)?, 1).is_empty();
        }
        self.batches.push(batch);
        Ok(self.batches.len() - 1)
    }

    /// Adds the next board, which ends on `line`. Its answer may be held back until
    /// [`Self::flush`].
    #[inline]
    pub fn add_grid(&mut self, batch: usize, cells: &[u8], name: &str, line: u64) -> Result<()> {
        if !self.is_batching {
            let name = (!name.is_empty()).then(|| name.to_owned());
            let case = Case::new(self.batches[batch].puzzle(), cells.into());
            return self.add(Case { name, ..case }, line);
        }
        self.batches[batch].push(cells);
        if !name.is_empty() {
            self.names.push_str(name);
        }
        self.queue.push(Queued { batch, name_end: self.names.len(), line });
        Ok(())
    }

    /// The fast path for a small machine, which needs no `Puzzle` or `Solver`. Returns whether it
    /// applied. If not, pass the machine to [`Self::add`].
    pub fn add_small_machine(&mut self, machine: &Machine) -> bool {
        let applies = self.is_batching && self.judge.reply == Reply::Sum;
        let count = if applies { machine.count() } else { None };
        let Some(minimum) = count.and_then(Count::minimum) else { return false };
        self.cases += 1;
        self.sum += minimum;
        true
    }

    /// Answers the next case, which ends on `line`, at once. A search that ends unproved is an error,
    /// since a judge has no way to say so.
    pub fn add(&mut self, case: Case, line: u64) -> Result<()> {
        self.flush()?;
        self.cases += 1;
        match self.judge.sizing {
            Sizing::Machine => self.add_machine(&case),
            _ => self.add_board(case),
        }
        .with_context(at_line(line))
    }

    /// Solves the queued boards and prints their answers, stopping at the first error.
    pub fn flush(&mut self) -> Result<()> {
        let Some(first) = self.queue.first().map(|board| board.line) else { return Ok(()) };
        let solve = |batch: &mut SizeBatch| batch.solve(&mut self.solvers, self.control);
        let solved = self.batches.iter_mut().try_for_each(solve).with_context(at_line(first));
        let answered = solved.and_then(|()| self.format_queue());
        self.queue.clear();
        self.names.clear();
        self.formatter.send(self.out).with_context(at_line(first)).and(answered)
    }

    fn format_queue(&mut self) -> Result<()> {
        let mut name_start = 0;
        for &Queued { batch, name_end, line } in &self.queue {
            self.cases += 1;
            let (count, presses, cols) = self.batches[batch].next_answer();
            let name = &self.names[name_start..name_end];
            self.formatter
                .add(self.cases, name, count, presses, cols)
                .with_context(at_line(line))?;
            name_start = name_end;
        }
        Ok(())
    }

    fn add_board(&mut self, case: Case) -> Result<()> {
        let answer = self.solve(&case)?;
        let solution = answer.solution().filter(|_| self.judge.reply.has_presses());
        let presses = solution.map(|solution| solution.presses().to_vec()).unwrap_or_default();
        let name = case.name.as_deref().unwrap_or_default();
        self.formatter.add(self.cases, name, answer.count(), &presses, case.puzzle.columns())?;
        self.formatter.send(self.out)?;
        if let Some(explanations) = &mut self.explanations {
            let mut entry = Entry::new(case.puzzle, case.board);
            entry.name = case.name;
            let gap = if self.cases > 1 { "\n" } else { "" };
            let report = Report::new(&entry, &answer)?.spelled(as_flag);
            explanations.write_all(format!("{gap}{report}").as_bytes())?;
        }
        Ok(())
    }

    /// Prints what comes after the last case.
    pub fn finish(self) -> Result<()> {
        if matches!(self.judge.reply, Reply::Sum | Reply::CounterSum) {
            writeln!(self.out, "{}", self.sum)?;
        }
        Ok(())
    }

    /// The proved answer, with the presses that win the judge's tie-break if it has one.
    fn solve(&mut self, Case { puzzle, board, .. }: &Case) -> Result<Answer> {
        let solver = self.solvers.get(puzzle)?;
        match solver.solve_with(board, self.control)? {
            Answer::Bound(found) => Err(OnlyBound(found.count()).into()),
            Answer::Minimum(_) if self.judge.reply.has_presses() => {
                Ok(solver.all_solutions(board, 1, &Control::new())?.into_first())
            }
            answer => Ok(answer),
        }
    }

    fn add_machine(&mut self, case: &Case) -> Result<()> {
        let presses = if self.judge.reply == Reply::CounterSum {
            count_up(self.solvers.get(&case.puzzle)?, &case.counters, self.control)?
        } else {
            let answer = self.solve(case)?;
            answer.solution().map(|solution| solution.presses().iter().map(u64::from).collect())
        };
        let presses: Vec<u64> = presses.context(NO_SOLUTION)?;
        let total = presses.iter().sum();
        self.sum += total;
        let Some(explanations) = &mut self.explanations else { return Ok(()) };
        let mut line = format!("Machine {}: {}", self.cases, counted(total, "press", "presses"));
        let pressed = machine::buttons(&case.puzzle).into_iter().zip(presses);
        for (index, (button, times)) in pressed.filter(|&(_, times)| times > 0).enumerate() {
            let times = if times == 1 { "once".into() } else { format!("{times} times") };
            let mark = if index == 0 { ':' } else { ',' };
            line += &format!("{mark} ({}) {times}", machine::list(&button));
        }
        Ok(explanations.write_all(format!("{line}.\n").as_bytes())?)
    }
}
