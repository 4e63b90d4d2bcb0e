//! Replaces `linkedBlock` and `linkedFile` with the blocks that they stand for.

use crate::{FileError, Files, Sources};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Block, Code, Document, Kind, Node, Problem, Shift, Span, Text};

const MAX_DEPTH: usize = 32;
const MAX_IMPORTED_BLOCKS: usize = 20_000;

/// A block after links are expanded. One that is broken has problems and no node.
#[derive(Debug, Default)]
pub(crate) struct Item {
    pub(crate) node: Option<Arc<Node>>,
    pub(crate) is_separator: bool,
    pub(crate) may_hide_blocks: bool,
    pub(crate) problems: Vec<Problem>,
}

impl From<Block> for Item {
    fn from(Block { node, is_separator, may_hide_blocks, problems, .. }: Block) -> Self {
        Self { node, is_separator, may_hide_blocks, problems }
    }
}

/// What the links of some chunks have brought in.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkTally {
    /// How many blocks, those of the chunks above included.
    pub imported: usize,
    /// Whether a link leads into the file itself.
    pub reads_own_file: bool,
}

impl LinkTally {
    pub fn is_within_limit(imported: usize) -> bool {
        imported <= MAX_IMPORTED_BLOCKS
    }
}

type Target = (PathBuf, Arc<Document>);

pub(crate) struct Expander<'a> {
    files: &'a dyn Files,
    pub(crate) sources: Sources,
    /// By the path as written, so that each file is read once.
    targets: HashMap<String, Result<Target, FileError>>,
    /// The links being followed, outermost first: the file, and the uid in it.
    trail: Vec<(PathBuf, Option<String>)>,
    pub(crate) tally: LinkTally,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(sources: Sources, imported: usize, files: &'a dyn Files) -> Self {
        let trail = vec![(sources.path().to_owned(), None)];
        Self { files, sources, targets: HashMap::new(), trail, tally: LinkTally { imported, reads_own_file: false } }
    }

    pub(crate) fn expand(&mut self, block: Block, items: &mut Vec<Item>) {
        let mut item = Item::from(block);
        let Some(node) = item.node.take() else { return items.push(item) };
        let expanded = if node.is(Kind::LinkedFile) && item.may_hide_blocks {
            Ok(())
        } else if node.is(Kind::LinkedFile) {
            self.expand_file(&node, items)
        } else {
            self.expand_node(&node, &mut item.problems).map(|replacement| {
                let node = replacement.map_or(node, Arc::new);
                item.is_separator = node.role() == Some(Role::Separator);
                item.node = Some(node);
            })
        };
        item.problems.extend(expanded.err());
        if item.node.is_some() || !item.problems.is_empty() {
            items.push(item);
        }
    }

    fn expand_file(&mut self, link: &Node, items: &mut Vec<Item>) -> Result<(), Problem> {
        let (written, (path, document)) = self.target(link)?;
        let uid = link.attr("sectionUid");
        let blocks = match &uid {
            Some(uid) => {
                section_blocks(&document, &uid.value).ok_or_else(|| missing_uid("section", uid, &written, &document))?
            }
            None => document
                .blocks()
                .split_first()
                .filter(|(first, _)| first.is_separator && !first.may_hide_blocks)
                .map_or(document.blocks(), |it| it.1),
        };
        self.enter(&written, &path, uid.clone(), blocks.len())?;
        let base = self.sources.add(path, Arc::clone(&document), Some(written.span));
        for block in blocks {
            self.expand(imported(block, base), items);
        }
        self.trail.pop();
        Ok(())
    }

    /// What to put in place of `node`, if it is or holds a `linkedBlock`.
    fn expand_node(&mut self, node: &Node, problems: &mut Vec<Problem>) -> Result<Option<Node>, Problem> {
        if node.is(Kind::LinkedBlock) {
            return self.linked_node(node, problems).map(Some);
        }
        let mut copy: Option<Node> = None;
        for (index, child) in node.children.iter().enumerate() {
            if let Some(replacement) = self.expand_node(child, problems)? {
                copy.get_or_insert_with(|| node.clone()).children[index] = replacement;
            }
        }
        Ok(copy)
    }

    fn linked_node(&mut self, link: &Node, problems: &mut Vec<Problem>) -> Result<Node, Problem> {
        let (written, (path, document)) = self.target(link)?;
        let uid = required(link, "blockUid")?;
        let wanted = uid.value.clone();
        let (block, target) = document
            .nodes_with_uid(&wanted)
            .find(|(_, node)| node.role() != Some(Role::Link))
            .ok_or_else(|| missing_uid("block", &uid, &written, &document))?;

        self.enter(&written, &path, Some(uid), target.descendants().count())?;
        let base = self.sources.add(path, Arc::clone(&document), Some(written.span));
        problems.extend(imported(block, base).problems);
        let mut node = target.clone();
        node.shift(base.cast_signed());
        let expanded = self.expand_node(&node, problems);
        self.trail.pop();
        Ok(expanded?.unwrap_or(node))
    }

    fn target(&mut self, link: &Node) -> Result<(Text, Target), Problem> {
        let written = required(link, "originalFile")?;
        let target = self.targets.entry(written.value.clone()).or_insert_with(|| {
            let path = self.sources.project.locate(&written.value, self.sources.path(), self.files)?;
            // A link into the file itself means the text being run, whatever has been typed since.
            let is_own = path == self.sources.path();
            self.tally.reads_own_file |= is_own;
            let document = if is_own { Arc::clone(self.sources.document()) } else { self.files.document(&path)? };
            Ok((path, document))
        });
        match target {
            Ok(target) => Ok((written, target.clone())),
            Err(error) => Err(self.sources.project.broken_link(&written, error)),
        }
    }

    fn enter(
        &mut self,
        written: &Text,
        path: &std::path::Path,
        uid: Option<Text>,
        blocks: usize,
    ) -> Result<(), Problem> {
        let step = (path.to_owned(), uid.map(|uid| uid.value));
        self.tally.imported += blocks.max(1);
        let message = if let Some(first) = self.trail.iter().position(|earlier| *earlier == step) {
            let names = self.trail[first..].iter().chain([&step]).map(|(path, _)| self.sources.project.name_of(path));
            format!("these links form a cycle: {}", names.collect::<Vec<_>>().join(" -> "))
        } else if self.trail.len() > MAX_DEPTH {
            format!("links nest deeper than the limit of {MAX_DEPTH}")
        } else if !LinkTally::is_within_limit(self.tally.imported) {
            format!("links expand beyond the limit of {MAX_IMPORTED_BLOCKS} blocks")
        } else {
            self.trail.push(step);
            return Ok(());
        };
        Err(broken(written.span, message).with_help("remove one of the links"))
    }
}

