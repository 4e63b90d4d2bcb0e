//! An agent and a command, while a person works on the same file.

use super::{project_for, status_api};
use crate::support::void::*;
use crate::support::*;
use serde_json::json;

fn two_sections(api: &Api) -> String {
    section("A", "GET", &api.url("/a")) + &section("B", "GET", &api.url("/b"))
}

#[test]
fn the_agent_sees_the_run_that_the_person_asks_about() {
    let api = status_api();
    let sandbox = project_for(&api);
    sandbox.write(".voiden/env-public.yaml", "dev:\n  variables: { A: a }\nprod:\n  variables: { A: a }\n");
    sandbox.write("api/a.void", two_sections(&api) + &assertions(&[["body.target", "equals", "/c"]]));
    sandbox.write("outside.void", section("Outside", "GET", &api.url("/")));
    let (mut editor, mut agent) = (sandbox.editor(), Agent::start(sandbox.command(&["--mcp", "api"])));
    for file in ["api/a.void", "outside.void"] {
        editor.open(file);
    }
    editor.execute("voiden.selectEnvironment", "api/a.void", &json!({ "environment": "prod" }));
    assert_eq!(sandbox.agent().ok("list_environments", &json!({}))[0]["selectedByPerson"], "prod");
    agent.run(FILE, "A");
    sandbox.agent().run("api/a.void", "A");
    editor.run("api/a.void", "B");
    editor.run("outside.void", "Outside");

    let runs = agent.ok("list_runs", &json!({}))["runs"].as_array().unwrap().clone();
    assert_eq!(each(&runs, "who"), ["person", "agent", "you"]);
    let latest = &runs[0];
    assert_eq!([&latest["filePath"], &latest["label"], &latest["environment"]], [FILE, "B", "prod"]);
    assert_eq!(latest["success"], false);
    assert_has(&latest["failure"], "expected `equals /c`");
    let whole = agent.ok("read_result", &json!({ "runId": latest["runId"], "detail": "full" }));
    assert_eq!(whole["result"]["reportEntries"][0]["actual"], "/b");
    assert_eq!(agent.ok("list_runs", &json!({ "filePath": FILE, "limit": 1 }))["omitted"], 2);
    assert_has(agent.refused("list_runs", &json!({ "filePath": "b.void" })), "list_void_files");
}

#[test]
fn changes_in_different_lines_are_merged_for_the_agent_and_offered_to_the_person() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &two_sections(&api))]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "/a", "/typed");
    sandbox.write(FILE, two_sections(&api).replace("/b", "/written"));
    assert_eq!(agent.ok("run_request", &json!({ "filePath": FILE }))["source"], "merged");
    assert_eq!(api.targets(), ["/typed", "/written"]);

    editor.diagnostics_when(FILE, |all| each(all, "code") == ["stale-buffer"]);
    let fix = editor.actions(FILE, "/ty$0ped").remove(0);
    assert_eq!([&fix["title"], &fix["kind"]], ["Merge the changes on disk", "quickfix"]);
    let uri = editor.uri(FILE);
    editor.apply(&uri, fix["edit"]["changes"][&uri].as_array().unwrap());
    assert_eq!(editor.text(FILE), two_sections(&api).replace("/a", "/typed").replace("/b", "/written"));
    // What has been taken in can be edited further, and is no conflict.
    assert_eq!(editor.replace(FILE, "/written", "/rewritten"), [""; 0]);
    assert_eq!(agent.ok("run_request", &section_of(FILE, "B"))["source"], "buffer");
    assert_eq!(api.last().target, "/rewritten");
}

#[test]
fn a_write_to_a_merged_text_brings_the_merge_into_the_buffer() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &two_sections(&api))]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "/a", "/typed");
    sandbox.write(FILE, format!("\u{feff}{}", two_sections(&api).replace("/b", "/written").replace('\n', "\r\n")));
    agent.run(FILE, "B");
    editor.during(&mut agent, "write_result", &section_of(FILE, "B")).ok();
    let merged = two_sections(&api).replace("/a", "/typed").replace("/b", "/written");
    assert!(editor.text(FILE).starts_with(merged.trim_end()) && editor.text(FILE).contains("type: response"));
    editor.diagnostics_when(FILE, <[_]>::is_empty);
}

#[test]
fn in_a_conflict_both_sides_can_be_read() {
    let sandbox = Sandbox::with(&[(FILE, "Base.\n")]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "Base", "Typed");
    sandbox.write(FILE, "Written.\n");
    assert_has(agent.refused("read_document", &json!({ "filePath": FILE })), "`side`");
    let [buffer, disk] =
        ["buffer", "disk"].map(|side| agent.ok("read_document", &json!({ "filePath": FILE, "side": side })));
    assert_eq!([&buffer["text"], &disk["text"]], ["Typed.\n", "Written.\n"]);
    assert_has(agent.refused("read_document", &json!({ "filePath": FILE, "side": "otherBuffer" })), "no such editor");
    assert_has(
        agent.refused("edit_document", &json!({ "filePath": FILE, "version": disk["version"], "text": "" })),
        "conflict",
    );
}

#[test]
fn a_command_records_into_the_unsaved_text() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &two_sections(&api))]);
    let mut editor = sandbox.editor();
    editor.open(FILE);
    let record = |editor: &mut Editor| {
        std::thread::scope(|scope| {
            let command = scope.spawn(|| sandbox.cli(&["run", FILE, "--record"]));
            editor.serve_until(|| command.is_finished());
            command.join().unwrap()
        })
    };
    editor.replace(FILE, "", "Typed.\n\n");
    editor.racing_keystrokes = vec!["Racing. "];
    let finished = record(&mut editor);
    assert_eq!((finished.code, sandbox.read(FILE)), (0, two_sections(&api)));
    assert_has(finished.stderr, "unsaved edits in an editor");
    assert!(
        editor.text(FILE).starts_with("Racing. Typed.") && editor.text(FILE).matches("type: response").count() == 2
    );

    editor.replace(FILE, "/b\"", "/edited\"");
    let finished = record(&mut editor);
    assert_eq!(finished.code, 1);
    assert_has(finished.stdout, "edited since it ran");
}
