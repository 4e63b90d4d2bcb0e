use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn every_revision_gets_the_tools_with_their_annotations() {
    let sandbox = Sandbox::new();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut agent = Agent::uninitialized(sandbox.command(&["--mcp"]));
        assert_eq!(agent.initialize(revision)["protocolVersion"], revision);
        let tools = agent.request("tools/list", &json!({}))["result"]["tools"].as_array().unwrap().clone();
        let voidens = [
            "list_void_files",
            "list_requests",
            "run_request",
            "write_result",
            "list_environments",
            "select_environment",
        ];
        assert_eq!(each(&tools, "name")[..6], voidens);
        let read_only: Vec<_> = tools[..6].iter().map(|tool| tool["annotations"]["readOnlyHint"] == true).collect();
        assert_eq!(read_only, [true, true, false, false, true, false]);
    }
}

#[test]
fn listing_sends_nothing_and_skips_what_git_ignores() {
    let text =
        section("A", "POST", "{{BASE}}/a") + &headers(&[["X-A", "1"]]) + &body("json_body", "{}") + &separator("Notes");
    let others = ["sub/b.VOID", "node_modules/c.void", "built/d.void", ".voiden-inherited.void"].map(|name| (name, ""));
    let sandbox = Sandbox::with(&[&others[..], &[(FILE, &text), (".gitignore", "built")]].concat());
    let mut agent = sandbox.agent();
    assert_eq!(agent.ok("list_void_files", &json!({})), json!([FILE, "sub/b.VOID"]));
    let expected = json!([{
        "sectionLabel": "A", "requestUid": "r-A", "url": "{{BASE}}/a", "method": "POST",
        "headers": { "X-A": "1" }, "body": "{}", "sectionIndex": 0, "source": "disk",
    }]);
    assert_eq!(agent.ok("list_requests", &json!({ "filePath": FILE })), expected);
}

#[test]
fn never_more_is_run_than_was_asked() {
    let api = Api::echo();
    let text = ["A", "B", "B"].map(|label| section(label, "GET", &api.url(&format!("/{label}")))).concat();
    let sandbox = Sandbox::with(&[(FILE, &text), ("lone.void", &get(&api.url("/lone")))]);
    let mut agent = sandbox.agent();
    assert_has(agent.refused("run_request", &section_of(FILE, "C")), "no section has the label");
    assert_has(agent.refused("run_request", &section_of(FILE, "B")), "choose one by its index");
    assert_has(agent.refused("run_request", &json!({ "filePath": FILE, "label": "A" })), "unknown field `label`");
    assert_has(agent.refused("run_request", &json!({ "filePath": "gone.void" })), "call list_void_files");
    assert_eq!(api.targets(), [""; 0]);
    agent.ok("run_request", &json!({ "filePath": FILE, "sectionIndex": 2 }));
    agent.ok("run_request", &json!({ "filePath": FILE, "requestUid": "r-A" }));
    agent.run("lone.void", "");
    assert_eq!(api.targets(), ["/B", "/A", "/lone"]);
}

#[test]
fn a_failed_assertion_fails_the_call_and_a_long_body_is_cut() {
    let api = Api::start(|_| Reply::of("text/plain", "é".repeat(1000) + &"e".repeat(30_000)));
    let sandbox = Sandbox::with(&[(FILE, &(get(&api.url("/")) + &assertions(&[["status", "equals", "201"]])))]);
    let reply = sandbox.agent().call("run_request", &json!({ "filePath": FILE }));
    let result = &reply.json()["results"][0]["result"];
    assert!(reply.is_error && result["success"] == false && result["truncated"] == true);
    assert_eq!(result["body"].as_str().unwrap().chars().count(), 20_000);
    assert_eq!(result["reportEntries"][0]["actual"], 200);
}

#[test]
fn each_agent_has_its_own_environment_and_none_of_the_systems() {
    let api = Api::echo();
    let environments = "dev:\n  variables: { N: d }\nprod:\n  variables: { N: p }\n";
    let text = section("A", "GET", &api.url("/{{N}}")) + &section("Os", "GET", &api.url("/{{HOME}}"));
    let sandbox = Sandbox::with(&[(FILE, &text), (".voiden/env-public.yaml", environments), ("extra.env", "N=file")]);
    let (mut first, mut second) = (sandbox.agent(), sandbox.agent());
    assert_eq!(first.ok("list_environments", &json!({}))[0]["environments"], json!(["dev", "prod"]));
    assert_has(first.refused("select_environment", &json!({ "profile": "default" })), "`dev`, `prod`");
    let selected = first.ok("select_environment", &json!({ "profile": "default", "environment": "dev" }));
    assert_eq!(selected["variableKeys"], json!(["N"]));
    second.ok("select_environment", &json!({ "profile": "default", "environment": "prod" }));
    first.run(FILE, "A");
    second.run(FILE, "A");
    first.ok("run_request", &json!({ "filePath": FILE, "sectionLabel": "A", "envFile": "extra.env" }));
    first.ok(
        "run_request",
        &json!({ "filePath": FILE, "sectionLabel": "A", "envFile": "extra.env", "envVars": { "N": "given" } }),
    );
    assert_has(first.refused("run_request", &section_of(FILE, "Os")), "`HOME` has no value");
    assert_eq!(api.targets(), ["/d", "/p", "/file", "/given"]);
}

