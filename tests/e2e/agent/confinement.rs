use crate::support::void::*;
use crate::support::*;
use serde_json::json;
use std::os::unix::fs::symlink;

#[test]
fn no_path_link_or_symlink_leads_out_of_the_root() {
    let api = Api::echo();
    let (request, outside) = (section("A", "POST", &api.url("/")), "outside the root");
    let sandbox = Sandbox::with(&[("out.void", &request), ("secret.txt", "A=1"), ("root/in.void", &request)]);
    symlink("../out.void", sandbox.root.join("root/alias.void")).unwrap();
    symlink("..", sandbox.root.join("root/up")).unwrap();
    let mut agent = Agent::start(sandbox.command(&["--mcp", "root"]));
    assert_eq!(agent.ok("list_void_files", &json!({})), json!(["in.void"]));

    let absolute = sandbox.root.join("out.void");
    for path in ["../out.void", "../missing.void", "alias.void", "up/out.void", absolute.to_str().unwrap()] {
        for tool in ["list_requests", "run_request", "write_result"] {
            assert_has(agent.refused(tool, &json!({ "filePath": path })), outside);
        }
    }
    assert_has(agent.refused("run_request", &json!({ "filePath": "in.void", "envFile": "up/secret.txt" })), outside);
    let upload = |path: &str| {
        request.clone()
            + &block(&format!("type: restFile\ncontent: [{{ type: fileLink, attrs: {{ filePath: {path} }} }}]"))
    };
    let secret = sandbox.root.join("secret.txt");
    for text in [
        linked_file("../out.void"),
        linked_block("/alias.void", "r-A"),
        upload("up/secret.txt"),
        upload(secret.to_str().unwrap()),
    ] {
        sandbox.write("root/case.void", text);
        assert_has(agent.refused("run_request", &json!({ "filePath": "case.void" })), outside);
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn nothing_above_the_root_is_inherited_or_shared() {
    let api = Api::echo();
    let text = section("A", "GET", &api.url("/")) + &section("B", "GET", &api.url("/{{N}}"));
    let above = [
        (".voiden/env-public.yaml", "dev:\n  variables: { N: 1 }"),
        (".voiden-inherited.void", &headers(&[["X-Above", "1"]])),
    ];
    let sandbox = Sandbox::with(&[&above[..], &[("root/a.void", &text), ("a.void", &text)]].concat());
    let mut agent = Agent::start(sandbox.command(&["--mcp", "root"]));
    agent.run("a.void", "A");
    assert_eq!(api.last().header("x-above"), None);
    assert_has(agent.refused("run_request", &section_of("a.void", "B")), "`N` has no value");
    let foreign_run = sandbox.agent().run("a.void", "A")["runId"].clone();
    assert_has(
        agent.refused("write_result", &json!({ "filePath": "a.void", "runId": foreign_run })),
        "there is no run",
    );
}

#[test]
fn allowed_hosts_hold_across_redirects() {
    let other = Api::echo();
    let elsewhere = other.url("/");
    let api = Api::start(move |_| Reply::status(302).header("Location", &elsewhere));
    let sandbox = Sandbox::with(&[(
        "a.void",
        &(section("Via", "GET", &api.url("/")) + &section("Direct", "GET", &other.url("/"))),
    )]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-host", &api.address.to_string()]));
    for label in ["Via", "Direct"] {
        assert_has(agent.refused("run_request", &section_of("a.void", label)), "--allow-host");
    }
    assert_eq!((api.targets().len(), other.targets().len()), (1, 0));
}

#[cfg(unix)]
#[test]
fn a_detour_through_a_missing_folder_does_not_hide_a_symlink() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.home.join("outside.void"), "Not for agents.").unwrap();
    std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join("link")).unwrap();
    let arguments = json!({ "filePath": "missing/../link/outside.void" });
    assert_has(sandbox.agent().refused("read_document", &arguments), "outside the root");
}
