//! `douse solve --picture`: saves a board and its answer as an SVG or PNG file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::output::{save, shown};
use crate::cli::signals::Signals;
use crate::{Answer, Entry, picture};

/// Where `--picture` goes, and in which format.
pub struct Picture {
    path: PathBuf,
    png: bool,
}

impl Picture {
    pub fn new(path: &Path) -> Result<Self> {
        let is = |format: &str| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format))
        };
        if !is("svg") && !is("png") {
            bail!("--picture {}: the name must end in .svg or .png", shown(path));
        }
        Ok(Self { path: path.to_owned(), png: is("png") })
    }

    /// Draws the picture in memory and then saves it, so that an error leaves no partial file.
    pub fn write(&self, entry: &Entry, answer: &Answer, signals: &Signals) -> Result<()> {
        let mut bytes = Vec::new();
        let drawn = match self.png {
            true => picture::write_png(entry, answer, &mut bytes),
            false => picture::write_svg(entry, answer, &mut bytes),
        };
        let saved = drawn.map_err(Into::into).and_then(|()| save(&self.path, &bytes, signals));
        saved.with_context(|| format!("--picture {}", shown(&self.path)))
    }
}
