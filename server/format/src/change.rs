//! An edit that is described by its aim, so that it survives what others type meanwhile.

use crate::{Document, TextEdit};
use std::sync::Arc;

/// An edit that can be worked out again for whatever the text has become.
pub trait Change: Sync {
    /// Why it does not apply to a text.
    type Error;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Self::Error>;

    /// Whether `document` shows that it has been made.
    fn is_in(&self, document: &Arc<Document>) -> bool;
}
