//! Splits a document into sections, each with its linked and inherited blocks and the verdict of the version gate.

use crate::installed::retyped;
use crate::links::{Expander, Item, imported};
use crate::{FileError, Files, Gate, INHERITED_FILE, Project, Sources};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_format::catalog::{self, Role};
use voiden_ls_format::{Block, Code, Document, Node, Problem, Span, Text};

/// Attributes that say nothing about what is sent.
const BOOKKEEPING: [&str; 4] = ["uid", "pluginId", "pluginVersion", "importedFrom"];

#[derive(Debug)]
pub struct Resolved {
    pub sources: Sources,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub label: Option<String>,
    /// The opening line of the first block that the file itself has for this section.
    pub head: Span,
    /// From the separator to the end of the last block. Sections that one link brings in share it.
    pub extent: Span,
    /// Own and linked blocks in document order, then inherited ones.
    pub blocks: Vec<SectionBlock>,
    /// With spans in the range of [`Sources`]. An error stops the section.
    pub problems: Vec<Problem>,
    /// Real files repeat labels and uids. This counts the earlier sections that share both.
    pub twin_number: usize,
    /// The method and URL, where the request is a block of an installed plugin.
    pub plugin_address: Option<(Text, Text)>,
    /// Something here could not be read, and may be the request.
    may_hide_request: bool,
}

#[derive(Clone, Debug)]
pub struct SectionBlock {
    pub node: Arc<Node>,
    /// Linked or inherited, so that a local block overrides it.
    pub is_imported: bool,
}

impl Section {
    /// As in Voiden, another protocol's block takes precedence over an HTTP request.
    pub fn request(&self) -> Option<&Node> {
        self.nodes().filter(|node| node.role() == Some(Role::Request)).min_by_key(|node| is_http(node))
    }

    pub fn request_uid(&self) -> Option<&str> {
        self.request()?.uid()
    }

    /// The label, or else the method and URL as they are written.
    pub fn title(&self) -> String {
        let children = self.request().map(|request| &request.children[..]).unwrap_or_default();
        let words = children.iter().map(|child| child.plain_text().value).filter(|text| !text.is_empty());
        self.label.clone().unwrap_or_else(|| words.collect::<Vec<_>>().join(" "))
    }

    /// A section that only holds prose or shared blocks is skipped. One that is broken has to fail instead.
    pub fn is_runnable(&self) -> bool {
        let is_unfinished = |request| has_no_url(request) && !self.problems.iter().any(Problem::is_error);
        self.may_hide_request || self.request().is_some_and(|request| !is_unfinished(request))
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.blocks.iter().map(|block| &*block.node)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl DoubleEndedIterator<Item = &'a SectionBlock> + Clone {
        self.blocks.iter().filter(move |block| block.node.is(kind))
    }

    /// Changes when what the section sends or checks does, and not with prose, records, uids or stamps.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for block in self.blocks.iter().filter(|block| block.node.role().is_some_and(Role::affects_request)) {
            block.is_imported.hash(&mut hasher);
            block.node.descendants().for_each(|node| hash_node(node, &mut hasher));
        }
        hasher.finish()
    }

    fn push(&mut self, mut item: Item, sources: &Sources, gate: &Gate) {
        self.adopt(&mut item, gate);
        self.may_hide_request |= item.node.as_ref().map_or(item.problems.iter().any(Problem::is_error), |node| {
            let may_be_request =
                || catalog::closest_block_type(&node.kind.value).is_some_and(|it| it.role == Role::Request);
            let holds_request = node.descendants().skip(1).any(|node| node.role() == Some(Role::Request));
            let is_of_plugin = node.attr("pluginId").is_some() && !gate.is_for_desktop(node);
            holds_request || (node.role().is_none() && (is_of_plugin || may_be_request()))
        });
        self.problems.append(&mut item.problems);
        if let Some(node) = item.node.filter(|_| !item.is_separator) {
            self.problems.extend(gate.check(&node));
            if has_no_url(&node) {
                let problem =
                    Problem::warning(Code::InvalidRequest, node.kind.span, "this request has no URL, so it is skipped");
                self.problems.push(problem.with_help("give it a `url` child with the URL as its `content`"));
            }
            let is_imported = !sources.is_own(node.span) || node.attr("importedFrom").is_some();
            self.blocks.push(SectionBlock { node, is_imported });
        }
    }

    /// Gives a block of an installed plugin its role.
    fn adopt(&mut self, item: &mut Item, gate: &Gate) {
        let Some((node, plugin)) = item.node.as_deref().and_then(|node| Some((node, gate.owner_of(node)?))) else {
            return;
        };
        let container = plugin.container_of(node);
        if self.request().is_none_or(is_http) {
            self.plugin_address = container.map(|container| container.method_and_url(node));
        }
        item.problems.retain(|problem| problem.code != Code::UnknownBlock);
        item.node =
            Some(retyped(node, if container.is_some() { &catalog::PLUGIN_REQUEST } else { &catalog::PLUGIN_PART }));
    }

    /// Without any other request, a block of a plugin that builds requests is taken for one.
    fn find_plugin_request(&mut self, gate: &Gate) {
        let builds = |block: &SectionBlock| gate.owner_of(&block.node).is_some_and(|it| it.builds_from_any_block());
        if let Some(index) = self.blocks.iter().position(builds).filter(|_| self.request().is_none()) {
            self.blocks[index].node = retyped(&self.blocks[index].node, &catalog::PLUGIN_REQUEST);
        }
    }

    /// Inheritance is by whole block type: a section that has a type takes nothing of it from above.
    fn inherit(&mut self, inherited: &[Block], sources: &Sources, gate: &Gate) {
        for block in inherited {
            let is_overridden = |node: &Arc<Node>| self.blocks_of(&node.kind.value).any(|own| !defers(&own.node));
            if !block.node.as_ref().is_some_and(is_overridden) {
                let item = Item { node: block.node.clone(), is_separator: false, problems: block.problems.clone() };
                self.push(item, sources, gate);
            }
        }
    }
}

