//! The flags for reports, which `run` and `report` share, and the delivery of what they ask for.

mod details;
mod exports;
mod mail;

pub(crate) use details::Details;
pub(crate) use exports::{Exports, report_path};
pub(crate) use mail::MailFlags;
pub(crate) use voiden_ls_reports::{Stop, Summary, TextReport};

use crate::output::{self, counted};
use crate::{Verdict, interrupt};
use anyhow::ensure;
use std::io;
use voiden_ls_reports::{Mail, ReportFormat};
use voiden_ls_store::Spool;

pub(crate) fn print_summary(summary: &Summary) {
    output::line(TextReport::totals(summary));
}

pub(crate) fn print_json(summary: &Summary, spool: &mut Spool) -> io::Result<()> {
    output::stream(|stdout| ReportFormat::Json.write(summary, spool, stdout))
}

/// Writes the files and sends the mail, each whether or not another has failed. A signal gives its verdict.
pub(crate) async fn deliver(
    exports: &Exports,
    mail: Option<Mail>,
    summary: &Summary,
    spool: &mut Spool,
) -> anyhow::Result<Option<Verdict>> {
    let (mut files, mut failures) = (Vec::new(), 0);
    for export in &exports.0 {
        match export.write(summary, spool) {
            Ok(file) => {
                output::note(format!("Wrote {}", file.path.display()));
                files.push(file);
            }
            Err(error) => {
                output::error(format!("{error:#}"));
                failures += 1;
            }
        }
    }
    if let Some(mail) = mail {
        match interrupt::unless_signalled(mail.send(summary, spool, &files, output::warning)).await {
            Ok(Ok(())) => output::note(format!("Mailed the report to {}", mail.recipients())),
            Ok(Err(error)) => {
                output::error(format!("{error:#}"));
                failures += 1;
            }
            Err(verdict) => return Ok(Some(verdict)),
        }
    }
    ensure!(failures == 0, "{} could not be delivered", counted(failures, "report"));
    Ok(None)
}
