//! Where a session's captured variables are kept: with the project's, on their own, or nowhere.

use crate::backlog::{Backlog, MAX_DELAY};
use crate::{CaptureChanges, Session, StateError};
use std::sync::Arc;
use tokio::time::{Instant, interval_at};
use voiden_ls_analysis::{CaptureSet, Captures, Scope};

impl Session {
    /// What a view shows. It may lag behind a command's own backlog, since a run goes by its memory.
    pub(crate) fn shown_captures(&self, scope: &Scope) -> Result<Arc<CaptureSet>, StateError> {
        match &self.own_captures {
            Some(own) => Ok(Arc::new(own.lock().get(scope).cloned().unwrap_or_default().into())),
            None if self.settings().no_session => Ok(Arc::default()),
            None => self.store.capture_cache.get(scope, &self.store.state),
        }
    }

    /// What a run starts with.
    pub fn latest_captures(&self, scope: &Scope) -> Result<Captures, StateError> {
        let mut captures = self.shown_captures(scope)?.details.clone();
        if let Some(backlog) = self.backlog.lock().as_ref() {
            backlog.lay_over(&mut captures, scope);
        }
        Ok(captures)
    }

    pub fn change_captures(&self, scope: Scope, changes: CaptureChanges) -> Result<(), StateError> {
        if changes.0.is_empty() {
            return Ok(());
        }
        if let Some(own) = &self.own_captures {
            changes.apply_to(own.lock().entry(scope).or_default());
            return Ok(());
        }
        if self.settings().no_session {
            return Ok(());
        }
        if let Some(backlog) = self.backlog.lock().as_mut() {
            return backlog.add(scope, changes, &self.store.state);
        }
        // Not under the backlog's lock, which each run takes: another process may hold the file.
        self.store.state.change_captures(&scope, &changes)
    }

    /// Does `work`, and stores what it captures a few times a second and at its end, instead of after each section.
    pub async fn batching_captures<T>(&self, work: impl Future<Output = T>, on_failure: impl Fn(StateError)) -> T {
        let store = |backlog: Option<&mut Backlog>| {
            if let Some(Err(error)) = backlog.map(|backlog| backlog.store(&self.store.state)) {
                on_failure(error);
            }
        };
        *self.backlog.lock() = Some(Backlog::default());
        let (mut work, mut ticks) = (std::pin::pin!(work), interval_at(Instant::now() + MAX_DELAY, MAX_DELAY));
        loop {
            tokio::select! {
                biased;
                done = &mut work => {
                    store(self.backlog.lock().take().as_mut());
                    return done;
                }
                _ = ticks.tick() => store(self.backlog.lock().as_mut()),
            }
        }
    }
}
