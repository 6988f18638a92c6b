//! The arguments that give boards to `solve` and `export`: files, `--board`, `--all-on` and
//! `--lit`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::flags::{self, PuzzleFlags};
use super::output;
use crate::text::{Reader, Settings};
use crate::{Entry, Puzzle, Solver};

/// The error for an input that has no board, after the input's name.
pub const EMPTY_INPUT: &str = "line 1: the input is empty; expected a board, a row a line";

/// Rejects a huge puzzle that no engine can solve, before a board of it fills the memory.
pub fn check_size(puzzle: &Puzzle) -> crate::Result<()> {
    if puzzle.places() > 1 << 22 { Solver::new(puzzle).map(drop) } else { Ok(()) }
}

#[derive(clap::Args)]
pub struct BoardFlags {
    /// Files of boards; `-` or none is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["board", "all_on", "lit"])]
    files: Vec<PathBuf>,
    /// One board in place, such as 010/111
    #[arg(long, value_name = "ROWS", allow_hyphen_values = true, conflicts_with = "all_on")]
    pub board: Option<String>,
    /// The board of ones, of size N or RxC
    #[arg(long, value_name = "N")]
    all_on: Option<String>,
    /// One board as its cells at state 1, such as r1c2,r3c3, or @FILE
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true, conflicts_with_all = ["board", "all_on"])]
    lit: Option<String>,
}

impl BoardFlags {
    /// Returns the board of `--all-on` or `--lit`, and the name of that flag. For `--lit`, `check`
    /// can reject the puzzle before its board is allocated.
    pub fn by_flag(
        &self,
        flags: &PuzzleFlags,
        settings: &Settings,
        check: impl FnOnce(&Puzzle) -> crate::Result<()>,
    ) -> Result<Option<(Entry, &'static str)>> {
        if let Some(size) = &self.all_on {
            let sized = settings.clone().set("size", size)?;
            let puzzle =
                sized.puzzle().with_context(|| format!("--all-on {}", output::shown(size)))?;
            if flags.has("size") && settings.puzzle()? != puzzle {
                bail!("--all-on contradicts --size; drop --size");
            }
            return Ok(Some((Entry::new(puzzle.clone(), puzzle.all_on()), "--all-on")));
        }
        let Some(names) = &self.lit else { return Ok(None) };
        if !settings.has_size()? {
            bail!("--lit does not show the board's size; give --size");
        }
        let puzzle = settings.puzzle()?;
        check(&puzzle)?;
        let board = puzzle.lit(&flags::text("lit", names)?)?;
        if board.sum() == 0 && names.starts_with('@') {
            bail!(
                "--lit {}: the file names no cell; for a dark board, give --lit ''",
                output::shown(names)
            );
        }
        Ok(Some((Entry::new(puzzle, board), "--lit")))
    }

    /// The files to read, if no flag gives a board.
    pub fn files(&self) -> Vec<PathBuf> {
        if self.files.is_empty() { vec!["-".into()] } else { self.files.clone() }
    }

    /// Reads exactly one board, and returns it with its location for messages. `who` names the
    /// command or flag that accepts no more than one.
    pub fn single_board(
        &self,
        who: &str,
        flags: &PuzzleFlags,
        settings: &Settings,
        check: impl FnOnce(&Puzzle) -> crate::Result<()>,
    ) -> Result<(Entry, String)> {
        if let Some((entry, flag)) = self.by_flag(flags, settings, check)? {
            return Ok((entry, flag.into()));
        }
        let mut found = None;
        let mut read = |source: &mut dyn std::io::Read, name: &str| {
            let mut is_empty = true;
            for entry in Reader::new(source, settings)? {
                let entry = entry.with_context(|| name.to_owned())?;
                let place = format!("{name}: line {}", entry.line);
                if found.is_some() {
                    bail!("{place}: {who} takes one board, and this is a second");
                }
                (found, is_empty) = (Some((entry, place)), false);
            }
            if is_empty {
                bail!("{name}: {EMPTY_INPUT}");
            }
            Ok(())
        };
        match &self.board {
            Some(board) => read(&mut board.as_bytes(), "--board")?,
            None => self.files().iter().try_for_each(|path| {
                let (file, name) = output::open(path)?;
                read(&mut output::reader(&file), &name)
            })?,
        }
        found.context("no board was given")
    }
}
