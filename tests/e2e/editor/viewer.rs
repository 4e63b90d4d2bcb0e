//! Responses as data for a plugin's viewer, and as a page for an editor without one.

use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

fn with_viewer(sandbox: &Sandbox) -> Editor {
    let mut editor = Editor::start(sandbox, &json!({ "initializationOptions": { "responseViewer": true } }));
    editor.open(FILE);
    editor
}

fn shown(editor: &mut Editor, kind: &str) -> Value {
    editor.wait_for(|it| it["method"] == "voiden/show" && it["params"]["kind"] == kind)["params"].clone()
}

#[test]
fn a_secret_is_revealed_for_one_answer_and_a_filter_does_not_show_it() {
    let api = Api::start(|_| Reply::json(r#"{"id":9007199254740993,"echo":"hush-hush-hush"}"#));
    let text = section("A", "GET", &api.url("/")) + &headers(&[["X-One", "{{KEY}}"]]);
    let private = (".voiden/env-private.yaml", "dev:\n  variables: { KEY: hush-hush-hush }\n");
    let sandbox = Sandbox::with(&[(FILE, &text), private]);
    let mut editor = with_viewer(&sandbox);
    editor.run(FILE, "A");
    let id = shown(&mut editor, "finished")["runs"][0]["runId"].clone();
    let mut ask = |command: &str, mut arguments: Value| {
        arguments["runId"] = id.clone();
        editor.execute(command, FILE, &arguments)
    };

    assert_has(ask("voiden.readResponse", json!({ "revealSecrets": true })), "hush-hush");
    assert_eq!(ask("voiden.readResponse", json!({}))["body"]["text"], r#"{"id":9007199254740993,"echo":"{{KEY}}"}"#);
    assert_lacks(ask("voiden.readResponse", json!({})), "hush");
    assert_lacks(ask("voiden.readResponse", json!({ "path": "body.echo | regex (hush)" })), "\\\"hush");
    for path in ["body.id", "body.echo"] {
        ask("voiden.assertValue", json!({ "path": path }));
    }
    assert_has(editor.text(FILE), "9007199254740993");
    assert_lacks(editor.text(FILE), "hush");
    assert_eq!(editor.run(FILE, "A")["success"], true);
}

#[test]
fn a_token_of_one_event_is_hidden_in_the_next() {
    let events = "data: {\"access_token\":\"Zq8LmN3pR7tV2wX9\"}\n\ndata: {\"link\":\"/s/Zq8LmN3pR7tV2wX9\"}\n\n";
    let api = Api::start(move |_| Reply::of("text/event-stream", events));
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", &api.url("/")))]);
    let mut editor = with_viewer(&sandbox);
    editor.run(FILE, "A");
    shown(&mut editor, "finished");
    let heard = Value::from(editor.heard.clone()).to_string();
    assert_has(&heard, "/s/***");
    assert_lacks(&heard, "Zq8LmN3pR7tV2wX9");
}

#[test]
fn a_section_keeps_its_last_twenty_runs() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", &api.url("/")))]);
    let mut editor = with_viewer(&sandbox);
    let ids: Vec<Value> = (0..21).map(|_| editor.run(FILE, "A")["results"][0]["runId"].clone()).collect();
    let answer = editor.execute("voiden.readResponse", FILE, &json!({ "runId": ids[20] }));
    let newest_first: Vec<&str> = ids[1..].iter().rev().map(|id| id.as_str().unwrap()).collect();
    assert_eq!(each(answer["history"].as_array().unwrap(), "runId"), newest_first);
}

#[test]
fn a_page_of_several_runs_starts_with_their_failures_and_links_a_binary_body() {
    let api = Api::start(|request| match request.target.as_str() {
        "/bad" => Reply::status(500),
        _ => Reply::of("image/png", *b"\x89PNG\0\xff"),
    });
    let text = section("Good", "GET", &api.url("/")) + &section("Bad", "GET", &api.url("/bad"));
    let mut opened = open(&text, &[]);
    let page = text_at(&opened.editor.execute("voiden.runFile", FILE, &json!({}))["responseUri"]);
    assert!(page.starts_with("# 1 of 2 sections passed\n\n- ✗ `Bad` · 500"), "{page}");

    let page = text_at(&opened.editor.run(FILE, "Good")["responseUri"]);
    let link = page.split(['<', '>']).nth(1).unwrap();
    assert_eq!(std::fs::read(url::Url::parse(link).unwrap().to_file_path().unwrap()).unwrap(), b"\x89PNG\0\xff");
}

#[test]
fn a_record_is_outdated_while_its_request_differs() {
    let api = Api::start(|_| Reply::json("{}"));
    let mut opened = open(&section("A", "GET", &api.url("/one")), &[]);
    opened.editor.run(FILE, "A");
    opened.editor.execute("voiden.recordResult", FILE, &json!({}));
    assert_eq!(opened.editor.replace(FILE, "```void", "Prose.\n\n```void"), [""; 0]);
    assert_eq!(each(&opened.editor.replace(FILE, "/one", "/two"), "code"), ["outdated-record"]);
    assert_eq!(opened.editor.replace(FILE, "/two", "/one"), [""; 0]);
}
