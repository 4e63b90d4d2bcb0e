//! One range of offsets for a file and all that it imports.
//!
//! The file's own spans stay as they are. Each imported document gets a range beyond them, so that a plain
//! [`Span`] says which file it is in, and nothing downstream has to carry a path beside it.

use crate::{Project, UNSAVED_FILE};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::{Document, Problem, Span, Text, template};

#[derive(Debug)]
pub struct Sources {
    pub project: Project,
    /// The file itself comes first.
    sources: Vec<Source>,
}

#[derive(Debug)]
struct Source {
    base: usize,
    path: PathBuf,
    document: Arc<Document>,
    /// The link in the file itself that led here. An inherited file has none.
    link: Option<Span>,
}

/// A span in the file where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub path: &'a Path,
    pub document: &'a Arc<Document>,
    pub span: Span,
}

impl Sources {
    pub fn new(project: Project, path: PathBuf, document: Arc<Document>) -> Self {
        Self { project, sources: vec![Source { base: 0, path, document, link: None }] }
    }

    /// Returns the offset at which the document now starts.
    pub(crate) fn add(&mut self, path: PathBuf, document: Arc<Document>, link: Option<Span>) -> usize {
        let base = self.sources.last().map_or(0, |last| last.base + last.document.text().len() + 1);
        let link = link.and_then(|link| self.own_span(link));
        self.sources.push(Source { base, path, document, link });
        base
    }

    fn source_of(&self, span: Span) -> &Source {
        &self.sources[self.sources.partition_point(|source| source.base <= span.start) - 1]
    }

    pub fn path(&self) -> &Path {
        &self.sources[0].path
    }

    /// Whether the sections are in no file.
    pub fn is_unsaved(&self) -> bool {
        self.path().ends_with(UNSAVED_FILE)
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.sources[0].document
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|source| source.path.as_path())
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.sources.iter().map(|source| &source.document)
    }

    pub fn locate(&self, span: Span) -> Location<'_> {
        let Source { base, path, document, .. } = self.source_of(span);
        Location { path, document, span: Span::new(span.start - base, span.end - base) }
    }

    pub fn is_own(&self, span: Span) -> bool {
        self.source_of(span).base == 0
    }

    /// The span itself, or the link that imported it. Absent for what is inherited.
    pub fn own_span(&self, span: Span) -> Option<Span> {
        if self.is_own(span) { Some(span) } else { self.source_of(span).link }
    }

    /// `folder/file.void:12`
    pub fn describe(&self, span: Span) -> String {
        let Location { path, document, span } = self.locate(span);
        format!("{}:{}", self.project.name_of(path), document.line_number(span.start))
    }

    /// Where `{{name}}` is written in `text`; the whole value if folding or escapes hide it.
    pub fn reference_span(&self, text: &Text, name: &str) -> Span {
        let Location { document, span, .. } = self.locate(text.span);
        let written = document.slice(span);
        for outer in template::references(written) {
            // The query of a capture may hold references itself.
            let inside = outer.span.start + "{{".len();
            let mut inner = template::references(&written[inside..outer.span.end]);
            let found = if outer.name == name {
                Some(outer.span)
            } else {
                inner.find(|it| it.name == name).map(|it| it.span.after(inside))
            };
            if let Some(found) = found {
                return found.after(text.span.start);
            }
        }
        text.span
    }

    /// Moves a problem in an imported block to its link, or else to `fallback`, and says where it really is.
    pub fn bring_home(&self, problem: Problem, fallback: Span) -> Problem {
        if self.is_own(problem.span) {
            return problem;
        }
        Problem {
            message: format!("{} (in `{}`)", problem.message, self.describe(problem.span)),
            span: self.own_span(problem.span).unwrap_or(fallback),
            fix: None,
            ..problem
        }
    }
}
