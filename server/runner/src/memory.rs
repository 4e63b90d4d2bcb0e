//! What a batch remembers in one scope: captured variables and cookies, each with the request that brought it.

use crate::cookies::Cookies;
use crate::destination::{OriginCache, OriginCheck, OriginNow};
use crate::flow;
use crate::losses::Loss;
use indexmap::IndexMap;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use voiden_ls_analysis::references::{captured_paths, is_named_by, variable_of};
use voiden_ls_analysis::{Capture, Captures, Destination, View, may_hold_token};
use voiden_ls_engine::{CookieJar, SharedSandbox};
use voiden_ls_format::template;
use voiden_ls_model::{Captured, Outcome, Secrets, scoped};
use voiden_ls_project::{Environment, Section};
use voiden_ls_store::{CaptureChanges, Session};

const MAX_SEEN_SECRETS: usize = 100;

/// What some requests have done to a memory.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub(crate) captures: CaptureChanges,
    pub(crate) cookies: Cookies,
    pub(crate) losses: IndexMap<String, Loss>,
}

/// The captured variables, by name.
pub(crate) type Variables = IndexMap<String, Arc<Remembered>>;

pub(crate) struct Remembered {
    pub(crate) capture: Arc<Capture>,
    /// Whether it has to be masked even in a section that does not read it.
    holds_secret: OnceLock<bool>,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) captures: Variables,
    /// The variables that this run has failed to capture, by name.
    pub(crate) losses: IndexMap<String, Loss>,
    cookies: Cookies,
    origins: OriginCache,
    /// The latest secrets that responses have shown, which a later one may repeat without saying what they are.
    seen_secrets: VecDeque<String>,
    /// What has been captured since it was made or branched.
    changes: CaptureChanges,
    /// What it has taken over from the jobs that it waited for.
    inherited: CaptureChanges,
    pub(crate) sandbox: Arc<SharedSandbox>,
}

/// The part of a memory that one section may use.
#[derive(Default)]
pub(crate) struct Recalled {
    /// The variables that it reads, and those that it has to mask. The others would only make it slower.
    pub(crate) values: Captured,
    /// The names of those that were secrets where they came from.
    pub(crate) secret_names: Vec<String>,
    pub(crate) jar: CookieJar,
    /// The variables that it reads but may not use.
    pub(crate) withheld: Vec<(String, Destination)>,
}

impl Remembered {
    fn of(capture: &Arc<Capture>) -> Arc<Self> {
        Arc::new(Self { capture: Arc::clone(capture), holds_secret: OnceLock::new() })
    }

    fn holds_secret(&self, name: &str, session: &Session, view: &View, since: Instant) -> bool {
        *self.holds_secret.get_or_init(|| {
            let Capture { value, is_secret, .. } = &*self.capture;
            let is_used_as_credential = || {
                let uses =
                    session.project_uses(&view.project().root, &[variable_of(&format!("process.{name}"))], since);
                uses.captured_paths().any(|path| is_named_by(path, name))
            };
            *is_secret || Secrets::are_in_captured(name, value) || (may_hold_token(value) && is_used_as_credential())
        })
    }
}

/// The values that some `{{process.PATH}}` read, and those that any `{{NAME}}` may.
pub(crate) fn values_at(variables: &Variables, paths: &[&str]) -> Captured {
    let read = variables
        .iter()
        .filter(|(name, _)| scoped::split(name).is_some() || paths.iter().any(|path| is_named_by(path, name)));
    read.map(|(name, it)| (name.clone(), it.capture.value.clone())).collect()
}

impl Memory {
    pub(crate) fn new(captures: Captures, cookies: Cookies) -> Self {
        let captures = captures.into_iter().map(|(name, capture)| (name, Remembered::of(&capture))).collect();
        Self { captures, cookies, ..Self::default() }
    }

    /// A copy for requests that may run with other variables, so where the earlier ones would go is open again.
    pub(crate) fn branch(&self) -> Self {
        let (captures, losses, cookies) = (self.captures.clone(), self.losses.clone(), self.cookies.clone());
        Self { captures, losses, cookies, seen_secrets: self.seen_secrets.clone(), ..Self::default() }
    }

    /// What a request that goes on from here needs: what was inherited, and the rest. That has every cookie, as a login
    /// may lie several files back.
    pub(crate) fn into_changes(self) -> (Changes, Changes) {
        let inherited = Changes { captures: self.inherited, ..Changes::default() };
        (inherited, Changes { captures: self.changes, cookies: self.cookies, losses: self.losses })
    }

