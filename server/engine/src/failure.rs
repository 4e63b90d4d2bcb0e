//! A failure on the way to a server, before it has a place in a file.

use std::fmt;
use url::Url;
use voiden_ls_format::{Code, Problem, Span};

/// What went wrong with an exchange, and what to do about it.
#[derive(Debug)]
pub(crate) struct Failure {
    message: String,
    help: String,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    pub(crate) fn at(self, span: Span) -> Problem {
        Problem::error(Code::RequestFailed, span, self.message).with_help(self.help)
    }

    /// A warning about a file that the request can do without.
    pub(crate) fn warning_at(&self, span: Span) -> Problem {
        Problem::warning(Code::UnreadableFile, span, &self.message).with_help(&self.help)
    }

    /// Adds the status of the response whose body has failed.
    pub(crate) fn after_status(self, status: u16) -> Self {
        Self { message: format!("{} (the status was {status})", self.message), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.help)
    }
}

/// The `host:port` of a URL.
pub(crate) fn address(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default())
}
