//! The uids in the text of a section, which a view does not show.

use std::collections::HashSet;
use uuid::Uuid;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Document, Node, Span, Text, TextEdit, compose};

/// A uid that is the same for each `name` from one `seed`, so that a new block keeps its uid from keystroke to keystroke.
pub(in crate::short) fn derived(seed: &Uuid, name: &str) -> String {
    uuid::Builder::from_random_bytes(Uuid::new_v5(seed, name.as_bytes()).into_bytes()).into_uuid().to_string()
}

/// Calls `visit` with `yaml` and each map inside it.
pub(in crate::short) fn each_map(yaml: &Yaml, visit: &mut impl FnMut(&Yaml)) {
    if yaml.is_map() {
        visit(yaml);
    }
    for inner in yaml.as_list().unwrap_or_default().iter().chain(yaml.entries().iter().map(|(_, value)| value)) {
        each_map(inner, visit);
    }
}

/// Each `uid` and `requestUid` of a block, with its key.
fn written_in(document: &Document, node: &Node) -> Vec<(&'static str, Text)> {
    let mut found = Vec::new();
    let mut visit = |map: &Yaml| {
        for key in ["uid", "requestUid"] {
            found.extend(map.get(key).and_then(Yaml::to_text).filter(|it| !it.is_empty()).map(|text| (key, text)));
        }
    };
    // A record may be long, and has all that it holds in its attributes.
    if node.role() == Some(Role::Record) {
        visit(&node.attrs);
    } else if let Some(yaml) = document.yaml_of(node) {
        each_map(&yaml, &mut visit);
    }
    found.sort_by_key(|(_, text)| text.span);
    found.dedup_by_key(|(_, text)| text.span);
    found
}

/// A few digits that are the same for a block and its copy, whatever its line ends.
pub(super) fn digest_without_uids(document: &Document, span: Span, node: Option<&Node>) -> String {
    let (mut text, mut done) = (String::new(), span.start);
    for (_, uid) in node.map(|node| written_in(document, node)).unwrap_or_default() {
        text.push_str(document.slice(Span::new(done, uid.span.start)));
        done = uid.span.end;
    }
    text.push_str(document.slice(Span::new(done, span.end)));
    let digest = Uuid::new_v5(&Uuid::NAMESPACE_OID, text.replace("\r\n", "\n").as_bytes());
    format!("{:08x}", digest.as_fields().0)
}

/// The text with new uids. What refers to a request inside it goes on to do so.
pub(in crate::short) fn renewed(document: &Document, seed: &Uuid) -> String {
    let nodes = document.blocks().iter().filter_map(|block| block.node.as_deref());
    let written: Vec<(&str, Text)> = nodes.flat_map(|node| written_in(document, node)).collect();
    let own: HashSet<&str> =
        written.iter().filter(|(key, _)| *key == "uid").map(|(_, uid)| uid.value.as_str()).collect();
    let mut edits = Vec::new();
    for (_, uid) in written.iter().filter(|(_, uid)| own.contains(uid.value.as_str())) {
        let new = derived(seed, &uid.value);
        edits.push(TextEdit::replace(
            uid.span,
            if document.slice(uid.span).starts_with(['"', '\'']) { compose::quoted(&new) } else { new },
        ));
    }
    document.merged(edits).map_or_else(|| document.text().to_owned(), |edit| edit.applied_to(document.text()))
}
