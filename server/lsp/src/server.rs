//! Routes each method to the file that is named after it.

use crate::connection::Connection;
use crate::{code_action, code_lens, commands, diagnostics, hover, initialize, settings, text_sync};
use std::sync::{Arc, OnceLock};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;
use voiden_ls_workspace::{Client, Workspace};

pub(crate) struct Server {
    peer: tower_lsp_server::Client,
    workspace: Arc<Workspace>,
    client: Client,
    gone: CancellationToken,
    connection: OnceLock<Arc<Connection>>,
}

impl Server {
    pub(crate) fn new(
        peer: tower_lsp_server::Client,
        workspace: Arc<Workspace>,
        client: Client,
        gone: CancellationToken,
    ) -> Self {
        Self { peer, workspace, client, gone, connection: OnceLock::new() }
    }

    fn connection(&self) -> &Arc<Connection> {
        self.connection.get().expect("the library passes nothing on before `initialize`")
    }

    pub(crate) async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.connection().activities.cancel(|activity| activity.token == params.token);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.connection.get().into_iter().for_each(|connection| connection.close());
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let connection = self.connection.get_or_init(|| {
            Arc::new(initialize::connect(
                &params,
                self.peer.clone(),
                &self.workspace,
                self.client.clone(),
                self.gone.clone(),
            ))
        });
        settings::apply(connection, params.initialization_options);
        tokio::spawn(diagnostics::keep_current(Arc::clone(connection)));
        Ok(initialize::result(connection))
    }

    async fn shutdown(&self) -> Result<()> {
        self.connection().close();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        settings::apply(self.connection(), Some(params.settings));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.connection().refresh_all();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        text_sync::did_open(self.connection(), params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        text_sync::did_change(self.connection(), params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        text_sync::did_save(self.connection(), &params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        text_sync::did_close(self.connection(), params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        Ok(hover::answer(self.connection(), &params.text_document_position_params))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(code_lens::answer(self.connection(), &params.text_document.uri))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(code_action::answer(self.connection(), &params))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        commands::execute(Arc::clone(self.connection()), params).await
    }
}
