//! Tries the test of a filter on one node. Numbers are compared exactly, however long they are.

use super::select::{Walk, children};
use super::syntax::{Comparison, Nodes, Operand, Segment, Selector, Test};
use crate::long_json::{self, LongJson};
use crate::numbers;
use regex::{Regex, RegexBuilder};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

/// How many patterns stay compiled. A body may bring one for each item.
const MAX_PATTERNS: usize = 100;

/// The JSON text of a value, or nothing.
type Value<'v> = Option<Cow<'v, str>>;

impl<'j> Walk<'j> {
    pub(super) fn passes(&mut self, test: &Test<'_>, node: &'j str) -> Result<bool, String> {
        Ok(match test {
            Test::Any(tests) | Test::All(tests) => {
                let deciding = matches!(test, Test::Any(_));
                for test in tests {
                    if self.passes(test, node)? == deciding {
                        return Ok(deciding);
                    }
                }
                !deciding
            }
            Test::Not(test) => !self.passes(test, node)?,
            Test::Exists(nodes) => !self.nodes(nodes, node)?.is_empty(),
            Test::Compare(left, comparison, right) => {
                compare(self.value(left, node)?.as_deref(), *comparison, self.value(right, node)?.as_deref())
            }
            Test::Pattern { text, pattern, is_whole } => {
                let (text, pattern) = (self.value(text, node)?, self.value(pattern, node)?);
                let Some((text, pattern)) = text.as_deref().and_then(string).zip(pattern.as_deref().and_then(string))
                else {
                    return Ok(false);
                };
                if self.patterns.len() > MAX_PATTERNS {
                    self.patterns.clear();
                }
                let known = self.patterns.entry((pattern.into_owned(), *is_whole));
                let compiled = known.or_insert_with_key(|(pattern, is_whole)| compile_pattern(pattern, *is_whole));
                compiled.as_ref().is_some_and(|pattern| pattern.is_match(&text))
            }
        })
    }

    fn nodes(&mut self, nodes: &Nodes<'_>, node: &'j str) -> Result<Rc<[&'j str]>, String> {
        self.nodes_along(nodes, nodes.segments.len(), node)
    }

    /// Where the first `count` segments lead.
    fn nodes_along(&mut self, nodes: &Nodes<'_>, count: usize, node: &'j str) -> Result<Rc<[&'j str]>, String> {
        if !nodes.is_absolute {
            return Ok(self.follow(node, &nodes.segments[..count])?.into());
        }
        let key = (std::ptr::from_ref(nodes).addr(), count);
        if !self.from_root.contains_key(&key) {
            let found = self.follow(self.root, &nodes.segments[..count])?.into();
            self.from_root.insert(key, found);
        }
        Ok(Rc::clone(&self.from_root[&key]))
    }

    fn value<'v>(&mut self, operand: &'v Operand<'_>, node: &'j str) -> Result<Value<'v>, String>
    where
        'j: 'v,
    {
        Ok(match operand {
            Operand::Literal(json) => Some(json.into()),
            Operand::Count(nodes) => Some(self.nodes(nodes, node)?.len().to_string().into()),
            Operand::Length(inner) => {
                self.value(inner, node)?.as_deref().and_then(length).map(|it| it.to_string().into())
            }
            Operand::Value(nodes) => match (&*self.nodes(nodes, node)?, nodes.segments.last()) {
                (&[only], _) => Some(only.into()),
                // `.length` means in a filter what it does outside.
                ([], Some(Segment { selectors, .. })) if matches!(selectors[..], [Selector::Plain("length")]) => {
                    match *self.nodes_along(nodes, nodes.segments.len() - 1, node)? {
                        [only] if !only.starts_with('{') => length(only).map(|it| it.to_string().into()),
                        _ => None,
                    }
                }
                _ => None,
            },
        })
    }
}

/// A pattern of RFC 9485, in which a dot matches no line end. Such patterns take linear time.
pub(super) fn compile_pattern(pattern: &str, is_whole: bool) -> Option<Regex> {
    let anchored = if is_whole { format!(r"\A(?:{pattern})\z") } else { pattern.to_owned() };
    RegexBuilder::new(&anchored).crlf(true).build().ok()
}

fn length(json: &str) -> Option<usize> {
    if json.starts_with(['[', '{']) {
        Some(children(json).count())
    } else {
        string(json).map(|text| text.chars().count())
    }
}

fn string(json: &str) -> Option<Cow<'_, str>> {
    json.starts_with('"').then(|| long_json::string(json))
}

fn compare(left: Option<&str>, comparison: Comparison, right: Option<&str>) -> bool {
    let is_equal = || left.zip(right).map_or(left == right, |(left, right)| are_equal(left, right));
    let is = |wanted| left.zip(right).and_then(|(left, right)| order(left, right)) == Some(wanted);
    match comparison {
        Comparison::Equal => is_equal(),
        Comparison::NotEqual => !is_equal(),
        Comparison::Less => is(Ordering::Less),
        Comparison::LessOrEqual => is(Ordering::Less) || is_equal(),
        Comparison::Greater => is(Ordering::Greater),
        Comparison::GreaterOrEqual => is(Ordering::Greater) || is_equal(),
    }
}

/// Only two numbers or two strings have an order.
fn order(left: &str, right: &str) -> Option<Ordering> {
    match (string(left), string(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        (None, None) => numbers::compare(left, right),
        _ => None,
    }
}

fn are_equal(left: &str, right: &str) -> bool {
    if left == right {
        return true;
    }
    if left.starts_with(['[', '{']) && right.starts_with(['[', '{']) {
        return crate::Found::Long(LongJson(left)).equals(&long_json::parse(right));
    }
    order(left, right) == Some(Ordering::Equal)
}
