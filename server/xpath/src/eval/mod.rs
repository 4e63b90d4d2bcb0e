//! Evaluating a query. Every loop over nodes or text counts its work against the deadline.

mod axes;
mod compare;
mod functions;
mod paths;
mod scalars;
mod value;

use std::borrow::Cow;

use self::value::Value;
use crate::deadline::Deadline;
use crate::document::tree::{NodeId, ROOT, Tree};
use crate::query::ast::{Expr, Operator};
use crate::{Error, Selected};

/// Returns the value of `expr` at the root of `tree`.
pub(crate) fn evaluate<'a>(expr: &'a Expr<'a>, tree: &'a Tree<'a>, deadline: &'a Deadline) -> Result<Selected, Error> {
    let evaluator = Evaluator { tree, deadline };
    Ok(match evaluator.value(expr, Context { node: ROOT, position: 1, size: 1 })? {
        Value::Nodes(nodes) => {
            Selected::Nodes(evaluator.string_values(&nodes)?.into_iter().map(Cow::into_owned).collect())
        }
        Value::Text(text) => Selected::Text(text.into_owned()),
        Value::Number(number) => Selected::Number(number),
        Value::Boolean(boolean) => Selected::Boolean(boolean),
    })
}

/// What stays the same throughout one evaluation.
struct Evaluator<'a> {
    tree: &'a Tree<'a>,
    deadline: &'a Deadline,
}

/// The node that an expression is about, and its position among those being filtered, counted from 1.
#[derive(Clone, Copy)]
struct Context {
    node: NodeId,
    position: usize,
    size: usize,
}

impl<'a> Evaluator<'a> {
    fn value(&self, expr: &'a Expr<'a>, context: Context) -> Result<Value<'a>, Error> {
        self.deadline.spend(1)?;
        Ok(match expr {
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => {
                self.deadline.spend(text.len())?;
                Value::Text(Cow::Borrowed(text))
            }
            Expr::Root => Value::Nodes(vec![ROOT]),
            Expr::Context => Value::Nodes(vec![context.node]),
            Expr::Call(function, arguments) => self.call(*function, arguments, context)?,
            Expr::Chain(first, rest) => {
                let mut value = self.value(first, context)?;
                for (operator, right) in rest {
                    value = self.apply(value, *operator, right, context)?;
                }
                value
            }
            Expr::Union(parts) => Value::Nodes(self.union(parts, context)?),
            Expr::Filter(start, predicates) => {
                let mut nodes = self.nodes(start, context)?;
                self.filter(&mut nodes, predicates)?;
                Value::Nodes(nodes)
            }
            Expr::Path(start, steps) => Value::Nodes(self.path(self.nodes(start, context)?, steps)?),
        })
    }

    /// Evaluates an expression that the parser has found to be a node-set.
    fn nodes(&self, expr: &'a Expr<'a>, context: Context) -> Result<Vec<NodeId>, Error> {
        match self.value(expr, context)? {
            Value::Nodes(nodes) => Ok(nodes),
            _ => Err(Error::Invalid("expected nodes".to_owned())),
        }
    }

    fn apply(
        &self,
        left: Value<'a>,
        operator: Operator,
        right: &'a Expr<'a>,
        context: Context,
    ) -> Result<Value<'a>, Error> {
        let right = || self.value(right, context);
        let arithmetic: fn(f64, f64) -> f64 = match operator {
            Operator::Or => return Ok(Value::Boolean(left.is_true() || right()?.is_true())),
            Operator::And => return Ok(Value::Boolean(left.is_true() && right()?.is_true())),
            Operator::Compare(comparison) => return Ok(Value::Boolean(self.compare(left, comparison, right()?)?)),
            Operator::Add => |a, b| a + b,
            Operator::Subtract => |a, b| a - b,
            Operator::Multiply => |a, b| a * b,
            Operator::Divide => |a, b| a / b,
            Operator::Modulo => |a, b| a % b,
        };
        Ok(Value::Number(arithmetic(self.number(left)?, self.number(right()?)?)))
    }
}
