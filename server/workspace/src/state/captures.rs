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

/// By name. No value means that the name is unset.
#[derive(Default)]
pub(crate) struct CaptureChanges(pub(crate) IndexMap<String, Option<Capture>>);

impl CaptureChanges {
    pub(crate) fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub(crate) fn apply_to(&self, captures: &mut Captures) {
        for (name, change) in &self.0 {
            match change {
                Some(capture) => captures.insert(name.clone(), capture.clone()),
                None => captures.shift_remove(name),
            };
        }
    }
}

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

    pub(crate) fn change_captures(
        &self,
        (root, environment): &Scope,
        changes: &CaptureChanges,
    ) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |all: &mut ByEnvironment| {
            changes.apply_to(all.entry(environment.clone()).or_default());
        })
    }
}
