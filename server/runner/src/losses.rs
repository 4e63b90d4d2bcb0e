//! Captured variables that this run was to set and has not, and the sections that are skipped for want of them.

use crate::memory::Changes;
use crate::{Batch, flow};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_analysis::references::{is_named_by, needed_paths, subject_paths};
use voiden_ls_analysis::{Scope, View};
use voiden_ls_format::template;
use voiden_ls_model::options::RunOptions;
use voiden_ls_model::{Plan, Skip};
use voiden_ls_project::{Environment, Section};

/// Why a variable was not captured. It names the section at the root of that, however many lie between.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub(crate) title: String,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Failed,
    Skipped,
    /// The run was stopped first.
    NotReached,
    /// The section passed, but its capture found nothing. The first section that needs the variable fails, since the
    /// run would otherwise pass with its tests left undone.
    NotFound {
        has_failed_a_section: bool,
    },
}

impl Loss {
    fn skip(&self, path: &str) -> Skip {
        let cause = match self.cause {
            Cause::Failed => format!("\"{}\" failed", self.title),
            Cause::Skipped => format!("\"{}\" was skipped", self.title),
            Cause::NotReached => format!("the run stopped before \"{}\" was done", self.title),
            Cause::NotFound { .. } => format!("a capture of \"{}\" found nothing", self.title),
        };
        let reason = format!("`process.{}` has no value, since {cause}", template::captured_name(path));
        Skip { reason, is_chosen: self.cause == Cause::Skipped }
    }
}

impl Batch<'_> {
    /// Why the section is not to be sent, if it is not, and what the sections that need its captures are told.
    pub(crate) fn reason_to_skip(
        &mut self,
        view: &View,
        section: &Section,
        options: &RunOptions,
        environment: &Environment,
    ) -> Option<(Skip, Loss)> {
        let own_loss = |cause| Loss { title: section.title(), cause };
        if options.is_skipped {
            return Some((
                Skip { reason: "it has the option `skip`".to_owned(), is_chosen: true },
                own_loss(Cause::Skipped),
            ));
        }
        if options.is_cleanup
            && let Some(name) = self.left_from_earlier_run(view, section, environment)
        {
            let reason =
                format!("`process.{name}` is from an earlier run, since the section that captures it did not run");
            return Some((Skip { reason, is_chosen: true }, own_loss(Cause::Skipped)));
        }
        let cleans_up_after_trouble = options.is_cleanup && (self.has_failed || self.is_stopped());
        let memory = self.memory(&Scope::new(&view.project().root, environment));
        if memory.losses.is_empty() && !cleans_up_after_trouble {
            return None;
        }
        let mut missing = needed_paths(&Plan::read(section), environment);
        missing.retain(|path| !memory.captures.keys().any(|name| is_named_by(path, name)));
        for path in &missing {
            let Some((_, loss)) = memory.losses.iter_mut().find(|(name, _)| is_named_by(path, name)) else { continue };
            if let Cause::NotFound { has_failed_a_section: has_failed @ false } = &mut loss.cause {
                *has_failed = true;
                return None;
            }
            return Some((loss.skip(path), loss.clone()));
        }
        let name = template::captured_name(missing.first().filter(|_| cleans_up_after_trouble)?);
        Some((Skip { reason: format!("`process.{name}` has no value"), is_chosen: false }, own_loss(Cause::Skipped)))
    }

    /// A stored variable that names what a clean-up removes, and whose maker this run has passed over. A clean-up that is
    /// run by itself is meant for just that.
    fn left_from_earlier_run(&mut self, view: &View, section: &Section, environment: &Environment) -> Option<String> {
        let shared = Arc::clone(&self.shared);
        if !shared.has_begun.load(Ordering::Relaxed) {
            return None;
        }
        let memory = self.memory(&Scope::new(&view.project().root, environment));
        let skipped = memory.losses.iter().filter(|(_, loss)| loss.cause == Cause::Skipped).map(|(name, _)| name);
        let subjects = subject_paths(&Plan::read(section), environment);
        for name in skipped.chain(shared.unchosen_captures.get().into_iter().flatten()) {
            let is_stored = memory.captures.contains_key(name) && !memory.has_captured(name, shared.started_at);
            if is_stored && subjects.iter().any(|path| is_named_by(path, name)) {
                return Some(name.clone());
            }
        }
        None
    }

    /// Passes over a section of a run that has been stopped. What it captured in an earlier run stays stored, but is
    /// not given to the clean-up, which would delete what this run has not made.
    pub(crate) fn leave_out(&mut self, view: &View, section: &Section) {
        let since = self.shared.started_at;
        let memory = self.memory(&Scope::new(&view.project().root, &self.environment(view)));
        let mut changes = Changes::default();
        for name in flow::captured_by(section).into_iter().filter(|name| !memory.has_captured(name, since)) {
            changes.captures.0.insert(name.clone(), None);
            changes.losses.insert(name, Loss { title: section.title(), cause: Cause::NotReached });
        }
        memory.apply(&changes);
    }
}
