//! Clears what is kept for a project. Cookies live in other processes, which go by the time that is noted here.

use super::{StateDir, StateError};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::Path;
use voiden_ls_analysis::Scope;

const FILE: &str = "clearings.json";

#[derive(Serialize, Deserialize)]
struct Clearing {
    /// Absent for all.
    environment: Option<String>,
    at: Timestamp,
}

impl StateDir {
    /// Erases the captured variables, cookies and tokens of one environment, or of all.
    pub fn clear_session(&self, root: &Path, environment: Option<&str>) -> Result<(), StateError> {
        self.clear_captures(root, environment)?;
        self.clear_tokens(root, environment)?;
        self.update(&self.project_file(root, FILE), |clearings: &mut Vec<Clearing>| {
            clearings.retain(|earlier| earlier.environment.as_deref() != environment);
            clearings.push(Clearing { environment: environment.map(str::to_owned), at: Timestamp::now() });
        })
    }

    pub fn cleared_at(&self, scope: &Scope) -> Result<Option<Timestamp>, StateError> {
        let mut clearings: Vec<Clearing> = Self::read(&self.project_file(&scope.root, FILE))?;
        clearings.retain(|clearing| Scope::is_in(&scope.key, clearing.environment.as_deref()));
        Ok(clearings.iter().map(|clearing| clearing.at).max())
    }
}
