//! What a query has selected: one value, or a number of items.

use super::select::{self, Walk};
use super::syntax::Segment;
use super::{Path, Query};
use crate::long_json::LongJson;
use crate::value_path::Matching;
use crate::{Found, Secrets};
use std::borrow::Cow;
use std::time::Instant;

/// What a query needs besides the value that its head has led to.
pub struct Surroundings<'a, 's> {
    /// The body's text, if the path leads into it. Inside a filter it is `$`.
    pub body: Option<&'a str>,
    /// Whether the head of the path is the whole body.
    pub starts_at_body: bool,
    pub is_html: bool,
    pub matching: Matching,
    pub deadline: Instant,
    /// It learns what a step makes of a secret.
    pub secrets: &'s mut Secrets,
}

/// How many values a query stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    One,
    /// All that a wildcard, a slice or a list of selectors has found.
    All,
    /// All that a filter or an XPath query has found. A capture wants exactly one of them.
    Matches,
    /// The same as `All`, but one is enough for an assertion.
    Any,
}

/// The values that a query leads to.
pub struct Selection<'a> {
    /// For [`Quantity::One`], there is exactly one.
    pub items: Vec<Item<'a>>,
    pub quantity: Quantity,
    /// Whether there was nothing to select from, which is not the same as an empty list.
    pub(super) lacks_source: bool,
    /// Whether the values were read from the selected items, and are not those items themselves.
    pub(super) has_tail: bool,
    /// The JSON text that the items were selected from.
    source: Cow<'a, str>,
}

/// One selected item.
pub struct Item<'a> {
    /// What the rest of the query has read from it.
    pub value: Option<Found<'a>>,
    /// Where it starts in the text that it was selected from.
    pub(super) offset: Option<usize>,
}

impl Query<'_> {
    /// Goes on from `head`, the value that the plain start of the path leads to. An error says why it cannot look.
    pub fn select<'a>(
        &self,
        head: Option<Found<'a>>,
        around: &mut Surroundings<'a, '_>,
    ) -> Result<Selection<'a>, String> {
        // A pattern is written for the body as the server has spaced it.
        let is_whole_body = self.path.segments.is_empty() && around.starts_at_body;
        around.is_html &= is_whole_body;
        let head = match (around.body, self.steps.first()) {
            (Some(body), Some(step)) if is_whole_body && step.reads_text() && !body.is_empty() => {
                Some(Found::Text(body))
            }
            _ => head,
        };
        let mut selection = self.path.select(head, around.body, around.matching, around.deadline)?;
        for step in &self.steps {
            selection = step.apply(selection, around)?;
            around.is_html = false;
        }
        Ok(selection)
    }
}

impl Path<'_> {
    pub(crate) fn has_filter(&self) -> bool {
        self.segments.iter().any(Segment::has_filter)
    }

    pub(super) fn select<'a>(
        &self,
        head: Option<Found<'a>>,
        root: Option<&str>,
        matching: Matching,
        deadline: Instant,
    ) -> Result<Selection<'a>, String> {
        let Some(last_selecting) = self.segments.iter().rfind(|it| !it.is_singular()).or(self.segments.last()) else {
            return Ok(Selection::of_one(head));
        };
        let quantity = if last_selecting.has_filter() { Quantity::Matches } else { Quantity::All };
        let mut selection = match head.filter(|head| !head.outline().is_null()) {
            None => Selection { lacks_source: true, ..Selection::of_many(Vec::new(), quantity) },
            Some(Found::Long(LongJson(json))) => {
                let items = self.items_in(json, root, matching, deadline)?;
                Selection { source: json.into(), ..Selection::of_many(items, quantity) }
            }
            Some(head) if head.is_list() || head.is_object() => {
                let json = head.text().into_owned();
                let items = self.items_in(&json, root, matching, deadline)?.into_iter().map(Item::into_owned).collect();
                Selection { source: json.into(), ..Selection::of_many(items, quantity) }
            }
            Some(Found::Text(_)) => return Err("the body is not JSON, so no path can be followed in it".to_owned()),
            Some(_) => {
                return Err(format!(
                    "`{}` is neither a list nor an object; for JSON in a text, use the step `json`",
                    self.head
                ));
            }
        };
        selection.has_tail = !self.tail.is_empty();
        if self.segments.iter().all(Segment::is_singular) {
            selection = Selection::of_one(selection.items.pop().and_then(|item| item.value));
        }
        Ok(selection)
    }

    fn items_in<'j>(
        &self,
        json: &'j str,
        root: Option<&str>,
        matching: Matching,
        deadline: Instant,
    ) -> Result<Vec<Item<'j>>, String> {
        let mut items = Vec::new();
        for node in Walk::new(root.map_or(json, str::trim), matching, deadline).follow(json, &self.segments)? {
            select::check_deadline(deadline)?;
            // The walk's nodes live only as long as the root does, so each is taken from `json` again.
            let offset = node.as_ptr().addr() - json.as_ptr().addr();
            let item = Found::unparsed(&json[offset..offset + node.len()]);
            let value = item.clone().find(self.tail, matching);
            if value.is_none()
                && let Some(reason) = item.obstacle(self.tail)
            {
                return Err(reason);
            }
            items.push(Item { value, offset: Some(offset) });
        }
        Ok(items)
    }
}

impl<'a> Selection<'a> {
    pub(crate) fn of_one(value: Option<Found<'a>>) -> Self {
        Self::of_many(vec![Item { value, offset: None }], Quantity::One)
    }

    pub(super) fn of_many(items: Vec<Item<'a>>, quantity: Quantity) -> Self {
        Self { items, quantity, lacks_source: false, has_tail: false, source: Cow::default() }
    }

    /// Whether a list has been read from the selected items, as in `items[*].tags`.
    pub(super) fn has_read_lists(&self) -> bool {
        let mut values = self.items.iter().flat_map(|item| &item.value).peekable();
        self.has_tail && values.peek().is_some() && values.all(Found::is_list)
    }

    /// The plain path of the item at `position`, if it is a part of the JSON that `path` was followed in.
    pub fn path_of(&self, path: &Path<'_>, position: usize) -> Option<String> {
        let steps = select::steps_to(&self.source, self.items.get(position)?.offset?);
        Some(format!("{}{steps}{}", path.head, path.tail))
    }

    /// The only value, or a list of the first `limit` with null for what is missing. Nothing if there was nothing to
    /// look in.
    pub fn to_value(&self, limit: usize) -> Option<serde_json::Value> {
        let tree = |item: &Item<'_>| item.value.as_ref().map(|found| found.tree().into_owned());
        match self.quantity {
            Quantity::One => tree(self.items.first()?),
            _ if self.lacks_source => None,
            _ => Some(self.items.iter().take(limit).map(|item| tree(item).unwrap_or_default()).collect()),
        }
    }
}

impl Item<'_> {
    pub(super) fn into_owned(self) -> Item<'static> {
        Item { value: self.value.map(|found| found.tree().into_owned().into()), offset: self.offset }
    }
}
