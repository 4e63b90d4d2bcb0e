//! Captured variables, each with the request that brought it.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;
use voiden_ls_model::Captured;

/// The captured variables of one scope.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CaptureSet {
    /// Each with where and when it was captured.
    pub details: Captures,
    /// The same, as the engine takes them.
    pub values: Captured,
}

impl From<Captures> for CaptureSet {
    fn from(details: Captures) -> Self {
        let values = details.iter().map(|(name, capture)| (name.clone(), capture.value.clone())).collect();
        Self { details, values }
    }
}

/// One captured variable, as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capture {
    pub value: Value,
    /// The file that captured it, from the project root.
    pub file: String,
    /// The label of the section that captured it, or else its method and URL as they are written.
    pub section: String,
    pub at: Timestamp,
    /// It was a secret where it came from, whatever it is called now.
    #[serde(default, rename = "isSecret", skip_serializing_if = "std::ops::Not::not")]
    pub is_secret: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub destination: Option<Destination>,
}

impl Capture {
    /// A stored capture that has none still names its section.
    pub fn destination(&self, name: &str) -> Cow<'_, Destination> {
        let named = || Destination {
            file: self.file.clone(),
            title: self.section.clone(),
            names: vec![name.to_lowercase()],
            ..Destination::default()
        };
        self.destination.as_ref().map_or_else(|| Cow::Owned(named()), Cow::Borrowed)
    }
}

pub type Captures = IndexMap<String, Arc<Capture>>;

/// Where a request went. What it left behind counts only while it would still go there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Destination {
    /// The request's file, from the project root.
    pub file: String,
    pub title: String,
    pub request_uid: Option<String>,
    pub index: Option<usize>,
    /// The captured variables that it set, in lower case.
    pub names: Vec<String>,
    /// The URL as it was written, for when the section is gone.
    pub url: String,
    /// Absent where it was not noted.
    pub origin: Option<String>,
    pub reroute: Option<Reroute>,
}

/// What a script or a plugin had to go on when it sent the request to another host than its URL names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reroute {
    pub variables: Vec<String>,
    /// A digest of their values and of the script.
    pub digest: String,
}
