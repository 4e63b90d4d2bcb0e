//! The options `retry`, `retry_delay` and `delay`.

use super::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each third answer says `done`.
fn job() -> Api {
    let count = AtomicUsize::new(0);
    Api::start(move |_| Reply::json(json!({ "done": count.fetch_add(1, Ordering::Relaxed) % 3 == 2 })))
}

fn poll(api: &Api) -> String {
    step(api, "/job") + &assertions(&[["body.done", "equals", "true"]])
}

#[test]
fn a_section_is_sent_until_it_passes_and_reports_its_attempts() {
    let api = job();
    let sandbox = Sandbox::with(&[("a.void", &(poll(&api) + &options(&[["retry", "5"], ["retry_delay", "40ms"]])))]);
    let result = &sandbox.cli(&["run", "a.void", "--json", "--junit", "r.xml"]).json()["requests"][0];
    assert_eq!((&result["success"], &result["attempts"]), (&json!(true), &json!(3)));
    assert!(result["totalDurationMs"].as_f64().unwrap() >= 80.0, "{result}");
    assert_has(sandbox.read("r.xml"), " · 3 attempts in ");

    assert_eq!(sandbox.agent().run("a.void", "job")["attempts"], 3);
    let mut editor = sandbox.editor();
    editor.open("a.void");
    assert_has(&editor.run("a.void", "job")["results"][0]["summary"], "1/1 · 3 attempts in ");
    assert_eq!(api.targets().len(), 9);
}

#[test]
fn only_a_retry_that_is_typed_on_the_section_repeats_a_post() {
    let api = job();
    let inherited = options(&[["retry", "5"], ["retry_delay", "0"]]);
    let sandbox = Sandbox::with(&[("a.void", &poll(&api)), (".voiden-inherited.void", &inherited)]);
    assert_sends(&api, &sandbox, &["a.void"], 1, "/job");
    sandbox.write("a.void", poll(&api) + &options(&[["retry", "0"]]));
    assert_sends(&api, &sandbox, &["a.void", "--retry", "5", "--retry-any-method"], 1, "/job");
}

#[test]
fn an_agent_hears_of_each_attempt() {
    let api = job();
    let sandbox = Sandbox::with(&[("a.void", &(poll(&api) + &options(&[["retry", "5"], ["retry_delay", "20ms"]])))]);
    let mut agent = sandbox.agent();
    let call = json!({ "name": "run_request", "arguments": { "filePath": "a.void" }, "_meta": { "progressToken": 1 } });
    let id = agent.peer.ask("tools/call", &call);
    let heard = Vec::from_iter(std::iter::repeat_with(|| agent.peer.next()).take_while(|it| it["id"] != id));
    assert_has(&heard[1]["params"]["message"], "attempt 1 of 6: 200 OK");
    assert!(heard.iter().map(|it| it["params"]["progress"].as_f64()).is_sorted_by(|one, next| one < next), "{heard:?}");
}

#[test]
fn a_pause_can_be_cancelled() {
    let api = job();
    let text = poll(&api)
        + &options(&[["retry", "5"], ["retry_delay", "10m"]])
        + &step(&api, "/late")
        + &options(&[["delay", "10m"]]);
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    let mut editor = sandbox.editor();
    editor.open("a.void");
    for label in ["job", "late"] {
        let run = editor.begin("voiden.runSection", "a.void", &json!({ "sectionLabel": label }));
        eventually("the first attempt", || api.targets().pop());
        assert_eq!(editor.execute("voiden.cancel", "a.void", &json!({}))["cancelled"], 1);
        assert_eq!(editor.reply_to(run)["result"]["cancelled"], true);
    }
    assert_eq!(api.targets(), ["/job"]);
}
