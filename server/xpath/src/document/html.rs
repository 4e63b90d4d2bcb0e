//! Reading HTML as a browser without scripts does.

use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;

use super::html_sink::{Content, DOCUMENT, HtmlNode, Sink};
use super::tree::{Kind, Tree};
use crate::Error;
use crate::deadline::Deadline;

/// How many bytes the parser is given between two checks of the deadline and the limits.
const CHUNK: usize = 1024;

/// Parses `text`. No HTML is malformed, so only the deadline and the limits can make this fail.
pub(super) fn parse(mut text: &str, deadline: &Deadline) -> Result<Vec<HtmlNode>, Error> {
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    // The parser would drop a U+FEFF from the start of every chunk.
    options.tokenizer.discard_bom = false;
    let mut parser = html5ever::parse_document(Sink::new(), options);
    while !text.is_empty() {
        let mut length = CHUNK.min(text.len());
        while !text.is_char_boundary(length) {
            length += 1;
        }
        parser.process(text[..length].into());
        text = &text[length..];
        parser.tokenizer.sink.sink.within_limits()?;
        deadline.check()?;
    }
    Ok(parser.finish()?)
}

/// Lays `nodes` out as a tree in which no name has a namespace.
pub(super) fn tree<'d>(nodes: &'d [HtmlNode], deadline: &Deadline) -> Result<Tree<'d>, Error> {
    let mut tree = Tree::new(true);
    let mut open = vec![nodes[DOCUMENT].children.iter()];
    while let Some(children) = open.last_mut() {
        deadline.spend(1)?;
        let Some(&child) = children.next() else {
            open.pop();
            tree.close();
            continue;
        };
        match &nodes[child].content {
            Content::Element { name, attributes } => {
                note_prefix(&mut tree, name);
                tree.add(Kind::Element, name, "", "")?;
                for (name, value) in attributes {
                    note_prefix(&mut tree, name);
                    tree.add(Kind::Attribute, name, "", value)?;
                }
                open.push(nodes[child].children.iter());
            }
            Content::Text(text) => tree.add(Kind::Text, "", "", text)?,
            Content::Comment(text) => tree.add(Kind::Comment, "", "", text)?,
            Content::Document => {}
        }
    }
    Ok(tree)
}

/// HTML needs no declaration for a name such as `o:p`, so using a prefix counts as declaring it.
fn note_prefix<'d>(tree: &mut Tree<'d>, name: &'d str) {
    if let Some(("xmlns", prefix) | (prefix, _)) = name.split_once(':') {
        tree.namespaces.declare(prefix, "");
    }
}
