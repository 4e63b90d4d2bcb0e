//! No message from an agent costs it the connection.

use super::*;

#[test]
fn a_line_that_is_not_json_rpc_is_passed_over() {
    let sandbox = project(&Api::echo());
    let mut agent = sandbox.agent();
    let (deep, long) = (vec![b'['; 100_000], vec![b' '; 17 << 20]);
    for line in [&b""[..], b"{\"id\":", b"[]", b"7", b"{}", b"\xff\xfe", br#""\ud83d""#, &deep, &long] {
        agent.peer.send_body(line);
        agent.run(FILE, "A");
    }
    agent.peer.send(json!({ "id": "never asked", "result": {} }));
    agent.peer.send_unframed(b"{\"cut\": ");
    agent.peer.close_input();
    assert_eq!(agent.peer.finish().0, 0);
    assert_no_panic(&sandbox);
}

#[test]
fn wrong_methods_and_parameters_get_an_error() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    for (method, params) in [
        ("tools/unknown", json!({})),
        ("tools/call", Value::Null),
        ("tools/call", json!({ "name": 7 })),
        ("tools/call", json!({ "name": "run_request", "arguments": [] })),
        ("resources/read", json!({ "uri": "skill://" })),
    ] {
        assert!(agent.request(method, &params)["error"].is_object(), "{method} {params}");
    }
    assert_eq!(agent.ok("list_void_files", &json!({})), json!([]));
}

#[test]
fn every_argument_of_every_tool_may_have_any_value() {
    let api = Api::echo();
    let sandbox = project(&api);
    let mut agent = sandbox.agent();
    let usual = json!({
        "filePath": FILE, "runId": agent.run(FILE, "A")["runId"], "label": "B", "url": api.url("/"),
        "edits": [{ "oldText": "GET", "newText": "PUT", "line": u64::MAX }],
    });
    let values = json!([null, true, 0, -1, u64::MAX, 1e300, "", "\0é😀[", "a/".repeat(50_000), [], [[]], { "": {} }]);
    let tools = agent.request("tools/list", &json!({}))["result"]["tools"].take();
    // The plugin tools would ask the public registry.
    for tool in tools.as_array().unwrap().iter().filter(|tool| !tool["name"].to_string().contains("plugin")) {
        let names = || tool["inputSchema"]["properties"].as_object().into_iter().flat_map(|all| all.keys());
        for (name, value) in names().flat_map(|name| values.as_array().unwrap().iter().map(move |it| (name, it))) {
            sandbox.write(FILE, section("A", "GET", &api.url("/")));
            let mut arguments: Value = names().filter_map(|name| Some((name, usual.get(name)?.clone()))).collect();
            if names().any(|name| name == "version") {
                arguments["version"] = agent.ok("check_file", &json!({ "filePath": FILE }))["version"].take();
            }
            arguments[name] = value.clone();
            assert!(!agent.call(tool["name"].as_str().unwrap(), &arguments).text.is_empty());
        }
    }
    assert_no_panic(&sandbox);
}
