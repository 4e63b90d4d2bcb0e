//! The tree-sitter grammar for `.void` files. Its language name is `voiden`.

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_voiden() -> *const ();
}

// SAFETY: the function is the one that tree-sitter generated for this grammar.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_voiden) };

pub const HIGHLIGHTS_QUERY: &str = include_str!("../../queries/highlights.scm");
pub const INJECTIONS_QUERY: &str = include_str!("../../queries/injections.scm");
pub const FOLDS_QUERY: &str = include_str!("../../queries/folds.scm");

#[cfg(test)]
mod tests {
    use super::*;
    use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

    const SAMPLE: &str = "---\na: 1\n---\n# Title\n<!-- c -->\nText\n```void\nx\n```\n";

    fn captured_kinds(query: &str) -> Vec<String> {
        let mut parser = Parser::new();
        parser.set_language(&LANGUAGE.into()).unwrap();
        let tree = parser.parse(SAMPLE, None).unwrap();
        let query = Query::new(&LANGUAGE.into(), query).unwrap();
        let mut cursor = QueryCursor::new();
        let matches = cursor.matches(&query, tree.root_node(), SAMPLE.as_bytes());
        matches.map_deref(|found| found.captures()[0].node.kind().to_owned()).collect()
    }

    #[test]
    fn queries_capture_what_editors_need() {
        assert_eq!(captured_kinds(HIGHLIGHTS_QUERY), ["heading", "html_comment", "fence_open", "fence_close"]);
        assert_eq!(captured_kinds(INJECTIONS_QUERY), ["front_matter", "prose", "fence_content"]);
        assert_eq!(captured_kinds(FOLDS_QUERY), ["front_matter", "html_comment", "void_block"]);
    }
}
