//! What the server asks of the editor, and the ways in which editors differ.

use crate::convert::Converter;
use crate::uri;
use futures_util::future::BoxFuture;
use std::fmt::Display;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::*;
use voiden_ls_format::Encoding;
use voiden_ls_runner::Person;
use voiden_ls_store::{BufferEdit, EditSink};

#[derive(Clone)]
pub(crate) struct Editor {
    pub(crate) peer: Client,
    pub(crate) encoding: Encoding,
    /// Neovim takes version 0 for "do not check", while any later version of its own is above 1.
    ignores_version_zero: bool,
    /// Helix drops a command's result, and gives up on it after 20 seconds.
    pub(crate) waits_for_commands: bool,
    pub(crate) shows_documents: bool,
    /// Helix has no `window/showMessageRequest`.
    pub(crate) can_ask: bool,
    pub(crate) shows_progress: bool,
    pub(crate) shows_lenses: bool,
    pub(crate) takes_snippets: bool,
    /// Neovim applies a completion's further edits only after it has changed the line.
    pub(crate) edits_behind_cursor: bool,
    /// Whether its plugin serves the URIs of short forms itself. Any other editor gets a file.
    pub(crate) has_short_scheme: bool,
    /// Whether its plugin draws responses from data. Any other editor gets a page.
    pub(crate) has_viewer: bool,
    pub(crate) name: String,
    refreshes_lenses: bool,
    refreshes_hints: bool,
    refreshes_tokens: bool,
}

impl Editor {
    pub(crate) fn new(peer: Client, params: &InitializeParams) -> Self {
        let ClientCapabilities { general, text_document, window, workspace, .. } = &params.capabilities;
        let is_named = |name: &str| params.client_info.as_ref().is_some_and(|it| it.name.eq_ignore_ascii_case(name));
        let mut encodings = general.iter().flat_map(|it| it.position_encodings.iter().flatten());
        Self {
            peer,
            encoding: if encodings.any(|it| *it == PositionEncodingKind::UTF8) {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            ignores_version_zero: is_named("neovim"),
            waits_for_commands: !is_named("helix"),
            // Helix supports it without saying so.
            shows_documents: is_named("helix")
                || window.as_ref().and_then(|it| it.show_document.as_ref()).is_some_and(|it| it.support),
            edits_behind_cursor: !is_named("neovim"),
            has_short_scheme: params.initialization_options.as_ref().is_some_and(|it| it["shortFormScheme"] == true),
            has_viewer: params.initialization_options.as_ref().is_some_and(|it| it["responseViewer"] == true),
            name: params.client_info.as_ref().map(|it| it.name.clone()).unwrap_or_default(),
            can_ask: !is_named("helix"),
            shows_progress: window.as_ref().and_then(|it| it.work_done_progress) == Some(true),
            refreshes_lenses: workspace.as_ref().and_then(|it| it.code_lens.as_ref()?.refresh_support) == Some(true),
            refreshes_hints: workspace.as_ref().and_then(|it| it.inlay_hint.as_ref()?.refresh_support) == Some(true),
            refreshes_tokens: workspace.as_ref().and_then(|it| it.semantic_tokens.as_ref()?.refresh_support)
                == Some(true),
            shows_lenses: text_document.as_ref().is_some_and(|it| it.code_lens.is_some()),
            takes_snippets: text_document
                .as_ref()
                .and_then(|it| it.completion.as_ref()?.completion_item.as_ref()?.snippet_support)
                == Some(true),
        }
    }

    pub(crate) fn tell(&self, kind: MessageType, message: impl Display) {
        let (peer, message) = (self.peer.clone(), message.to_string());
        tokio::spawn(async move { peer.show_message(kind, message).await });
    }

    /// The index of the answer that the person picks.
    pub(crate) async fn ask(&self, kind: MessageType, question: String, answers: &[String]) -> Option<usize> {
        let items =
            answers.iter().map(|title| MessageActionItem { title: title.clone(), properties: Default::default() });
        let picked = self.peer.show_message_request(kind, question, Some(items.collect())).await.ok()??;
        answers.iter().position(|title| *title == picked.title)
    }

    /// Has the editor ask again for what it would otherwise only ask for after an edit.
    pub(crate) fn refresh_views(&self) {
        if self.refreshes_lenses {
            let peer = self.peer.clone();
            tokio::spawn(async move { peer.code_lens_refresh().await });
        }
        if self.refreshes_hints {
            let peer = self.peer.clone();
            tokio::spawn(async move { peer.inlay_hint_refresh().await });
        }
        if self.refreshes_tokens {
            let peer = self.peer.clone();
            tokio::spawn(async move { peer.semantic_tokens_refresh().await });
        }
    }

    /// Always a versioned edit: Neovim honours `documentChanges` without advertising it.
    pub(crate) fn edit_sink(&self, uri: Uri) -> EditSink {
        let editor = self.clone();
        Box::new(move |BufferEdit { version, document, edit }| {
            let version = if version == 0 && editor.ignores_version_zero { 1 } else { version };
            let change = TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier::new(uri.clone(), version),
                edits: vec![OneOf::Left(Converter::new(&document, None, editor.encoding).edit(&edit))],
            };
            let edit = WorkspaceEdit {
                document_changes: Some(DocumentChanges::Edits(vec![change])),
                ..WorkspaceEdit::default()
            };
            let peer = editor.peer.clone();
            Box::pin(async move {
                let answer = peer.apply_edit(edit).await.map_err(|error| error.message.into_owned())?;
                if answer.applied {
                    return Ok(());
                }
                Err(answer.failure_reason.unwrap_or_else(|| "it gave no reason".to_owned()))
            })
        })
    }
}

impl Person for Editor {
    fn confirm<'a>(&'a self, question: String, yes: &'a str) -> BoxFuture<'a, bool> {
        Box::pin(async move {
            self.ask(MessageType::WARNING, question, &[yes.to_owned(), "Not now".to_owned()]).await == Some(0)
        })
    }

    fn open_login_page<'a>(&'a self, page: &'a str) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let uri = uri::from_spelling(page);
            let params = ShowDocumentParams { uri, external: Some(true), take_focus: None, selection: None };
            if self.shows_documents && self.peer.show_document(params).await == Ok(true) {
                return;
            }
            self.tell(MessageType::WARNING, format!("Open this page to log in: {page}"));
        })
    }
}
