//! The hub is killed, suspended, robbed of its folder, or started by a client with odd habits.

use super::hub::status;
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const ENVIRONMENTS: (&str, &str) =
    (".voiden/env-public.yaml", "dev:\n  variables: { N: d }\nprod:\n  variables: { N: p }\n");

fn signal(name: &str, pid: &Value) {
    let pid = pid.as_u64().expect("a running hub").to_string();
    assert!(Command::new("bash").args(["-c", "kill -s \"$0\" \"$1\"", name, &pid]).status().expect("bash").success());
}

/// Returns once a relay has started the next.
fn kill_hub(sandbox: &Sandbox) {
    let pid = status(sandbox)["pid"].clone();
    signal("KILL", &pid);
    eventually("a new hub", || status(sandbox)["pid"].as_u64().filter(|new| pid != *new));
}

fn read(agent: &mut Agent) -> Value {
    agent.ok("read_document", &json!({ "filePath": FILE }))
}

fn editor_with_unsaved_text(sandbox: &Sandbox) -> Editor {
    sandbox.write(FILE, "Saved.\n");
    let mut editor = sandbox.editor();
    editor.open(FILE);
    editor.replace(FILE, "Saved", "Typed");
    editor
}

fn agent_after(setup: &str, sandbox: &Sandbox) -> Agent {
    Agent::start(sandbox.after_shell(setup, &["--mcp"]))
}

#[test]
fn an_agent_goes_on_in_its_environment_and_only_the_call_in_flight_fails() {
    let (api, silent) = (Api::echo(), Api::silent());
    let text = section("A", "GET", &api.url("/{{N}}")) + &section("Slow", "POST", &silent.url("/"));
    let sandbox = Sandbox::with(&[ENVIRONMENTS, (FILE, &text)]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--environment", "dev"]));
    agent.ok("select_environment", &json!({ "environment": "prod" }));
    agent.refused("select_environment", &json!({ "environment": "nowhere" }));
    let slow = agent.begin("run_request", &section_of(FILE, "Slow"));
    eventually("the request", || silent.received().pop());

    kill_hub(&sandbox);
    assert_has(&agent.reply_to(slow)["error"]["message"], "was not repeated");
    let next = agent.begin("run_request", &section_of(FILE, "A"));
    assert_has(&agent.reply_to(next)["result"]["content"][1], "The hub was restarted");
    kill_hub(&sandbox);
    agent.run(FILE, "A");
    assert_eq!(api.targets(), ["/p", "/p"]);
    assert_eq!(silent.received().len(), 1);
    assert_eq!(agent.notifications, Vec::<Value>::new());
}

#[test]
fn a_batch_in_flight_fails_as_one() {
    let silent = Api::silent();
    let sandbox = Sandbox::with(&[(FILE, &section("Slow", "POST", &silent.url("/")))]);
    let mut agent = Agent::uninitialized(sandbox.command(&["--mcp"]));
    agent.initialize("2025-03-26");
    let params = json!({ "name": "run_request", "arguments": section_of(FILE, "Slow") });
    let batch = ["a", "b"].map(|id| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }));
    agent.peer.send_body(json!(batch).to_string().as_bytes());
    eventually("a request", || silent.received().pop());
    kill_hub(&sandbox);
    assert_eq!(each(agent.peer.next().as_array().unwrap(), "id"), ["a", "b"]);
}

#[test]
fn nothing_runs_in_another_environment_if_the_selected_one_has_gone() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[ENVIRONMENTS, (FILE, &section("A", "GET", &api.url("/{{N}}")))]);
    let mut agent = sandbox.agent();
    agent.ok("select_environment", &json!({ "environment": "dev" }));
    sandbox.write(ENVIRONMENTS.0, "prod:\n  variables: { N: p }\n");
    kill_hub(&sandbox);
    let run = agent.begin("run_request", &section_of(FILE, "A"));
    assert_has(&agent.reply_to(run)["error"]["message"], "could not be selected again");
    agent.ok("select_environment", &json!({ "environment": "prod" }));
    agent.run(FILE, "A");
    assert_eq!(api.targets(), ["/p"]);
}

