//! `stitch` blocks, from a shell, an editor and an agent.

use super::run::status_api;
use super::run_flow::paired_api;
use crate::support::void::*;
use crate::support::*;
use serde_json::json;

fn stitch(attrs: &str) -> String {
    separator("Suite") + &block(&format!("type: stitch\nattrs:\n  uid: st\n  {}", attrs.replace('\n', "\n  ")))
}

/// `suite.void`, and a file for each name and path.
fn project(api: &Api, attrs: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("suite.void", &stitch(attrs))]);
    files.iter().for_each(|(name, path)| sandbox.write(name, section("Call", "GET", &api.url(path))));
    sandbox
}

fn run(sandbox: &Sandbox, flags: &[&str]) -> Finished {
    sandbox.cli(&[&["run", "suite.void"], flags].concat())
}

#[test]
fn files_are_matched_and_ordered_as_in_voiden_and_root_files_count() {
    let api = status_api();
    let attrs = "include: '[\"**/*.void\"]'\nexclude: '[\"x/wip/**\"]'\nfileOrder: '[\"x/login.void\", \"gone.void\"]'\n\
        stopOnFailure: false\ndelayBetweenFiles: 1\nenvironment: \"\"\ndataSource: \"\"\nscenarios: \"[]\"";
    let files =
        [("B.void", "/B"), ("a.void", "/a"), ("x/login.void", "/login"), ("x/c.void", "/c"), ("x/wip/d.void", "/d")];
    let sandbox = project(&api, attrs, &files);
    sandbox.write("other.void", stitch(""));
    let finished = run(&sandbox, &[]);
    assert_eq!(finished.code, 0, "{finished:#?}");
    assert_eq!(api.targets(), ["/login", "/a", "/B", "/c"]);
    assert_has(&finished.stdout, "x/login.void\n  ✓ Call");
    assert_has(&finished.stdout, "4 requests · 4 passed");
    assert_has(&finished.stderr, "`gone.void` is in `fileOrder`, but not among");
    assert_has(&finished.stderr, "the `stitch` in other.void is left out");
    assert_has(sandbox.cli(&["check", "suite.void"]).stdout, "0 errors, 0 warnings");
}

#[test]
fn a_folder_that_holds_a_stitch_and_its_files_sends_each_once() {
    let api = status_api();
    let sandbox = project(&api, "", &[("a.void", "/a")]);
    assert_has(sandbox.cli(&["run", "."]).stderr, "the `stitch` in `suite.void` adds nothing");
    sandbox.write("suites/all.void", stitch("include: [a.void]"));
    assert_eq!(sandbox.cli(&["run", "suites"]).code, 0);
    assert_eq!(api.targets(), ["/a", "/a"]);
}

#[test]
fn inline_scenarios_come_before_those_of_the_data_file() {
    let api = status_api();
    let scenarios = json!([
        { "name": "EU", "enabled": true, "variables": [{ "key": "R", "value": "eu" }] },
        { "name": "Off", "enabled": false, "variables": [] },
    ]);
    let sandbox = project(
        &api,
        &format!("scenarios: '{scenarios}'\ndataSource: d.json"),
        &[("a.void", "/a{{R}}"), ("b.void", "/b{{R}}")],
    );
    sandbox.write("d.json", "\u{feff}[{\"R\": 9007199254740993}]");
    let report = run(&sandbox, &["--json"]).json();
    assert_eq!(api.targets(), ["/aeu", "/beu", "/a9007199254740993", "/b9007199254740993"]);
    assert_eq!(each(report["requests"].as_array().unwrap(), "scenario"), ["EU", "EU", "Scenario 1", "Scenario 1"]);
}

