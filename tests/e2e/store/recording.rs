use crate::support::void::*;
use crate::support::*;
use serde_json::json;
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_record_that_races_typing_loses_no_keystroke() {
    for calls_stale_edits_applied in [false, true] {
        let api = Api::echo();
        let sandbox = Sandbox::with(&[(FILE, &format!("\n\n{}", section("A", "GET", &api.url("/"))))]);
        let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
        editor.open(FILE);
        editor.replace(FILE, "", "!");
        agent.run(FILE, "A");
        editor.racing_keystrokes = vec!["t", "y", "p", "😀", "d"];
        editor.calls_stale_edits_applied = calls_stale_edits_applied;
        editor.during(&mut agent, "write_result", &section_of(FILE, "A")).ok();
        let text = editor.text(FILE);
        assert!(text.starts_with(&format!("typ😀d!{}", sandbox.read(FILE).trim_end())), "{text}");
        assert_eq!(text.matches("type: response").count(), 1);
    }
}

#[test]
fn an_editor_that_leaves_ends_the_wait() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", &api.url("/")))]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    editor.replace(FILE, "", "Typed.\n\n");
    agent.run(FILE, "A");
    let call = agent.begin("write_result", &section_of(FILE, "A"));
    while editor.peer.next()["method"] != "workspace/applyEdit" {}
    drop(editor);
    assert_has(agent.finish(call).text, "closed in the editor");
    assert_lacks(sandbox.read(FILE), "response");
}

#[test]
fn only_a_real_run_is_recorded() {
    let api = Api::echo();
    let text = section("A", "GET", &api.url("/a")) + &section("B", "GET", &api.url("/b"));
    let sandbox = Sandbox::with(&[(FILE, &text), ("other.void", &text)]);
    let mut agent = sandbox.agent();
    let invented =
        |status| json!({ "filePath": FILE, "requestUid": "r-A", "result": { "status": status, "body": "invented" } });
    assert_has(agent.refused("write_result", &invented(200)), "run it first");
    let run_id = agent.run(FILE, "A")["runId"].clone();
    assert_has(agent.refused("write_result", &invented(500)), "the run got 200");
    assert_has(agent.refused("write_result", &json!({ "filePath": FILE, "runId": "made-up" })), "no run `made-up`");
    assert_has(agent.refused("write_result", &json!({ "filePath": "other.void", "runId": run_id })), "no run");
    assert_has(
        agent.refused("write_result", &json!({ "filePath": FILE, "runId": run_id, "sectionLabel": "B" })),
        "another section",
    );
    assert_eq!(sandbox.read(FILE), text);

    agent.ok("write_result", &invented(200));
    assert_lacks(sandbox.read(FILE), "invented");
    sandbox.write(FILE, text.replace("/a", "/edited"));
    assert_has(agent.refused("write_result", &json!({ "filePath": FILE, "runId": run_id })), "run it again");
}

#[test]
fn a_record_ends_its_section_replaces_the_last_and_changes_no_other_byte() {
    let api = Api::start(|_| Reply::of("text/plain", "```\n---\n{{NONE}}\n"));
    let [first, second] = ["A", "B"].map(|label| section(label, "GET", &api.url("/")).replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[("real.void", &format!("\u{feff}{first}{second}"))]);
    let real = sandbox.root.join("real.void");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.void", sandbox.root.join(FILE)).unwrap();
    let mut agent = sandbox.agent();
    for _ in 0..2 {
        agent.run(FILE, "A");
        agent.ok("write_result", &section_of(FILE, "A"));
    }
    let text = sandbox.read("real.void");
    let record = text.strip_prefix(&format!("\u{feff}{first}")).unwrap().strip_suffix(&second).unwrap();
    assert!(record.starts_with("## Response recorded\r\n\r\n```void\r\n---\r\ntype: response\r\n"), "{record}");
    assert_eq!(
        (record.matches("requestUid: r-A").count(), record.matches('\n').count()),
        (1, record.matches("\r\n").count())
    );
    assert!(sandbox.root.join(FILE).is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.check(&text, &[]), [""; 0]);
}

#[test]
fn twins_and_linked_requests_are_recorded_where_they_stand() {
    let api = Api::echo();
    let text = section("A", "GET", &api.url("/one"))
        + &section("A", "GET", &api.url("/two"))
        + &separator("L")
        + &linked_block("/b.void", "r-B");
    let sandbox = Sandbox::with(&[(FILE, &text), ("b.void", &section("B", "GET", &api.url("/linked")))]);
    let mut agent = sandbox.agent();
    let results = agent.ok("run_request", &json!({ "filePath": FILE }))["results"].clone();
    for index in [2, 1, 0] {
        agent.ok("write_result", &json!({ "filePath": FILE, "result": results[index]["result"] }));
    }
    let text = sandbox.read(FILE);
    for (part, path) in text.split("type: request-separator").skip(1).zip(["/one", "/two", "/linked"]) {
        assert_has(part, &format!("\"target\":\"{path}\""));
    }
    assert_lacks(sandbox.read("b.void"), "response");
}

#[test]
fn an_unclosed_fence_is_closed_ahead_of_the_record() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, section("A", "GET", &api.url("/")).trim_end_matches(['`', '\n']))]);
    let mut agent = sandbox.agent();
    agent.run(FILE, "A");
    agent.ok("write_result", &section_of(FILE, "A"));
    assert_eq!(sandbox.check(&sandbox.read(FILE), &[]), [""; 0]);
}
