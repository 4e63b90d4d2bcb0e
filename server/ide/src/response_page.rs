//! Runs as a Markdown page, for an editor that has no viewer.

use crate::markdown::{code, fenced};
use crate::response_data::{BodyKind, MAX_SHOWN_MIB, RunDetails, RunLine, Showing, ShownBody, failures_first};
use std::io;
use std::sync::Arc;
use voiden_ls_analysis::Run;
use voiden_ls_model::Response;

/// Keeps a body that cannot be shown in a file, and gives the URL of that.
type Saving<'a> = &'a dyn Fn(&Run, &Response) -> io::Result<String>;

/// One run whole; or of several a line each, failures first, and then those failures and `asked_for` whole.
pub fn response_page(
    runs: &[Arc<Run>],
    asked_for: Option<&Arc<Run>>,
    reveal_secrets: bool,
    save: Saving<'_>,
) -> io::Result<String> {
    if let [run] = runs {
        return whole(run, reveal_secrets, save);
    }
    let (mut lines, mut pages) = (Vec::new(), Vec::new());
    for run in failures_first(runs) {
        let RunLine { title, mark, summary, .. } = RunLine::of(run, reveal_secrets);
        lines.push(format!("- {mark} {} · {summary}", code(&title)));
        if run.outcome.has_failed() || asked_for.is_some_and(|asked_for| Arc::ptr_eq(asked_for, run)) {
            pages.push(whole(run, reveal_secrets, save)?);
        }
    }
    pages.insert(0, format!("# {}\n\n{}\n", tally(runs), lines.join("\n")));
    Ok(pages.join("\n"))
}

/// As in `2 of 4 sections passed; 1 skipped`.
pub fn tally(runs: &[Arc<Run>]) -> String {
    let passed = runs.iter().filter(|run| run.outcome.is_success()).count();
    let noun = if runs.iter().any(|run| run.row.is_some()) { "requests" } else { "sections" };
    match runs.iter().filter(|run| run.outcome.skip.is_some()).count() {
        0 => format!("{passed} of {} {noun} passed", runs.len()),
        skipped => format!("{passed} of {} {noun} passed; {skipped} skipped", runs.len()),
    }
}

fn whole(run: &Run, reveal_secrets: bool, save: Saving<'_>) -> io::Result<String> {
    let RunDetails { line, checks, request, response_head, size, .. } = RunDetails::of(run, reveal_secrets);
    let request_line = request.lines().next().unwrap_or_default();
    let mut parts = vec![format!("# {} {} · {}", line.mark, code(&line.title), line.summary), code(request_line)];
    if !checks.is_empty() {
        let colon = |mark: &str| if mark.is_ascii() { ":" } else { "" };
        let notes: Vec<String> =
            checks.iter().map(|note| format!("{}{} {}", note.mark, colon(&note.mark), note.text)).collect();
        parts.push(fenced("text", &notes.join("\n")));
    }
    if let Some((response, head)) = run.outcome.response.as_ref().zip(response_head) {
        let body = ShownBody::of(&run.outcome, Showing { reveal_secrets, indents_json: true });
        let link = |what: String| save(run, response).map(|url| format!("{what}: <{url}>"));
        parts.extend(match body.kind {
            BodyKind::Empty => None,
            BodyKind::Json => Some(fenced("json", &body.text)),
            BodyKind::Xml => Some(fenced("xml", &body.text)),
            BodyKind::Html => Some(fenced("html", &body.text)),
            BodyKind::Yaml => Some(fenced("yaml", &body.text)),
            BodyKind::Text => Some(fenced("text", &body.text)),
            BodyKind::Image => Some(link(format!("The body is an image, {size} bytes"))?),
            BodyKind::Binary => Some(link(format!("The body is binary, {size} bytes"))?),
            BodyKind::TooLong => Some(link(format!("The body is too long to show, more than {MAX_SHOWN_MIB} MiB"))?),
        });
        parts.extend(["## Response".to_owned(), fenced("http", &head)]);
    }
    if request != request_line {
        parts.extend(["## Request".to_owned(), fenced("http", &request)]);
    }
    Ok(parts.join("\n\n") + "\n")
}
