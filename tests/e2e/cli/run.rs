//! What `run` chooses, prints and exits with.

use crate::support::void::*;
use crate::support::*;
use serde_json::json;

/// Answers `/404` with 404, and so on; anything else with what it was sent.
pub(super) fn status_api() -> Api {
    Api::start(|request| Reply { status: request.target[1..].parse().unwrap_or(200), ..Reply::echo(request) })
}

/// Each file asks for its own name.
fn files(api: &Api, names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    names.iter().for_each(|name| sandbox.write(&format!("{name}.void"), get(&api.url(&format!("/{name}")))));
    sandbox
}

#[track_caller]
fn sent_by(api: &Api, sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let earlier = api.targets().len();
    let run = sandbox.cli(&[&["run"], arguments].concat());
    assert_eq!(run.code, 0, "{run:#?}");
    api.targets().split_off(earlier)
}

#[track_caller]
pub(super) fn assert_refused(sandbox: &Sandbox, arguments: &[&str], message: &str) {
    let run = sandbox.cli(arguments);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{run:#?}");
    assert_has(run.stderr, message);
}

#[test]
fn a_failed_assertion_fails_the_run_with_or_without_the_flag() {
    let api = status_api();
    let text = section("Order", "GET", &api.url("/a")) + &assertions(&[["body.method", "equals", "PUT"]]);
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    for flags in [&[][..], &["--fail-on-error"]] {
        let run = sandbox.cli(&[&["run", "a.void"], flags].concat());
        assert_eq!(run.code, 1);
        assert_has(&run.stdout, &format!("a.void\n  ✗ Order  GET {}  200 OK", api.url("/a")));
        assert_has(&run.stdout, "expected `equals PUT`, got \"GET\"\n  --> a.void:");
        assert_has(&run.stdout, "\"body.method\", \"equals\", \"PUT\"]\n");
        assert_has(&run.stdout, "1 request · 0 passed · 1 failed");
    }
}

#[test]
fn a_404_fails_unless_it_is_asserted_and_a_section_without_a_request_is_skipped() {
    let api = status_api();
    let shared = separator("Shared") + &headers(&[["A", "b"]]);
    let sandbox = Sandbox::with(&[("a.void", &(shared + &section("Gone", "GET", &api.url("/404"))))]);
    let failed = sandbox.cli(&["run", "a.void"]);
    assert_eq!(failed.code, 1);
    assert_has(&failed.stdout, "      > User-Agent: ");
    assert_has(&failed.stdout, "the status is outside 200-399, and no assertion tests it");
    sandbox.write("a.void", sandbox.read("a.void") + &assertions(&[["status", "equals", "404"]]));
    let passed = sandbox.cli(&["run", "a.void"]);
    assert_eq!(passed.code, 0);
    assert_has(passed.stdout, "1 request · 1 passed · 0 failed");
}

#[test]
fn what_cannot_start_exits_2_and_sends_nothing() {
    let api = status_api();
    let sandbox = files(&api, &["a"]);
    sandbox.write("notes.md", "");
    sandbox.write("prose.void", "# Notes");
    sandbox.write("bad.env", "A=1\nB\n");
    sandbox.write(".voiden/env-public.yaml", "dev: {variables: {A: a}}\nprod: {variables: {A: b}}\n");
    for (arguments, message) in [
        (&["a.void", "--nonsense"][..], "unexpected argument"),
        (&[], "<PATHS>"),
        (&["a.void", "typo.void"], "`typo.void` does not exist"),
        (&["a.void", "b*.void"], "no `.void` file matches `b*.void`"),
        (&["notes.md"], "`notes.md` is not a `.void` file"),
        (&["prose.void"], "these files hold no request"),
        (&["a.void", "--profile"], "environments are never mixed"),
        (&["a.void", "--profile", "team"], "there is no profile `team`"),
        (&["a.void", "--environment", "qa"], "there is no environment `qa`"),
        (&["a.void", "--env", "gone.env"], "`gone.env` does not exist"),
        (&["a.void", "-e", "bad.env"], "`bad.env:2` is not a `NAME=value` line"),
        (&["a.void", "--env-var", "A"], "is not `NAME=VALUE`"),
        (&["a.void", "--shard", "3/2"], "such as `2/3`"),
        (&["a.void", "--jobs", "0"], "--jobs"),
        (&["a.void", "--retry-any-method"], "--retry <N>"),
        (&["--junit", "a.void", "a.void"], "would replace that"),
        (&["a.void", "--csv", "r", "--junit", "r"], "two reports"),
        (&["a.void", "--dry-run", "--record"], "cannot be used with"),
    ] {
        assert_refused(&sandbox, &[&["run"], arguments].concat(), message);
    }
    sandbox.write(".voiden/env-public.yaml", "dev: [");
    assert_refused(&sandbox, &["run", "a.void"], "is not valid YAML");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_missing_plugin_exits_2_after_the_rest_has_run() {
    let api = status_api();
    let stamped = block("type: soap-call\nattrs: { pluginId: acme-soap, pluginVersion: 1.0.0 }");
    let sandbox = Sandbox::with(&[("a.void", &(stamped + &section("Fine", "GET", &api.url("/a"))))]);
    let run = sandbox.cli(&["run", "a.void"]);
    assert_eq!((run.code, api.targets()), (2, vec!["/a".to_owned()]));
    assert_has(run.stdout, "error[plugin-not-installed]");
    assert_has(run.stderr, "1 section could not start for want of a plugin");
}

#[test]
fn patterns_are_real_globs_and_ignored_folders_are_left_out() {
    let api = status_api();
    let sandbox = files(&api, &["api/users", "api/orders", "api/v2/users", "api/node_modules/x", "api/out/y", "top"]);
    sandbox.write(".gitignore", "out/\n");
    sandbox.write("api/README.md", "");
    assert_eq!(sent_by(&api, &sandbox, &["api"]), ["/api/orders", "/api/users", "/api/v2/users"]);
    assert_eq!(sent_by(&api, &sandbox, &["./api/**/user*.void"]), ["/api/users", "/api/v2/users"]);
    assert_eq!(sent_by(&api, &sandbox, &["*.void", "api/{orders,x}.void", "top.void"]), ["/top", "/api/orders"]);
    assert_eq!(sent_by(&api, &sandbox, &[&format!("{}/api/v?", sandbox.root.display())]), ["/api/v2/users"]);
    assert_has(sandbox.cli(&["run", "api/README.md", "top.void"]).stderr, "`api/README.md` is not a `.void` file, so");
}

#[test]
fn variables_are_layered_and_the_root_is_found_from_a_subfolder() {
    let api = status_api();
    let sandbox = Sandbox::with(&[
        ("api/a.void", &get(&api.url("/{{A}}/{{B}}/{{C}}/{{D}}"))),
        (".voiden/env-team-public.yaml", "eu: {variables: {B: eu, C: eu, D: eu}}\nus: {variables: {B: us}}\n"),
        ("api/ci.env", "C=file\nD=file\n"),
    ]);
    let flags = ["--profile", "team", "--environment", "eu", "--env", "ci.env", "--env-var", "D=flag"];
    let mut command = sandbox.command(&[&["run", "a.void"], &flags[..]].concat());
    let run = Finished::of(command.current_dir(sandbox.root.join("api")).envs([("A", "os"), ("B", "os")]));
    assert_eq!((run.code, api.last().target.as_str()), (0, "/os/eu/file/flag"));
}

#[test]
fn bail_sends_nothing_after_the_first_failure() {
    for flag in ["--bail", "--stop-on-failure"] {
        let api = status_api();
        let sandbox = files(&api, &["b"]);
        sandbox
            .write("a.void", ["1st", "500", "3rd"].map(|it| section(it, "GET", &api.url(&format!("/{it}")))).concat());
        let run = sandbox.cli(&["run", ".", flag]);
        assert_eq!(run.code, 1);
        assert_eq!(api.targets(), ["/1st", "/500"]);
        assert_has(run.stdout, "The run stopped at the first failure.");
    }
}

#[test]
fn with_json_standard_output_holds_only_json() {
    let api = status_api();
    let sandbox = Sandbox::with(&[("a.void", &section("Down", "GET", &api.url("/500")))]);
    let run = sandbox.cli(&["run", "a.void", "--json", "--bail", "--verbose", "--show-res", "--csv", "r.csv"]);
    let report = run.json();
    assert_eq!((run.code, run.stderr.as_str()), (1, "Wrote r.csv\n"));
    assert_eq!((&report["schemaVersion"], &report["summary"]["stoppedBy"]), (&json!("1"), &json!("bail")));
    assert_has(&report["summary"], r#"{"total":1,"passed":0,"failed":1,"totalDurationMs":"#);
    assert_has(&report["summary"]["activePlugins"], "voiden-rest-api");
    let start = json!({ "file": sandbox.root.join("a.void"), "label": "Down", "protocol": "rest", "method": "GET" });
    assert_has(&report["requests"][0], start.to_string().trim_end_matches('}'));
}

#[test]
fn details_are_printed_on_demand_and_secrets_only_when_asked_for() {
    let api = status_api();
    let text = request("POST", &api.url("/a"))
        + &headers(&[["X-Key", "{{API_TOKEN}}"]])
        + &assertions(&[["status", "equals", "200"]])
        + &body("post_script", "voiden.log('hello')");
    let sandbox = Sandbox::with(&[("a.void", &text), (".env", "API_TOKEN=hunter2-secret")]);
    let printed = |flags: &[&str]| sandbox.cli(&[&["run", "a.void"], flags].concat()).stdout;
    assert_eq!(printed(&[]).lines().count(), 4);
    assert_has(printed(&["--show-req"]), "      X-Key: {{API_TOKEN}}\n");
    assert_has(printed(&["--show-res"]), "      200 OK\n      content-type: application/json\n");
    assert_lacks(printed(&["--show-req", "--show-res"]), "hunter2");
    assert_has(printed(&["--show-req", "--show-secrets"]), "X-Key: hunter2-secret\n");
    assert_has(printed(&["--verbose"]), "      ✓ status equals 200\n      log: hello\n");
}

#[test]
fn no_escape_sequence_from_a_file_or_a_server_reaches_the_terminal() {
    let api = Api::start(|_| Reply::of("text/plain", "\u{1b}]0;title\u{7}\u{9b}2J"));
    let text = section("\u{1b}]0;label", "GET", &api.url("/")) + &assertions(&[["body", "equals", "x"]]);
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    for arguments in [&["run", "a.void", "--show-res"][..], &["report", "--show-res"]] {
        let coloured = Finished::of(sandbox.command(arguments).env("CLICOLOR_FORCE", "1")).stdout;
        assert_has(&coloured, "\u{1b}[1m");
        ["\u{1b}]", "\u{7}", "\u{9b}"].iter().for_each(|sequence| assert_lacks(&coloured, sequence));
    }
    let plain = Finished::of(sandbox.command(&["run", "a.void"]).envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert_lacks(plain.stdout, "\u{1b}");
}

#[test]
fn sections_are_chosen_by_label_uid_or_index() {
    let api = status_api();
    let text =
        |labels: &[&str]| labels.iter().map(|it| section(it, "GET", &api.url(&format!("/{it}")))).collect::<String>();
    let sandbox = Sandbox::with(&[("a.void", &text(&["x", "y", "z"])), ("b.void", &text(&["y", "twin", "twin"]))]);
    sandbox.write("c.void", get(&api.url("/unlabelled")));
    assert_eq!(sent_by(&api, &sandbox, &["a.void", "--section", "r-z", "--section", "x"]), ["/x", "/z"]);
    assert_eq!(sent_by(&api, &sandbox, &["b.void", "--section", "2"]), ["/twin"]);
    assert_eq!(sent_by(&api, &sandbox, &[".", "--section", "y"]), ["/y", "/y"]);
    assert_refused(&sandbox, &["run", "a.void", "--section", "w"], "the sections are:\n  0: \"x\"");
    assert_refused(
        &sandbox,
        &["run", ".", "--section", "x", "--section", "w"],
        "no section has the label or request uid `w`",
    );
    assert_refused(&sandbox, &["run", ".", "--section", "twin"], "several sections fit");
    assert_eq!(api.targets().len(), 5);
}

#[test]
fn shards_cover_each_file_once_whatever_the_order_of_the_arguments() {
    let api = status_api();
    let sandbox = files(&api, &["a", "b", "c"]);
    assert_eq!(sent_by(&api, &sandbox, &[".", "--shard", "1/2"]), ["/a", "/c"]);
    assert_eq!(sent_by(&api, &sandbox, &["b.void", "c.void", "a.void", "--shard", "2/2"]), ["/b"]);
    assert_eq!(sent_by(&api, &sandbox, &[".", "--shard", "4/4", "--junit", "empty.xml"]), [""; 0]);
    assert_has(sandbox.read("empty.xml"), "tests=\"0\"");
}

#[test]
fn a_dry_run_prints_requests_and_sends_and_stores_nothing() {
    let api = status_api();
    let text = section("Create", "POST", &api.url("/orders"))
        + &body("json_body", "{\"item\": 1}")
        + &captures(&[["id", "{{$res.body.id}}"]])
        + &section("Read", "GET", &api.url("/orders/{{process.id}}"));
    let sandbox = Sandbox::with(&[("a.void", &text), ("b.void", &get(&api.url("/{{MISSING}}")))]);
    let run = sandbox.cli(&["run", "a.void", "--dry-run"]);
    assert_eq!(run.code, 0, "{run:#?}");
    ["{\"item\": 1}", "/orders/captured-id  not sent", "nothing was sent"]
        .iter()
        .for_each(|it| assert_has(&run.stdout, it));
    assert_eq!(sandbox.cli(&["run", "b.void", "--dry-run"]).code, 1);
    assert_eq!((api.targets().len(), sandbox.state().exists()), (0, false));
}

#[test]
fn the_timeout_ends_a_request() {
    let api = Api::silent();
    let run = files(&api, &["a"]).cli(&["run", "a.void", "--timeout", "50ms"]);
    assert_eq!(run.code, 1);
    assert_has(run.stdout, "timed out");
}

#[test]
fn a_seed_repeats_fake_values_and_parallel_files_get_different_ones() {
    let api = status_api();
    let text = get(&api.url("/{{$faker.string.uuid()}}"));
    let sandbox = Sandbox::with(&[("a.void", &text), ("b.void", &text)]);
    let [first, second] = [(); 2].map(|()| {
        let mut sent = sent_by(&api, &sandbox, &[".", "--seed", "7", "--jobs", "2"]);
        sent.sort();
        sent
    });
    assert_eq!(first, second);
    assert_ne!(first[0], first[1]);
}
