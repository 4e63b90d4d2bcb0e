//! The stored captured variables as views show them, parsed once for each change of their file.
//!
//! A file's stamp can miss two writes in the same instant, so a run reads the file itself.

use crate::stamp::Stamp;
use crate::state::Captures;
use crate::{Scope, StateDir, StateError};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use voiden_ls_model::Captured;

/// The captured variables of one scope.
#[derive(Debug, Default)]
pub struct CaptureSet {
    /// Each with where and when it was captured.
    pub details: Captures,
    /// The same, as the engine takes them.
    pub values: Captured,
}

impl From<Captures> for CaptureSet {
    fn from(details: Captures) -> Self {
        let values = details.iter().map(|(name, capture)| (name.clone(), capture.value.clone())).collect();
        Self { details, values }
    }
}

/// A set, and the stamp of the file that it was read from.
type Stamped = (Option<Stamp>, Arc<CaptureSet>);

#[derive(Default)]
pub(crate) struct CaptureCache(Mutex<HashMap<Scope, Stamped>>);

impl CaptureCache {
    pub(crate) fn get(&self, scope: &Scope, state: &StateDir) -> Result<Arc<CaptureSet>, StateError> {
        let stamp = Stamp::of(&state.captures_file(&scope.root));
        if let Some((known_stamp, set)) = self.0.lock().get(scope)
            && *known_stamp == stamp
        {
            return Ok(Arc::clone(set));
        }
        let set = Arc::new(CaptureSet::from(state.captures(scope)?));
        self.0.lock().insert(scope.clone(), (stamp, Arc::clone(&set)));
        Ok(set)
    }

    pub(crate) fn forget(&self, scope: &Scope) {
        self.0.lock().remove(scope);
    }
}
