//! Reading XML and HTML into one kind of tree.

mod html;
mod html_sink;
mod limits;
mod namespaces;
pub(crate) mod tree;
mod xml;
mod xml_screening;

use self::tree::Tree;
use crate::Error;
use crate::deadline::Deadline;

/// A document as its parser left it. It owns the text that a [`Tree`] borrows.
pub(crate) enum Parsed<'d> {
    Xml(roxmltree::Document<'d>),
    Html(Vec<html_sink::HtmlNode>),
}

impl Parsed<'_> {
    /// Returns the tree to query. Namespace nodes are many and seldom wanted, so they are made only on request.
    pub(crate) fn tree(&self, with_namespace_nodes: bool, deadline: &Deadline) -> Result<Tree<'_>, Error> {
        match self {
            Self::Xml(document) => xml::tree(document, with_namespace_nodes, deadline),
            Self::Html(nodes) => html::tree(nodes, deadline),
        }
    }
}

/// Parses `text` as HTML if `is_html`, or if it starts like HTML and cannot be read as XML.
pub(crate) fn parse<'d>(text: &'d str, is_html: bool, deadline: &Deadline) -> Result<Parsed<'d>, Error> {
    let content = text.trim_start_matches([' ', '\t', '\r', '\n', '\u{FEFF}']);
    if !is_html {
        let skipped_lines = text[..text.len() - content.len()].matches('\n').count();
        match xml::parse(content, skipped_lines) {
            Ok(document) => return Ok(Parsed::Xml(document)),
            Err(error) if !starts_like_html(content) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(Parsed::Html(html::parse(content, deadline)?))
}

/// Whether an HTML doctype or `<html` comes first, after any XML declaration and comments.
fn starts_like_html(mut text: &str) -> bool {
    while text.starts_with("<?") || text.starts_with("<!--") {
        let closing = if text.starts_with("<?") { "?>" } else { "-->" };
        let Some((_, rest)) = text.split_once(closing) else { return false };
        text = rest.trim_ascii_start();
    }
    let name = match after(text, "<!doctype") {
        Some(rest) => after(rest.trim_ascii_start(), "html"),
        None => after(text, "<html"),
    };
    name.is_some_and(|rest| rest.starts_with(['>', ' ', '\t', '\r', '\n']))
}

/// Returns what follows `start` in `text`, in whichever case it is written.
fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    if head.eq_ignore_ascii_case(start) { Some(rest) } else { None }
}
