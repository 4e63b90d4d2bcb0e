use super::*;
use serde_json::{Value, json};

fn adding() -> String {
    section("Add", "POST", "http://127.0.0.1/pets") + &body("json_body", "{\n  \"name\": \"Rex\",\n  \"pin\": \"1\"\n}")
}

#[test]
fn a_description_counts_at_once_from_the_disk_and_from_a_buffer() {
    let sandbox = described(&adding());
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    assert_eq!(editor.open(FILE), [Value::Null; 0]);
    let stricter = PETS.replace("name: { type: string", "name: { type: integer");
    sandbox.write("api.yaml", &stricter);
    editor.diagnostics_when(FILE, |found| each(found, "code") == ["invalid-body"]);

    let uri = editor.uri("api.yaml");
    editor.peer.notify(
        "textDocument/didOpen",
        &json!({ "textDocument": { "uri": uri, "languageId": "yaml", "version": 1, "text": stricter } }),
    );
    editor.peer.notify(
        "textDocument/didChange",
        &json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": PETS }] }),
    );
    editor.diagnostics_when(FILE, <[Value]>::is_empty);
    assert_eq!(agent.ok("check_file", &json!({ "filePath": FILE }))["diagnostics"], json!([]));

    editor.peer.notify("textDocument/didClose", &json!({ "textDocument": { "uri": uri } }));
    editor.diagnostics_when(FILE, |found| each(found, "code") == ["invalid-body"]);
}

#[test]
fn the_short_form_has_the_same_marks_and_completions() {
    let sandbox = described(&adding());
    let mut editor = sandbox.editor();
    let view = editor.open_short(FILE);
    let labels = |editor: &mut Editor, context: &str| {
        let answer = editor.request("textDocument/completion", &editor.cursor(&view, context));
        each(answer.get("items").unwrap_or(&answer).as_array().unwrap(), "label").join(", ")
    };
    let found = editor.replace(&view, "\"pin\": \"1\"", "\"pin\": 1,\n  \"tags\": [\"\"],\n  \"\"");
    assert_eq!(each(&found, "code"), ["invalid-json"]);
    assert_eq!(labels(&mut editor, "[\"$0\"]"), "calm, wild");
    assert_eq!(labels(&mut editor, "],\n  \"$0\""), "api_token");
    assert_eq!(labels(&mut editor, "1/pe$0ts"), "/pets");

    let found = editor.replace(&view, ",\n  \"tags\": [\"\"],\n  \"\"", "");
    assert_eq!(editor.marked(&view, &found[0]["range"]), "1");
    assert_has(editor.hover(&view, "\"na$0me"), "body.name: string");
    let found = editor.replace(&view, "/pets", "/pets?notfy=true");
    assert_eq!(editor.marked(&view, &found[0]["range"]), "notfy");
    editor.replace(&view, "\n}", "\n}\n\n### Next\nget");
    assert_has(labels(&mut editor, "\nget$0"), "GET /pets/{id}");
}

#[test]
fn an_action_asks_an_endpoint_for_its_schema_with_the_sections_auth() {
    let named = |kind, name| json!({ "kind": kind, "name": name });
    let argument = json!({ "name": "first", "type": named("SCALAR", "Int"), "defaultValue": "10" });
    let fields = json!([{ "name": "names", "description": "Say \"hi\".", "args": [argument], "type": { "kind": "LIST", "ofType": named("SCALAR", "String") } }]);
    let schema = json!({ "queryType": { "name": "Root" }, "types": [{ "kind": "OBJECT", "name": "Root", "fields": fields }, named("SCALAR", "Int")] });
    let api = Api::start(move |_| Reply::json(json!({ "data": { "__schema": schema } })));
    let query = format!(
        "type: gqlquery\nattrs:\n  uid: q\n  endpoint: {}\n  body: |-\n    {{ names(first: 1) nmaes }}",
        api.url("/graphql")
    );
    let text =
        block(&query) + &auth("bearer", &[["token", "{{TOKEN}}"]]) + &assertions(&[["body.data.names", "exists", ""]]);
    let mut opened = open(&text, &[(".voiden/env-private.yaml", "dev: { variables: { TOKEN: hush-hush } }")]);
    assert!(!each(&opened.diagnostics(), "code").contains(&"invalid-graphql"));

    opened.act("{ na$0mes", "Fetch the schema from this endpoint");
    assert_eq!(api.last().header("authorization"), Some("Bearer hush-hush"));
    assert_has(api.last().text(), "__schema");
    opened.editor.diagnostics_when(FILE, |found| each(found, "code").contains(&"invalid-graphql"));
    assert_eq!(opened.editor.hover(FILE, "{ na$0mes"), "`names(first: Int): [String]`\n\nSay \"hi\".");
}