/// A copy of `block` in the range of its source. Its warnings are its own file's business.
pub(crate) fn imported(block: &Block, base: usize) -> Block {
    let mut block = block.clone().moved_to(base + block.span.start);
    block.problems.retain(|problem| problem.is_error() || problem.code == Code::UnknownBlock);
    block
}

fn section_blocks<'a>(document: &'a Document, uid: &'a str) -> Option<&'a [Block]> {
    let is_separator =
        |block: &Block| block.is_separator && block.node.as_ref().is_some_and(|it| it.uid() == Some(uid));
    let (separator, _) = document.nodes_with_uid(uid).find(|(block, _)| is_separator(block))?;
    document.section_blocks_at(separator.span.start).get(1..)
}

fn required(link: &Node, name: &str) -> Result<Text, Problem> {
    link.attr(name).ok_or_else(|| {
        broken(link.type_name.span, format!("this link has no `{name}`")).with_help("add it under `attrs`")
    })
}

fn missing_uid(what: &str, uid: &Text, file: &Text, document: &Document) -> Problem {
    let help = match document.blocks().iter().find(|block| block.node.is_none()) {
        Some(block) => format!("mend the malformed block at its line {}", document.line_number(block.span.start)),
        None => format!("copy the `uid` of the {what} from that file"),
    };
    broken(uid.span, format!("`{}` has no {what} with the uid `{}`", file.value, uid.value)).with_help(help)
}

fn broken(span: Span, message: String) -> Problem {
    Problem::error(Code::BrokenLink, span, message)
}
