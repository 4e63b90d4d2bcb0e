//! All that analysis knows of the world. The store answers from buffers and the disk, and tests from memory.

use crate::contract::Address;
use crate::tools::Verdict;
use crate::{CaptureSet, Choices, Run, Scope};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use voiden_ls_contract::File;
use voiden_ls_model::Credentials;
use voiden_ls_project::{FileError, Files, Gate, Project};

/// How Git would come to share a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    NotIgnored,
    Tracked,
}

/// The plugins of a project, and what kept them from being known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plugins {
    pub gate: Gate,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

/// A file, and the line in it that has a tool's name.
pub type ToolPlace = (PathBuf, usize);

/// The files and the stored state, as one client sees them.
///
/// A question about a whole project has the time at which it came up. A host may answer from an earlier search.
pub trait Host: Files {
    /// The project of the files in `folder`, which is a real path.
    fn project_in(&self, folder: &Path) -> Project;

    /// What the client has chosen for the project at `root`.
    fn choices(&self, root: &Path) -> Choices;

    fn plugins(&self, root: &Path) -> Plugins;

    /// An error says why the stored captures cannot be read.
    fn captures(&self, scope: &Scope) -> Result<Arc<CaptureSet>, String>;

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, FileError>;

    /// The same one for as long as its text stays the same.
    fn description_file(&self, address: &Address) -> Result<Arc<File>, FileError>;

    /// Nothing for a file that Git ignores, or that is in no repository.
    fn exposure(&self, file: &Path) -> Option<Exposure>;

    /// Where the project has a tool of this name.
    fn tools_named(&self, root: &Path, name: &str, asked_at: Instant) -> Vec<ToolPlace>;

    /// Whether a stitch's pattern matches any file of the project.
    fn has_file_matching(&self, root: &Path, pattern: &str, asked_at: Instant) -> bool;

    /// The variables that are used as credentials by the project's files that mention one of `names`.
    fn credential_uses(&self, root: &Path, names: &[String], asked_at: Instant) -> Credentials;

    /// The `.void` files in and below a folder, in natural order.
    fn void_files(&self, folder: &Path, with_inherited: bool) -> Result<Vec<PathBuf>, String>;

    /// The sorted names in a folder. That of a folder ends with a slash.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// The recent runs of a file in one environment, newest first.
    fn runs(&self, file: &Path, environment: &str) -> Vec<Arc<Run>>;

    /// The line and message of the first syntax error in JavaScript. None of it runs.
    fn syntax_error(&self, source: &str) -> Option<(usize, String)>;

    /// The outcome of a tool's last verification in an editor.
    fn verdict(&self, root: &Path, tool: &str) -> Option<Verdict>;
}