fn is_http(node: &Node) -> bool {
    node.is("request") || node.is("api")
}

fn has_no_url(node: &Node) -> bool {
    is_http(node) && node.child("url").is_none_or(|url| url.plain_text().is_empty())
}

fn hash_node(node: &Node, hasher: &mut DefaultHasher) {
    (&node.kind.value, node.text.as_ref().map(|text| &text.value)).hash(hasher);
    for (key, value) in node.attrs.entries().iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.value.as_str())) {
        (&key.value, value.to_json().to_string()).hash(hasher);
    }
    for row in &node.rows {
        (row.disabled, row.omit_if_unresolved, row.cells.len()).hash(hasher);
        row.cells
            .iter()
            .flat_map(|cell| cell.files.iter().chain([&cell.text]))
            .for_each(|text| text.value.hash(hasher));
    }
}

/// An `auth` block that leaves the choice to a linked or inherited one.
fn defers(node: &Node) -> bool {
    let says_inherit = |auth_type: Text| auth_type.value.eq_ignore_ascii_case("inherit");
    node.is("auth") && node.attr("authType").map_or(node.enabled_rows().next().is_none(), says_inherit)
}

pub fn resolve(path: &Path, document: &Arc<Document>, project: Project, files: &dyn Files, gate: &Gate) -> Resolved {
    let mut expander = Expander::new(Sources::new(project, path.to_owned(), Arc::clone(document)), files);
    let mut sections: Vec<Section> = Vec::new();
    for own_blocks in document.blocks().chunk_by(|_, next| !next.is_separator) {
        let extent = Span::new(own_blocks[0].span.start, own_blocks[own_blocks.len() - 1].span.end);
        for block in own_blocks {
            let mut items = Vec::new();
            expander.expand(block.clone(), &mut items);
            for item in items {
                if item.is_separator || sections.is_empty() {
                    let label = item.node.as_ref().filter(|_| item.is_separator).and_then(|node| node.attr("label"));
                    let head = document.line_at(block.span.start);
                    sections.push(Section { label: label.map(|it| it.value), head, extent, ..Section::default() });
                }
                let last = sections.len() - 1;
                sections[last].push(item, &expander.sources, gate);
            }
        }
    }
    sections.retain(|section| !section.blocks.is_empty() || !section.problems.is_empty());
    sections.iter_mut().for_each(|section| section.find_plugin_request(gate));

    let mut twins: HashMap<_, usize> = HashMap::new();
    for section in &mut sections {
        let count = twins.entry((section.label.clone(), section.request_uid().map(str::to_owned))).or_default();
        section.twin_number = std::mem::replace(count, *count + 1);
    }

    let mut sources = expander.sources;
    let inherited = inherited_blocks(&mut sources, files);
    for section in sections.iter_mut().filter(|section| section.request().is_some()) {
        section.problems.extend(gate.check_lock_file(section.head));
        match &inherited {
            Ok(blocks) => section.inherit(blocks, &sources, gate),
            Err(message) => section.problems.push(Problem::error(Code::UnreadableFile, section.head, message)),
        }
    }
    Resolved { sources, sections }
}

/// The blocks of every `.voiden-inherited.void` above the file that can be handed down, nearest first.
fn inherited_blocks(sources: &mut Sources, files: &dyn Files) -> Result<Vec<Block>, String> {
    let own_path = sources.path().to_owned();
    let folders = sources.project.folders_up_from(own_path.parent().unwrap_or(&own_path));
    let paths: Vec<_> = folders.map(|folder| folder.join(INHERITED_FILE)).filter(|path| *path != own_path).collect();
    let mut blocks = Vec::new();
    for path in paths {
        let document = match files.document(&path) {
            Ok(document) => document,
            Err(FileError::Missing) => continue,
            Err(error) => return Err(format!("the inherited file `{}` {error}", sources.project.name_of(&path))),
        };
        let base = sources.add(path, Arc::clone(&document), None);
        let is_handed_down = |block: &&Block| match &block.node {
            Some(node) => matches!(node.role(), Some(Role::Part) | None) && !defers(node),
            None => true,
        };
        blocks.extend(document.blocks().iter().filter(is_handed_down).map(|block| imported(block, base)));
    }
    Ok(blocks)
}
