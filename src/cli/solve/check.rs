//! `douse solve --check`: reports the faulty levels of a pack, and counts its levels by par.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

use anyhow::Result;

use super::duplicates::{Duplicate, Duplicates};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, counted, say};
use crate::study::Verdict;
use crate::text::printable;
use crate::{Count, Entry};

/// A line of `--check --json`.
#[derive(serde::Serialize)]
struct CheckJson<'a> {
    already_solved: bool,
    check: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Option<u64>>,
    count: Option<u64>,
    duplicate_of: Option<u64>,
    line: u64,
    name: Option<&'a str>,
    par: Option<u64>,
    status: &'a str,
}

/// The totals of the levels that have been checked so far.
#[derive(Default)]
pub struct Tally {
    by_par: BTreeMap<u64, u64>,
    levels: u64,
    sound: u64,
    unsolvable: u64,
    wrong: u64,
    unproved: u64,
    duplicates: Duplicates,
}

impl Tally {
    /// Counts a level, and prints it if it has a fault. With `--json`, `json` holds the level's
    /// number of moves, and every level is printed.
    ///
    /// A duplicate or an already solved level is not a fault, and gets a note on standard error.
    pub fn add(
        &mut self,
        out: &mut Output,
        level: &Entry,
        place: &dyn Display,
        (verdict, count): (Verdict, Count),
        json: Option<Option<u64>>,
    ) -> Result<()> {
        self.levels += 1;
        if let Some(par) = count.minimum() {
            *self.by_par.entry(par).or_default() += 1;
        }
        let (total, fault) = match verdict {
            Verdict::Sound => (&mut self.sound, String::new()),
            Verdict::Unsolvable => (&mut self.unsolvable, "unsolvable".into()),
            Verdict::WrongPar => {
                let par = level.par.unwrap_or(0);
                (&mut self.wrong, format!("wrong par: stated {par}, but the minimum is {count}"))
            }
            Verdict::WrongPresses => {
                let fault = match level.puzzle.has_stops() {
                    true => {
                        "the stated moves hit a stop, or do not solve it in par with the stated presses"
                    }
                    false => "the stated presses do not solve it in par",
                };
                (&mut self.wrong, fault.into())
            }
            _ => (&mut self.unproved, format!("not proved: the minimum is {count}")),
        };
        *total += 1;
        let duplicate = self.duplicates.add(level, self.levels);
        let already_solved = count.minimum() == Some(0) && level.puzzle.is_solved(&level.board);
        let name =
            || level.name.as_deref().map_or_else(|| format!("level {}", self.levels), printable);
        if let Some(moves) = json {
            let checked = CheckJson {
                already_solved,
                check: verdict.name(),
                cost: level.puzzle.costs().map(|_| count.presses()),
                count: moves,
                duplicate_of: duplicate.map(|duplicate| duplicate.number),
                line: level.line,
                name: level.name.as_deref(),
                par: level.par,
                status: count.status(),
            };
            out.write_json(&checked)?;
        } else if verdict != Verdict::Sound {
            writeln!(out, "{place}: {}: {fault}", name())?;
        }
        // Flush first, so that the notes appear in order with standard output.
        if already_solved || duplicate.is_some() {
            out.flush()?;
        }
        if already_solved {
            say!("{place}: {}: already solved", name());
        }
        if let Some(Duplicate { number, is_identical }) = duplicate {
            let how = if is_identical { "" } else { ", turned or mirrored" };
            say!("{place}: {}: a duplicate of level {number}{how}", name());
        }
        Ok(())
    }

    /// Prints the summary and returns the exit status. `cut_short` says that a signal stopped the
    /// check.
    pub fn finish(self, out: &mut Output, json: bool, cut_short: bool) -> Result<Outcome> {
        let Self { by_par, levels, sound, unsolvable, wrong, unproved, .. } = self;
        if !json {
            for (par, levels) in by_par {
                writeln!(out, "par {par}: {levels}")?;
            }
            let faults =
                [(unsolvable, "unsolvable"), (wrong, "wrongly stated"), (unproved, "not proved")];
            let faults: Vec<_> = faults
                .iter()
                .filter(|fault| fault.0 > 0)
                .map(|(count, what)| format!("{count} {what}"))
                .collect();
            let summary = match (sound == levels, cut_short) {
                (true, false) => "all sound".into(),
                (true, true) => "sound, but the check was stopped".into(),
                (false, _) => faults.join(", "),
            };
            writeln!(out, "{}: {summary}", counted(levels, "level", "levels"))?;
        }
        Ok(match (unsolvable + wrong, unproved) {
            (0, 0) => Outcome::Answered,
            (0, _) => Outcome::Unproved,
            _ => Outcome::FoundFault,
        })
    }
}
