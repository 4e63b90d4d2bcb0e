//! The core function library.

use std::borrow::Cow;
use std::collections::HashSet;

use super::value::{Value, limit_text};
use super::{Context, Evaluator, axes, scalars};
use crate::Error;
use crate::document::tree::{Kind, NodeId, ROOT};
use crate::query::ast::{Axis, Expr, Function};

impl<'a> Evaluator<'a> {
    /// Calls `function`. The parser has checked the number of arguments, and filled in the context node.
    pub(super) fn call(
        &self,
        function: Function,
        arguments: &'a [Expr<'a>],
        context: Context,
    ) -> Result<Value<'a>, Error> {
        let value = |index: usize| self.value(&arguments[index], context);
        let text = |index: usize| self.text(value(index)?);
        let number = |index: usize| self.number(value(index)?);
        Ok(match function {
            Function::Last => Value::Number(context.size as f64),
            Function::Position => Value::Number(context.position as f64),
            Function::Count => Value::Number(self.nodes(&arguments[0], context)?.len() as f64),
            Function::Id => Value::Nodes(self.elements_with_ids(value(0)?)?),
            Function::Name | Function::LocalName | Function::NamespaceUri => {
                Value::Text(self.name(function, &self.nodes(&arguments[0], context)?).into())
            }

            Function::String => Value::Text(text(0)?),
            Function::Concat => {
                let mut joined = String::new();
                for index in 0..arguments.len() {
                    joined.push_str(&text(index)?);
                    limit_text(joined.len())?;
                }
                Value::Text(joined.into())
            }
            Function::StartsWith => Value::Boolean(text(0)?.starts_with(&*text(1)?)),
            Function::Contains => Value::Boolean(text(0)?.contains(&*text(1)?)),
            Function::SubstringBefore | Function::SubstringAfter => {
                let whole = text(0)?;
                let (before, after) = whole.split_once(&*text(1)?).unwrap_or_default();
                let part = if function == Function::SubstringBefore { before } else { after };
                Value::Text(Cow::Owned(part.to_owned()))
            }
            Function::Substring => {
                let length = if arguments.len() == 3 { Some(number(2)?) } else { None };
                Value::Text(scalars::substring(&text(0)?, number(1)?, length).into())
            }
            Function::StringLength => Value::Number(text(0)?.chars().count() as f64),
            Function::NormalizeSpace => Value::Text(scalars::normalize_space(&text(0)?).into()),
            Function::Translate => Value::Text(scalars::translate(&text(0)?, &text(1)?, &text(2)?).into()),

            Function::Boolean => Value::Boolean(value(0)?.is_true()),
            Function::Not => Value::Boolean(!value(0)?.is_true()),
            Function::True => Value::Boolean(true),
            Function::False => Value::Boolean(false),
            Function::Lang => Value::Boolean(self.is_in_language(context.node, &text(0)?)?),

            Function::Number => Value::Number(number(0)?),
            // `Iterator::sum` would make the sum of no nodes a negative zero.
            Function::Sum => Value::Number(self.numbers(value(0)?)?.iter().fold(0.0, |sum, number| sum + number)),
            Function::Floor => Value::Number(number(0)?.floor()),
            Function::Ceiling => Value::Number(number(0)?.ceil()),
            Function::Round => Value::Number(scalars::round(number(0)?)),
        })
    }

    /// Returns the part of the first node's name that `function` asks for.
    fn name(&self, function: Function, nodes: &[NodeId]) -> &'a str {
        let Some(&first) = nodes.first() else { return "" };
        let node = self.tree.node(first);
        match function {
            Function::LocalName => node.split_name().1,
            Function::NamespaceUri => node.uri,
            _ => node.name,
        }
    }

    /// Implements `id()`. Attribute types are not read from a DTD, so the ids are the attributes `id` and `xml:id`.
    fn elements_with_ids(&self, ids: Value<'a>) -> Result<Vec<NodeId>, Error> {
        let lists = self.texts(ids)?;
        let mut wanted = HashSet::new();
        for list in &lists {
            self.deadline.spend(list.len())?;
            wanted.extend(list.split_ascii_whitespace());
        }
        let mut elements = Vec::new();
        for id in self.tree.inside(ROOT) {
            self.deadline.spend(1)?;
            let node = self.tree.node(id);
            if node.kind == Kind::Attribute && matches!(node.name, "id" | "xml:id") && wanted.remove(node.value) {
                elements.push(node.parent);
            }
        }
        elements.dedup();
        Ok(elements)
    }

    /// Implements `lang()`, for which the nearest `xml:lang` decides, or in HTML the nearest `lang`.
    fn is_in_language(&self, mut id: NodeId, wanted: &str) -> Result<bool, Error> {
        while id != ROOT {
            let mut language = None;
            let work = axes::walk(self.tree, id, Axis::Attribute, &mut |attribute| {
                let attribute = self.tree.node(attribute);
                if attribute.name == "xml:lang" || (self.tree.is_html && attribute.name == "lang") {
                    language = Some(attribute.value);
                }
                language.is_none()
            });
            self.deadline.spend(work)?;
            if let Some(language) = language {
                let Some((start, rest)) = language.split_at_checked(wanted.len()) else { return Ok(false) };
                return Ok(start.eq_ignore_ascii_case(wanted) && (rest.is_empty() || rest.starts_with('-')));
            }
            id = self.tree.node(id).parent;
        }
        Ok(false)
    }
}
