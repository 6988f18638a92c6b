//! Replaces a file atomically: write a draft beside it, sync the draft, rename it, and sync the
//! folder.
//!
//! `tempfile` creates the draft, never through a link or over another file, and removes it after a
//! failure.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

/// What the writer knows of the file that it replaces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    /// There may or may not be one.
    Unknown,
    /// There must be none.
    Absent,
    /// The writer holds its lock. The draft then has a fixed name, so that killed runs leave at
    /// most one.
    Locked,
}

/// Writes a file in one step, so that a failure or a crash leaves the old one whole.
///
/// It follows links, and keeps the old file's permissions and, if it may, its owner.
pub fn replace_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    replace(&resolve(path.as_ref())?, Existing::Unknown, |mut draft| draft.write_all(bytes))
        .map(drop)
}

/// The absolute path that a write would reach, even through a link to a file that does not exist.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Ok(path), _) => Ok(path),
        (Err(_), Err(_)) => std::path::absolute(path),
        (Err(error), Ok(target)) if error.kind() == ErrorKind::NotFound => {
            resolve(&path.with_file_name("").join(target))
        }
        (loops, Ok(_)) => loops,
    }
}

/// Replaces the file at a [resolved](resolve) path, and returns the new one, still open.
pub(crate) fn replace<E: From<io::Error>>(
    path: &Path,
    old: Existing,
    write: impl FnOnce(&File) -> Result<(), E>,
) -> Result<File, E> {
    let (folder, metadata) = (path.parent().unwrap_or(path), fs::metadata(path).ok());
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    options.mode(if metadata.is_some() { 0o600 } else { 0o666 });
    let create = |names: &tempfile::Builder| names.make_in(folder, |path| options.open(path));
    let fixed = (old == Existing::Locked).then(|| {
        let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".draft".as_ref()];
        let name = OsString::from_iter(name);
        _ = fs::remove_file(folder.join(&name));
        create(tempfile::Builder::new().prefix(&name).rand_bytes(0)).ok()
    });
    let draft = fixed.flatten().map_or_else(|| create(&tempfile::Builder::new()), Ok)?;
    let (file, draft) = draft.into_parts();
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if let Some(metadata) = metadata {
        #[cfg(unix)]
        let _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(&file, None, Some(metadata.gid())));
        _ = file.set_permissions(metadata.permissions());
    }
    write(&file)?;
    file.sync_all()?;

    // Unlike `TempPath::persist`, std replaces a file that is open on Windows too.
    let rename = |mut draft: tempfile::TempPath| {
        fs::rename(&draft, path).map(|()| draft.disable_cleanup(true))
    };
    match old {
        // Some file systems have no way to rename without replacing.
        Existing::Absent => draft.persist_noclobber(path).or_else(|failed| {
            if path.exists() { Err(failed.error) } else { rename(failed.path) }
        })?,
        _ => rename(draft)?,
    }
    // Not every system can open a folder, or sync one.
    match File::open(folder).map(|folder| folder.sync_all()) {
        Ok(Err(error))
            if !matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) =>
        {
            Err(error.into())
        }
        _ => Ok(file),
    }
}
