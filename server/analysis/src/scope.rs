//! What captured variables, cookies and tokens are kept under. Whatever tells two scopes apart isolates all three.

use std::path::{Path, PathBuf};
use voiden_ls_project::Environment;

const SEPARATOR: &str = " + ";

/// A project in one environment, with any `.env` files that are laid over it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// The root of the project.
    pub root: PathBuf,
    /// The environment's key, and then each `.env` file that was laid over it. Stored state is found by it.
    pub key: String,
}

impl Scope {
    pub fn new(root: &Path, environment: &Environment) -> Self {
        let mut key = environment.key();
        for file in &environment.named_files {
            key.extend([SEPARATOR, &file.to_string_lossy()]);
        }
        Self { root: root.to_owned(), key }
    }

    /// The environment's key and the files, from the key of a scope.
    pub fn split_key(key: &str) -> (&str, Vec<&str>) {
        let mut parts = key.split(SEPARATOR);
        (parts.next().unwrap_or(key), parts.collect())
    }

    /// Whether the scope with this key is in `environment`. Without one, every scope is.
    pub fn is_in(key: &str, environment: Option<&str>) -> bool {
        let rest = environment.map_or(Some(""), |environment| key.strip_prefix(environment));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR))
    }
}
