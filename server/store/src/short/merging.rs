//! Takes what one text has changed into another.

use std::sync::Arc;
use voiden_ls_format::{Change, Document, TextEdit, merge};

/// Both have changed the same lines.
#[derive(Debug, thiserror::Error)]
#[error("the same lines have been changed elsewhere")]
pub(super) struct Conflict;

/// The changes that have led to `text`, from the first of `bases` that allows them to be merged.
pub(super) struct Merging<'a> {
    pub(super) bases: &'a [&'a str],
    pub(super) text: &'a str,
}

impl Merging<'_> {
    pub(super) fn result(&self, document: &Document) -> Result<String, Conflict> {
        self.bases.iter().find_map(|base| merge::merged(base, document.text(), self.text)).ok_or(Conflict)
    }
}

impl Change for Merging<'_> {
    type Error = Conflict;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Conflict> {
        Ok(document.edit_to(&self.result(document)?))
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        self.result(document).is_ok_and(|text| text == document.text())
    }
}
