//! Where a session's captured variables are kept: in the project's stored set, in its own, or nowhere.

use crate::backlog::{Backlog, MAX_DELAY};
use crate::state::{CaptureChanges, Captures};
use crate::{Scope, Session, StateError};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::time::{Instant, interval_at};
use voiden_ls_engine::CookieJar;

/// What an isolated session shares with no other.
#[derive(Default)]
pub(crate) struct Isolation {
    captures: Mutex<HashMap<Scope, Captures>>,
    cookie_jars: Mutex<HashMap<Scope, Arc<CookieJar>>>,
}

impl Session {
    /// Gives it captured variables, cookies and latest runs of its own, which end with it.
    #[must_use]
    pub fn isolated(mut self) -> Self {
        self.isolation = Some(Isolation::default());
        self
    }

    pub(crate) fn captures(&self, scope: &Scope) -> Result<Captures, StateError> {
        match &self.isolation {
            Some(own) => Ok(own.captures.lock().get(scope).cloned().unwrap_or_default()),
            None if self.settings().no_session => Ok(Captures::new()),
            None => {
                let mut stored = self.workspace.state.captures(scope)?;
                self.backlog.lock().iter().for_each(|backlog| backlog.lay_over(&mut stored, scope));
                Ok(stored)
            }
        }
    }

    pub(crate) fn change_captures(&self, scope: Scope, changes: CaptureChanges) -> Result<(), StateError> {
        if let Some(own) = &self.isolation {
            changes.apply_to(own.captures.lock().entry(scope).or_default());
            return Ok(());
        }
        if self.settings().no_session {
            return Ok(());
        }
        if let Some(backlog) = self.backlog.lock().as_mut() {
            return backlog.add(scope, changes, &self.workspace.state);
        }
        // Not under the backlog's lock, which each keystroke's view takes: another process may hold the file.
        self.workspace.state.change_captures(&scope, &changes)
    }

    /// Does `work`, and stores what it captures a few times a second and at its end, instead of after each section.
    pub async fn batching_captures<T>(&self, work: impl Future<Output = T>, on_failure: impl Fn(StateError)) -> T {
        let store = |backlog: Option<&mut Backlog>| {
            backlog.and_then(|it| it.store(&self.workspace.state).err()).into_iter().for_each(&on_failure);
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

    pub(crate) fn cookie_jar(&self, scope: Scope) -> Arc<CookieJar> {
        let jars = self.isolation.as_ref().map_or(&self.workspace.cookie_jars, |own| &own.cookie_jars);
        Arc::clone(jars.lock().entry(scope).or_default())
    }
}
