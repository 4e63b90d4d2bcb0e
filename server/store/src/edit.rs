//! Changes to `.void` files, made wherever the document is: in an editor's buffer, or on disk.

use crate::documents::Version;
use crate::{Buffer, ChangeError, Event, OpenError, Session, WriteError, is_void_file};
use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use voiden_ls_analysis::Source;
use voiden_ls_format::{Change, Document, TextEdit};
use voiden_ls_model::write::{self, NewSection};
use voiden_ls_project::FileError;

impl Session {
    /// `buffer` is the editor's own, for an editor's command. A file that does not exist counts as empty.
    pub async fn write<C: Change>(
        &self,
        path: &Path,
        buffer: Option<&Arc<Buffer>>,
        change: &C,
    ) -> Result<Source, ChangeError<C::Error>> {
        let path = self.reach(path).map_err(WriteError::from)?;
        if buffer.is_none() && !is_void_file(&path) {
            return Err(WriteError::NotVoid.into());
        }
        let latest = || match buffer.map_or_else(|| self.version(&path), |own| Ok(Version::of_buffer(Arc::clone(own))))
        {
            Err(FileError::Missing) => Ok(Version::empty()),
            found => found,
        };
        let source = self.store.documents.write(&path, latest, change, &self.store.state, self.umask).await?;
        self.store.announce(&Event::Path(path));
        Ok(source)
    }

    /// Adds sections at the end of a file, which is created if need be.
    pub async fn append(&self, path: &Path, drafts: &[NewSection]) -> Result<Source, ChangeError<Infallible>> {
        let view = self.view_or_empty(path).map_err(|error| match error {
            OpenError::File(_, error) => WriteError::from(error),
            OpenError::NotVoid(_) => WriteError::NotVoid,
        })?;
        self.write(path, None, &Appending(write::text_of(drafts, &view.sources.inherited_tables(self)))).await
    }
}

struct Appending(String);

impl Change for Appending {
    type Error = Infallible;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Infallible> {
        Ok(document.addition(document.text().len(), &self.0))
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        self.0.lines().find(|line| line.contains("uid")).is_some_and(|line| document.text().contains(line))
    }
}
