//! The state of one section while it runs, which scripts and plugins also change.

use crate::http::{Clients, PENDING, Scheme, Wire};
use crate::plugin_host::PluginHost;
use crate::tokens::TokenLocks;
use crate::{Context, auth};
use serde_json::Value;
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::auth::Auth;
use voiden_ls_model::captured::SectionCaptures;
use voiden_ls_model::exchange::captures;
use voiden_ls_model::outcome::LEARNED_BYTES;
use voiden_ls_model::place::Place;
use voiden_ls_model::plan::Plan;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::signal::Signal;
use voiden_ls_model::{Interpolator, Outcome, Request, Response, Secrets};
use voiden_ls_project::{Secrecy, Section};

/// What all runs of a process share on their way to servers.
#[derive(Default)]
pub(crate) struct Network {
    clients: Clients,
    token_locks: TokenLocks,
}

/// One section under way.
pub(crate) struct SectionRun<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) plan: Plan,
    pub(crate) section: &'a Section,
    pub(crate) interpolator: Interpolator<'a>,
    pub(crate) outcome: Outcome,
    pub(crate) plugins: Option<Box<dyn PluginHost>>,
}

impl<'a> SectionRun<'a> {
    pub(crate) fn start(section: &'a Section, context: Context<'a>) -> Self {
        let mut plan = Plan::read(section);
        plan.apply_line_ends();
        context.arguments.fit(&mut plan);
        let mut problems = section.problems.clone();
        problems.append(&mut plan.problems);
        problems.extend(plan.assertions.iter().filter_map(|it| it.broken_schema(context.sources, context.files)));
        // How Voiden would read the file is the editor's business, and says nothing about this run.
        problems.retain(|it| {
            it.is_error() || !matches!(it.code, Code::AppWouldDamage | Code::NonportableFence | Code::UnquotedCell)
        });
        problems.extend(
            context.environment.errors.iter().map(|it| Problem::error(Code::InvalidEnvironment, section.head, it)),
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
        interpolator.takes_nested_names = plan.dialect.is_some();
        let outcome = Outcome {
            origin: plan.origin(&mut interpolator),
            protocol: plan.protocol.name(false),
            method: plan.method.value.clone(),
            url: plan.url.value.clone(),
            problems,
            ..Outcome::default()
        };
        Self { context, plan, section, interpolator, outcome, plugins: None }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.outcome.problems.iter().any(Problem::is_error)
    }

    pub(crate) fn wire<'w>(&'w mut self, network: &'w Network) -> Wire<'w> {
        Wire {
            clients: &network.clients,
            token_locks: &network.token_locks,
            context: self.context,
            secrets: &mut self.interpolator.secrets,
            warnings: &mut self.outcome.problems,
        }
    }

    /// Other clients send no header for a bearer token that is still empty, as it is ahead of a login.
    pub(crate) fn drop_empty_token(&mut self) {
        let is_bearer = |auth: &&Auth| auth.auth_type.name == "bearer";
        let Some(auth) = self.plan.auth.as_ref().filter(is_bearer).filter(|_| self.plan.dialect.is_some()) else {
            return;
        };
        if auth.known_rows().all(|row| self.interpolator.fill(&row.value, Place::Plain, &mut Vec::new()).is_empty()) {
            self.plan.auth = None;
        }
    }

    /// Lets a request that uses its own token as a variable be built before there is one.
    /// For such a request, gives the variables as they were.
    pub(crate) fn stand_in_for_token(&mut self) -> Option<SectionCaptures<'a>> {
        let names = Some(self.plan.own_token_variables()).filter(|names| !names.is_empty())?;
        let before = self.interpolator.captured.clone();
        for name in names {
            self.interpolator.captured.set(name, Some(PENDING.into()));
        }
        Some(before)
    }

    /// Captures the variables of the scheme's token, and says whether one has changed.
    pub(crate) fn capture_token(&mut self, scheme: Option<&dyn Scheme>) -> bool {
        let mut variables = scheme.map(Scheme::variables).unwrap_or_default();
        variables.retain(|(name, value)| self.interpolator.captured.get(name) != value.as_ref());
        let has_changed = !variables.is_empty();
        for (name, value) in variables {
            self.capture(name, value);
        }
        has_changed
    }

    /// Where a header row and the scheme both want a header, warns, and drops the scheme if it gives way.
    pub(crate) fn settle_header(&mut self, scheme: &mut Option<Box<dyn Scheme>>, request: &Request) {
        let (Some(auth), Some(current)) = (&self.plan.auth, scheme.as_deref()) else { return };
        let Some(conflict) = auth::header_conflict(auth, current, request) else { return };
        if current.yields_to_row() {
            *scheme = None;
        }
        self.outcome.problems.push(conflict);
    }

    pub(crate) fn learn_from_request(&mut self, request: &Request) {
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

    /// Notes the secrets in a response. Only a script can bring a value from the far end of a long body to light
    /// without its name.
    pub(crate) fn learn_from_response(&mut self, response: &Response) {
        let start = if self.plan.post_script.is_none() { response.text_start(LEARNED_BYTES) } else { None };
        let body = start.as_deref().or_else(|| response.text()).unwrap_or_default();
        self.interpolator.secrets.learn_received(&[&response.url, body], response.header_pairs());
    }

    pub(crate) fn note_request(&mut self, request: Request) {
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

    /// Fails the section for an error inside the answer, unless an assertion has read that very thing.
    pub(crate) fn judge(&mut self, response: &Response) {
        let outcome = &mut self.outcome;
        // In an imported section the tests alone have the say, as they had in its own client.
        if self.plan.dialect.is_some_and(|dialect| dialect.passes_untested_status() || !outcome.checks.is_empty()) {
            if outcome.checks.is_empty() && !Signal::all_of(response).is_empty() {
                let problem = Problem::warning(
                    Code::RequestFailed,
                    self.plan.url.span,
                    "the response tells of a failure, and no test looks at it",
                );
                outcome
                    .problems
                    .push(problem.with_help("it passes as it did in its own client; assert its `status` to fail it"));
            }
            outcome.is_status_expected = true;
            return;
        }
        let is_read = |field| outcome.checks.iter().any(|check| check.signals.contains(&Signal::named(field)));
        let mut is_status_expected = is_read("status");
        if let Some(ServerError { message, fields }) = &response.server_error {
            if fields.iter().any(|field| is_read(field)) {
                is_status_expected |= fields.contains(&"status");
            } else {
                let help = format!("if that is expected, assert on `body.{}`", fields[0]);
                outcome.problems.push(Problem::error(Code::RequestFailed, self.plan.url.span, message).with_help(help));
            }
        }
        outcome.is_status_expected = is_status_expected;
    }

    pub(crate) fn finish(self) -> Outcome {
        let Self { context: Context { sources, .. }, section, interpolator, mut outcome, .. } = self;
        outcome.problems =
            outcome.problems.into_iter().map(|problem| sources.bring_home(problem, section.head)).collect();
        outcome.problems.dedup();
        for check in &mut outcome.checks {
            check.span = sources.own_span(check.span).unwrap_or(section.head);
        }
        Outcome { secrets: interpolator.secrets, ..outcome }
    }
}
