//! Forms in, and JSON or redirects out, as RFC 6749 has them.

use crate::http::Reply;
use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_TYPE, LOCATION};
use http::{HeaderName, HeaderValue, Response, StatusCode};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::io::Write;
use std::time::Duration;
use url::{Url, form_urlencoded};
use voiden_ls_store::StateError;

const MAX_BODY_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Fault {
    pub(super) status: StatusCode,
    pub(super) code: &'static str,
    pub(super) description: String,
}

pub(super) struct Form(pub(super) IndexMap<String, String>);

impl Fault {
    pub(super) fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: description.into() }
    }

    /// The cause may name paths and hosts, so only the operator gets it.
    pub(super) fn unavailable(cause: impl std::fmt::Display) -> Self {
        let _ = writeln!(std::io::stderr(), "warning: access cannot be checked: {cause}");
        Self { status: StatusCode::SERVICE_UNAVAILABLE, ..Self::new("temporarily_unavailable", "see the server's log") }
    }

    pub(super) fn into_reply(self) -> Reply {
        json_reply(self.status, &json!({ "error": self.code, "error_description": self.description }))
    }
}

impl From<StateError> for Fault {
    fn from(error: StateError) -> Self {
        Self::unavailable(error)
    }
}

impl Form {
    pub(super) fn parse(text: &[u8]) -> Result<Self, Fault> {
        let mut fields = IndexMap::new();
        for (name, value) in form_urlencoded::parse(text) {
            if fields.insert(name.to_string(), value.into_owned()).is_some() {
                return Err(Fault::new("invalid_request", format!("`{name}` is given twice")));
            }
        }
        Ok(Self(fields))
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn require(&self, name: &str) -> Result<&str, Fault> {
        self.get(name).ok_or_else(|| Fault::new("invalid_request", format!("`{name}` is missing")))
    }
}

pub(super) async fn read_body(body: Incoming) -> Result<Bytes, Fault> {
    let read = tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await;
    let collected = read.ok().and_then(Result::ok).map(http_body_util::Collected::to_bytes);
    collected
        .ok_or_else(|| Fault::new("invalid_request", format!("send a whole body of at most {MAX_BODY_BYTES} bytes")))
}

pub(super) fn reply(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()).boxed());
    *reply.status_mut() = status;
    with_header(with_header(reply, CONTENT_TYPE, content_type), CACHE_CONTROL, "no-store")
}

pub(in crate::http) fn json_reply(status: StatusCode, value: &Value) -> Reply {
    reply(status, "application/json", value.to_string())
}

pub(super) fn redirect(to: &Url) -> Reply {
    with_header(reply(StatusCode::FOUND, "text/plain", ""), LOCATION, to.as_str())
}

pub(super) fn with_header(mut reply: Reply, name: HeaderName, value: &str) -> Reply {
    reply.headers_mut().extend(HeaderValue::from_str(value).map(|value| (name, value)));
    reply
}
