use super::*;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

fn signal(name: &str, pid: &str) {
    assert!(Command::new("bash").args(["-c", "kill -s \"$0\" \"$1\"", name, pid]).status().unwrap().success());
}

#[test]
fn sigterm_lets_a_call_finish() {
    let gate = Arc::new(std::sync::Barrier::new(2));
    let held = Arc::clone(&gate);
    let api = Api::start(move |_| (held.wait(), Reply::status(200)).1);
    let sandbox = Sandbox::with(&[(FILE, &proven("a", &api.url("/"), "mode: none"))]);
    let mut server = Publisher::start(&sandbox, &[]);
    server.health_when("ok");
    std::thread::scope(|scope| {
        let call = scope.spawn(|| server.call(&server.session(), "a", &json!({})));
        eventually("the request", || api.targets().pop());
        signal("TERM", &server.child.id().to_string());
        assert_eq!(server.health_when("stopping").status, 503);
        gate.wait();
        assert_eq!(call.join().unwrap()["structuredContent"]["status"], 200);
    });
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn after_a_crash_the_same_connection_is_served_again() {
    let api = Api::echo();
    let text = proven("a", &api.url("/"), "")
        + &block("type: post_script\nattrs: { language: shell, body: 'echo $PPID > server.pid' }");
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let mut agent = publish(&sandbox, &["--allow-scripts"]);
    until_served(&mut agent, &["a"]);
    signal("KILL", sandbox.read("server.pid").trim());
    eventually("a second verification", || api.targets().get(1).cloned());
    until_served(&mut agent, &["a"]);
    agent.ok("a", &json!({}));
    agent.peer.close_input();
    let (code, log) = agent.peer.finish();
    assert_eq!((code, log.matches("starting it again").count()), (0, 1), "{log}");
}

/// The only `cloudflared` that the command can find, and it opens no tunnel.
fn with_stand_in(sandbox: &Sandbox, script: &str, flags: &[&str]) -> Command {
    sandbox.write("bin/cloudflared", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(sandbox.root.join("bin/cloudflared"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Publisher::command(sandbox, flags);
    command.env("PATH", sandbox.root.join("bin"));
    command
}

#[test]
fn a_tunnel_gives_the_public_address_and_ends_with_the_server() {
    let sandbox = Sandbox::new();
    let script = "echo $$ $* > started; echo 'INF | https://stand-in.trycloudflare.com |' >&2; exec /bin/sleep 60";
    let server =
        Publisher::of(&mut with_stand_in(&sandbox, script, &["--tunnel", "--oauth", "--api-key=k", "--print-config"]));
    assert_eq!(server.logged("\"url\": "), "\"https://stand-in.trycloudflare.com/mcp\",");
    assert_eq!(
        server.send("GET /.well-known/oauth-authorization-server", &[], "").json()["issuer"],
        "https://stand-in.trycloudflare.com"
    );
    let as_host = |host| server.initialize(&[("Host", host), ("Authorization", "Bearer k")]).status;
    assert_eq!([as_host("stand-in.trycloudflare.com"), as_host("other.example")], [200, 403]);
    let (started, address) = (sandbox.read("started"), server.address.clone());
    assert_has(&started, &format!(" tunnel --url http://{address}"));
    drop(server);
    let state =
        || Command::new("ps").args(["-o", "stat=", "-p", started.split(' ').next().unwrap()]).output().unwrap().stdout;
    eventually("the stand-in to end", || matches!(state().first(), None | Some(b'Z')).then_some(()));
}

#[test]
fn a_server_that_keeps_failing_is_given_up() {
    let sandbox = Sandbox::new();
    for (flags, starts) in [(&["--no-restart"][..], 1), (&[], 11)] {
        let ended = Finished::of(
            with_stand_in(&sandbox, "echo no route >&2", flags).args(["--tunnel", "--allow-unauthenticated"]),
        );
        assert_eq!((ended.code, ended.stderr.matches("has ended: no route").count()), (1, starts), "{}", ended.stderr);
    }
}

#[test]
fn what_would_be_open_by_mistake_does_not_start() {
    let sandbox = Sandbox::new();
    // This port is taken, so not even a broken guard could listen beyond loopback.
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (flags, words) in [
        (&["--host", "0.0.0.0", "--port", &port][..], "--allow-unauthenticated"),
        (&["--tunnel"], "--allow-unauthenticated"),
        (&["--oauth", "--public-url", "http://mcp.example"], "HTTPS"),
        (&["--sso-client-id", "id"], "SSO needs"),
    ] {
        let refused = Finished::of(&mut with_stand_in(&sandbox, "echo > started", flags));
        assert_eq!(refused.code, 2, "{refused:?}");
        assert_has(refused.stderr, words);
    }
    assert!(!sandbox.root.join("started").exists());
    assert_has(sandbox.cli(&["publish", "--api-key"]).stderr, "add `--http`");
}
