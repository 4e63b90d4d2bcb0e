//! Opens a file for analysis: afresh for a run, or from what is cached for an editor's buffer.

use crate::documents::Version;
use crate::{Buffer, Session, is_void_file, read_text};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{Context, Host, Snapshot, Source, View};
use voiden_ls_format::Document;
use voiden_ls_project::{Environment, FileError, Project, UNSAVED_FILE};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("`{0}` {1}")]
    File(String, FileError),
    #[error("`{0}` is not a `.void` file")]
    NotVoid(String),
    #[error("no such editor has unsaved edits of `{0}`")]
    NoEdits(String),
}

impl Session {
    /// The real path of a `.void` file, its text, and where that is from. `path` may be relative to the root.
    pub fn read(&self, path: &Path) -> Result<(PathBuf, Arc<Document>, Source), OpenError> {
        let real = self.void_file(path)?;
        let version = self.version(&real).map_err(|error| OpenError::File(path.display().to_string(), error))?;
        Ok((real, version.document, version.source))
    }

    /// The file as the disk or an editor has it, whatever the other has. Editors with unsaved edits count from zero.
    pub fn view_of_side(&self, path: &Path, editor: Option<usize>) -> Result<View, OpenError> {
        let (real, documents) = (self.void_file(path)?, &self.store.documents);
        let version = match editor {
            Some(index) => {
                let edited = documents.edited_buffers(&real, &read_text(&real).unwrap_or_default());
                let buffer =
                    edited.into_iter().nth(index).ok_or_else(|| OpenError::NoEdits(path.display().to_string()))?;
                Version::of_buffer(buffer.0)
            }
            None => {
                documents.disk_version(&real).map_err(|error| OpenError::File(path.display().to_string(), error))?
            }
        };
        Ok(self.view_of(&real, &version.document, version.source))
    }

    fn void_file(&self, path: &Path) -> Result<PathBuf, OpenError> {
        let shown = || path.display().to_string();
        let real = self.reach(path).map_err(|error| OpenError::File(shown(), error))?;
        if is_void_file(&real) { Ok(real) } else { Err(OpenError::NotVoid(shown())) }
    }

    /// The context of the files in `folder`, which is a real path, as it is now.
    pub fn context_in(&self, folder: &Path) -> Arc<Context> {
        Arc::new(Context::load(self.as_host(), folder))
    }

    /// The file as it is now. Nothing in it is from an earlier look, so a request may be sent from it.
    pub fn view(&self, path: &Path) -> Result<View, OpenError> {
        let (path, document, source) = self.read(path)?;
        Ok(self.view_of(&path, &document, source))
    }

    /// `document` as if it were the text of the file at `path`, which is a real path.
    pub fn view_of(&self, path: &Path, document: &Arc<Document>, source: Source) -> View {
        #[cfg(debug_assertions)]
        crate::jobs::panic_if_asked(self, document.text());
        View::new(self.context_in(path.parent().unwrap_or(path)), path, document, source)
    }

    /// Sections that are in no file, with the variables of `folder`, which is a real path. They inherit nothing.
    pub fn view_of_unsaved(&self, folder: &Path, text: String) -> View {
        self.view_of(&folder.join(UNSAVED_FILE), &Arc::new(Document::parse(text)), Source::Buffer)
    }

    /// The view of a file that need not exist yet.
    pub fn view_or_empty(&self, path: &Path) -> Result<View, OpenError> {
        match self.view(path) {
            Err(OpenError::File(shown, FileError::Missing)) => {
                let real = self.reach(path).map_err(|error| OpenError::File(shown, error))?;
                Ok(self.view_of(&real, &Version::empty().document, Source::Disk))
            }
            found => found,
        }
    }

    /// The snapshot of a text that `buffer` has had. Requests that come together share one.
    pub fn snapshot(&self, buffer: &Buffer, document: &Arc<Document>) -> Arc<Snapshot> {
        #[cfg(debug_assertions)]
        crate::jobs::panic_if_asked(self, document.text());
        let (path, mut latest) = (buffer.path(), buffer.snapshot.lock());
        let snapshot = match &*latest {
            Some(earlier) => earlier.updated(document),
            None => {
                Arc::new(Snapshot::new(self.context_in(path.parent().unwrap_or(path)), path, document, Source::Buffer))
            }
        };
        Arc::clone(latest.insert(snapshot))
    }

    /// The variables in force in `folder`, which is a real path.
    pub fn environment_in(&self, project: &Project, folder: &Path) -> Environment {
        let choices = self.choices(&project.root);
        choices.load(choices.selection(project, self), project, folder, self)
    }
}
