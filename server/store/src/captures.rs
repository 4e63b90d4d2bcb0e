//! Where a session's captured variables are kept: with the project's, on their own, or nowhere.

use crate::{CaptureChanges, Session, StateError};
use crate::{Event, real_path};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_analysis::{CaptureSet, Captures, Scope};

impl Session {
    /// What a view shows. It stands still during a command, whose run goes by its memory.
    pub(crate) fn shown_captures(&self, scope: &Scope) -> Result<Arc<CaptureSet>, StateError> {
        if self.is_one_command.load(Ordering::Relaxed)
            && let Some(set) = self.store.capture_cache.last_read(scope)
        {
            return Ok(set);
        }
        self.stored_capture_set(scope)
    }

    fn stored_capture_set(&self, scope: &Scope) -> Result<Arc<CaptureSet>, StateError> {
        match &self.own_captures {
            Some(own) => Ok(Arc::new(own.lock().get(scope).cloned().unwrap_or_default().into())),
            None if self.settings().no_session => Ok(Arc::default()),
            None => self.store.capture_cache.get(scope, &self.store.state),
        }
    }

    /// What a run starts with.
    pub(crate) fn latest_captures(&self, scope: &Scope) -> Result<Captures, StateError> {
        Ok(self.stored_capture_set(scope)?.details.clone())
    }

    pub(crate) fn change_captures(&self, scope: Scope, changes: &CaptureChanges) -> Result<(), StateError> {
        if let Some(own) = &self.own_captures {
            changes.apply_to(own.lock().entry(scope).or_default());
        } else if !self.settings().no_session {
            self.store.state.change_captures(&scope, changes)?;
            self.store.announce(&Event::Path(real_path(&self.store.state.captures_file(&scope.root))));
        }
        Ok(())
    }
}
