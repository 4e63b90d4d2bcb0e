//! A short form has what the source has, at its own places.

use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

fn project(api: &Api) -> Sandbox {
    let first = section("Log in", "POST", "{{BASE}}/login") + &captures(&[["target", "{{$res.body.target}}"]]);
    let second = section("Me 😀", "GET", "{{BASE}}/me{{process.target}}") + &assertions(&[["status", "equals", "200"]]);
    let last = body("json_body", "{\n  \"base\": \"{{BASE}}\"\n}") + &headers(&[["Accept", "{{BASE}}"]]);
    Sandbox::with(&[("a.void", &(first + &second + &last)), (".env", &format!("BASE={}\n", api.url("")))])
}

fn opened(sandbox: &Sandbox) -> (Editor, String) {
    let mut editor = sandbox.editor();
    let view = editor.open_short("a.void");
    (editor, view)
}

/// Each as its code and the text that it marks.
fn marks(editor: &Editor, view: &str, diagnostics: &[Value]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|it| format!("{} {}", it["code"].as_str().unwrap_or_default(), editor.marked(view, &it["range"])))
        .collect()
}

#[track_caller]
fn apply_action(editor: &mut Editor, view: &str, context: &str, title: &str) {
    let actions = editor.actions(view, context);
    let action = actions.iter().find(|it| it["title"].as_str().unwrap_or_default().contains(title));
    let action = action.unwrap_or_else(|| panic!("{:?}", each(&actions, "title")));
    match action["edit"]["changes"][editor.uri(view)].as_array() {
        Some(edits) => editor.apply(&editor.uri(view), edits),
        None => assert!(editor.request("workspace/executeCommand", &action["command"])["error"].is_null()),
    }
}

