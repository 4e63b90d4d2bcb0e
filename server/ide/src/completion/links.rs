//! Other files, and the blocks in them.

use super::{Choice, CompletionKind, Context};
use crate::summary;
use voiden_ls_format::Block;
use voiden_ls_format::catalog::Role;
use voiden_ls_project::Files;
use voiden_ls_workspace::void_files_in;

fn file(path: String) -> Choice {
    Choice { kind: CompletionKind::File, ..Choice::new(path, "") }
}

pub(super) fn void_files(Context { view, .. }: &Context<'_>) -> Vec<Choice> {
    let files = void_files_in(&view.project().root, true).unwrap_or_default();
    let others = files.iter().filter(|path| *path != view.path());
    others.map(|path| file(format!("/{}", view.project().name_of(path)))).collect()
}

/// The blocks of the link's file, listed by what they hold.
pub(super) fn targets(Context { session, view, cursor }: &Context<'_>, is_wanted: fn(Role) -> bool) -> Vec<Choice> {
    let path = cursor.value_of("originalFile").and_then(|it| view.project().locate(it, view.path(), *session).ok());
    let Some(document) = path.and_then(|path| session.document(&path).ok()) else { return Vec::new() };
    let choice = |block: &Block| {
        let node = block.node.as_deref().filter(|node| node.role().is_some_and(is_wanted))?;
        let place = format!("line {}", document.line_number(block.span.start));
        Some(Choice { label: Some(summary::of(node)), ..Choice::new(node.uid()?, place) })
    };
    document.blocks().iter().filter_map(choice).collect()
}

/// What is in the folder that has been typed so far.
pub(super) fn uploads(Context { session, view, cursor }: &Context<'_>) -> Vec<Choice> {
    let typed = &cursor.text()[..cursor.text().rfind('/').map_or(0, |slash| slash + 1)];
    let folder = view.project().root.join(typed.trim_start_matches('/'));
    let names = session.names_in(&folder, |name| !name.starts_with('.')).into_iter();
    names.map(|name| file(format!("{typed}{name}{}", if folder.join(&name).is_dir() { "/" } else { "" }))).collect()
}
