//! Any bytes parse without an error node, and a reparse after an edit gives the tree of a fresh parse.

#![no_main]

use libfuzzer_sys::fuzz_target;
use std::ops::Range;
use tree_sitter::{InputEdit, Node, Parser, Point};

/// Parts the text from the edits. Each edit is two bytes of position, one of length, and the new text.
const SEPARATOR: u8 = 0xff;

fuzz_target!(|input: &[u8]| {
    let mut parts = input.split(|byte| *byte == SEPARATOR);
    let mut text = parts.next().unwrap_or_default().to_vec();
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_void::LANGUAGE.into()).unwrap();
    let mut tree = parser.parse(&text, None).unwrap();
    assert!(!tree.root_node().has_error());

    for edit in parts.take(8) {
        let &[low, high, removed, ref new_text @ ..] = edit else { continue };
        let start = usize::from(u16::from_le_bytes([low, high])) % (text.len() + 1);
        let (old_end, new_end) = (text.len().min(start + usize::from(removed)), start + new_text.len());
        let (start_position, old_end_position) = (point(&text[..start]), point(&text[..old_end]));
        text.splice(start..old_end, new_text.iter().copied());
        tree.edit(&InputEdit {
            start_byte: start,
            old_end_byte: old_end,
            new_end_byte: new_end,
            start_position,
            old_end_position,
            new_end_position: point(&text[..new_end]),
        });
        tree = parser.parse(&text, Some(&tree)).unwrap();
        let fresh = parser.parse(&text, None).unwrap();
        assert!(!fresh.root_node().has_error());
        assert_eq!(nodes(tree.root_node()), nodes(fresh.root_node()), "{:?}", String::from_utf8_lossy(&text));
    }
});

fn point(before: &[u8]) -> Point {
    let line_start = before.iter().rposition(|byte| *byte == b'\n').map_or(0, |index| index + 1);
    Point::new(before.iter().filter(|byte| **byte == b'\n').count(), before.len() - line_start)
}

fn nodes(parent: Node<'_>) -> Vec<(String, Range<usize>)> {
    let with_descendants =
        |node: Node<'_>| [(node.kind().to_owned(), node.byte_range())].into_iter().chain(nodes(node));
    parent.children(&mut parent.walk()).flat_map(with_descendants).collect()
}
