//! Where a report is mailed to, from the caller's options and Voiden's variables.

use anyhow::{Context, bail, ensure};
use lettre::message::{Mailbox, Mailboxes};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::{SUBMISSION_PORT, SUBMISSIONS_PORT};
use voiden_ls_project::Environment;

const DEFAULT_SENDER: &str = "voiden-ls@localhost";

/// The settings that were given outright. Each beats its variable.
pub struct MailOptions<'a> {
    pub to: Option<&'a str>,
    pub from: Option<&'a str>,
    pub subject: Option<&'a str>,
    pub host: Option<&'a str>,
    pub port: Option<u16>,
    pub is_secure: bool,
    pub user: Option<&'a str>,
    pub password: Option<&'a str>,
}

/// The addresses and the server for a mail, all checked.
pub struct Mail {
    pub(crate) to: Mailboxes,
    pub(crate) from: Mailbox,
    pub(crate) subject: Option<String>,
    pub(crate) host: String,
    pub(crate) port: u16,
    pub(crate) is_secure: bool,
    pub(crate) login: Option<Credentials>,
}

impl Mail {
    pub fn new<'a>(options: &MailOptions<'a>, environment: &'a Environment) -> anyhow::Result<Self> {
        let variable = |name: &str| environment.variables.get(name).map(|it| it.value.as_str());
        let setting = |given: Option<&'a str>, name| given.or(variable(name)).filter(|it| !it.is_empty());

        let to = setting(options.to, "VOIDEN_MAIL_TO").context("mail needs `--mail-to` or `VOIDEN_MAIL_TO`")?;
        let host =
            setting(options.host, "VOIDEN_SMTP_HOST").context("mail needs `--smtp-host` or `VOIDEN_SMTP_HOST`")?;
        let is_secure = match variable("VOIDEN_SMTP_SECURE").unwrap_or_default().trim().to_lowercase().as_str() {
            _ if options.is_secure => true,
            "true" | "1" | "yes" | "on" => true,
            "false" | "0" | "no" | "off" | "" => false,
            other => bail!("`VOIDEN_SMTP_SECURE` is `{other}`; write `true` or `false`"),
        };
        let user = setting(options.user, "VOIDEN_SMTP_USER");
        let from = match (setting(options.from, "VOIDEN_MAIL_FROM"), user) {
            (Some(from), _) => from,
            (None, Some(user)) if user.parse::<Mailbox>().is_ok() => user,
            (None, _) => DEFAULT_SENDER,
        };
        let Ok(recipients) = to.parse::<Mailboxes>() else { bail!("`{to}` is not a list of mail addresses") };
        let Ok(from) = from.parse() else { bail!("`{from}` is not a mail address") };
        let port = match (options.port, setting(None, "VOIDEN_SMTP_PORT")) {
            (Some(port), _) => port,
            (None, Some(text)) => text.parse().ok().context("`VOIDEN_SMTP_PORT` is not a port number")?,
            (None, None) if is_secure => SUBMISSIONS_PORT,
            (None, None) => SUBMISSION_PORT,
        };
        ensure!(recipients.iter().next().is_some(), "`{to}` holds no mail address");
        let password = setting(options.password, "VOIDEN_SMTP_PASS").unwrap_or_default();
        Ok(Self {
            to: recipients,
            from,
            subject: setting(options.subject, "VOIDEN_MAIL_SUBJECT").map(str::to_owned),
            host: host.to_owned(),
            port,
            is_secure,
            login: user.map(|user| Credentials::new(user.to_owned(), password.to_owned())),
        })
    }

    pub fn recipients(&self) -> String {
        self.to.to_string()
    }
}
