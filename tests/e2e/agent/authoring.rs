use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

fn edit(version: &Value, old: &str, new: &str) -> Value {
    json!({ "filePath": FILE, "version": version, "edits": [{ "oldText": old, "newText": new }] })
}

fn read(agent: &mut Agent) -> Value {
    agent.ok("read_document", &json!({ "filePath": FILE }))
}

#[test]
fn a_request_is_added_whatever_its_values_hold() {
    const AWKWARD: &str = "a: \"b\" #c [d], 'e' \\ 😀 ``` ---";
    let api = Api::echo();
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let body = format!("  {AWKWARD}\n---\n```\n\u{2028}\r\n\t\n");
    let arguments = json!({
        "filePath": "new/a.void", "label": AWKWARD, "method": "put", "url": api.url("/a b"), "body": body,
        "headers": { "X-A": "null", "X-B": 7, "X-C": "*x: [\"y\"] #" },
        "assertions": [{ "field": "status", "expected": 200 }, { "field": "body.body", "operator": "contains", "expected": AWKWARD }],
        "captures": { "seen": "$.headers.x-b", "type": "header.content-type" },
    });
    let added = agent.ok("add_request", &arguments);
    assert_eq!(added["diagnostics"], json!([]));
    agent.ok(
        "run_request",
        &json!({ "filePath": "new/a.void", "requestUid": added["requestUid"], "sectionLabel": AWKWARD }),
    );
    let sent = api.last();
    assert_eq!((sent.method.as_str(), sent.text()), ("PUT", body));
    assert_eq!(
        ["x-a", "x-b", "x-c", "content-type"].map(|name| sent.header(name).unwrap()),
        ["null", "7", "*x: [\"y\"] #", "text/plain"]
    );

    let command = format!("curl '{}' --json '{{\"type\":\"{{{{process.type}}}}\"}}'", api.url("/{{process.seen}}"));
    agent.ok("add_request", &json!({ "filePath": "new/a.void", "label": "Next", "curl": command }));
    agent.run("new/a.void", "Next");
    assert_eq!((api.last().target, api.last().text()), ("/7".into(), r#"{"type":"application/json"}"#.into()));
}

#[test]
fn a_request_that_could_not_run_is_not_added() {
    let text = section("A", "GET", "http://h");
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let mut agent = sandbox.agent();
    for (changes, reason) in [
        (json!({ "label": "A" }), "no other in the file"),
        (json!({ "curl": "curl h" }), "either curl"),
        (json!({ "headers": { "X": "a\nb" } }), "line break"),
        (json!({ "assertions": [{ "field": "status", "operator": "eqals" }] }), "did you mean `equals`"),
        (json!({ "headers": { "Authorization": "Bearer ***" } }), "only stand in"),
        (json!({ "headers": [] }), "headers: invalid type"),
        (json!({ "filePath": "notes.md" }), "not a `.void` file"),
        (json!({ "filePath": "../out.void" }), "outside the root"),
    ] {
        let mut arguments = json!({ "filePath": FILE, "label": "B", "url": "http://h" });
        arguments.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_has(agent.refused("add_request", &arguments), reason);
    }
    assert_eq!((sandbox.read(FILE), sandbox.root.read_dir().unwrap().count()), (text, 1));
}

#[test]
fn an_edit_changes_no_other_byte_and_brings_the_diagnostics() {
    let text = format!("\u{feff}{}one\nline feed", section("A", "GET", "http://h").replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let mut agent = sandbox.agent();
    let first = read(&mut agent);
    assert_eq!(first["text"], text[3..].replace('\r', ""));
    assert_has(agent.refused("edit_document", &edit(&first["version"], "uid", "x")), "is at lines [5, 14]");
    assert_has(agent.refused("edit_document", &edit(&first["version"], "absent", "x")), "not in the file");
    assert_has(agent.refused("edit_document", &json!({ "filePath": FILE, "text": "x" })), "pass its version");

    let edited = agent
        .ok("edit_document", &edit(&first["version"], "url\n    content: \"http://h", "url\n    content: \"{{NONE}}"));
    assert_eq!(sandbox.read(FILE), text.replace("http://h", "{{NONE}}"));
    assert_eq!(
        (&edited["diagnostics"][0]["code"], &edited["version"]),
        (&json!("undefined-variable"), &read(&mut agent)["version"])
    );
    assert_has(agent.refused("edit_document", &edit(&first["version"], "http://h", "http://i")), "stale");
    assert_has(agent.refused("edit_document", &edit(&json!("unknown"), "GET", "PUT")), "call read_document");
}

#[test]
fn an_edit_goes_to_the_buffer_and_never_over_a_keystroke() {
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", "http://h"))]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "", "Typed.\n\n");
    let edited =
        editor.during(&mut agent, "edit_document", &edit(&read(&mut sandbox.agent())["version"], "GET", "PUT")).ok();
    assert_eq!(edited["source"], "buffer");
    editor.racing_keystrokes = vec!["Racing. "];
    assert_has(
        editor.during(&mut agent, "edit_document", &edit(&edited["version"], "Typed", "Ours")).text,
        "\nRacing. Typed.",
    );
    assert_eq!(editor.text(FILE), format!("Racing. Typed.\n\n{}", section("A", "PUT", "http://h")));

    editor.racing_keystrokes = vec!["Again. "];
    editor.during(&mut agent, "add_request", &json!({ "filePath": FILE, "label": "B", "url": "http://h" })).ok();
    assert!(editor.text(FILE).starts_with("Again. Racing. ") && editor.text(FILE).matches("label: B").count() == 1);
    assert_lacks(sandbox.read(FILE), "PUT");
}

#[test]
fn every_fix_of_check_file_is_an_edit() {
    let rows =
        block("type: query-table\ncontent:\n  - type: table\n    rows:\n      - row: [a, 1]\n      - row: [a, 1]");
    let text = "# Title\n\n".to_owned()
        + &block("type: request\ncontent: [{ type: url, content: \"h/{{process.id}}\" }]")
        + &rows
        + &body("xml_body", "<a/>")
        + &body("json_body", "{}")
        + &section("Login", "GET", "h")
        + &captures(&[["id", "1"]]);
    for text in [text.clone(), text.replace("# Title\n\n", "").replace('\n', "\r\n")] {
        let sandbox = Sandbox::with(&[(FILE, &text)]);
        let mut agent = sandbox.agent();
        let mut standing = agent.ok("check_file", &json!({ "filePath": FILE }));
        for left in (1..=6).rev() {
            assert_eq!(standing["diagnostics"].as_array().unwrap().len(), left, "{standing}");
            let edits = &standing["diagnostics"][0]["fix"]["edits"];
            standing =
                agent.ok("edit_document", &json!({ "filePath": FILE, "version": standing["version"], "edits": edits }));
        }
        assert_eq!(standing["diagnostics"], json!([]));
    }
}

#[test]
fn credentials_in_the_text_are_hidden_and_survive_a_rewrite() {
    let text = section("A", "GET", "http://h/hunter2-private")
        + &auth("bearer", &[["token", "lit\"eral-token"]])
        + &block(
            "type: headers-table\nrows:\n  - row: [Authorization, Bearer half-typed]\n  - row:\n    - X-Api-Key\n    - 'in-a-list'\n  - row: [x, \"a",
        )
        + "<secret-1>";
    let sandbox = Sandbox::with(&[PRIVATE, (FILE, &text)]);
    let mut agent = sandbox.agent();
    let document = read(&mut agent);
    let rewritten = document["text"].as_str().unwrap().replace("GET", "PUT");
    let reply =
        agent.ok("edit_document", &json!({ "filePath": FILE, "version": document["version"], "text": rewritten }));
    for secret in ["hunter2", "eral-token", "half-typed", "in-a-list"] {
        assert_lacks(json!([&document, &reply]), secret);
    }
    assert_eq!(sandbox.read(FILE), text.replace("GET", "PUT"));
    assert_has(agent.refused("edit_document", &json!({ "filePath": "copy.void", "text": rewritten })), "only stand in");
}

#[test]
fn a_record_can_be_removed_but_not_made_up() {
    let record = block("type: response\nattrs: { status: 500 }");
    let sandbox = Sandbox::with(&[(FILE, &(section("A", "GET", "http://h") + &record))]);
    let mut agent = sandbox.agent();
    let version = read(&mut agent)["version"].clone();
    assert_has(agent.refused("edit_document", &edit(&version, "500", "200")), "only write_result");
    assert_has(agent.refused("edit_document", &json!({ "filePath": "b.void", "text": record })), "only write_result");
    agent.ok("edit_document", &edit(&version, &record, ""));
}

#[test]
fn a_long_file_is_read_in_pages_and_not_replaced_whole() {
    let text = "A line of prose.\n".repeat(5000) + &"\"é".repeat(20_000) + "\nThe end.\n";
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let mut agent = sandbox.agent();
    let mut pages = vec![read(&mut agent)];
    while let Some(last) = pages.last().filter(|page| page["nextLine"].is_number()) {
        let next = json!({ "filePath": FILE, "fromLine": last["nextLine"], "fromColumn": last["nextColumn"] });
        pages.push(agent.ok("read_document", &next));
    }
    assert!(pages.iter().all(|page| page.to_string().len() <= 30_000));
    assert!(each(&pages, "text").concat() == text);
    let whole = json!({ "filePath": FILE, "version": pages[0]["version"], "text": pages[0]["text"] });
    assert_has(agent.refused("edit_document", &whole), "by edits");
}
