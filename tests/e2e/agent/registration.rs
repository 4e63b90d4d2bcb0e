use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const ALL: [&str; 4] = ["--claude", "--codex", "--cursor", "--vscode"];

/// Every file with its text, and every folder.
fn tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .flat_map(|path| {
            tree(&path).into_iter().chain([(path.clone(), std::fs::read_to_string(path).unwrap_or_default())])
        })
        .collect()
}

#[test]
fn each_host_gets_a_server_that_works_and_removal_leaves_nothing() {
    let sandbox = Sandbox::with(&[(".git/HEAD", ""), (".gitignore", "target\n")]);
    let before = tree(&sandbox.root);
    assert_eq!(sandbox.cli(&[&["agent"][..], &ALL].concat()).code, 0);
    let entry = json!({ "type": "stdio", "command": env!("CARGO_BIN_EXE_voiden-ls"), "args": ["--mcp", sandbox.root] });
    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.read(".mcp.json")).unwrap(),
        json!({ "mcpServers": { "voiden-ls": entry } })
    );
    assert!(sandbox.read(".codex/config.toml").starts_with("[mcp_servers.voiden-ls]\ncommand = "));
    assert_has(sandbox.read(".gitignore"), "\n/.vscode/mcp.json\n");
    assert!(sandbox.read(".agents/skills/voiden-ls/SKILL.md").starts_with("---\nname: voiden-ls\n"));

    let status = sandbox.cli(&["mcp", "status"]).stdout;
    assert_eq!(
        (status.matches("works, with the tools list_void_files, ").count(), status.matches("are current").count()),
        (4, 4)
    );
    assert_eq!(sandbox.cli(&["agent", "--remove"]).stdout.matches(": removed").count(), 4);
    assert_eq!(tree(&sandbox.root), before);
    assert_eq!(sandbox.cli(&["mcp", "uninstall"]).stdout.matches("nothing to remove").count(), 4);
}

#[test]
fn other_servers_keys_and_comments_are_kept() {
    let sandbox = Sandbox::with(&[
        (".claude/skills/voiden-ls/notes.md", "mine"),
        (".mcp.json", "{\n\t\"mcpServers\": {\n\t\t\"voiden-mcp\": { \"command\": \"voiden\" }\n\t}\n}\n"),
        (".vscode/mcp.json", "\u{feff}{\r\n  // mine\r\n  \"inputs\": [],\r\n}"),
        (".codex/config.toml", "# mine\r\nmodel = 'x' # why\r\n\r\n[mcp_servers.voiden-mcp]\r\ncommand = 'voiden'\r\n"),
    ]);
    let before = tree(&sandbox.root);
    sandbox.cli(&[&["mcp", "install"][..], &ALL].concat());
    let once = tree(&sandbox.root);
    assert_eq!(sandbox.cli(&["mcp", "status"]).stdout.matches("works").count(), 4);
    sandbox.cli(&[&["mcp", "install"][..], &ALL].concat());
    assert_eq!(tree(&sandbox.root), once);
    sandbox.cli(&["mcp", "uninstall"]);
    assert_eq!(tree(&sandbox.root), before);
}

#[test]
fn what_a_person_added_to_our_entry_survives_a_refresh() {
    let entry = json!({ "command": "gone", "args": ["--mcp", "/old", "--read-only"], "env": { "A": "1" } });
    let sandbox = Sandbox::with(&[(".mcp.json", &json!({ "mcpServers": { "voiden-ls": entry } }).to_string())]);
    assert_has(sandbox.cli(&["mcp", "status"]).stderr, "for another folder");
    sandbox.cli(&["agent", "--claude"]);
    let entry = serde_json::from_str::<Value>(&sandbox.read(".mcp.json")).unwrap()["mcpServers"]["voiden-ls"].clone();
    assert_eq!((&entry["args"], &entry["env"]["A"]), (&json!(["--mcp", sandbox.root, "--read-only"]), &json!("1")));
    assert_lacks(sandbox.cli(&["mcp", "status"]).stdout, "write_result");
}

