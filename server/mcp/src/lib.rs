//! The MCP server. Each tool is one file, and a thin layer over the workspace.

mod budget;
mod guides;
mod http;
mod lines;
mod messages;
mod published;
mod server;
mod tools;
mod transport;

pub use http::journal::{Journal, JournalEntry, SavedSessions};
pub use http::{HttpOptions, HttpServer};
pub use published::{Listing, serve_published};

use futures_util::future::BoxFuture;
use published::Published;
use rmcp::ServiceExt;
use server::Server;
use std::io::{self, Write};
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use voiden_ls_runner::{Runner, Workspace};
use voiden_ls_store::{Client, Policy};

/// Serves one agent until it leaves. All is boxed, so that the server is compiled once, in this crate.
pub fn serve(
    input: Box<dyn AsyncRead + Send + Unpin>,
    output: Box<dyn AsyncWrite + Send + Unpin>,
    workspace: Arc<Workspace>,
    client: Client,
) -> BoxFuture<'static, ()> {
    Box::pin(serve_agent(input, output, workspace, client))
}

async fn serve_agent(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
    workspace: Arc<Workspace>,
    client: Client,
) {
    let published = published::publisher_for(&workspace, &client).map(|it| Published::new(it, Listing::WithFixedTools));
    let server = Server { runner: Arc::new(Runner::new(workspace, Policy::AGENT, client)), handles: None, published };
    match server.serve(transport::answering_everything(input, output)).await {
        Ok(service) => drop(service.waiting().await),
        Err(error) => drop(writeln!(io::stderr(), "voiden-ls: an MCP client left without a session: {error}")),
    }
}
