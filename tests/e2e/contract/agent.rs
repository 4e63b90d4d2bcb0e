use super::*;
use serde_json::json;

#[test]
fn an_agent_finds_an_operation_and_gets_a_request_that_fits() {
    let sandbox = described(&get("http://127.0.0.1/pets/1"));
    let mut agent = sandbox.agent();
    assert_eq!(
        agent.ok("describe_api", &json!({ "query": "read pets" })),
        json!({ "operations": ["GET /pets/{id}  Read a pet"], "total": 1 })
    );
    assert_eq!(
        agent.ok("describe_api", &json!({ "untested": true }))["operations"],
        json!(["POST /pets  Add a <b>pet</b>"])
    );
    assert_eq!(agent.ok("describe_api", &json!({ "filePath": "api.yaml" }))["total"], 2);
    assert_has(agent.refused("describe_api", &json!({ "operation": "feed" })), "search with `query`");

    let described = agent.ok("describe_api", &json!({ "operation": "addPet" }));
    assert_eq!(described["optionalParameters"], "notify: boolean");
    assert_has(&described["response"], "{id: integer, name: string,");
    assert!(described.to_string().len() < 800);
    let written =
        agent.ok("edit_document", &json!({ "filePath": "b.void", "form": "short", "text": described["request"] }));
    assert_eq!(written["diagnostics"], json!([]));
    assert_eq!(agent.ok("describe_api", &json!({ "untested": true }))["total"], 0);
}

#[test]
fn its_references_stay_inside_its_root() {
    let sandbox = described(&(section("Add", "POST", "http://127.0.0.1/pets") + &body("json_body", "{}")));
    sandbox.write("../outside.yaml", PETS.replace("pin", "hidden_name"));
    sandbox.write("api.yaml", PETS.replace("#/components", "../outside.yaml#/components"));
    assert_has(sandbox.cli(&["check"]).stdout, "hidden_name");

    let mut agent = sandbox.agent();
    let checked = agent.ok("check_file", &json!({ "filePath": FILE })).to_string();
    assert_has(&checked, "is outside the root");
    assert_lacks(checked + &agent.ok("describe_api", &json!({ "operation": "addPet" })).to_string(), "hidden_name");
    assert_has(agent.refused("describe_api", &json!({ "filePath": "../outside.yaml" })), "outside the root");
}
