//! Parallel files, retries, signals, and responses against their records.

use super::run::status_api;
use crate::support::void::*;
use crate::support::*;
use parking_lot::Mutex;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

/// Answers only once two requests are waiting, which a serial run never achieves.
pub(super) fn paired_api() -> Api {
    let pair = Barrier::new(2);
    Api::start(move |request| {
        pair.wait();
        Reply::echo(request)
    })
}

/// Answers all but `/hang`.
fn hanging_api() -> Api {
    Api::start(|request| {
        if request.target != "/hang" {
            return Reply::echo(request);
        }
        loop {
            std::thread::park();
        }
    })
}

#[test]
fn jobs_run_files_at_once_with_their_own_captures_and_unmixed_output() {
    let api = paired_api();
    let text = |name: &str| {
        section("First", "GET", &api.url(&format!("/{name}")))
            + &captures(&[["mine", "{{$res.body.target}}"]])
            + &section("Second", "GET", &api.url("/again{{process.mine}}"))
            + &assertions(&[["body.target", "equals", &format!("/again/{name}")]])
    };
    let sandbox = Sandbox::with(&[("a.void", &text("a")), ("b.void", &text("b"))]);
    let run = sandbox.cli(&["run", ".", "--jobs", "2", "--timeout", "30s"]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert_eq!(run.stdout.matches(".void\n  ✓ First").count(), 2);
    assert_eq!(run.stdout.matches(".void\n").count(), 2);
}

#[test]
fn a_result_is_printed_before_the_run_ends() {
    let api = hanging_api();
    let sandbox = Sandbox::with(&[("a.void", &(get(&api.url("/quick")) + &section("Slow", "GET", &api.url("/hang"))))]);
    let mut run = sandbox.command(&["run", "a.void", "--timeout", "30s"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(run.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    assert_eq!(run.try_wait().unwrap(), None);
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_has(line, "/quick  200 OK");
}

#[test]
fn a_signal_still_writes_the_reports() {
    for (signal, code, jobs) in [("-INT", 130, 1), ("-TERM", 143, 2)] {
        let api = hanging_api();
        let text = get(&api.url("/quick")) + &section("Slow", "GET", &api.url("/hang"));
        let sandbox = Sandbox::with(&[("a.void", &text), ("b.void", &text)]);
        let mut command =
            sandbox.command(&["run", ".", "-j", &jobs.to_string(), "--output-json", "r.json", "--junit", "r.xml"]);
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the slow requests", || (api.targets().len() == 2 * jobs).then_some(()));
        assert!(Command::new("bash").args(["-c", &format!("kill {signal} {}", run.id())]).status().unwrap().success());
        assert_eq!(run.wait().unwrap().code(), Some(code));
        assert_has(sandbox.read("r.json"), &format!("\"passed\": {jobs},"));
        assert_has(sandbox.read("r.json"), "\"stoppedBy\": \"interrupt\"");
        assert_has(sandbox.read("r.xml"), "message=\"The run was interrupted");
        assert_has(sandbox.cli(&["report"]).stdout, &format!("{jobs} passed"));
    }
}

#[test]
fn only_idempotent_requests_are_retried_unless_told() {
    for (method, path, flags, expected) in [
        ("GET", "/", &["--retry", "5"][..], (0, 3)),
        ("PUT", "/", &["--retry", "1"], (1, 2)),
        ("POST", "/", &["--retry", "5"], (1, 1)),
        ("POST", "/redirected", &["--retry", "5"], (1, 2)),
        ("POST", "/", &["--retry", "5", "--retry-any-method"], (0, 3)),
        ("GET", "/{{MISSING}}", &["--retry", "5"], (1, 0)),
    ] {
        let seen = AtomicUsize::new(0);
        let api = Api::start(move |request| match request.target.as_str() {
            "/redirected" => Reply::status(303).header("Location", "/"),
            _ => Reply::status(if seen.fetch_add(1, Ordering::Relaxed) < 2 { 503 } else { 200 }),
        });
        let sandbox = Sandbox::with(&[("a.void", &request(method, &api.url(path)))]);
        let run = sandbox.cli(&[&["run", "a.void", "--retry-delay", "1ms"], flags].concat());
        assert_eq!((run.code, api.targets().len()), expected, "{method} {path} {flags:?}");
        assert_eq!(run.stdout.contains("200 OK · ") && run.stdout.contains(" · 3 attempts in "), run.code == 0);
    }
}

#[test]
fn a_request_without_a_response_is_retried() {
    let api = Api::silent();
    let flags = ["--retry", "2", "--retry-delay", "0", "--timeout", "20ms"];
    assert_eq!(Sandbox::new().run(&get(&api.url("/")), &flags)[0]["retries"], 2);
}

#[test]
fn record_writes_what_passed_and_leaves_the_rest() {
    let api = status_api();
    let text = ["200", "500", "201"].map(|status| section(status, "GET", &api.url(&format!("/{status}")))).concat();
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    for _ in 0..2 {
        assert_eq!(sandbox.cli(&["run", "a.void", "--record"]).code, 1);
        let file = sandbox.read("a.void");
        assert_eq!(
            file.lines().filter(|it| it.starts_with("  status: ")).collect::<Vec<_>>(),
            ["  status: 200", "  status: 201"]
        );
    }
    let path = sandbox.root.join("a.void");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let run = sandbox.cli(&["run", "a.void", "--record", "--section", "200"]);
    assert_eq!(run.code, 1);
    assert_has(run.stdout, "error[record-failed]");
}

#[test]
fn compare_fails_on_a_new_status_or_shape_and_not_on_new_values() {
    let answer =
        Arc::new(Mutex::new((200, json!({ "id": 1, "name": "a", "items": [{ "n": 1, "gift": true }, { "n": 2 }] }))));
    let current = Arc::clone(&answer);
    let api = Api::start(move |_| {
        let (status, body) = current.lock().clone();
        Reply { status, ..Reply::json(body) }
    });
    let sandbox = Sandbox::with(&[("a.void", &section("Order", "GET", &api.url("/")))]);
    assert_has(sandbox.cli(&["run", "a.void", "--compare"]).stderr, "1 response had no record to compare with");
    sandbox.cli(&["run", "a.void", "--record"]);
    let compare = |status, body| {
        *answer.lock() = (status, body);
        sandbox.cli(&["run", "a.void", "--compare"])
    };
    assert_eq!(compare(200, json!({ "name": "b", "id": 2.5, "items": [{ "n": 9 }] })).code, 0);
    assert_eq!(compare(200, json!({ "name": "b", "id": 2, "items": [] })).code, 0);
    let drifted = compare(201, json!({ "id": "1", "title": "a", "items": [{ "n": null }] }));
    assert_eq!(drifted.code, 1);
    for line in [
        "error[response-drifted]",
        "~ status: 200 -> 201",
        "~ body.id: number -> string",
        "~ body.items[].n: number -> null",
        "- body.name: string",
        "+ body.title: string",
    ] {
        assert_has(&drifted.stdout, line);
    }
}

#[test]
fn a_retry_waits_as_long_as_the_server_asks() {
    for delay in ["1", "Sun, 06 Nov 1994 08:49:38 GMT"] {
        let first = std::sync::OnceLock::new();
        let api = Api::start(move |_| match first.get_or_init(std::time::Instant::now).elapsed().as_secs() {
            0 => Reply::status(429).header("Date", "Sun, 06 Nov 1994 08:49:37 GMT").header("Retry-After", delay),
            _ => Reply::status(200),
        });
        let result = &Sandbox::new().run(&get(&api.url("/")), &["--retry", "1", "--retry-delay", "0"])[0];
        assert_eq!([&result["status"], &result["retries"]], [200, 1]);
    }
}

#[test]
fn captures_in_quick_succession_reach_the_next_file_and_other_processes() {
    let api = hanging_api();
    let capturing =
        |name: &str| section(name, "GET", &api.url(&format!("/{name}"))) + &captures(&[[name, "{{$req.url}}"]]);
    let user = get(&api.url("/use?{{process.third}}")) + &section("Wait", "GET", &api.url("/hang"));
    let sandbox =
        Sandbox::with(&[("a.void", &["first", "second", "third"].map(capturing).concat()), ("b.void", &user)]);
    let mut run = sandbox.command(&["run", "."]).stdout(Stdio::null()).spawn().unwrap();
    let is_stored = || sandbox.cli(&["session", "vars"]).stdout.contains("/third");
    eventually("the last capture, while the run waits", || (is_stored() && api.targets().len() == 5).then_some(()));
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(api.targets()[3], format!("/use?{}", api.url("/third")));

    sandbox.cli(&["session", "clear"]);
    sandbox.cli(&["run", "a.void"]);
    assert!(is_stored());
}
