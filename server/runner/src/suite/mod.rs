//! What a run consists of: files in their order, each with its sections. It is settled before anything is sent.

mod choice;
mod cleanups;
mod jobs;
mod needed;
mod run;
mod shard;
mod stitches;
mod tags;

pub use choice::Choice;
pub use shard::Shard;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{ChoiceError, View};
use voiden_ls_store::{OpenError, Session};

/// The files and sections of one run.
#[derive(Default)]
pub struct Suite {
    files: Vec<SuiteFile>,
    /// What the caller should be told about the choice.
    pub warnings: Vec<String>,
    /// The files that were dealt to other shards.
    other_shards: Vec<SuiteFile>,
    /// The variables that the sections would capture which the tags have left out.
    unchosen_captures: Vec<String>,
}

/// A file of a suite. One that holds a stitch may be there twice, with different sections.
#[derive(Clone)]
struct SuiteFile {
    /// The path as the caller has written it.
    path: PathBuf,
    real_path: PathBuf,
    /// The indexes of the sections in the file's view. Without any, all of it runs.
    sections: Option<Vec<usize>>,
    /// Whether it was asked for itself, and not found by a search.
    is_named: bool,
    /// The file as the caller saw it. Without one, it is read when its turn comes.
    view: Option<Arc<View>>,
}

/// Why the caller's choice cannot be run.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error(transparent)]
    Unreadable(#[from] OpenError),
    #[error("`--section` in `{}`: {}", .0.display(), .1)]
    Section(PathBuf, ChoiceError),
    #[error("no section has the request uid `{0}`, and none has a label")]
    NoLabels(String),
    #[error("no section has the label or request uid `{name}`; among the labels are {labels}")]
    NoSuchSection { name: String, labels: String },
    #[error("no section has the tag `{tag}`; {help}")]
    NoSuchTag { tag: String, help: String },
    #[error("`--exclude {0}` matches no file, and only `*`, `?` and `**` are wildcards; give it once for each name")]
    UnknownWildcard(String),
    #[error("the tags and exclusions leave no section to run")]
    NothingLeft,
    #[error("`process.{name}` is captured in several files: {files}; run the one that is meant first")]
    SeveralSuppliers { name: String, files: String },
}

impl Suite {
    /// These sections of a file that is already open.
    pub fn of_sections(view: &Arc<View>, indexes: Vec<usize>) -> Self {
        let path = view.path().to_owned();
        let file = SuiteFile {
            real_path: path.clone(),
            path,
            sections: Some(indexes),
            is_named: true,
            view: Some(Arc::clone(view)),
        };
        Self { files: vec![file], ..Self::default() }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// The real paths of its files, in their order. One with a stitch may be there twice.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.real_path.as_path())
    }

    /// How many sections it has. It reads the files that run whole.
    pub fn section_count(&self, session: &Session) -> usize {
        let whole = |file: &SuiteFile| file.open(session).map_or(0, |view| view.runnable().count());
        self.files.iter().map(|file| file.sections.as_ref().map_or_else(|| whole(file), Vec::len)).sum()
    }

    /// A shard may well be empty, but not all of them.
    pub fn other_shards_have_request(&self, session: &Session) -> bool {
        self.other_shards.iter().any(|file| file.open(session).map_or(true, |view| view.runnable().next().is_some()))
    }
}

impl SuiteFile {
    /// A file that a search of the project has found, with no section chosen yet.
    fn found(real_path: PathBuf) -> Self {
        Self { path: real_path.clone(), real_path, sections: Some(Vec::new()), is_named: false, view: None }
    }

    fn open(&self, session: &Session) -> Result<Arc<View>, OpenError> {
        match &self.view {
            Some(view) => Ok(Arc::clone(view)),
            None => session.view(&self.path).map(Arc::new),
        }
    }

    /// A file that has lost sections since they were chosen runs those that are left.
    fn sections_in(&self, view: &View) -> Vec<usize> {
        match &self.sections {
            Some(chosen) => chosen.iter().copied().filter(|index| *index < view.sections.len()).collect(),
            None => view.runnable().map(|(index, _)| index).collect(),
        }
    }

    fn is_empty(&self) -> bool {
        self.sections.as_ref().is_some_and(Vec::is_empty)
    }
}