#[test]
fn a_dry_run_gives_the_masked_request_and_leaves_no_trace() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[
        PRIVATE,
        (FILE, &(section("A", "GET", &api.url("/")) + &auth("bearer", &[["token", "{{KEY}}"]]))),
    ]);
    let mut agent = sandbox.agent();
    let result = agent.ok("run_request", &json!({ "filePath": FILE, "dryRun": true }))["results"][0]["result"].clone();
    assert_eq!(
        (&result["requestHeaders"]["Authorization"], &result["runId"]),
        (&json!("Bearer {{KEY}}"), &json!(null))
    );
    assert_has(agent.refused("write_result", &section_of(FILE, "A")), "run it first");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_run_reports_progress_and_stops_when_cancelled() {
    let (quick, silent) = (Api::echo(), Api::silent());
    let text = section("A", "GET", &quick.url("/a"))
        + &section("B", "GET", &silent.url("/"))
        + &section("C", "GET", &quick.url("/c"));
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let mut agent = sandbox.agent();
    let params = json!({ "name": "run_request", "arguments": { "filePath": FILE }, "_meta": { "progressToken": "p" } });
    let call = agent.peer.ask("tools/call", &params);
    let progress = [agent.peer.next(), agent.peer.next()].map(|it| it["params"].clone());
    assert_eq!(each(&progress, "message"), ["A", "B"]);
    assert_eq!((progress[1]["progress"].as_f64(), progress[1]["total"].as_f64()), (Some(1.0), Some(3.0)));

    agent.peer.notify("notifications/cancelled", &json!({ "requestId": call }));
    agent.peer.close_input();
    assert_eq!(agent.peer.finish().0, 0);
    assert_eq!(quick.targets(), ["/a"]);
}

#[test]
fn a_cut_body_is_read_by_path_or_by_page_with_its_secrets_masked() {
    let body = json!({ "padding": "é".repeat(19_980), "key": "hunter2-private", "items": [{ "id": 9_007_199_254_740_993_u64 }] });
    let expected = body.to_string().replace("hunter2-private", "{{KEY}}");
    let api = Api::start(move |_| Reply::json(&body));
    let sandbox = Sandbox::with(&[PRIVATE, (FILE, &section("A", "GET", &api.url("/")))]);
    let mut agent = sandbox.agent();
    let id = agent.run(FILE, "A")["runId"].clone();
    assert_eq!(
        agent.call("read_result", &json!({ "runId": id, "path": "body.items[0].id" })).text,
        r#"{"value":9007199254740993}"#
    );
    assert_eq!(agent.ok("read_result", &json!({ "runId": id, "path": "key[0]" }))["value"], "{");
    assert_has(agent.refused("read_result", &json!({ "runId": id, "path": "nope" })), "nothing at `nope`");
    let first = agent.ok("read_result", &json!({ "runId": id }));
    let second = agent.ok("read_result", &json!({ "runId": id, "offset": first["nextOffset"] }));
    assert!(second["nextOffset"].is_null());
    assert_eq!(each(&[first, second], "text").concat(), expected);
}

#[test]
fn start_up_flags_drop_the_writing_tools_and_set_the_environment() {
    let api = Api::echo();
    let environments = (".voiden/env-public.yaml", "dev:\n  variables: { N: d }\nprod:\n  variables: { N: p }\n");
    let sandbox = Sandbox::with(&[environments, ("sub/a.void", &section("A", "GET", &api.url("/{{N}}/{{M}}")))]);
    std::fs::write(sandbox.home.join("x.env"), "M=m").unwrap();
    for entry in [&["mcp-stdio"][..], &["mcp", "serve", "sub/a.void"]] {
        let flags = ["--read-only", "--environment", "prod", "-e", "../home/x.env"];
        let mut agent = Agent::start(sandbox.command(&[entry, &flags].concat()));
        let tools = agent.request("tools/list", &json!({})).to_string();
        for tool in ["write_result", "edit_document", "add_request"] {
            assert_lacks(&tools, &format!("\"name\":\"{tool}\""));
            assert_eq!(agent.request("tools/call", &json!({ "name": tool }))["error"]["code"], -32602);
        }
        agent.run("sub/a.void", "A");
    }
    assert_eq!(api.targets(), ["/p/m"; 2]);
}

#[test]
fn replies_are_also_structured_and_the_tool_list_stays_small() {
    let sandbox = Sandbox::with(&[(FILE, "")]);
    let mut agent = sandbox.agent();
    let result = agent.request("tools/call", &json!({ "name": "list_void_files" }))["result"].clone();
    assert_eq!(
        (&result["content"][0]["text"], &result["structuredContent"]),
        (&json!("[\"a.void\"]"), &json!({ "items": [FILE] }))
    );
    let tools = agent.request("tools/list", &json!({})).to_string();
    assert!(tools.len() < 11_000, "{} bytes: {tools}", tools.len());
}

#[test]
fn a_result_with_fractions_can_be_passed_back() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &section("A", "GET", &api.url("/")))]);
    let mut agent = sandbox.agent();
    let mut result = agent.run(FILE, "A");
    result["durationMs"] = json!(1.25);
    assert_eq!(
        agent.ok("write_result", &json!({ "filePath": FILE, "requestUid": "r-A", "result": result }))["written"],
        true
    );
}
