//! Where a client's cookies are kept: with those of the other clients, on their own, or nowhere.

use crate::Runner;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::collections::HashMap;
use voiden_ls_analysis::{Destination, Scope};
use voiden_ls_engine::CookieChange;

pub(crate) type CookiesByScope = Mutex<HashMap<Scope, Cookies>>;

/// What a response has said of a cookie, and which request that was.
#[derive(Clone)]
pub(crate) struct Cookie {
    pub(crate) change: CookieChange,
    pub(crate) destination: Destination,
    pub(crate) at: Timestamp,
}

/// The latest word on each cookie, which may be that it is removed.
#[derive(Clone, Default)]
pub(crate) struct Cookies(pub(crate) Vec<Cookie>);

impl Cookies {
    pub(crate) fn extend(&mut self, later: &Self) {
        for cookie in &later.0 {
            self.0.retain(|earlier| !cookie.change.replaces(&earlier.change));
            self.0.push(cookie.clone());
        }
    }
}

impl Runner {
    fn cookie_store(&self) -> Option<&CookiesByScope> {
        if self.session.is_isolated() {
            Some(&self.own_cookies)
        } else if self.session.settings().no_session {
            None
        } else {
            Some(&self.workspace.cookies)
        }
    }

    pub(crate) fn cookies(&self, scope: &Scope) -> Cookies {
        let kept = self.cookie_store().and_then(|store| store.lock().get(scope).cloned());
        let Some(mut cookies) = kept else { return Cookies::default() };
        if !self.session.is_isolated()
            && let Ok(Some(cleared_at)) = self.session.store.state.cleared_at(scope)
        {
            cookies.0.retain(|cookie| cookie.at > cleared_at);
        }
        cookies
    }

    pub(crate) fn keep_cookies(&self, scope: &Scope, cookies: &Cookies) {
        if let Some(store) = self.cookie_store().filter(|_| !cookies.0.is_empty()) {
            store.lock().entry(scope.clone()).or_default().extend(cookies);
        }
    }
}
