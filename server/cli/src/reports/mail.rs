//! Voiden's mail flags. They are checked before any request is sent.

use crate::output;
use clap::Args;
use voiden_ls_project::Environment;
use voiden_ls_reports::{Mail, MailOptions};

#[derive(Args, Default, PartialEq)]
pub(crate) struct MailFlags {
    /// Mail the report to $VOIDEN_MAIL_TO, with the report files attached
    #[arg(long)]
    mail: bool,
    /// Mail the report to these addresses, separated by commas
    #[arg(long, value_name = "ADDRESS")]
    mail_to: Option<String>,
    /// The sender [default: $VOIDEN_MAIL_FROM, else the SMTP user]
    #[arg(long, value_name = "ADDRESS")]
    mail_from: Option<String>,
    /// The subject [default: $VOIDEN_MAIL_SUBJECT, else the totals]
    #[arg(long, value_name = "TEXT")]
    mail_subject: Option<String>,
    /// The mail server [default: $VOIDEN_SMTP_HOST]
    #[arg(long, value_name = "HOST")]
    smtp_host: Option<String>,
    /// Its port [default: $VOIDEN_SMTP_PORT, else 465 if secure, else 587]
    #[arg(long, value_name = "PORT")]
    smtp_port: Option<u16>,
    /// Use TLS from the first byte, and not STARTTLS where it is offered [default: $VOIDEN_SMTP_SECURE]
    #[arg(long)]
    smtp_secure: bool,
    /// The user to log in as [default: $VOIDEN_SMTP_USER]
    #[arg(long, value_name = "USER")]
    smtp_user: Option<String>,
    /// That user's password [default: $VOIDEN_SMTP_PASS]
    #[arg(long, value_name = "PASSWORD", allow_hyphen_values = true)]
    smtp_pass: Option<String>,
}

impl MailFlags {
    /// The mail to send after the run, if one is asked for.
    pub(crate) fn settle(
        &self,
        environment: impl FnOnce() -> anyhow::Result<Environment>,
    ) -> anyhow::Result<Option<Mail>> {
        if !self.mail && self.mail_to.is_none() {
            if *self != Self::default() {
                output::warning("no mail is sent without `--mail` or `--mail-to`");
            }
            return Ok(None);
        }
        let options = MailOptions {
            to: self.mail_to.as_deref(),
            from: self.mail_from.as_deref(),
            subject: self.mail_subject.as_deref(),
            host: self.smtp_host.as_deref(),
            port: self.smtp_port,
            is_secure: self.smtp_secure,
            user: self.smtp_user.as_deref(),
            password: self.smtp_pass.as_deref(),
        };
        Ok(Some(Mail::new(&options, &environment()?)?))
    }
}
