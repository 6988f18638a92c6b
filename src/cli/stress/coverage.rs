//! Records what the passing cases covered (pars, sizes and batch lengths), for the summary line.

use std::collections::BTreeSet;
use std::fmt;

use crate::Puzzle;
use crate::cli::output::counted;

/// Pars below this are recorded in a table of flags, which is faster than a set.
const TABLE_PARS: u64 = 1 << 20;
/// List at most this many ranges of pars. With more, print only a count.
const MAX_RANGES: usize = 6;

#[derive(Default)]
pub struct Coverage {
    /// The puzzle's highest par, if it is known.
    pub highest_par: Option<u64>,
    boards: u64,
    unsolvable: u64,
    has_par: Vec<bool>,
    high_pars: BTreeSet<u64>,
    /// The name of each size, after its number of cells, by which the sizes are sorted.
    sizes: BTreeSet<(usize, String)>,
    /// The number of boards in the longest input or call.
    max_length: usize,
}

impl Coverage {
    /// Records a board. Its par is `None` if it is unsolvable.
    pub fn add_board(&mut self, par: Option<u64>) {
        self.boards += 1;
        match par {
            None => self.unsolvable += 1,
            Some(par @ TABLE_PARS..) => _ = self.high_pars.insert(par),
            Some(par) => {
                self.has_par.resize(self.has_par.len().max(par as usize + 1), false);
                self.has_par[par as usize] = true;
            }
        }
    }

    pub fn add_size(&mut self, puzzle: &Puzzle) {
        let name =
            match puzzle.is_list() || puzzle.cells() != puzzle.rows().len() * puzzle.columns() {
                true => counted(puzzle.cells() as u64, "cell", "cells"),
                false => format!("{}x{}", puzzle.rows().len(), puzzle.columns()),
            };
        self.sizes.insert((puzzle.cells(), name));
    }

    pub fn add_length(&mut self, boards: usize) {
        self.max_length = self.max_length.max(boards);
    }

    fn pars(&self) -> String {
        let listed = (0..).zip(&self.has_par).filter_map(|(par, &has)| has.then_some(par));
        let pars: Vec<u64> = listed.chain(self.high_pars.iter().copied()).collect();
        let range = |run: &[u64]| match run {
            [low, .., high] => format!("{low} to {high}"),
            _ => run[0].to_string(),
        };
        let runs: Vec<String> = pars.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        let seen = match runs.len() {
            0 => return "no par".into(),
            1..=MAX_RANGES => {
                format!("{} {}", if pars.len() == 1 { "par" } else { "pars" }, runs.join(", "))
            }
            _ => format!("{} pars from {}", pars.len(), range(&pars)),
        };
        match self.highest_par {
            Some(highest) if pars.len() as u64 > highest => format!("{seen} (all that exist)"),
            Some(highest) => format!("{seen} (of the {} that exist)", highest + 1),
            None => seen,
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "covered {}", counted(self.boards, "board", "boards"))?;
        write!(f, ": {}; {} unsolvable; ", self.pars(), self.unsolvable)?;
        match &Vec::from_iter(self.sizes.iter().map(|size| &size.1))[..] {
            all @ [least, .., most] => write!(f, "{} sizes from {least} to {most}", all.len())?,
            only => only.iter().try_for_each(|size| write!(f, "size {size}"))?,
        }
        match self.max_length {
            most @ 2.. => write!(f, "; up to {most} boards at a time"),
            _ => Ok(()),
        }
    }
}
