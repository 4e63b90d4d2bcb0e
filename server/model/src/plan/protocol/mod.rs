//! Which protocol a request block speaks, and what it says beyond the plan's URL, rows and body.

mod graphql;
mod graphql_document;
mod mcp;
mod socket;

pub use graphql::GraphQl;
pub use graphql_document::{Operation, operations, syntax_error};
pub use mcp::{CAPABILITIES, Capability, Mcp};
pub use socket::{Grpc, WebSocket};

use super::{Body, Plan};
use url::Url;
use voiden_ls_format::Kind;
use voiden_ls_format::Text;
use voiden_ls_project::Section;

/// The protocol of a request. Each starts as an HTTP request, so all share its variables, auth, TLS and limits.
#[derive(Clone, Debug, Default)]
pub enum Protocol {
    #[default]
    Http,
    GraphQl(GraphQl),
    WebSocket(WebSocket),
    Grpc(Grpc),
    Mcp(Mcp),
}

impl Protocol {
    /// Reads the protocol, and sets the plan's body by its rules.
    pub(super) fn read(section: &Section, plan: &mut Plan) -> Self {
        // An inherited file has no request, and its body still has to be checked.
        let Some(block) = section.request().or_else(|| section.nodes().next()) else { return Self::Http };
        match block.kind {
            Kind::GraphQl => Self::GraphQl(GraphQl::read(section, block, plan)),
            Kind::Mcp => Self::Mcp(Mcp::read(section, block, plan)),
            Kind::Socket => socket::read(section, block, plan),
            _ => {
                plan.body = Body::choose(section, &plan.headers, &mut plan.problems);
                Self::Http
            }
        }
    }

    pub fn is_http(&self) -> bool {
        matches!(self, Self::Http)
    }

    /// The `protocol` of a result.
    pub fn name(&self, is_secure: bool) -> &'static str {
        match self {
            Self::Http => "rest",
            Self::GraphQl(_) => "graphql",
            Self::WebSocket(_) if is_secure => "wss",
            Self::WebSocket(_) => "ws",
            Self::Grpc(_) if is_secure => "grpcs",
            Self::Grpc(_) => "grpc",
            Self::Mcp(_) => "mcp",
        }
    }

    /// The URL schemes that it takes. The first is for a URL without one.
    pub fn schemes(&self) -> &'static [&'static str] {
        match self {
            Self::Http | Self::Mcp(_) => &["http", "https"],
            Self::GraphQl(_) => &["http", "https", "ws", "wss"],
            Self::WebSocket(socket) if socket.is_secure => &["wss", "ws", "https", "http"],
            Self::WebSocket(_) => &["ws", "wss", "http", "https"],
            Self::Grpc(call) if call.is_secure => &["grpcs", "grpc", "https", "http"],
            Self::Grpc(_) => &["grpc", "grpcs", "http", "https"],
        }
    }

    /// The texts that it fills in besides the plan's own.
    pub fn templates(&self) -> Vec<&Text> {
        match self {
            Self::Http | Self::Grpc(_) => Vec::new(),
            Self::GraphQl(call) => [&call.query].into_iter().chain(&call.operation_name).collect(),
            Self::WebSocket(socket) => socket.later_frames.iter().filter_map(Body::text).collect(),
            Self::Mcp(call) => call.target.iter().collect(),
        }
    }

    /// The body that a script sees and may replace, where that is more than the plan's.
    pub fn whole_body(&self, plan: &Plan) -> Option<Text> {
        match self {
            Self::GraphQl(call) => Some(call.whole_body(plan)),
            Self::Http | Self::WebSocket(_) | Self::Grpc(_) | Self::Mcp(_) => None,
        }
    }

    /// The URL with the protocol's own scheme, where it has one.
    pub fn shown_url(&self, url: &Url) -> String {
        let name = self.name(url.scheme() == "https");
        let scheme = if self.schemes().contains(&name) { name } else { url.scheme() };
        format!("{scheme}{}", &url.as_str()[url.scheme().len()..])
    }
}