#[test]
fn it_switches_between_the_forms_at_the_same_place() {
    let sandbox = project(&Api::echo());
    let mut editor = sandbox.editor();
    editor.open("a.void");
    assert!(each(&editor.lenses("a.void"), "title").contains(&"Open short form"));
    let there = editor.execute("voiden.openShort", "a.void", &editor.cursor("a.void", "eq$0uals")["position"]);
    let view = url::Url::parse(there["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap().display().to_string();
    assert_eq!(editor.wait_for(|it| it["method"] == "window/showDocument")["params"]["uri"], there["uri"]);
    editor.open(&view);
    assert_eq!(there["range"]["start"], editor.cursor(&view, "eq$0uals")["position"]);

    assert!(each(&editor.lenses(&view), "title").contains(&"Open source"));
    let back = editor.execute("voiden.openShort", &view, &editor.cursor(&view, "/lo$0gin")["position"]);
    assert_eq!(back["uri"], editor.uri("a.void"));
    assert_eq!(back["range"]["start"], editor.cursor("a.void", "/lo$0gin")["position"]);
}

#[test]
fn problems_stand_at_their_place_and_their_fixes_work() {
    let sandbox = project(&Api::echo());
    let (mut editor, view) = opened(&sandbox);
    editor.replace(&view, "\"{{BASE}}\"", "\"é {{BSAE}}\"");
    let found = editor.replace(&view, "status equals", "status eqals");
    assert_eq!(marks(&editor, &view, &found), ["invalid-assertion eqals", "undefined-variable {{BSAE}}"]);
    apply_action(&mut editor, &view, "$0?? status", "Change to `equals`");
    apply_action(&mut editor, &view, "BS$0AE", "Change to `BASE`");
    assert_eq!(editor.diagnostics_when(&view, |_| true), [] as [Value; 0]);
    apply_action(&mut editor, &view, "Acc$0ept", "Disable this row");
    assert_has(editor.text(&view), "\n# Accept: {{BASE}}\n");
}

#[test]
fn a_line_that_cannot_be_applied_stops_its_section_and_the_save() {
    let api = Api::echo();
    let sandbox = project(&api);
    let ((mut editor, view), before) = (opened(&sandbox), sandbox.read("a.void"));
    let found = editor.replace(&view, "POST {{BASE}}/login", "POST {{BASE}}/login\n@optoin skip true");
    assert_eq!(marks(&editor, &view, &found), ["invalid-short-form @optoin skip true"]);
    assert_eq!(editor.run(&view, "Log in")["success"], false);
    assert_has(sandbox.agent().call("run_request", &section_of("a.void", "Log in")).text, "did you mean `@option`?");
    assert_eq!(api.targets(), [""; 0]);

    editor.save(&view);
    editor.wait_for(|it| {
        it["params"]["message"].as_str().is_some_and(|it| it.starts_with("`a.void` is not saved: line 3"))
    });
    assert_eq!(sandbox.read("a.void"), before);
}

#[test]
fn the_version_gate_shows_and_a_hidden_stamp_can_be_mended() {
    let stamped = "type: request\nattrs: { pluginId: voiden-rest-api, pluginVersion: 99.0.0 }\ncontent: [{ type: url, content: a.test }]";
    let sandbox = Sandbox::with(&[("a.void", &block(stamped))]);
    let (mut editor, view) = opened(&sandbox);
    let found = editor.diagnostics_when(&view, |_| true);
    assert!(marks(&editor, &view, &found).contains(&"plugin-too-old GET a.test".to_owned()), "{found:?}");
    apply_action(&mut editor, &view, "GET a.te$0st", "uid");
    editor.diagnostics_when(&view, |found| !each(found, "code").contains(&"missing-uid"));
    assert_has(sandbox.read("a.void"), "uid: ");
}

#[test]
fn it_runs_records_and_shows_live_values() {
    let api = Api::echo();
    let sandbox = project(&api);
    let (mut editor, view) = opened(&sandbox);
    editor.replace(&view, "/login", "/unsaved");
    let lenses = editor.list("textDocument/codeLens", &view);
    assert_has(editor.marked(&view, &lenses[0]["range"]), "### Log in");
    assert_eq!(editor.request("workspace/executeCommand", &lenses[0]["command"])["success"], true);
    assert_eq!(api.targets(), ["/unsaved"]);
    assert_has(editor.hover(&view, "process.tar$0get"), "/unsaved");
    assert_has(editor.hover(&view, "body.tar$0get"), "In the last response");
    assert_has(editor.hover(&view, "/m$0e"), "/me/unsaved");
    assert_has(editor.hover(&view, "eq$0uals"), "Is the expected text");

    assert_eq!(editor.execute("voiden.recordResult", &view, &json!({ "line": 1 }))["written"], true);
    assert_has(editor.text(&view), "@capture target = body.target\n@record 200 OK ");
    editor.save(&view);
    eventually("the save", || sandbox.read("a.void").contains("type: response").then_some(()));
    assert_has(sandbox.read("a.void"), "{{BASE}}/unsaved");
    assert_eq!(sandbox.cli(&["show", "a.void"]).stdout, editor.text(&view));
}

#[test]
fn hints_tokens_and_the_outline_count_in_it() {
    let sandbox = project(&Api::echo());
    let (mut editor, view) = opened(&sandbox);
    let document = json!({ "uri": editor.uri(&view) });
    let whole = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let hints = editor.request("textDocument/inlayHint", &json!({ "textDocument": document, "range": whole }));
    assert_eq!(hints[0]["position"], editor.cursor(&view, "{{BASE}}$0/login")["position"]);
    assert_eq!(hints.as_array().unwrap().len(), 4);
    let tokens = editor.request("textDocument/semanticTokens/full", &json!({ "textDocument": document }));
    let places: Vec<String> =
        tokens["data"].as_array().unwrap().chunks(5).map(|it| format!("{}+{} {}", it[0], it[1], it[2])).collect();
    assert_eq!(places, ["1+5 8", "4+4 8", "0+11 18", "1+8 8", "4+11 8"]);
    let outline = editor.list("textDocument/documentSymbol", &view);
    assert_eq!(editor.marked(&view, &outline[1]["selectionRange"]), "### Me 😀");
    assert!(editor.marked(&view, &outline[1]["range"]).ends_with('}'));
    assert_eq!(editor.list("textDocument/foldingRange", &view).len(), 2);
}

#[test]
fn it_completes_without_yaml() {
    let sandbox = project(&Api::echo());
    let (mut editor, view) = opened(&sandbox);
    editor.run(&view, "Log in");
    for (typed, label, result) in [
        ("@op$0", "@option", "@option ${1:timeout} ${2:30s}$0"),
        ("@option ret$0", "retry", "@option retry"),
        ("?? status $0", "greater-than", "?? status greater-than"),
        ("?? body.t$0", "body.target", "?? body.target"),
        ("?? body | c$0", "count", "?? body | count"),
        ("@capture a = $0", "body.method", "@capture a = body.method"),
        ("@auth ba$0", "basic", "@auth basic"),
        ("@auth basic u$0", "username", "@auth basic username="),
        ("Accept: $0", "application/json", "Accept: application/json"),
        ("@query a = {{BA$0", "BASE", "@query a = {{BASE}}"),
    ] {
        let before = editor.text(&view);
        editor.replace(&view, "/login\n", &format!("/login\n{}\n", typed.replace("$0", "")));
        let items = editor.request("textDocument/completion", &editor.cursor(&view, &format!("/login\n{typed}")));
        let items = items.as_array().or(items["items"].as_array()).unwrap();
        let item = items
            .iter()
            .find(|it| it["label"] == label)
            .unwrap_or_else(|| panic!("{typed}: {:?}", each(items, "label")));
        editor.apply(&editor.uri(&view), &[item["textEdit"].clone()]);
        assert_has(editor.text(&view), &format!("/login\n{result}\n"));
        editor.replace(&view, &editor.text(&view), &before);
    }
}

#[test]
fn a_rename_reaches_it_and_the_other_files() {
    let sandbox = project(&Api::echo());
    sandbox.write("b.void", get("{{BASE}}/{{process.target}}"));
    let (mut editor, view) = opened(&sandbox);
    let mut params = editor.cursor(&view, "process.tar$0get");
    let definition = editor.request("textDocument/definition", &params);
    assert_eq!(definition[0]["uri"], editor.uri(&view));
    assert_eq!(definition[0]["range"]["start"], editor.cursor(&view, "@capture $0target")["position"]);
    params["newName"] = "path".into();
    let changes = editor.request("textDocument/rename", &params)["changes"].take();
    assert_eq!(changes[editor.uri("b.void")][0]["newText"], "path");
    let expected =
        editor.text(&view).replace("capture target", "capture path").replace("process.target", "process.path");
    editor.apply(&editor.uri(&view), changes[editor.uri(&view)].as_array().unwrap());
    assert_eq!(editor.text(&view), expected);
}

#[test]
fn formatting_gives_the_usual_spelling() {
    let sandbox = project(&Api::echo());
    let (mut editor, view) = opened(&sandbox);
    let usual = editor.text(&view);
    editor.replace(
        &view,
        "POST {{BASE}}/login\n@capture target = ",
        "\n\nPOST   {{BASE}}/login HTTP/1.1\n\n  @capture target=",
    );
    let params =
        json!({ "textDocument": { "uri": editor.uri(&view) }, "options": { "tabSize": 2, "insertSpaces": true } });
    let edits = editor.request("textDocument/formatting", &params);
    editor.apply(&editor.uri(&view), edits.as_array().unwrap());
    assert_eq!(editor.text(&view), usual);
}
