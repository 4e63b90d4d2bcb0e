//! The tree that queries run on: a list of nodes in document order, so that nothing has to recurse.

use std::ops::Range;

use super::limits::{Limit, MAX_DEPTH, MAX_NODES};
use super::namespaces::Namespaces;

/// A node's place in document order.
pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

/// The seven kinds of node in XPath's data model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Root,
    Element,
    Namespace,
    Attribute,
    Text,
    Comment,
    Instruction,
}

/// A node. An element is followed by its namespace nodes, its attributes and then its descendants.
pub(crate) struct Node<'d> {
    pub(crate) kind: Kind,
    /// The name as it is written, with its prefix.
    pub(crate) name: &'d str,
    /// The namespace of the name, which is empty if it has none.
    pub(crate) uri: &'d str,
    /// The node's own text, which is empty for the root and for elements.
    pub(crate) value: &'d str,
    pub(crate) parent: NodeId,
    /// The first node that is neither this one nor inside it.
    pub(crate) end: NodeId,
}

impl<'d> Node<'d> {
    /// Returns the prefix, which may be empty, and the local name.
    pub(crate) fn split_name(&self) -> (&'d str, &'d str) {
        match self.name.bytes().position(|byte| byte == b':') {
            Some(colon) => (&self.name[..colon], &self.name[colon + 1..]),
            None => ("", self.name),
        }
    }

    /// Whether the node is a child of its parent, which attributes and namespace nodes are not.
    pub(crate) fn is_child(&self) -> bool {
        !matches!(self.kind, Kind::Root | Kind::Namespace | Kind::Attribute)
    }
}

/// A document, which is built by adding its nodes in order.
pub(crate) struct Tree<'d> {
    pub(crate) is_html: bool,
    pub(crate) namespaces: Namespaces<'d>,
    nodes: Vec<Node<'d>>,
    /// The root and the elements that nodes are still being added to.
    open: Vec<NodeId>,
}

impl<'d> Tree<'d> {
    /// Returns a tree whose root is open.
    pub(super) fn new(is_html: bool) -> Self {
        let root = Node { kind: Kind::Root, name: "", uri: "", value: "", parent: ROOT, end: 1 };
        Self { is_html, namespaces: Namespaces::default(), nodes: vec![root], open: vec![ROOT] }
    }

    /// Adds a node to the innermost open one. An element stays open until it is closed.
    pub(super) fn add(&mut self, kind: Kind, name: &'d str, uri: &'d str, value: &'d str) -> Result<(), Limit> {
        if self.nodes.len() > MAX_NODES {
            return Err(Limit::Nodes);
        }
        let id = self.size();
        let parent = self.open.last().copied().unwrap_or(ROOT);
        self.nodes.push(Node { kind, name, uri, value, parent, end: id + 1 });
        if kind == Kind::Element {
            if self.open.len() > MAX_DEPTH {
                return Err(Limit::Depth);
            }
            self.open.push(id);
        }
        Ok(())
    }

    /// Closes the innermost open node.
    pub(super) fn close(&mut self) {
        if let Some(id) = self.open.pop() {
            self.nodes[id as usize].end = self.size();
        }
    }

    /// Returns the number of nodes, which is one more than the last id.
    pub(crate) fn size(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node<'d> {
        &self.nodes[id as usize]
    }

    /// Returns everything inside a node: its namespace nodes and attributes, and its descendants with theirs.
    pub(crate) fn inside(&self, id: NodeId) -> Range<NodeId> {
        id + 1..self.node(id).end
    }
}
