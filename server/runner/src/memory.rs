//! What a batch remembers in one scope: captured variables and cookies, each with the request that brought it.

use crate::cookies::Cookies;
use crate::destination::{Course, Courses, Navigator};
use crate::flow;
use std::borrow::Cow;
use std::collections::VecDeque;
use voiden_ls_analysis::{CaptureSet, Captures, Destination, View};
use voiden_ls_engine::CookieJar;
use voiden_ls_model::{Captured, Outcome};
use voiden_ls_project::{Environment, Section};
use voiden_ls_store::{CaptureChanges, Session};

const MAX_SEEN_SECRETS: usize = 100;

/// What some requests have done to a memory.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub(crate) captures: CaptureChanges,
    pub(crate) cookies: Cookies,
}

#[derive(Clone, Default)]
pub(crate) struct Memory {
    pub(crate) captures: Captures,
    /// The same, as the engine takes them.
    pub(crate) values: Captured,
    cookies: Cookies,
    courses: Courses,
    /// The latest secrets that responses have shown, which a later one may repeat without saying what they are.
    seen_secrets: VecDeque<String>,
    /// Since it was made or branched.
    changes: CaptureChanges,
}

/// The part of a memory that one section may use.
pub(crate) struct Recalled<'a> {
    pub(crate) values: Cow<'a, Captured>,
    pub(crate) jar: CookieJar,
    /// The variables that it reads but may not use.
    pub(crate) withheld: Vec<(String, Destination)>,
}

impl Memory {
    pub(crate) fn new(captures: Captures, cookies: Cookies) -> Self {
        let CaptureSet { details: captures, values } = captures.into();
        Self { captures, values, cookies, ..Self::default() }
    }

    /// A copy for requests that may run with other variables, so where the earlier ones would go is open again.
    pub(crate) fn branch(&self) -> Self {
        let (captures, values, cookies) = (self.captures.clone(), self.values.clone(), self.cookies.clone());
        Self { captures, values, cookies, seen_secrets: self.seen_secrets.clone(), ..Self::default() }
    }

    /// What a request that goes on from here needs. That is every cookie, as a login may lie several files back.
    pub(crate) fn into_changes(self) -> Changes {
        Changes { captures: self.changes, cookies: self.cookies }
    }

    pub(crate) fn apply(&mut self, changes: &Changes) {
        changes.captures.apply_to(&mut self.captures);
        for (name, capture) in &changes.captures.0 {
            match capture {
                Some(capture) => self.values.insert(name.clone(), capture.value.clone()),
                None => self.values.shift_remove(name),
            };
        }
        self.changes.extend(changes.captures.clone());
        self.cookies.extend(&changes.cookies);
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

    /// For a request that has just been sent.
    pub(crate) fn trust(&mut self, destination: Destination) {
        self.courses.known.insert(destination, Course::Same);
    }

    pub(crate) fn recall(
        &mut self,
        session: &Session,
        view: &View,
        section: &Section,
        environment: &Environment,
    ) -> Recalled<'_> {
        let Self { captures, values, cookies, courses, .. } = self;
        let mut navigator = Navigator { session, view, environment, captures, values, courses };
        let mut recalled =
            Recalled { values: Cow::Borrowed(&*values), jar: CookieJar::default(), withheld: Vec::new() };
        for cookie in cookies.0.iter().filter(|cookie| navigator.allows(section, &cookie.destination)) {
            recalled.jar.apply(&cookie.change);
        }
        if captures.is_empty() {
            return recalled;
        }
        let reads = flow::reads_of(view, section, environment);
        // A script has more ways to reach a variable than its text shows.
        let has_script = flow::scripts(section).next().is_some();
        for (name, capture) in captures.iter().filter(|(name, _)| has_script || reads.contains(name)) {
            if !navigator.allows(section, &capture.destination(name)) {
                recalled.values.to_mut().shift_remove(name);
                if reads.listed.contains(&name.to_lowercase()) || (has_script && reads.is_open) {
                    recalled.withheld.push((name.clone(), capture.destination(name).into_owned()));
                }
            }
        }
        recalled
    }
}
