use super::*;

/// Waits for word of a change, without asking.
fn until_told(agent: &mut Agent) {
    let told = if agent.notifications.is_empty() { agent.peer.next() } else { agent.notifications.remove(0) };
    assert_eq!(told["method"], "notifications/tools/list_changed");
}

#[test]
fn the_handshake_does_not_wait_and_a_tool_is_not_offered_before_its_rows_have_run() {
    let api = Api::silent();
    let sandbox =
        Sandbox::with(&[(FILE, &(proven("slow", &api.url("/"), "") + &proven("plain", &api.url("/"), "mode: none")))]);
    let mut agent = publish(&sandbox, &[]);
    until_served(&mut agent, &["plain"]);
    assert_has(agent.refused("slow", &json!({})), "being verified");
    assert_has(agent.request("tools/call", &json!({ "name": "run_request" })), "there is no tool");
}

#[test]
fn every_change_to_the_files_is_announced() {
    let api = Api::echo();
    let text = proven("a", &api.url("/a"), "");
    for command in [&["publish"][..], &["mcp", "serve"]] {
        let sandbox = Sandbox::new();
        let mut agent = Agent::start(sandbox.command(command));
        let mut until = |is_it: &dyn Fn(&str) -> bool| loop {
            until_told(&mut agent);
            let listed = tools(&mut agent);
            assert_eq!(each(&listed, "name").contains(&"run_request"), command.len() == 2);
            if is_it(&json!(listed).to_string()) {
                break;
            }
        };
        sandbox.write("new/folder/a.void", &text);
        until(&|listed| listed.contains("About a."));
        sandbox.write("new/folder/a.void", text.replace("About", "Reworded"));
        until(&|listed| listed.contains("Reworded a."));
        std::fs::remove_dir_all(sandbox.root.join("new")).unwrap();
        until(&|listed| !listed.contains("Reworded a."));
    }
}

#[test]
fn an_edit_is_verified_at_once_and_the_plain_mcp_server_sends_nothing() {
    let (api, answer) = switchable_api();
    answer(500);
    let sandbox = Sandbox::with(&[(FILE, &proven("a", &api.url("/ok"), "cadence: monthly"))]);
    assert!(!each(&tools(&mut sandbox.agent()), "name").contains(&"a"));
    let mut agent = publish(&sandbox, &["--no-scheduler"]);
    until_served(&mut agent, &["a"]);
    sandbox.write(FILE, proven("a", &api.url("/broken"), "cadence: monthly"));
    eventually("the edited request", || api.targets().get(1).cloned());
    until_served(&mut agent, &[]);
    assert_eq!(api.targets(), ["/ok", "/broken"]);
}

#[test]
fn a_failed_call_brings_verification_forward_and_a_failure_is_retried_early() {
    let (api, answer) = switchable_api();
    let sandbox = Sandbox::with(&[(FILE, &proven("a", &api.url("/"), "cadence: monthly"))]);
    let mut agent = publish(&sandbox, &FAST);
    until_served(&mut agent, &["a"]);
    answer(503);
    agent.refused("a", &json!({}));
    until_served(&mut agent, &[]);
    assert_has(agent.refused("a", &json!({})), "withdrawn");
    answer(200);
    until_served(&mut agent, &["a"]);
}

#[test]
fn dynamic_mode_searches_what_is_served() {
    let api = Api::echo();
    let sandbox =
        Sandbox::with(&[(FILE, &(proven("orders", &api.url("/"), "") + &proven("users", &api.url("/"), "")))]);
    let mut agent = publish(&sandbox, &["--dynamic-tools"]);
    until_served(&mut agent, &["search_tools", "call_tool"]);
    eventually("both", || agent.ok("search_tools", &json!({})).get(1).cloned());
    let found = agent.ok("search_tools", &json!({ "query": " ABOUT us" }));
    assert_eq!(
        (each(found.as_array().unwrap(), "name"), &found[0]["verification"]["state"]),
        (vec!["users"], &json!("verified"))
    );
    assert_has(agent.refused("call_tool", &json!({ "name": "other" })), "search_tools");
}

#[test]
fn captures_belong_to_one_session_and_never_come_from_verification() {
    let api = Api::echo();
    let text = proven("set", &api.url("/set"), "")
        + &captures(&[["mine", "{{$res.body.target}}"]])
        + &proven("use", &api.url("/use{{process.mine}}"), "mode: none");
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let server = Publisher::start(&sandbox, &[]);
    server.health_when("ok");
    let (first, second) = (server.session(), server.session());
    server.call(&first, "set", &json!({}));
    assert_has(server.call(&first, "use", &json!({})), "/use/set");
    assert_has(server.call(&second, "use", &json!({})), "has not been captured");
}

#[test]
fn health_and_times_are_true() {
    let (api, answer) = switchable_api();
    let sandbox = Sandbox::with(&[(FILE, &proven("a", &api.url("/ok"), "cadence: daily"))]);
    let server = Publisher::start(&sandbox, &FAST);
    let verified_at = server.health_when("ok").json()["lastVerifiedAt"].take();
    eventually("many ticks", || (server.health_when("ok").json()["uptimeSeconds"] != 0).then_some(()));
    let listed = server.ask(&[("Mcp-Session-Id", &server.session())], "tools/list", &json!({})).json();
    assert!(verified_at.is_string());
    assert_eq!(listed["result"]["tools"][0]["_meta"]["md.voiden/verification"]["last_verified"], verified_at);
    assert_eq!((server.health_when("ok").json()["lastVerifiedAt"].take(), api.targets().len()), (verified_at, 1));

    answer(500);
    sandbox.write("b.void", proven("b", &api.url("/b"), ""));
    assert_eq!(server.health_when("degraded").json()["failing"], 1);
    sandbox.write(FILE, "");
    assert_eq!(server.health_when("down").status, 503);
}
