//! Runs sections for a session, and commits each result with what it leaves behind.

use crate::caller::InProject;
use crate::cookies::Cookie;
use crate::destination::destination_of;
use crate::memory::Changes;
use crate::observer::Unobserved;
use crate::record::record_run;
use crate::{Batch, BatchOptions, Observer, Runner, flow};
use futures_util::FutureExt;
use jiff::Timestamp;
use serde_json::Value;
use std::sync::Arc;
use voiden_ls_analysis::record::check_drift;
use voiden_ls_analysis::{Capture, Destination, Run, Scope, Stitch, View, add_secret_captures};
use voiden_ls_engine::{AllowedHosts, Context, Engine};
use voiden_ls_format::{Code, Problem, Span, catalog};
use voiden_ls_model::{Captured, Outcome, Plan};
use voiden_ls_project::Environment;
use voiden_ls_store::Step;

impl Runner {
    /// The request as it would be sent.
    pub fn preview(&self, view: &View, index: usize) -> Outcome {
        let options = BatchOptions { dry_run: true, ..BatchOptions::default() };
        self.batch(options)
            .outcome(view, index, view.environment())
            .now_or_never()
            .expect("a dry run waits for nothing")
    }
}

impl Batch<'_> {
    /// Dropping the future cancels the run, and leaves no trace of it.
    pub async fn run(&mut self, view: &View, index: usize) -> Arc<Run> {
        self.run_observed(view, index, &Unobserved).await
    }

    /// The observer hears of the section, or of each request that its `stitch` runs.
    pub async fn run_observed(&mut self, view: &View, index: usize, observer: &dyn Observer) -> Arc<Run> {
        if let Some(stitch) = Stitch::read(view, &view.sections[index]) {
            return self.run_stitch(&stitch, view, index, observer).boxed().await;
        }
        let run = self.run_request(view, index, observer).await;
        observer.ran(Step { view, index, run: &run, scenario: None });
        run
    }

    pub(crate) async fn run_request(&mut self, view: &View, index: usize, observer: &dyn Observer) -> Arc<Run> {
        let (section, environment) = (&view.sections[index], self.environment(view));
        let (mut outcome, retries) = self.attempt(view, index, &environment, observer).await;
        if let Some(recorded) = self.options.compare.then(|| view.recorded(section)?.node.as_deref()).flatten() {
            check_drift(recorded, &environment, &mut outcome);
        }
        let mut run = Run::new(view, index, outcome);
        run.retries = retries;
        self.remember_captures(view, index, &environment, &mut run);
        if self.options.dry_run {
            return Arc::new(run);
        }
        if self.options.record
            && run.outcome.is_success()
            && let Err(error) = record_run(&self.runner.session, &run, None).await
        {
            let message = format!("the response is not recorded: {error}");
            run.outcome.add_problem(Problem::error(Code::RecordFailed, section.head, message));
        }
        self.commit(view, run)
    }

    pub(crate) fn commit(&self, view: &View, run: Run) -> Arc<Run> {
        let run = Arc::new(run);
        if !self.options.unlisted {
            self.runner.session.add_run(&view.project().root, &run);
        }
        run
    }

    pub(crate) async fn outcome(&mut self, view: &View, index: usize, environment: &Environment) -> Outcome {
        let (section, scope) = (&view.sections[index], Scope::new(&view.project().root, environment));
        self.memory(&scope);
        let Self { runner, options, memories, faker, logins, started, .. } = self;
        let session = &*runner.session;
        let memory = memories.entry(scope.clone()).or_default();
        let mut credentials = view.own_credentials().clone();
        add_secret_captures(&mut credentials, &memory.captures);
        credentials.follow(environment);
        session.add_project_uses(&mut credentials, &scope.root, environment, &memory.values, *started);
        let recalled = memory.recall(session, view, section, environment);
        let context = Context {
            sources: &view.sources,
            files: session,
            environment,
            captured: &recalled.values,
            credentials: &credentials,
            arguments: &options.arguments,
            os_environment: &session.os_environment,
            allowed_hosts: &AllowedHosts(session.settings().allowed_hosts),
            timeout: options.timeout,
            faker: (!view.gate().disabled.contains(catalog::FAKER.id)).then_some(faker),
            cookie_jar: &recalled.jar,
            caller: &InProject { runner, view, scope: &scope, logins, options },
        };
        let mut outcome = match options.dry_run {
            true => Engine::preview(section, context),
            // This future is large, and each caller above would hold a copy of it on the stack.
            false => Box::pin(runner.workspace.engine.run(section, context)).await,
        };

        if !options.dry_run && (outcome.response.is_none() || outcome.has_problem(Code::ScriptFailed)) {
            // Later sections must not go on with what the script set in an earlier run.
            let mut unreached = flow::set_by_post_script(section);
            unreached.retain(|name| outcome.captures.iter().all(|(set, _)| set != name));
            outcome.captures.extend(unreached.into_iter().map(|name| (name, None)));
        }
        let new_values = outcome.captures.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        let new_values: Captured = new_values.collect();
        if !new_values.is_empty() {
            session.add_project_uses(&mut credentials, &scope.root, environment, &new_values, *started);
            outcome.secrets.add_used(&credentials, environment, &new_values);
        }
        for (name, destination) in recalled.withheld.iter().filter(|(name, _)| !new_values.contains_key(name)) {
            outcome.add_problem(withheld(name, destination, section.head));
        }
        // Cookies count from each attempt, since a failed one may bring what the next one needs.
        let set_cookies = recalled.jar.take_changes();
        memory.share_secrets(&mut outcome);
        if !set_cookies.is_empty() {
            let (destination, at) = (destination_of(view, index, environment, &outcome), Timestamp::now());
            let mut changes = Changes::default();
            let cookie = |change| Cookie { change, destination: destination.clone(), at };
            changes.cookies.0.extend(set_cookies.into_iter().map(cookie));
            self.remember(scope, destination, changes, &mut outcome, section.head);
        }
        outcome
    }

    fn remember_captures(&mut self, view: &View, index: usize, environment: &Environment, run: &mut Run) {
        let (section, scope) = (&view.sections[index], Scope::new(&view.project().root, environment));
        if self.options.dry_run {
            run.outcome.captures = self.stand_ins(&Plan::read(section), &scope, &run.outcome);
        }
        if run.outcome.captures.is_empty() {
            return;
        }
        let destination = destination_of(view, index, environment, &run.outcome);
        // The ledger must not hold a second copy.
        let values = std::mem::take(&mut run.outcome.captures);
        let capture = |value: Value| Capture {
            is_secret: run.outcome.secrets.contains(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
            value,
            file: destination.file.clone(),
            section: run.title.clone(),
            at: run.finished_at,
            destination: Some(destination.clone()),
        };
        let mut changes = Changes::default();
        changes.captures.0.extend(values.into_iter().map(|(name, value)| (name, value.map(capture))));
        self.remember(scope, destination, changes, &mut run.outcome, section.head);
    }

    /// For a dry run, so that the later sections can be built. A value from the same origin shows more, and stays.
    fn stand_ins(&mut self, plan: &Plan, scope: &Scope, outcome: &Outcome) -> Vec<(String, Option<Value>)> {
        let (captures, mut stand_ins) = (&self.memory(scope).captures, Vec::new());
        for name in plan.captures.iter().map(|row| &row.key.value) {
            if captures.get(name).is_none_or(|capture| capture.destination(name).origin != outcome.origin) {
                stand_ins.push((name.clone(), Some(format!("captured-{name}").into())));
            }
        }
        stand_ins
    }

    fn remember(&mut self, scope: Scope, destination: Destination, changes: Changes, outcome: &mut Outcome, at: Span) {
        let memory = self.memory(&scope);
        memory.apply(&changes);
        memory.trust(destination);
        if !self.is_kept || self.options.dry_run {
            return;
        }
        if let Some(kept) = &mut self.kept_captures {
            kept.push((scope.clone(), changes.captures.clone()));
        }
        self.runner.keep_cookies(&scope, &changes.cookies);
        if let Err(error) = self.runner.session.change_captures(scope, changes.captures) {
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
