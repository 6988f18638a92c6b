//! `--picture`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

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
            bail!("--picture {}: the name must end in .svg or .png", path.display());
        }
        Ok(Self { path: path.to_owned(), png: is("png") })
    }

    pub fn write(&self, entry: &Entry, answer: &Answer) -> Result<()> {
        let draw = |file: &std::fs::File| {
            let mut out = BufWriter::new(file);
            if self.png {
                picture::write_png(entry, answer, &mut out)
            } else {
                picture::write_svg(entry, answer, &mut out)
            }?;
            Ok(out.flush()?)
        };
        replace(&self.path, draw).with_context(|| format!("--picture {}", self.path.display()))
    }
}

/// Writes a file beside the old one and renames it into place, so that a failure loses nothing.
fn replace(path: &Path, write: impl Fn(&std::fs::File) -> Result<()>) -> Result<()> {
    // Follow a link, and write straight into a device or a pipe.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&std::fs::OpenOptions::new().write(true).open(path)?);
    }
    // Past a limit on file size, get an error and clean up, not a fatal signal.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let new = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
    write(new.as_file())?;
    old.map(|old| new.as_file().set_permissions(old.permissions())).transpose()?;
    new.as_file().sync_all()?;
    new.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
