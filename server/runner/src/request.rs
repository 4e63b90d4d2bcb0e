//! One request of a batch: hands the engine what the batch remembers, and remembers what the request leaves behind.

use crate::caller::InProject;
use crate::cookies::Cookie;
use crate::destination::destination_of;
use crate::losses::{Cause, Loss};
use crate::memory::{Changes, Recalled};
use crate::{Batch, BatchOptions, Runner, flow};
use futures_util::FutureExt;
use jiff::Timestamp;
use serde_json::Value;
use std::sync::Arc;
use voiden_ls_analysis::contract::Link;
use voiden_ls_analysis::{Capture, Destination, Run, Scope, View, data_rows};
use voiden_ls_engine::{AllowedHosts, Context, Engine};
use voiden_ls_format::{Code, Problem, Span, catalog};
use voiden_ls_model::options::RunOptions;
use voiden_ls_model::{Captured, Credentials, Outcome, Plan, json_text, scoped};
use voiden_ls_project::Environment;

/// How far the engine takes a section.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Send,
    Preview,
    /// It is not even built, since it is skipped or its options are wrong.
    Withhold,
}

impl Runner {
    /// The request as it would be sent, with the first of its rows of data.
    pub fn preview(&self, view: &View, index: usize) -> Outcome {
        let mut batch = self.batch(BatchOptions { dry_run: true, ..BatchOptions::default() });
        let rows =
            RunOptions::fixed(&view.sections[index]).data.and_then(|it| data_rows(view, &it, view.environment()).ok());
        let environment = batch.environment_with(view, rows.iter().flatten().next());
        batch.outcome(view, index, &environment, Mode::Preview).now_or_never().expect("a dry run waits for nothing")
    }
}

