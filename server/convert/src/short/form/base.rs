//! The source that a view is applied to.

use crate::short::source::SourceSection;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use voiden_ls_format::{Document, Span, lines};

/// A file, cut into sections. Every version of a view is applied to the same base, so undoing an edit gives the same bytes.
pub(super) struct Base {
    pub(super) document: Arc<Document>,
    /// The end of the byte-order mark and the front matter, which a view does not show.
    pub(super) start: usize,
    /// The first is what stands above any separator.
    pub(super) sections: Vec<Arc<SourceSection>>,
    /// The sections that have been deleted from earlier bases, latest last. One may be pasted again after a save.
    pub(super) deleted: Vec<Arc<SourceSection>>,
    pub(super) line_end: String,
    /// The text of every block that the view has shown as one line, by that line. A line may come back by an undo.
    pub(super) opaque_texts: Arc<Mutex<HashMap<String, String>>>,
}

impl Base {
    /// Sections that are `known` are not read again.
    pub(super) fn new<'a>(
        document: Arc<Document>,
        known: impl Iterator<Item = &'a Arc<SourceSection>>,
        earlier: Option<&Self>,
    ) -> Self {
        let known: HashMap<&str, &Arc<SourceSection>> = known.map(|section| (section.text(), section)).collect();
        let start = document.content_start();
        let mut starts = vec![start];
        for chunk in document.chunks() {
            // Every later chunk starts with its separator.
            let first = if chunk.span.start > 0 {
                Some(chunk.span)
            } else {
                chunk.blocks().first().filter(|it| it.is_separator).map(|it| it.span)
            };
            starts.extend(first.map(|span| span.start.max(start)));
        }
        let ends = starts[1..].iter().copied().chain([document.text().len()]);
        let opaque_texts = earlier.map(|it| Arc::clone(&it.opaque_texts)).unwrap_or_default();
        let mut sections = Vec::new();
        for (index, (start, end)) in starts.iter().zip(ends).enumerate() {
            let text = document.slice(Span::new(*start, end));
            let section = match known.get(text) {
                Some(section) if index > 0 => Arc::clone(section),
                _ => Arc::new(SourceSection::read(Document::parse(text.to_owned()), index > 0)),
            };
            for (line, text) in section.opaque_texts() {
                opaque_texts.lock().entry(line.to_owned()).or_insert_with(|| text.to_owned());
            }
            sections.push(section);
        }
        let line_end = lines::like(document.text(), "\n");
        Self { document, start, sections, deleted: Vec::new(), line_end, opaque_texts }
    }

    /// The view of each section, with the blank line that sets the next one off.
    pub(super) fn views(&self) -> Vec<String> {
        view_texts(self.sections.iter().map(|section| &**section))
    }
}

pub(super) fn view_texts<'a>(sections: impl ExactSizeIterator<Item = &'a SourceSection>) -> Vec<String> {
    let count = sections.len();
    let with_gap = |(index, section): (usize, &SourceSection)| {
        let gap = if section.view.is_empty() || index + 1 == count { "" } else { "\n" };
        format!("{}{gap}", section.view)
    };
    sections.enumerate().map(with_gap).collect()
}
