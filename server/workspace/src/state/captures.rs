//! Captured variables: one set for each project and environment.

use super::{StateDir, StateError};
use crate::Scope;
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

const FILE: &str = "captures.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Capture {
    pub value: Value,
    /// From the project root.
    pub file: String,
    /// The label of the section that captured it, or else its method and URL as they are written.
    pub section: String,
    pub at: Timestamp,
}

pub(crate) type Captures = IndexMap<String, Capture>;
type ByEnvironment = BTreeMap<String, Captures>;

impl StateDir {
    pub(crate) fn captures(&self, (root, environment): &Scope) -> Result<Captures, StateError> {
        Ok(self.all_captures(root)?.remove(environment).unwrap_or_default())
    }

    pub(crate) fn all_captures(&self, root: &Path) -> Result<ByEnvironment, StateError> {
        Self::read(&self.project_file(root, FILE))
    }

    /// In one environment, or in all.
    pub fn clear_captures(&self, root: &Path, environment: Option<&str>) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |all: &mut ByEnvironment| {
            all.retain(|key, _| environment.is_some_and(|cleared| cleared != key));
        })
    }

    pub(crate) fn update_captures(
        &self,
        (root, environment): &Scope,
        change: impl FnOnce(&mut Captures),
    ) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |all: &mut ByEnvironment| {
            change(all.entry(environment.clone()).or_default());
        })
    }
}
