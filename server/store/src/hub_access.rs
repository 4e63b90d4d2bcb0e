//! How a command's writes reach the unsaved text of an editor, which is in another process: the hub.

use crate::{ChangeError, Session, WriteError};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_analysis::Source;
use voiden_ls_format::merge::Merging;
use voiden_ls_format::{Change, Document};
use voiden_ls_project::FileError;

/// What a command can ask of a running hub. Both calls wait for its answer, and an error is its reason for refusing.
pub trait HubAccess: Send + Sync {
    /// See [`Session::unsaved_text`]. With no hub there is no such text.
    fn unsaved_text(&self, path: &Path) -> Result<Option<String>, String>;

    /// See [`Session::merge_text`].
    fn merge_text(&self, path: &Path, base: String, text: String) -> Result<(), String>;
}

impl Session {
    /// The text of the file, if an editor has unsaved edits of it.
    pub fn unsaved_text(&self, path: &Path) -> Result<Option<String>, String> {
        match self.reach(path).and_then(|path| self.version(&path)) {
            Ok(version) if version.source != Source::Disk => Ok(Some(version.document.text().to_owned())),
            Err(error @ FileError::Conflict(_)) => Err(WriteError::from(error).to_string()),
            _ => Ok(None),
        }
    }

    /// Makes the changes that lead from `base` to `text`, wherever the document is.
    pub async fn merge_text(&self, path: &Path, base: &str, text: &str) -> Result<(), String> {
        self.write(path, None, &Merging::new(&[base], text)).await.map(drop).map_err(|error| error.to_string())
    }

    /// False if no editor has unsaved edits of the file, so that the change belongs on disk.
    pub(crate) async fn write_through_hub<C: Change>(
        &self,
        path: &Path,
        change: &C,
    ) -> Result<bool, ChangeError<C::Error>> {
        let Some(hub) = self.store.hub.get() else { return Ok(false) };
        let (asked, file) = (Arc::clone(hub), path.to_owned());
        let Some(base) = waiting(move || asked.unsaved_text(&file)).await? else { return Ok(false) };
        let edit = change.edit_for(&Arc::new(Document::parse(base.clone()))).map_err(ChangeError::Declined)?;
        let (asked, file, text) = (Arc::clone(hub), path.to_owned(), edit.applied_to(&base));
        waiting(move || asked.merge_text(&file, base, text)).await?;
        Ok(true)
    }
}

/// The requests of other jobs go on meanwhile.
async fn waiting<T: Send + 'static>(ask: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, WriteError> {
    tokio::task::spawn_blocking(ask).await.map_err(|_| WriteError::Unconfirmed)?.map_err(WriteError::InHub)
}
