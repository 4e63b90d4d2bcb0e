//! A variable's value right now, and where it came from.

use crate::markdown::{code, fenced};
use jiff::Timestamp;
use serde_json::Value;
use voiden_ls_engine::{Faker, Mask, Scope, Secrets};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Span, Text};
use voiden_ls_project::{Origin, has_secret_name};
use voiden_ls_workspace::{Session, View};

const MAX_SHOWN_CHARACTERS: usize = 2000;

#[derive(Debug, PartialEq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub fn hover(session: &Session, view: &View, offset: usize) -> Option<Hover> {
    let (span, name) = variable_at(view, offset)?;
    let reference = Reference { span, name: &name };
    if reference.source() == Source::Exchange {
        return None;
    }
    let captured = view.captured();
    let faker = parking_lot::Mutex::new(Faker::new(None));
    let mut scope = Scope::new(&view.sources, &view.environment, &captured, Some(&faker));
    let markdown = match scope.value_of(&Text::new("", span), reference) {
        Ok(value) => {
            let secrets: &Secrets = &scope.secrets;
            let mask = if session.reveals_secrets() { Mask::default() } else { secrets.mask() };
            format!("{}\n\n{}", shown_value(view, reference, &value, &mask), origin(view, reference.source()))
        }
        Err(problem) => problem.to_string(),
    };
    Some(Hover { span, markdown })
}

/// A `{{reference}}`, or the name in a capture row. It goes by the text, so it also works in a half-typed block.
fn variable_at(view: &View, offset: usize) -> Option<(Span, String)> {
    let document = view.document();
    let block = document.block_at(offset).filter(|block| !matches!(block.role(), Some(Role::Prose | Role::Record)))?;
    let line = document.line_at(offset);
    let reference = template::references(document.slice(line)).find(|it| it.span.after(line.start).contains(offset));
    reference.map(|it| (it.span.after(line.start), it.name.to_owned())).or_else(|| {
        let captures = block.node.as_ref().filter(|node| node.is("runtime-variables"))?;
        let name = captures.table_rows().map(|row| row.text(0)).find(|name| name.span.contains(offset))?;
        Some((name.span, format!("process.{}", name.value)))
    })
}

fn shown_value(view: &View, reference: Reference<'_>, value: &str, mask: &Mask<'_>) -> String {
    let is_secret = match reference.source() {
        Source::Environment(name) => view.environment.is_secret(name),
        Source::Captured(path) => has_secret_name(path),
        _ => false,
    };
    if is_secret && !mask.is_revealing() {
        return format!("{}\n\nA secret; the setting `revealSecrets` shows it.", fenced("text", "***"));
    }
    let (language, text) = match serde_json::from_str::<Value>(value) {
        Ok(json) if json.is_object() || json.is_array() => ("json", mask.text(&format!("{json:#}"))),
        _ => ("text", mask.text(value)),
    };
    let cut = text.char_indices().nth(MAX_SHOWN_CHARACTERS).map(|(end, _)| format!("{}…", &text[..end]));
    fenced(language, &cut.unwrap_or(text))
}

fn origin(view: &View, source: Source<'_>) -> String {
    match source {
        Source::Environment(name) => match view.environment.variables.get(name).map(|variable| &variable.origin) {
            Some(Origin::File { path, environment, .. }) => {
                let environment = environment.as_ref().map(|name| format!(", environment {}", code(name)));
                format!("From {}{}.", code(&view.project().name_of(path)), environment.unwrap_or_default())
            }
            _ => "From outside the project.".to_owned(),
        },
        Source::Captured(path) => {
            let named =
                |name: &str| view.captures.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, it)| it);
            let name = template::captured_name(path);
            let capture = view.captures.get(path).or(view.captures.get(name)).or_else(|| named(name));
            capture
                .map(|it| format!("Captured by {} in {}, {}.", code(&it.section), code(&it.file), when(it.at)))
                .unwrap_or_default()
        }
        Source::Faker(_) | Source::Exchange => "An example; each request gets a new value.".to_owned(),
    }
}

/// `2 min ago (2026-03-01T09:30:00Z)`
fn when(at: Timestamp) -> String {
    let seconds = Timestamp::now().duration_since(at).as_secs().max(0);
    let (size, unit) =
        [(86_400, "d"), (3600, "h"), (60, "min")].into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1, "s"));
    format!("{} {unit} ago ({at:.0})", seconds / size)
}
