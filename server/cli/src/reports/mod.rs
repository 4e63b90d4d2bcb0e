//! Reports. Each format reads the spooled entries, as often as it needs to, and so holds only one at a time.

mod csv;
mod exports;
mod html;
mod json;
mod junit;
mod mail;
mod mail_settings;
mod markup;
mod text;

pub(crate) use exports::Exports;
pub(crate) use mail_settings::MailFlags;
pub(crate) use text::{Details, TextReport, print_summary};

use crate::output::{self, counted};
use crate::{Verdict, excerpt, interrupt};
use anyhow::ensure;
use mail_settings::Mail;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use voiden_ls_store::{Entry, Spool};

struct Format {
    flag: &'static str,
    help: &'static str,
    extension: &'static str,
    media_type: &'static str,
    write: fn(&Summary, &mut Spool, &mut dyn Write) -> io::Result<()>,
}

#[rustfmt::skip]
static FORMATS: &[Format] = &[
    Format { flag: "output-json", help: "Write the JSON report", extension: "json", media_type: "application/json", write: json::write },
    Format { flag: "csv", help: "Write a CSV report", extension: "csv", media_type: "text/csv", write: csv::write },
    Format { flag: "junit", help: "Write a JUnit XML report", extension: "xml", media_type: "application/xml", write: junit::write },
    Format { flag: "html", help: "Write a report as one web page", extension: "html", media_type: "text/html", write: html::write },
];

const UNEXPECTED_STATUS: &str = "the status is outside 200-399, and no assertion tests it";

/// Why a run ended before all of it was done.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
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

#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) passed: usize,
    pub(crate) failed: usize,
    pub(crate) duration: Duration,
    /// Absent for the history, which spans many runs.
    pub(crate) active_plugins: Option<Vec<String>>,
    pub(crate) stop: Option<Stop>,
    pub(crate) reveals_secrets: bool,
    /// Files are named from here.
    pub(crate) base: PathBuf,
}

impl Summary {
    pub(crate) fn new(base: &Path) -> Self {
        Self { base: base.to_owned(), ..Self::default() }
    }

    pub(crate) fn count(&mut self, entry: &Entry) {
        *(if entry.result.success { &mut self.passed } else { &mut self.failed }) += 1;
    }

    pub(crate) fn total(&self) -> usize {
        self.passed + self.failed
    }

    fn is_history(&self) -> bool {
        self.active_plugins.is_none()
    }

    fn file_of(&self, entry: &Entry) -> String {
        Path::new(&entry.file)
            .strip_prefix(&self.base)
            .map_or_else(|_| entry.file.clone(), |it| it.display().to_string())
    }

    /// The file, and the scenario that it ran in.
    fn group_of(&self, entry: &Entry) -> String {
        self.file_of(entry) + &entry.scenario.as_ref().map(|name| format!(" [{name}]")).unwrap_or_default()
    }

    /// All that went wrong, each thing with its excerpt.
    fn explain(&self, entry: &Entry) -> Vec<String> {
        let excerpts = entry.findings.iter().map(|finding| excerpt::plain(finding, &self.file_of(entry)));
        let status = entry.has_unexpected_status.then(|| UNEXPECTED_STATUS.to_owned());
        status.into_iter().chain(excerpts).collect()
    }
}

/// Why an entry failed, in one line.
fn reason(entry: &Entry) -> String {
    match entry.findings.iter().find(|finding| finding.is_error()) {
        Some(finding) => finding.message.replace('\n', " "),
        None if entry.has_unexpected_status => {
            format!("{}: {UNEXPECTED_STATUS}", entry.result.status.unwrap_or_default())
        }
        None => entry.summary.clone(),
    }
}

/// `18 ms`, `1.25 s`
fn shown_time(milliseconds: f64) -> String {
    if milliseconds < 1000.0 { format!("{milliseconds:.0} ms") } else { format!("{:.2} s", milliseconds / 1000.0) }
}

fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub(crate) fn print_json(summary: &Summary, spool: &mut Spool) -> io::Result<()> {
    output::stream(|stdout| json::write(summary, spool, stdout))
}

/// Writes the files and sends the mail, each whether or not another has failed. A signal gives its verdict.
pub(crate) async fn deliver(
    exports: &Exports,
    mail: Option<Mail>,
    summary: &Summary,
    spool: &mut Spool,
) -> anyhow::Result<Option<Verdict>> {
    let (mut written, mut failures) = (Vec::new(), 0);
    let mut fail = |error: anyhow::Error| {
        output::error(format!("{error:#}"));
        failures += 1;
    };
    for result in exports.write(summary, spool) {
        result.map_or_else(&mut fail, |file| written.push(file));
    }
    if let Some(mail) = mail {
        match interrupt::unless_signalled(mail.send(summary, spool, &written)).await {
            Ok(sent) => sent.unwrap_or_else(&mut fail),
            Err(verdict) => return Ok(Some(verdict)),
        }
    }
    ensure!(failures == 0, "{} could not be delivered", counted(failures, "report"));
    Ok(None)
}
