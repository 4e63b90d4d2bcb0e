//! The one line of JSON that each side sends before the bytes of LSP or MCP. Builds of any age must understand it.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use voiden_ls_mcp::{HttpOptions, SavedSessions};
use voiden_ls_store::Client;

/// Which of the two stdio servers a client wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClientKind {
    Editor,
    Agent,
}

/// A client's first line. The hub reads `request` in a second step, so that it can give way to another build whose
/// request it does not know.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello<R> {
    pub(crate) build: String,
    /// The hard limits of the client's process.
    #[serde(default)]
    pub(crate) limits: Vec<u64>,
    pub(crate) request: R,
}

/// What a client asks for in its hello.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HubRequest {
    Serve(ClientKind, Client),
    /// Starts an MCP server for HTTP, which lasts as long as this connection, and writes its journal to it.
    #[serde(rename = "serve-http")]
    ServeHttp {
        id: String,
        client: Client,
        options: HttpOptions,
        /// The sessions that an earlier hub has left.
        #[serde(default)]
        sessions: SavedSessions,
    },
    /// What follows is one HTTP connection to that server.
    Attach(String),
    /// Asks for the text of a file, if an editor has unsaved edits of it.
    #[serde(rename = "unsaved-text")]
    UnsavedText(PathBuf),
    /// Has the changes from `base` to `text` made in that file.
    #[serde(rename = "merge-text")]
    MergeText {
        path: PathBuf,
        base: String,
        text: String,
    },
    Status,
    Stop,
}

/// The hub's first line.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HubReply {
    Serving {
        build: String,
        instance: Option<String>,
    },
    Refused(String),
    /// The hub is about to exit.
    Leaving,
    Status(HubStatus),
    Unsaved(Result<Option<String>, String>),
    Merged(Result<(), String>),
}

/// What `hub status` shows.
#[derive(Debug, Serialize, Deserialize)]
pub struct HubStatus {
    pub pid: u32,
    pub build: String,
    /// A name that no other hub has had.
    pub instance: Option<String>,
    pub connections: Vec<ConnectedClient>,
}

/// A client that the hub is serving.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConnectedClient {
    pub role: ClientKind,
    pub root: PathBuf,
}

pub(crate) fn line(message: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}
