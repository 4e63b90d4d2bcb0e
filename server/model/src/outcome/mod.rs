//! All that a run found out, unmasked. What leaves the process goes through [`Outcome::report`].

mod curl;
mod group;
mod report;

pub use group::Group;
pub use report::{Presentation, ReportEntry, RunResult};

use crate::found::Found;
use crate::long_json;
use crate::request::Request;
use crate::response::Response;
use crate::script::Log;
use crate::secrets::Secrets;
use crate::signal::Signal;
use serde_json::Value;
use std::time::Duration;
use voiden_ls_format::{Code, Problem, Span};
use voiden_ls_project::Environment;

/// How much of a response is searched for secrets to hide elsewhere. All that is shown is masked in any case.
pub const LEARNED_BYTES: usize = 256 << 10;

/// All that one run of a section found out.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub protocol: &'static str,
    pub method: String,
    /// The method as it was first sent, before any redirect changed it.
    pub first_method: String,
    /// The URL as it was sent, or as it is written if the request could not be built.
    pub url: String,
    /// Where the URL leads as it is written, before a script or a redirect has a say.
    pub origin: Option<String>,
    pub request: Option<Request>,
    pub response: Option<Response>,
    /// The errors and warnings, with spans in the file that was run. An error fails the section.
    pub problems: Vec<Problem>,
    pub checks: Vec<Check>,
    /// An assertion has the say on the status.
    pub is_status_expected: bool,
    pub logs: Vec<Log>,
    /// The captured variables, in order. No value means that the name is now unset.
    pub captures: Vec<(String, Option<Value>)>,
    pub secrets: Secrets,
    pub duration: Duration,
    /// The request was only built.
    pub is_dry_run: bool,
    /// The summary of a [`Group`], which has no response of its own.
    pub tally: Option<String>,
    pub skip: Option<Skip>,
    /// Where a script has asked the run to go on.
    pub next: Option<Next>,
}

/// What is to run after a section, in place of the one below it.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    /// The one with this label or request uid.
    Section(String),
    End,
}

/// Why a section was passed over.
#[derive(Clone, Debug)]
pub struct Skip {
    pub reason: String,
    /// Whether an option `skip` is the cause, and not a failure.
    pub is_chosen: bool,
}

/// The result of one assertion, from a table or a script.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub span: Span,
    pub message: String,
    /// What a failure starts with in place of the message, which would only repeat the row.
    pub subject: Option<String>,
    pub passed: bool,
    /// Why it could not even be tried.
    pub reason: Option<String>,
    pub actual: Option<KeptValue>,
    pub expected: Option<KeptValue>,
    pub operator: String,
    /// Which of several items it has failed for, as the end of a sentence.
    pub place: Option<String>,
    /// A line for each way in which the value breaks its schema.
    pub details: Vec<String>,
    /// The signs of a failure that it has read.
    pub signals: Vec<Signal>,
    /// The header that `actual` comes from, which may make it a credential.
    pub header: Option<String>,
}

/// A value of a check, as JSON text. A tree would take many times the memory for as long as the run is kept.
#[derive(Clone, Debug)]
pub struct KeptValue(String);

impl KeptValue {
    /// The longest part of a body that is kept whole. Of a longer one, only the start is kept.
    const MAX_BYTES: usize = 1 << 20;
    const START_BYTES: usize = 4096;

    pub fn of(value: &Value) -> Self {
        Self(value.to_string())
    }

    /// A list of values, with null for those that are missing.
    pub(crate) fn of_list(values: &[Option<Self>]) -> Self {
        let texts: Vec<&str> = values.iter().map(|value| value.as_ref().map_or("null", |it| &it.0)).collect();
        Self(format!("[{}]", texts.join(",")))
    }

    pub(crate) fn of_found(found: &Found<'_>, secrets: &Secrets) -> Self {
        match found {
            Found::Long(long_json::LongJson(text)) | Found::Text(text) if text.len() > Self::MAX_BYTES => {
                let start = (Self::START_BYTES..text.len()).find_map(|end| text.get(..end)).unwrap_or_default();
                Self::of(&format!("{}…", secrets.mask().start_of_text(start)).into())
            }
            Found::Long(long) => Self(long.0.to_owned()),
            _ => Self::of(&found.tree()),
        }
    }

