//! Names the cause of a failed exchange, and the address.

use super::clients::{CONNECT_TIMEOUT, MAX_RESPONSE_HEADERS};
use super::proxy::Proxy;
use super::tls;
use rustls::{AlertDescription as Alert, CertificateError};
use std::error::Error;
use std::io;
use url::Url;
use voiden_ls_format::{Code, Problem, Span};

/// The `http` crate's.
const MAX_URL: usize = 65_534;
const CLIENT_CERTIFICATE_ALERTS: [Alert; 7] = [
    Alert::CertificateRequired,
    Alert::UnknownCA,
    Alert::BadCertificate,
    Alert::CertificateExpired,
    Alert::CertificateRevoked,
    Alert::CertificateUnknown,
    Alert::UnsupportedCertificate,
];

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

pub(super) fn explain(error: &reqwest::Error, url: &Url, proxy: Option<&Proxy>) -> Failure {
    let target = address(url);
    // Only the proxy is looked up and connected to from here.
    let first_hop = proxy.map_or_else(|| target.clone(), Proxy::to_string);
    let route = proxy.map_or_else(|| target.clone(), |proxy| format!("{target} through {proxy}"));
    let cause = root_cause(error);
    let is_refused = causes(error)
        .filter_map(|it| it.downcast_ref::<io::Error>())
        .any(|it| it.kind() == io::ErrorKind::ConnectionRefused);
    // In TLS 1.3 these arrive after the handshake, and HTTP/2 then keeps only their text.
    let late_alert =
        CLIENT_CERTIFICATE_ALERTS.map(rustls::Error::AlertReceived).into_iter().find(|it| it.to_string() == cause);
    if let Some(tls) = causes(error).find_map(|it| it.downcast_ref::<rustls::Error>()).or(late_alert.as_ref()) {
        let (reason, help) = tls_reason(tls);
        Failure::new(format!("TLS with {route} failed: {reason}"), help)
    } else if causes(error).any(|it| it.to_string().starts_with("dns error")) {
        Failure::new(format!("the DNS lookup for {first_hop} failed: {cause}"), "check the host name")
    } else if error.is_builder() && url.as_str().len() > MAX_URL {
        Failure::new(format!("the URL is longer than the limit of {MAX_URL} bytes"), "send the data as a body")
    } else if causes(error).filter_map(|it| it.downcast_ref::<hyper::Error>()).any(hyper::Error::is_parse_too_large) {
        Failure::new(
            format!("the headers from {route} are too large, or more than the limit of {MAX_RESPONSE_HEADERS}"),
            "have the server send fewer",
        )
    } else if is_refused {
        Failure::new(format!("connection refused by {first_hop}"), "check that the server is running on that port")
    } else if error.is_connect() && error.is_timeout() {
        Failure::new(
            format!("timed out: connecting to {route} took more than {CONNECT_TIMEOUT:?}"),
            "check the address and the network",
        )
    } else if error.is_connect() {
        Failure::new(format!("cannot connect to {route}: {cause}"), "check the address and the network")
    } else {
        let help = match url.scheme() {
            _ if error.is_body() || error.is_decode() => "check the server's log, and any proxy's time limit",
            "https" => "check the server's log, and whether it demands a client certificate",
            _ => "check the URL's scheme and the server's log",
        };
        Failure::new(format!("the exchange with {route} broke off: {cause}"), help)
    }
}

fn tls_reason(error: &rustls::Error) -> (String, &'static str) {
    use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage};
    const TRUST_OR_SKIP: &str = "name the authority's PEM file in `SSL_CERT_FILE` or as `ca` in \
        `.voiden/certificates.yaml`, or set the option `disable_tls_verification`";
    const MEND_OR_SKIP: &str = "mend the server's certificate, or set the option `disable_tls_verification`";
    match error {
        InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::BadSignature) => {
            ("its certificate is not signed by a trusted authority".to_owned(), TRUST_OR_SKIP)
        }
        _ if tls::is_authority_as_server(error) => {
            ("its certificate is self-signed, or an authority's own".to_owned(), TRUST_OR_SKIP)
        }
        InvalidCertificate(reason) => (format!("its certificate is invalid: {reason}"), MEND_OR_SKIP),
        AlertReceived(Alert::CertificateRequired) => {
            ("it demands a client certificate".to_owned(), "add a profile for it to `.voiden/certificates.yaml`")
        }
        AlertReceived(alert) if CLIENT_CERTIFICATE_ALERTS.contains(alert) => (
            format!("it refused the client certificate ({alert:?})"),
            "check the profile in `.voiden/certificates.yaml`",
        ),
        AlertReceived(Alert::HandshakeFailure) => (
            "it refused the handshake".to_owned(),
            "it may demand a client certificate, or offer only ciphers without forward secrecy",
        ),
        AlertReceived(Alert::NoApplicationProtocol) => {
            ("it does not speak this version of HTTP".to_owned(), "check the option `http_version`")
        }
        InvalidMessage(_) => ("it did not answer in TLS".to_owned(), "try `http://`, `ws://` or `grpc://`"),
        other => (other.to_string(), "check the server's TLS settings; TLS 1.2 and 1.3 are supported"),
    }
}
