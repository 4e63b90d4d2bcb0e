//! Holds a response to its description, and fetches the descriptions that are at URLs.

use crate::request::Mode;
use crate::{Batch, BatchOptions, Runner};
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use url::Url;
use voiden_ls_analysis::View;
use voiden_ls_analysis::contract::{Link, SchemaSource, is_checked, known_value};
use voiden_ls_contract::graphql::{INTROSPECTION_QUERY, schema_text};
use voiden_ls_contract::request::{Request, rewrites_response};
use voiden_ls_contract::{Description, Lookup, Unloaded, response};
use voiden_ls_engine::{AllowedHosts, download};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::yaml::{Value, Yaml};
use voiden_ls_format::{Code, Kind, Problem, Severity, Text};
use voiden_ls_model::options::{self, Strictness};
use voiden_ls_model::{Outcome, Plan};
use voiden_ls_project::{Environment, Section, SectionBlock};

const MAX_FETCHED_BYTES: usize = 64 << 20;
/// How many URLs one description may be made of.
const MAX_FETCHES: usize = 200;
/// For so long a run takes a copy as it is, unless a response breaks it.
const COPY_LIFETIME: Duration = Duration::from_secs(600);

impl Batch<'_> {
    /// Adds what the response of a section breaks.
    pub(crate) async fn check_contract(
        &self,
        view: &View,
        section: &Section,
        link: &Link,
        environment: &Environment,
        outcome: &mut Outcome,
    ) {
        let plan = Plan::read(section);
        if !is_checked(&plan) || rewrites_response(&plan) {
            return;
        }
        let (runner, now, mut problems) = (self.runner, SystemTime::now(), Vec::new());
        let value_of = |name: &str| known_value(view, environment, name);
        // A copy from before this run may be older than the server, so a breach of it is tried against a new one.
        for oldest in [now - COPY_LIFETIME, now - self.shared.started.elapsed()] {
            let description =
                match runner.description(view, link, environment, oldest, &self.shared.failed_fetches).await {
                    Ok(description) => description,
                    Err(unloaded) => {
                        problems = vec![link.problem(&unloaded)];
                        break;
                    }
                };
            problems = breaches(
                Request { plan: &plan, sources: &view.sources, value_of: &value_of },
                link,
                &description,
                outcome,
            );
            if problems.is_empty() || description.remote_addresses().next().is_none() {
                break;
            }
        }
        for problem in problems {
            outcome.add_problem(view.sources.bring_home(problem, section.head));
        }
    }
}

fn breaches(request: Request<'_>, link: &Link, description: &Description, outcome: &Outcome) -> Vec<Problem> {
    let (plan, Some(response)) = (request.plan, &outcome.response) else { return Vec::new() };
    let (method, url) =
        if response.redirects > 0 { (&outcome.method, &response.url) } else { (&outcome.first_method, &outcome.url) };
    let Lookup::Found(operation, _) = description.find(method, &request.route().as_sent(url)) else {
        let mut problems = request.check(description, link.is_inherited).problems;
        problems.retain(|problem| problem.code == Code::UnknownOperation);
        return problems;
    };
    let lines = response::breaches(operation, response);
    if lines.is_empty() {
        return Vec::new();
    }
    let gap = if lines.len() == 1 { " " } else { "\n" };
    let message = format!("the response breaks the description of `{}`:{gap}{}", operation.name(), lines.join("\n"));
    let problem = Problem::error(Code::ContractViolated, plan.url.span, message);
    vec![match options::strictness(&plan.options) {
        Strictness::Warn => problem.with_severity(Severity::Warning),
        _ => problem.with_help("mend the API or its description, or set the option `contract` to `warn`"),
    }]
}

/// The URLs that could not be fetched, with the reasons. One run asks each only once.
pub(crate) type FailedFetches = Mutex<HashMap<Url, String>>;

