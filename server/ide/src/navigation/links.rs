//! The files that a document names.

use super::Target;
use std::path::PathBuf;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Node, Span, Text};
use voiden_ls_project::Files;
use voiden_ls_workspace::{Session, View};

/// Links, uploads and mentions whose file is there.
pub fn file_links(session: &Session, view: &View) -> Vec<(Span, PathBuf)> {
    let nodes = || view.document().blocks().iter().filter_map(|block| block.node.as_deref());
    let links = nodes().flat_map(Node::descendants).filter_map(|node| node.attr("originalFile"));
    let in_cells = nodes().flat_map(Node::table_rows).flat_map(|row| &row.cells).flat_map(|cell| cell.files.clone());
    let mentions = view.document().file_mentions().iter().cloned();
    let locate = |written: Text| {
        view.project().locate_upload(&written.value, view.path(), session).ok().map(|path| (written.span, path))
    };
    let mut found: Vec<_> =
        links.chain(nodes().flat_map(Node::file_paths)).chain(in_cells).chain(mentions).filter_map(locate).collect();
    found.sort();
    found.dedup();
    found
}

/// The block or section that the link at `offset` stands for, or else the top of its file.
pub(super) fn target_at(session: &Session, view: &View, offset: usize) -> Option<Target> {
    let nodes = view.document().block_at(offset)?.node.as_ref()?.descendants();
    let link = nodes.filter(|node| node.role() == Some(Role::Link)).find(|node| node.span.touches(offset))?;
    let path = view.project().locate(&link.attr("originalFile")?.value, view.path(), session).ok()?;
    let document = session.document(&path).ok()?;
    let uid = link.attr("blockUid").or_else(|| link.attr("sectionUid"));
    let mut candidates = document.blocks().iter().filter_map(|block| block.node.as_deref()).flat_map(Node::descendants);
    let node = uid.and_then(|uid| candidates.find(|it| it.uid() == Some(&uid.value) && it.role() != Some(Role::Link)));
    let span = node.map(|node| node.kind.span).unwrap_or_default();
    drop(candidates);
    Some(Target { path, document, span })
}
