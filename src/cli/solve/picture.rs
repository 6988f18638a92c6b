//! `--picture`.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::output::shown;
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

    /// Draws in memory, so that nothing is on the disk until there is a whole picture.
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

/// Does what a plain write would, except that a failure leaves things as they were.
fn save(path: &Path, bytes: &[u8], signals: &Signals) -> Result<()> {
    let existed = path.exists();
    // This fails where a plain write would, and follows a link even if it leads nowhere yet.
    let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Ok(file.write_all(bytes)?);
    }
    // Past a limit on file size, get an error and clean up, not a fatal signal.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;

    let path = path.canonicalize()?;
    signals.shield(|| {
        if !existed {
            return Ok(file.write_all(bytes).inspect_err(|_| drop(std::fs::remove_file(&path)))?);
        }
        let beside = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path));
        let mut new = match beside {
            // The file may be written, though its folder may not.
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                file.set_len(0)?;
                return Ok(file.write_all(bytes)?);
            }
            beside => beside?,
        };
        drop(file);
        new.write_all(bytes)?;
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_all()?;
        new.persist(&path).map_err(|failure| failure.error)?;
        Ok(())
    })
}
