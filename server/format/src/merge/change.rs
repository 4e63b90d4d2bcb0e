//! A change that takes what one text has changed into another, which may be typed in meanwhile.

use super::{Conflict, merged};
use crate::{Change, Document, TextEdit};
use parking_lot::Mutex;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::sync::Arc;

/// The changes that have led to `text`, from the first of `bases` that allows them to be merged.
pub struct Merging<'a> {
    bases: &'a [&'a str],
    text: &'a str,
    /// The document that it has last been tried on, and the text that it was to become.
    attempt: Mutex<Option<(Arc<Document>, String)>>,
}

/// A document that a [`Merging`] does not fit.
#[derive(Debug, thiserror::Error)]
#[error("the same lines have been changed elsewhere")]
pub struct Declined {
    pub document: Arc<Document>,
    pub conflict: Conflict,
}

impl<'a> Merging<'a> {
    /// There has to be a base.
    pub fn new(bases: &'a [&'a str], text: &'a str) -> Self {
        Self { bases, text, attempt: Mutex::default() }
    }

    pub fn result(&self, document: &Document) -> Result<String, Conflict> {
        let mut result = merged(self.bases[0], document, self.text);
        for base in &self.bases[1..] {
            result = result.or_else(|_| merged(base, document, self.text));
        }
        result
    }

    pub fn changes_nothing(&self, document: &Document) -> bool {
        self.result(document).is_ok_and(|text| text == document.text())
    }
}

impl Change for Merging<'_> {
    type Error = Declined;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Declined> {
        let text = self.result(document).map_err(|conflict| Declined { document: Arc::clone(document), conflict })?;
        let edit = document.edit_to(&text);
        *self.attempt.lock() = Some((Arc::clone(document), text));
        Ok(edit)
    }

    /// The person may have typed on since. An edit is made whole or not at all, so any part of it shows that it is in.
    fn is_in(&self, document: &Arc<Document>) -> bool {
        if self.changes_nothing(document) {
            return true;
        }
        let attempt = self.attempt.lock();
        let Some((before, after)) = &*attempt else { return false };
        let [old, new] = [before.text(), after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        capture_diff_slices(Algorithm::Patience, &old, &new).iter().any(|operation| {
            let telling = match operation {
                DiffOp::Equal { .. } => return false,
                DiffOp::Delete { .. } => old[operation.old_range()].concat(),
                DiffOp::Insert { .. } | DiffOp::Replace { .. } => new[operation.new_range()].concat(),
            };
            let [then, meant, now] = [before.text(), after, document.text()].map(|text| text.matches(&telling).count());
            // A keystroke in a line makes it look deleted too.
            let is_mere_keystroke = meant < then && document.text().lines().count() >= old.len();
            !telling.trim().is_empty() && now == meant && now != then && !is_mere_keystroke
        })
    }
}
