use crate::{Document, Encoding, Revision, Span, TextEdit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::Cell;

thread_local! {
    pub(super) static FENCES_READ: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

fn fenced(yaml: &str) -> String {
    format!("```void\n---\n{yaml}\n---\n```\n")
}

fn sample() -> String {
    let blocks = [
        "type: request-separator\nattrs: { label: Café 😀 }",
        "type: request\ncontent:\n  - type: method\n    content: GET\n  - type: url\n    content: \"{{BASE}}/a\"",
        "type: query-table\ncontent:\n  - type: table\n    rows:\n      - row: [a, 1]",
    ];
    format!("---\nversion: 1\n---\n# Title\n\n- item\n\n{}text\n<!-- c -->\n", blocks.map(fenced).join("\n"))
}

fn prose_problems(document: &Document) -> Vec<&crate::Problem> {
    document.chunks().iter().flat_map(|chunk| chunk.prose_problems()).collect()
}

/// Several short sections, so that most edits leave some alone.
fn sections() -> String {
    let section = |number| {
        let separator = fenced(&format!("type: request-separator\nattrs: {{ label: s{number} }}"));
        format!("{separator}\ntext\n\n{}", fenced("type: response"))
    };
    sample() + &(0..8).map(|number| section(number % 6)).collect::<String>()
}

/// Each problem as `code: the text that it marks`.
fn problems(text: &str) -> Vec<String> {
    let document = Document::parse(text.to_owned());
    let all = document.blocks().iter().flat_map(|block| &block.problems).chain(prose_problems(&document));
    all.map(|problem| format!("{}: {}", problem.code.name(), document.slice(problem.span))).collect()
}

fn fixed(yaml: &str) -> String {
    let text = fenced(yaml);
    let document = Document::parse(text.clone());
    let fixed = document.blocks()[0].problems[0].fix.as_ref().unwrap().edits[0].applied_to(&text);
    assert_eq!(problems(&fixed), [""; 0]);
    fixed.lines().nth_back(2).unwrap().trim().to_owned()
}

fn table(rows: &str) -> String {
    format!("type: headers-table\ncontent:\n  - type: table\n    rows:\n      {rows}")
}

fn rows(yaml: &str) -> Vec<Vec<String>> {
    let document = Document::parse(fenced(yaml));
    let rows = document.blocks()[0].node.as_ref().unwrap().enabled_rows();
    let cell_text =
        |cell: &crate::Cell| cell.files.iter().fold(cell.text.value.clone(), |all, it| all + "@" + &it.value);
    rows.map(|row| row.cells.iter().map(cell_text).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn edits_give_what_a_fresh_parse_gives(edits in prop::collection::vec((any::<u16>(), 0..12_usize,
        "(```|````|~~~|void|```void\n|---\n|\n|\r\n|\r| |   |😀|é|\u{2028}|\u{feff}|<!--|-->|- |1\\. |# |type: url|<<<<<<< a\n|>>>>>>> b\n|\n```\n|\n```json\n|\\{\\{|\"){0,3}"), 1..12)) {
        let (original, mut document) = (Document::parse(sections()), Document::parse(sections()));
        let mut all_at_once = Revision::of(&original);
        for (at, removed, new_text) in edits {
            let boundary = |offset: usize| (0..=offset).rfind(|it| document.text().is_char_boundary(*it)).unwrap();
            let start = boundary(usize::from(at) % (document.text().len() + 1));
            let span = Span::new(start, boundary(start + removed));
            let edit = TextEdit { span, new_text };
            let text = edit.applied_to(document.text());
            document = document.edited(&edit);
            all_at_once.edit(&edit);

            let fresh = Document::parse(text);
            prop_assert_eq!(&document.rope, &fresh.rope);
            prop_assert_eq!(document.blocks(), fresh.blocks());
            prop_assert_eq!(prose_problems(&document), prose_problems(&fresh));
            let layout = |document: &Document| -> Vec<_> {
                let chunks = document.chunks().iter();
                chunks.map(|it| (it.span, it.contents().non_prose.clone(), it.contents().missing_end.clone())).collect()
            };
            prop_assert_eq!(layout(&document), layout(&fresh));
        }
        let revised = all_at_once.finish();
        prop_assert_eq!(revised.text(), document.text());
        prop_assert_eq!(revised.blocks(), document.blocks());
    }
}

#[test]
fn an_edit_reads_only_the_fence_that_it_touches() {
    let document = Document::parse(sample());
    FENCES_READ.set(0);
    let document = document.edited(&TextEdit::insert(sample().find("Title").unwrap(), "Longer "));
    assert_eq!(FENCES_READ.get(), 0);
    let document = document.edited(&TextEdit::insert(document.text().find("GET").unwrap(), "X"));
    assert_eq!((FENCES_READ.get(), document.blocks().len()), (1, 3));
}

#[test]
fn an_edit_keeps_the_other_chunks() {
    let before = Document::parse(sections());
    let after = before.edited(&TextEdit::insert(sections().find("s3").unwrap(), "longer "));
    let kept: Vec<bool> = before.chunks().iter().zip(after.chunks()).map(|(old, new)| old.id() == new.id()).collect();
    assert_eq!(kept, [true, true, true, true, false, true, true, true, true]);
}

#[test]
fn many_edits_to_a_fence_read_it_once() {
    let document = Document::parse(sample());
    FENCES_READ.set(0);
    let mut revision = Revision::of(&document);
    for _ in 0..100 {
        revision.edit(&TextEdit::insert(sample().find("GET").unwrap(), "X"));
    }
    assert_eq!(revision.finish().text(), sample().replacen("GET", &("X".repeat(100) + "GET"), 1));
    assert_eq!(FENCES_READ.get(), 1);
}

#[test]
fn an_addition_is_never_swallowed_by_what_was_left_open() {
    for text in ["", "\u{feff}", "prose", "```void\n---", "````json\r\n{\r\n", "  ~~~\n", "<!-- note", "- item\n\n"] {
        let document = Document::parse(text.to_owned());
        let added = document.edited(&document.addition(text.len(), &crate::compose::separator("New")));
        assert!(added.blocks().last().is_some_and(|it| it.is_separator && it.problems.is_empty()), "{}", added.text());
    }
}

#[test]
fn positions_round_trip_in_each_encoding() {
    let document = Document::parse("a\u{2028}b\r\n😀é!\rlast".to_owned());
    let offset = document.text().find('!').unwrap();
    for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Characters, 2)] {
        let position = document.position(offset, encoding);
        assert_eq!((position.line, position.column), (1, column));
        assert_eq!(document.offset(position, encoding), offset);
        assert_eq!(document.offset(crate::Position { line: 1, column: 99 }, encoding), offset + 1);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let block = fenced("type: json_body\nattrs:\n  body: |-\n    one\n    ---\n    ```\n    two");
    for text in [block.clone(), block.replace('\n', "\r\n"), block.replace('\n', "\r"), format!("\u{feff}{block}")] {
        let document = Document::parse(text.clone());
        assert_eq!(problems(&text), [""; 0]);
        assert_eq!(document.blocks()[0].node.as_ref().unwrap().attr("body").unwrap().value, "one\n---\n```\ntwo");
    }
}

#[test]
fn every_table_shape_gives_the_same_rows() {
    let expected = [["a", "bc"]];
    assert_eq!(
        rows(&table(
            "- row: [' a ', bc]\n      - row: [null, '']\n      -\n      - { attrs: { disabled: true }, row: [x, y] }"
        )),
        expected
    );
    assert_eq!(rows(&table("- row: [a, [b, { type: text, text: c, marks: [{ type: bold }] }]]")), expected);
    let cell = |content| format!("{{ type: tableCell, content: [{{ type: paragraph, content: {content} }}] }}");
    let cells = [cell("a"), cell("[{ type: text, text: bc }]")].join(", ");
    assert_eq!(
        rows(&format!(
            "type: headers-table\ncontent: [{{ type: table, content: [{{ type: tableRow, content: [{cells}] }}] }}]"
        )),
        expected
    );
    assert_eq!(
        rows("type: runtime-variables\nattrs: { rows: [{ key: a, value: bc }, { key: x, value: y, enabled: false }] }"),
        expected
    );
}

#[test]
fn cells_hold_files_in_every_shape() {
    let files = "[{ type: fileLink, attrs: { filePath: a } }, ' ', { type: file, attrs: { actualFile: b } }]";
    assert_eq!(
        rows(&table(&format!("- row: [{files}, {{ type: table-file, attrs: {{ file: c }} }}]"))),
        [["@a@b", "@c"]]
    );
}

#[test]
fn what_voiden_loses_silently_is_a_problem() {
    let request = "type: request\ncontent:\n  - type: url\n    content: x";
    for (text, expected) in [
        (fenced("type: [a"), "invalid-block: "),
        (fenced("attrs: {}"), "invalid-block: attrs"),
        (fenced("type: json_body\nbody: x"), "invalid-block: body"),
        (fenced("type: json_body\ncontent: x"), "invalid-block: x"),
        (fenced("type: url\ncontent: x"), "invalid-block: url"),
        (fenced("type: request\nattrs:\n  content: []"), "nested-block: content"),
        (fenced(&format!("{request}\n  - type: auth")), "nested-block: auth"),
        (fenced(&format!("{request}\n  - type: Method")), "invalid-block: Method"),
        (fenced(&table("- [a, b]")), "invalid-block: [a, b]"),
        (fenced(&table("- { row: [a, b], disabled: true }")), "invalid-block: disabled"),
        (fenced(&table("- { row: [a, b], attrs: { disabled: yes } }")), "invalid-block: yes"),
        (fenced(&table("- row: [a, 12]")), "unquoted-cell: 12"),
        (fenced(&table("- { row: [a, b], attrs: { enabled: false } }")), "invalid-block: enabled"),
        (fenced(request).replace("void", "Void"), "nonportable-fence: ```Void"),
        (fenced("type: header-table"), "unknown-block: header-table"),
        ("```void\ntype: request\n```\n".to_owned(), "invalid-block: ```void"),
        (format!("```void\n---\ntype: request\n---\n{}", fenced(request)), "invalid-block: ```void"),
        ("```void\n---\ntype: request\n---\n".to_owned(), "nonportable-fence: ```void"),
        ("```void\n\n---\ntype: request\n---\n```".to_owned(), "nonportable-fence: ```void"),
        ("  ~~~void\n  ---\n  type: request\n  ---\n  ~~~".to_owned(), "nonportable-fence:   ~~~void"),
        (format!("<!--\n{}-->", fenced(request)), "nonportable-fence: ```void"),
    ] {
        assert_eq!(problems(&text), [expected], "{text}");
    }
}

#[test]
fn fixes_leave_a_clean_block() {
    let url = |value| format!("type: request\ncontent:\n  - type: url\n    content: {value}");
    assert_eq!(fixed(&url("{{BASE}}/a")), "content: \"{{BASE}}/a\"");
    assert_eq!(fixed(&url("{{BASE}}")), "content: \"{{BASE}}\"");
    assert_eq!(fixed(&table("- row: [Authorization, Bearer {{T}}]")), "- row: [Authorization, \"Bearer {{T}}\"]");
    assert_eq!(fixed(&table("- row: [id, {{ID}}, note]")), "- row: [id, \"{{ID}}\", note]");
    assert_eq!(fixed(&table("- row: [id, 007]")), "- row: [id, \"007\"]");
    for cell in ["*/*", "!Passw0rd", "&abc", "@me"] {
        assert_eq!(fixed(&table(&format!("- row: [\"a, !b\", {cell}]"))), format!("- row: [\"a, !b\", \"{cell}\"]"));
    }
    assert_eq!(
        fixed("type: request\ncontent:\n  - { type: url, content: {{A}}/b }"),
        "- { type: url, content: \"{{A}}/b\" }"
    );
    assert_eq!(fixed("type: json_body\nattrs:\n  body: {\"a\": {{A}}}"), r#"body: "{\"a\": {{A}}}""#);
    assert_eq!(fixed("type: Headers_Table"), "type: headers-table");
}
