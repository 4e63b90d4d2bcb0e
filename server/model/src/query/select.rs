//! Follows segments through JSON. A node is a slice of the text, so nothing is parsed that is only passed over.

use super::syntax::{Segment, Selector};
use crate::found::{self, member};
use crate::long_json::{self, LongJson};
use crate::value_path::Matching;
use regex::Regex;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

const MAX_NODES: usize = 5_000_000;

/// The state of one query on one JSON text.
pub(super) struct Walk<'j> {
    /// What `$` is inside a filter.
    pub(super) root: &'j str,
    /// The rule for plain steps outside filters.
    matching: Matching,
    deadline: Instant,
    /// What each path from `$` has led to, by its address and its length. It is the same for every item.
    pub(super) from_root: HashMap<(usize, usize), Rc<[&'j str]>>,
    /// The compiled patterns, each with whether it has to cover all of a text.
    pub(super) patterns: HashMap<(String, bool), Option<Regex>>,
}

impl<'j> Walk<'j> {
    pub(super) fn new(root: &'j str, matching: Matching, deadline: Instant) -> Self {
        Self { root, matching, deadline, from_root: HashMap::new(), patterns: HashMap::new() }
    }

    pub(super) fn follow(&mut self, start: &'j str, segments: &[Segment<'_>]) -> Result<Vec<&'j str>, String> {
        let mut nodes = vec![start];
        for segment in segments {
            let mut next = Vec::new();
            for node in nodes {
                self.apply(segment, node, &mut next)?;
            }
            nodes = next;
        }
        Ok(nodes)
    }

    fn apply(&mut self, segment: &Segment<'_>, node: &'j str, selected: &mut Vec<&'j str>) -> Result<(), String> {
        if !node.starts_with(['[', '{']) {
            return Ok(());
        }
        check_deadline(self.deadline)?;
        for selector in &segment.selectors {
            self.select(selector, node, selected)?;
        }
        if selected.len() > MAX_NODES {
            return Err(format!("the path selects more than the limit of {MAX_NODES} items"));
        }
        if segment.is_descendant {
            for child in children(node) {
                self.apply(segment, child, selected)?;
            }
        }
        Ok(())
    }

    fn select(&mut self, selector: &Selector<'_>, node: &'j str, selected: &mut Vec<&'j str>) -> Result<(), String> {
        let is_list = node.starts_with('[');
        match selector {
            Selector::Plain(step) => selected.extend(found::step_into(LongJson(node), step, self.matching)),
            Selector::Name(name) => selected.extend(member(node, name, Matching::Exact)),
            Selector::Wildcard => selected.extend(children(node).take(MAX_NODES + 1)),
            Selector::Index(index) if is_list => {
                let position = if *index < 0 { children(node).count() as i64 + index } else { *index };
                selected.extend(usize::try_from(position).ok().and_then(|position| children(node).nth(position)));
            }
            Selector::Slice { start, end, step } if is_list => {
                let items = Vec::from_iter(children(node));
                selected.extend(slice(items.len(), *start, *end, *step).map(|position| items[position]));
            }
            Selector::Index(_) | Selector::Slice { .. } => {}
            Selector::Filter(test) => {
                // A filter compares exactly, also in a capture.
                let outer = std::mem::replace(&mut self.matching, Matching::Exact);
                for child in children(node) {
                    check_deadline(self.deadline)?;
                    if self.passes(test, child)? {
                        selected.push(child);
                    }
                }
                self.matching = outer;
            }
        }
        Ok(())
    }
}

pub(super) fn check_deadline(deadline: Instant) -> Result<(), String> {
    if Instant::now() < deadline { Ok(()) } else { Err(timed_out()) }
}

pub(super) fn timed_out() -> String {
    "the query takes longer than its time limit; narrow it down before a `..` or a `//`".to_owned()
}

/// The items of a list, or the values of an object.
pub(super) fn children(node: &str) -> impl Iterator<Item = &str> {
    let (skipped, stride) = if node.starts_with('{') { (1, 2) } else { (0, 1) };
    LongJson(node).parts().skip(skipped).step_by(stride)
}

/// The positions that a slice selects in a list of this length, by section 2.3.4.2 of the standard.
fn slice(length: usize, start: Option<i64>, end: Option<i64>, step: i64) -> impl Iterator<Item = usize> {
    let length = length as i64;
    let (lowest, highest) = if step < 0 { (-1, length - 1) } else { (0, length) };
    let bound = |index: i64| (if index < 0 { length + index } else { index }).clamp(lowest, highest);
    let (first, last) = if step < 0 { (highest, lowest) } else { (lowest, highest) };
    let (start, end) = (start.map_or(first, bound), end.map_or(last, bound));
    let positions = std::iter::successors(Some(start), move |position| Some(position + step));
    positions
        .take_while(move |position| (step > 0 && *position < end) || (step < 0 && *position > end))
        .map(|it| it as usize)
}

/// The plain steps from `json` to the node that starts `offset` bytes into it.
pub(super) fn steps_to(json: &str, offset: usize) -> String {
    let start_of = |part: &str| part.as_ptr().addr() - json.as_ptr().addr();
    let (mut node, mut steps) = (json, String::new());
    while start_of(node) < offset {
        let (mut previous, is_list) = ("", node.starts_with('['));
        for (position, part) in LongJson(node).parts().enumerate() {
            if start_of(part) + part.len() > offset {
                steps += &if is_list { format!("[{position}]") } else { member_step(previous) };
                node = part;
                break;
            }
            previous = part;
        }
    }
    steps
}

fn member_step(key: &str) -> String {
    let name = long_json::parse(key);
    match name.as_str() {
        Some(name) if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) => {
            format!(".{name}")
        }
        _ => format!("[{name}]"),
    }
}
