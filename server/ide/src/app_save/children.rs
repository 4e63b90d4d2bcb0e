//! Children that the app's schema does not allow.

use super::{Place, damage};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Kind, Node, Problem, Span, TextEdit, closest, compose};

/// Nodes of the app that have no entry in our catalog.
const INLINE_NODES: [&str; 3] = ["file", "table-file", "hardBreak"];

/// The children that a block has to have, in this order.
struct Rule {
    required: &'static [Kind],
    optional: &'static [Kind],
    may_be_empty: bool,
}

fn rule_of(kind: Kind) -> Option<Rule> {
    let (required, optional, may_be_empty): (&[Kind], &[Kind], bool) = match kind {
        Kind::Request => (&[Kind::Method, Kind::Url], &[], false),
        Kind::Socket => (&[Kind::SocketMethod, Kind::SocketUrl], &[Kind::Proto], false),
        Kind::GraphQl => (&[Kind::GraphQlUrl, Kind::GraphQlBody], &[], true),
        Kind::Mcp => (&[Kind::McpUrl, Kind::McpOperation], &[], true),
        Kind::Tool => (&[Kind::ToolParams, Kind::ToolVerifies], &[], true),
        _ => return None,
    };
    Some(Rule { required, optional, may_be_empty })
}

pub(super) fn check(place: &Place<'_>, problems: &mut Vec<Problem>) {
    let node = place.node;
    // An error about a child has a better fix than to drop that child.
    let has_error = place.block.problems.iter().any(Problem::is_error);
    if has_error || node.role().is_none_or(|role| role == Role::Prose) {
        return;
    }
    let earlier = problems.len();
    let inner = node.children.iter().filter(|child| child.role() == Some(Role::Child));
    for parent in [node].into_iter().chain(inner) {
        let unknown = parent.children.iter().filter(|child| is_unknown(child));
        problems.extend(unknown.map(|child| unknown_child(place, parent, child)));
    }
    if problems.len() == earlier {
        problems.extend(rule_of(node.kind).and_then(|rule| broken_rule(place, &rule)));
    }
}

fn is_unknown(node: &Node) -> bool {
    node.block_type.is_none() && !INLINE_NODES.contains(&node.type_name.value.as_str())
}

fn unknown_child(place: &Place<'_>, parent: &Node, child: &Node) -> Problem {
    let (name, span) = (&child.type_name.value, child.type_name.span);
    let message = format!("the Voiden app does not know the child `{name}`, and its save would empty this file");
    let expected = parent.block_type.map(|it| it.children).unwrap_or_default();
    if let Some(meant) = closest(name, expected.iter().copied()) {
        return damage(span, message, &format!("Change to `{meant}`"), Some(vec![TextEdit::replace(span, meant)]));
    }
    let others = parent.children.iter().filter(|it| it.span != child.span);
    let texts: Vec<String> = others.map(|it| place.document.slice(it.span).to_owned()).collect();
    damage(span, message, "Remove this child", with_children(place, parent, &texts))
}

fn broken_rule(place: &Place<'_>, rule: &Rule) -> Option<Problem> {
    let node = place.node;
    let kinds = || node.children.iter().map(|child| child.kind);
    let required = || rule.required.iter().copied();
    let fits = kinds().eq(required()) || kinds().eq(required().chain(rule.optional.iter().copied()));
    if fits || (rule.may_be_empty && node.children.is_empty()) {
        return None;
    }
    // This one has the targets of its links in their place.
    let resolved = place.section.nodes().find(|it| it.span == node.span)?;
    let mut texts = Vec::new();
    for &kind in rule.required.iter().chain(rule.optional) {
        match resolved.child(kind) {
            Some(child) if place.view.sources.is_own(child.span) => {
                texts.push(place.document.slice(child.span).to_owned());
            }
            Some(linked) => texts.push(copy_of(linked)),
            None if rule.required.contains(&kind) => texts.push(default_child(place, kind)),
            None => {}
        }
    }
    let wanted = rule.required.iter().map(|kind| format!("`{kind}`")).collect::<Vec<_>>().join(" and then ");
    let message = format!(
        "the Voiden app needs {wanted} in a `{}`; it would open this whole file as text, and its save would spoil every block",
        node.type_name.value
    );
    let remedy = format!("Write {wanted}");
    Some(damage(node.type_name.span, message, &remedy, with_children(place, node, &texts)))
}

/// A child that says what the block means without it.
fn default_child(place: &Place<'_>, kind: Kind) -> String {
    let Place { node, plan, .. } = place;
    let rest = match kind {
        Kind::Method => "content: GET".to_owned(),
        Kind::SocketMethod => {
            let is_kind = |word: &String| ["WS", "WSS", "GRPC", "GRPCS"].contains(&word.as_str());
            let scheme = plan.url.value.split_once("://").map(|(scheme, _)| scheme.to_uppercase()).filter(is_kind);
            let default = if node.child(Kind::Proto).is_some() { "GRPC" } else { "WS" };
            format!("content: {}", scheme.as_deref().unwrap_or(default))
        }
        Kind::GraphQlUrl => format!("content: {}", compose::quoted(&node.attr("endpoint").unwrap_or_default().value)),
        Kind::GraphQlBody => {
            format!("attrs: {{ body: {} }}", compose::quoted(&node.attr("body").unwrap_or_default().value))
        }
        Kind::McpOperation => "attrs: { capabilityType: tool }".to_owned(),
        Kind::ToolParams | Kind::ToolVerifies => "attrs: { rows: [] }".to_owned(),
        _ => "content: \"\"".to_owned(),
    };
    format!("{{ type: {kind}, {rest} }}")
}

fn copy_of(node: &Node) -> String {
    let mut parts = vec![format!("type: {}", node.type_name.value)];
    if let serde_json::Value::Object(mut attrs) = node.attrs.to_json() {
        attrs.remove("uid");
        parts.push(format!("attrs: {}", serde_json::Value::Object(attrs)));
    }
    let text = node.plain_text();
    if !text.is_empty() {
        parts.push(format!("content: {}", compose::quoted(&text.value)));
    }
    format!("{{ {} }}", parts.join(", "))
}

/// Replaces all the children of `parent`. Each of `texts` is one child, as it would follow its dash.
fn with_children(place: &Place<'_>, parent: &Node, texts: &[String]) -> Option<Vec<TextEdit>> {
    let document = place.document;
    let edit = match (parent.children.first(), parent.children.last()) {
        (Some(first), Some(last)) if !texts.is_empty() => {
            let separator = document.item_separator(first.span.start);
            TextEdit::replace(Span::new(first.span.start, last.span.end), texts.join(&separator))
        }
        _ => document.entry_setting(&document.yaml_of(parent)?, "content", &format!("[{}]", texts.join(", ")))?,
    };
    place.sound(vec![edit])
}
