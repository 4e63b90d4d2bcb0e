//! One section from start to end: pre script, build, send, capture, assert, post script.

use crate::auth::{self, PENDING, Scheme, Turns};
use crate::http::{Clients, Wire};
use crate::plugins::{self, PluginHost, Step};
use crate::protocols::{self, Link};
use crate::{Context, builder, scripts};
use serde_json::Value;
use std::time::Instant;
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::captured::SectionCaptures;
use voiden_ls_model::exchange::{Exchange, captures};
use voiden_ls_model::outcome::LEARNED_BYTES;
use voiden_ls_model::plan::Plan;
use voiden_ls_model::{Interpolator, Outcome, Request, Response, Secrets};
use voiden_ls_project::{Secrecy, Section};

/// Shared by all runs, so that they share connections.
#[derive(Default)]
pub struct Engine {
    pub(crate) clients: Clients,
    pub(crate) turns: Turns,
    pub(crate) mcp_sessions: protocols::Sessions,
}

/// A run under way.
pub(crate) struct Run<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) plan: Plan,
    pub(crate) interpolator: Interpolator<'a>,
    pub(crate) outcome: Outcome,
    pub(crate) plugins: Option<Box<dyn PluginHost>>,
}

impl Engine {
    /// Dropping the future cancels the run.
    pub async fn run(&self, section: &Section, context: Context<'_>) -> Outcome {
        let started = Instant::now();
        let mut run = Run::start(section, context);
        if !run.has_failed() {
            let stopped_by = self.exchange(&mut run, section).await.err().unwrap_or_default();
            run.outcome.problems.extend(stopped_by);
            plugins::finish(&mut run).await;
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
        Outcome { is_dry_run: true, ..run.finish(section) }
    }

    async fn exchange(&self, run: &mut Run<'_>, section: &Section) -> Result<(), Vec<Problem>> {
        plugins::start(run, section).await?;
        scripts::run_before(run).await.map_err(|problem| vec![problem])?;
        plugins::before(run, Step::BeforeSend).await?;
        let (request, mut response) = self.send(run).await?;
        run.learn_from_response(&response);
        plugins::before_checks(run, &request, &mut response).await;

        let exchange = Exchange { request: &request, response: &response };
        for row in run.plan.captures.clone() {
            let value =
                captures::evaluate(&row, exchange, &mut run.interpolator).map_err(|it| run.outcome.problems.push(it));
            run.capture(row.key.value, value.ok());
        }
        run.outcome
            .checks
            .extend(run.plan.assertions.iter().map(|assertion| assertion.evaluate(exchange, &mut run.interpolator)));
        let scripted = scripts::run_after(run, &mut response).await;
        protocols::judge(run, &response);
        run.outcome.response = Some(response);
        scripted.map_err(|problem| vec![problem])
    }

    /// The request is built first, so that one which cannot be sent asks for no token and no login.
    async fn send(&self, run: &mut Run<'_>) -> Result<(Request, Response), Vec<Problem>> {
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
            scheme.prepare(&request, &mut run.wire(self)).await.map_err(|problem| vec![problem])?;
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
        let sent = protocols::perform(
            &protocol,
            Link { wire: run.wire(self), request: &mut request, scheme: scheme.as_mut(), place },
        )
        .await;
        run.capture_token(scheme.as_deref());
        run.note_request(request.clone());
        sent.map(|response| (request, Response { protocol: run.outcome.protocol, ..response }))
            .map_err(|problem| vec![problem])
    }
}

impl<'a> Run<'a> {
    fn start(section: &Section, context: Context<'a>) -> Self {
        let mut plan = Plan::read(section);
        context.arguments.fit(&mut plan);
        let mut problems = section.problems.clone();
        problems.append(&mut plan.problems);
        // How Voiden would read the file is the editor's business, and says nothing about this run.
        problems.retain(|it| {
            it.is_error() || !matches!(it.code, Code::AppWouldDamage | Code::NonportableFence | Code::UnquotedCell)
        });
        problems.extend(
            context.environment.faults.iter().map(|it| Problem::error(Code::InvalidEnvironment, section.head, it)),
        );
        if section.request().is_none() && !problems.iter().any(Problem::is_error) {
            let problem =
                Problem::error(Code::InvalidRequest, section.head, "this section has no request that can be read");
            problems.push(problem.with_help("check the `type` of its blocks"));
        }
        let mut interpolator = Interpolator::new(context.sources, context.environment, context.captured, context.faker)
            .with_secrets(Secrets::of(context.environment, context.captured))
            .with_credentials(context.credentials)
            .with_arguments(context.arguments);
        let outcome = Outcome {
            origin: plan.origin(&mut interpolator),
            protocol: plan.protocol.name(false),
            method: plan.method.value.clone(),
            url: plan.url.value.clone(),
            problems,
            ..Outcome::default()
        };
        Self { context, plan, interpolator, outcome, plugins: None }
    }

