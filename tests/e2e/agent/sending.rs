//! `send_request`, and keeping what it has sent.

use super::{create, project_for, read_short, results};
use crate::support::*;
use serde_json::json;

#[test]
fn a_request_in_no_file_has_the_variables_the_masks_and_nothing_inherited() {
    let api = Api::echo();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    create(&mut agent, ".voiden-inherited.void", "@header X-Inherited: 1\n");
    let reply = agent.ok("send_request", &json!({ "curl": "curl {{API}}/one -H 'X-Mine: {{KEY}}' -d a=1" }));
    let (sent, result) = (api.last(), &reply["results"][0]["result"]);
    assert_eq!((sent.method.as_str(), sent.header("x-inherited"), &result["status"]), ("POST", None, &json!(200)));
    assert_has(&result["body"], "{{KEY}}");
    assert_lacks(&reply, sent.header("x-mine").unwrap());
    assert_eq!(agent.ok("read_result", &json!({ "runId": result["runId"], "path": "target" }))["value"], "/one");
    assert_eq!(agent.ok("list_void_files", &json!({})), json!([]));
    assert_has(agent.refused("write_result", &json!({ "runId": result["runId"] })), "keep it with add_request");
}

#[test]
fn what_it_captures_reaches_later_requests_to_any_host() {
    let (api, other) = (Api::echo(), Api::echo());
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    agent.ok("send_request", &json!({ "text": "PUT {{API}}/\n@capture how = body.method" }));
    let text = format!("GET {0}/{{{{process.how}}}}\n\n###\nGET {0}/second", other.url(""));
    assert_eq!(results(&agent.ok("send_request", &json!({ "text": text }))).len(), 2);
    assert_eq!(other.targets(), ["/PUT", "/second"]);
}

#[test]
fn a_request_that_was_sent_can_be_kept() {
    let api = Api::echo();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    let text = "POST {{API}}/orders\n@auth bearer token={{KEY}}\n\n{\"item\": \"tea\"}\n\n@capture how = body.method";
    let id = agent.ok("send_request", &json!({ "text": text }))["results"][0]["result"]["runId"].clone();
    let checks = json!([{ "field": "status", "expected": 200 }]);
    agent.ok("add_request", &json!({ "filePath": FILE, "label": "Order", "runId": id, "assertions": checks }));
    let kept = read_short(&mut agent)["text"].to_string();
    for part in ["### Order", "{{API}}/orders", "token={{KEY}}", "?? status equals 200", "@capture how = body.method"] {
        assert_has(&kept, part);
    }
    let saved = agent.run(FILE, "Order")["runId"].clone();
    let [first, second] = &api.received()[..] else { panic!("not two requests") };
    assert_eq!((first.text(), first.header("authorization")), (second.text(), second.header("authorization")));
    assert_has(
        agent.refused("add_request", &json!({ "filePath": FILE, "label": "B", "runId": saved })),
        "in a file already",
    );
}

#[test]
fn wrong_arguments_and_forbidden_hosts_send_nothing() {
    let (api, forbidden) = (Api::echo(), Api::echo());
    let sandbox = project_for(&api);
    std::fs::write(sandbox.home.join("outside.txt"), "private").unwrap();
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-host", &api.address.to_string()]));
    for (arguments, reason) in [
        (json!({}), "either curl or text"),
        (json!({ "text": "// Only prose" }), "has no request"),
        (json!({ "text": "GET {{API}}/\n@nonsense" }), "line 2 of the new text, `@nonsense`"),
        (json!({ "text": "GET {{API}}/\nAuthorization: Bearer ***" }), "only stand in"),
        (json!({ "text": "GET {{API}}/{{HOME}}" }), "`HOME` has no value"),
        (json!({ "curl": "curl {{API}}/ -H 'X-Id: {{NONE}}'" }), "`NONE` has no value"),
        (json!({ "text": "POST {{API}}/\n\n< ../home/outside.txt" }), "outside the root"),
        (json!({ "curl": format!("curl {}", forbidden.url("/")) }), "--allow-host"),
    ] {
        assert_has(agent.refused("send_request", &arguments), reason);
    }
    assert_eq!((api.targets().len(), forbidden.targets().len()), (0, 0));
}
