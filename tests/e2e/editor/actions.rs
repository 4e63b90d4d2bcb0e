use crate::support::void::*;
use crate::support::*;
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn a_pasted_command_becomes_a_section() {
    let api = Api::echo();
    let command = format!("curl '{}' \\\n  -H 'X-A: 1' \\\n  --json '{{\"a\":1}}'", api.url("/orders"));
    for text in [
        format!("{command}\n"),
        format!("```sh\n$ {command}\n```\n"),
        format!("{command}\n\n{}", get(&api.url("/own"))),
    ] {
        for line_end in ["\n", "\r\n"] {
            let mut opened = open(&text.replace('\n', line_end), &[]);
            opened.act("X-$0A", "Turn this curl command into a section");
            assert_lacks(opened.editor.text(FILE), "curl");
            assert_eq!(opened.editor.run(FILE, "POST /orders")["success"], true);
            assert_eq!((api.last().header("x-a"), api.last().text().as_str()), (Some("1"), "{\"a\":1}"));
            assert!(!each(&opened.diagnostics(), "code").contains(&"surplus-block"));
        }
    }
}

#[test]
fn a_command_that_cannot_be_carried_over_says_why() {
    let diagnostics = open("curl --proxy p http://h\n", &[]).diagnostics();
    assert_eq!(diagnostics[0]["code"], "unconvertible-curl");
    assert_has(&diagnostics[0]["message"], "`--proxy` has no counterpart");
}

#[test]
fn the_copied_command_keeps_secrets() {
    let mut opened = open(&(section("A", "GET", "http://h") + &auth("bearer", &[["token", "{{KEY}}"]])), &[PRIVATE]);
    let copied = opened.act("GE$0T", "Copy as curl");
    assert_has(&copied["text"], "-H 'Authorization: Bearer {{KEY}}'");
    assert_lacks(text_at(&copied["responseUri"]), "hunter2");
}

#[test]
fn the_last_response_gives_assertions_and_captures() {
    let api = Api::start(|_| Reply::json(r#"{"name":"{{x}}","order":{"id":7},"token":"abcdefgh","none":null}"#));
    let mut opened =
        open(&(section("A", "GET", &api.url("/")) + &section("B", "GET", &api.url("/{{process.id}}"))), &[]);
    assert_lacks(json!(opened.editor.actions(FILE, "r-$0A")), "Add assertion");
    opened.editor.run(FILE, "A");
    for title in
        ["Add assertion: status equals 200", "Add assertions for the body", "Capture body.order.id as process.id"]
    {
        opened.act("r-$0A", title);
    }
    let text = opened.editor.text(FILE);
    assert_eq!(text.matches("assertions-table").count(), 1);
    assert_lacks(text, "abcdefgh");
    assert_has(&opened.editor.execute("voiden.runFile", FILE, &json!({}))["results"][0]["summary"], "5/5");
    assert_eq!(api.last().target, "/7");
}

#[test]
fn the_last_response_is_compared_with_the_record() {
    let count = AtomicUsize::new(0);
    let api = Api::start(move |_| Reply::json(json!({ "same": 1, "n": count.fetch_add(1, Ordering::Relaxed) })));
    let mut opened = open(&section("A", "GET", &api.url("/")), &[]);
    opened.editor.run(FILE, "A");
    opened.act("r-$0A", "Record result");
    assert_has(text_at(&opened.act("r-$0A", "Compare")["responseUri"]), "are as recorded");
    opened.editor.run(FILE, "A");
    assert_has(text_at(&opened.act("r-$0A", "Compare")["responseUri"]), "-  \"n\": 0,\n+  \"n\": 1,\n   \"same\": 1");
}

#[test]
fn a_row_of_any_shape_is_disabled_and_enabled() {
    let api = Api::echo();
    let shapes = [
        "- row: [k, v]",
        "- { row: [k, v] }",
        "- attrs:\n          disabled: false\n        row:\n          - k\n          - v",
        "- attrs:\n          omitIfUnresolved: true\n        row: [k, v]",
        "- { attrs: { omitIfUnresolved: true }, row: [k, v] }",
    ];
    for shape in shapes {
        let rows = format!(
            "type: query-table\ncontent:\n  - type: table\n    rows:\n      {}\n      - row: [a, b]",
            shape.replace('k', "key")
        );
        let mut opened = open(&(section("A", "GET", &api.url("/")) + &block(&rows)), &[]);
        for (title, target) in [("Disable this row", "/?a=b"), ("Enable this row", "/?key=v&a=b")] {
            opened.act("ke$0y", title);
            opened.editor.run(FILE, "A");
            assert_eq!(api.last().target, target, "{shape}");
        }
    }
}
