//! A line for each section as it finishes, and an excerpt for each thing that went wrong.

use super::{Summary, UNEXPECTED_STATUS, shortened, shown_time};
use crate::excerpt;
use crate::output::{self, BAD, FAINT, GOOD, STRONG, counted, inert, styled};
use clap::Args;
use voiden_ls_model::ReportEntry;
use voiden_ls_store::Entry;

/// How much of the body explains an unexpected status.
const GLIMPSE_CHARACTERS: usize = 300;
/// How much of a failed request is shown unasked.
const REQUEST_CHARACTERS: usize = 2000;

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Details {
    /// Print each request as it was sent; a failed one always is
    #[arg(long)]
    pub(crate) show_req: bool,
    /// Print each response's headers and body
    #[arg(long)]
    pub(crate) show_res: bool,
    /// Print passed assertions, and what scripts log
    #[arg(long)]
    pub(crate) verbose: bool,
}

impl Details {
    pub(crate) fn is_any(self) -> bool {
        self.show_req || self.show_res || self.verbose
    }
}

pub(crate) struct TextReport {
    details: Details,
    current_group: Option<String>,
}

impl TextReport {
    pub(crate) fn new(details: Details) -> Self {
        Self { details, current_group: None }
    }

    pub(crate) fn print(&mut self, summary: &Summary, entry: &Entry) {
        self.heading(summary.group_of(entry));
        let result = &entry.result;
        let mark = if result.success { styled(GOOD, "✓") } else { styled(BAD, "✗") };
        let request = format!("{} {}", result.method, result.url);
        let request = Some(request.trim()).filter(|it| !it.is_empty()).map(|it| styled(FAINT, it));
        let attempt = if entry.retries > 0 { format!(" · attempt {}", entry.retries + 1) } else { String::new() };
        let parts = entry.label.iter().map(inert).chain(request).chain([inert(&entry.summary) + &attempt]);
        output::line(format!("  {mark} {}", parts.collect::<Vec<_>>().join("  ")));
        for finding in &entry.findings {
            output::line(excerpt::coloured(finding, &summary.file_of(entry)) + "\n");
        }
        self.print_details(entry);
    }

    fn heading(&mut self, group: String) {
        if self.current_group.as_ref() != Some(&group) {
            output::line(format!("{}{}", self.current_group.as_ref().map_or("", |_| "\n"), styled(STRONG, &group)));
            self.current_group = Some(group);
        }
    }

    fn print_details(&self, entry: &Entry) {
        let (Details { show_req, show_res, verbose }, result) = (self.details, &entry.result);
        for item in result.report_entries.iter().filter(|_| verbose) {
            match item {
                ReportEntry::Assertion { message, passed: true, .. } => indented(&format!("✓ {message}")),
                ReportEntry::Log { message, level } => indented(&format!("{level}: {message}")),
                ReportEntry::Assertion { .. } => {}
            }
        }
        let was_built = !result.request_headers.is_empty();
        if was_built && (show_req || !result.success) {
            indented(&shortened(&result.request_text(), if show_req { usize::MAX } else { REQUEST_CHARACTERS }));
        }
        let body = result.body.as_deref().unwrap_or_default();
        if show_res && result.status.is_some() {
            indented(&format!("{}\n\n{body}{}", result.response_head(), if result.truncated { "…" } else { "" }));
        } else if entry.has_unexpected_status {
            indented(&format!("\n{UNEXPECTED_STATUS}\n{}", shortened(body, GLIMPSE_CHARACTERS)));
        }
        entry.body_file.iter().for_each(|path| indented(&format!("the binary body is in {path}")));
    }
}

fn indented(text: &str) {
    inert(text).lines().for_each(|line| output::line(format!("      {line}").trim_end()));
}

pub(crate) fn print_summary(summary: &Summary) {
    let failures = styled(if summary.failed > 0 { BAD } else { FAINT }, format!("{} failed", summary.failed));
    let (total, passes) = (counted(summary.total(), "request"), styled(GOOD, format!("{} passed", summary.passed)));
    output::line(format!(
        "\n{total} · {passes} · {failures} · {}",
        shown_time(summary.duration.as_secs_f64() * 1000.0)
    ));
    summary.stop.into_iter().for_each(|stop| output::line(stop.explanation()));
}
