//! Where a request uses `{{NAME}}`, and whether an argument could safely stand there. A place that is not known to be
//! safe is not.

use super::{first_line, is_in_string, last_line};
use crate::interpolator::Interpolator;
use crate::json_text;
use crate::place::{Place, place_for};
use crate::plan::{Body, Plan};
use crate::rows::Pair;
use voiden_ls_format::Text;
use voiden_ls_format::template::{self, Reference, Source};

const CHOOSES_HOST: &str = "could choose the host";
const NAMES_FIELD: &str = "could name a field";
const SHAPES_BODY: &str = "could reshape the body";
const STEERS: &str = "could change how the request is sent";
/// Headers that say where a request goes or how it is read.
const STEERING_HEADERS: [&str; 4] = ["host", "content-type", "content-length", "cookie"];

/// One `{{...}}` reference in a request, and what an argument in its place could do.
pub struct Use<'a> {
    pub text: &'a Text,
    pub reference: Reference<'a>,
    /// What an argument here could do.
    pub danger: Option<&'static str>,
    /// The request cannot be built without a value.
    pub needs_value: bool,
    /// An omitted argument can take its part of the request with it.
    pub can_drop_out: bool,
}

/// Finds the references in all that is sent or checked. Scripts are not searched.
pub fn uses<'a>(plan: &'a Plan, interpolator: &mut Interpolator<'_>) -> Vec<Use<'a>> {
    let mut found = Vec::new();
    for it in each_use(&plan.url, None) {
        let before = &plan.url.value[..it.reference.span.start];
        let danger = (!has_left_host(&with_environment(before, interpolator))).then_some(CHOOSES_HOST);
        found.push(Use { danger, can_drop_out: before.contains('?'), ..it });
    }
    let url = with_environment(&plan.url.value, interpolator);
    for row in &plan.path {
        let spellings = [format!("{{{}}}", row.key.value), format!("/:{}", row.key.value)];
        let mut starts = spellings.iter().flat_map(|spelling| url.match_indices(spelling)).map(|(start, _)| start);
        let danger = starts.any(|start| !has_left_host(&url[..=start])).then_some(CHOOSES_HOST);
        found.extend(in_row(row, danger).map(|it| Use { can_drop_out: false, ..it }));
    }
    for row in &plan.headers {
        let name = with_environment(&row.key.value, interpolator).to_ascii_lowercase();
        found.extend(in_row(row, STEERING_HEADERS.contains(&name.as_str()).then_some(STEERS)));
    }
    found.extend(plan.query.iter().chain(&plan.cookies).chain(plan.body.rows()).flat_map(|row| in_row(row, None)));
    found.extend(plan.options.iter().flat_map(|row| in_row(row, Some(STEERS))));
    for auth in plan.auth.iter() {
        for row in auth.templates() {
            let key = row.key.value.as_str();
            let is_credential = key == "username" || auth.auth_type.secret_rows.contains(&key);
            let in_row = in_row(row, (!is_credential).then_some(STEERS));
            found.extend(in_row.map(|it| Use { can_drop_out: false, ..it }));
        }
    }
    if let Body::Text { text, content_type } = &plan.body {
        let typed = plan.header("content-type").map(|row| with_environment(&row.value.value, interpolator));
        found.extend(in_body(text, typed.as_deref().unwrap_or(content_type)));
    }
    let checks = plan.assertions.iter().flat_map(|it| [&it.field, &it.expected]);
    found.extend(checks.flat_map(|text| each_use(text, None)));
    found.extend(
        plan.captures.iter().flat_map(|row| each_use(&row.value, None)).map(|it| Use { needs_value: false, ..it }),
    );

    let known: Vec<*const Text> = found.iter().map(|it| std::ptr::from_ref(it.text)).collect();
    let others = plan.required_templates().filter(|text| !known.contains(&std::ptr::from_ref(*text)));
    found.extend(others.flat_map(|text| each_use(text, Some("could choose a file or an operation"))));
    found
}

