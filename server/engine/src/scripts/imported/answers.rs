//! Answers what the scripts in a sandbox ask for: requests, pauses, cookies, libraries and the like.

use super::request::ShownRequest;
use super::{crypto, libraries, response};
use crate::run::{Network, SectionRun};
use crate::{CookieJar, builder};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;
use url::Url;
use voiden_ls_format::{Code, Problem, Span, Text};
use voiden_ls_model::assertions::errors_for_script;
use voiden_ls_model::exchange::Exchange;
use voiden_ls_model::options::{OMIT_HEADERS, SEND_BODY};
use voiden_ls_model::place::Place;
use voiden_ls_model::plan::Pair;
use voiden_ls_model::request::address;
use voiden_ls_model::script::Log;
use voiden_ls_script::ScriptError;

/// The limits for the scripts before a request, and again for those after it.
const MAX_REQUESTS: usize = 10_000;
const MAX_WAIT: Duration = Duration::from_secs(600);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Question {
    Send(ShownRequest),
    /// A number of milliseconds.
    Wait(u64),
    /// The cookies for a URL, or else for the section's own.
    Cookies(Option<String>),
    SetCookie {
        url: String,
        line: String,
    },
    /// The value of a dynamic variable.
    Draw(String),
    RandomBytes(usize),
    Hash {
        algorithm: String,
        data: Vec<u8>,
        key: Option<Vec<u8>>,
    },
    Module {
        name: String,
        from: Option<PathBuf>,
    },
    ParseUrl {
        text: String,
        base: Option<String>,
    },
    Validate {
        schema: Value,
        value: Value,
    },
}

/// An error in it is thrown in the script.
type Answer = Result<Value, String>;

pub(super) struct Answerer<'a, 'run> {
    run: &'a mut SectionRun<'run>,
    network: &'a Network,
    exchange: Option<Exchange<'a>>,
    /// Where the scripts are.
    span: Span,
    requests: usize,
    waited: Duration,
}

impl<'a, 'run> Answerer<'a, 'run> {
    pub(super) fn new(
        run: &'a mut SectionRun<'run>,
        network: &'a Network,
        exchange: Option<Exchange<'a>>,
        span: Span,
    ) -> Self {
        Self { run, network, exchange, span, requests: 0, waited: Duration::ZERO }
    }

    /// The outer error ends the scripts, whatever they catch.
    pub(super) async fn answer(&mut self, question: Question) -> Result<Answer, ScriptError> {
        let context = self.run.context;
        Ok(match question {
            Question::Send(request) => Ok(self.send(request).await?),
            Question::Wait(milliseconds) => Ok(self.wait(Duration::from_millis(milliseconds)).await?),
            Question::Cookies(url) => Ok(self.cookies(url)),
            Question::SetCookie { url, line } => self.url_of(url).map(|url| {
                context.cookie_jar.keep_line(&url, &line);
                Value::Null
            }),
            Question::Draw(name) => Ok(self.run.interpolator.draw(&name).into()),
            Question::RandomBytes(count) => crypto::random_bytes(count).map(Value::from),
            Question::Hash { algorithm, data, key } => crypto::hash(&algorithm, &data, key.as_deref()).map(Value::from),
            Question::Module { name, from } => libraries::load(&name, from.as_deref(), &context).await,
            Question::ParseUrl { text, base } => parts_of_url(&text, base.as_deref()),
            Question::Validate { schema, value } => {
                errors_for_script(schema, &value, context.sources, context.files).map(Value::from)
            }
        })
    }

    async fn wait(&mut self, pause: Duration) -> Result<Value, ScriptError> {
        self.waited = self.waited.saturating_add(pause);
        if self.waited > MAX_WAIT {
            return Err(ScriptError::new(format!("its timers run for more than the limit of {MAX_WAIT:?}")));
        }
        self.run.context.caller.show_progress(&|| format!("a script waits for {pause:?}"));
        tokio::time::sleep(pause).await;
        Ok(Value::Null)
    }

