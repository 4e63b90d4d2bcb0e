use crate::connection::Connection;
use crate::editor::Editor;
use crate::uri::file_path;
use crate::{commands, completion, semantic_tokens};
use parking_lot::Mutex;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::*;
use voiden_ls_format::Encoding;
use voiden_ls_runner::{Runner, Workspace};
use voiden_ls_store::{Client, Policy};

pub(crate) fn connect(
    params: &InitializeParams,
    peer: tower_lsp_server::Client,
    workspace: &Arc<Workspace>,
    mut client: Client,
    gone: CancellationToken,
) -> Connection {
    #[expect(deprecated, reason = "clients without workspace folders still send it")]
    let roots = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&params.root_uri);
    let folders: Vec<Uri> = roots.cloned().collect();
    client.other_roots = folders.iter().filter_map(file_path).collect();
    client.root = client.other_roots.first().cloned().unwrap_or(client.root);
    let editor = Editor::new(peer, params);
    let runner = Runner::new(Arc::clone(workspace), Policy::EDITOR, client).with_person(Box::new(editor.clone()));
    Connection {
        session: Arc::clone(&runner.session),
        runner,
        editor,
        buffers: Default::default(),
        short_forms: Default::default(),
        folders: Mutex::new(folders),
        pending: Default::default(),
        queues: Default::default(),
        activities: Default::default(),
        pages: Default::default(),
        descriptions: Default::default(),
        gone,
    }
}

pub(crate) fn result(connection: &Connection) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        position_encoding: Some(match connection.editor.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            _ => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        code_action_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(completion::TRIGGERS.map(str::to_owned).into()),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        semantic_tokens_provider: Some(semantic_tokens::options().into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        execute_command_provider: Some(ExecuteCommandOptions { commands: commands::names(), ..Default::default() }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = ServerInfo { name: "voiden-ls".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
    InitializeResult { capabilities, server_info: Some(server_info), ..Default::default() }
}
