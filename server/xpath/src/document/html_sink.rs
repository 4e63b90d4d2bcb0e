//! The nodes that the HTML parser creates, and moves about as it repairs the markup.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, QualName, local_name, ns};

use super::limits::{Limit, MAX_DEPTH, MAX_NODES};

/// The index of the node that holds all others.
pub(super) const DOCUMENT: usize = 0;

/// A node, which refers to others by their index.
pub(crate) struct HtmlNode {
    pub(super) content: Content,
    pub(super) children: Vec<usize>,
    parent: Option<usize>,
    /// The depth at which the node was last inserted.
    depth: usize,
}

/// What a node is.
pub(super) enum Content {
    Document,
    Element { name: LocalName, attributes: Vec<(LocalName, StrTendril)> },
    Text(StrTendril),
    Comment(StrTendril),
}

/// The parser's reference to a node. It carries the name, which the parser asks for all the time.
#[derive(Clone)]
pub(super) struct Handle {
    index: usize,
    name: Rc<QualName>,
}

/// The receiver of the parser's instructions.
pub(super) struct Sink {
    nodes: RefCell<Vec<HtmlNode>>,
    /// The number of nodes and attributes so far.
    count: Cell<usize>,
    exceeded: Cell<Option<Limit>>,
    /// The name in the handles of nodes that are not elements.
    no_name: Rc<QualName>,
}

impl Sink {
    pub(super) fn new() -> Self {
        let no_name = Rc::new(QualName::new(None, ns!(), local_name!("")));
        let sink = Self { nodes: RefCell::default(), count: Cell::new(0), exceeded: Cell::new(None), no_name };
        sink.create(Content::Document);
        sink
    }

    /// Fails once a limit is exceeded. The parser's own calls have no way to fail.
    pub(super) fn within_limits(&self) -> Result<(), Limit> {
        self.exceeded.get().map_or(Ok(()), Err)
    }

    fn count(&self, added: usize) {
        self.count.set(self.count.get() + added);
        if self.count.get() > MAX_NODES {
            self.exceeded.set(Some(Limit::Nodes));
        }
    }

    fn create(&self, content: Content) -> usize {
        self.count(1);
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(HtmlNode { content, children: Vec::new(), parent: None, depth: 0 });
        nodes.len() - 1
    }

    /// Returns a node's parent and its position there. The parser works at the end, so the search starts there.
    fn place(&self, index: usize) -> Option<(usize, usize)> {
        let nodes = self.nodes.borrow();
        let parent = nodes[index].parent?;
        Some((parent, nodes[parent].children.iter().rposition(|&child| child == index)?))
    }

    /// Puts `child`, which has no parent, at `position` in `parent`. Text joins any text before it.
    fn insert(&self, parent: usize, position: usize, child: NodeOrText<Handle>) {
        let index = match child {
            NodeOrText::AppendNode(handle) => handle.index,
            NodeOrText::AppendText(text) => {
                let before = self.nodes.borrow()[parent].children[..position].last().copied();
                if let Some(before) = before
                    && let Content::Text(existing) = &mut self.nodes.borrow_mut()[before].content
                {
                    existing.push_tendril(&text);
                    return;
                }
                self.create(Content::Text(text))
            }
        };
        let mut nodes = self.nodes.borrow_mut();
        if nodes[parent].depth > MAX_DEPTH {
            self.exceeded.set(Some(Limit::Depth));
        }
        nodes[parent].children.insert(position, index);
        nodes[index].parent = Some(parent);
        nodes[index].depth = nodes[parent].depth + 1;
    }
}

/// Returns the name and value of `attribute`, with the prefix that the parser splits off inside SVG put back.
fn as_written(attribute: Attribute) -> (LocalName, StrTendril) {
    let name = match attribute.name.prefix {
        Some(prefix) if !prefix.is_empty() => format!("{}:{}", &*prefix, &*attribute.name.local).into(),
        _ => attribute.name.local,
    };
    (name, attribute.value)
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Result<Vec<HtmlNode>, Limit>;
    type ElemName<'a> = &'a QualName;

    fn finish(self) -> Self::Output {
        self.within_limits()?;
        Ok(self.nodes.into_inner())
    }

    fn get_document(&self) -> Handle {
        Handle { index: DOCUMENT, name: Rc::clone(&self.no_name) }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> &'a QualName {
        &target.name
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        one.index == other.index
    }

    /// What a template holds is kept as its children, where a query can reach it.
    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn allow_declarative_shadow_roots(&self, _parent: &Handle) -> bool {
        false
    }

    fn create_element(&self, name: QualName, given: Vec<Attribute>, _flags: ElementFlags) -> Handle {
        self.count(given.len());
        let mut attributes = Vec::new();
        if self.within_limits().is_ok() {
            attributes = given.into_iter().map(as_written).collect();
        }
        Handle { index: self.create(Content::Element { name: name.local.clone(), attributes }), name: Rc::new(name) }
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        Handle { index: self.create(Content::Comment(text)), name: Rc::clone(&self.no_name) }
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        let end = self.nodes.borrow()[parent.index].children.len();
        self.insert(parent.index, end, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        if let NodeOrText::AppendNode(handle) = &child {
            self.remove_from_parent(handle);
        }
        if let Some((parent, position)) = self.place(sibling.index) {
            self.insert(parent, position, child);
        }
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        if self.place(element.index).is_some() {
            self.append_before_sibling(element, child);
        } else {
            self.append(previous, child);
        }
    }

    fn add_attrs_if_missing(&self, target: &Handle, given: Vec<Attribute>) {
        self.count(given.len());
        if let Content::Element { attributes, .. } = &mut self.nodes.borrow_mut()[target.index].content {
            for attribute in given {
                let (name, value) = as_written(attribute);
                if !attributes.iter().any(|(existing, _)| *existing == name) {
                    attributes.push((name, value));
                }
            }
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        if let Some((parent, position)) = self.place(target.index) {
            let mut nodes = self.nodes.borrow_mut();
            nodes[parent].children.remove(position);
            nodes[target.index].parent = None;
        }
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut nodes = self.nodes.borrow_mut();
        for child in std::mem::take(&mut nodes[node.index].children) {
            nodes[child].parent = Some(new_parent.index);
            nodes[new_parent.index].children.push(child);
        }
    }

    fn append_doctype_to_document(&self, _name: StrTendril, _public_id: StrTendril, _system_id: StrTendril) {}

    fn set_quirks_mode(&self, _mode: QuirksMode) {}

    fn parse_error(&self, _message: Cow<'static, str>) {}
}
