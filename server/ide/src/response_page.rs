//! A run as a Markdown page, to open beside its file.

use crate::markdown::{code, fenced};
use std::path::PathBuf;
use voiden_ls_analysis::Run;
use voiden_ls_model::{Presentation, ReportEntry, Response};

/// Editors crawl on more than this.
const MAX_SHOWN_BYTES: usize = 2 << 20;

/// `save` keeps a body that cannot be shown, and says where.
pub fn response_page(
    run: &Run,
    reveal_secrets: bool,
    save: impl FnOnce(&[u8]) -> std::io::Result<PathBuf>,
) -> std::io::Result<String> {
    let outcome = &run.outcome;
    let result = run.report(Presentation { reveal_secrets, body_limit: Some(MAX_SHOWN_BYTES) });
    let mark = crate::lenses::mark(outcome);
    let mut parts = vec![
        format!("# {mark} {} · {}", code(&run.title), run.summary()),
        code(&format!("{} {}", result.method, result.url)),
    ];

    let passed = result.report_entries.iter().filter_map(|entry| match entry {
        ReportEntry::Assertion { message, passed: true, .. } => Some(format!("✓ {message}")),
        _ => None,
    });
    let problems = outcome.problems(reveal_secrets);
    let failed = problems.iter().filter(|it| it.is_error()).map(|it| format!("✗ {it}"));
    let logs = result.report_entries.iter().filter_map(|entry| match entry {
        ReportEntry::Log { message, level } => Some(format!("{level}: {message}")),
        ReportEntry::Assertion { .. } => None,
    });
    let notes: Vec<String> = failed.chain(passed).chain(logs).collect();
    parts.extend((!notes.is_empty()).then(|| fenced("text", &notes.join("\n"))));

    if let Some(response) = &outcome.response {
        let saved = |what: &str, bytes: &[u8]| {
            save(bytes).map(|path| format!("{what}, saved as {}.", code(&path.to_string_lossy())))
        };
        let mask = outcome.mask(reveal_secrets);
        match response.pretty_text().map(|text| mask.text(&text)) {
            Some(text) if text.is_empty() => {}
            Some(text) if text.len() <= MAX_SHOWN_BYTES => parts.push(fenced(language_of(response), &text)),
            Some(text) => parts.push(saved("The body is too long to show", text.as_bytes())?),
            None => parts
                .push(saved(&format!("The body is binary, {} bytes", response.body.size()), response.body.whole())?),
        }
        parts.extend([
            "## Response".to_owned(),
            fenced("http", &format!("{} {}", response.version, result.response_head())),
        ]);
    }
    if !result.request_headers.is_empty() {
        parts.extend(["## Request".to_owned(), fenced("http", &result.request_text())]);
    }
    Ok(parts.join("\n\n") + "\n")
}

fn language_of(response: &Response) -> &'static str {
    let declared = ["html", "xml", "yaml"].into_iter().find(|name| response.content_type().contains(name));
    if response.is_json() { "json" } else { declared.unwrap_or("text") }
}
