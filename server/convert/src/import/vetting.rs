//! Takes out of a request what could not be written or sent, and says so.

use super::collection::Part;
use voiden_ls_format::app_text::EMPTY_REFERENCE;
use voiden_ls_format::template::{self, Source};
use voiden_ls_model::dynamic;
use voiden_ls_model::options::LINE_ENDS;
use voiden_ls_model::plan::{Body, Pair};
use voiden_ls_model::request::{check_header, parse_method};

/// The headers that are worked out for each request.
const COMPUTED_HEADERS: [&str; 2] = ["content-length", "transfer-encoding"];
/// Stands in for a URL that is missing, so that the section is there to fail.
const NO_URL: &str = "{{URL}}";

pub(super) fn vet(part: &mut Part) {
    let Part { plan, gaps, remarks, .. } = part;
    plan.method = plan.method.trimmed();
    if plan.protocol.is_http() && (plan.method.value.contains("{{") || parse_method(&plan.method).is_err()) {
        gaps.push(format!("the method `{}`", plan.method.value));
        "GET".clone_into(&mut plan.method.value);
    }
    if plan.url.value.trim().is_empty() {
        gaps.push("its URL, which is empty".to_owned());
        NO_URL.clone_into(&mut plan.url.value);
    }
    plan.headers.retain(|row| !row.key.value.trim().is_empty());
    for row in plan.headers.iter_mut().filter(|row| !row.is_disabled) {
        let (name, has_variable) = (row.key.value.clone(), row.key.value.contains("{{"));
        if COMPUTED_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
            remarks.push(format!("the header `{name}` is disabled, since it is worked out for each request"));
            row.is_disabled = true;
        } else if !has_variable && check_header(&row.key.trimmed(), &row.value.trimmed()).is_err() {
            gaps.push(format!("the header `{name}`, which cannot be sent"));
            row.is_disabled = true;
        }
    }
    // Such a header would have a form taken for a body that is not used.
    let is_form = matches!(plan.body, Body::Form(_) | Body::Multipart(_));
    for row in plan.headers.iter_mut().filter(|row| is_form && !row.is_disabled && row.is_named("content-type")) {
        if !["urlencoded", "multipart/"].iter().any(|kind| row.value.value.to_ascii_lowercase().contains(kind)) {
            remarks.push("the header `Content-Type` is disabled, since the body is a form".to_owned());
            row.is_disabled = true;
        }
    }
    for row in plan.auth.iter_mut().flat_map(|auth| &mut auth.rows) {
        if row.is_named("username") || row.is_named("password") {
            keep_blanks(&mut row.value.value);
        }
    }
    // A block cannot hold a carriage return, so such a body would be one long line of escapes.
    if let Body::Text { text, .. } = &mut plan.body
        && plan.protocol.is_http()
        && text.value.contains('\n')
        && text.value.matches("\r\n").count() == text.value.matches('\n').count()
    {
        text.value = text.value.replace("\r\n", "\n");
        plan.options.push(Pair::new(LINE_ENDS, "crlf"));
    }
    vet_fields(&mut plan.query, gaps);
    if let Body::Form(rows) | Body::Multipart(rows) = &mut plan.body {
        vet_fields(rows, gaps);
    }
    for text in plan.required_templates().filter(|text| text.value.contains('$')) {
        for reference in template::references(&text.value) {
            let is_unknown = matches!(reference.source(), Source::Environment(name) if name.starts_with('$') && !dynamic::is_known(name));
            if is_unknown {
                gaps.push(format!("the dynamic variable `{}`", reference.name));
            }
        }
    }
}

fn vet_fields(rows: &mut Vec<Pair>, gaps: &mut Vec<String>) {
    if rows.iter().any(|row| row.key.is_empty() && !row.is_empty() && !row.is_disabled) {
        gaps.push("a field that has a value but no name".to_owned());
    }
    rows.retain(|row| !row.key.is_empty() || !row.is_empty());
    for row in rows {
        row.is_disabled |= row.key.is_empty();
        keep_blanks(&mut row.key.value);
        keep_blanks(&mut row.value.value);
    }
}

/// A cell loses the blanks around its text.
fn keep_blanks(text: &mut String) {
    if text.starts_with(char::is_whitespace) {
        text.insert_str(0, EMPTY_REFERENCE);
    }
    if text.ends_with(char::is_whitespace) {
        text.push_str(EMPTY_REFERENCE);
    }
}
