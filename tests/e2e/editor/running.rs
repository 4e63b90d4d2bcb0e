use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

const TWO: (&str, &str) = (".voiden/env-public.yaml", "dev:\n  variables: { N: d }\nprod:\n  variables: { N: p }\n");

fn is_message(message: &Value, part: &str) -> bool {
    message["method"] == "window/showMessage" && message["params"]["message"].to_string().contains(part)
}

#[test]
fn a_lens_runs_its_section_and_shows_the_outcome() {
    let api = Api::start(|_| Reply::json(r#"{"id":9007199254740993,"price":1.10}"#));
    let text = section("A", "GET", &api.url("/a"))
        + &assertions(&[["status", "equals", "200"]])
        + &section("B", "GET", &api.url("/b"));
    let mut opened = open(&text, &[]);
    let lenses = opened.editor.lenses(FILE);
    assert_eq!(
        each(&lenses, "title"),
        ["▶ Run section", "Record result", "▶ Run section", "Record result", "Run all", "Open short form"]
    );

    let answer = opened.editor.request("workspace/executeCommand", &lenses[0]);
    assert_eq!(api.targets(), ["/a"]);
    assert_has(text_at(&answer["responseUri"]), "```json\n{\n  \"id\": 9007199254740993,\n  \"price\": 1.10\n}\n```");
    let shown = opened.editor.wait_for(|it| it["method"] == "window/showDocument");
    assert_eq!((&shown["params"]["uri"], &shown["params"]["takeFocus"]), (&answer["responseUri"], &json!(false)));
    let title = opened.editor.lenses(FILE)[0]["title"].to_string();
    assert!(title.starts_with("\"✓ Run section · 200 OK · ") && title.ends_with(" ms · 1/1\""), "{title}");

    opened.editor.replace(FILE, "/a", "/c");
    assert_has(&opened.editor.lenses(FILE)[0]["title"], "edited since");
    assert_has(
        &opened.editor.execute("voiden.recordResult", FILE, &json!({ "line": 3 }))["error"],
        "edited since it ran",
    );
}

#[test]
fn failures_sit_on_their_lines_until_those_are_edited() {
    let api = Api::echo();
    let text = section("A", "GET", &api.url("/"))
        + &assertions(&[["status", "equals", "201"]])
        + &body("post_script", "1;\nnope();");
    let mut opened = open(&text, &[]);
    assert_eq!(opened.editor.run(FILE, "A")["results"][0]["problems"].as_array().unwrap().len(), 2);
    opened.editor.diagnostics_when(FILE, |all| all.len() == 2);
    let moved = opened.editor.replace(FILE, "```void", "Prose above.\n\n```void");
    assert_eq!(each(&moved, "code"), ["assertion-failed", "script-failed"]);
    assert_eq!(opened.editor.marked(FILE, &moved[0]["range"]), r#""status", "equals", "201""#);
    assert_has(opened.editor.marked(FILE, &moved[1]["range"]), "nope();");
    assert_eq!(each(&opened.editor.replace(FILE, "\"201\"", "\"200\""), "code"), ["script-failed"]);
}

#[test]
fn slow_requests_delay_nothing_and_can_be_cancelled() {
    let api = Api::silent();
    let mut opened = open(&section("A", "GET", &api.url("/{{N}}")), &[(".env", "N=1")]);
    let waiting: Vec<u64> = (0..6).map(|_| opened.editor.begin("voiden.runSection", FILE, &json!({}))).collect();
    eventually("the requests", || (api.received().len() == 6).then_some(()));
    assert_eq!(opened.editor.replace(FILE, "```void", "Typed.\n\n```void"), [""; 0]);
    assert_has(opened.editor.hover(FILE, "{{$0N}}"), "From `.env`");

    opened.editor.peer.notify("$/cancelRequest", &json!({ "id": waiting[0] }));
    assert_eq!(opened.editor.reply_to(waiting[0])["error"]["code"], -32800);
    assert_eq!(opened.act("r-$0A", "Cancel")["cancelled"], 5);
    assert_eq!(opened.editor.reply_to(waiting[5])["result"]["cancelled"], true);
    assert_has(&opened.editor.execute("voiden.recordResult", FILE, &json!({}))["error"], "has not been run");
}

#[test]
fn an_environment_is_picked_and_remembered_for_editors_alone() {
    let api = Api::echo();
    let mut opened = open(&section("A", "GET", &api.url("/{{N}}")), &[TWO]);
    assert_has(&opened.diagnostics()[0]["message"], "select an environment that defines it: `dev`, `prod`");
    opened.editor.picks = Some("prod");
    opened.act("r-$0A", "Select environment");
    opened.editor.diagnostics_when(FILE, <[_]>::is_empty);

    let mut next_day = opened.sandbox.editor();
    let described = next_day.execute("voiden.describeFile", FILE, &json!({}));
    assert_eq!((&described["environment"], &described["environments"][0]["name"]), (&json!("prod"), &json!("dev")));
    next_day.execute("voiden.runSection", FILE, &described["sections"][0]["choice"]);
    assert_eq!(api.targets(), ["/p"]);
    assert_has(opened.sandbox.agent().refused("run_request", &section_of(FILE, "A")), "`N` has no value");
}

#[test]
fn helix_is_answered_at_once_and_never_asked() {
    let api = Api::echo();
    let mut opened = open(&section("A", "GET", &api.url("/{{N}}")), &[TWO]);
    opened.editor = Editor::start(&opened.sandbox, &json!({ "clientInfo": { "name": "helix" }, "capabilities": {} }));
    opened.editor.open(FILE);
    assert_eq!(opened.act("r-$0A", "Use environment: dev"), Value::Null);
    opened.editor.wait_for(|it| is_message(it, "Environment: dev"));
    assert_eq!(opened.act("r-$0A", "▶ Run section"), Value::Null);
    opened.editor.wait_for(|it| is_message(it, "A: 200 OK"));
    assert_has(text_at(&opened.editor.wait_for(|it| it["method"] == "window/showDocument")["params"]["uri"]), "/d");
}

#[test]
fn a_quiet_command_shows_nothing() {
    let api = Api::echo();
    let mut opened = open(&section("A", "GET", &api.url("/")), &[]);
    assert_eq!(opened.editor.execute("voiden.runFile", FILE, &json!({ "quiet": true }))["success"], true);
    assert_has(
        &opened.editor.execute("voiden.runSection", FILE, &json!({ "sectionLabel": "B" }))["error"],
        "the sections are",
    );
    opened.editor.wait_for(|it| is_message(it, "no section has"));
    let shown = opened.editor.heard.iter().filter(|it| it["method"].to_string().contains("window/show"));
    assert_eq!(shown.count(), 1);
}

#[test]
fn a_child_process_needs_trust_once() {
    let api = Api::echo();
    let script = block("type: pre_script\nattrs:\n  language: shell\n  body: voiden.log hello");
    let mut opened = open(&(section("A", "GET", &api.url("/")) + &script), &[]);
    assert_eq!(opened.editor.run(FILE, "A")["success"], false);
    assert_eq!(api.targets(), [""; 0]);
    opened.editor.picks = Some("Trust this project");
    assert_eq!(opened.editor.run(FILE, "A")["success"], true);
    assert_eq!(opened.sandbox.editor().run(FILE, "A")["success"], true);
    assert_has(opened.sandbox.agent().refused("run_request", &section_of(FILE, "A")), "--allow-scripts");
}
