//! One section from start to end: pre script, build, send, capture, assert, post script.

use crate::exchange::Exchange;
use crate::http::{self, Clients};
use crate::plan::Plan;
use crate::{Context, Outcome, Scope, captures, request, scripts};
use serde_json::Value;
use std::time::Instant;
use voiden_ls_format::{Code, Problem};
use voiden_ls_project::Section;

/// Shared by all runs, so that they share connections.
#[derive(Default)]
pub struct Engine {
    clients: Clients,
}

/// A run under way.
pub(crate) struct Run<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) plan: Plan,
    pub(crate) scope: Scope<'a>,
    pub(crate) outcome: Outcome,
}

impl Engine {
    /// Dropping the future cancels the run.
    pub async fn run(&self, section: &Section, context: Context<'_>) -> Outcome {
        let started = Instant::now();
        let mut run = Run::start(section, context);
        if !run.has_failed() {
            let stopped_by = self.exchange(&mut run).await.err().unwrap_or_default();
            run.outcome.problems.extend(stopped_by);
        }
        if run.outcome.response.is_none() {
            // Later sections must not go on with what an earlier run captured.
            run.outcome.captures.extend(run.plan.captures.iter().map(|row| (row.key.value.clone(), None)));
        }
        Outcome { duration: started.elapsed(), ..run.finish(section) }
    }

    /// Builds the request as a run would, but runs no script and sends nothing.
    pub fn preview(section: &Section, context: Context<'_>) -> Outcome {
        let mut run = Run::start(section, context);
        if !run.has_failed() {
            match request::build(&run.plan, &mut run.scope, &context) {
                Ok((request, _)) => run.note_request(request),
                Err(problems) => run.outcome.problems.extend(problems),
            }
        }
        Outcome { is_dry_run: true, ..run.finish(section) }
    }

    async fn exchange(&self, run: &mut Run<'_>) -> Result<(), Vec<Problem>> {
        scripts::run_before(run).await.map_err(|problem| vec![problem])?;
        let (mut request, _scheme) = request::build(&run.plan, &mut run.scope, &run.context)?;
        let sent = http::send(&self.clients, &mut request, &run.scope.secrets, &run.context).await;
        run.note_request(request.clone());
        let mut response = sent.map_err(|failure| vec![failure.at(run.plan.url.span)])?;

        let exchange = Exchange { request: &request, response: &response };
        for row in run.plan.captures.clone() {
            let value = captures::evaluate(&row, exchange, &mut run.scope).map_err(|it| run.outcome.problems.push(it));
            run.capture(row.key.value, value.ok());
        }
        run.outcome
            .checks
            .extend(run.plan.assertions.iter().map(|assertion| assertion.evaluate(exchange, &mut run.scope)));
        let scripted = scripts::run_after(run, &mut response).await;
        run.outcome.response = Some(response);
        scripted.map_err(|problem| vec![problem])
    }
}

impl<'a> Run<'a> {
    fn start(section: &Section, context: Context<'a>) -> Self {
        let mut plan = Plan::read(section);
        let mut problems = section.problems.clone();
        problems.append(&mut plan.problems);
        // How Voiden would read the file is the editor's business, and says nothing about this run.
        problems.retain(|it| !matches!(it.code, Code::NonportableFence | Code::UnquotedCell));
        problems.extend(
            context.environment.faults.iter().map(|it| Problem::error(Code::InvalidEnvironment, section.head, it)),
        );
        if section.request().is_none() && !problems.iter().any(Problem::is_error) {
            let problem =
                Problem::error(Code::InvalidRequest, section.head, "this section has no request that can be read");
            problems.push(problem.with_help("check the `type` of its blocks"));
        }
        let outcome =
            Outcome { method: plan.method.value.clone(), url: plan.url.value.clone(), problems, ..Outcome::default() };
        Self {
            scope: Scope::new(context.sources, context.environment, context.captured, context.faker),
            context,
            plan,
            outcome,
        }
    }

    fn has_failed(&self) -> bool {
        self.outcome.problems.iter().any(Problem::is_error)
    }

    fn note_request(&mut self, request: request::Request) {
        self.outcome.method = request.method.to_string();
        self.outcome.url = request.url.to_string();
        self.outcome.request = Some(request);
    }

    pub(crate) fn capture(&mut self, name: String, value: Option<Value>) {
        self.scope.capture(&name, value.as_ref());
        self.outcome.captures.push((name, value));
    }

    fn finish(self, section: &Section) -> Outcome {
        let Self { context: Context { sources, .. }, scope, mut outcome, .. } = self;
        outcome.problems =
            outcome.problems.into_iter().map(|problem| sources.bring_home(problem, section.head)).collect();
        outcome.problems.dedup();
        outcome.checks.iter_mut().for_each(|check| check.span = sources.own_span(check.span).unwrap_or(section.head));
        Outcome { secrets: scope.secrets, ..outcome }
    }
}
