//! The namespace declarations of a whole document.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;

/// How many prefixes an error lists.
const MAX_LISTED: usize = 20;

/// The URIs that each prefix is bound to anywhere in a document. Default namespaces have the empty prefix.
#[derive(Default)]
pub(crate) struct Namespaces<'d> {
    uris: BTreeMap<&'d str, BTreeSet<&'d str>>,
}

impl<'d> Namespaces<'d> {
    pub(super) fn declare(&mut self, prefix: &'d str, uri: &'d str) {
        self.uris.entry(prefix).or_default().insert(uri);
    }

    /// Whether the document binds `prefix` to `uri` somewhere.
    pub(crate) fn binds(&self, prefix: &str, uri: &str) -> bool {
        if prefix == "xml" {
            return uri == roxmltree::NS_XML_URI;
        }
        self.uris.get(prefix).is_some_and(|uris| uris.contains(uri))
    }

    /// Fails, with the prefixes that the document does have, unless `prefix` is one of them.
    pub(crate) fn require(&self, prefix: &str) -> Result<(), Error> {
        if prefix == "xml" || self.uris.contains_key(prefix) {
            return Ok(());
        }
        let mut listed = Vec::new();
        for known in self.uris.keys() {
            if listed.len() == MAX_LISTED {
                listed.push("…".to_owned());
                break;
            }
            if !known.is_empty() {
                listed.push(format!("`{known}`"));
            }
        }
        let has = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
        Err(Error::Invalid(format!("the document does not declare the prefix `{prefix}`; it declares {has}")))
    }
}
