use crate::connection::Connection;
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::{Completion, CompletionKind, MAX_VARIABLES, Piece, Snippet};

pub(crate) const TRIGGERS: [&str; 7] = ["{", ".", "\"", "[", "/", " ", "@"];

pub(crate) fn answer(
    connection: &Connection,
    snapshot: &Snapshot,
    cursor: &TextDocumentPositionParams,
) -> Option<CompletionResponse> {
    let source = connection.converter(&snapshot.document);
    let converter = source.shown();
    let offset = converter.offset(cursor.position);
    let convert = |(rank, completion): (usize, Completion)| {
        let Completion { label, kind, detail, span, insertion, lead, mut other_edits } = completion;
        if !connection.editor.edits_behind_cursor && other_edits.iter().any(|edit| edit.span.start > offset) {
            other_edits.clear();
        }
        // Neovim cuts a plain text at its first blank.
        let has_blank = insertion.text().contains(char::is_whitespace);
        let is_snippet = connection.editor.takes_snippets
            && (has_blank || insertion.0.iter().any(|it| matches!(it, Piece::Placeholder(_))));
        let text = if is_snippet { snippet_syntax(&insertion) } else { insertion.text() };
        CompletionItem {
            kind: Some(match kind {
                CompletionKind::Snippet => CompletionItemKind::SNIPPET,
                CompletionKind::Variable => CompletionItemKind::VARIABLE,
                CompletionKind::Function => CompletionItemKind::FUNCTION,
                CompletionKind::Field => CompletionItemKind::FIELD,
                CompletionKind::File => CompletionItemKind::FILE,
                CompletionKind::Value => CompletionItemKind::VALUE,
            }),
            detail: Some(detail).filter(|it| !it.is_empty()),
            sort_text: Some(format!("{rank:04}")),
            filter_text: Some(lead + &label),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(converter.range(span), text).into()),
            additional_text_edits: (!other_edits.is_empty())
                .then(|| other_edits.iter().map(|it| converter.edit(it)).collect()),
            label,
            ..CompletionItem::default()
        }
    };
    let completions = match &source.form {
        Some(form) => voiden_ls_ide::short_completions(snapshot, form, offset),
        None => voiden_ls_ide::completions(snapshot, offset),
    };
    let is_incomplete = completions.len() >= MAX_VARIABLES;
    let items = completions.into_iter().enumerate().map(convert).collect();
    Some(if is_incomplete { CompletionList { is_incomplete, items }.into() } else { CompletionResponse::Array(items) })
}

fn snippet_syntax(snippet: &Snippet) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$");
    let mut stop = 0;
    let pieces = snippet.0.iter().map(|piece| match piece {
        Piece::Fixed(text) => escaped(text),
        Piece::Placeholder(default) => {
            stop += 1;
            if default.is_empty() {
                format!("${{{stop}}}")
            } else {
                format!("${{{stop}:{}}}", escaped(default).replace('}', "\\}"))
            }
        }
    });
    pieces.collect::<String>() + "$0"
}