impl Batch<'_> {
    /// Makes one attempt. Its cookies count at once, since a failed attempt may bring what the next one needs.
    pub(crate) async fn outcome(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        mode: Mode,
    ) -> Outcome {
        let (section, scope) = (&view.sections[index], Scope::new(&view.project().root, environment));
        let (runner, started) = (self.runner, self.shared.started);
        let session = &*runner.session;
        let recalled = self.memory(&scope).recall(session, view, section, environment, started);
        let sandbox = Arc::clone(&self.memory(&scope).sandbox);
        let credentials = self.credentials(view, environment, &recalled);
        let context = Context {
            sources: &view.sources,
            files: session,
            environment,
            captured: &recalled.values,
            credentials: &credentials,
            arguments: &self.options.arguments,
            os_environment: &session.os_environment,
            allowed_hosts: &AllowedHosts(session.settings().allowed_hosts),
            timeout: self.options.timeout,
            faker: (!view.gate().disabled.contains(catalog::FAKER.id)).then_some(&self.faker),
            cookie_jar: &recalled.jar,
            sandbox: &sandbox,
            iteration: self.iteration.unwrap_or_default(),
            caller: &InProject { runner, view, scope: &scope, logins: &self.logins, options: &self.options },
        };
        let mut outcome = match mode {
            Mode::Send => runner.workspace.engine.run(section, context).await,
            Mode::Preview => Engine::preview(section, context),
            Mode::Withhold => Engine::unsent(section, context),
        };
        if mode == Mode::Send && (outcome.response.is_none() || outcome.has_problem(Code::ScriptFailed)) {
            // Later sections must not go on with what the script set in an earlier run.
            let mut unreached = flow::set_by_post_script(section);
            unreached.retain(|name| outcome.captures.iter().all(|(set, _)| set != name));
            outcome.captures.extend(unreached.into_iter().map(|name| (name, None)));
        }
        self.learn_secrets(&scope, environment, credentials, &mut outcome);
        if let Some(link) = Link::of(view, section).filter(|_| outcome.response.is_some()) {
            Box::pin(self.check_contract(view, section, &link, environment, &mut outcome)).await;
        }
        for (name, destination) in &recalled.withheld {
            if !outcome.captures.iter().any(|(set, value)| set == name && value.is_some()) {
                outcome.add_problem(withheld(name, destination, section.head));
            }
        }
        let set_cookies = recalled.jar.take_changes();
        if !set_cookies.is_empty() {
            let (destination, at) = (destination_of(view, index, environment, &outcome), Timestamp::now());
            let mut changes = Changes::default();
            let cookie = |change| Cookie { change, destination: destination.clone(), at };
            changes.cookies.0.extend(set_cookies.into_iter().map(cookie));
            self.remember(scope, destination, changes, &mut outcome, section.head);
        }
        outcome
    }

    /// The variables that are secret by their use, in this file or another.
    fn credentials(&self, view: &View, environment: &Environment, recalled: &Recalled) -> Credentials {
        let mut credentials = view.own_credentials().clone();
        for name in &recalled.secret_names {
            credentials.insert(format!("process.{name}"));
        }
        credentials.follow(environment);
        let root = &view.project().root;
        self.runner.session.add_project_uses(
            &mut credentials,
            root,
            environment,
            &recalled.values,
            self.shared.started,
        );
        credentials
    }

    /// Has the outcome hide what it has captured for use as a credential, and what earlier responses have shown.
    fn learn_secrets(
        &mut self,
        scope: &Scope,
        environment: &Environment,
        mut credentials: Credentials,
        outcome: &mut Outcome,
    ) {
        let new_values: Captured =
            outcome.captures.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect();
        if !new_values.is_empty() {
            self.runner.session.add_project_uses(
                &mut credentials,
                &scope.root,
                environment,
                &new_values,
                self.shared.started,
            );
            outcome.secrets.add_used(&credentials, environment, &new_values);
        }
        self.memory(scope).share_secrets(outcome);
    }

    /// `loss` is why the section was skipped, if it was.
    pub(crate) fn remember_captures(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        run: &mut Run,
        loss: Option<&Loss>,
    ) {
        let (section, scope) = (&view.sections[index], Scope::new(&view.project().root, environment));
        if let Some(loss) = loss.filter(|loss| loss.cause == Cause::Skipped) {
            // What is stored stays, so a login can be skipped while its token lasts.
            self.memory(&scope).losses.extend(flow::captured_by(section).into_iter().map(|name| (name, loss.clone())));
            return;
        }
        if self.options.dry_run {
            run.outcome.captures = self.stand_ins(&Plan::read(section), &scope, &run.outcome);
        }
        if run.outcome.captures.is_empty() {
            return;
        }
        let destination = destination_of(view, index, environment, &run.outcome);
        let cause =
            if run.outcome.is_success() { Cause::NotFound { has_failed_a_section: false } } else { Cause::Failed };
        let mut changes = Changes::default();
        // The ledger must not hold a second copy.
        for (name, value) in std::mem::take(&mut run.outcome.captures) {
            let Some(value) = value else {
                if scoped::split(&name).is_none() {
                    let loss = loss.cloned().unwrap_or_else(|| Loss { title: run.title.clone(), cause });
                    changes.losses.insert(name.clone(), loss);
                }
                changes.captures.0.insert(name, None);
                continue;
            };
            let capture = Capture {
                is_secret: is_secret(&value, &run.outcome),
                value,
                file: destination.file.clone(),
                section: run.title.clone(),
                at: run.finished_at,
                destination: Some(destination.clone()),
            };
            changes.losses.swap_remove(&name);
            changes.captures.0.insert(name, Some(Arc::new(capture)));
        }
        self.remember(scope, destination, changes, &mut run.outcome, section.head);
    }

    /// For a dry run, so that the later sections can be built. A value from the same origin shows more, and stays.
    fn stand_ins(&mut self, plan: &Plan, scope: &Scope, outcome: &Outcome) -> Vec<(String, Option<Value>)> {
        let (captures, mut stand_ins) = (&self.memory(scope).captures, Vec::new());
        for name in plan.captures.iter().map(|row| &row.key.value) {
            if captures.get(name).is_none_or(|it| it.capture.destination(name).origin != outcome.origin) {
                stand_ins.push((name.clone(), Some(format!("captured-{name}").into())));
            }
        }
        stand_ins
    }

    fn remember(
        &mut self,
        scope: Scope,
        destination: Destination,
        mut changes: Changes,
        outcome: &mut Outcome,
        at: Span,
    ) {
        let memory = self.memory(&scope);
        memory.apply(&changes);
        memory.trust(destination);
        if !self.is_kept || self.options.dry_run {
            return;
        }
        // A variable that lasts for one run is not stored, and one that is unset hides what a file defines no longer.
        changes.captures.0.retain(|name, _| scoped::split(name).is_none_or(|(scope, _)| scope.is_stored()));
        for capture in changes.captures.0.values_mut() {
            capture.take_if(|capture| scoped::is_unset_mark(&capture.value));
        }
        if let Some(kept) = &mut self.kept_captures {
            kept.push((scope.clone(), changes.captures.clone()));
        }
        self.runner.keep_cookies(&scope, &changes.cookies);
        if let Err(error) = self.shared.backlog.add(scope, changes.captures) {
            let message = format!("what was captured lasts only for this run: {error}");
            outcome.add_problem(Problem::warning(Code::CaptureFailed, at, message));
        }
    }
}

fn withheld(name: &str, destination: &Destination, at: Span) -> Problem {
    let Destination { file, origin, .. } = destination;
    let origin = origin.as_deref().unwrap_or("another server");
    let message =
        format!("`process.{name}` is not used: it came from {origin}, and here its request would go elsewhere");
    Problem::warning(Code::CaptureFailed, at, message)
        .with_help(format!("run the section in `{file}` that captures it"))
}

/// A list is secret if one of its items is, as after a capture of `users[*].password`.
fn is_secret(value: &Value, outcome: &Outcome) -> bool {
    let is_known = |value| outcome.secrets.contains(&json_text::plain(value));
    is_known(value) || value.as_array().is_some_and(|items| items.iter().any(is_known))
}
