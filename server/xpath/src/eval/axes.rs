//! Walking the axes.

use crate::document::tree::{Kind, NodeId, ROOT, Tree};
use crate::query::ast::Axis;

/// Calls `visit` with the nodes on `axis` of `from`, the nearest first, until it returns false.
///
/// The result is the number of nodes that were looked at, which may be many more than were visited.
pub(super) fn walk(tree: &Tree, from: NodeId, axis: Axis, visit: &mut dyn FnMut(NodeId) -> bool) -> usize {
    let node = tree.node(from);
    if matches!(axis, Axis::Itself | Axis::AncestorOrSelf | Axis::DescendantOrSelf) && !visit(from) {
        return 1;
    }
    let mut work = 1;
    let mut offer = |id: NodeId, is_on_axis: bool| {
        work += 1;
        !is_on_axis || visit(id)
    };
    match axis {
        Axis::Itself => {}
        Axis::Parent => {
            offer(node.parent, from != ROOT);
        }
        Axis::Ancestor | Axis::AncestorOrSelf => {
            let mut id = from;
            while id != ROOT && offer(tree.node(id).parent, true) {
                id = tree.node(id).parent;
            }
        }
        Axis::Attribute | Axis::Namespace => {
            for id in tree.inside(from) {
                let inner = tree.node(id);
                if inner.is_child() || !offer(id, inner.kind == principal_kind(axis)) {
                    break;
                }
            }
        }
        Axis::Child => {
            let mut id = from + 1;
            while id < node.end && offer(id, tree.node(id).is_child()) {
                id = tree.node(id).end;
            }
        }
        Axis::Descendant | Axis::DescendantOrSelf | Axis::Following => {
            let range = if axis == Axis::Following { node.end..tree.size() } else { tree.inside(from) };
            for id in range {
                if !offer(id, tree.node(id).is_child()) {
                    break;
                }
            }
        }
        Axis::Preceding => {
            for id in (ROOT..from).rev() {
                let earlier = tree.node(id);
                if !offer(id, earlier.is_child() && earlier.end <= from) {
                    break;
                }
            }
        }
        Axis::FollowingSibling | Axis::PrecedingSibling if !node.is_child() => {}
        Axis::FollowingSibling => {
            let mut id = node.end;
            while id < tree.node(node.parent).end && offer(id, true) {
                id = tree.node(id).end;
            }
        }
        Axis::PrecedingSibling => {
            // The node just before a child is its parent, or the last node of the sibling before it.
            let mut id = from - 1;
            while id != node.parent {
                let earlier = tree.node(id);
                let is_sibling = earlier.parent == node.parent;
                if !offer(id, is_sibling && earlier.is_child()) {
                    break;
                }
                id = if is_sibling { id - 1 } else { earlier.parent };
            }
        }
    }
    work
}

/// Returns the kind of node that a name test selects on `axis`.
pub(super) fn principal_kind(axis: Axis) -> Kind {
    match axis {
        Axis::Attribute => Kind::Attribute,
        Axis::Namespace => Kind::Namespace,
        _ => Kind::Element,
    }
}