#[test]
fn data_files_are_read_as_they_are_really_saved() {
    let utf16 =
        "\u{feff}Name\tID\tCITY\r\nfirst\t007\tKöln, Süd\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        ("d.csv", "name,ID,CITY\nfirst,007,\"Köln, Süd\""),
        ("d.CSV", "\u{feff}\r\nNAME, ID ,CITY,,\r\n,,,,\r\nfirst,007,\"Köln, Süd\",,\r\n\r\n,,,,\r\n"),
        ("d.csv", "__name__;ID;CITY;NOTE\rfirst;007;Köln, Süd;\"two\rlines\"\r"),
        ("d.csv", "sep=|\nname|ID|CITY|UNUSED\nfirst|007|Köln, Süd\n"),
        ("d.yaml", "- name: first\n  variables: {ID: 007, CITY: 'Köln, Süd'}\n- {enabled: false}\n"),
    ];
    for (name, bytes) in texts.map(|(name, text)| (name, Vec::from(text))).into_iter().chain([("d.txt", utf16)]) {
        let api = status_api();
        let sandbox = project(&api, &format!("dataSource: {name}"), &[("a.void", "/x{{ID}}/{{CITY}}")]);
        sandbox.write(name, &bytes);
        let finished = run(&sandbox, &[]);
        assert_eq!(api.targets(), ["/x007/K%C3%B6ln,%20S%C3%BCd"], "{bytes:?} {finished:#?}");
        assert_has(finished.stdout, "a.void [first]\n");
    }
}

#[test]
fn a_comma_in_a_semicolon_header_is_text_and_an_idle_pattern_is_named() {
    let api = status_api();
    let sandbox = project(&api, "include: '[\"a.void\", \"tpyo/*\"]'\ndataSource: d.csv", &[("a.void", "/x{{A}}")]);
    sandbox.write("d.csv", "A;Price, net, EUR\r\n1;3,5\r\n");
    assert_has(run(&sandbox, &[]).stderr, "`tpyo/*` matches no file");
    assert_eq!(api.targets(), ["/x1"]);
}

