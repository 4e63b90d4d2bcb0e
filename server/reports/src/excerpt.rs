//! A problem with the line that it is about.

use crate::style::inert;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use voiden_ls_format::{Document, Problem};
use voiden_ls_model::Mask;
use voiden_ls_store::Finding;

/// The problem in colour, with its secrets masked.
pub fn render(problem: &Problem, file: &str, document: &Document, mask: &Mask<'_>) -> String {
    coloured(&Finding::new(problem, document).masked(mask), file)
}

pub(crate) fn coloured(finding: &Finding, file: &str) -> String {
    draw(finding, file, &Renderer::styled())
}

pub(crate) fn plain(finding: &Finding, file: &str) -> String {
    draw(finding, file, &Renderer::plain())
}

fn draw(finding: &Finding, file: &str, renderer: &Renderer) -> String {
    let level = match finding.severity.as_str() {
        "error" => Level::ERROR,
        "warning" => Level::WARNING,
        _ => Level::NOTE.with_name("hint"),
    };
    // The renderer defuses the ASCII control characters. The others become one that is as long, to keep the span.
    let source = finding.source.replace(|c: char| c.is_control() && !c.is_ascii(), "¿");
    let snippet = Snippet::source(&source)
        .line_start(finding.first_line)
        .path(inert(file))
        .annotation(AnnotationKind::Primary.span(finding.span.clone()));
    // A title is kept to one line, so further lines become a note.
    let (title, details) = match finding.message.split_once('\n') {
        Some((title, details)) => (title, Some(details)),
        None => (finding.message.as_str(), None),
    };
    let report = (level.primary_title(inert(title.trim_end_matches(':'))).id(inert(&finding.code)).element(snippet))
        .elements(details.map(|details| Level::NOTE.no_name().message(inert(details))))
        .elements(finding.help.iter().map(|help| Level::HELP.message(inert(help))));
    renderer.render(&[report])
}
