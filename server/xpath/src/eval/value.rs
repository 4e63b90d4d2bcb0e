//! The four types of XPath and the conversions between them.

use std::borrow::Cow;

use super::{Evaluator, scalars};
use crate::Error;
use crate::document::tree::{Kind, NodeId};

/// How much text one value may hold. Nested elements repeat their text, so it could far exceed the document.
const MAX_TEXT_MIB: usize = 256;

/// The value of an expression.
pub(super) enum Value<'a> {
    /// Distinct nodes in document order.
    Nodes(Vec<NodeId>),
    Text(Cow<'a, str>),
    Number(f64),
    Boolean(bool),
}

impl Value<'_> {
    /// Converts as `boolean()` does.
    pub(super) fn is_true(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Boolean(boolean) => *boolean,
        }
    }
}

/// Fails if `length` bytes are too many for one value.
pub(super) fn limit_text(length: usize) -> Result<(), Error> {
    if length > MAX_TEXT_MIB << 20 {
        return Err(Error::Invalid(format!("the query produces more than {MAX_TEXT_MIB} MiB of text")));
    }
    Ok(())
}

impl<'a> Evaluator<'a> {
    /// Converts as `string()` does.
    pub(super) fn text(&self, value: Value<'a>) -> Result<Cow<'a, str>, Error> {
        Ok(match value {
            Value::Nodes(nodes) => match nodes.first() {
                Some(&first) => self.string_value(first)?,
                None => Cow::Borrowed(""),
            },
            Value::Text(text) => {
                self.deadline.spend(text.len())?;
                text
            }
            Value::Number(number) => Cow::Owned(scalars::format_number(number)),
            Value::Boolean(boolean) => Cow::Borrowed(if boolean { "true" } else { "false" }),
        })
    }

    /// Converts as `number()` does.
    pub(super) fn number(&self, value: Value<'a>) -> Result<f64, Error> {
        Ok(match value {
            Value::Number(number) => number,
            Value::Boolean(boolean) => f64::from(boolean),
            Value::Nodes(_) | Value::Text(_) => scalars::parse_number(&self.text(value)?),
        })
    }

    /// Returns a node's own text, or all the text inside an element.
    pub(super) fn string_value(&self, id: NodeId) -> Result<Cow<'a, str>, Error> {
        let mut text = Cow::Borrowed(self.tree.node(id).value);
        let inside = self.tree.inside(id);
        for inner in inside.clone() {
            let inner = self.tree.node(inner);
            if inner.kind != Kind::Text {
                continue;
            }
            if text.is_empty() {
                text = Cow::Borrowed(inner.value);
            } else {
                text.to_mut().push_str(inner.value);
            }
        }
        self.deadline.spend(1 + inside.len() + text.len())?;
        Ok(text)
    }

    pub(super) fn string_values(&self, nodes: &[NodeId]) -> Result<Vec<Cow<'a, str>>, Error> {
        let mut texts = Vec::with_capacity(nodes.len());
        let mut length = 0;
        for &node in nodes {
            let text = self.string_value(node)?;
            length += text.len();
            limit_text(length)?;
            texts.push(text);
        }
        Ok(texts)
    }

    /// Returns the text of each node of a node-set, or the one text of any other value.
    pub(super) fn texts(&self, value: Value<'a>) -> Result<Vec<Cow<'a, str>>, Error> {
        match value {
            Value::Nodes(nodes) => self.string_values(&nodes),
            _ => Ok(vec![self.text(value)?]),
        }
    }

    /// Returns the number of each node of a node-set, or the one number of any other value.
    pub(super) fn numbers(&self, value: Value<'a>) -> Result<Vec<f64>, Error> {
        let Value::Nodes(nodes) = value else { return Ok(vec![self.number(value)?]) };
        let mut numbers = Vec::with_capacity(nodes.len());
        for node in nodes {
            numbers.push(scalars::parse_number(&self.string_value(node)?));
        }
        Ok(numbers)
    }
}