impl Runner {
    /// Fetches each part that has no copy, or one from before `oldest`. Where that fails, an old copy still serves.
    async fn description(
        &self,
        view: &View,
        link: &Link,
        environment: &Environment,
        oldest: SystemTime,
        failed: &FailedFetches,
    ) -> Result<Arc<Description>, Unloaded> {
        let (address, root) = (link.address(view, environment)?, &view.project().root);
        let (mut loaded, mut asked) = (view.context.description(&address), HashSet::new());
        loop {
            let mut wanted: Vec<Url> = match &loaded {
                Ok(description) => description.remote_addresses().cloned().collect(),
                Err(_) => Vec::from_iter((address.scheme() != "file").then(|| address.clone())),
            };
            wanted.retain(|url| asked.len() < MAX_FETCHES && asked.insert(url.clone()));
            if wanted.is_empty() {
                break;
            }
            for url in wanted {
                let is_due = self.session.copy_time(root, &url).is_none_or(|time| time < oldest)
                    && !failed.lock().contains_key(&url);
                if is_due && let Err(reason) = self.fetch(view, &url).await {
                    failed.lock().insert(url, reason);
                }
            }
            loaded = view.context.fresh_description(&address);
        }
        if loaded.as_ref().map_or_else(|unloaded| *unloaded == Unloaded::NotFetched, |it| it.lacks_copies()) {
            let reason = asked.iter().find_map(|url| failed.lock().get(url).cloned());
            let reason = reason.unwrap_or_else(|| format!("it has more than the limit of {MAX_FETCHES} URLs"));
            return Err(Unloaded::Unreadable(format!("cannot be fetched ({reason})")));
        }
        loaded
    }

    async fn fetch(&self, view: &View, url: &Url) -> Result<(), String> {
        let session = &self.session;
        let allowed = AllowedHosts(session.settings().allowed_hosts);
        let response = download(url.as_str(), None, MAX_FETCHED_BYTES, &session.os_environment, &allowed).await?;
        if response.status != 200 {
            return Err(format!("the server answers {}", response.status));
        }
        let text = response.text().ok_or("it is not text")?;
        session.keep_copy(&view.project().root, url, text).map_err(|error| format!("its copy cannot be kept: {error}"))
    }

    /// Fetches the description of a link, or only what it lacks of that unless `is_renewal`.
    pub async fn fetch_description(&self, view: &View, link: &Link, is_renewal: bool) -> Result<(), String> {
        let (oldest, failed) =
            (SystemTime::now() - if is_renewal { Duration::ZERO } else { COPY_LIFETIME }, FailedFetches::default());
        let loaded = self.description(view, link, view.environment(), oldest, &failed).await;
        let failure =
            failed.lock().values().next().map(|reason| Unloaded::Unreadable(format!("cannot be fetched ({reason})")));
        match loaded.err().or(failure.filter(|_| is_renewal)) {
            Some(unloaded) => Err(view.values().secrets.mask().text(&link.problem(&unloaded).message)),
            None => Ok(()),
        }
    }

    /// Asks the endpoint of a GraphQL section for its schema, with the section's headers and auth, and keeps that.
    pub async fn introspect(&self, view: &View, index: usize) -> Result<(), String> {
        let endpoint = SchemaSource::endpoint(view, &Plan::read(&view.sections[index]));
        let endpoint = endpoint.ok_or("the URL needs a variable that the environment does not have")?;
        let mut asking = View::new(Arc::clone(&view.context), view.path(), view.document(), view.source);
        let section = &mut asking.sections[index];
        let url = Plan::url_of(section);
        let mut node = section.request().ok_or("that section has no query")?.clone();
        let attr = |name: &str, text: &str| {
            (
                Text::new(name, url.span),
                Yaml { span: url.span, value: Value::Scalar { text: text.to_owned(), plain: false } },
            )
        };
        let attrs =
            [("endpoint", url.value.as_str()), ("body", INTROSPECTION_QUERY), ("operationName", "IntrospectionQuery")];
        node.attrs.value = Value::Map(attrs.map(|(name, text)| attr(name, text)).into());
        node.children.clear();
        let left_out = [Kind::GraphQlVariables, Kind::Assertions, Kind::Captures, Kind::PostScript];
        section.blocks.retain(|it| it.node.role() != Some(Role::Request) && !left_out.contains(&it.node.kind));
        section.blocks.push(SectionBlock { node: Arc::new(node), is_imported: false });

        let mut batch = self.batch(BatchOptions::default());
        let environment = batch.environment_with(&asking, None);
        let outcome = batch.outcome(&asking, index, &environment, Mode::Send).await;
        let Some(response) = outcome.response.as_ref().filter(|_| outcome.is_success()) else {
            let reason = outcome
                .problems(false)
                .into_iter()
                .find(Problem::is_error)
                .map_or_else(|| outcome.summary(), |it| it.message);
            return Err(format!("the server has not given its schema: {reason}"));
        };
        let schema =
            schema_text(response.text().unwrap_or_default()).map_err(|reason| format!("the answer {reason}"))?;
        self.session
            .keep_copy(&view.project().root, &endpoint, &schema)
            .map_err(|error| format!("the schema cannot be kept: {error}"))
    }
}
