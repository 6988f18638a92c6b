//! Answers the cases of an input as a judge expects, and explains the answers.

use std::io::Write;

use anyhow::{Context, Result};

use super::case::Case;
use super::machine;
use super::table::{Judge, Reply, Sizing};
use crate::cli::outcome::OnlyBound;
use crate::cli::output::counted;
use crate::cli::output::{as_flag, shown};
use crate::study::count_up;
use crate::{Answer, Control, Entry, Options, Report, Solvers};

const NO_SOLUTION: &str = "this has no solution, which the judge's inputs always have";

/// The replies to one input.
pub struct Replies<'a> {
    judge: &'a Judge,
    solvers: Solvers,
    control: &'a Control,
    out: &'a mut dyn Write,
    /// Where each answer is explained, if anywhere.
    reasons: Option<&'a mut dyn Write>,
    cases: u64,
    sum: u64,
}

impl<'a> Replies<'a> {
    pub fn new(
        judge: &'a Judge,
        options: &Options,
        control: &'a Control,
        out: &'a mut dyn Write,
        reasons: Option<&'a mut dyn Write>,
    ) -> Self {
        Self { judge, solvers: Solvers::new(options), control, out, reasons, cases: 0, sum: 0 }
    }

    /// Answers the next case. A search that ends unproved is an error, since a judge has no way to
    /// say so.
    pub fn add(&mut self, case: Case) -> Result<()> {
        self.cases += 1;
        if self.judge.sizing == Sizing::Machine {
            return self.add_machine(&case);
        }
        let answer = self.solve(&case)?;
        self.print(&case, &answer)?;
        self.out.flush()?;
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
        let prints_presses = matches!(self.judge.reply, Reply::Presses | Reply::NumberedPresses);
        match solver.solve_with(board, self.control)? {
            Answer::Bound(found) => Err(OnlyBound(found.count()).into()),
            Answer::Minimum(_) if prints_presses => {
                Ok(solver.all_solutions(board, 1, &Control::new())?.into_first())
            }
            answer => Ok(answer),
        }
    }

    fn print(&mut self, Case { puzzle, name, .. }: &Case, answer: &Answer) -> Result<()> {
        let name = name.as_ref().map_or(String::new(), |name| shown(name) + " ");
        let Some(solution) = answer.solution() else {
            return Ok(writeln!(
                self.out,
                "{name}{}",
                self.judge.unsolvable.context(NO_SOLUTION)?
            )?);
        };
        if self.judge.reply == Reply::Minimum {
            return Ok(writeln!(self.out, "{name}{}", solution.count())?);
        }
        if self.judge.reply == Reply::NumberedPresses {
            writeln!(self.out, "PUZZLE #{}", self.cases)?;
        }
        let presses: Vec<String> = solution.presses().iter().map(|n| n.to_string()).collect();
        puzzle.rows().try_for_each(|row| Ok(writeln!(self.out, "{}", presses[row].join(" "))?))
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
