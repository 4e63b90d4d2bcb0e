//! The arguments of a published tool, and how they are escaped for their place.

use crate::place::Place;
use crate::{json_text, percent, xml_text};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The arguments of one call, by the name between the braces that receive them.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub given: BTreeMap<String, Value>,
    /// Optional ones that were left out. What holds one drops out of the request.
    pub omitted: BTreeSet<String>,
}

pub(crate) static NONE: Arguments = Arguments { given: BTreeMap::new(), omitted: BTreeSet::new() };

impl Arguments {
    pub fn text(&self, name: &str) -> Option<String> {
        self.given.get(name).map(json_text::plain)
    }
}

/// Gives `value` as it has to be written after `before`.
pub(crate) fn escaped(value: &Value, place: Place, before: &str, in_json_string: bool) -> String {
    let text = json_text::plain(value);
    match place {
        Place::Plain => text,
        Place::Query => crate::query::escaped(before, text, false),
        Place::Url => percent::encoded_strictly(&text),
        Place::Xml => xml_text::escaped(&text),
        Place::Json | Place::GraphQl if in_json_string => json_text::escaped(&text),
        Place::Yaml if is_in_string(last_line(before)) => json_text::escaped(&text),
        // JSON on one line is YAML too.
        Place::Json | Place::GraphQl | Place::Yaml => value.to_string(),
    }
}

pub(crate) fn is_in_string(before: &str) -> bool {
    let mut tracker = json_text::StringTracker::default();
    tracker.pass(before);
    tracker.in_string
}

pub(crate) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}