    /// A script's value may nest too deeply for a tree, and is then shown as text.
    pub fn to_value(&self) -> Value {
        Found::in_text(&self.0).tree().into_owned()
    }
}

impl Outcome {
    /// Estimates how much memory it holds.
    pub fn held_bytes(&self) -> usize {
        let values = self.checks.iter().flat_map(|check| [&check.actual, &check.expected]).flatten();
        let texts = values.map(|value| &value.0).chain(self.logs.iter().map(|log| &log.message));
        texts.map(String::len).sum::<usize>()
            + self.checks.len() * size_of::<Check>()
            + self.secrets.values().map(str::len).sum::<usize>()
            + self.request.as_ref().map_or(0, |request| request.payload.held_bytes())
            + self.response.as_ref().map_or(0, Response::held_bytes)
    }

    pub fn is_success(&self) -> bool {
        let has_answer = self.response.is_some() || self.is_dry_run || self.tally.is_some();
        has_answer
            && self.skip.is_none()
            && !self.has_unexpected_status()
            && !self.problems.iter().any(Problem::is_error)
            && self.checks.iter().all(|check| check.passed)
    }

    /// A section that was skipped has neither passed nor failed.
    pub fn has_failed(&self) -> bool {
        !self.is_success() && self.skip.is_none()
    }

    /// A status outside 200-399 fails the section, unless an assertion has the say on it.
    pub fn has_unexpected_status(&self) -> bool {
        !self.is_status_expected && self.response.as_ref().is_some_and(|response| !response.has_ordinary_status())
    }

    /// The host that a script or a plugin has sent the request to, in place of [`Outcome::origin`].
    pub fn rerouted_host(&self) -> Option<&str> {
        let url = &self.request.as_ref()?.url;
        url.host_str().filter(|_| Some(url.origin().ascii_serialization()) != self.origin)
    }

    /// Also masks each variable whose name merely hints at a credential, for a caller from outside the project.
    #[must_use]
    pub fn with_credentials_hidden(mut self, environment: &Environment) -> Self {
        const HINTS: [&str; 6] = ["key", "pass", "cred", "auth", "secret", "token"];
        let suspects =
            environment.variables.iter().filter(|(name, _)| HINTS.iter().any(|it| name.to_lowercase().contains(it)));
        for (_, variable) in suspects {
            self.secrets.add_credential(&variable.value);
        }
        self
    }

    /// Whether the response holds `secret` in a header, or in the part of its body that secrets are learned from.
    pub fn repeats(&self, secret: &str) -> bool {
        let Some(response) = &self.response else { return false };
        let start = response.text_start(LEARNED_BYTES);
        let in_body = start.as_deref().or_else(|| response.text()).is_some_and(|text| text.contains(secret));
        in_body || response.headers.iter().any(|(_, value)| value.contains(secret))
    }

    pub fn has_problem(&self, code: Code) -> bool {
        self.problems.iter().any(|problem| problem.code == code)
    }

    pub fn add_problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// The outcome in one line, as in `200 OK · 18 ms · 3/3`.
    pub fn summary(&self) -> String {
        if let Some(skip) = &self.skip {
            return format!("skipped: {}", self.secrets.mask().text(&skip.reason));
        }
        if let Some(tally) = &self.tally {
            return tally.clone();
        }
        let Some(response) = &self.response else {
            return if self.request.is_some() && !self.is_dry_run { "no response" } else { "not sent" }.to_owned();
        };
        let status = format!("{} {}", response.status, self.secrets.mask().text(&response.status_text));
        let passed = self.checks.iter().filter(|check| check.passed).count();
        let checks = if self.checks.is_empty() { String::new() } else { format!(" · {passed}/{}", self.checks.len()) };
        let events = response.events.as_ref().map(|it| format!(" · {}", it.summary())).unwrap_or_default();
        format!("{} · {:.0} ms{events}{checks}", status.trim_end(), response.milliseconds())
    }
}
