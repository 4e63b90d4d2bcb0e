//! A short form is a buffer of its file: beside the source, an agent, and a hub that dies.

use crate::support::void::*;
use crate::support::*;
use serde_json::json;

fn project(api: &Api) -> Sandbox {
    Sandbox::with(&[("a.void", &(section("One", "GET", &api.url("/one")) + &section("Two", "GET", &api.url("/two"))))])
}

fn save(editor: &mut Editor, view: &str, sandbox: &Sandbox, awaited: &str) {
    editor.save(view);
    editor.serve_until(|| sandbox.read("a.void").contains(awaited));
}

#[test]
fn an_agent_runs_its_unsaved_text_and_records_and_edits_in_it() {
    let api = Api::echo();
    let sandbox = project(&api);
    let (mut editor, mut agent, before) = (sandbox.editor(), sandbox.agent(), sandbox.read("a.void"));
    let view = editor.open_short("a.void");
    editor.replace(&view, "/one\n", "/typed \n");
    agent.run("a.void", "One");
    assert_eq!(api.targets(), ["/typed"]);

    editor.racing_keystrokes = vec!["// racing\n"];
    assert_eq!(editor.during(&mut agent, "write_result", &section_of("a.void", "One")).ok()["source"], "buffer");
    let version = agent.ok("read_document", &json!({ "filePath": "a.void" }))["version"].take();
    let edit =
        json!({ "filePath": "a.void", "version": version, "edits": [{ "oldText": "/two", "newText": "/by-agent" }] });
    editor.during(&mut agent, "edit_document", &edit).ok();
    for part in ["// racing\n### One", "/typed \n@record 200", "/by-agent\n"] {
        assert_has(editor.text(&view), part);
    }
    assert_eq!(sandbox.read("a.void"), before);
    save(&mut editor, &view, &sandbox, "/by-agent");
    assert_eq!(sandbox.read("a.void").matches("type: response").count(), 1);
}

#[test]
fn what_changes_on_disk_appears_in_it_beside_its_own_edits() {
    let sandbox = project(&Api::echo());
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    let view = editor.open_short("a.void");
    agent.run("a.void", "Two");
    assert_eq!(agent.ok("write_result", &section_of("a.void", "Two"))["source"], "disk");
    editor.wait_for_text(&view, "@record 200");
    editor.serve_until(|| std::fs::read_to_string(&view).unwrap().contains("@record 200"));

    editor.replace(&view, "/one", "/typed");
    sandbox.write("a.void", sandbox.read("a.void").replacen("/two", "/pulled", 1));
    editor.wait_for_text(&view, "/pulled");
    save(&mut editor, &view, &sandbox, "/typed");
    assert_eq!(sandbox.cli(&["show", "a.void"]).stdout, editor.text(&view));
}

#[test]
fn a_change_of_the_same_line_fails_the_save_and_loses_neither() {
    let sandbox = project(&Api::echo());
    let mut editor = sandbox.editor();
    let view = editor.open_short("a.void");
    editor.replace(&view, "/one", "/typed");
    sandbox.write("a.void", sandbox.read("a.void").replace("/one", "/pulled"));
    editor.diagnostics_when(&view, |found| each(found, "code") == ["stale-buffer"]);
    editor.save(&view);
    editor.wait_for(|it| it["params"]["message"].as_str().is_some_and(|it| it.contains("in the same lines")));
    assert_has(sandbox.read("a.void"), "/pulled");
    editor.close(&view);
    assert_eq!(editor.open_short("a.void"), view);
    editor.diagnostics_when(&view, |found| each(found, "code") == ["stale-buffer"]);
    editor.replace(&view, "/two", "/other");
    editor.replace(&view, "/typed", "/one");
    editor.wait_for_text(&view, "/pulled");
    save(&mut editor, &view, &sandbox, "/other");
    assert_has(sandbox.read("a.void"), "/pulled");
}

#[test]
fn a_save_fails_where_the_unsaved_source_would_undo_it() {
    let sandbox = project(&Api::echo());
    let (mut editor, before) = (sandbox.editor(), sandbox.read("a.void"));
    editor.open("a.void");
    let view = editor.open_short("a.void");
    editor.replace("a.void", "/one", "/in-source");
    editor.replace(&view, "/one", "/in-view");
    editor.save(&view);
    editor.wait_for(|it| {
        it["params"]["message"].as_str().is_some_and(|it| it.contains("unsaved edits of the same lines"))
    });
    assert_eq!(sandbox.read("a.void"), before);
}

