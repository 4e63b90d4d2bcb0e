//! A short form as a real file in the state folder. Text in it that has not been applied is never removed.

use super::SaveError;
use super::bases::{self, Bases, OF_FILE};
use crate::documents::disk;
use crate::{Session, StateDir, WriteError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use voiden_ls_convert::short::{SUFFIX, ShortForm};

/// The name of a copy of the text that was last written or applied.
const APPLIED: &str = "applied";
/// An editor may have such a file open without a server, so one with nothing to apply is kept for this long.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The short form of a `.void` file, for an editor that can only open files.
#[derive(Clone, Debug)]
pub struct ShortFile {
    path: PathBuf,
    source: PathBuf,
}

impl ShortFile {
    /// The short form that `path` is, if it is one.
    pub fn at(path: &Path) -> Option<Self> {
        let folder = path.parent().filter(|_| path.to_string_lossy().ends_with(SUFFIX))?;
        Some(Self { path: path.to_owned(), source: Bases::read(folder, OF_FILE)?.source })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The real path of its `.void` file.
    pub fn source(&self) -> &Path {
        &self.source
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn read(&self) -> Result<(Bases, ShortForm), WriteError> {
        let bases = Bases::read(self.folder(), OF_FILE)
            .ok_or_else(|| std::io::Error::other("what its short form was made from is gone"))?;
        let form = bases.form_with(disk::read(&self.path)?);
        Ok((bases, form))
    }

    /// The form of the text that the file has now.
    pub fn form(&self) -> Result<ShortForm, WriteError> {
        Ok(self.read()?.1)
    }

    /// Its text, unless that is still what was last written or applied.
    pub fn typed_text(&self) -> Option<String> {
        disk::read(&self.path).ok().filter(|text| disk::read(&self.folder().join(APPLIED)).ok().as_ref() != Some(text))
    }

    /// Whether it has text that somebody has typed and that is not in the `.void` file.
    pub fn is_pending(&self) -> bool {
        match self.read() {
            Ok((bases, form)) => self.typed_text().is_some() && form.source().text() != bases.on_disk,
            Err(_) => self.path.exists(),
        }
    }

    /// Notes that `form` has nothing left to apply. `on_disk` is what the `.void` file had of it.
    pub(super) fn mark_applied(&self, state: &StateDir, form: &ShortForm, on_disk: &str) -> Result<(), SaveError> {
        let bases = Bases {
            source: self.source.clone(),
            applied_to: form.source().text().to_owned(),
            on_disk: on_disk.to_owned(),
        };
        bases.write(state, self.folder(), OF_FILE)?;
        Ok(std::fs::write(self.folder().join(APPLIED), form.view().text()).map_err(WriteError::from)?)
    }

    /// Writes its text into the `.void` file.
    pub async fn apply(&self, session: &Session) -> Result<(), SaveError> {
        let (bases, form) = self.read()?;
        if self.typed_text().is_none() && self.source.exists() {
            return Ok(());
        }
        session.save_short_form(&self.source, &form, &bases.on_disk, &bases.on_disk).await?;
        self.mark_applied(&session.store.state, &form, form.source().text())
    }

    /// Gives it what the `.void` file has now, so that reloading it brings back nothing older. It keeps its time, since the
    /// editor has been given the same change and would otherwise refuse to save.
    pub(super) fn refresh(&self, session: &Session) -> Result<(), SaveError> {
        let form = ShortForm::of(&session.on_disk(&self.source).map_err(WriteError::from)?.document);
        if self.typed_text().is_some() {
            return Ok(());
        }
        self.mark_applied(&session.store.state, &form, form.source().text())?;
        let rewrite = || {
            let modified = std::fs::metadata(&self.path)?.modified()?;
            std::fs::write(&self.path, form.view().text())?;
            std::fs::File::options().write(true).open(&self.path)?.set_modified(modified)
        };
        Ok(rewrite().map_err(WriteError::from)?)
    }

    pub fn remove_unless_pending(&self) {
        if !self.is_pending() {
            // One that stays behind goes when it is old.
            let _ = std::fs::remove_dir_all(self.folder());
        }
    }

    fn is_old(&self) -> bool {
        let modified = std::fs::metadata(&self.path).and_then(|it| it.modified());
        modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
    }
}

impl Session {
    /// A short form of the `.void` file at `source`, which is a real path. If an earlier one has text that was never applied,
    /// that one comes back, so that the person sees the text and decides.
    pub fn short_file(&self, source: &Path) -> Result<ShortFile, SaveError> {
        let (state, name) =
            (&self.store.state, format!("{}{SUFFIX}", source.file_name().unwrap_or_default().display()));
        let all = bases::folder_for(state, source);
        for folder in std::fs::read_dir(&all).into_iter().flatten().flatten() {
            let earlier = ShortFile { path: folder.path().join(&name), source: source.to_owned() };
            if earlier.is_pending() {
                return Ok(earlier);
            }
            if earlier.is_old() {
                earlier.remove_unless_pending();
            }
        }
        let on_disk = self.on_disk(source).map_err(WriteError::from)?.document;
        let document = self.source_for_short_form(source).map_err(WriteError::from)?;
        let form = ShortForm::of(&document);
        let folder = all.join(&uuid::Uuid::new_v4().simple().to_string()[..8]);
        let file = ShortFile { path: folder.join(name), source: source.to_owned() };
        file.mark_applied(state, &form, on_disk.text())?;
        std::fs::write(&file.path, form.view().text()).map_err(WriteError::from)?;
        Ok(file)
    }
}
