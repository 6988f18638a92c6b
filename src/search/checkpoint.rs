//! Keeps a search in a file that is never half written, and that only one run can use at a time.
//!
//! Each save writes a draft and [renames](crate::search::file) it over the file. The draft is
//! locked before the rename, so whichever file has the name is locked for as long as the run lasts.
//! The operating system releases the lock however the process ends.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use super::run::Search;
use crate::model::{Shard, fail};
use crate::search::file::{self, Existing};
use crate::{Answer, Control, Entry, Error, Result, Solver};

/// A [`Search`] that is kept in a file. No other checkpoint can open that file until this is
/// dropped.
#[derive(Debug)]
pub struct Checkpoint {
    file: LockedFile,
    search: Search,
}

#[derive(Debug)]
struct LockedFile {
    path: PathBuf,
    /// The open file, which holds the lock. `None` until the first save of a new search.
    lock: Option<File>,
}

fn in_use() -> Error {
    Error::invalid("this checkpoint is in use by another run")
}

fn not_locked(error: TryLockError) -> Error {
    let TryLockError::Error(error) = error else { return in_use() };
    Error::from(error).within("a checkpoint needs a folder that allows file locks")
}

/// Whether `path` still names the open file, judging by size and time. Another run may have
/// replaced it between the opening and the locking.
fn has_name(file: &File, path: &Path) -> Result<bool> {
    let identity = |metadata: std::fs::Metadata| (metadata.len(), metadata.modified().ok());
    Ok(std::fs::metadata(path).ok().map(identity) == Some(identity(file.metadata()?)))
}

impl LockedFile {
    fn save(&mut self, search: &Search) -> Result<()> {
        let old = if self.lock.is_some() { Existing::Locked } else { Existing::Absent };
        let saved = file::replace(&self.path, old, |draft| {
            draft.try_lock().map_err(not_locked)?;
            search.write(draft)
        });
        self.lock = Some(saved.map_err(|error| {
            // If two runs both found no file, the second to save fails here.
            let is_taken = old == Existing::Absent && self.path.exists();
            if is_taken { in_use() } else { error.within("cannot save") }
        })?);
        Ok(())
    }
}

impl Checkpoint {
    /// Opens the checkpoint of one part of a search, or creates it. A file that is damaged, in use,
    /// or for another puzzle, board or part is refused and left unchanged.
    pub fn open(path: impl AsRef<Path>, entry: &Entry, shard: Shard) -> Result<Self> {
        let fresh = Search::new(entry, shard)?;
        let mut file = LockedFile { path: file::resolve(path.as_ref())?, lock: None };
        match std::fs::metadata(&file.path) {
            Err(error) if error.kind() == NotFound => {
                file.save(&fresh)?;
                return Ok(Self { file, search: fresh });
            }
            Ok(metadata) if !metadata.is_file() => {
                fail!(Invalid, "a checkpoint must be a plain file")
            }
            _ => {}
        }
        // Over a network, only a file that is open for writing can be locked.
        let lock = OpenOptions::new().read(true).write(true).open(&file.path)?;
        lock.try_lock().map_err(not_locked)?;
        if !has_name(&lock, &file.path)? {
            return Err(in_use());
        }
        let saved = Search::read(&lock)?;
        file.lock = Some(lock);
        let mut checkpoint = Self { file, search: fresh };
        checkpoint.adopt(saved)?;
        Ok(checkpoint)
    }

    /// Replaces the search with a saved one, if that is for the same puzzle, board and part.
    fn adopt(&mut self, mut search: Search) -> Result<()> {
        if search.known.question != self.search.known.question {
            fail!(Invalid, "this checkpoint is for another puzzle or board");
        }
        if search.shard != self.search.shard {
            fail!(
                Invalid,
                "this checkpoint is for part {}, and not {}",
                search.shard,
                self.search.shard
            );
        }
        search.known.entry = self.search.known.entry.clone();
        self.search = search;
        Ok(())
    }

    /// The search as it stands.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// Saves a later state of the same search, from a run elsewhere.
    pub fn store(&mut self, search: Search) -> Result<()> {
        self.adopt(search)?;
        self.file.save(&self.search)
    }

    /// [`Search::run`], with each save going to the file.
    pub fn run(&mut self, solver: &Solver, control: &Control) -> Result<Answer> {
        self.search.run(solver, control, |search| self.file.save(search))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_save_replaces_nothing_and_missing_locks_are_named() {
        let puzzle = crate::Puzzle::lights(2, 2).unwrap();
        let search = Search::new(&Entry::new(puzzle.clone(), puzzle.all_on()), Shard::WHOLE);
        let other = tempfile::NamedTempFile::new().unwrap();
        let saved = LockedFile { path: other.path().into(), lock: None }.save(&search.unwrap());
        assert_eq!(saved.unwrap_err().to_string(), in_use().to_string());
        assert_eq!(std::fs::read(other.path()).unwrap(), b"");

        let error = not_locked(TryLockError::Error(std::io::ErrorKind::Unsupported.into()));
        assert!(error.to_string().contains("allows file locks"));
    }
}
