//! Names the cause of a failed exchange, and the address.

use super::localhost::LookupError;
use super::pool::{CONNECT_TIMEOUT, MAX_RESPONSE_HEADERS};
use super::proxy::Proxy;
use super::tls::ClientCertificate;
use super::tls_failure;
use crate::failure::Failure;
use http::Method;
use hyper_util::client::legacy;
use std::error::Error;
use std::{fmt, io};

pub(super) type Cause = dyn Error + 'static;

/// Where a request goes, and through which proxy.
pub(super) struct Route {
    pub(super) target: String,
    pub(super) is_tls: bool,
    pub(super) proxy: Option<Proxy>,
}

fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    // `io::Error::source` skips the error that it wraps.
    std::iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &Cause),
        None => error.source(),
    })
}

pub(super) fn find<T: Error + 'static>(error: &Cause) -> Option<&T> {
    causes(error).find_map(|it| it.downcast_ref())
}

pub(super) fn root_cause(error: &Cause) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

fn has_io_kind(error: &Cause, kind: io::ErrorKind) -> bool {
    causes(error).filter_map(|it| it.downcast_ref::<io::Error>()).any(|it| it.kind() == kind)
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.proxy {
            Some(proxy) => write!(f, "{} through {proxy}", self.target),
            None => f.write_str(&self.target),
        }
    }
}

impl Route {
    pub(super) fn no_response(&self, error: &Cause, certificate: ClientCertificate) -> Failure {
        if let Some(failure) = tls_failure::explain(error, self, certificate) {
            return failure;
        }
        if find::<legacy::Error>(error).is_some_and(legacy::Error::is_connect) {
            return self.unreachable(error, certificate);
        }
        if find::<hyper::Error>(error).is_some_and(hyper::Error::is_parse_too_large) {
            let message =
                format!("the headers from {self} are too large, or more than the limit of {MAX_RESPONSE_HEADERS}");
            return Failure::new(message, "have the server send fewer");
        }
        let help = match certificate {
            ClientCertificate::Missing => "check the server's log; it asked for a client certificate, and got none",
            _ => "check the URL's scheme and the server's log",
        };
        self.broke_off(error, help)
    }

    /// Explains why no connection, or no tunnel, could be had.
    fn unreachable(&self, error: &Cause, certificate: ClientCertificate) -> Failure {
        // Only the proxy is looked up and connected to from here.
        let first_hop = self.proxy.as_ref().map_or_else(|| self.target.clone(), Proxy::to_string);
        let cause = root_cause(error);
        let has_hung_up =
            has_io_kind(error, io::ErrorKind::UnexpectedEof) || has_io_kind(error, io::ErrorKind::ConnectionReset);
        let is_late = has_io_kind(error, io::ErrorKind::TimedOut)
            || find::<reqwest::Error>(error).is_some_and(reqwest::Error::is_timeout);
        if find::<LookupError>(error).is_some() {
            Failure::new(format!("the DNS lookup for {first_hop} failed: {cause}"), "check the host name")
        } else if has_io_kind(error, io::ErrorKind::ConnectionRefused) {
            let help = match self.proxy {
                Some(_) => "check that the proxy is running on that port, or list the host in `no_proxy`",
                None => "check that the server is running on that port",
            };
            Failure::new(format!("connection refused by {first_hop}"), help)
        } else if is_late {
            let message = format!("timed out: connecting to {self} took more than {CONNECT_TIMEOUT:?}");
            Failure::new(message, "check the address and the network")
        } else if self.is_tls && has_hung_up {
            tls_failure::hung_up(error, self, certificate)
        } else {
            let help = match self.proxy {
                Some(_) => "check the proxy's URL and its rules, or list the host in `no_proxy`",
                None => "check the address and the network",
            };
            Failure::new(format!("cannot connect to {self}: {cause}"), help)
        }
    }

    pub(super) fn body_broke_off(&self, error: &Cause) -> Failure {
        self.broke_off(error, "check the server's log, and any proxy's time limit")
    }

    pub(super) fn not_repeated(&self, error: &Cause, method: &Method) -> Failure {
        self.broke_off(error, &format!("the server may have acted on this {method}, so it was not sent again"))
    }

    fn broke_off(&self, error: &Cause, help: &str) -> Failure {
        Failure::new(format!("the exchange with {self} broke off: {}", root_cause(error)), help)
    }

    pub(super) fn declined(&self, error: &Cause, times: u32) -> Failure {
        let message = format!("{self} declined the request {times} times without processing it: {}", root_cause(error));
        Failure::new(message, "check the server's log, and whether it is overloaded")
    }

    pub(super) fn needs_http1(&self) -> Failure {
        Failure::new(format!("{self} demands HTTP/1.1 for this request"), "check the option `http_version`")
    }
}