#[test]
fn http_sessions_go_on_in_their_environments_and_an_ended_one_stays_ended() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[ENVIRONMENTS, (FILE, &section("A", "GET", &api.url("/{{N}}")))]);
    let server = HttpServer::start(&sandbox, &["--environment", "dev"]);
    let [first, second, ended] = [(); 3].map(|()| server.session());
    first.call("select_environment", &json!({ "environment": "prod" }));
    server.send("DELETE", &[("Mcp-Session-Id", &ended.id)], "");
    let handle =
        call_without_session(&server, "select_environment", &json!({ "environment": "prod" }))["sessionId"].take();
    for _ in 0..2 {
        kill_hub(&sandbox);
        first.call("run_request", &section_of(FILE, "A"));
        second.call("run_request", &section_of(FILE, "A"));
        call_without_session(&server, "run_request", &json!({ "filePath": FILE, "sessionId": handle }));
    }
    assert_eq!(api.targets(), ["/p", "/d", "/p", "/p", "/d", "/p"]);
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }).to_string();
    assert_eq!(server.send("POST", &[("Mcp-Session-Id", &ended.id)], &ping).status, 404);
}

fn call_without_session(server: &HttpServer, tool: &str, arguments: &Value) -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({ "name": tool, "arguments": arguments, "_meta": meta });
    let headers = [("Mcp-Protocol-Version", "2026-07-28"), ("Mcp-Method", "tools/call"), ("Mcp-Name", tool)];
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    server.send("POST", &headers, &body.to_string()).message["result"]["structuredContent"].take()
}

#[test]
fn an_editor_is_told_that_its_hub_has_died_even_when_another_is_already_there() {
    let sandbox = Sandbox::new();
    let (mut editor, _agent) = (sandbox.editor(), sandbox.agent());
    kill_hub(&sandbox);
    assert_has(editor.wait_for(|it| it["method"] == "window/showMessage"), "the hub has died");
    assert_eq!(editor.peer.finish().0, 75);
}

#[test]
fn a_suspended_hub_is_woken_by_whoever_needs_it() {
    let sandbox = Sandbox::new();
    let _editor = editor_with_unsaved_text(&sandbox);
    let pid = status(&sandbox)["pid"].clone();
    signal("STOP", &pid);
    assert_eq!(status(&sandbox)["pid"], pid);
    signal("STOP", &pid);
    let mut agent = sandbox.agent();
    signal("STOP", &pid);
    assert_has(read(&mut agent), "Typed");
    signal("STOP", &pid);
    assert_has(sandbox.cli(&["hub", "stop"]).stdout, "has stopped");
    assert_has(agent.peer.finish().1, "the hub has stopped");
    assert_eq!(status(&sandbox)["running"], false);
}

#[test]
fn a_hub_takes_its_address_back_after_the_state_folder_is_deleted() {
    let sandbox = Sandbox::new();
    let _editor = editor_with_unsaved_text(&sandbox);
    let pid = status(&sandbox)["pid"].clone();
    fs::rename(sandbox.state(), sandbox.home.join("trash")).unwrap();
    fs::remove_dir_all(sandbox.home.join("trash")).unwrap();
    eventually("the same hub", || (status(&sandbox)["pid"] == pid).then_some(()));
    assert_has(read(&mut sandbox.agent()), "Typed");
}

#[test]
fn a_hub_whose_address_another_has_taken_hands_its_clients_over() {
    let sandbox = Sandbox::new();
    let mut early = sandbox.agent();
    let pid = status(&sandbox)["pid"].clone();
    signal("STOP", &pid);
    fs::remove_dir_all(sandbox.state()).unwrap();
    let _late = sandbox.agent();
    signal("CONT", &pid);
    eventually("one hub with both", || (status(&sandbox)["clients"] == 2).then_some(()));
    assert_eq!(early.ok("list_void_files", &json!({})), json!([]));
}

#[test]
fn a_home_too_long_for_a_socket_still_shares() {
    let mut sandbox = Sandbox::new();
    sandbox.home.push("too-long-for-a-socket-".repeat(6));
    fs::create_dir(&sandbox.home).unwrap();
    let _editor = editor_with_unsaved_text(&sandbox);
    assert_has(read(&mut sandbox.agent()), "Typed");
    assert_eq!(status(&sandbox)["running"], true);
}

#[test]
fn without_a_hub_the_person_and_the_agent_are_told() {
    let mut sandbox = Sandbox::with(&[(FILE, "Saved.\n")]);
    let mut standalone = Agent::uninitialized(sandbox.command(&["--mcp", "--standalone"]));
    assert_has(&standalone.initialize("2025-06-18")["instructions"], "started with `--standalone`");
    assert_lacks(read(&mut sandbox.agent()), "unshared");
    sandbox.cli(&["hub", "stop"]);

    sandbox.variables.push(("VOIDEN_LS_HOME", sandbox.root.join(FILE).join("state").display().to_string()));
    let mut agent = sandbox.agent();
    assert_has(&read(&mut agent)["unshared"], "there is no hub");
    agent.peer.close_input();
    assert_has(agent.peer.finish().1, "unshared");
    assert_has(json!(sandbox.editor().heard), "Agents do not see this editor's unsaved text");
}

