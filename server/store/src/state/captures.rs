//! Captured variables: one set for each scope.

use super::{StateDir, StateError};
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{Capture, Captures, Scope};

const FILE: &str = "captures.json";

type ByScope = BTreeMap<String, Captures>;

/// Changes to captured variables, by name. No value means that the name is unset.
#[derive(Clone, Default)]
pub struct CaptureChanges(pub IndexMap<String, Option<Arc<Capture>>>);

impl CaptureChanges {
    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn apply_to(&self, captures: &mut Captures) {
        for (name, change) in &self.0 {
            match change {
                Some(capture) => captures.insert(name.clone(), Arc::clone(capture)),
                None => captures.shift_remove(name),
            };
        }
    }
}

impl StateDir {
    pub(crate) fn captures_file(&self, root: &Path) -> PathBuf {
        self.project_file(root, FILE)
    }

    pub(crate) fn captures(&self, scope: &Scope) -> Result<Captures, StateError> {
        Ok(self.all_captures(&scope.root)?.remove(&scope.key).unwrap_or_default())
    }

    pub(crate) fn all_captures(&self, root: &Path) -> Result<ByScope, StateError> {
        Self::read(&self.captures_file(root))
    }

    pub(super) fn clear_captures(&self, root: &Path, environment: Option<&str>) -> Result<(), StateError> {
        self.update(&self.captures_file(root), |all: &mut ByScope| {
            all.retain(|key, _| !Scope::is_in(key, environment));
        })
    }

    pub(crate) fn change_captures(&self, scope: &Scope, changes: &CaptureChanges) -> Result<(), StateError> {
        self.update(&self.captures_file(&scope.root), |all: &mut ByScope| {
            changes.apply_to(all.entry(scope.key.clone()).or_default());
        })
    }
}
