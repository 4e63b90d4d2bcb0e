use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn a_hundred_sessions_at_once_never_see_each_others_captures() {
    let api = Api::echo();
    let text = section("Set", "GET", &api.url("/{{N}}"))
        + &captures(&[["mine", "{{$res.body.target}}"]])
        + &section("Use", "GET", &api.url("/use{{process.mine}}"));
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let server = HttpServer::start(&sandbox, &[]);
    let all_have_captured = std::sync::Barrier::new(100);
    let work = |n: usize| {
        let session = server.session();
        let set = session.call(
            "run_request",
            &json!({ "filePath": FILE, "sectionLabel": "Set", "envVars": { "N": n.to_string() } }),
        );
        all_have_captured.wait();
        assert_eq!(set["results"][0]["result"]["status"], 200);
        assert_eq!(
            session.call("run_request", &section_of(FILE, "Use"))["results"][0]["result"]["url"],
            api.url(&format!("/use/{n}"))
        );
    };
    std::thread::scope(|scope| (0..100).for_each(|n| drop(scope.spawn(move || work(n)))));
    assert_has(sandbox.agent().refused("run_request", &section_of(FILE, "Use")), "has not been captured");
    assert_has(server.session().call("write_result", &section_of(FILE, "Use")), "run it first");
}

#[test]
fn a_session_sees_the_editors_unsaved_text_and_has_its_own_environment() {
    let api = Api::echo();
    let environments = (".voiden/env-public.yaml", "dev:\n  variables: { N: d }\nprod:\n  variables: { N: p }\n");
    let sandbox = Sandbox::with(&[environments, (FILE, &section("A", "GET", &api.url("/disk/{{N}}")))]);
    let (server, mut editor) = (HttpServer::start(&sandbox, &["--environment", "dev"]), sandbox.editor());
    editor.open(FILE);
    editor.replace(FILE, "disk", "typed");
    let (first, second) = (server.session(), server.session());
    first.call("select_environment", &json!({ "profile": "default", "environment": "prod" }));
    for session in [first, second] {
        session.call("run_request", &section_of(FILE, "A"));
    }
    assert_eq!(api.targets(), ["/typed/p", "/typed/d"]);
}

#[test]
fn sessions_are_issued_capped_ended_and_forgotten() {
    let sandbox = Sandbox::new();
    let server = HttpServer::start(&sandbox, &["--max-sessions", "1", "--standalone"]);
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }).to_string();
    let with_id = |method, id: &str| server.send(method, &[("Mcp-Session-Id", id)], &ping).status;
    let session = server.session();
    assert_eq!((with_id("POST", &session.id), with_id("POST", "chosen-by-the-client")), (200, 404));
    assert_eq!(server.initialize(&[]).status, 503);
    assert!((200..300).contains(&with_id("DELETE", &session.id)));
    assert_eq!((with_id("POST", &session.id), server.initialize(&[]).status), (404, 200));

    let forgetful = HttpServer::start(&sandbox, &["--max-sessions", "1", "--session-timeout", "50ms"]);
    let id = forgetful.initialize(&[]).session_id;
    eventually("room for another session", || (forgetful.initialize(&[]).status == 200).then_some(()));
    assert_eq!(forgetful.send("POST", &[("Mcp-Session-Id", &id)], &ping).status, 404);
}

#[test]
fn a_foreign_origin_or_host_and_a_huge_body_are_refused() {
    let sandbox = Sandbox::new();
    let server = HttpServer::start(&sandbox, &["--public-host", "mcp.example"]);
    let own = format!("http://{}", server.address);
    for (header, status) in [
        (("Origin", own.as_str()), 200),
        (("Host", "mcp.example"), 200),
        (("Origin", "http://other.example"), 403),
        (("Origin", "http://localhost:1"), 403),
        (("Origin", "null"), 403),
        (("Host", "other.example"), 403),
    ] {
        assert_eq!(server.initialize(&[header]).status, status, "{header:?}");
    }
    assert_eq!(server.send("POST", &[], &" ".repeat((4 << 20) + 1)).status, 413);
}

#[test]
fn a_token_is_checked_and_needed_beyond_loopback() {
    let sandbox = Sandbox::new();
    let refused = sandbox.cli(&["mcp", "serve", "--http", "--host", "0.0.0.0", "--port", "0"]);
    assert_eq!(refused.code, 2);
    assert_has(refused.stderr, "set `VOIDEN_LS_TOKEN`");
    let server = HttpServer::start(&sandbox, &["--token", "sesame"]);
    let statuses =
        ["", "Bearer sesam", "Bearer sesame"].map(|value| server.initialize(&[("Authorization", value)]).status);
    assert_eq!(statuses, [401, 401, 200]);
}
