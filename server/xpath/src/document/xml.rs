//! Reading XML.

use roxmltree::{Document, Node, NodeType, ParsingOptions};

use super::limits::{Limit, MAX_NODES};
use super::tree::{Kind, Tree};
use super::xml_screening;
use crate::Error;
use crate::deadline::Deadline;

/// Parses `text`, which comes after `skipped_lines` blank lines of the body.
pub(super) fn parse(text: &str, skipped_lines: usize) -> Result<Document<'_>, Error> {
    if text.is_empty() {
        return Err(Error::Invalid("the document is empty".to_owned()));
    }
    xml_screening::screen(text)?;
    // Without a resolver, nothing outside the text is ever read.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES as u32, entity_resolver: None };
    Document::parse_with_options(text, options).map_err(|error| explain(&error, text, skipped_lines))
}

fn explain(error: &roxmltree::Error, text: &str, skipped_lines: usize) -> Error {
    use roxmltree::Error::{EntityReferenceLoop, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};

    let line = match error {
        EntityReferenceLoop(_) => return Limit::Expansion.into(),
        NodesLimitReached => return Limit::Nodes.into(),
        // These two carry no position.
        UnclosedRootNode | UnexpectedEndOfStream => text.lines().count(),
        _ => error.pos().row as usize,
    };
    let reason = error.to_string().replace(&format!(" at {}", error.pos()), "");
    Error::Invalid(format!("the document is not well-formed XML at line {}: {reason}", line + skipped_lines))
}

/// Lays `document` out as a tree.
pub(super) fn tree<'d>(
    document: &'d Document<'d>,
    with_namespace_nodes: bool,
    deadline: &Deadline,
) -> Result<Tree<'d>, Error> {
    let mut tree = Tree::new(false);
    let mut open = vec![document.root().children()];
    while let Some(children) = open.last_mut() {
        deadline.spend(1)?;
        let Some(node) = children.next() else {
            open.pop();
            tree.close();
            continue;
        };
        match node.node_type() {
            NodeType::Element => {
                add_element(&mut tree, node, with_namespace_nodes)?;
                open.push(node.children());
            }
            NodeType::Text => {
                // An empty CDATA section is no node in XPath.
                if let Some(text) = node.text()
                    && !text.is_empty()
                {
                    tree.add(Kind::Text, "", "", text)?;
                }
            }
            NodeType::Comment => tree.add(Kind::Comment, "", "", node.text().unwrap_or_default())?,
            NodeType::PI | NodeType::Root => {
                if let Some(instruction) = node.pi() {
                    tree.add(Kind::Instruction, instruction.target, "", instruction.value.unwrap_or_default())?;
                }
            }
        }
    }
    Ok(tree)
}

fn add_element<'d>(tree: &mut Tree<'d>, element: Node<'d, 'd>, with_namespace_nodes: bool) -> Result<(), Limit> {
    // The parser keeps no prefixes, so names are taken from the source.
    let source = element.document().input_text();
    let from_name = source.get(element.range().start + 1..).unwrap_or_default();
    let up_to_next_tag = from_name.split('<').next().unwrap_or_default();
    let name = up_to_next_tag.split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default();
    tree.add(Kind::Element, name, element.tag_name().namespace().unwrap_or_default(), "")?;

    // Most elements declare nothing, and only repeat the namespaces of their parent.
    if up_to_next_tag.contains("xmlns") {
        for namespace in element.namespaces() {
            tree.namespaces.declare(namespace.name().unwrap_or_default(), namespace.uri());
        }
    }
    if with_namespace_nodes {
        tree.add(Kind::Namespace, "xml", "", roxmltree::NS_XML_URI)?;
        for namespace in element.namespaces() {
            if !namespace.uri().is_empty() && namespace.name() != Some("xml") {
                tree.add(Kind::Namespace, namespace.name().unwrap_or_default(), "", namespace.uri())?;
            }
        }
    }
    for attribute in element.attributes() {
        let name = source.get(attribute.range_qname()).unwrap_or(attribute.name());
        tree.add(Kind::Attribute, name, attribute.namespace().unwrap_or_default(), attribute.value())?;
    }
    Ok(())
}
