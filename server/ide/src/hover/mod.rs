mod request;
mod variable;
mod vocabulary;

use voiden_ls_format::Span;
use voiden_ls_workspace::{Session, View};

#[derive(Debug, PartialEq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub fn hover(session: &Session, view: &View, offset: usize) -> Option<Hover> {
    variable::hover(session, view, offset)
        .or_else(|| request::hover(session, view, offset))
        .or_else(|| vocabulary::hover(view.document(), offset))
}
