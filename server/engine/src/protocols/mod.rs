//! What a request block does on the network. A protocol is one file or folder, and one line in [`PROTOCOLS`].
//!
//! Each starts as an HTTP request, so all share its variables, auth, TLS, proxies and limits.

mod events;
mod fault;
mod graphql;
mod grpc;
mod mcp;
mod rest;
mod sse;
mod websocket;

pub(crate) use events::EventIndex;
pub(crate) use fault::{Fault, judge};
pub(crate) use graphql::quoting::Within;
pub(crate) use mcp::Sessions;

use crate::auth::{Scheme, Step};
use crate::http::{Failure, Live, Wire};
use crate::request::Request;
use crate::{Plan, Response, Scope};
use serde_json::Value;
use std::fmt::Debug;
use std::sync::Arc;
use url::Url;
use voiden_ls_format::{Code, Node, Problem, Span, Text};
use voiden_ls_project::Section;

/// Sets the plan's body, and gives the call. Nothing if the block is another protocol's.
type Read = fn(&Section, &Node, &mut Plan) -> Option<Arc<dyn Call>>;

const PROTOCOLS: [Read; 5] = [graphql::read, mcp::read, grpc::read, websocket::read, rest::read];

/// A request block as it is written.
pub(crate) trait Call: Debug + Send + Sync {
    /// The result's `protocol`.
    fn protocol(&self, is_secure: bool) -> &'static str;

    /// The URL schemes that it takes. The first is for a URL without one.
    fn schemes(&self) -> &'static [&'static str] {
        &["http", "https"]
    }

    /// What it fills in besides the plan's own texts.
    fn templates(&self) -> Vec<&Text> {
        Vec::new()
    }

    /// The body that a script sees and may replace, where that is more than the plan's.
    fn whole_body(&self, _plan: &Plan) -> Option<Text> {
        None
    }

    /// Turns the request that the plan alone gives into the protocol's. It reads and sends nothing.
    fn shape(&self, request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem>;

    fn perform<'a>(&'a self, link: Link<'a>) -> Step<'a, Response>;
}

pub(crate) struct Shaping<'a, 'scope> {
    pub(crate) plan: &'a Plan,
    pub(crate) scope: &'a mut Scope<'scope>,
    /// As it is written. The request's own is `http` or `https`.
    pub(crate) url_scheme: &'a str,
    /// [`Call::templates`], filled in.
    pub(crate) texts: Vec<String>,
}

/// A built request, and its way to the network.
pub(crate) struct Link<'a> {
    pub(crate) wire: Wire<'a>,
    /// It is left as it went out, for the report.
    pub(crate) request: &'a mut Request,
    pub(crate) scheme: Option<&'a mut Box<dyn Scheme>>,
    /// The URL, where failures are shown.
    pub(crate) place: Span,
}

impl Link<'_> {
    async fn open(&mut self) -> Result<(Response, Option<Live>), Problem> {
        self.wire.open(self.request, self.scheme.as_deref_mut(), self.place).await
    }

    /// Sends another request of the same conversation.
    async fn open_other(&mut self, request: &mut Request) -> Result<(Response, Option<Live>), Problem> {
        self.wire.open(request, self.scheme.as_deref_mut(), self.place).await
    }

    /// Fails the section, and still lets it show what has arrived.
    fn fail(&mut self, failure: Failure) {
        self.wire.warnings.push(failure.at(self.place));
    }
}

/// A section's call; plain HTTP until another is read.
#[derive(Clone, Debug)]
pub(crate) struct Chosen(Arc<dyn Call>);

impl Default for Chosen {
    fn default() -> Self {
        Self(Arc::new(rest::Rest))
    }
}

impl std::ops::Deref for Chosen {
    type Target = dyn Call;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Chosen {
    pub(crate) fn read(section: &Section, plan: &mut Plan) -> Self {
        // An inherited file has no request, and its body still has to be checked.
        let block = section.request().or_else(|| section.nodes().next());
        let call = block.and_then(|block| PROTOCOLS.iter().find_map(|read| read(section, block, plan)));
        call.map(Self).unwrap_or_default()
    }

    pub(crate) fn is_rest(&self) -> bool {
        self.protocol(false) == rest::NAME
    }

    /// With the protocol's own scheme, where it has one.
    pub(crate) fn shown_url(&self, url: &Url) -> String {
        let protocol = self.protocol(url.scheme() == "https");
        let scheme = if self.schemes().contains(&protocol) { protocol } else { url.scheme() };
        format!("{scheme}{}", &url.as_str()[url.scheme().len()..])
    }
}

/// `WS`, `WSS`, `GRPC` or `GRPCS`, in lower case. A scheme in the URL counts first.
fn socket_kind(block: &Node, plan: &Plan) -> String {
    let is_kind = |word: &String| ["ws", "wss", "grpc", "grpcs"].contains(&word.as_str());
    let in_url = plan.url.value.split_once("://").map(|(scheme, _)| scheme.to_owned());
    let in_attr = block.child("smethod").and_then(|it| it.attr("method")).map(|it| it.value);
    let words = in_url.into_iter().chain([plan.method.value.clone()]).chain(in_attr);
    let fallback = if block.child("proto").is_some() { "grpc" } else { "ws" };
    words.map(|word| word.trim().to_ascii_lowercase()).find(is_kind).unwrap_or_else(|| fallback.to_owned())
}

/// Warns where the block asks for TLS, and its URL, which decides, does not.
fn lost_encryption(block: &Node, kind: &str) -> Option<Problem> {
    let method = block.child("smethod")?;
    let written = Some(method.plain_text()).filter(|it| !it.is_empty()).or_else(|| method.attr("method"))?;
    written.value.eq_ignore_ascii_case(&format!("{kind}s")).then(|| {
        let message =
            format!("`{}` has no effect: the URL starts with `{kind}://`, so nothing is encrypted", written.value);
        Problem::warning(Code::IgnoredContent, written.span, message)
            .with_help(format!("start the URL with `{kind}s://`, or write `{}` here", kind.to_uppercase()))
    })
}

/// The plan's body, once it is filled in. Without one it is an empty object.
fn json_body(request: &Request, plan: &Plan, name: &str) -> Result<Value, Problem> {
    let text = request.payload.summary.as_deref().filter(|text| !text.trim().is_empty());
    serde_json::from_str(text.unwrap_or("{}")).map_err(|error| {
        Problem::error(Code::InvalidJson, body_span(plan), format!("{name} is not valid JSON: {error}"))
            .with_help("a variable that holds text needs quotes around it")
    })
}

fn json_object(request: &Request, plan: &Plan, name: &str) -> Result<Value, Problem> {
    Some(json_body(request, plan, name)?).filter(Value::is_object).ok_or_else(|| {
        Problem::error(Code::InvalidJson, body_span(plan), format!("{name} is not a JSON object"))
            .with_help("write it as `{\"name\": value}`")
    })
}

fn body_span(plan: &Plan) -> Span {
    plan.body.text().unwrap_or(&plan.url).span
}

fn invalid(span: Span, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidRequest, span, message).with_help(help)
}
