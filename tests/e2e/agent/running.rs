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
    agent.run("lone.void", "any label");
    assert_eq!(api.targets(), ["/B", "/A", "/lone"]);
}

#[test]
fn a_failed_assertion_fails_the_call_and_a_long_body_is_cut() {
    let api = Api::start(|_| Reply::of("text/plain", "é".repeat(30_000)));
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
