//! A line for each section as it finishes, and an excerpt for each thing that went wrong.

use crate::excerpt;
use crate::style::{BAD, FAINT, GOOD, STRONG, counted, inert, styled};
use crate::{Summary, UNEXPECTED_STATUS, shortened, shown_time};
use voiden_ls_model::ReportEntry;
use voiden_ls_store::SectionResult;

/// How much of the body explains an unexpected status.
const GLIMPSE_CHARACTERS: usize = 300;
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
}

impl TextReport {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { verbosity, current_group: None }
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
        for finding in &entry.findings {
            lines.push(excerpt::coloured(finding, &summary.file_of(entry)) + "\n");
        }
        for paragraph in self.details(entry) {
            for line in inert(paragraph).lines() {
                lines.push(format!("      {line}").trim_end().to_owned());
            }
        }
        lines.join("\n")
    }

    /// The lines that end the report.
    pub fn totals(summary: &Summary) -> String {
        let total = counted(summary.total(), "request");
        let passes = styled(GOOD, format!("{} passed", summary.passed));
        let failures = styled(if summary.failed > 0 { BAD } else { FAINT }, format!("{} failed", summary.failed));
        let time = shown_time(summary.duration.as_secs_f64() * 1000.0);
        let totals = format!("\n{total} · {passes} · {failures} · {time}");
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
        let was_built = !result.request_headers.is_empty();
        if was_built && requests {
            paragraphs.push(result.request_text());
        } else if was_built && !result.success {
            paragraphs.push(shortened(&result.request_text(), REQUEST_CHARACTERS));
        }
        let body = result.body.as_deref().unwrap_or_default();
        if responses && result.status.is_some() {
            let cut = if result.truncated { "…" } else { "" };
            paragraphs.push(format!("{}\n\n{body}{cut}", result.response_head()));
        } else if entry.has_unexpected_status {
            paragraphs.push(format!("\n{UNEXPECTED_STATUS}\n{}", shortened(body, GLIMPSE_CHARACTERS)));
        }
        if let Some(path) = &entry.body_file {
            paragraphs.push(format!("the binary body is in {path}"));
        }
        paragraphs
    }
}

fn headline(entry: &SectionResult) -> String {
    let result = &entry.result;
    let mark = if result.success { styled(GOOD, "✓") } else { styled(BAD, "✗") };
    let mut parts = Vec::new();
    if let Some(label) = &entry.label {
        parts.push(inert(label));
    }
    let request = format!("{} {}", result.method, result.url);
    if !request.trim().is_empty() {
        parts.push(styled(FAINT, request.trim()));
    }
    parts.push(inert(&entry.summary));
    let attempt = if entry.retries > 0 { format!(" · attempt {}", entry.retries + 1) } else { String::new() };
    format!("  {mark} {}{attempt}", parts.join("  "))
}
