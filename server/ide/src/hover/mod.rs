mod query;
mod request;
mod variable;
mod vocabulary;

use crate::contract;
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
    let described = contract::subject_at(snapshot, offset);
    let usual = variable::hover(snapshot, offset)
        .or_else(|| query::hover(snapshot, offset))
        .or_else(|| request::hover(snapshot, offset, preview));
    match (described, usual) {
        // A variable in a URL is the narrower thing, and speaks alone.
        (Some(subject), Some(usual)) if usual.span.range().len() < subject.span.range().len() => Some(usual),
        (Some(subject), usual) => {
            let rest = usual.map(|it| format!("\n\n---\n\n{}", it.markdown)).unwrap_or_default();
            Some(Hover { span: subject.span, markdown: subject.markdown + &rest })
        }
        (None, usual) => usual.or_else(|| vocabulary::hover(&snapshot.document, offset)),
    }
}
