//! Byte offsets to LSP positions, and back.

use std::sync::Arc;
use tower_lsp_server::ls_types::{self as lsp, DiagnosticSeverity, NumberOrString};
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::{Document, Encoding, Position, Problem, Severity, Span, TextEdit};

/// Converts for one document. If the editor shows that as a short form, positions count in the short form.
pub(crate) struct Converter<'a> {
    document: &'a Document,
    encoding: Encoding,
    pub(crate) form: Option<Arc<ShortForm>>,
}

impl<'a> Converter<'a> {
    /// `form` is the one whose source `document` is.
    pub(crate) fn new(document: &'a Document, form: Option<Arc<ShortForm>>, encoding: Encoding) -> Self {
        Self { document, encoding, form }
    }

    /// Converts for the text that the editor has, whatever that stands for.
    pub(crate) fn shown(&self) -> Converter<'_> {
        Converter::new(self.form.as_ref().map_or(self.document, |form| form.view()), None, self.encoding)
    }

    pub(crate) fn offset(&self, position: lsp::Position) -> usize {
        let offset = self.shown().document.offset(position_of(position), self.encoding);
        self.form.as_ref().map_or(offset, |form| form.in_source(offset))
    }

    pub(crate) fn span(&self, range: lsp::Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    /// All that a line of the editor stands for.
    pub(crate) fn line(&self, line: u32) -> Span {
        let start = self.shown().offset(lsp::Position::new(line, 0));
        self.form.as_ref().map_or_else(|| self.document.line_at(start), |form| form.line_in_source(start))
    }

    pub(crate) fn position(&self, offset: usize) -> lsp::Position {
        if self.form.is_some() {
            return self.range(Span::empty(offset)).end;
        }
        let Position { line, column } = self.document.position(offset, self.encoding);
        lsp::Position::new(line as u32, column as u32)
    }

    pub(crate) fn range(&self, span: Span) -> lsp::Range {
        match &self.form {
            Some(form) => self.shown().range(form.in_view(span)),
            None => lsp::Range::new(self.position(span.start), self.position(span.end)),
        }
    }

    /// The range of this very text. A short form may hide it.
    pub(crate) fn exact_range(&self, span: Span) -> Option<lsp::Range> {
        Some(self.shown().range(self.form.as_ref().map_or(Some(span), |form| form.exactly_in_view(span))?))
    }

    pub(crate) fn edit(&self, edit: &TextEdit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.new_text.clone())
    }

    /// There are none if the edits change only what a short form hides.
    pub(crate) fn edits(&self, edits: Vec<TextEdit>) -> Vec<lsp::TextEdit> {
        match &self.form {
            Some(form) => Vec::from_iter(form.edit_in_view(edits).map(|edit| self.shown().edit(&edit))),
            None => edits.iter().map(|edit| self.edit(edit)).collect(),
        }
    }

    pub(crate) fn diagnostic(&self, problem: &Problem) -> lsp::Diagnostic {
        lsp::Diagnostic {
            range: self.range(problem.span),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(problem.code.name().to_owned())),
            source: Some("voiden-ls".to_owned()),
            message: problem.to_string(),
            ..lsp::Diagnostic::default()
        }
    }
}

/// `offset` finds a position in the text. A range may be written backwards.
pub(crate) fn span_of(range: lsp::Range, offset: impl Fn(Position) -> usize) -> Span {
    let (start, end) = (offset(position_of(range.start)), offset(position_of(range.end)));
    Span::new(start.min(end), start.max(end))
}

fn position_of(position: lsp::Position) -> Position {
    Position { line: position.line as usize, column: position.character as usize }
}