    fn has_failed(&self) -> bool {
        self.outcome.problems.iter().any(Problem::is_error)
    }

    fn wire<'w>(&'w mut self, engine: &'w Engine) -> Wire<'w> {
        Wire {
            engine,
            context: self.context,
            secrets: &mut self.interpolator.secrets,
            warnings: &mut self.outcome.problems,
        }
    }

    /// Lets a request that uses its own token as a variable be built before there is one.
    /// For such a request, gives the variables as they were.
    fn stand_in_for_token(&mut self) -> Option<SectionCaptures<'a>> {
        let names = Some(self.plan.own_token_variables()).filter(|names| !names.is_empty())?;
        let before = self.interpolator.captured.clone();
        names.into_iter().for_each(|name| self.interpolator.captured.set(name, Some(PENDING.into())));
        Some(before)
    }

    /// True if a variable has changed.
    fn capture_token(&mut self, scheme: Option<&dyn Scheme>) -> bool {
        let mut variables = scheme.map(Scheme::variables).unwrap_or_default();
        variables.retain(|(name, value)| self.interpolator.captured.get(name) != value.as_ref());
        let has_changed = !variables.is_empty();
        variables.into_iter().for_each(|(name, value)| self.capture(name, value));
        has_changed
    }

    /// Where a header row and the scheme both want a header, warns, and drops the scheme if it gives way.
    fn settle_header(&mut self, scheme: &mut Option<Box<dyn Scheme>>, request: &Request) {
        let conflict = self
            .plan
            .auth
            .as_ref()
            .zip(scheme.as_deref())
            .and_then(|(auth, it)| auth::header_conflict(auth, it, request));
        scheme.take_if(|scheme| conflict.is_some() && scheme.yields_to_row());
        self.outcome.problems.extend(conflict);
    }

    fn learn_from_request(&mut self, request: &Request) {
        let secrets = &mut self.interpolator.secrets;
        secrets.learn(request.url.as_str());
        for (name, value) in &request.headers {
            secrets.learn_header(name, value);
        }
        for (name, value) in request.path_parameters.iter().chain(&request.form_fields) {
            if Secrecy::of(name).hides(value) {
                secrets.add_credential(value);
            }
        }
        secrets.learn(request.payload.summary.as_deref().unwrap_or_default());
    }

    /// Only a script can bring a value from the far end of a long body to light without its name.
    fn learn_from_response(&mut self, response: &Response) {
        let start = if self.plan.post_script.is_none() { response.text_start(LEARNED_BYTES) } else { None };
        let body = start.as_deref().or_else(|| response.text()).unwrap_or_default();
        self.interpolator.secrets.learn_received(&[&response.url, body], response.header_pairs());
    }

    fn note_request(&mut self, request: Request) {
        self.learn_from_request(&request);
        self.outcome.protocol = self.plan.protocol.name(request.url.scheme() == "https");
        self.outcome.method.clone_from(&self.plan.method.value);
        self.outcome.url = self.plan.protocol.shown_url(&request.url);
        self.outcome.request = Some(request);
    }

    pub(crate) fn capture(&mut self, name: String, value: Option<Value>) {
        let value = value.map(captures::storable).transpose().unwrap_or_else(|reason| {
            let message = format!("`process.{name}` is now unset: {reason}");
            self.outcome.problems.push(Problem::warning(Code::CaptureFailed, self.plan.url.span, message));
            None
        });
        self.interpolator.capture(&name, value.as_ref());
        self.outcome.captures.push((name, value));
    }

    fn finish(self, section: &Section) -> Outcome {
        let Self { context: Context { sources, .. }, interpolator, mut outcome, .. } = self;
        outcome.problems =
            outcome.problems.into_iter().map(|problem| sources.bring_home(problem, section.head)).collect();
        outcome.problems.dedup();
        outcome.checks.iter_mut().for_each(|check| check.span = sources.own_span(check.span).unwrap_or(section.head));
        Outcome { secrets: interpolator.secrets, ..outcome }
    }
}
