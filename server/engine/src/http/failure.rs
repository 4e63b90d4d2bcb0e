//! Names the cause of a failed exchange, and the address.

use super::clients::CONNECT_TIMEOUT;
use rustls::{AlertDescription, CertificateError};
use std::error::Error;
use std::io;
use url::Url;
use voiden_ls_format::{Code, Problem, Span};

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
}

/// `host:port`
pub(crate) fn address(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default())
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    // `io::Error::source` skips the error that it wraps.
    std::iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &(dyn Error + 'static)),
        None => error.source(),
    })
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

pub(super) fn explain(error: &reqwest::Error, url: &Url, proxy_variable: Option<&str>) -> Failure {
    let address = address(url);
    let cause = root_cause(error);
    let is_refused = causes(error)
        .filter_map(|it| it.downcast_ref::<io::Error>())
        .any(|it| it.kind() == io::ErrorKind::ConnectionRefused);
    let mut failure = if let Some(tls) = causes(error).find_map(|it| it.downcast_ref::<rustls::Error>()) {
        let (reason, help) = tls_reason(tls);
        Failure::new(format!("TLS with {address} failed: {reason}"), help)
    } else if causes(error).any(|it| it.to_string().starts_with("dns error")) {
        Failure::new(format!("the DNS lookup for {address} failed: {cause}"), "check the host name")
    } else if is_refused {
        Failure::new(format!("connection refused by {address}"), "check that the server is running on that port")
    } else if error.is_connect() && error.is_timeout() {
        Failure::new(
            format!("timed out: connecting to {address} took more than {CONNECT_TIMEOUT:?}"),
            "check the address and the network",
        )
    } else if error.is_connect() {
        Failure::new(format!("cannot connect to {address}: {cause}"), "check the address and the network")
    } else {
        Failure::new(
            format!("the exchange with {address} broke off: {cause}"),
            "check the URL's scheme and the server's log",
        )
    };
    if let Some(variable) = proxy_variable.filter(|_| error.is_connect()) {
        failure.help.push_str(&format!(", and the proxy in `{variable}`"));
    }
    failure
}

fn tls_reason(error: &rustls::Error) -> (String, &'static str) {
    const OR_SKIP: &str = "mend the server's certificate, or set the option `disable_tls_verification`";
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => (
            "its certificate is not signed by a trusted authority".to_owned(),
            "name the authority's PEM file in `SSL_CERT_FILE`, or set the option `disable_tls_verification`",
        ),
        rustls::Error::InvalidCertificate(reason) => (format!("its certificate is invalid: {reason}"), OR_SKIP),
        rustls::Error::AlertReceived(AlertDescription::CertificateRequired) => {
            ("it demands a client certificate".to_owned(), "add a profile for it to `.voiden/certificates.yaml`")
        }
        rustls::Error::InvalidMessage(_) => ("it did not answer in TLS".to_owned(), "try `http://`"),
        other => (other.to_string(), "check the server's TLS settings"),
    }
}