#[test]
fn it_starts_from_the_unsaved_source_and_its_save_reaches_that() {
    let api = Api::echo();
    let sandbox = project(&api);
    let mut editor = sandbox.editor();
    editor.open("a.void");
    editor.replace("a.void", "/one", "/in-source");
    let view = editor.open_short("a.void");
    assert_has(editor.text(&view), "/in-source");

    editor.replace("a.void", "/two", "/later");
    sandbox.agent().run("a.void", "Two");
    assert_eq!(api.targets(), ["/later"]);

    editor.replace(&view, "/in-source", "/in-view");
    save(&mut editor, &view, &sandbox, "/in-view");
    editor.wait_for_text("a.void", "/in-view");
    assert_has(editor.text("a.void"), "/later");
    editor.save("a.void");
    editor.wait_for_text(&view, "/later");
}

#[test]
fn a_file_that_was_written_while_no_server_ran_is_offered_again() {
    let sandbox = project(&Api::echo());
    let view = sandbox.editor().open_short("a.void");
    sandbox.cli(&["hub", "stop"]);
    std::fs::write(&view, std::fs::read_to_string(&view).unwrap().replace("/one", "/typed")).unwrap();
    sandbox.write("a.void", sandbox.read("a.void").replace("/two", "/pulled"));

    let mut editor = sandbox.editor();
    let view = editor.open_short("a.void");
    editor.wait_for(|it| it["params"]["message"].as_str().is_some_and(|it| it.contains("edits from earlier")));
    editor.wait_for_text(&view, "/pulled");
    save(&mut editor, &view, &sandbox, "/typed");
    assert_has(sandbox.read("a.void"), "/pulled");
}

#[test]
fn a_plugin_reads_and_saves_it_and_its_unsaved_text_outlives_the_hub() {
    let sandbox = project(&Api::echo());
    let start = || Editor::start(&sandbox, &json!({ "initializationOptions": { "shortFormScheme": true } }));
    let execute = |editor: &mut Editor, command: &str, arguments| {
        editor.request("workspace/executeCommand", &json!({ "command": command, "arguments": [arguments] }))
    };
    let open = |editor: &mut Editor, uri, text: &str| {
        let item = json!({ "uri": uri, "languageId": "voiden-short", "version": 1, "text": text });
        editor.peer.notify("textDocument/didOpen", &json!({ "textDocument": item }));
    };
    let mut editor = start();
    let uri = editor.execute("voiden.openShort", "a.void", &json!({}))["uri"].take();
    assert_eq!(uri, editor.uri("a.void").replace("file:", "voiden-short:") + ".http");
    let text = execute(&mut editor, "voiden.readShort", json!({ "uri": uri }))["text"].as_str().unwrap().to_owned();
    open(&mut editor, uri.clone(), &text);
    let refusal = execute(&mut editor, "voiden.saveShort", json!({ "uri": uri, "text": format!("what\n{text}") }));
    assert_has(&refusal["error"], "line 1 cannot be applied");

    sandbox.cli(&["hub", "stop"]);
    sandbox.write("a.void", sandbox.read("a.void").replace("/two", "/pulled"));
    let (mut editor, typed) = (start(), text.replace("/one", "/typed"));
    open(&mut editor, uri, &typed);
    let edit = loop {
        let message = editor.peer.next();
        if message["method"] == "workspace/applyEdit" {
            break message["params"]["edit"]["documentChanges"][0]["edits"][0].clone();
        }
    };
    let mut result = typed.clone();
    result.replace_range(editor.range_in(&typed, &edit["range"]), edit["newText"].as_str().unwrap());
    assert_eq!(result, typed.replace("/two", "/pulled"));
}

#[test]
fn a_setting_opens_it_by_default() {
    let sandbox = project(&Api::echo());
    let mut editor = Editor::start(&sandbox, &json!({ "initializationOptions": { "shortByDefault": true } }));
    editor.open("a.void");
    assert_has(text_at(&editor.wait_for(|it| it["method"] == "window/showDocument")["params"]["uri"]), "### One");
}
