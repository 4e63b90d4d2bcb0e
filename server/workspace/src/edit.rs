//! Changes to `.void` files, made wherever the document is: in an editor's buffer, or on disk.

use crate::store::Snapshot;
use crate::{Buffer, Change, Event, OpenError, Session, Source, View, WriteError, is_void_file};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_format::{Document, TextEdit};
use voiden_ls_model::write::{self, NewSection};
use voiden_ls_project::FileError;

impl Session {
    /// `buffer` is the editor's own, for an editor's command. A file that does not exist counts as empty.
    pub async fn write<C: Change>(
        &self,
        path: &Path,
        buffer: Option<&Arc<Buffer>>,
        change: &C,
    ) -> Result<Source, C::Error> {
        let path = self.reach(path).map_err(WriteError::from)?;
        if buffer.is_none() && !is_void_file(&path) {
            return Err(WriteError::NotVoid.into());
        }
        let snapshot =
            || match buffer.map_or_else(|| self.snapshot(&path), |own| Ok(Snapshot::of_buffer(Arc::clone(own)))) {
                Err(FileError::Missing) => Ok(Snapshot::empty()),
                found => found,
            };
        let source = self.workspace.store.write(&path, snapshot, change, &self.workspace.state, self.umask).await?;
        self.workspace.announce(&Event::Path(path));
        Ok(source)
    }

    /// Adds sections at the end of a file, which is created if need be.
    pub async fn append(&self, path: &Path, drafts: &[NewSection]) -> Result<Source, WriteError> {
        let view = self.view_or_empty(path).map_err(|error| match error {
            OpenError::File(_, error) => error.into(),
            OpenError::NotVoid(_) => WriteError::NotVoid,
        })?;
        self.write(path, None, &Appending(write::text_of(drafts, &view.sources.inherited_tables(self)))).await
    }

    /// The view of a file that need not exist yet.
    pub fn view_or_empty(&self, path: &Path) -> Result<View, OpenError> {
        match self.view(path) {
            Err(OpenError::File(shown, FileError::Missing)) => {
                let real = self.reach(path).map_err(|error| OpenError::File(shown, error))?;
                Ok(self.view_of(&real, &Snapshot::empty().document, Source::Disk))
            }
            found => found,
        }
    }
}

struct Appending(String);

impl Change for Appending {
    type Error = WriteError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, WriteError> {
        Ok(document.addition(document.text().len(), &self.0))
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        self.0.lines().find(|line| line.contains("uid")).is_some_and(|line| document.text().contains(line))
    }
}
