//! Imports other clients' files into a folder. All is worked out before anything is written, and nothing is overwritten.
//!
//! Each collection becomes a project of its own, since it has its own variables. One that is alone takes the folder
//! itself, if that is no project yet. Any other gets a folder inside it.

mod changes;
mod contents;
mod operations;
mod sources;
mod summary;

pub use summary::Summary;
pub use voiden_ls_convert::import::Format;

use crate::{Session, real_path, request_files_in};
use changes::Changes;
use sources::Sources;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use voiden_ls_convert::import::{Placement, ReadError, lay_out, slug};
use voiden_ls_project::{Files, Project};

/// What to import. Its paths may be relative to the session's root.
pub struct Import {
    pub format: Format,
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    pub into: PathBuf,
    /// Rows to run the collection with.
    pub data: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("there is no {} source with a request in {}", .0.name(), .1)]
    NothingFound(Format, String),
    #[error("only Postman and Bruno collections are run with data")]
    NeedlessData,
    #[error("`{}` is there already, and nothing is overwritten; import into another folder, or remove that", .0.display())]
    InTheWay(PathBuf),
    #[error("`{}` cannot be written: {}", .0.display(), .1)]
    Unwritable(PathBuf, String),
}

impl Session {
    pub async fn import(&self, import: &Import) -> Result<Summary, ImportError> {
        let sources = Sources::new(self.root(), &import.paths);
        let collections = import.format.read(sources.files(import.format)?, &sources)?;
        if collections.is_empty() {
            let paths = voiden_ls_format::quoted_list(import.paths.iter().map(|path| path.display().to_string()));
            return Err(ImportError::NothingFound(import.format, paths));
        }
        let data = match &import.data {
            Some(_) if !matches!(import.format, Format::Postman | Format::Bruno) => {
                return Err(ImportError::NeedlessData);
            }
            Some(path) => Some(sources.data(path)?),
            None => None,
        };
        let (into, is_alone) = (real_path(&self.root().join(&import.into)), collections.len() == 1);
        let (mut changes, mut summary, mut packages) =
            (Changes::default(), Summary::new(&import.into), BTreeMap::new());
        let mut roots = Vec::new();
        for (index, mut collection) in collections.into_iter().enumerate() {
            let is_first = collection.has_no_request() || (is_alone && !self.is_project(&into));
            summary.adds_environment |= collection.has_no_request();
            let name = slug(collection.name());
            let (root, earlier_files) = match import.format {
                Format::OpenApi => {
                    let place = operations::place(&mut collection, &into, is_first, &roots);
                    changes.append_lines(&place.root.join(operations::FILE), place.lines)?;
                    (place.root, place.earlier_files)
                }
                _ if is_first => (into.clone(), Vec::new()),
                _ if is_alone => (into.join(name), Vec::new()),
                _ => (into.join(format!("{:02}-{name}", index + 1)), Vec::new()),
            };
            roots.push(root.clone());
            let root = &root;
            let data_name = data.as_ref().map(|data| changes.add_data(root, data)).transpose()?;
            let placement = Placement {
                root,
                earlier_files: &earlier_files,
                taken_names: &contents::defined_names(root),
                data: data_name.as_deref().zip(data.as_ref().map(|data| &data.columns[..])),
            };
            let mut project = lay_out(collection, &placement, &sources);
            // The same source would otherwise be imported a second time, beside the first.
            if is_alone
                && import.format != Format::OpenApi
                && project.files.iter().all(|(name, _)| into.join(name).exists())
                && let Some((name, _)) = project.files.last()
            {
                return Err(ImportError::InTheWay(into.join(name)));
            }
            summary.add(&Project::name_in(&into, root), &mut project);
            packages.append(&mut project.packages);
            summary.add_notes(changes.add_project(self, root, project, &earlier_files)?);
        }
        summary.set_packages(&packages, changes.add_packages(&into, &packages)?);
        changes.write(self).await?;
        Ok(summary)
    }

    /// Whether a folder has requests or environments, which an import's own settings would change.
    fn is_project(&self, folder: &Path) -> bool {
        self.settings_in(folder).iter().any(|name| name != ".git")
            || folder.join(voiden_ls_project::INHERITED_FILE).exists()
            || request_files_in(folder).next().is_some()
    }
}
