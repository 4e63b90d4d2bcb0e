//! `session` and `report`: what runs leave behind.

use super::run::{assert_refused, status_api};
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

const ENVIRONMENTS: (&str, &str) = (".voiden/env-public.yaml", "dev: {variables: {A: a}}\nprod: {variables: {A: b}}\n");

fn with_login() -> (Api, Sandbox) {
    let api = Api::start(|_| Reply::json(json!({ "token": "hunter2-secret", "user": { "id": 41 } })));
    let login = section("Login", "GET", &api.url("/login"))
        + &captures(&[["token", "{{$res.body.token}}"], ["user", "{{$res.body.user}}"]])
        + &assertions(&[["body.user.id", "equals", "41"]]);
    let sandbox = Sandbox::with(&[("login.void", &login), ("use.void", &get(&api.url("/{{process.user.id}}")))]);
    (api, sandbox)
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().expect("it is a folder").flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

fn state_files(sandbox: &Sandbox, ending: &str) -> Vec<PathBuf> {
    files_below(&sandbox.state()).into_iter().filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

fn status(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.cli(&[&["session", "status"], flags].concat()).stdout.trim().to_owned()
}

#[test]
fn captures_carry_over_until_they_are_cleared() {
    let (api, sandbox) = with_login();
    assert_eq!(status(&sandbox, &[]), "0 results · 0 variables");
    sandbox.cli(&["run", "login.void"]);
    assert_eq!((sandbox.cli(&["run", "use.void"]).code, api.last().target.as_str()), (0, "/41"));
    assert_eq!(status(&sandbox, &[]), "2 results · 2 variables");
    let variables = sandbox.cli(&["session", "vars"]).stdout;
    assert_has(&variables, "  token = ***  login.void › Login · 20");
    assert_has(&variables, "  user = {\"id\":41}  ");
    assert_has(sandbox.cli(&["session", "vars", "--show-secrets"]).stdout, "token = hunter2-secret");

    assert_eq!(sandbox.cli(&["report", "clear"]).code, 0);
    assert_eq!(status(&sandbox, &[]), "0 results · 2 variables");
    sandbox.cli(&["run", "use.void"]);
    assert_eq!(sandbox.cli(&["session", "clear"]).code, 0);
    assert_eq!(status(&sandbox, &[]), "0 results · 0 variables");
    assert_eq!(sandbox.cli(&["run", "use.void"]).code, 1);
}

#[test]
fn no_session_reads_and_writes_nothing_and_parts_the_files() {
    let (_api, sandbox) = with_login();
    assert_has(sandbox.cli(&["run", ".", "--no-session"]).stdout, "1 passed · 1 failed");
    assert!(!sandbox.state().exists());
    assert_eq!(sandbox.cli(&["run", "."]).code, 0);
    assert_eq!(sandbox.cli(&["run", "use.void", "--no-session"]).code, 1);
}

#[test]
fn a_capture_that_finds_nothing_is_reported_and_leaves_no_stale_value() {
    let (_api, sandbox) = with_login();
    sandbox.cli(&["run", "login.void"]);
    sandbox.write("login.void", sandbox.read("login.void").replace("$res.body.user", "$res.body.gone"));
    assert_has(sandbox.cli(&["run", "login.void"]).stdout, "warning[capture-failed]");
    assert_eq!(sandbox.cli(&["run", "use.void"]).code, 1);
}

#[test]
fn state_is_kept_for_each_project_and_environment() {
    let (_api, sandbox) = with_login();
    for project in ["one", "two"] {
        sandbox.write(&format!("{project}/{}", ENVIRONMENTS.0), ENVIRONMENTS.1);
        ["login.void", "use.void"].iter().for_each(|it| sandbox.write(&format!("{project}/{it}"), sandbox.read(it)));
    }
    sandbox.cli(&["run", "one/login.void", "--environment", "dev"]);
    let codes = [("one", "dev"), ("one", "prod"), ("two", "dev")]
        .map(|(project, name)| sandbox.cli(&["run", &format!("{project}/use.void"), "--environment", name]).code);
    assert_eq!(codes, [0, 1, 1]);
    assert_eq!(status(&sandbox, &[]), "4 results · 2 variables");
    assert_eq!(status(&sandbox, &["--project", "two"]), "1 result · 0 variables");
    assert_eq!(status(&sandbox, &["--profile", "default", "--environment", "prod"]), "1 result · 0 variables");
    sandbox.cli(&["session", "clear", "--project", "one", "--environment", "prod"]);
    assert_has(sandbox.cli(&["report", "--project", "one"]).stdout, "2 requests · 2 passed");
    assert_eq!(status(&sandbox, &[]), "3 results · 2 variables");
    assert_refused(&sandbox, &["session", "clear", "--environment", "qa"], "there is no environment `qa`");
}

#[test]
#[cfg(unix)]
fn state_is_for_its_owner_alone_and_the_history_holds_no_secret() {
    use std::os::unix::fs::PermissionsExt;
    let (_api, sandbox) = with_login();
    sandbox.cli(&["run", "login.void", "--show-secrets", "--csv", "open.csv"]);
    assert_has(sandbox.read("open.csv"), "hunter2");
    let [history] = state_files(&sandbox, ".jsonl").try_into().unwrap();
    assert_lacks(fs::read_to_string(&history).unwrap(), "hunter2");
    for path in [&history, &state_files(&sandbox, "captures.json")[0], &sandbox.state(), &sandbox.root.join("open.csv")]
    {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn report_prints_and_exports_the_history() {
    let (_api, sandbox) = with_login();
    let empty = sandbox.cli(&["report"]);
    assert_eq!(empty.code, 0);
    assert_has(empty.stderr, "there are no results");
    assert_refused(&sandbox, &["report", "generate", "--csv", "r.csv"], "there are no results");

    sandbox.cli(&["run", "use.void"]);
    let run = sandbox.cli(&["run", "login.void", "--json"]).json();
    let report = sandbox.cli(&["report"]);
    assert_eq!(report.code, 0);
    ["use.void\n  ✗ ", "error[undefined-variable]", "login.void\n  ✓ Login", "2 requests · 1 passed · 1 failed"]
        .iter()
        .for_each(|part| assert_has(&report.stdout, part));
    assert_has(sandbox.cli(&["report", "--show-req"]).stdout, "User-Agent: ");
    assert_has(sandbox.cli(&["report", "--show-res"]).stdout, "{\"token\":\"{{process.token}}\"");
    assert_has(sandbox.cli(&["report", "--verbose"]).stdout, "✓ body.user.id equals 41");

    assert_eq!(sandbox.cli(&["report", "gen"]).stdout, "2 results · 1 passed · 1 failed\n");
    let flags = ["--output-json", "r.json", "--csv", "r.csv", "--junit", "r.xml", "--html", "r.html"];
    assert_eq!(sandbox.cli(&[&["report", "generate"], &flags[..]].concat()).code, 0);
    let exported: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(exported["summary"], json!({ "total": 2, "passed": 1, "failed": 1 }));
    assert_eq!(exported["requests"][1], run["requests"][0]);
    ["r.csv", "r.xml", "r.html"].iter().for_each(|name| assert_has(sandbox.read(name), "login.void"));
}

#[test]
fn parallel_runs_lose_nothing() {
    let (api, sandbox) = (status_api(), Sandbox::new());
    let start = |number: usize| {
        let name = format!("{number}.void");
        sandbox.write(&name, get(&api.url("/")) + &captures(&[[&format!("v{number}"), "{{$res.status}}"]]));
        sandbox.command(&["run", &name]).stdout(Stdio::null()).spawn().unwrap()
    };
    let runs: Vec<_> = (0..8).map(start).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().unwrap().success()));
    assert_eq!(status(&sandbox, &[]), "8 results · 8 variables");
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    let (_api, sandbox) = with_login();
    sandbox.cli(&["run", "login.void"]);
    let [history, captures] = [".jsonl", "captures.json"].map(|ending| state_files(&sandbox, ending).remove(0));
    fs::write(&history, fs::read_to_string(&history).unwrap() + "{cut off").unwrap();
    fs::write(&captures, "{cut off").unwrap();
    let looked = sandbox.cli(&["session", "status"]);
    assert_eq!((looked.code, looked.stdout.as_str()), (0, "0 results · 0 variables\n"));
    assert_has(&looked.stderr, "a damaged state file was set aside");
    assert_has(&looked.stderr, "captures.json` is damaged");
    assert_eq!(sandbox.cli(&["run", "login.void"]).code, 0);
    let is_kept = |path: &&PathBuf| fs::read_to_string(path).unwrap().ends_with("{cut off");
    assert_eq!(files_below(&sandbox.state()).iter().filter(is_kept).count(), 2);

    fs::write(&history, "{\"version\":99}\n").unwrap();
    assert_refused(&sandbox, &["report"], "was written by a newer voiden-ls");
    assert!(history.exists());
}

#[test]
fn the_history_is_bounded_in_runs_and_in_size() {
    let (_api, sandbox) = with_login();
    sandbox.cli(&["run", "login.void"]);
    let first = state_files(&sandbox, ".jsonl").remove(0);
    let older = |number: usize, bytes: usize| first.with_file_name(format!("{number:020}-1-{bytes}.jsonl"));
    for number in 0..1100 {
        fs::copy(&first, older(number, 1)).unwrap();
    }
    sandbox.cli(&["run", "login.void"]);
    assert_eq!((state_files(&sandbox, ".jsonl").len(), older(0, 1).exists()), (1000, false));
    fs::copy(&first, older(2000, 64 << 20)).unwrap();
    sandbox.cli(&["run", "login.void"]);
    assert_eq!(status(&sandbox, &[]), "3 results · 2 variables");
}

#[test]
fn a_state_folder_that_cannot_be_written_does_not_fail_the_run() {
    let (_api, sandbox) = with_login();
    let run = Finished::of(sandbox.command(&["run", "."]).env("VOIDEN_LS_HOME", sandbox.root.join("use.void/state")));
    assert_eq!(run.code, 0);
    assert_has(run.stderr, "this run is not in the history");
}

#[test]
fn clearing_also_erases_saved_binary_bodies() {
    let (api, sandbox) = (Api::start(|_| Reply::of("image/png", [0, 1, 2])), Sandbox::new());
    let saved = PathBuf::from(sandbox.run_one(&get(&api.url("/")))["bodyFile"].as_str().unwrap());
    assert!(saved.exists());
    sandbox.cli(&["session", "clear"]);
    assert!(!saved.exists());
}
