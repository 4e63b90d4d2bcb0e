use super::*;
use base64::prelude::*;
use void::{auth, section};

const NETRC: &str = "\u{feff}# machine 127.0.0.1 login no password no\r\n\
    macdef init\r\nmachine 127.0.0.1 login macro password macro\r\n\r\n\
    machine other.test login other password elsewhere\r\n\
    machine 127.0.0.1\r\n  login ann\r\n  password \"two \\\"words\\\"\"\r\n\
    machine 127.0.0.1 login bob password #builder\r\n";

fn setup(api: &Api, rows: &[[&str; 2]]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.home.join(".netrc"), NETRC).unwrap();
    (sandbox, section("A", "GET", &api.url("/")) + &auth("netrc", rows))
}

#[test]
fn the_rows_come_first_and_then_the_hosts_entry() {
    let api = Api::echo();
    for (rows, expected) in [
        (&[["machine", ""]][..], "ann:two \"words\""),
        (&[["login", "bob"]], "bob:#builder"),
        (&[["machine", "127.0.0.1"], ["login", "cy"], ["password", "typed"]], "cy:typed"),
    ] {
        let (sandbox, text) = setup(&api, rows);
        let encoded = BASE64_STANDARD.encode(expected);
        assert_lacks(sandbox.run_one(&text), &encoded);
        assert_eq!(api.last().all("authorization"), [format!("Basic {encoded}")]);
    }
}

#[test]
fn another_machines_password_is_never_sent() {
    let api = Api::echo();
    for (row, reason) in [(["machine", "other.test"], "are for `other.test`"), (["login", "other"], "has no password")]
    {
        let (sandbox, text) = setup(&api, &[row]);
        assert_failed(&sandbox.run_one(&text), reason);
    }
    assert!(api.received().is_empty());
}

#[test]
fn an_agent_reads_only_a_file_inside_its_root() {
    let api = Api::echo();
    let (sandbox, text) = setup(&api, &[["machine", ""]]);
    sandbox.write("a.void", text);
    assert_has(sandbox.agent().refused("run_request", &section_of("a.void", "A")), "outside");
    assert!(api.received().is_empty());

    sandbox.write("logins", "default login dee password fallback");
    let mut command = sandbox.command(&["--mcp"]);
    command.env("NETRC", sandbox.root.join("logins"));
    Agent::start(command).run("a.void", "A");
    assert_eq!(authorizations(&api), [format!("Basic {}", BASE64_STANDARD.encode("dee:fallback"))]);
}
