//! Attributes that we act on, and that a save in the app drops.

use super::{Place, damage};
use voiden_ls_format::compose::{self, NewRow};
use voiden_ls_format::verification::{self, Status};
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Kind, Node, Problem, TextEdit, app_text};
use voiden_ls_model::plan::Body;

pub(super) fn check(place: &Place<'_>, problems: &mut Vec<Problem>) {
    let node = place.node;
    match node.kind {
        Kind::GraphQl => {
            let holders = [node].into_iter().chain(node.child(Kind::GraphQlBody));
            problems.extend(holders.filter_map(|holder| operation_name(place, holder)));
        }
        Kind::JsonBody | Kind::XmlBody | Kind::YamlBody => problems.extend(content_type(place)),
        Kind::Tool => {
            problems.extend(verification_status(place));
            problems.extend(failure_policy(place));
        }
        _ => {}
    }
}

fn dropped(holder: &Node, name: &str, remedy: &str, edits: Option<Vec<TextEdit>>) -> Option<Problem> {
    let (key, _) = holder.attrs.entries().iter().find(|(key, _)| key.value == name)?;
    Some(damage(key.span, format!("the Voiden app's save would drop `{name}`"), remedy, edits))
}

/// Takes the attribute `name` out, and adds `row` to the section's table of this kind.
fn moved_to_row(place: &Place<'_>, holder: &Node, name: &str, kind: Kind, row: NewRow) -> Option<Vec<TextEdit>> {
    let blocks = place.view.own_blocks(place.section);
    let mut edits = place.sound(vec![place.document.entry_removal(&holder.attrs, name)?])?;
    edits.extend(place.document.row_addition(blocks, kind, &[row], &place.tables_to_keep())?);
    Some(edits)
}

fn operation_name(place: &Place<'_>, holder: &Node) -> Option<Problem> {
    let row = NewRow::of(["operation_name", &holder.attr("operationName")?.value]);
    let edits = moved_to_row(place, holder, "operationName", Kind::Options, row);
    dropped(holder, "operationName", "Write it as the option `operation_name`", edits)
}

pub(super) fn has_dropped_type(place: &Place<'_>) -> bool {
    Body::type_from_attribute(place.section, place.node).is_some()
}

fn content_type(place: &Place<'_>) -> Option<Problem> {
    let node = place.node;
    let content_type = Body::type_from_attribute(place.section, node)?;
    let row = NewRow::of(["Content-Type", &content_type]);
    let mut edits = match place.plan.header("content-type").is_some_and(|it| it.value.value == content_type) {
        true => place.document.entry_removal(&node.attrs, "contentType").map(|edit| vec![edit]),
        false => moved_to_row(place, node, "contentType", Kind::Headers, row),
    };
    let body = node.attr("body").unwrap_or_default().value;
    let looks_like_json = app_text::has_comment(&body) || body.trim_start().starts_with(['{', '[']);
    if let Some(edits) = &mut edits
        && node.is(Kind::JsonBody)
        && !content_type.contains("json")
        && looks_like_json
    {
        edits.push(TextEdit::replace(node.type_name.span, "xml_body"));
    }
    dropped(node, "contentType", "Write it as a `Content-Type` header row", edits)
}

fn verification_status(place: &Place<'_>) -> Option<Problem> {
    Status::in_attribute(place.node)?;
    let edits = Status::read(place.document, place.node)?.edits(place.document, place.node, &place.tables_to_keep());
    let remedy = format!("Write it as the option `{}`", verification::ROW_NAME);
    dropped(place.node, verification::ATTRIBUTE, &remedy, edits)
}

/// The app keeps a policy only on a row. The default needs no keeping.
fn failure_policy(place: &Place<'_>) -> Option<Problem> {
    const NAME: &str = "onFailure";
    let Place { document, node, .. } = place;
    let verifies = node.child(Kind::ToolVerifies)?;
    let (holder, policy) = [verifies, node].into_iter().find_map(|it| Some((it, it.attr(NAME)?)))?;
    let rows = verifies.attrs.get("rows").and_then(Yaml::as_list)?;
    let relying: Vec<&Yaml> = rows.iter().filter(|row| !row.entries().is_empty() && row.get(NAME).is_none()).collect();
    if relying.is_empty() || !policy.value.trim().eq_ignore_ascii_case("advertise-degraded") {
        return None;
    }
    let value = compose::scalar(&policy.value);
    let mut edits: Vec<TextEdit> = relying.iter().filter_map(|row| document.entry_setting(row, NAME, &value)).collect();
    edits.extend(document.entry_removal(&holder.attrs, NAME));
    dropped(holder, NAME, "Write it on each verification row", place.sound(edits))
}