fn each_use<'a>(text: &'a Text, danger: Option<&'static str>) -> impl Iterator<Item = Use<'a>> {
    template::references(&text.value).map(move |reference| Use {
        text,
        reference,
        danger,
        needs_value: true,
        can_drop_out: true,
    })
}

fn in_row<'a>(row: &'a Pair, danger: Option<&'static str>) -> impl Iterator<Item = Use<'a>> {
    let files = row.files.iter().flat_map(|path| each_use(path, Some("could choose a file")));
    let all = each_use(&row.key, Some(NAMES_FIELD)).chain(each_use(&row.value, danger)).chain(files);
    all.map(|it| Use { needs_value: !row.omit_if_unresolved, ..it })
}

fn in_body<'a>(text: &'a Text, content_type: &str) -> impl Iterator<Item = Use<'a>> + use<'a> {
    let place = place_for(content_type);
    let is_prose = content_type.trim().to_ascii_lowercase().starts_with("text/plain");
    each_use(text, None).map(move |it| {
        let (before, after) = (&text.value[..it.reference.span.start], &text.value[it.reference.span.end..]);
        let is_safe = match place {
            Place::Json => is_json_value(before, after),
            Place::GraphQl | Place::Query => false,
            Place::Xml => is_xml_text(before),
            Place::Yaml => is_yaml_value(last_line(before), first_line(after)),
            Place::Url => before.rsplit('&').next().is_some_and(|pair| pair.contains('=')),
            Place::Plain => is_prose || (before.trim().is_empty() && after.trim().is_empty()),
        };
        Use { danger: (!is_safe).then_some(SHAPES_BODY), ..it }
    })
}

fn with_environment(text: &str, interpolator: &mut Interpolator<'_>) -> String {
    let mut filled = text.to_owned();
    for reference in template::references(text).collect::<Vec<_>>().into_iter().rev() {
        if let Source::Environment(name) = reference.source()
            && interpolator.defines(name)
        {
            filled.replace_range(reference.span.range(), &interpolator.environment_text(name));
        }
    }
    filled
}

/// Whether the start of a URL reaches beyond its host and port. A parser skips surplus slashes before the host.
fn has_left_host(start: &str) -> bool {
    let after_scheme =
        start.split_once(":/").filter(|(scheme, _)| !scheme.contains(['/', '?'])).map_or(start, |it| it.1);
    after_scheme.trim_start_matches(['/', '\\']).contains(['/', '?'])
}

fn is_json_value(before: &str, after: &str) -> bool {
    if is_in_string(before) {
        let end = json_text::closing_quote(after.as_bytes(), b'"');
        return end.is_some_and(|end| !after[end + 1..].trim_start().starts_with(':'));
    }
    let (before, after) = (before.trim_end(), after.trim_start());
    (before.is_empty() || before.ends_with([':', '[', ','])) && (after.is_empty() || after.starts_with([',', ']', '}']))
}

/// Whether the place is between tags or in a quoted attribute; not in a comment or `CDATA`, where nothing can be
/// escaped.
fn is_xml_text(before: &str) -> bool {
    let is_open = |opening: &str, closing: &str| before.rfind(opening) > before.rfind(closing);
    let tag = &before[before.rfind('<').unwrap_or(0)..];
    let is_quoted = ['"', '\''].iter().any(|quote| tag.matches(*quote).count() % 2 == 1);
    !is_open("<![CDATA[", "]]>") && !is_open("<!--", "-->") && (!is_open("<", ">") || is_quoted)
}

/// A whole value, or part of one in double quotes. Both texts are of the reference's line.
fn is_yaml_value(before: &str, after: &str) -> bool {
    if is_in_string(before) {
        return is_json_value(before, after);
    }
    let lead = before.trim();
    let starts_value = before.ends_with(' ') && (lead == "-" || lead.ends_with(':')) && !before.contains('\'');
    starts_value && after.trim().is_empty()
}