    /// Sets what it has so far apart from what its own requests will capture.
    pub(crate) fn mark_inherited(&mut self) {
        self.inherited.extend(std::mem::take(&mut self.changes));
    }

    pub(crate) fn apply(&mut self, changes: &Changes) {
        for (name, capture) in &changes.captures.0 {
            match capture {
                Some(capture) => self.captures.insert(name.clone(), Remembered::of(capture)),
                None => self.captures.shift_remove(name),
            };
            self.losses.swap_remove(name);
        }
        self.changes.extend(changes.captures.clone());
        self.cookies.extend(&changes.cookies);
        self.losses.extend(changes.losses.clone());
    }

    /// Drops the cookies, and the variables of other clients' scripts.
    pub(crate) fn start_collection(&mut self) {
        self.captures.retain(|name, _| scoped::split(name).is_none());
        (self.cookies, self.sandbox) = Default::default();
    }

    /// Whether the variable has a value that was captured at `since` or later.
    pub(crate) fn has_captured(&self, name: &str, since: jiff::Timestamp) -> bool {
        self.captures.get(name).is_some_and(|it| it.capture.at >= since)
    }

    /// Hides in `outcome` what earlier responses have shown to be secret, and notes what this one has.
    pub(crate) fn share_secrets(&mut self, outcome: &mut Outcome) {
        for secret in &self.seen_secrets {
            if outcome.repeats(secret) {
                outcome.secrets.add_credential(secret);
            }
        }
        for secret in outcome.secrets.unnamed_values().take(MAX_SEEN_SECRETS) {
            if !self.seen_secrets.iter().any(|seen| seen == secret) {
                self.seen_secrets.push_back(secret.to_owned());
            }
        }
        self.seen_secrets.drain(..self.seen_secrets.len().saturating_sub(MAX_SEEN_SECRETS));
    }

    /// Notes where a request has just been sent.
    pub(crate) fn trust(&mut self, destination: Destination) {
        self.origins.known.insert(destination, OriginNow::Same);
    }

    /// `since` is when the run began.
    pub(crate) fn recall(
        &mut self,
        session: &Session,
        view: &View,
        section: &Section,
        environment: &Environment,
        since: Instant,
    ) -> Recalled {
        let Self { captures, cookies, origins, changes, .. } = self;
        let mut check = OriginCheck { session, view, environment, captures, cache: origins };
        let mut recalled = Recalled::default();
        for cookie in cookies.0.iter().filter(|cookie| check.allows(section, &cookie.destination)) {
            recalled.jar.apply(&cookie.change);
        }
        if captures.is_empty() {
            return recalled;
        }
        let (reads, related) = (flow::reads_of(view, section, environment), related_paths(view, section, environment));
        // A script has more ways to reach a variable than its text shows.
        let has_script = flow::scripts(section).next().is_some();
        for (name, remembered) in captures.iter() {
            let is_scoped = scoped::split(name).is_some();
            let (capture, is_read) = (&remembered.capture, has_script || is_scoped || reads.contains(name));
            // Within one run, a collection's scripts decide where their variables go.
            let is_of_this_run = is_scoped && changes.0.contains_key(name);
            if is_read && !is_of_this_run && !check.allows(section, &capture.destination(name)) {
                if reads.listed.contains(&name.to_lowercase()) || (has_script && reads.is_open) {
                    recalled.withheld.push((name.clone(), capture.destination(name).into_owned()));
                }
            } else if is_read
                || remembered.holds_secret(name, session, view, since)
                || related.iter().any(|path| is_named_by(path, name))
            {
                recalled.values.insert(name.clone(), capture.value.clone());
                if capture.is_secret {
                    recalled.secret_names.push(name.clone());
                }
            }
        }
        recalled
    }
}

/// The variables that a section does not read, but may have to mask or to name: those that its file uses as
/// credentials, those inside environment values, and those that it has written without `process.`.
fn related_paths<'a>(view: &'a View, section: &'a Section, environment: &'a Environment) -> Vec<&'a str> {
    let mut paths: Vec<&str> = view.own_credentials().captured_paths().collect();
    for variable in environment.variables.values().filter(|it| it.value.contains("process.")) {
        paths.extend(captured_paths(&variable.value, environment));
    }
    for text in flow::texts_of(view, section) {
        let names = template::references(text).map(|reference| reference.name);
        paths.extend(names.filter(|name| !name.starts_with("process.") && !environment.variables.contains_key(*name)));
    }
    paths
}
