//! Forms in, and JSON or redirects out, as RFC 6749 has them.

use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_TYPE, LOCATION};
use http::{HeaderName, HeaderValue, Response, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::convert::Infallible;
use std::io::Write;
use std::time::Duration;
use url::{Url, form_urlencoded};
use voiden_ls_store::StateError;

const MAX_BODY_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

/// A response of the server, whose body may be a stream.
pub type HttpReply = Response<BoxBody<Bytes, Infallible>>;

/// An error response of RFC 6749.
pub(crate) struct OAuthError {
    pub(crate) status: StatusCode,
    pub(crate) code: &'static str,
    pub(crate) description: String,
}

/// The fields of a query or a form, none of which is given twice.
pub(crate) struct Form(pub(crate) IndexMap<String, String>);

impl OAuthError {
    pub(crate) fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: description.into() }
    }

    /// An error on our side. The cause may name paths and hosts, so only the operator gets it.
    pub(crate) fn unavailable(cause: impl std::fmt::Display) -> Self {
        let _ = writeln!(std::io::stderr(), "warning: access cannot be checked: {cause}");
        Self { status: StatusCode::SERVICE_UNAVAILABLE, ..Self::new("temporarily_unavailable", "see the server's log") }
    }

    pub(crate) fn into_reply(self) -> HttpReply {
        json_reply(self.status, &json!({ "error": self.code, "error_description": self.description }))
    }
}

impl From<StateError> for OAuthError {
    fn from(error: StateError) -> Self {
        Self::unavailable(error)
    }
}

impl Form {
    pub(crate) fn parse(text: &[u8]) -> Result<Self, OAuthError> {
        let mut fields = IndexMap::new();
        for (name, value) in form_urlencoded::parse(text) {
            if fields.insert(name.to_string(), value.into_owned()).is_some() {
                return Err(OAuthError::new("invalid_request", format!("`{name}` is given twice")));
            }
        }
        Ok(Self(fields))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(crate) fn require(&self, name: &str) -> Result<&str, OAuthError> {
        self.get(name).ok_or_else(|| OAuthError::new("invalid_request", format!("`{name}` is missing")))
    }
}

pub(crate) async fn read_body(body: Incoming) -> Result<Bytes, OAuthError> {
    match tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        _ => Err(OAuthError::new("invalid_request", format!("send a whole body of at most {MAX_BODY_BYTES} bytes"))),
    }
}

pub(crate) fn reply(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> HttpReply {
    let mut reply = Response::new(Full::new(body.into()).boxed());
    *reply.status_mut() = status;
    with_header(with_header(reply, CONTENT_TYPE, content_type), CACHE_CONTROL, "no-store")
}

pub fn json_reply(status: StatusCode, value: &Value) -> HttpReply {
    reply(status, "application/json", value.to_string())
}

pub(crate) fn redirect(to: &Url) -> HttpReply {
    with_header(reply(StatusCode::FOUND, "text/plain", ""), LOCATION, to.as_str())
}

pub(crate) fn with_header(mut reply: HttpReply, name: HeaderName, value: &str) -> HttpReply {
    if let Ok(value) = HeaderValue::from_str(value) {
        reply.headers_mut().append(name, value);
    }
    reply
}
