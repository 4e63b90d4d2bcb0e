//! Splits a document into sections, each with its linked and inherited blocks and the verdict of the version gate.

mod inheritance;

use crate::installed::retyped;
use crate::links::{Expander, Item};
use crate::{Files, Gate, LinkTally, Sources};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use voiden_ls_format::catalog::{self, Role};
use voiden_ls_format::{Chunk, Code, Kind, Node, Problem, Row, Span, Text, verification};

/// Attributes that say nothing about what is sent.
const BOOKKEEPING: [&str; 4] = ["uid", "pluginId", "pluginVersion", "importedFrom"];

/// The sections of some chunks of a document, with the files that they take blocks from.
#[derive(Debug)]
pub struct Resolved {
    pub sources: Sources,
    pub sections: Vec<Section>,
    pub links: LinkTally,
}

/// One request with all of its blocks: its own, those that it links to, and those that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub label: Option<String>,
    /// The opening line of the first block that the file itself has for this section.
    pub head: Span,
    /// From the separator to the end of the last block. Sections that one link brings in share it.
    pub extent: Span,
    /// Own and linked blocks in document order, then inherited ones.
    pub blocks: Vec<SectionBlock>,
    /// The script blocks of each inherited file, nearest first, whether or not the section's own hide them.
    pub inherited_scripts: Vec<Vec<Arc<Node>>>,
    /// With spans in the range of [`Sources`]. An error stops the section.
    pub problems: Vec<Problem>,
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

    pub fn blocks_of(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &SectionBlock> + Clone {
        self.blocks.iter().filter(move |block| block.node.is(kind))
    }

    /// Changes when what the section sends or checks does, and not with prose, records, verdicts, uids or stamps.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let inputs = self.blocks.iter().filter(|block| block.node.role().is_some_and(Role::affects_request));
        for block in inputs.filter(|block| !block.node.is(Kind::Options)) {
            block.is_imported.hash(&mut hasher);
            for node in block.node.descendants() {
                hash_node(node, &mut hasher);
            }
        }
        for node in self.inherited_scripts.iter().flatten() {
            hash_node(node, &mut hasher);
        }
        // Only the rows of these count, since writing a verdict may add a table, and a link to the inherited one.
        for row in self.blocks_of(Kind::Options).flat_map(|block| block.node.table_rows()) {
            if !verification::is_status_row(row) {
                hash_row(row, &mut hasher);
            }
        }
        hasher.finish()
    }

    fn push(&mut self, mut item: Item, sources: &Sources, gate: &Gate) {
        self.adopt(&mut item, gate);
        self.may_hide_request |= item.may_hide_blocks;
        self.may_hide_request |= item.node.as_ref().map_or(item.problems.iter().any(Problem::is_error), |node| {
            let may_be_request = || {
                catalog::closest_block_type(&node.type_name.value)
                    .is_some_and(|it| matches!(it.role, Role::Request | Role::Link))
            };
            let holds_request = node.descendants().skip(1).any(|node| node.role() == Some(Role::Request));
            let is_of_plugin = node.attr("pluginId").is_some() && !gate.is_for_desktop(node);
            holds_request
                || node.is_named(catalog::UNAPPLIED)
                || (node.role().is_none() && (is_of_plugin || may_be_request()))
        });
        self.problems.append(&mut item.problems);
        if let Some(node) = item.node.filter(|_| !item.is_separator) {
            self.problems.extend(gate.check(&node));
            if has_no_url(&node) {
                let problem = Problem::warning(
                    Code::InvalidRequest,
                    node.type_name.span,
                    "this request has no URL, so it is skipped",
                );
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
}

fn is_http(node: &Node) -> bool {
    node.is(Kind::Request) || node.is(Kind::Api)
}

fn has_no_url(node: &Node) -> bool {
    is_http(node) && node.child(Kind::Url).is_none_or(|url| url.plain_text().is_empty())
}

fn hash_node(node: &Node, hasher: &mut DefaultHasher) {
    (&node.type_name.value, node.text.as_ref().map(|text| &text.value)).hash(hasher);
    for (key, value) in node.attrs.entries().iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.value.as_str())) {
        (&key.value, value.to_json().to_string()).hash(hasher);
    }
    for row in &node.rows {
        hash_row(row, hasher);
    }
}

fn hash_row(row: &Row, hasher: &mut DefaultHasher) {
    (row.disabled, row.omit_if_unresolved, row.cells.len()).hash(hasher);
    for text in row.cells.iter().flat_map(|cell| cell.files.iter().chain([&cell.text])) {
        text.value.hash(hasher);
    }
}

/// Resolves `chunks` of the file in `sources`. The chunks above them have imported `imported_before` blocks.
pub fn resolve(sources: Sources, chunks: &[Chunk], imported_before: usize, files: &dyn Files, gate: &Gate) -> Resolved {
    let mut expander = Expander::new(sources, imported_before, files);
    let mut sections = Vec::new();
    for chunk in chunks {
        sections.extend(sections_of(chunk, &mut expander, gate));
    }
    let Expander { mut sources, tally: links, .. } = expander;
    let inherited = inheritance::inherited_blocks(&mut sources, files);
    for section in sections.iter_mut().filter(|section| section.request().is_some()) {
        section.problems.extend(gate.check_lock_file(section.head));
        match &inherited {
            Ok(blocks) => section.inherit(blocks, &sources, gate),
            Err(message) => section.problems.push(Problem::error(Code::UnreadableFile, section.head, message)),
        }
    }
    Resolved { sources, sections, links }
}

/// A chunk has one section, unless it is empty or a link brings in more.
fn sections_of(chunk: &Chunk, expander: &mut Expander<'_>, gate: &Gate) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let Some((first, last)) = chunk.blocks().first().zip(chunk.blocks().last()) else { return sections };
    let extent = Span::new(first.span.start, last.span.end);
    for block in chunk.blocks() {
        let mut items = Vec::new();
        expander.expand(block.clone(), &mut items);
        for item in items {
            if item.is_separator || sections.is_empty() {
                let label = item.node.as_ref().filter(|_| item.is_separator).and_then(|node| node.attr("label"));
                let head = expander.sources.document().line_at(block.span.start);
                sections.push(Section { label: label.map(|it| it.value), head, extent, ..Section::default() });
            }
            let last = sections.len() - 1;
            sections[last].push(item, &expander.sources, gate);
        }
    }
    sections.retain(|section| !section.blocks.is_empty() || !section.problems.is_empty());
    for section in &mut sections {
        section.find_plugin_request(gate);
    }
    sections
}
