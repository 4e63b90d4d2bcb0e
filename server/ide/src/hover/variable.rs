//! A variable's value right now, and where it came from.

use super::Hover;
use crate::markdown::{code, fenced};
use crate::{data, occurrences};
use jiff::Timestamp;
use serde_json::Value;
use voiden_ls_analysis::{Context, Snapshot};
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Document, Span};
use voiden_ls_model::HIDDEN;
use voiden_ls_model::captured::SectionCaptures;
use voiden_ls_model::dynamic;
use voiden_ls_model::scoped::Held;
use voiden_ls_project::Origin;

const MAX_SHOWN_CHARACTERS: usize = 2000;
const EXAMPLE: &str = "An example; each request gets a new value.";

pub(super) fn hover(snapshot: &Snapshot, offset: usize) -> Option<Hover> {
    let (span, name) = variable_at(&snapshot.document, offset)?;
    let source = Some(Reference { span, name: &name }.source()).filter(|source| *source != Source::Exchange)?;
    if let Some(markdown) = column(snapshot, offset, &name) {
        return Some(Hover { span, markdown });
    }
    let markdown = match snapshot.values().shown(&snapshot.context, &name) {
        Ok(value) => format!("{}\n\n{}", shown_value(&value), origin(&snapshot.context, source)),
        Err(problem) => problem.to_string(),
    };
    Some(Hover { span, markdown })
}

fn column(snapshot: &Snapshot, offset: usize, name: &str) -> Option<String> {
    let columns = data::columns(snapshot.chunk_at(offset));
    let (examples, values) = (columns.examples.get(name)?, snapshot.values());
    let is_secret = values.is_secret(&snapshot.context, Reference { span: Span::default(), name });
    let mut lines: Vec<String> = match snapshot.context.reveals_secrets {
        true => examples.clone(),
        false if is_secret => vec![HIDDEN.to_owned()],
        false => examples.iter().map(|value| values.secrets.mask().text(value)).collect(),
    };
    if columns.row_count > lines.len() && !is_secret {
        lines.push("…".to_owned());
    }
    Some(format!("{}\n\nA column of this section's `data`.", fenced("text", &lines.join("\n"))))
}

/// A `{{reference}}`, or the name in a capture row or a script.
fn variable_at(document: &Document, offset: usize) -> Option<(Span, String)> {
    document.block_at(offset).filter(|block| occurrences::takes_variables(block))?;
    let line = document.line_at(offset);
    let mut reference = occurrences::references(document.slice(line), line.start).find(|it| it.span.contains(offset));
    if let Some(query) = reference.filter(|it| it.source() == Source::Exchange) {
        let inside = Span::new(query.span.start + "{{".len(), query.span.end);
        reference = occurrences::references(document.slice(inside), inside.start)
            .find(|it| it.span.contains(offset))
            .or(reference);
    }
    reference.map(|it| (it.span, it.name.to_owned())).or_else(|| {
        occurrences::at(document, offset).map(|occurrence| (occurrence.span, occurrence.symbol.reference()))
    })
}

pub(super) fn shown_value(value: &str) -> String {
    if value == HIDDEN {
        return format!("{}\n\nA secret; the setting `revealSecrets` shows it.", fenced("text", value));
    }
    let (language, text) = match serde_json::from_str::<Value>(value) {
        Ok(json) if json.is_object() || json.is_array() => ("json", format!("{json:#}")),
        _ => ("text", value.to_owned()),
    };
    let cut = text.char_indices().nth(MAX_SHOWN_CHARACTERS).map(|(end, _)| format!("{}…", &text[..end]));
    fenced(language, &cut.unwrap_or(text))
}

fn origin(context: &Context, source: Source<'_>) -> String {
    if let Source::Environment(name) = source
        && let Some(Held::Set(scope, _)) =
            Held::find(name, &context.environment, &SectionCaptures::after(&context.captures.values))
        && let Some(capture) = context.captures.details.get(&scope.key(name))
    {
        return format!(
            "Set by a script of {} in {}, {}.",
            code(&capture.section),
            code(&capture.file),
            when(capture.at)
        );
    }
    match source {
        Source::Environment(name) if dynamic::is_known(name) => EXAMPLE.to_owned(),
        Source::Environment(name) => match context.environment.variables.get(name).map(|variable| &variable.origin) {
            Some(Origin::File { path, environment, .. }) => {
                let environment = environment.as_ref().map(|name| format!(", environment {}", code(name)));
                format!("From {}{}.", code(&context.project.name_of(path)), environment.unwrap_or_default())
            }
            Some(Origin::OperatingSystem) => "From the operating system's environment.".to_owned(),
            _ => "From outside the project.".to_owned(),
        },
        Source::Captured(path) => {
            let named = |name: &str| {
                context.captures.details.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, it)| it)
            };
            let name = template::captured_name(path);
            let capture =
                context.captures.details.get(path).or(context.captures.details.get(name)).or_else(|| named(name));
            capture
                .map(|it| format!("Captured by {} in {}, {}.", code(&it.section), code(&it.file), when(it.at)))
                .unwrap_or_default()
        }
        Source::Faker(_) | Source::Exchange => EXAMPLE.to_owned(),
    }
}

/// `2 min ago (2026-03-01T09:30:00Z)`
fn when(at: Timestamp) -> String {
    let seconds = Timestamp::now().duration_since(at).as_secs().max(0);
    let (size, unit) =
        [(86_400, "d"), (3600, "h"), (60, "min")].into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1, "s"));
    format!("{} {unit} ago ({at:.0})", seconds / size)
}
