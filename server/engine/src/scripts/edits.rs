//! The request as a script sees it, and how its edits come back into the plan.

use crate::http::Credential;
use std::collections::BTreeSet;
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Problem, Span, Text};
use voiden_ls_model::place::{Place, place_for};
use voiden_ls_model::plan::{Body, Pair, Plan};
use voiden_ls_model::value_path::{self, Matching};
use voiden_ls_model::{Captured, Interpolator, json_text};
use voiden_ls_script as script;

/// Adds the `auth` block's header or parameter as a row, which a script can read, change or remove.
pub(super) fn show_credential(credential: Credential, plan: &mut Plan, interpolator: &mut Interpolator<'_>) -> Pair {
    let span = plan.auth.as_ref().map(|auth| auth.name.span).unwrap_or_default();
    let (rows, key, value) = match credential {
        Credential::Header(key, value) => (&mut plan.headers, key, value),
        Credential::Query(key, value) => (&mut plan.query, key, value),
    };
    interpolator.secrets.add_credential(value.rsplit(' ').next().unwrap_or_default());
    for reference in template::references(&value) {
        interpolator.leave_as_text(span, reference.name);
    }
    let row = Pair { key: Text::new(key, span), value: Text::new(value, span), ..Pair::default() };
    rows.push(row.clone());
    row
}

pub(crate) fn request_for_script(plan: &Plan, interpolator: &mut Interpolator<'_>) -> script::Request {
    let [headers, query, path] = [&plan.headers, &plan.query, &plan.path].map(|rows| {
        let mut fill = |text| interpolator.fill_for_script(text, Place::Plain);
        rows.iter().map(|row| script::Pair { key: fill(&row.key), value: fill(&row.value), enabled: true }).collect()
    });
    let whole_body = plan.protocol.whole_body(plan).filter(|_| !plan.is_body_rewritten);
    let body = match &plan.body {
        _ if whole_body.is_some() => whole_body.map(|text| interpolator.fill_for_script(&text, Place::Json)),
        Body::Text { text, content_type } => {
            let content_type = plan.header("content-type").map_or(content_type, |row| &row.value.value);
            Some(interpolator.fill_for_script(text, place_for(content_type)))
        }
        _ => None,
    };
    script::Request {
        method: plan.method.value.clone(),
        url: interpolator.fill_for_script(&plan.url, Place::Plain),
        headers,
        query,
        path,
        body,
    }
}

/// Writes a script's edits into a plan. What it left alone keeps its template.
pub(crate) struct Edits<'a, 'run> {
    pub(crate) interpolator: &'a mut Interpolator<'run>,
    /// Where the script is, and its text.
    pub(crate) span: Span,
    pub(crate) source: &'a str,
    /// The variables as they were when the request was shown to the script.
    pub(crate) shown_variables: &'a Captured,
    pub(crate) warnings: &'a mut Vec<Problem>,
}

impl Edits<'_, '_> {
    pub(crate) fn apply(&mut self, plan: &mut Plan, shown: &script::Request, edited: script::Request) {
        plan.method.value = edited.method.trim().to_uppercase();
        if edited.url != shown.url {
            plan.url = self.rewritten(Some(&plan.url), edited.url);
        }
        plan.headers = self.rows(&plan.headers, &shown.headers, edited.headers);
        plan.query = self.rows(&plan.query, &shown.query, edited.query);
        plan.path = self.rows(&plan.path, &shown.path, edited.path);
        if edited.body != shown.body {
            let original = plan.protocol.whole_body(plan).or_else(|| plan.body.text().cloned());
            plan.is_body_rewritten = true;
            plan.body = edited.body.map_or(Body::None, |body| {
                let text = self.rewritten(original.as_ref(), body);
                let content_type = match &plan.body {
                    Body::Text { content_type, .. } => content_type,
                    _ if text.value.trim_start().starts_with(['{', '[']) => "application/json",
                    _ => "text/plain",
                };
                Body::Text { content_type: content_type.to_owned(), text }
            });
        }
    }

    fn rows(&mut self, planned: &[Pair], shown: &[script::Pair], edited: Vec<script::Pair>) -> Vec<Pair> {
        let row = |edited: script::Pair| {
            let original =
                |is_it: &dyn Fn(&script::Pair) -> bool| shown.iter().position(is_it).map(|index| &planned[index]);
            original(&|it| *it == edited).cloned().unwrap_or_else(|| {
                let namesake = original(&|it| it.key == edited.key);
                let key = self.rewritten(namesake.map(|it| &it.key), edited.key.clone());
                Pair {
                    key,
                    value: self.rewritten(namesake.map(|it| &it.value), edited.value.clone()),
                    ..Pair::default()
                }
            })
        };
        edited.into_iter().filter(|row| row.enabled).map(row).collect()
    }

    /// A script may write `{{NAME}}`, but one that it merely copied from captured data or from behind a backslash stays text.
    pub(crate) fn rewritten(&mut self, original: Option<&Text>, value: String) -> Text {
        let text = Text::new(value, original.map_or(self.span, |original| original.span));
        let authored = original.map_or("", |original| &original.value);
        let intended: BTreeSet<&str> =
            template::references(authored).chain(template::references(self.source)).map(|it| it.name).collect();
        for reference in template::references(&text.value).filter(|reference| !intended.contains(reference.name)) {
            let is_data = self
                .interpolator
                .captured
                .values()
                .chain(self.interpolator.arguments.given.values())
                .any(|value| json_text::plain(value).contains(reference.name));
            if is_data || template::escaped_references(authored).any(|it| it.name == reference.name) {
                self.interpolator.leave_as_text(text.span, reference.name);
            }
        }
        self.warn_of_old_values(authored, &text);
        text
    }

    /// A field that the script rewrote has lost its references, so it cannot take a variable that the script also set.
    fn warn_of_old_values(&mut self, authored: &str, text: &Text) {
        for reference in template::references(authored) {
            let Source::Captured(path) = reference.source() else { continue };
            let name = template::captured_name(path);
            let old = self.shown_variables.get(name).filter(|old| self.interpolator.captured.get(name) != Some(old));
            let old = old.and_then(|old| value_path::find(old, &path[name.len()..], Matching::Lenient));
            if old.is_some_and(|old| text.value.contains(&json_text::plain(&old))) {
                let message =
                    format!("the script rewrote this with the old value of `process.{path}`, which it also sets");
                let warning = Problem::warning(Code::ScriptFailed, text.span, message);
                self.warnings.push(warning.with_help("have the script write the new value here too"));
            }
        }
    }
}