#[test]
fn a_file_that_does_not_parse_is_named_and_left_alone() {
    for (name, text) in [
        (".mcp.json", "{ \"a\": 1 \"b\": 2 }"),
        (".mcp.json", "[]"),
        (".codex/config.toml", "[open"),
        (".codex/config.toml", "mcp_servers = 1"),
    ] {
        let sandbox = Sandbox::with(&[(name, text)]);
        let finished = sandbox.cli(&["agent"]);
        assert_eq!(
            (finished.code, sandbox.read(name).as_str(), finished.stdout.matches("registered").count()),
            (1, text, 1)
        );
        assert_has(finished.stderr, &format!("{name} does not "));
    }
}

#[test]
fn two_projects_do_not_displace_each_other() {
    let sandbox = Sandbox::with(&[("one/a.void", ""), ("two/b.void", "")]);
    for arguments in [&["agent", "one"][..], &["agent", "two"], &["agent", "two", "--remove"]] {
        assert_eq!(sandbox.cli(arguments).code, 0);
    }
    assert_eq!(sandbox.cli(&["mcp", "status", "-p", "one"]).stdout.matches("works").count(), 2);
}

#[test]
fn status_tells_a_broken_command_and_old_skills() {
    let sandbox = Sandbox::new();
    sandbox.cli(&["mcp", "install", "--claude", "--local-server", "/bin/false"]);
    let broken = sandbox.cli(&["mcp", "status"]);
    assert_eq!(broken.code, 1);
    assert_has(broken.stderr, "`/bin/false`, which .mcp.json registers, does not work");

    sandbox.cli(&["agent"]);
    sandbox.cli(&["plugin", "disable", "voiden-faker"]);
    assert_has(sandbox.cli(&["mcp", "status"]).stdout, "out of date");
    sandbox.cli(&["agent"]);
    assert_lacks(format!("{:?}", tree(&sandbox.root)), "voiden-faker.md");
}

#[test]
fn a_file_that_git_takes_gets_a_portable_entry() {
    let old = json!({ "mcpServers": { "voiden-ls": { "command": "/old/voiden-ls", "args": ["--mcp", "/old", "--read-only"] } } });
    let sandbox =
        Sandbox::with(&[(".mcp.json", &old.to_string()), (".vscode/mcp.json", "{}"), (".gitignore", ".mcp.json\n")]);
    for arguments in [&["init", "--quiet"][..], &["add", "--force", ".mcp.json"]] {
        assert!(
            std::process::Command::new("git").args(arguments).current_dir(&sandbox.root).status().unwrap().success()
        );
    }
    assert_has(sandbox.cli(&["agent", "--claude", "--vscode"]).stdout, "put the program on your PATH");
    let entry =
        |file: &str, key: &str| serde_json::from_str::<Value>(&sandbox.read(file)).unwrap()[key]["voiden-ls"].clone();
    assert_eq!(
        entry(".mcp.json", "mcpServers"),
        json!({ "command": "voiden-ls", "args": ["--mcp", "--read-only"], "type": "stdio" })
    );
    assert_eq!(entry(".vscode/mcp.json", "servers")["args"], json!(["--mcp", "${workspaceFolder}"]));
    assert_has(
        sandbox.cli(&["mcp", "install", "--claude", "--local-server", "/bin/false"]).stderr,
        "outside the project",
    );

    // With this very program on the PATH, a new file is portable too, and Git may take it.
    let on_path = |arguments: &[&str]| {
        Finished::of(
            sandbox.command(arguments).env("PATH", Path::new(env!("CARGO_BIN_EXE_voiden-ls")).parent().unwrap()),
        )
    };
    on_path(&["agent", "--codex"]);
    assert_has(sandbox.read(".codex/config.toml"), "command = \"voiden-ls\"\nargs = [\"--mcp\"]");
    assert_eq!(sandbox.read(".gitignore"), ".mcp.json\n");
    assert_eq!(on_path(&["mcp", "status"]).stdout.matches("works").count(), 3);
}

#[test]
fn a_portable_entry_is_kept() {
    let entry = json!({ "type": "stdio", "command": "mise", "args": ["exec", "--", "voiden-ls", "--mcp", "api"] });
    let text = json!({ "mcpServers": { "voiden-ls": entry } }).to_string();
    let sandbox = Sandbox::with(&[(".mcp.json", &text)]);
    assert_eq!(sandbox.cli(&["agent", "--claude"]).code, 0);
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read(".mcp.json")).unwrap()["mcpServers"]["voiden-ls"], entry);
}