#[cfg(target_os = "linux")]
#[test]
fn the_hub_inherits_nothing_from_the_client_that_starts_it() {
    let sandbox = Sandbox::new();
    let setup = "echo $$ >client; exec 7>held; umask 077; ulimit -S -f 64 -n 64; trap '' TERM";
    let _agent = agent_after(setup, &sandbox);
    let (hub, client) = (status(&sandbox)["pid"].to_string(), sandbox.read("client"));
    let field = |pid: &str, name: &str| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim().to_owned()
    };
    let mut ancestor = hub.clone();
    while ancestor != "0" {
        assert_ne!(ancestor, client.trim());
        ancestor = field(&ancestor, "PPid:");
    }
    let session =
        |pid: &str| fs::read_to_string(format!("/proc/{pid}/stat")).unwrap().split(' ').nth(5).unwrap().to_owned();
    assert_ne!(session(&hub), session(client.trim()));
    assert_eq!(field(&hub, "Umask:"), "0022");
    let limits = fs::read_to_string(format!("/proc/{hub}/limits")).unwrap();
    assert!(!limits.lines().any(|line| line.starts_with("Max open files") && line.contains(" 64 ")), "{limits}");
    assert!(!limits.lines().any(|line| line.starts_with("Max file size") && line.contains(" 65536 ")), "{limits}");
    for entry in fs::read_dir(format!("/proc/{hub}/fd")).unwrap() {
        assert_ne!(fs::read_link(entry.unwrap().path()).ok(), Some(sandbox.root.join("held")));
    }
    signal("TERM", &status(&sandbox)["pid"]);
    eventually("the signal to end it", || status(&sandbox)["pid"].as_u64().filter(|new| new.to_string() != hub));
}

#[test]
fn each_client_creates_files_by_its_own_umask() {
    let sandbox = Sandbox::new();
    for (umask, modes) in [("077", [0o700, 0o600]), ("002", [0o775, 0o664])] {
        let file = format!("{umask}/new.void");
        agent_after(&format!("umask {umask}"), &sandbox)
            .ok("edit_document", &json!({ "filePath": file, "text": "New.\n" }));
        let mode = |name: &str| sandbox.root.join(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!([mode(umask), mode(&file)], modes);
    }
}

#[test]
fn a_hub_under_one_clients_hard_limit_gives_way_to_a_free_client() {
    let sandbox = Sandbox::new();
    let mut limited = agent_after("ulimit -f 64", &sandbox);
    let mut free = sandbox.agent();
    free.ok("edit_document", &json!({ "filePath": FILE, "text": "A line of prose.\n".repeat(5000) }));
    eventually("one hub with both", || (status(&sandbox)["clients"] == 2).then_some(()));
    assert_has(limited.ok("list_void_files", &json!({})), FILE);
}

#[test]
fn after_a_restart_an_outdated_text_does_not_count_as_edited() {
    let reopen = |sandbox: &Sandbox, text: &str| {
        let mut editor = sandbox.editor();
        let item = json!({ "uri": editor.uri(FILE), "languageId": "voiden", "version": 0, "text": text });
        editor.peer.notify("textDocument/didOpen", &json!({ "textDocument": item }));
        let diagnostics = editor.wait_for(|it| it["method"] == "textDocument/publishDiagnostics");
        (editor, diagnostics)
    };
    let sandbox = Sandbox::with(&[(FILE, "Old.\n")]);
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    editor.open(FILE);
    kill_hub(&sandbox);
    sandbox.write(FILE, "The agent's.\n");
    let (_editor, diagnostics) = reopen(&sandbox, "Old.\n");
    assert_has(diagnostics, "stale-buffer");
    assert_has(read(&mut agent), "The agent's");

    kill_hub(&sandbox);
    let _editor = reopen(&sandbox, "Old, and typed.\n");
    assert_has(agent.refused("run_request", &json!({ "filePath": FILE })), "has also changed on disk");
}

#[test]
fn an_agent_is_told_of_an_editor_that_serves_outside_the_hub() {
    let sandbox = Sandbox::with(&[("a.void", &void::get("http://a.test"))]);
    let mut agent = sandbox.agent();
    let mut notice =
        || agent.ok("read_document", &json!({ "filePath": "a.void" }))["unshared"].as_str().map(str::to_owned);
    assert_eq!(notice(), None);
    let mut editor = sandbox.command(&["--standalone"]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    assert_has(eventually("the notice", &mut notice), "an editor on this project serves outside the hub");
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(notice(), None);
}
