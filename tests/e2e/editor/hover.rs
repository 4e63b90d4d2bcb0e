use crate::support::void::*;
use crate::support::*;
use serde_json::json;

fn hover(text: &str, others: &[(&str, &str)]) -> String {
    open(text, others).editor.hover(FILE, text)
}

#[test]
fn a_variable_shows_its_value_and_its_file() {
    assert_eq!(
        hover(&get("{{BA$0SE}}/a"), &[LOCAL]),
        "```text\nhttp://api.test\n```\n\nFrom `.voiden/env-public.yaml`, environment `local`."
    );
    assert_has(hover(&get("{{BA$0SF}}/a"), &[LOCAL]), "did you mean `BASE`?");
    assert_eq!(hover("In prose, {{BA$0SE}} is text.", &[LOCAL]), "");
}

#[test]
fn a_secret_shows_only_on_request() {
    let mut opened = open(&get("http://h/{{KEY}}/{{OUTER}}"), &[PRIVATE, (".env", "OUTER=a-{{KEY}}")]);
    assert_has(opened.editor.hover(FILE, "{{K$0EY}}"), "```text\n***\n```");
    assert_has(opened.editor.hover(FILE, "{{O$0UTER}}"), "a-{{KEY}}");
    opened
        .editor
        .peer
        .notify("workspace/didChangeConfiguration", &json!({ "settings": { "voiden": { "revealSecrets": true } } }));
    assert_has(opened.editor.hover(FILE, "{{K$0EY}}"), "hunter2-private");
}

#[test]
fn a_captured_variable_is_live_whoever_ran_it() {
    let api = Api::echo();
    let text = section("First", "GET", &api.url("/{{N}}"))
        + &captures(&[["seen", "{{$res.body.target}}"]])
        + &section("Next", "GET", &api.url("{{process.seen}}"));
    let mut opened = open(&text, &[(".env", "N=1")]);
    assert_has(opened.editor.hover(FILE, "{{process.se$0en}}"), "has not been captured");
    opened.sandbox.agent().run(FILE, "First");
    assert_has(
        opened.editor.hover(FILE, "{{process.se$0en}}"),
        "```text\n/1\n```\n\nCaptured by `First` in `a.void`, ",
    );
    opened.sandbox.cli(&["run", FILE, "--env-var", "N=2"]);
    assert_has(opened.editor.hover(FILE, "[\"se$0en\""), "```text\n/2\n```");
}

#[test]
fn a_url_shows_the_request_and_what_other_files_add() {
    let shared = block(&format!("type: query-table\nattrs: {{ uid: q }}\n{}", rows(&[["page", "a b"]])));
    let files = [
        LOCAL,
        PRIVATE,
        ("shared.void", &shared),
        (".voiden-inherited.void", &auth("bearer", &[["token", "{{KEY}}"]])),
    ];
    let shown = hover(&(get("{{BASE}}/ord$0ers") + &linked_block("/shared.void", "q")), &files);
    assert_has(&shown, "GET http://api.test/orders?page=a%20b\nAuthorization: Bearer {{KEY}}\n");
    assert_has(
        &shown,
        "- `query-table` is linked from `shared.void:3`\n- `auth` is inherited from `.voiden-inherited.void:3`",
    );
    assert_has(hover(&get("{{NONE}}/ord$0ers"), &[]), "It cannot be sent:");
}

#[test]
fn the_vocabulary_explains_itself() {
    assert_has(hover(&block("type: path-t$0able\ncontent: ["), &[]), "`path-table`: Values for `{name}`");
    assert_has(
        hover(&assertions(&[["status", "g$0te", "200"]]), &[]),
        "`greater-equal`: Is the same number or a greater one.",
    );
    assert_has(hover(&auth("bas$0ic", &[]), &[]), "Rows: `username`, `password`");
    assert_has(hover(&table("options-table", &[["time$0out", "1"]]), &[]), "The time allowed");
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    for (offered, column) in [("utf-8", 28), ("utf-16", 25)] {
        let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", "http://h/😀é{{NONE}}").replace('\n', "\r\n"))]);
        let mut editor =
            Editor::start(&sandbox, &json!({ "capabilities": { "general": { "positionEncodings": [offered] } } }));
        assert_eq!(editor.capabilities["positionEncoding"], offered);
        assert_eq!(editor.open(FILE)[0]["range"]["start"]["character"], column + 1);
        let after_edit = editor.replace(FILE, "NONE", "😀OTHER");
        assert_eq!(editor.marked(FILE, &after_edit[0]["range"]), "{{😀OTHER}}");
    }
}
