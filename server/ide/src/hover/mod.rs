mod query;
mod request;
mod variable;
mod vocabulary;

use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::Span;
use voiden_ls_model::Outcome;

#[derive(Debug, PartialEq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

/// `preview` builds the request of a section, by its index, without sending it.
pub fn hover(snapshot: &Snapshot, offset: usize, preview: &dyn Fn(&View, usize) -> Outcome) -> Option<Hover> {
    variable::hover(snapshot, offset)
        .or_else(|| query::hover(snapshot, offset))
        .or_else(|| request::hover(snapshot, offset, preview))
        .or_else(|| vocabulary::hover(&snapshot.document, offset))
}
