//! The option `always`.

use super::*;
use std::process::Stdio;

/// Makes something, goes on to `middle`, and removes the thing again.
fn with_middle(api: &Api, middle: &str) -> String {
    step(api, "/make")
        + &capturing("id")
        + &step(api, middle)
        + &step(api, "/later")
        + &step(api, "/remove/{{process.id}}")
        + &always()
}

#[test]
fn it_runs_after_a_bail_also_in_a_later_file() {
    let api = shop();
    let sandbox = Sandbox::with(&[
        ("1.void", &with_middle(&api, "/fail")),
        ("2.void", &(step(&api, "/other") + &step(&api, "/last") + &always())),
    ]);
    assert_sends(&api, &sandbox, &[".", "--bail"], 1, "/make /fail /remove/id-make /last");
}

#[test]
fn it_does_not_remove_what_an_earlier_run_has_made() {
    let api = shop();
    let text = step(&api, "/{{FIRST}}")
        + &step(&api, "/make")
        + &capturing("id")
        + &step(&api, "/remove/{{process.id}}")
        + &always();
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    assert_sends(&api, &sandbox, &["a.void", "--env-var", "FIRST=ok"], 0, "/ok /make /remove/id-make");
    let stopped = sandbox.cli(&["run", "a.void", "--env-var", "FIRST=fail", "--bail"]);
    assert_has(&stopped.stdout, "`process.id` has no value, since the run stopped before \"make\" was done");
    assert_has(&stopped.stdout, "1 failed · 1 skipped");
    assert_eq!(api.last().target, "/fail");
}

#[test]
fn with_jobs_it_waits_for_the_earlier_files() {
    let api = shop();
    let slow = step(&api, "/slow") + &options(&[["delay", "300ms"]]);
    let sandbox = Sandbox::with(&[("1.void", &slow), ("2.void", &(step(&api, "/reset") + &always()))]);
    assert_sends(&api, &sandbox, &[".", "--jobs", "2"], 0, "/slow /reset");
}

#[test]
fn it_runs_in_a_stitch_that_stops_but_not_for_a_scenario_that_never_began() {
    let api = shop();
    let scenarios = r#"'[{"name": "one", "N": "1"}, {"name": "two", "N": "2"}]'"#;
    let stitch = block(&format!("type: stitch\nattrs:\n  stopOnFailure: true\n  scenarios: {scenarios}"));
    let last = step(&api, "/later") + &step(&api, "/remove/{{N}}") + &always();
    let sandbox = Sandbox::with(&[("all.void", &stitch), ("1.void", &step(&api, "/fail")), ("2.void", &last)]);
    assert_sends(&api, &sandbox, &["all.void"], 1, "/fail /remove/1");
}

