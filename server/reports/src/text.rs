//! A line for each section as it finishes, and an excerpt for each thing that went wrong.

use crate::style::{BAD, CAUTION, FAINT, GOOD, STRONG, counted, inert, styled};
use crate::{Standing, Summary, UNEXPECTED_STATUS, attempts, excerpt, shortened, shown_time, with_row};
use std::collections::HashSet;
use voiden_ls_format::Code;
use voiden_ls_model::ReportEntry;
use voiden_ls_store::{Finding, SectionResult};

/// How much of the response is shown for a failure.
const GLIMPSE_CHARACTERS: usize = 400;
const GLIMPSE_LINES: usize = 8;
/// How many problems are remembered, so as not to be shown again.
const MAX_REMEMBERED: usize = 10_000;
/// How much of a failed request is shown unasked.
const REQUEST_CHARACTERS: usize = 2000;

/// What the text report shows besides each section's line and its problems.
#[derive(Clone, Copy)]
pub struct Verbosity {
    /// Whether requests that pass are shown too, and long ones in full.
    pub requests: bool,
    pub responses: bool,
    pub passes_and_logs: bool,
}

/// The report for the terminal, which is rendered entry by entry.
pub struct TextReport {
    verbosity: Verbosity,
    current_group: Option<String>,
    /// The problems that have been shown, each by its file, line and message.
    shown: HashSet<(String, usize, String)>,
}

impl TextReport {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { verbosity, current_group: None, shown: HashSet::new() }
    }

    /// The lines for one entry, under a heading if it is the first of its file or scenario.
    pub fn render(&mut self, summary: &Summary, entry: &SectionResult) -> String {
        let mut lines = Vec::new();
        let group = summary.group_of(entry);
        if self.current_group.as_ref() != Some(&group) {
            if self.current_group.is_some() {
                lines.push(String::new());
            }
            lines.push(styled(STRONG, &group));
            self.current_group = Some(group);
        }
        lines.push(headline(entry));
        let mut messages = HashSet::new();
        // It goes without saying that nothing was captured from a refusal.
        let is_refused = !entry.result.success && entry.result.status.is_some_and(|status| status >= 400);
        let is_implied =
            |finding: &Finding| is_refused && finding.code == Code::CaptureFailed.name() && !finding.is_error();
        for finding in entry.findings.iter().filter(|finding| !is_implied(finding) && messages.insert(&finding.message))
        {
            if self.is_new(entry, finding) {
                lines.push(excerpt::coloured(finding, &summary.file_of(entry)) + "\n");
            } else if finding.is_error() {
                lines.push(format!("      as above: {}", inert(finding.message.lines().next().unwrap_or_default())));
            }
        }
        for paragraph in self.details(entry) {
            for line in inert(paragraph).lines() {
                lines.push(format!("      {line}").trim_end().to_owned());
            }
        }
        lines.join("\n")
    }

    /// Rows of data and scenarios run the same lines again and again.
    fn is_new(&mut self, entry: &SectionResult, finding: &Finding) -> bool {
        if entry.result.row.is_none() && entry.scenario.is_none() {
            return true;
        }
        if self.shown.len() >= MAX_REMEMBERED {
            self.shown.clear();
        }
        self.shown.insert((entry.file.clone(), finding.first_line, finding.message.clone()))
    }

    /// The lines that end the report.
    pub fn totals(summary: &Summary) -> String {
        let total = counted(summary.total(), "request");
        let passes = styled(GOOD, format!("{} passed", summary.passed));
        let failures = styled(if summary.failed > 0 { BAD } else { FAINT }, format!("{} failed", summary.failed));
        let time = shown_time(summary.duration.as_secs_f64() * 1000.0);
        let mut parts = vec![total, passes, failures];
        if summary.skipped > 0 {
            parts.push(styled(CAUTION, format!("{} skipped", summary.skipped)));
        }
        parts.push(time);
        parts.extend(summary.environment().map(|name| format!("environment {}", inert(name))));
        let totals = format!("\n{}", parts.join(" · "));
        match summary.stop {
            Some(stop) => format!("{totals}\n{}", stop.explanation()),
            None => totals,
        }
    }

    fn details(&self, entry: &SectionResult) -> Vec<String> {
        let (Verbosity { requests, responses, passes_and_logs }, result) = (self.verbosity, &entry.result);
        let mut paragraphs = Vec::new();
        if passes_and_logs {
            for item in &result.report_entries {
                match item {
                    ReportEntry::Assertion { message, passed: true, .. } => paragraphs.push(format!("✓ {message}")),
                    ReportEntry::Log { message, level } => paragraphs.push(format!("{level}: {message}")),
                    ReportEntry::Assertion { .. } => {}
                }
            }
        }
        if entry.has_unexpected_status {
            paragraphs.push(UNEXPECTED_STATUS.to_owned());
        }
        let was_built = !result.request_headers.is_empty();
        if was_built && requests {
            paragraphs.push(result.request_text());
        } else if was_built && !result.success {
            // The headline has the method and the URL.
            let request = result.request_text();
            let rest = request.split_once('\n').map_or("", |(_, rest)| rest);
            paragraphs.push(marked('>', &shortened(rest, REQUEST_CHARACTERS)));
        }
        let body = result.body.as_deref().unwrap_or_default();
        if responses && result.status.is_some() {
            let cut = if result.truncated { "…" } else { "" };
            paragraphs.push(format!("{}\n\n{body}{cut}", result.response_head()));
        } else if result.has_failed() && !body.is_empty() {
            paragraphs.push(marked('<', &glimpse(body)));
        }
        if let Some(path) = &entry.body_file {
            paragraphs.push(format!("the binary body is in {path}"));
        }
        paragraphs
    }
}

fn glimpse(body: &str) -> String {
    let start = shortened(body.trim(), GLIMPSE_CHARACTERS);
    match start.match_indices('\n').nth(GLIMPSE_LINES - 1) {
        Some((end, _)) => format!("{}\n…", &start[..end]),
        None => start,
    }
}

/// Marks each line as sent or as received, as curl does.
fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark} {line}\n")).collect()
}

fn headline(entry: &SectionResult) -> String {
    let result = &entry.result;
    let mark = match Standing::of(entry) {
        Standing::Passed => styled(GOOD, "✓"),
        Standing::Failed => styled(BAD, "✗"),
        Standing::Skipped => styled(CAUTION, "○"),
    };
    let mut parts = Vec::new();
    let label = with_row(entry.label.as_deref().unwrap_or_default(), entry);
    if !label.is_empty() {
        parts.push(inert(label));
    }
    let request = format!("{} {}", result.method, result.url);
    if !request.trim().is_empty() && (!result.skipped || entry.label.is_none()) {
        parts.push(styled(FAINT, request.trim()));
    }
    parts.push(inert(&entry.summary));
    format!("  {mark} {}{}", parts.join("  "), attempts(entry))
}
