//! A JSON state file: versioned, changed under a lock, and replaced in one step.

use super::StateDir;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("`{}` cannot be used: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("`{}` was written by a newer voiden-ls; update this one", .0.display())]
    Newer(PathBuf),
    #[error("`{}` is damaged ({}); it is set aside when it is next written", .0.display(), .1)]
    Damaged(PathBuf, serde_json::Error),
}

#[derive(Deserialize)]
pub(super) struct Versioned {
    pub(super) version: u32,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

impl StateDir {
    /// A file that is not there reads as the default.
    pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T, StateError> {
        let bytes = match std::fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(T::default());
            }
            Err(error) => return Err(StateError::Io(path.to_owned(), error)),
        };
        if serde_json::from_slice(&bytes).is_ok_and(|it: Versioned| it.version > FORMAT_VERSION) {
            return Err(StateError::Newer(path.to_owned()));
        }
        serde_json::from_slice(&bytes)
            .map(|it: Envelope<T>| it.data)
            .map_err(|error| StateError::Damaged(path.to_owned(), error))
    }

    pub fn update<T>(&self, path: &Path, change: impl FnOnce(&mut T)) -> Result<(), StateError>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let failed = |error| StateError::Io(path.to_owned(), error);
        let _lock = self.lock(path).map_err(failed)?;
        let mut data = match Self::read(path) {
            Err(StateError::Damaged(..)) => set_aside(path).map(|()| T::default()).map_err(failed)?,
            read => read?,
        };
        change(&mut data);
        self.replace(path, &Envelope { version: FORMAT_VERSION, data }).map_err(failed)
    }

    fn replace(&self, path: &Path, content: &impl Serialize) -> io::Result<()> {
        // A temporary file is readable by its owner alone, and stays so.
        let mut file = tempfile::NamedTempFile::new_in(self.folder(path.parent().unwrap_or(&self.path))?)?;
        file.write_all(&serde_json::to_vec_pretty(content)?)?;
        file.persist(path)?;
        Ok(())
    }
}

pub(super) fn set_aside(path: &Path) -> io::Result<()> {
    let aside = path.with_extension(format!("damaged-{}", jiff::Timestamp::now().as_millisecond()));
    std::fs::rename(path, &aside)?;
    let _ = writeln!(io::stderr(), "warning: a damaged state file was set aside as `{}`", aside.display());
    Ok(())
}
