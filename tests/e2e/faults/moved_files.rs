//! A file that is renamed or deleted while an editor has it open.

use super::*;
use std::fs;

#[test]
fn a_deleted_file_is_gone_for_an_agent_and_still_runs_in_its_editor() {
    let api = Api::echo();
    let sandbox = project(&api);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    agent.run(FILE, "A");
    fs::remove_file(sandbox.root.join(FILE)).unwrap();
    for tool in ["run_request", "write_result"] {
        assert_has(agent.refused(tool, &section_of(FILE, "A")), "does not exist");
    }

    editor.run(FILE, "A");
    editor.execute("voiden.recordResult", FILE, &json!({ "sectionLabel": "A" }));
    assert_has(editor.text(FILE), "type: response");
    assert_has(agent.refused("run_request", &section_of(FILE, "A")), "conflict");
    assert!(!sandbox.root.join(FILE).exists());
    editor.save(FILE);
    agent.run(FILE, "A");
    assert_eq!(api.targets().len(), 3);
}

#[test]
fn unsaved_edits_stay_with_the_old_name_until_the_editor_follows() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", &api.url("/disk")))]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "/disk", "/typed");
    let run_id = agent.run(FILE, "A")["runId"].clone();
    fs::rename(sandbox.root.join(FILE), sandbox.root.join("b.void")).unwrap();
    assert_has(agent.refused("write_result", &section_of(FILE, "A")), "conflict");
    assert_has(agent.refused("write_result", &json!({ "filePath": "b.void", "runId": run_id })), "no run");
    agent.run("b.void", "A");

    editor.close(FILE);
    editor.open("b.void");
    editor.replace("b.void", "/disk", "/followed");
    agent.run("b.void", "A");
    assert_eq!(api.targets(), ["/typed", "/disk", "/followed"]);
    assert_eq!(agent.ok("list_void_files", &json!({})), json!(["b.void"]));
}

#[test]
fn a_file_deleted_while_its_request_is_in_flight_is_not_brought_back_by_the_record() {
    let sandbox = Sandbox::new();
    let path = sandbox.root.join(FILE);
    let api = Api::start(move |_| Reply::status(if fs::remove_file(&path).is_ok() { 200 } else { 500 }));
    sandbox.write(FILE, section("A", "GET", &api.url("/")));
    assert_eq!(sandbox.cli(&["run", FILE, "--record"]).code, 1);
    assert_eq!((api.targets().len(), sandbox.root.join(FILE).exists()), (1, false));
}

#[test]
fn the_whole_project_may_go() {
    let sandbox = project(&Api::echo());
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    fs::remove_dir_all(&sandbox.root).unwrap();
    assert_has(agent.refused("list_requests", &json!({ "filePath": FILE })), "does not exist");
    assert!(each(&editor.replace(FILE, "http://", "{{GONE}}"), "code").contains(&"undefined-variable"));
    fs::create_dir(&sandbox.root).unwrap();
    assert_no_panic(&sandbox);
}
