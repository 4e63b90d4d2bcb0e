//! A run's results as text, files or a mail. Nothing here prints or reads a flag.
//!
//! Each format reads the spooled entries, as often as it needs to, and so holds only one at a time.

mod coverage;
mod csv;
pub mod excerpt;
mod exports;
mod html;
mod json;
mod junit;
mod mail;
mod mail_settings;
mod markup;
pub mod style;
mod text;

pub use coverage::CoverageReport;
pub use exports::{Export, ReportFile};
pub use mail_settings::{Mail, MailOptions};
pub use text::{TextReport, Verbosity};

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use voiden_ls_store::{SectionResult, Spool};

/// A format that a whole run can be written in.
#[derive(Clone, Copy)]
pub enum ReportFormat {
    Json,
    Csv,
    Junit,
    Html,
}

impl ReportFormat {
    pub fn write(self, summary: &Summary, spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => json::write(summary, spool, out),
            Self::Csv => csv::write(spool, out),
            Self::Junit => junit::write(summary, spool, out),
            Self::Html => html::write(summary, spool, out),
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Junit => "xml",
            Self::Html => "html",
        }
    }

    fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Csv => "text/csv",
            Self::Junit => "application/xml",
            Self::Html => "text/html",
        }
    }
}

const UNEXPECTED_STATUS: &str = "the status is outside 200-399, and no assertion tests it";

/// Why a run ended before all of it was done.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Bail,
    Interrupt,
}

impl Stop {
    fn explanation(self) -> &'static str {
        match self {
            Self::Bail => "The run stopped at the first failure.",
            Self::Interrupt => "The run was interrupted, so it is not complete.",
        }
    }
}

/// The totals of a run, and what each report has to know about it.
#[derive(Default)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// The selected environments that the requests ran in.
    pub environments: BTreeSet<String>,
    pub duration: Duration,
    /// The plugins that the run had. The history, which spans many runs, names none.
    pub active_plugins: Option<Vec<String>>,
    pub stop: Option<Stop>,
    pub reveals_secrets: bool,
    /// For the HTML report, if the run's files link to a description.
    pub coverage: Option<CoverageReport>,
    /// The folder that files are named from.
    pub base: PathBuf,
}

impl Summary {
    pub fn new(base: &Path) -> Self {
        Self { base: base.to_owned(), ..Self::default() }
    }

    pub fn count(&mut self, entry: &SectionResult) {
        match Standing::of(entry) {
            Standing::Passed => self.passed += 1,
            Standing::Failed => self.failed += 1,
            Standing::Skipped => self.skipped += 1,
        }
        if let Some(name) = entry.environment.as_ref().filter(|name| !self.environments.contains(*name)) {
            self.environments.insert(name.clone());
        }
    }

    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped
    }

    /// The environments, with commas between them.
    fn environment(&self) -> Option<String> {
        self.environments.iter().cloned().reduce(|all, next| format!("{all}, {next}"))
    }

    fn is_history(&self) -> bool {
        self.active_plugins.is_none()
    }

    fn file_of(&self, entry: &SectionResult) -> String {
        match Path::new(&entry.file).strip_prefix(&self.base) {
            Ok(relative) => relative.display().to_string(),
            Err(_) => entry.file.clone(),
        }
    }

    /// The file, and the scenario that it ran in.
    fn group_of(&self, entry: &SectionResult) -> String {
        match &entry.scenario {
            Some(scenario) => format!("{} [{scenario}]", self.file_of(entry)),
            None => self.file_of(entry),
        }
    }

    /// All that went wrong, each thing with its excerpt.
    fn explain(&self, entry: &SectionResult) -> Vec<Explanation> {
        let mut explanations = Vec::new();
        if entry.has_unexpected_status {
            explanations.push(Explanation { text: UNEXPECTED_STATUS.to_owned(), is_warning: false });
        }
        for finding in &entry.findings {
            let text = excerpt::plain(finding, &self.file_of(entry));
            explanations.push(Explanation { text, is_warning: finding.severity == "warning" });
        }
        explanations
    }
}

/// What became of an entry.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Passed,
    Failed,
    Skipped,
}

impl Standing {
    fn of(entry: &SectionResult) -> Self {
        match entry.result.success {
            _ if entry.result.skipped => Self::Skipped,
            true => Self::Passed,
            false => Self::Failed,
        }
    }
}

/// The name of an entry, with its row of data.
fn with_row(name: &str, entry: &SectionResult) -> String {
    match &entry.result.row {
        Some(row) => format!("{name} [{row}]").trim_start().to_owned(),
        None => name.to_owned(),
    }
}

/// What follows the status of an entry that was sent more than once.
fn attempts(entry: &SectionResult) -> String {
    match entry.result.total_duration_ms {
        _ if entry.retries == 0 => String::new(),
        Some(time) => format!(" · {} attempts in {}", entry.retries + 1, shown_time(time)),
        None => format!(" · {} attempts", entry.retries + 1),
    }
}

/// One thing that went wrong in an entry.
struct Explanation {
    text: String,
    is_warning: bool,
}

/// Why an entry failed, in one line.
fn reason(entry: &SectionResult) -> String {
    match entry.findings.iter().find(|finding| finding.is_error()) {
        Some(finding) => finding.message.replace('\n', " "),
        None if entry.has_unexpected_status => {
            format!("{}: {UNEXPECTED_STATUS}", entry.result.status.unwrap_or_default())
        }
        None => entry.summary.clone(),
    }
}

/// A time for people, such as `18 ms` or `1.25 s`.
fn shown_time(milliseconds: f64) -> String {
    if milliseconds < 1000.0 { format!("{milliseconds:.0} ms") } else { format!("{:.2} s", milliseconds / 1000.0) }
}

fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
