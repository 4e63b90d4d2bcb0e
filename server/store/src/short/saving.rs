//! Writes what a short form stands for into its `.void` file.

use crate::documents::Version;
use crate::{Buffer, ChangeError, Event, Session, Standing, StateError, WriteError};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::Document;
use voiden_ls_format::merge::Merging;
use voiden_ls_project::FileError;

/// Why a short form is not saved. Its text is still there.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("line {line} cannot be applied: {reason}")]
    Unapplied { line: usize, reason: String },
    #[error(
        "the `.void` file has been changed meanwhile, in the same lines; undo your edit of those, and the rest is merged"
    )]
    Conflict,
    #[error("an editor has the source open with unsaved edits of the same lines; undo the edit there or here")]
    UnsavedSource,
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    State(#[from] StateError),
}

impl Session {
    /// The text on disk. A file that is yet to be created is empty.
    pub(super) fn on_disk(&self, path: &Path) -> Result<Version, FileError> {
        match self.store.documents.disk_version(path) {
            Err(FileError::Missing) => Ok(Version::empty()),
            found => found,
        }
    }

    /// The document at a real path as it is on disk, whatever any editor has.
    pub fn saved_document(&self, path: &Path) -> Option<Arc<Document>> {
        Some(self.store.documents.disk_version(path).ok()?.document)
    }

    /// What a short form starts from: this editor's unsaved source, or else the disk.
    pub(super) fn source_for_short_form(&self, path: &Path) -> Result<Arc<Document>, FileError> {
        match self.edited_sources(path).into_iter().find(|buffer| buffer.session_id == self.id) {
            Some(buffer) => Ok(buffer.current().1),
            None => Ok(self.on_disk(path)?.document),
        }
    }

    fn edited_sources(&self, path: &Path) -> Vec<Arc<Buffer>> {
        let mut buffers = self.store.documents.buffers_of(path);
        buffers.retain(|buffer| !buffer.is_short_form() && buffer.standing() == Standing::Edited);
        buffers
    }

    /// Merges the form's source into the file, of which it last saw `on_disk`. A buffer with unsaved edits gets the change
    /// too, since saving that would otherwise undo it. The form may have started from such a buffer, as `origin`.
    pub(super) async fn save_short_form(
        &self,
        path: &Path,
        form: &ShortForm,
        on_disk: &str,
        origin: &str,
    ) -> Result<(), SaveError> {
        if let Some(problem) = form.problems().into_iter().next() {
            return Err(SaveError::Unapplied {
                line: form.view().line_number(problem.span.start),
                reason: problem.message,
            });
        }
        // A file that has been deleted is written whole again.
        let bases = [if path.exists() { on_disk } else { "" }];
        let (buffers, change) = (self.edited_sources(path), Merging::new(&bases, form.source().text()));
        let before = self.on_disk(path).map_err(WriteError::from)?.document;
        if change.changes_nothing(&before) && path.exists() {
            return Ok(());
        }
        let (saved, bases) = (change.result(&before).map_err(|_| SaveError::Conflict)?, [before.text(), origin]);
        if buffers.iter().any(|buffer| Merging::new(&bases, &saved).result(&buffer.current().1).is_err()) {
            return Err(SaveError::UnsavedSource);
        }
        match self.store.documents.write(path, || self.on_disk(path), &change, &self.store.state, self.umask).await {
            Ok(_) => self.store.announce(&Event::Path(path.to_owned())),
            Err(ChangeError::Declined(_)) => return Err(SaveError::Conflict),
            Err(ChangeError::Write(error)) => return Err(error.into()),
        }
        for buffer in buffers {
            // If this fails, the buffer's editor is warned that the file has changed on disk.
            self.catch_up(&buffer, Some(origin)).await;
        }
        Ok(())
    }
}
