//! Other files, and the blocks in them.

use super::{Choice, CompletionKind, Site};
use crate::summary;
use voiden_ls_format::Block;
use voiden_ls_format::catalog::Role;

fn file(path: String) -> Choice {
    Choice { kind: CompletionKind::File, ..Choice::new(path, "") }
}

pub(super) fn void_files(Site { view, .. }: &Site<'_>) -> Vec<Choice> {
    let files = view.context.host().void_files(&view.project().root, true).unwrap_or_default();
    let others = files.iter().filter(|path| *path != view.path());
    others.map(|path| file(format!("/{}", view.project().name_of(path)))).collect()
}

/// The blocks of the link's file, listed by what they hold.
pub(super) fn targets(Site { view, cursor, .. }: &Site<'_>, is_wanted: fn(Role) -> bool) -> Vec<Choice> {
    let path = cursor.value_of("originalFile").and_then(|it| view.project().locate(it, view.path(), view.files()).ok());
    let Some(document) = path.and_then(|path| view.files().document(&path).ok()) else { return Vec::new() };
    let choice = |block: &Block| {
        let node = block.node.as_deref().filter(|node| node.role().is_some_and(is_wanted))?;
        let place = format!("line {}", document.line_number(block.span.start));
        Some(Choice { label: Some(summary::of(node)), ..Choice::new(node.uid()?, place) })
    };
    document.blocks().iter().filter_map(choice).collect()
}

/// What is in the folder that has been typed so far.
pub(super) fn uploads(Site { view, cursor, .. }: &Site<'_>) -> Vec<Choice> {
    let typed = &cursor.text()[..cursor.text().rfind('/').map_or(0, |slash| slash + 1)];
    let folder = view.project().root.join(typed.trim_start_matches('/'));
    let names = view.context.host().names_in(&folder).into_iter().filter(|name| !name.starts_with('.'));
    names.map(|name| file(format!("{typed}{name}"))).collect()
}
