//! An editor and an agent each start a process of their own, yet must share one store. So each of those processes is a
//! relay: it connects to the user's hub, starting it if need be, says hello, and then passes messages on.

mod control;
mod http;
mod launch;
mod link;
mod lock;
mod log;
mod platform;
mod protocol;
mod relay;
mod server;
mod watchdog;
mod writing;

pub use control::{status, stop};
pub use http::{accept_all, relay_http, standalone_http};
pub use launch::launch;
pub use link::RelayError;
pub use log::path as log_path;
pub use protocol::{ClientKind, ConnectedClient, HubStatus};
pub use relay::relay;
pub use server::{IDLE_TIMEOUT, run};
pub use voiden_ls_mcp::HttpOptions;
pub use writing::RunningHub;

use std::io;
use std::sync::Arc;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use voiden_ls_runner::Workspace;
use voiden_ls_store::{Client, StateDir, real_path};

/// Serves this process's own stdio, sharing nothing in memory with any other.
pub fn standalone(kind: ClientKind, client: Client, state: StateDir) -> io::Result<()> {
    let (runtime, workspace) = (runtime()?, Workspace::new(state));
    // A state folder that cannot take the mark is often the very reason for serving alone.
    let _mark =
        matches!(kind, ClientKind::Editor).then(|| workspace.store.state.mark_unshared(&real_path(&client.root)));
    runtime.block_on(async {
        let (mut input, mut output) = (BufReader::new(tokio::io::stdin()), tokio::io::stdout());
        if let (ClientKind::Editor, Some(reason)) = (kind, &client.settings.unshared) {
            // LSP allows a message once `initialize` has been sent.
            input.fill_buf().await?;
            let message = format!("Agents do not see this editor's unsaved text or its runs: {reason}.");
            output.write_all(&relay::warning(&message)).await?;
            output.flush().await?;
        }
        serve(kind, Box::new(input), Box::new(output), Arc::clone(&workspace), client).await;
        io::Result::Ok(())
    })?;
    runtime.block_on(workspace.close());
    // A read of stdin cannot be cancelled, so it must not be waited for.
    runtime.shutdown_background();
    Ok(())
}

pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    // A main thread has as much, and parsers recurse. Only the pages that are touched take memory.
    const STACK_BYTES: usize = 8 << 20;
    tokio::runtime::Builder::new_multi_thread().worker_threads(4).thread_stack_size(STACK_BYTES).enable_all().build()
}

async fn serve(
    kind: ClientKind,
    input: Box<dyn AsyncRead + Send + Unpin>,
    output: Box<dyn AsyncWrite + Send + Unpin>,
    workspace: Arc<Workspace>,
    client: Client,
) {
    match kind {
        ClientKind::Editor => voiden_ls_lsp::serve(input, output, workspace, client).await,
        ClientKind::Agent => voiden_ls_mcp::serve(input, output, workspace, client).await,
    }
}
