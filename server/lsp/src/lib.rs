//! The language server. It converts between LSP and byte offsets, and holds no logic of its own.
//!
//! Handlers overtake each other at any `.await`, so the ones that change a buffer have none. See [`schedule`].

mod code_action;
mod code_lens;
mod commands;
mod completion;
mod connection;
mod convert;
mod descriptions;
mod diagnostics;
mod document_link;
mod editor;
mod file_uri;
mod folding_range;
mod formatting;
mod framing;
mod hover;
mod incoming;
mod initialize;
mod inlay_hint;
mod locator;
mod navigation;
mod outgoing;
mod schedule;
mod semantic_tokens;
mod server;
mod settings;
mod short_forms;
mod symbols;
mod text_sync;
mod uri;
mod workspace_folders;

use futures_util::future::BoxFuture;
use server::Server;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::LspService;
use voiden_ls_runner::Workspace;
use voiden_ls_store::Client;

/// Serves one editor until it leaves. All is boxed, so that the server is compiled once, in this crate.
pub fn serve(
    input: Box<dyn AsyncRead + Send + Unpin>,
    output: Box<dyn AsyncWrite + Send + Unpin>,
    workspace: Arc<Workspace>,
    client: Client,
) -> BoxFuture<'static, ()> {
    Box::pin(serve_editor(input, output, workspace, client))
}

async fn serve_editor(
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite,
    workspace: Arc<Workspace>,
    client: Client,
) {
    let gone = CancellationToken::new();
    let _on_any_exit = gone.clone().drop_guard();
    let (service, socket) = LspService::build(|peer| Server::new(peer, workspace, client, gone.clone()))
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
        .custom_method(incoming::LENSES, Server::lenses)
        .custom_method(incoming::FOLDS, Server::folds)
        .custom_method(incoming::HINTS, Server::hints)
        .custom_method(incoming::TOKENS, Server::tokens)
        .custom_method(incoming::REFUSAL, Server::refuse)
        .finish();

    // The library waits for running commands after its input ends, so watch for that end here and cancel them.
    let (mut pipe, piped_input) = tokio::io::duplex(64 << 10);
    let forward = async {
        let _ = incoming::forward(input, &mut pipe).await;
        drop(pipe);
        gone.cancel();
        std::future::pending::<()>().await;
    };
    let (piped_output, replies) = tokio::io::duplex(64 << 10);
    // With the default of four, commands that wait for a `didChange` would keep it from being handled.
    let server = tower_lsp_server::Server::new(piped_input, piped_output, socket).concurrency_level(usize::MAX);
    tokio::select! {
        _ = async { tokio::join!(server.serve(service), outgoing::forward(replies, output)) } => {}
        () = forward => {}
    }
}
