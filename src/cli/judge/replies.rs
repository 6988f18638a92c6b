//! Answers the cases of an input as a judge expects, and explains the answers.

use std::io::Write;

use anyhow::{Context, Result};

use super::case::Case;
use super::formatter::{NO_SOLUTION, Transcript};
use super::group::Group;
use super::machine::{self, Machine};
use super::table::{Framing, Judge, Reply, Sizing};
use crate::cli::outcome::OnlyBound;
use crate::cli::output::{as_flag, counted};
use crate::study::{count_up, quiet_patterns};
use crate::{Answer, Control, Count, Entry, Options, Report, Solvers};

/// A board that waits in its group.
struct Waiting {
    group: usize,
    /// Where its name ends among the names.
    name_end: usize,
    /// Its last line.
    line: u64,
}

/// The replies to one input.
pub struct Replies<'a> {
    judge: &'a Judge,
    solvers: Solvers,
    control: &'a Control,
    out: &'a mut dyn Write,
    /// Where each answer is explained, if anywhere.
    reasons: Option<&'a mut dyn Write>,
    is_bulk: bool,
    groups: Vec<Group>,
    /// In the order of the input.
    waiting: Vec<Waiting>,
    names: String,
    transcript: Transcript<'a>,
    cases: u64,
    sum: u64,
}

fn at_line(line: u64) -> impl Fn() -> String {
    move || format!("line {line}")
}

impl<'a> Replies<'a> {
    /// Replies that solve each case by itself.
    pub fn new(
        judge: &'a Judge,
        options: &Options,
        control: &'a Control,
        out: &'a mut dyn Write,
        reasons: Option<&'a mut dyn Write>,
    ) -> Self {
        Self {
            judge,
            solvers: Solvers::new(options),
            control,
            out,
            reasons,
            is_bulk: false,
            groups: Vec::new(),
            waiting: Vec::new(),
            names: String::new(),
            transcript: Transcript::new(judge),
            cases: 0,
            sum: 0,
        }
    }

    /// Lets many cases be solved in whatever way is quickest, unless each is to be explained.
    pub fn allow_bulk(&mut self) {
        self.is_bulk = self.reasons.is_none() && self.judge.framing != Framing::One;
    }

    /// The group for grids of a size.
    #[inline]
    pub fn group(&mut self, size: [usize; 2]) -> Result<usize> {
        match self.groups.iter().position(|group| group.size == size) {
            Some(index) => Ok(index),
            None => self.add_group(size),
        }
    }

    fn add_group(&mut self, size @ [rows, cols]: [usize; 2]) -> Result<usize> {
        let puzzle = self.judge.grid(rows, cols)?;
        let group = Group::new(&puzzle, size, self.judge.reply.has_presses());
        // A batch breaks ties in its own way, which is not the judge's.
        if self.is_bulk && self.judge.reply.has_presses() {
            self.is_bulk = quiet_patterns(self.solvers.get(&puzzle)?, 1).is_empty();
        }
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    /// Takes the next board, which ends on `line`. Its answer may wait for [`Self::flush`].
    #[inline]
    pub fn add_grid(&mut self, group: usize, cells: &[u8], name: &str, line: u64) -> Result<()> {
        if !self.is_bulk {
            let name = (!name.is_empty()).then(|| name.to_owned());
            let case = Case::new(self.groups[group].puzzle(), cells.into());
            return self.add(Case { name, ..case }, line);
        }
        self.groups[group].push(cells);
        if !name.is_empty() {
            self.names.push_str(name);
        }
        self.waiting.push(Waiting { group, name_end: self.names.len(), line });
        Ok(())
    }

    /// Counts a machine without a solver, if that gives the answer. Returns whether it did.
    pub fn add_small_machine(&mut self, machine: &Machine) -> bool {
        let is_enough = self.is_bulk && self.judge.reply == Reply::Sum;
        let count = if is_enough { machine.count() } else { None };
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

    /// Prints the answers of the boards that wait, up to one that has an error.
    pub fn flush(&mut self) -> Result<()> {
        let Some(first) = self.waiting.first().map(|board| board.line) else { return Ok(()) };
        let solve = |group: &mut Group| group.solve(&mut self.solvers, self.control);
        let solved = self.groups.iter_mut().try_for_each(solve).with_context(at_line(first));
        let answered = solved.and_then(|()| self.answer_waiting());
        self.waiting.clear();
        self.names.clear();
        self.transcript.send(self.out).with_context(at_line(first)).and(answered)
    }

    fn answer_waiting(&mut self) -> Result<()> {
        let mut name_start = 0;
        for &Waiting { group, name_end, line } in &self.waiting {
            self.cases += 1;
            let (count, presses, cols) = self.groups[group].next_answer();
            let name = &self.names[name_start..name_end];
            self.transcript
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
        self.transcript.add(self.cases, name, answer.count(), &presses, case.puzzle.columns())?;
        self.transcript.send(self.out)?;
        if let Some(reasons) = &mut self.reasons {
            let mut entry = Entry::new(case.puzzle, case.board);
            entry.name = case.name;
            let gap = if self.cases > 1 { "\n" } else { "" };
            let report = Report::new(&entry, &answer)?.spelled(as_flag);
            reasons.write_all(format!("{gap}{report}").as_bytes())?;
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
        let Some(reasons) = &mut self.reasons else { return Ok(()) };
        let mut line = format!("Machine {}: {}", self.cases, counted(total, "press", "presses"));
        let pressed = machine::buttons(&case.puzzle).into_iter().zip(presses);
        for (index, (button, times)) in pressed.filter(|&(_, times)| times > 0).enumerate() {
            let times = if times == 1 { "once".into() } else { format!("{times} times") };
            let mark = if index == 0 { ':' } else { ',' };
            line += &format!("{mark} ({}) {times}", machine::list(&button));
        }
        Ok(reasons.write_all(format!("{line}.\n").as_bytes())?)
    }
}
