//! What a request block does on the network. A protocol is one file or folder, and an arm in [`shape`] and [`perform`].
//!
//! Each starts as an HTTP request, so all share its variables, auth, TLS, proxies and limits.

mod events;
mod graphql;
mod grpc;
mod mcp;
mod rest;
mod sse;
mod websocket;

pub(crate) use mcp::Sessions;

use crate::failure::Failure;
use crate::http::{Fallible, Live, Scheme, Wire};
use serde_json::Value;
use voiden_ls_format::{Code, Problem, Span};
use voiden_ls_model::plan::protocol::Protocol;
use voiden_ls_model::{Interpolator, Plan, Request, Response};

/// Turns the request that the plan alone gives into the protocol's. It reads and sends nothing.
pub(crate) fn shape(request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem> {
    match &shaping.plan.protocol {
        Protocol::Http => rest::shape(request),
        Protocol::GraphQl(call) => graphql::shape(call, request, shaping)?,
        Protocol::WebSocket(socket) => websocket::shape(socket, request, shaping),
        Protocol::Grpc(_) => grpc::shape(request, shaping)?,
        Protocol::Mcp(call) => mcp::shape(call, request, shaping)?,
    }
    Ok(())
}

/// Sends a request that has been shaped. The future is boxed, so that a plain request does not pay for the largest.
pub(crate) fn perform<'a>(protocol: &'a Protocol, mut link: Link<'a>) -> Fallible<'a, Response> {
    match protocol {
        Protocol::Http => Box::pin(async move { rest::send(&mut link).await }),
        Protocol::GraphQl(_) => Box::pin(graphql::perform(link)),
        Protocol::WebSocket(_) => Box::pin(websocket::perform(link)),
        Protocol::Grpc(call) => Box::pin(grpc::perform(call, link)),
        Protocol::Mcp(call) => Box::pin(mcp::perform(call, link)),
    }
}

/// What a protocol may consult while it shapes a request.
pub(crate) struct Shaping<'a, 'run> {
    pub(crate) plan: &'a Plan,
    pub(crate) interpolator: &'a mut Interpolator<'run>,
    /// The scheme of the URL as it is written. The request's own is `http` or `https`.
    pub(crate) url_scheme: &'a str,
    /// The texts of [`Protocol::templates`], filled in.
    pub(crate) texts: Vec<String>,
}

/// A built request, and its way to the network.
pub(crate) struct Link<'a> {
    pub(crate) wire: Wire<'a>,
    pub(crate) mcp_sessions: &'a Sessions,
    /// The request to send. It is left as it went out, for the report.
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

/// The plan's body, once it is filled in. Without one it is an empty object.
fn json_body(request: &Request, plan: &Plan, name: &str) -> Result<Value, Problem> {
    let text = request.payload.summary.as_deref().filter(|text| !text.trim().is_empty());
    serde_json::from_str(text.unwrap_or("{}")).map_err(|error| {
        Problem::error(Code::InvalidJson, plan.body_span(), format!("{name} is not valid JSON: {error}"))
            .with_help("a variable that holds text needs quotes around it")
    })
}

fn json_object(request: &Request, plan: &Plan, name: &str) -> Result<Value, Problem> {
    Some(json_body(request, plan, name)?).filter(Value::is_object).ok_or_else(|| {
        Problem::error(Code::InvalidJson, plan.body_span(), format!("{name} is not a JSON object"))
            .with_help("write it as `{\"name\": value}`")
    })
}
