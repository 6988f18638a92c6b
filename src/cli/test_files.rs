//! `douse generate --judge`: writes test inputs and their answers as pairs of files, in a judge's
//! format.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::inputs::Inputs;
use super::outcome::Outcome;
use super::output::{say, shown};
use crate::study::Random;

const MAX_PAIRS: u64 = 9999;

/// Writes `01.in`, `01.out` and so on. No two inputs are the same.
pub fn write(inputs: &Inputs, pairs: u64, seed: u64, folder: &Path) -> Result<Outcome> {
    if pairs > MAX_PAIRS {
        bail!("at most {MAX_PAIRS} pairs of test files are written; lower --count");
    }
    std::fs::create_dir_all(folder).with_context(|| shown(folder))?;
    let digits = pairs.to_string().len().max(2);
    let mut random = Random::new(seed);
    let mut edge_cases = inputs.edge_cases(&mut random)?.into_iter();
    let hasher = RandomState::new();
    let mut seen = HashSet::new();
    while (seen.len() as u64) < pairs {
        let input = edge_cases.next().map_or_else(|| inputs.random(&mut random), Ok)?;
        let text = inputs.text(&input);
        if !seen.insert(hasher.hash_one(&text)) {
            continue;
        }
        let number = seen.len();
        let Some(expected) = inputs.expected(&input)? else {
            say!("test {number} could not be proved in time; try a longer --time-limit");
            return Ok(Outcome::Unproved);
        };
        for (ending, contents) in [("in", text), ("out", expected)] {
            let path = folder.join(format!("{number:0digits$}.{ending}"));
            write_new(&path, &contents).with_context(|| shown(&path))?;
        }
    }
    Ok(Outcome::Answered)
}

/// Writes a file, but fails if it already exists with other contents.
fn write_new(path: &Path, contents: &str) -> Result<()> {
    match std::fs::read(path) {
        Ok(old) if old == contents.as_bytes() => Ok(()),
        Ok(_) => bail!("this file exists, with other contents; remove it, or choose another --out"),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(std::fs::write(path, contents)?),
        Err(error) => Err(error.into()),
    }
}
