//! The sections of a file, and of all files.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_format::{Document, Span};
use voiden_ls_model::request::address::path_of;
use voiden_ls_project::Section;
use voiden_ls_workspace::{Session, View, void_files_in};

#[derive(Debug, PartialEq)]
pub struct OutlineEntry {
    pub label: Option<String>,
    pub extent: Span,
    pub head: Span,
    /// Such as `POST /orders`, with where it is written.
    pub request: Option<(String, Span)>,
}

pub fn outline(view: &View) -> Vec<OutlineEntry> {
    let entry = |section: &Section| {
        let written = section.request().and_then(|request| view.sources.own_span(request.span));
        let block = written.and_then(|span| view.document().block_at(span.start));
        OutlineEntry {
            label: section.label.clone().filter(|label| !label.trim().is_empty()),
            extent: section.extent,
            head: section.head,
            request: request_line(section).zip(block.map(|block| block.span)),
        }
    };
    view.sections.iter().map(entry).filter(|entry| entry.label.is_some() || entry.request.is_some()).collect()
}

/// `POST /orders`
pub fn request_line(section: &Section) -> Option<String> {
    let request = section.request()?;
    let text_of = |kind| request.child(kind).map(|child| child.plain_text().value).filter(|text| !text.is_empty());
    Some(match text_of("url") {
        Some(url) => format!("{} {}", text_of("method").as_deref().unwrap_or("GET").to_uppercase(), path_of(&url)),
        None => request.kind.value.clone(),
    })
}

pub struct FoundSection {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub name: String,
    pub head: Span,
}

/// The sections in the client's folders whose name holds the letters of `query` in order.
pub fn find_sections(session: &Session, query: &str) -> Vec<FoundSection> {
    // One folder may lie inside another.
    let files: BTreeSet<PathBuf> =
        session.roots().iter().flat_map(|root| void_files_in(root, false).unwrap_or_default()).collect();
    let mut found = Vec::new();
    for view in files.iter().filter_map(|path| session.view(path).ok()) {
        for OutlineEntry { label, head, request, .. } in outline(&view) {
            let name = label.into_iter().chain(request.map(|(line, _)| line)).collect::<Vec<_>>().join(" · ");
            let section =
                |name| FoundSection { path: view.path().to_owned(), document: Arc::clone(view.document()), name, head };
            found.extend(Some(name).filter(|name| has_in_order(name, query)).map(section));
        }
    }
    found
}

/// Whether `name` holds the letters of `query` in order, in any letter case, as editors match what is typed.
pub(crate) fn has_in_order(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.to_lowercase().chars().filter(|c| !c.is_whitespace()).all(|wanted| letters.any(|c| c == wanted))
}
