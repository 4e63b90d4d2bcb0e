//! Changes to `.void` files, made wherever the document is: in an editor's buffer, or on disk.

use crate::documents::Version;
use crate::policy::TextSource;
use crate::{Buffer, ChangeError, Event, OpenError, Session, WriteError, is_void_file};
use crate::{Standing, read_text};
use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use voiden_ls_analysis::Source;
use voiden_ls_format::merge::Merging;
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
        if buffer.is_none() && self.write_through_hub(&path, change).await? {
            return Ok(Source::Buffer);
        }
        if buffer.is_none() && self.policy.text_source == TextSource::AnyBuffer {
            self.merge_disk_into_buffers(&path).await;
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

    /// A change is meant for the merged text, so each buffer first takes in what it lacks of that.
    async fn merge_disk_into_buffers(&self, path: &Path) {
        if !self.version(path).is_ok_and(|version| version.source == Source::Merged) {
            return;
        }
        for (buffer, standing) in self.store.documents.edited_buffers(path, &read_text(path).unwrap_or_default()) {
            if standing == Standing::Diverged {
                Box::pin(self.catch_up(&buffer, None)).await;
            }
        }
    }

    /// Merges what has changed on disk into a buffer. `other_base` is a further text that both may stem from. False if
    /// the buffer still lags.
    pub(crate) async fn catch_up(&self, buffer: &Arc<Buffer>, other_base: Option<&str>) -> bool {
        let (Some(base), on_disk) = (buffer.base_text(), buffer.disk_text()) else { return false };
        let bases: Vec<&str> = [base.as_str()].into_iter().chain(other_base).collect();
        let change = Merging::new(&bases, &on_disk);
        let has_caught_up = change.changes_nothing(&buffer.current().1)
            || self.write(buffer.path(), Some(buffer), &change).await.is_ok();
        if has_caught_up {
            buffer.rebase(&on_disk);
            self.store.announce(&Event::Path(buffer.path().to_owned()));
        }
        has_caught_up
    }

    /// Adds sections at the end of a file, which is created if need be.
    pub async fn append(&self, path: &Path, drafts: &[NewSection]) -> Result<Source, ChangeError<Infallible>> {
        let view = self.view_or_empty(path).map_err(|error| match error {
            OpenError::File(_, error) => WriteError::from(error),
            OpenError::NotVoid(_) | OpenError::NoEdits(_) => WriteError::NotVoid,
        })?;
        self.write(path, None, &Appending(write::text_of(drafts, &view.sources.inherited_tables(self)))).await
    }
}

/// Adds blocks at the end of a file.
pub(crate) struct Appending(pub(crate) String);

impl Change for Appending {
    type Error = Infallible;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Infallible> {
        Ok(document.addition(document.text().len(), &self.0))
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        self.0.lines().find(|line| line.contains("uid")).is_some_and(|line| document.text().contains(line))
    }
}
