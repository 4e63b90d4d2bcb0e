//! Where a session's captured variables are kept: in the project's stored set, in its own, or nowhere.

use crate::state::Captures;
use crate::{Scope, Session, StateError};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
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
            None => self.workspace.state.captures(scope),
        }
    }

    pub(crate) fn update_captures(&self, scope: Scope, change: impl FnOnce(&mut Captures)) -> Result<(), StateError> {
        match &self.isolation {
            Some(own) => change(own.captures.lock().entry(scope).or_default()),
            None if self.settings().no_session => {}
            None => self.workspace.state.update_captures(&scope, change)?,
        }
        Ok(())
    }

    pub(crate) fn cookie_jar(&self, scope: Scope) -> Arc<CookieJar> {
        let jars = self.isolation.as_ref().map_or(&self.workspace.cookie_jars, |own| &own.cookie_jars);
        Arc::clone(jars.lock().entry(scope).or_default())
    }
}
