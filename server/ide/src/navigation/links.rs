//! The files that a document names.

use super::Target;
use std::path::PathBuf;
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Shift, Span, Text};

/// A path in the text, and the file that it leads to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileLink {
    pub span: Span,
    pub target: PathBuf,
}

impl Shift for FileLink {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
    }
}

/// Links, uploads and mentions whose file is there.
pub fn file_links(snapshot: &Snapshot) -> Vec<FileLink> {
    let context = &snapshot.context;
    snapshot.collect(|chunk| {
        let mut paths = chunk.chunk.file_mentions().to_vec();
        for node in chunk.chunk.blocks().iter().filter_map(|block| block.node.as_deref()) {
            paths.extend(node.descendants().filter_map(|node| node.attr("originalFile")));
            paths.extend(node.file_paths().chain(node.description_path()));
            paths.extend(node.table_rows().flat_map(|row| &row.cells).flat_map(|cell| cell.files.clone()));
        }
        let mut links = Vec::new();
        for Text { value, span } in paths {
            let target = context.project.locate_upload(&value, snapshot.path(), context.files());
            links.extend(target.map(|target| FileLink { span, target }));
        }
        links.sort();
        links.dedup();
        links
    })
}

/// The block or section that the link at `offset` stands for, or else the top of its file.
pub(super) fn target_at(view: &View, offset: usize) -> Option<Target> {
    let nodes = view.document().block_at(offset)?.node.as_ref()?.descendants();
    let link = nodes.filter(|node| node.role() == Some(Role::Link)).find(|node| node.span.touches(offset))?;
    let path = view.project().locate(&link.attr("originalFile")?.value, view.path(), view.files()).ok()?;
    let document = view.files().document(&path).ok()?;
    let uid = link.attr("blockUid").or_else(|| link.attr("sectionUid"));
    let find = |uid: Text| {
        let mut nodes = document.nodes_with_uid(&uid.value).map(|(_, node)| node);
        nodes.find(|node| node.role() != Some(Role::Link)).map(|node| node.type_name.span)
    };
    let span = uid.and_then(find).unwrap_or_default();
    Some(Target { path, document, span })
}
