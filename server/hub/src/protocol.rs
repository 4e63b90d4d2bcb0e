//! The one line of JSON that each side sends before the bytes of LSP or MCP. Builds of any age must understand it.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use voiden_ls_mcp::HttpOptions;
use voiden_ls_workspace::Client;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Editor,
    Agent,
}

/// The hub reads `request` in a second step, so that it can give way to another build whose request it does not know.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello<R> {
    pub(crate) build: String,
    pub(crate) request: R,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Request {
    Serve(Entry, Client),
    /// Starts an MCP server for HTTP, which lasts as long as this connection.
    #[serde(rename = "serve-http")]
    ServeHttp {
        id: String,
        client: Client,
        options: HttpOptions,
    },
    /// What follows is one HTTP connection to that server.
    Attach(String),
    Status,
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    Serving {
        build: String,
    },
    Refused(String),
    /// The hub is about to exit.
    Leaving,
    Status(Status),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    pub build: String,
    pub connections: Vec<Connected>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connected {
    pub role: Entry,
    pub root: PathBuf,
}

/// The version, and enough about the executable to tell a rebuild from it.
pub(crate) fn build_id() -> String {
    let executable = std::env::current_exe().and_then(std::fs::metadata);
    let modified =
        executable.as_ref().ok().and_then(|it| it.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok());
    format!(
        "{}+{:x}.{:x}",
        env!("CARGO_PKG_VERSION"),
        executable.map_or(0, |it| it.len()),
        modified.unwrap_or_default().as_secs()
    )
}

pub(crate) fn line(message: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}
