//! Routes each method to the file that is named after it.

use crate::connection::Connection;
use crate::schedule::{self, BufferText};
use crate::{
    code_action, code_lens, commands, completion, diagnostics, document_link, folding_range, formatting, hover,
    initialize, inlay_hint, navigation, semantic_tokens, settings, short_forms, symbols, text_sync, workspace_folders,
};
use std::sync::{Arc, OnceLock};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_runner::Workspace;
use voiden_ls_store::Client;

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

    /// Answers from the text that the buffer has now, whatever is typed meanwhile.
    async fn read<T: Send + 'static>(
        &self,
        name: &'static str,
        uri: Uri,
        answer: impl FnOnce(&Connection, &Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(text) = BufferText::take(self.connection(), &uri) else { return Ok(None) };
        schedule::read(self.connection(), name, move |connection| answer(connection, &text.snapshot(connection))).await
    }

    fn apply(&self, name: &'static str, notification: impl FnOnce(&Connection)) {
        schedule::notification(self.connection(), name, notification);
    }

    pub(crate) async fn lenses(&self, params: CodeLensParams) -> Result<Option<String>> {
        let uri = params.text_document.uri.clone();
        self.read("textDocument/codeLens", uri, move |it, snapshot| {
            code_lens::answer(it, snapshot, &params.text_document.uri)
        })
        .await
    }

    pub(crate) async fn folds(&self, params: FoldingRangeParams) -> Result<Option<String>> {
        self.read("textDocument/foldingRange", params.text_document.uri, folding_range::answer).await
    }

    pub(crate) async fn hints(&self, params: InlayHintParams) -> Result<Option<String>> {
        let uri = params.text_document.uri.clone();
        self.read("textDocument/inlayHint", uri, move |it, snapshot| inlay_hint::answer(it, snapshot, &params)).await
    }

    pub(crate) async fn tokens(&self, params: SemanticTokensParams) -> Result<Option<String>> {
        self.read("textDocument/semanticTokens/full", params.text_document.uri, semantic_tokens::answer).await
    }

    pub(crate) async fn refuse(&self, error: Error) -> Result<()> {
        Err(error)
    }

    pub(crate) async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.connection().activities.cancel(|activity| activity.token == params.token);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.get() {
            connection.close();
        }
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
        self.apply("workspace/didChangeConfiguration", |it| settings::apply(it, Some(params.settings)));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.apply("workspace/didChangeWatchedFiles", |it| text_sync::did_change_on_disk(it, &params.changes));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.apply("workspace/didChangeWorkspaceFolders", |it| workspace_folders::did_change(it, params.event));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let uri = params.text_document.uri.clone();
        self.apply("textDocument/didOpen", |it| text_sync::did_open(it, params.text_document));
        short_forms::open_by_default(self.connection(), &uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        text_sync::did_change(self.connection(), params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.apply("textDocument/didSave", |_| text_sync::did_save(self.connection(), &params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.apply("textDocument/didClose", |it| text_sync::did_close(it, params.text_document.uri));
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let uri = params.text_document_position_params.text_document.uri.clone();
        self.read("textDocument/hover", uri, move |it, snapshot| {
            hover::answer(it, snapshot, &params.text_document_position_params)
        })
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        self.read("textDocument/codeAction", uri, move |it, snapshot| code_action::answer(it, snapshot, &params)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.read("textDocument/completion", uri, move |it, snapshot| {
            completion::answer(it, snapshot, &params.text_document_position)
        })
        .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.read("textDocument/formatting", params.text_document.uri, formatting::answer).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.read("textDocument/documentSymbol", params.text_document.uri, symbols::in_document).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        schedule::read(self.connection(), "workspace/symbol", move |it| Some(symbols::in_workspace(it, &params.query)))
            .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let uri = params.text_document.uri.clone();
        self.read("textDocument/documentLink", uri, move |it, snapshot| {
            document_link::answer(it, snapshot, &params.text_document.uri)
        })
        .await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let uri = params.text_document_position_params.text_document.uri.clone();
        self.read("textDocument/definition", uri, move |it, snapshot| {
            navigation::definition(it, snapshot, &params.text_document_position_params)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.read("textDocument/references", uri, move |it, snapshot| navigation::references(it, snapshot, &params))
            .await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let uri = params.text_document.uri.clone();
        self.read("textDocument/prepareRename", uri, move |it, snapshot| {
            navigation::prepare_rename(it, snapshot, &params)
        })
        .await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.read("textDocument/rename", uri, move |it, snapshot| Some(navigation::rename(it, snapshot, &params)))
            .await?
            .transpose()
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        commands::execute(Arc::clone(self.connection()), params).await
    }
}
