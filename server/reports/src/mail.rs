//! The HTML report as a mail, with the report files attached.

use crate::style::counted;
use crate::{Mail, ReportFile, Summary, html};
use anyhow::Context;
use lettre::message::{Attachment, MultiPart, SinglePart, header};
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{Message, SmtpTransport, Transport};
use std::net::IpAddr;
use std::time::Duration;
use voiden_ls_store::Spool;

/// How many failures the mail shows, and how many passes.
const MAX_LISTED: usize = 100;
/// The most that is attached in all. Mail servers refuse not much more.
const MAX_ATTACHED_MIB: u64 = 15;
const TIMEOUT: Duration = Duration::from_secs(30);

impl Mail {
    /// Sends the report. `warn` is told of each file that is too large to attach.
    pub async fn send(
        &self,
        summary: &Summary,
        spool: &mut Spool,
        files: &[ReportFile],
        warn: fn(String),
    ) -> anyhow::Result<()> {
        let demand = if self.needs_starttls() { ", where a login needs STARTTLS or `--smtp-secure`" } else { "" };
        let failed = || format!("the mail cannot be sent through {}:{}{demand}", self.host, self.port);
        let (message, server) = (self.compose(summary, spool, files, warn)?, self.server().with_context(failed)?);
        // The library's error repeats its cause, so the chain is left out.
        let sent = tokio::task::spawn_blocking(move || server.send(&message).map_err(|error| error.to_string()));
        sent.await?.map_err(anyhow::Error::msg).with_context(failed)?;
        Ok(())
    }

    fn server(&self) -> anyhow::Result<SmtpTransport> {
        let tls = TlsParameters::new(self.host.clone())?;
        let tls = if self.is_secure {
            Tls::Wrapper(tls)
        } else if self.needs_starttls() {
            Tls::Required(tls)
        } else {
            Tls::Opportunistic(tls)
        };
        let mut server = SmtpTransport::builder_dangerous(&self.host).port(self.port).tls(tls).timeout(Some(TIMEOUT));
        if let Some(login) = &self.login {
            server = server.credentials(login.clone());
        }
        Ok(server.build())
    }

    /// Whether the login demands STARTTLS. A password travels in clear only where it never leaves this machine.
    fn needs_starttls(&self) -> bool {
        let is_loopback =
            self.host.eq_ignore_ascii_case("localhost") || self.host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        self.login.is_some() && !self.is_secure && !is_loopback
    }

    fn compose(
        &self,
        summary: &Summary,
        spool: &mut Spool,
        files: &[ReportFile],
        warn: fn(String),
    ) -> anyhow::Result<Message> {
        let mut page = Vec::new();
        html::write_up_to(MAX_LISTED, summary, spool, &mut page)?;
        let mut parts = MultiPart::mixed().singlepart(SinglePart::html(String::from_utf8(page)?));
        let mut room = MAX_ATTACHED_MIB << 20;
        for ReportFile { format, path } in files.iter().filter(|file| file.path.is_file()) {
            let Some(left) = room.checked_sub(path.metadata()?.len()) else {
                warn(format!("`{}` is not attached: a mail holds {MAX_ATTACHED_MIB} MiB", path.display()));
                continue;
            };
            room = left;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            parts = parts.singlepart(Attachment::new(name).body(std::fs::read(path)?, format.media_type().parse()?));
        }
        let subject = self.subject.clone().unwrap_or_else(|| subject_for(summary)).replace(char::is_control, " ");
        let id = format!("<{}@{}>", voiden_ls_format::compose::new_uid(), self.from.email.domain());
        let head = Message::builder().from(self.from.clone()).mailbox(header::To::from(self.to.clone()));
        Ok(head.subject(subject).message_id(Some(id)).multipart(parts)?)
    }
}

fn subject_for(summary: &Summary) -> String {
    let (passed, total) = (summary.passed, summary.total());
    match summary.failed {
        _ if summary.is_history() => format!("Voiden Session Report ({})", counted(total, "request")),
        0 if summary.skipped > 0 => format!("voiden: {passed}/{total} passed · {} skipped", summary.skipped),
        0 => format!("voiden: {passed}/{total} passed · all passed"),
        failed => format!("voiden: {passed}/{total} passed · {failed} failed"),
    }
}
