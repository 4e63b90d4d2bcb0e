//! Any text reads as blocks whose spans can be sliced, and every fix gives what a fresh parse gives.

#![no_main]

use libfuzzer_sys::fuzz_target;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Document, Encoding, Node, Span};

fuzz_target!(|text: &str| {
    check(&Document::parse(text.to_owned()));
    // Most texts would never reach the YAML reader by themselves.
    check(&Document::parse(format!("```void\n---\n{text}\n---\n```\n")));
});

fn check(document: &Document) {
    let mut spans = Vec::new();
    let mut problems = Vec::new();
    for chunk in document.chunks() {
        spans.extend(chunk.file_mentions().iter().map(|mention| mention.span));
        problems.extend(chunk.prose_problems());
    }
    for block in document.blocks() {
        spans.extend([block.span, block.content]);
        problems.extend(&block.problems);
        block.node.iter().flat_map(|node| node.descendants()).for_each(|node| add_node(node, &mut spans));
    }
    let edits = || problems.iter().flat_map(|problem| &problem.fix).flat_map(|fix| &fix.edits);
    spans.extend(problems.iter().map(|problem| problem.span).chain(edits().map(|edit| edit.span)));
    for span in spans {
        assert!(document.text().get(span.range()).is_some(), "{span:?} in {:?}", document.text());
        assert!(document.offset(document.position(span.start, Encoding::Utf16), Encoding::Utf16) <= span.start);
    }

    let addition = document.addition(document.text().len(), "Added.");
    for edit in edits().take(2).chain([&addition]) {
        let edited = document.edited(edit);
        assert_eq!(edited.blocks(), Document::parse(edited.text().to_owned()).blocks());
    }
}

fn add_node(node: &Node, spans: &mut Vec<Span>) {
    spans.extend([node.span, node.type_name.span, node.plain_text().span]);
    spans.extend(node.file_paths().map(|path| path.span));
    for row in &node.rows {
        spans.push(row.cells_span());
        spans.extend(row.cells.iter().map(|cell| cell.text.span));
    }
    add_yaml(&node.attrs, spans);
    node.attrs.to_json();
}

fn add_yaml(yaml: &Yaml, spans: &mut Vec<Span>) {
    spans.push(yaml.span);
    yaml.as_list().unwrap_or_default().iter().for_each(|item| add_yaml(item, spans));
    for (key, value) in yaml.entries() {
        spans.push(key.span);
        add_yaml(value, spans);
    }
}
