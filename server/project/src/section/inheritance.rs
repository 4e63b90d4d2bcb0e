//! What each `.voiden-inherited.void` above a file hands down to its sections.

use super::{Section, SectionBlock};
use crate::links::{Item, imported};
use crate::{FileError, Files, Gate, INHERITED_FILE, Sources};
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::inherited::InheritedTable;
use voiden_ls_format::{Block, Document, Kind, Node, Text};

impl Section {
    /// Inheritance is by whole block type: a section that has a type takes nothing of it from above.
    pub(super) fn inherit(&mut self, inherited: &[Block], sources: &Sources, gate: &Gate) {
        let nodes = inherited.iter().filter_map(|block| block.node.clone());
        let scripts: Vec<_> = nodes.filter(|node| node.is(Kind::PreScript) || node.is(Kind::PostScript)).collect();
        let by_file = scripts.chunk_by(|one, other| sources.locate(one.span).path == sources.locate(other.span).path);
        self.inherited_scripts = by_file.map(<[_]>::to_vec).collect();
        for block in inherited {
            let is_overridden = |node: &Arc<Node>| match node.description_path() {
                Some(_) => self.nodes().any(|own| own.description_path().is_some()),
                None => self.nodes().any(|own| own.is_named(&node.type_name.value) && !defers(own)),
            };
            if !block.node.as_ref().is_some_and(is_overridden) {
                self.push(Item { is_separator: false, ..Item::from(block.clone()) }, sources, gate);
            }
        }
    }

    /// The inherited tables that a new table of the same type would hide from this section.
    pub fn tables_to_keep(&self, sources: &Sources, files: &dyn Files) -> Vec<InheritedTable> {
        let is_written_or_linked = |block: &SectionBlock| sources.own_span(block.node.span).is_some();
        let mut tables = sources.inherited_tables(files);
        tables.retain(|table| !self.blocks_of(table.kind()).any(is_written_or_linked));
        tables
    }
}

impl Sources {
    /// The path or URL of the nearest description that the file inherits. Its span is of another file.
    pub fn inherited_description(&self, files: &dyn Files) -> Option<Text> {
        let mut documents = inherited_paths(self).into_iter().filter_map(|path| files.document(&path).ok());
        documents
            .find_map(|document| document.blocks().iter().find_map(|block| block.node.as_ref()?.description_path()))
    }

    /// The nearest table of each type that the file inherits. An inherited file has none, since it hands no link down.
    pub fn inherited_tables(&self, files: &dyn Files) -> Vec<InheritedTable> {
        if self.path().ends_with(INHERITED_FILE) || !self.paths().any(|path| path.ends_with(INHERITED_FILE)) {
            return Vec::new();
        }
        let mut tables: Vec<InheritedTable> = Vec::new();
        for path in inherited_paths(self) {
            let Ok(document) = files.document(&path) else { continue };
            for node in document.blocks().iter().filter_map(|block| block.node.as_ref()) {
                if node.is_pooled_table() && !tables.iter().any(|table| node.is(table.kind())) {
                    let file = format!("/{}", self.project.name_of(&path));
                    tables.push(InheritedTable { file, node: Arc::clone(node), uid: unique_uid(&document, node) });
                }
            }
        }
        tables
    }
}

/// The blocks of every `.voiden-inherited.void` above the file that can be handed down, nearest first.
pub(super) fn inherited_blocks(sources: &mut Sources, files: &dyn Files) -> Result<Vec<Block>, String> {
    let mut blocks = Vec::new();
    for path in inherited_paths(sources) {
        let document = match files.document(&path) {
            Ok(document) => document,
            Err(FileError::Missing) => continue,
            Err(error) => return Err(format!("the inherited file `{}` {error}", sources.project.name_of(&path))),
        };
        let base = sources.add(path, Arc::clone(&document), None);
        let is_handed_down = |block: &&Block| match &block.node {
            Some(node) if node.description_path().is_some() => true,
            Some(node) if !block.may_hide_blocks => matches!(node.role(), Some(Role::Part) | None) && !defers(node),
            _ => true,
        };
        blocks.extend(document.blocks().iter().filter(is_handed_down).map(|block| imported(block, base)));
    }
    Ok(blocks)
}

fn inherited_paths(sources: &Sources) -> Vec<PathBuf> {
    let own_path = sources.path();
    // Such a request may go to any host, which must not get the project's credentials unasked.
    if sources.is_unsaved() {
        return Vec::new();
    }
    let folders = sources.project.folders_up_from(own_path.parent().unwrap_or(own_path));
    folders.map(|folder| folder.join(INHERITED_FILE)).filter(|path| path != own_path).collect()
}

/// A link finds the first node with a uid, so a repeated one names no later block.
fn unique_uid(document: &Document, block: &Node) -> Option<String> {
    let uid = block.uid()?;
    let (_, first) = document.nodes_with_uid(uid).next()?;
    (first.span == block.span).then(|| uid.to_owned())
}

/// An `auth` block that leaves the choice to a linked or inherited one.
fn defers(node: &Node) -> bool {
    let says_inherit = |auth_type: Text| auth_type.value.eq_ignore_ascii_case("inherit");
    node.is(Kind::Auth) && node.attr("authType").map_or(node.enabled_rows().next().is_none(), says_inherit)
}
