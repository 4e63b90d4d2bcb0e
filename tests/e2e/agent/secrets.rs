use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn a_private_value_reaches_the_server_and_nothing_else() {
    const MARK: &str = "zq7xk";
    let api = Api::echo();
    let text = section("A", "POST", &api.url("/{{PIN}}"))
        + &table("query-table", &[["q", "{{PIN}}"]])
        + &headers(&[["X-Pin", "{{PIN}}"]])
        + &auth("basic", &[["username", "u"], ["password", "{{PIN}}"]])
        + &body("json_body", r#"{"pin": "{{PIN}}"}"#)
        + &captures(&[["echoed", "{{$res.body.headers.x-pin}}"]])
        + &assertions(&[["body.headers.x-pin", "equals", "not {{PIN}}"]])
        + &body("post_script", "voiden.log(voiden.env.get('PIN')); throw new Error(voiden.env.get('PIN'))");
    let private = format!("dev:\n  variables:\n    PIN: '{MARK} \"é\"&+'\n");
    let sandbox = Sandbox::with(&[(FILE, &text), (".voiden/env-private.yaml", &private)]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);

    let mut shown = vec![agent.call("select_environment", &json!({ "profile": "default" })).text];
    shown.extend(
        ["list_environments", "list_requests", "run_request", "write_result"]
            .map(|tool| agent.call(tool, &json!({ "filePath": FILE })).text),
    );
    let sent = api.last();
    assert_has(sent.text(), MARK);
    shown.push(text_at(&editor.run(FILE, "A")["responseUri"]));
    shown.extend(["{{P$0IN}}", "PO$0ST", "ech$0oed"].map(|context| editor.hover(FILE, context)));
    shown.push(json!(editor.actions(FILE, "PO$0ST")).to_string());
    shown.push(editor.request("textDocument/completion", &editor.cursor(FILE, "{{$res.$0body")).to_string());
    for flags in [&["--json"][..], &["--verbose", "--show-req", "--show-res"]] {
        shown.push(format!("{:?}", sandbox.cli(&[&["run", FILE], flags].concat())));
    }
    shown.extend([
        json!(editor.heard).to_string(),
        sandbox.read(FILE),
        std::fs::read_to_string(sandbox.state().join("hub.log")).unwrap(),
    ]);

    assert_has(sandbox.read(FILE), "X-Pin: '{{PIN}}'");
    for text in shown {
        assert_lacks(&text, MARK);
        assert_lacks(&text, sent.header("authorization").unwrap().trim_start_matches("Basic "));
    }
    assert_has(sandbox.cli(&["run", FILE, "--json", "--show-secrets"]).stdout, MARK);
}
