//! The stored captured variables, parsed once for each change of their file.

use crate::stamp::Stamp;
use crate::{StateDir, StateError};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use voiden_ls_analysis::{CaptureSet, Scope};

#[derive(Default)]
pub(crate) struct CaptureCache(Mutex<HashMap<Scope, (Stamp, Arc<CaptureSet>)>>);

impl CaptureCache {
    /// The set as it was last read, whatever has been stored since.
    pub(crate) fn last_read(&self, scope: &Scope) -> Option<Arc<CaptureSet>> {
        self.0.lock().get(scope).map(|(_, set)| Arc::clone(set))
    }

    pub(crate) fn get(&self, scope: &Scope, state: &StateDir) -> Result<Arc<CaptureSet>, StateError> {
        let stamp = Stamp::of(&state.captures_file(&scope.root));
        let known = self.0.lock().get(scope).cloned();
        if let Some((_, set)) = known.as_ref().filter(|(earlier, _)| stamp.confirms(*earlier)) {
            return Ok(Arc::clone(set));
        }
        let read = CaptureSet::from(state.captures(scope)?);
        // Snapshots compare sets by their address first, so an equal one keeps it.
        let set = known.map(|(_, set)| set).filter(|set| **set == read).unwrap_or_else(|| Arc::new(read));
        self.0.lock().insert(scope.clone(), (stamp, Arc::clone(&set)));
        Ok(set)
    }
}