#[test]
fn a_wrong_block_or_data_file_is_explained_and_nothing_is_sent() {
    let api = status_api();
    for (attrs, data, message) in [
        ("include: 'a.void'", &b""[..], "`include` is not a JSON list"),
        ("include: '[\"z/*\"]'", b"", "leave no file with a request"),
        ("dataSorce: d.csv", b"", "did you mean `dataSource`"),
        ("parallel: maybe", b"", "neither `true` nor `false`"),
        ("environment: qa", b"", "there is no environment `qa`"),
        ("dataSource: gone.csv", b"", "`gone.csv`, which does not exist"),
        ("dataSource: d.csv", b"CITY\nK\xf6ln\n", "save it as \"CSV UTF-8\""),
        ("dataSource: d.csv", b"A,B\r\n\r\n1,2,3\r\n", "no column name at line 3"),
        ("dataSource: d.csv", b"A,B\n1,\"2\n3,4\n", "not closed at line 2"),
        ("dataSource: d.csv", b"A,A\n1,2\n", "two columns named `A`"),
        ("dataSource: d.csv", b"A,B\n", "has no scenario to run"),
    ] {
        let sandbox = project(&api, attrs, &[("a.void", "/a")]);
        sandbox.write("d.csv", data);
        let finished = run(&sandbox, &[]);
        assert_eq!(finished.code, 1);
        assert_has(&finished.stdout, "error[invalid-stitch]");
        assert_has(&finished.stdout, message);
    }
    assert_has(&Sandbox::new().check(&stitch("dataSource: gone.csv"), &[])[0], "error[invalid-stitch]");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn stop_on_failure_ends_the_file_and_bail_does_not() {
    let api = status_api();
    let sandbox = project(&api, "stopOnFailure: true", &[("b.void", "/b")]);
    let failing = get(&api.url("/a")) + &body("post_script", "voiden.assert(1, '==', 2)");
    sandbox.write("a.void", failing + &section("Rest", "GET", &api.url("/rest")));
    let finished = run(&sandbox, &[]);
    assert_eq!(
        (finished.code, finished.stderr.as_str()),
        (1, "warning: b.void is skipped, because of `stopOnFailure`\n")
    );
    run(&sandbox, &["--bail"]);
    assert_eq!(api.targets(), ["/a", "/rest", "/a"]);
}

#[test]
fn captures_pass_between_files_unless_isolated_and_never_outlast_the_stitch() {
    for (attrs, code) in [("", 0), ("isolateFiles: true", 1)] {
        let api = status_api();
        let sandbox = project(&api, attrs, &[("b.void", "/b{{process.id}}")]);
        sandbox.write("a.void", get(&api.url("/a")) + &captures(&[["id", "{{$res.status}}"]]));
        assert_eq!(run(&sandbox, &[]).code, code);
        assert_eq!(sandbox.cli(&["session", "status"]).stdout, "2 results · 0 variables\n");
    }
}

#[test]
fn the_blocks_environment_is_used_and_a_command_may_not_contradict_it() {
    let api = status_api();
    let sandbox = project(&api, "environment: prod", &[("a.void", "/{{WHERE}}")]);
    sandbox.write(".voiden/env-public.yaml", "dev: {variables: {WHERE: dev}}\nprod: {variables: {WHERE: prod}}\n");
    assert_eq!([&[][..], &["--environment", "prod"]].map(|flags| run(&sandbox, flags).code), [0, 0]);
    assert_has(run(&sandbox, &["--environment", "dev"]).stdout, "runs in `prod`, and the command names `dev`");
    assert_eq!(api.targets(), ["/prod", "/prod"]);
}

#[test]
fn parallel_files_are_in_flight_together() {
    let api = paired_api();
    let sandbox = project(&api, "parallel: true", &[("a.void", "/a"), ("b.void", "/b")]);
    assert_has(run(&sandbox, &["--timeout", "30s"]).stdout, "2 requests · 2 passed");
}

#[test]
fn a_lens_runs_it_and_failures_stand_on_the_block() {
    let api = status_api();
    let sandbox = project(&api, "", &[("a.void", "/a"), ("b.void", "/500")]);
    let mut editor = sandbox.editor();
    assert_eq!(editor.open("suite.void").len(), 0);
    let lens = editor.list("textDocument/codeLens", "suite.void").remove(0);
    let answer = editor.request("workspace/executeCommand", &lens["command"]);
    assert_eq!(
        (&answer["success"], &answer["results"][0]["summary"]),
        (&json!(false), &json!("1 of 2 requests passed"))
    );
    assert_has(text_at(&answer["responseUri"]), "✓ a.void › Call · 200 OK");
    let diagnostics = editor.diagnostics_when("suite.void", |all| !all.is_empty());
    assert_has(&diagnostics[0]["message"], "b.void › Call · 500 Internal Server Error");
    assert_has(json!(editor.lenses("suite.void")), "✗ Run section · 1 of 2 requests passed");
}

#[test]
fn an_agent_runs_it_within_its_root() {
    let api = status_api();
    let sandbox = project(&api, "", &[("a.void", "/{{API_TOKEN}}"), ("b.void", "/500")]);
    sandbox.write(".env", "API_TOKEN=hunter2-secret");
    let mut agent = sandbox.agent();
    let reply = agent.call("run_request", &json!({ "filePath": "suite.void" })).json();
    let result = &reply["results"][0]["result"];
    assert_eq!((&result["protocol"], &result["success"]), (&json!("stitch"), &json!(false)));
    assert_lacks(&reply, "hunter2");
    let id = result["reportEntries"][1]["message"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_has(agent.ok("read_result", &json!({ "runId": id })), "/500");

    std::fs::write(sandbox.home.join("d.csv"), "A\n1\n").unwrap();
    sandbox.write("suite.void", stitch("dataSource: ../home/d.csv"));
    assert_has(agent.call("run_request", &json!({ "filePath": "suite.void" })).json(), "is outside the root");
    assert_eq!(api.targets().len(), 2);
}

#[test]
fn an_agent_is_shown_100_failures_before_any_pass() {
    let api = status_api();
    let sandbox = project(&api, "dataSource: d.csv\nstopOnFailure: false", &[("a.void", "/"), ("b.void", "/500")]);
    sandbox.write("d.csv", "A\n".repeat(102));
    let reply = sandbox.agent().call("run_request", &json!({ "filePath": "suite.void" })).json();
    let entries = reply["results"][0]["result"]["reportEntries"].as_array().unwrap();
    let count = |passed: bool| entries.iter().filter(|entry| entry["passed"] == passed).count();
    assert_eq!((api.targets().len(), count(false)), (202, 100));
    assert_eq!(reply["results"][0]["result"]["omittedEntries"], 100 - count(true));
}
