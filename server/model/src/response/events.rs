//! The events of a stream, as they lie in the text of its body.

use crate::json_text;
use crate::value_path::{self, Matching, split_first};
use serde_json::Value;

/// Lets a path reach one event without parsing them all.
#[derive(Clone, Debug)]
pub struct EventIndex {
    /// Where each event starts, and lastly where one more would start.
    pub starts: Vec<usize>,
    /// The members of the body besides `events`.
    pub members: Value,
}

impl EventIndex {
    /// The stream in a few words, as in `3 events, ended by duration`.
    pub fn summary(&self) -> String {
        let plural = if self.count() == 1 { "" } else { "s" };
        format!("{} event{plural}, ended by {}", self.count(), json_text::plain(&self.members["endedBy"]))
    }

    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// What is at the path, if anything. The outer `None` means that only the whole body can tell.
    pub fn find(&self, body: &[u8], path: &str, matching: Matching) -> Option<Option<Value>> {
        let found_in = |value: &Value, path| value_path::find(value, path, matching).map(|it| it.into_owned());
        let (first, rest) = split_first(path)?;
        if first != "events" {
            return (!first.eq_ignore_ascii_case("events")).then(|| found_in(&self.members, path));
        }
        let (step, rest) = split_first(rest)?;
        if step == "length" {
            return Some(found_in(&self.count().into(), rest));
        }
        let bounds = self.starts.windows(2).nth(step.parse().ok()?);
        let event = bounds.and_then(|bounds| serde_json::from_slice(&body[bounds[0]..bounds[1] - 1]).ok());
        Some(event.and_then(|event| found_in(&event, rest)))
    }
}
