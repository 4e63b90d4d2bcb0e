//! One version of a view, with the source that it stands for.

mod applying;
mod base;
mod following;
mod places;

use super::map::Map;
use super::parse;
use super::piece::{Form, Piece, first_difference};
use super::source::SourceSection;
use base::{Base, view_texts};
use std::sync::{Arc, OnceLock};
use uuid::Uuid;
use voiden_ls_format::{Code, Document, Problem, Span};

/// The short form of a file.
pub fn show(document: &Arc<Document>) -> String {
    Base::new(Arc::clone(document), [].iter(), None).views().concat()
}

/// A view and its source. An edit gives a new one, which shares the sections that the edit spares.
pub struct ShortForm {
    base: Arc<Base>,
    /// There is always at least one, for what stands above any `###`.
    sections: Vec<Placed>,
    view: Arc<Document>,
    source: Arc<Document>,
}

/// A section as it is typed. Spans count from its start.
struct Section {
    text: String,
    pieces: Vec<Piece>,
    source: Arc<SourceSection>,
    lineage: Lineage,
    map: OnceLock<Map>,
}

/// What a typed section stems from. It is handed on from one version of the section to the next.
#[derive(Clone)]
struct Lineage {
    /// The source that its edits are spliced into.
    template: Arc<SourceSection>,
    /// Its index in the base. A new section and a copy have none.
    home: Option<usize>,
    /// What the uids of its new blocks are made from.
    seed: Uuid,
}

/// A section with its place in both texts.
struct Placed {
    section: Arc<Section>,
    view: Span,
    source: Span,
}

impl ShortForm {
    pub fn of(source: &Document) -> Self {
        let base = Base::new(Arc::new(source.clone()), [].iter(), None);
        let views = base.views();
        Self::showing(base, views)
    }

    /// `texts` has one for each section of the base. One that does not say what its section does is replaced.
    fn showing(base: Base, texts: Vec<String>) -> Self {
        let (mut sections, mut view, mut start) = (Vec::new(), String::new(), base.start);
        for (index, ((source, usual), text)) in base.sections.iter().zip(base.views()).zip(texts).enumerate() {
            let typed = Some(&text).filter(|text| **text != usual).map(|text| parse::section(text));
            let (text, pieces) = match typed {
                Some(pieces) if first_difference(&pieces, &source.shown).is_none() => (text, pieces),
                _ => (usual, source.shown.clone()),
            };
            let places =
                (Span::new(view.len(), view.len() + text.len()), Span::new(start, start + source.text().len()));
            view.push_str(&text);
            start = places.1.end;
            let lineage = Lineage { template: Arc::clone(source), home: Some(index), seed: Uuid::new_v4() };
            let section = Section { text, pieces, source: Arc::clone(source), lineage, map: OnceLock::new() };
            sections.push(Placed { section: Arc::new(section), view: places.0, source: places.1 });
        }
        Self {
            source: Arc::clone(&base.document),
            base: Arc::new(base),
            sections,
            view: Arc::new(Document::plain(view)),
        }
    }

    pub fn view(&self) -> &Arc<Document> {
        &self.view
    }

    /// The `.void` text that the view stands for. No other version shares this `Arc`.
    pub fn source(&self) -> &Arc<Document> {
        &self.source
    }

    /// The `.void` text that it was applied to.
    pub fn base(&self) -> &Arc<Document> {
        &self.base.document
    }

    /// The view with the usual spelling and spacing. What cannot be applied stays as it is.
    pub fn formatted(&self) -> String {
        view_texts(self.sections.iter().map(|placed| &*placed.section.source)).concat()
    }

    /// The text that cannot be applied, with spans in the view. While there is any, the source must not be saved.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for Placed { section, view, .. } in &self.sections {
            for head in
                section.pieces.iter().filter(|piece| piece.form == Form::Unapplied).flat_map(|piece| &piece.head)
            {
                problems.push(Problem::error(Code::InvalidShortForm, head.span.after(view.start), head.value(1)));
            }
        }
        problems
    }
}
