//! Steps, predicates and unions.

use super::value::Value;
use super::{Context, Evaluator, axes};
use crate::Error;
use crate::document::tree::{Kind, Node, NodeId};
use crate::query::ast::{Expr, NodeTest, Step};

impl<'a> Evaluator<'a> {
    /// Returns the nodes that `steps` lead to from `nodes`.
    pub(super) fn path(&self, mut nodes: Vec<NodeId>, steps: &'a [Step<'a>]) -> Result<Vec<NodeId>, Error> {
        let mut found = Vec::new();
        for step in steps {
            self.deadline.spend(1)?;
            let mut reached = Vec::new();
            for from in nodes {
                self.step(from, step, &mut found)?;
                self.gather(&mut reached, &mut found);
            }
            put_in_order(&mut reached);
            nodes = reached;
        }
        Ok(nodes)
    }

    pub(super) fn union(&self, parts: &'a [Expr<'a>], context: Context) -> Result<Vec<NodeId>, Error> {
        let mut all = Vec::new();
        for part in parts {
            self.gather(&mut all, &mut self.nodes(part, context)?);
        }
        put_in_order(&mut all);
        Ok(all)
    }

    /// Keeps the nodes that pass each predicate in turn.
    pub(super) fn filter(&self, nodes: &mut Vec<NodeId>, predicates: &'a [Expr<'a>]) -> Result<(), Error> {
        for predicate in predicates {
            let size = nodes.len();
            if size == 0 {
                break;
            }
            let mut kept = 0;
            for position in 1..=size {
                let node = nodes[position - 1];
                let passes = match self.value(predicate, Context { node, position, size })? {
                    Value::Number(wanted) => wanted == position as f64,
                    value => value.is_true(),
                };
                if passes {
                    nodes[kept] = node;
                    kept += 1;
                }
            }
            nodes.truncate(kept);
        }
        Ok(())
    }

    /// Moves `found` into `all`. Repeats are dropped early if there are many, to keep memory in step with the document.
    fn gather(&self, all: &mut Vec<NodeId>, found: &mut Vec<NodeId>) {
        all.append(found);
        if all.len() > 2 * self.tree.size() as usize {
            put_in_order(all);
        }
    }

    /// Fills the empty `found` with what `step` selects from one node, in the order of its axis.
    fn step(&self, from: NodeId, step: &'a Step<'a>, found: &mut Vec<NodeId>) -> Result<(), Error> {
        // Stopping early keeps `following-sibling::*[1]` from walking the rest of a long list for each of its items.
        let enough = match step.predicates.first() {
            Some(Expr::Number(position)) => *position as usize,
            _ => usize::MAX,
        };
        let work = axes::walk(self.tree, from, step.axis, &mut |id| {
            if self.passes(self.tree.node(id), step) {
                found.push(id);
            }
            found.len() < enough
        });
        self.deadline.spend(work)?;
        self.filter(found, &step.predicates)
    }

    /// Whether `node` passes the node test of `step`.
    fn passes(&self, node: &Node, step: &Step) -> bool {
        match &step.test {
            NodeTest::Node => true,
            NodeTest::Text => node.kind == Kind::Text,
            NodeTest::Comment => node.kind == Kind::Comment,
            NodeTest::Instruction(target) => {
                node.kind == Kind::Instruction && target.as_ref().is_none_or(|target| target == node.name)
            }
            NodeTest::Name { prefix, local } => {
                node.kind == axes::principal_kind(step.axis) && self.has_name(node, *prefix, *local)
            }
        }
    }

    fn has_name(&self, node: &Node, prefix: Option<&str>, local: Option<&str>) -> bool {
        if prefix.is_none() && local.is_none() {
            return true;
        }
        let (own_prefix, own_local) = node.split_name();
        if self.tree.is_html {
            return own_prefix.eq_ignore_ascii_case(prefix.unwrap_or_default())
                && local.is_none_or(|local| local.eq_ignore_ascii_case(own_local));
        }
        if local.is_some_and(|local| local != own_local) {
            return false;
        }
        match prefix {
            Some(prefix) => self.tree.namespaces.binds(prefix, node.uri),
            None => own_prefix.is_empty() || (node.kind == Kind::Element && self.tree.namespaces.binds("", node.uri)),
        }
    }
}

fn put_in_order(nodes: &mut Vec<NodeId>) {
    nodes.sort_unstable();
    nodes.dedup();
}