#[cfg(unix)]
#[test]
fn a_first_interrupt_leaves_it_to_run_and_a_second_ends_it() {
    let api = shop();
    let sandbox = Sandbox::with(&[("a.void", &(with_middle(&api, "/hang") + &step(&api, "/hanging-on") + &always()))]);
    let child = sandbox.command(&["run", "a.void", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    for awaited in ["/hang", "/hanging-on"] {
        eventually(awaited, || api.targets().iter().position(|it| it == awaited));
        assert!(
            std::process::Command::new("bash")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(api.targets(), ["/make", "/hang", "/remove/id-make", "/hanging-on"]);
    assert_has(String::from_utf8_lossy(&output.stdout), "\"passed\": 2");
}

#[test]
fn it_runs_when_an_editor_or_an_agent_cancels() {
    let api = shop();
    let sandbox = Sandbox::with(&[("a.void", &with_middle(&api, "/hang"))]);
    let await_count = |count| eventually("a request", || (api.targets().len() == count).then_some(()));
    let mut editor = sandbox.editor();
    editor.open("a.void");
    let run = editor.begin("voiden.runFile", "a.void", &json!({}));
    await_count(2);
    editor.execute("voiden.cancel", "a.void", &json!({}));
    assert_eq!(editor.reply_to(run)["result"]["cancelled"], true);

    let mut agent = sandbox.agent();
    let call = agent.begin("run_request", &json!({ "filePath": "a.void" }));
    await_count(5);
    agent.peer.notify("notifications/cancelled", &json!({ "requestId": call }));
    await_count(6);
    assert_eq!(api.targets(), ["/make", "/hang", "/remove/id-make"].repeat(2));
}

#[test]
fn with_jobs_only_the_clean_up_waits_for_what_another_file_uses() {
    let api = shop();
    let slow = step(&api, "/use/{{process.org}}") + &options(&[["delay", "400ms"]]);
    let last =
        step(&api, "/own") + &capturing("id") + &step(&api, "/remove/{{process.org}}/{{process.id}}") + &always();
    let first = step(&api, "/org") + &capturing("org");
    let sandbox = Sandbox::with(&[("1.void", &first), ("2.void", &slow), ("3.void", &last)]);
    let (code, sent) = sent_by(&api, &sandbox, &[".", "--jobs", "3"]);
    assert_eq!(code, 0);
    assert!(sent.ends_with("/use/id-org /remove/id-org/id-own"), "{sent}");
}

#[test]
fn a_shard_or_a_needed_section_brings_its_clean_up() {
    let api = shop();
    let make = step(&api, "/make") + &capturing("id");
    let remove = step(&api, "/remove/{{process.id}}") + &always() + &step(&api, "/wipe") + &always();
    let user = step(&api, "/use/{{process.id}}");
    let sandbox = Sandbox::with(&[("1.void", &make), ("2.void", &user), ("3.void", &remove)]);
    let whole = "/make /use/id-make /remove/id-make";
    assert_sends(&api, &sandbox, &[".", "--shard", "2/3"], 0, whole);
    assert_sends(&api, &sandbox, &[".", "--shard", "1/3"], 0, "/make /remove/id-make");
    assert_sends(&api, &sandbox, &["2.void", "--with-needed"], 0, whole);
    assert_sends(&api, &sandbox, &[".", "--section", "use", "--with-needed"], 0, whole);
    assert_sends(&api, &sandbox, &["1.void", "--with-needed"], 0, "/make");

    let sandbox = Sandbox::with(&[("1.void", &(make + &remove)), ("2.void", &user)]);
    assert_sends(&api, &sandbox, &["2.void", "--with-needed"], 0, whole);
}

#[test]
fn it_is_skipped_with_the_section_that_makes_its_subject() {
    let api = shop();
    let make = step(&api, "/make") + &capturing("id") + &options(&[["tags", "write"], ["skip", "{{SKIP}}"]]);
    let text = make + &step(&api, "/read") + &step(&api, "/remove/{{process.id}}") + &always();
    let sandbox = Sandbox::with(&[("a.void", &text), (".env", "SKIP=false")]);
    assert_sends(&api, &sandbox, &["a.void"], 0, "/make /read /remove/id-make");
    assert_sends(&api, &sandbox, &["a.void", "--skip-tag", "write"], 0, "/read");
    assert_sends(&api, &sandbox, &["a.void", "--skip-tag", "write other"], 0, "/read");
    assert_sends(&api, &sandbox, &["a.void", "--env-var", "SKIP=true"], 0, "/read");
    assert_sends(&api, &sandbox, &["a.void", "--section", "remove"], 0, "/remove/id-make");
}

#[test]
fn a_wrong_always_is_reported_after_a_bail() {
    let api = shop();
    for (row, message) in [(["alway", "true"], "`alway` is not an option"), (["always", "yes"], "`yes` is not a value")]
    {
        let sandbox = Sandbox::with(&[("a.void", &(step(&api, "/fail") + &step(&api, "/remove") + &options(&[row])))]);
        assert_has(sandbox.cli(&["run", "a.void", "--bail"]).stdout, message);
        assert_eq!(api.last().target, "/fail");
    }
}

#[test]
fn a_cancelled_poll_hands_its_last_captures_to_the_clean_up() {
    let api = shop();
    let polling = options(&[["retry", "5"], ["retry_delay", "60s"]]) + &assertions(&[["body.id", "equals", "never"]]);
    let text = step(&api, "/make") + &capturing("id") + &polling + &step(&api, "/remove/{{process.id}}") + &always();
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    let mut agent = sandbox.agent();
    let arguments =
        json!({ "name": "run_request", "arguments": { "filePath": "a.void" }, "_meta": { "progressToken": 1 } });
    let call = agent.peer.ask("tools/call", &arguments);
    while !agent.peer.next().to_string().contains("attempt 1") {}
    agent.peer.notify("notifications/cancelled", &json!({ "requestId": call }));
    eventually("the clean-up", || (api.targets() == ["/make", "/remove/id-make"]).then_some(()));
}
