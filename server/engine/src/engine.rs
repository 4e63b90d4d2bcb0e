//! One section from start to end: pre script, build, send, capture, assert, post script.

use crate::plugins::{self, Hook};
use crate::protocols::{self, Link};
use crate::run::{Network, SectionRun};
use crate::{Context, builder, scripts};
use futures_util::future::BoxFuture;
use std::time::Instant;
use voiden_ls_format::Problem;
use voiden_ls_model::exchange::{Exchange, captures};
use voiden_ls_model::{Outcome, Request, Response, options};
use voiden_ls_project::Section;

/// Runs sections. All runs of a process use one, so that they share connections, MCP sessions and token locks.
#[derive(Default)]
pub struct Engine {
    network: Network,
    mcp_sessions: protocols::Sessions,
}

impl Engine {
    /// Dropping the future cancels the run. It is boxed because it is large, and because each crate that awaits an
    /// `async fn` compiles it again.
    pub fn run<'a>(&'a self, section: &'a Section, context: Context<'a>) -> BoxFuture<'a, Outcome> {
        Box::pin(self.run_section(section, context))
    }

    async fn run_section(&self, section: &Section, context: Context<'_>) -> Outcome {
        let started = Instant::now();
        let mut run = SectionRun::start(section, context);
        if !run.has_failed() {
            let stopped_by = self.exchange(&mut run).await.err().unwrap_or_default();
            run.outcome.problems.extend(stopped_by);
            plugins::finish(&mut run).await;
        }
        if run.outcome.response.is_none() {
            // Later sections must not go on with what an earlier run captured.
            run.outcome.captures.extend(run.plan.captures.iter().map(|row| (row.key.value.clone(), None)));
        }
        Outcome { duration: started.elapsed(), ..run.finish() }
    }

    /// Builds the request as a run would, but runs no script and sends nothing.
    pub fn preview(section: &Section, context: Context<'_>) -> Outcome {
        let mut run = SectionRun::start(section, context);
        if !run.has_failed() {
            run.interpolator.expect(options::script_variables(&run.plan.options));
            run.drop_empty_token();
            run.stand_in_for_token();
            match builder::build(&run.plan, &mut run.interpolator, &context) {
                Ok((mut request, mut scheme)) => {
                    run.settle_header(&mut scheme, &request);
                    if let Some(scheme) = scheme.filter(|scheme| scheme.credential().is_none()) {
                        scheme.outline().set_in(&mut request);
                    }
                    run.note_request(request);
                }
                Err(problems) => run.outcome.problems.extend(problems),
            }
        }
        Outcome { is_dry_run: true, ..run.finish() }
    }

    /// The outcome of a section that is not even built. It has the section's own problems, and no others.
    pub fn unsent(section: &Section, context: Context<'_>) -> Outcome {
        SectionRun::start(section, context).finish()
    }

    async fn exchange(&self, run: &mut SectionRun<'_>) -> Result<(), Vec<Problem>> {
        plugins::start(run, run.section).await?;
        scripts::run_before(run, &self.network).await?;
        if run.outcome.skip.is_some() {
            return Ok(());
        }
        run.drop_empty_token();
        plugins::before(run, Hook::BeforeSend).await?;
        let (request, mut response) = self.send(run).await?;
        run.learn_from_response(&response);
        plugins::before_checks(run, &request, &mut response).await;

        let exchange = Exchange { request: &request, response: &response };
        for row in run.plan.captures.clone() {
            match captures::evaluate(&row, exchange, &mut run.interpolator) {
                Ok(value) => run.capture(row.key.value, Some(value)),
                Err(problem) => {
                    run.outcome.problems.push(problem);
                    run.capture(row.key.value, None);
                }
            }
        }
        for assertion in &run.plan.assertions {
            run.outcome.checks.push(assertion.evaluate(exchange, &mut run.interpolator, run.context.files));
        }
        let scripted = scripts::run_after(run, &self.network, &request, &mut response).await;
        run.judge(&response);
        run.outcome.response = Some(response);
        scripted
    }

    /// The request is built first, so that one which cannot be sent asks for no token and no login.
    async fn send(&self, run: &mut SectionRun<'_>) -> Result<(Request, Response), Vec<Problem>> {
        let place = run.plan.url.span;
        let without_stand_ins = run.stand_in_for_token();
        let uses_token = without_stand_ins.is_some();
        let (mut request, mut scheme) = builder::build(&run.plan, &mut run.interpolator, &run.context)?;
        run.outcome.first_method.clone_from(&run.plan.method.value);
        run.context.allowed_hosts.check(&request.url).map_err(|failure| vec![failure.at(place)])?;
        if !uses_token {
            run.settle_header(&mut scheme, &request);
        }
        if let Some(scheme) = &mut scheme {
            scheme.prepare(&request, &mut run.wire(&self.network)).await.map_err(|problem| vec![problem])?;
        }
        if let Some(captured) = without_stand_ins {
            run.interpolator.captured = captured;
        }
        if run.capture_token(scheme.as_deref()) || uses_token {
            (request, _) = builder::build(&run.plan, &mut run.interpolator, &run.context)?;
            run.settle_header(&mut scheme, &request);
        }

        // A redirect leaves behind the headers that hold a secret, so those have to be known by now.
        run.learn_from_request(&request);
        let protocol = run.plan.protocol.clone();
        let (wire, mcp_sessions) = (run.wire(&self.network), &self.mcp_sessions);
        let link = Link { wire, mcp_sessions, request: &mut request, scheme: scheme.as_mut(), place };
        let sent = protocols::perform(&protocol, link).await;
        run.capture_token(scheme.as_deref());
        run.note_request(request.clone());
        sent.map(|response| (request, Response { protocol: run.outcome.protocol, ..response }))
            .map_err(|problem| vec![problem])
    }

    /// Tells each MCP server that its session is no longer needed.
    pub fn end_mcp_sessions(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.mcp_sessions.end_all())
    }
}
