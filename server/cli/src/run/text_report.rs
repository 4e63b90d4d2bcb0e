//! A line for each section as it finishes, and an excerpt for each thing that went wrong.

use super::{Report, Totals};
use crate::excerpt;
use crate::output::{self, BAD, FAINT, GOOD, STRONG, counted, inert, styled};
use std::path::{Path, PathBuf};
use voiden_ls_engine::{Presentation, ReportEntry};
use voiden_ls_workspace::{Run, View};

/// How much of the body explains an unexpected status.
const GLIMPSE_CHARACTERS: usize = 300;

pub(super) struct TextReport<'a> {
    flags: &'a super::Run,
    current_file: Option<PathBuf>,
}

impl<'a> TextReport<'a> {
    pub(super) fn new(flags: &'a super::Run) -> Self {
        Self { flags, current_file: None }
    }

    fn heading(&mut self, file: &Path) {
        if self.current_file.as_deref() != Some(file) {
            let gap = if self.current_file.replace(file.to_owned()).is_some() { "\n" } else { "" };
            output::line(format!("{gap}{}", styled(STRONG, file.display())));
        }
    }

    fn details(&self, run: &Run) {
        let super::Run { show_req, show_res, show_secrets, verbose, .. } = *self.flags;
        let wants_glimpse = run.outcome.has_unexpected_status() && !show_res;
        if !(show_req || show_res || verbose || wants_glimpse) {
            return;
        }
        let result = run.report(Presentation { reveal_secrets: show_secrets, body_limit: None });
        for entry in result.report_entries.iter().filter(|_| verbose) {
            match entry {
                ReportEntry::Assertion { message, passed: true, .. } => indented(&format!("✓ {message}")),
                ReportEntry::Log { message, level } => indented(&format!("{level}: {message}")),
                ReportEntry::Assertion { .. } => {}
            }
        }
        if show_req {
            indented(&result.request_text());
        }
        if show_res && result.status.is_some() {
            indented(&format!("{}\n\n{}", result.response_head(), result.body.as_deref().unwrap_or_default()));
        }
        if wants_glimpse {
            indented("the status is outside 200-399, and no assertion tests it");
            indented(&result.body.unwrap_or_default().chars().take(GLIMPSE_CHARACTERS).collect::<String>());
        }
    }
}

fn indented(text: &str) {
    inert(text).lines().for_each(|line| output::line(format!("      {line}")));
}

impl Report for TextReport<'_> {
    fn section(&mut self, file: &Path, view: &View, run: &Run, body_file: Option<&Path>) {
        self.heading(file);
        let outcome = &run.outcome;
        let mark = if outcome.is_success() { styled(GOOD, "✓") } else { styled(BAD, "✗") };
        let label = run.label.as_ref().map(|label| format!("{}  ", inert(label))).unwrap_or_default();
        let request = styled(FAINT, format!("{} {}", outcome.method, outcome.url(self.flags.show_secrets)));
        output::line(format!("  {mark} {label}{request}  {}", inert(outcome.summary())));
        self.details(run);
        if let Some(path) = body_file {
            indented(&format!("the binary body is in {}", path.display()));
        }
        for problem in outcome.problems(self.flags.show_secrets) {
            output::line(excerpt::render(&problem, &file.to_string_lossy(), view.document()) + "\n");
        }
    }

    fn unreadable(&mut self, file: &Path, error: String) {
        self.heading(file);
        output::line(format!("  {} {}", styled(BAD, "✗"), inert(error)));
    }

    fn finish(&mut self, Totals { passed, failed, duration }: &Totals) -> anyhow::Result<()> {
        let failures = styled(if *failed > 0 { BAD } else { FAINT }, format!("{failed} failed"));
        let (total, passes) = (counted(passed + failed, "request"), styled(GOOD, format!("{passed} passed")));
        output::line(format!("\n{total} · {passes} · {failures} · {} ms", duration.as_millis()));
        Ok(())
    }
}