    /// It goes out with the section's options. A server that cannot be reached is the script's to deal with.
    async fn send(&mut self, shown: ShownRequest) -> Result<Value, ScriptError> {
        self.requests += 1;
        if self.requests > MAX_REQUESTS {
            return Err(ScriptError::new(format!("it sends more than the limit of {MAX_REQUESTS} requests")));
        }
        let refusal = |reason: &dyn std::fmt::Display| ScriptError::new(format!("its request is not sent: {reason}"));
        let (run, span) = (&mut *self.run, self.span);
        let mut plan = shown.into_plan(span).map_err(|reason| refusal(&reason))?;
        let is_shared = |row: &&Pair| !row.is_named(SEND_BODY) && !row.is_named(OMIT_HEADERS);
        plan.options = run.plan.options.iter().filter(is_shared).cloned().collect();
        let (mut request, mut scheme) =
            builder::build(&plan, &mut run.interpolator, &run.context).map_err(|it| refusal(&it[0]))?;
        run.learn_from_request(&request);
        run.context.allowed_hosts.check(&request.url).map_err(|failure| refusal(&failure))?;
        let sent = run.wire(self.network).send(&mut request, scheme.as_mut(), span).await;
        let title = format!("{} {}", request.method, request.url);
        match sent {
            Ok(response) => {
                run.learn_from_response(&response);
                run.outcome
                    .logs
                    .push(Log { level: "info".to_owned(), message: format!("{title}: {}", response.status) });
                let mut shown = response::head_of(&response);
                shown["body"] = response::text_of(&response).into();
                Ok(json!({ "response": shown }))
            }
            Err(problem) => {
                let message = format!("the script's request {title} has failed: {}", problem.message);
                run.outcome.problems.push(Problem::warning(Code::RequestFailed, span, message));
                Ok(json!({ "failure": problem.message }))
            }
        }
    }

    fn url_of(&self, text: String) -> Result<Url, String> {
        let parsed = address::parse(&Text::new(text, self.span), &[], &["http", "https"]);
        parsed.map(|(url, _)| url).map_err(|problem| problem.message)
    }

    fn cookies(&mut self, url: Option<String>) -> Value {
        let own_url = || match self.exchange {
            Some(exchange) => exchange.response.url.clone(),
            None => self.run.interpolator.fill(&self.run.plan.url, Place::Url, &mut Vec::new()),
        };
        let url = url.unwrap_or_else(own_url);
        let Ok(url) = self.url_of(url) else { return json!([]) };
        let mut cookies = self.run.context.cookie_jar.matching(&url);
        if let Some(exchange) = self.exchange.filter(|it| !it.request.options.use_cookie_jar)
            && let Ok(own) = self.url_of(exchange.response.url.clone())
        {
            let jar = CookieJar::default();
            jar.keep(&own, exchange.response);
            cookies.extend(jar.matching(&url));
        }
        let shown = cookies.iter().map(|cookie| {
            self.run.interpolator.secrets.learn_header("cookie", &format!("{}={}", cookie.name(), cookie.value()));
            json!({
                "name": cookie.name(),
                "value": cookie.value(),
                "domain": cookie.domain.as_cow(),
                "path": &*cookie.path,
                "secure": cookie.secure().unwrap_or(false),
                "httpOnly": cookie.http_only().unwrap_or(false),
            })
        });
        shown.collect()
    }
}

/// The parts that JavaScript's `URL` has.
fn parts_of_url(text: &str, base: Option<&str>) -> Answer {
    use url::quirks;
    let url = match base {
        Some(base) => Url::parse(base).and_then(|base| base.join(text)),
        None => Url::parse(text),
    };
    let url = url.map_err(|error| format!("Invalid URL: {error}"))?;
    Ok(json!({
        "protocol": quirks::protocol(&url),
        "username": quirks::username(&url),
        "password": quirks::password(&url),
        "hostname": quirks::hostname(&url),
        "port": quirks::port(&url),
        "pathname": quirks::pathname(&url),
        "search": quirks::search(&url),
        "hash": quirks::hash(&url),
    }))
}
