//! The sections of a file, and of all files.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_analysis::{Context, Host, Snapshot, Source, View};
use voiden_ls_format::{Document, Kind, Shift, Span};
use voiden_ls_model::request::address::path_of;
use voiden_ls_project::Section;

/// A section, as an editor lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct OutlineEntry {
    pub label: Option<String>,
    pub extent: Span,
    pub head: Span,
    /// Such as `POST /orders`, with where it is written.
    pub request: Option<(String, Span)>,
}

impl Shift for OutlineEntry {
    fn shift(&mut self, by: isize) {
        self.extent.shift(by);
        self.head.shift(by);
        if let Some((_, span)) = &mut self.request {
            span.shift(by);
        }
    }
}

pub fn outline(snapshot: &Snapshot) -> Vec<OutlineEntry> {
    snapshot.collect(|chunk| entries_of(chunk.view()))
}

fn entries_of(view: &View) -> Vec<OutlineEntry> {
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
    Some(match text_of(Kind::Url) {
        Some(url) => format!("{} {}", text_of(Kind::Method).as_deref().unwrap_or("GET").to_uppercase(), path_of(&url)),
        None => request.type_name.value.clone(),
    })
}

pub struct FoundSection {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub name: String,
    pub head: Span,
}

/// The sections in and below `folders` whose name holds the letters of `query` in order.
pub fn find_sections(host: &Arc<dyn Host>, folders: &[PathBuf], query: &str) -> Vec<FoundSection> {
    // One folder may lie inside another.
    let files: BTreeSet<PathBuf> =
        folders.iter().flat_map(|it| host.void_files(it, false).unwrap_or_default()).collect();
    let (mut found, mut contexts) = (Vec::new(), HashMap::new());
    for path in &files {
        let Some((document, folder)) = host.document(path).ok().zip(path.parent()) else { continue };
        let context = contexts.entry(folder).or_insert_with(|| Arc::new(Context::load(Arc::clone(host), folder)));
        let view = View::new(Arc::clone(context), path, &document, Source::Disk);
        for OutlineEntry { label, head, request, .. } in entries_of(&view) {
            let name = label.into_iter().chain(request.map(|(line, _)| line)).collect::<Vec<_>>().join(" · ");
            if has_in_order(&name, query) {
                found.push(FoundSection { path: path.clone(), document: Arc::clone(&document), name, head });
            }
        }
    }
    found
}

/// Whether `name` holds the letters of `query` in order, in any letter case, as editors match what is typed.
pub(crate) fn has_in_order(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.to_lowercase().chars().filter(|c| !c.is_whitespace()).all(|wanted| letters.any(|c| c == wanted))
}
