//! A run as data, for a plugin that draws it. The server supplies no markup.

use crate::markup;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use std::sync::Arc;
use voiden_ls_analysis::Run;
use voiden_ls_format::Problem;
use voiden_ls_model::{Outcome, Presentation, ReportEntry, Response, json_text};

/// A longer body is only offered as a file.
pub(crate) const MAX_SHOWN_MIB: usize = 32;
const MAX_REQUEST_CHARACTERS: usize = 1 << 20;

/// A run in a list.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunLine {
    pub run_id: String,
    pub title: String,
    pub mark: &'static str,
    pub summary: String,
    /// Its first error.
    pub failure: Option<String>,
}

/// All of a run but its body.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunDetails {
    #[serde(flatten)]
    pub line: RunLine,
    pub status: Option<String>,
    pub duration_ms: f64,
    pub size: usize,
    pub headers: Vec<(String, String)>,
    pub checks: Vec<Note>,
    /// As it was on the wire, or else its method and URL.
    pub request: String,
    pub response_head: Option<String>,
}

/// An error, an assertion or a line of the log. Failures come first.
#[derive(Serialize)]
pub struct Note {
    /// `✗`, `✓`, or the level of the log.
    pub mark: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum BodyKind {
    Empty,
    Json,
    Xml,
    Html,
    Yaml,
    Text,
    Image,
    Binary,
    TooLong,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownBody {
    pub kind: BodyKind,
    /// For an image, its bytes in Base64.
    pub text: String,
    pub media_type: String,
    pub extension: &'static str,
}

/// How a run is shown.
#[derive(Clone, Copy)]
pub struct Showing {
    pub reveal_secrets: bool,
    /// Whether JSON is indented, for a plugin that makes no tree of it.
    pub indents_json: bool,
}

impl RunLine {
    pub fn of(run: &Run, reveal_secrets: bool) -> Self {
        let outcome = &run.outcome;
        Self {
            run_id: run.id.clone(),
            title: run.section.label.clone().unwrap_or_else(|| outcome.mask(reveal_secrets).text(&run.title)),
            mark: crate::lenses::mark(outcome),
            summary: run.summary().to_owned(),
            failure: outcome
                .problems(reveal_secrets)
                .into_iter()
                .find(Problem::is_error)
                .map(|problem| problem.message),
        }
    }
}

/// The failures, then the skipped ones, then the passes.
pub fn failures_first(runs: &[Arc<Run>]) -> Vec<&Arc<Run>> {
    let mut sorted = Vec::from_iter(runs);
    sorted.sort_by_key(|run| (!run.outcome.has_failed(), run.outcome.skip.is_none()));
    sorted
}

impl RunDetails {
    pub fn of(run: &Run, reveal_secrets: bool) -> Self {
        let outcome = &run.outcome;
        // The body is not wanted here, and masking a long one takes time.
        let without_body = |response: &Response| {
            let mut response = response.clone();
            response.set_text(String::new());
            response
        };
        let head = Outcome { response: outcome.response.as_ref().map(without_body), ..outcome.clone() };
        let result = head.report(Presentation { reveal_secrets, body_limit: Some(MAX_REQUEST_CHARACTERS) });
        let note = |mark: &str, text: &str| Note { mark: mark.to_owned(), text: text.to_owned() };
        let errors = outcome.problems(reveal_secrets).into_iter().filter(Problem::is_error);
        let (mut checks, mut logs) = (Vec::from_iter(errors.map(|it| note("✗", &it.to_string()))), Vec::new());
        if outcome.has_unexpected_status() {
            checks.push(note("✗", "the status is outside 200-399, and no assertion expects that"));
        }
        for entry in &result.report_entries {
            match entry {
                ReportEntry::Assertion { message, passed: true, .. } => checks.push(note("✓", message)),
                ReportEntry::Assertion { .. } => {}
                ReportEntry::Log { message, level } => logs.push(note(level, message)),
            }
        }
        checks.append(&mut logs);
        let headers = result
            .response_headers
            .iter()
            .flat_map(|(name, values)| values.split('\n').map(|it| (name.clone(), it.to_owned())));
        Self {
            line: RunLine::of(run, reveal_secrets),
            status: result.status.map(|status| {
                format!("{status} {}", result.status_text.as_deref().unwrap_or_default()).trim_end().to_owned()
            }),
            duration_ms: outcome.response.as_ref().map_or(result.duration_ms, Response::milliseconds),
            size: outcome.response.as_ref().map_or(0, |response| response.body.size()),
            headers: headers.collect(),
            checks,
            request: result.request_text(),
            response_head: outcome
                .response
                .as_ref()
                .map(|response| format!("{} {}", response.version, result.response_head())),
        }
    }
}

impl ShownBody {
    pub fn of(outcome: &Outcome, showing: Showing) -> Self {
        let Some(response) = &outcome.response else { return Self::of_json(String::new(), BodyKind::Empty) };
        let kind = kind_of(response);
        let has_secret = outcome.mask(showing.reveal_secrets).text(response.content_type()) != response.content_type();
        let media_type = if has_secret { String::new() } else { response.media_type() };
        let masked = || outcome.mask(showing.reveal_secrets).body(response.text().unwrap_or_default());
        let text = match kind {
            BodyKind::Empty | BodyKind::Binary | BodyKind::TooLong => String::new(),
            BodyKind::Image if response.is_binary() => STANDARD.encode(response.body.whole()),
            BodyKind::Image => STANDARD.encode(masked()),
            BodyKind::Json if showing.indents_json => json_text::indented(&masked()),
            BodyKind::Xml => markup::indented(&masked()),
            BodyKind::Json | BodyKind::Html | BodyKind::Yaml | BodyKind::Text => masked(),
        };
        Self { kind, text, media_type, extension: response.file_extension() }
    }

    /// What a path selects, as JSON.
    pub fn at(outcome: &Outcome, path: &str, showing: Showing) -> Result<Self, String> {
        let json = outcome.selection(path, showing.reveal_secrets)?;
        if json.len() > MAX_SHOWN_MIB << 20 {
            return Err(format!("that is more than the {MAX_SHOWN_MIB} MiB that are shown; select less"));
        }
        Ok(Self::of_json(if showing.indents_json { json_text::indented(&json) } else { json }, BodyKind::Json))
    }

    fn of_json(text: String, kind: BodyKind) -> Self {
        Self { kind, text, media_type: "application/json".to_owned(), extension: "json" }
    }
}

fn kind_of(response: &Response) -> BodyKind {
    let media_type = response.media_type();
    match response.body.size() {
        0 => BodyKind::Empty,
        size if size > MAX_SHOWN_MIB << 20 => BodyKind::TooLong,
        _ if media_type.starts_with("image/") => BodyKind::Image,
        _ if response.is_binary() => BodyKind::Binary,
        _ if response.is_json() => BodyKind::Json,
        _ if media_type.contains("html") => BodyKind::Html,
        _ if media_type.ends_with("xml") => BodyKind::Xml,
        _ if media_type.ends_with("yaml") => BodyKind::Yaml,
        _ => BodyKind::Text,
    }
}
