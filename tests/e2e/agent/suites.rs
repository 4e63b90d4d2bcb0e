//! `run_request` and `write_result` with the options of the command line.

use super::{create, project_for, results, status_api};
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const LOGIN: &str = "### Log in\nPOST {{API}}/login\n@capture who = body.method\n";
const ORDERS: &str = "### Broken\nGET {{API}}/500\n\n### Orders\n@option tags smoke\nGET {{API}}/orders/{{process.who}}\n\n\
    ### Tidy up\n@option always true\nDELETE {{API}}/orders\n";

#[test]
fn a_folder_runs_with_bail_tags_and_what_is_needed() {
    let api = status_api();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    create(&mut agent, "api/2-login.void", LOGIN);
    create(&mut agent, "api/10-orders.void", ORDERS);
    let mut sent = |arguments: Value| {
        let (before, reply) = (api.targets().len(), agent.call("run_request", &arguments));
        (api.targets()[before..].join(" "), reply)
    };
    let (targets, reply) = sent(json!({ "filePath": "api" }));
    assert_eq!(targets, "/login /500 /orders/POST /orders");
    assert_eq!(each(results(&reply.json()), "filePath")[..2], ["api/2-login.void", "api/10-orders.void"]);
    assert_eq!(sent(json!({ "filePath": ".", "bail": true })).0, "/login /500 /orders");
    assert_eq!(sent(json!({ "filePath": "api", "tags": ["smoke"] })).0, "/orders/POST");
    assert!(
        sent(json!({ "filePath": "api/10-orders.void", "tags": ["smoke"], "withNeeded": true }))
            .0
            .starts_with("/login /orders/POST")
    );

    for (arguments, reason) in [
        (json!({ "filePath": "api", "tags": ["smokes"] }), "did you mean `smoke`?"),
        (json!({ "filePath": "api", "sectionLabel": "Orders" }), "pass that as filePath"),
        (json!({ "filePath": "api", "record": true, "compare": true }), "only one of"),
        (json!({ "filePath": ".voiden" }), "holds no request"),
        (json!({ "filePath": ".." }), "outside the root"),
    ] {
        let (targets, reply) = sent(arguments);
        assert!(targets.is_empty() && reply.is_error);
        assert_has(reply.text, reason);
    }
}

#[test]
fn a_run_records_and_a_later_one_finds_drift() {
    let has_drifted = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_drifted);
    let api =
        Api::start(move |_| Reply::json(if flag.load(Ordering::SeqCst) { r#"{"id":"1"}"# } else { r#"{"id":1}"# }));
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    create(&mut agent, FILE, "### A\nGET {{API}}/a\n\n### B\nGET {{API}}/b\n");
    agent.ok("run_request", &json!({ "filePath": FILE, "record": true }));
    assert_eq!(sandbox.read(FILE).matches("type: response").count(), 2);
    agent.ok("run_request", &json!({ "filePath": FILE, "compare": true }));
    has_drifted.store(true, Ordering::SeqCst);
    assert_has(
        agent.refused("run_request", &json!({ "filePath": FILE, "compare": true })),
        "~ body.id: number -> string",
    );
}

#[test]
fn several_runs_are_recorded_at_once_or_not_at_all() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[
        (FILE, &(section("A", "GET", &api.url("/a")) + &section("B", "GET", &api.url("/b")))),
        ("b.void", &section("C", "GET", &api.url("/c"))),
    ]);
    let mut agent = sandbox.agent();
    let reply = agent.ok("run_request", &json!({ "filePath": "." }));
    let ids: Vec<&Value> = results(&reply).iter().map(|it| &it["result"]["runId"]).collect();
    let records = || [FILE, "b.void"].map(|file| sandbox.read(file).matches("type: response").count());

    let original = sandbox.read("b.void");
    sandbox.write("b.void", original.replace("/c", "/edited"));
    assert_has(agent.refused("write_result", &json!({ "runIds": ids })), "edited since it ran");
    assert_has(agent.refused("write_result", &json!({ "runIds": [ids[0], "gone"] })), "no run `gone`");
    assert_has(agent.refused("write_result", &json!({ "runIds": [ids[0], ids[0]] })), "one record");
    assert_has(agent.refused("write_result", &json!({ "filePath": FILE, "runIds": ids })), "of another file");
    assert_eq!(records(), [0, 0]);

    sandbox.write("b.void", original);
    assert_eq!(agent.ok("write_result", &json!({ "runIds": ids }))["count"], 3);
    assert_eq!(agent.ok("write_result", &json!({ "runId": ids[2] }))["filePath"], "b.void");
    assert_eq!(records(), [2, 1]);
}

#[test]
fn a_read_only_server_neither_records_nor_sets_variables() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &get(&api.url("/")))]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--read-only"]));
    assert_has(agent.refused("run_request", &json!({ "filePath": FILE, "record": true })), "read-only");
    let tools = agent.request("tools/list", &json!({}))["result"]["tools"].clone();
    let names = each(tools.as_array().unwrap(), "name");
    assert!(names.contains(&"send_request") && names.contains(&"list_runs") && !names.contains(&"set_variables"));
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_place_counts_the_records_that_its_run_has_added() {
    let api = Api::echo();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    create(&mut agent, FILE, "### A\nGET {{API}}/a\n\n### B\nGET {{API}}/b\n?? body.method equals PUT\n");
    let reply = agent.call("run_request", &json!({ "filePath": FILE, "record": true })).json();
    let line = sandbox.read(FILE).lines().position(|line| line.contains("body.method")).unwrap() + 1;
    assert_eq!(reply["results"][1]["result"]["failures"][0]["place"], format!("{FILE}:{line}"));
    assert_eq!(reply["recorded"], 1);
    assert_has(
        agent.refused("run_request", &json!({ "filePath": FILE, "compare": true })),
        "no record to compare with",
    );
}
