//! A problem with the line that it is about.

use crate::output::inert;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use voiden_ls_format::{Document, Problem, Severity};

pub(crate) fn render(problem: &Problem, file: &str, document: &Document) -> String {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let (first, last) = (document.line_at(problem.span.start), document.line_at(problem.span.end));
    let within = |offset: usize| offset.min(last.end) - first.start;
    let snippet = Snippet::source(&document.text()[first.start..last.end])
        .line_start(document.line_number(first.start))
        .path(inert(file))
        .annotation(AnnotationKind::Primary.span(within(problem.span.start)..within(problem.span.end)));
    let report = (level.primary_title(inert(&problem.message)).id(problem.code.name()).element(snippet))
        .elements(problem.help.iter().map(|help| Level::HELP.message(inert(help))));
    Renderer::styled().render(&[report])
}
