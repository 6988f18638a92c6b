//! A search in a file that is always whole, and that one run has to itself.
//!
//! A save writes a *draft* beside the file, and renames it. The draft is locked before that, so whichever file has the
//! name is locked for as long as the run lasts. The system lets go of a lock however a process ends.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use super::run::Search;
use crate::model::{Shard, fail};
use crate::{Answer, Control, Entry, Error, Result, Solver};

/// A [`Search`] that is kept in a file. No other can open that file until this is dropped.
#[derive(Debug)]
pub struct Checkpoint {
    file: Held,
    search: Search,
}

#[derive(Debug)]
struct Held {
    path: PathBuf,
    draft: PathBuf,
    /// `None` until the first save of a new search.
    lock: Option<File>,
}

fn in_use() -> Error {
    Error::invalid("this checkpoint is in use by another run")
}

fn locked(file: File) -> Result<File> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(in_use()),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Whether a file still has the name that it was opened by. Another run may have saved in between.
fn has_name(file: &File, path: &Path) -> Result<bool> {
    let identity = |metadata: std::fs::Metadata| (metadata.len(), metadata.modified().ok());
    Ok(std::fs::metadata(path).ok().map(identity) == Some(identity(file.metadata()?)))
}

impl Held {
    fn save(&mut self, search: &Search) -> Result<()> {
        let draft =
            locked(OpenOptions::new().write(true).create(true).truncate(false).open(&self.draft)?)?;
        // Two runs that both find no file meet here.
        if !has_name(&draft, &self.draft)? || self.lock.is_none() && self.path.exists() {
            return Err(in_use());
        }
        let write = || {
            draft.set_len(0)?;
            search.write(&draft)?;
            draft.sync_all()?;
            Result::<()>::Ok(std::fs::rename(&self.draft, &self.path)?)
        };
        write()
            .inspect_err(|_| _ = std::fs::remove_file(&self.draft))
            .map_err(|error| error.within("cannot save"))?;
        self.lock = Some(draft);
        Ok(())
    }
}

impl Checkpoint {
    /// Opens the file of one part of a search, or makes it. A file that is damaged, from another question or part, or in
    /// use is refused, and left as it is.
    pub fn open(path: impl AsRef<Path>, entry: &Entry, shard: Shard) -> Result<Self> {
        let fresh = Search::new(entry, shard)?;
        // A link is followed, and not replaced.
        let path = std::fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
        let mut draft = std::ffi::OsString::from(".");
        draft.extend([path.file_name().unwrap_or_default(), ".draft".as_ref()]);
        let mut file = Held { draft: path.with_file_name(draft), path, lock: None };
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
        let lock = locked(OpenOptions::new().read(true).write(true).open(&file.path)?)?;
        if !has_name(&lock, &file.path)? {
            return Err(in_use());
        }
        let saved = Search::read(&lock)?;
        file.lock = Some(lock);
        let mut checkpoint = Self { file, search: fresh };
        checkpoint.take(saved)?;
        Ok(checkpoint)
    }

    fn take(&mut self, mut search: Search) -> Result<()> {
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
        self.take(search)?;
        self.file.save(&self.search)
    }

    /// [`Search::run`], with each save going to the file.
    pub fn run(&mut self, solver: &Solver, control: &Control) -> Result<Answer> {
        self.search.run(solver, control, |search| self.file.save(search))
    }
}
