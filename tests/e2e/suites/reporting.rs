//! What the terminal, the reports and `check` say of a suite.

use super::*;

#[test]
fn a_failure_shows_the_start_of_the_response_and_each_thing_once() {
    let api = shop();
    let twice = headers(&[["A", "{{GONE}}"], ["B", "{{GONE}}"]]);
    let text = step(&api, "/make") + &assertions(&[["body.id", "equals", "7"]]) + &step(&api, "/twice") + &twice;
    let output = Sandbox::with(&[("a.void", &text)]).cli(&["run", "a.void"]).stdout;
    for part in [
        &api.url("/make"),
        "`body.id`: expected `equals 7`, got \"id-make\"",
        "< {\"id\":\"id-make\"}",
        "`GONE` has no value",
    ] {
        assert_eq!(output.matches(part).count(), 1, "{part} in\n{output}");
    }
}

#[test]
fn reports_name_the_environment_and_the_skips() {
    let api = shop();
    let text = step(&api, "/fail") + &capturing("id") + &step(&api, "/use/{{process.id}}");
    let sandbox = Sandbox::with(&[("a.void", &text), (".voiden/env-public.yaml", "stage:\n")]);
    let run = sandbox.cli(&[
        "run",
        "a.void",
        "--output-json",
        "r.json",
        "--junit",
        "r.xml",
        "--html",
        "r.html",
        "--csv",
        "r.csv",
    ]);
    assert_has(run.stdout, " · environment stage");
    for (name, parts) in [
        ("r.json", ["\"environment\": \"stage\"", "\"skipped\": 1"]),
        ("r.xml", ["<property name=\"environment\" value=\"stage\"/>", "<skipped message=\"`process.id` has no value"]),
        ("r.html", ["environment stage", "<h2>Skipped</h2>"]),
        ("r.csv", ["skipped: `process.id` has no value", "401"]),
    ] {
        for part in parts {
            assert_has(sandbox.read(name), part);
        }
    }
    assert_has(sandbox.read("r.xml"), r#"tests="2" failures="1" errors="0""#);
    assert_has(sandbox.cli(&["report"]).stdout, "1 failed · 1 skipped");
}

#[test]
fn check_lists_what_the_app_would_not_run_and_can_fail_on_warnings() {
    let rows = [
        ["body.a.0.b", "equals", "1"],
        ["body.a[*]", "exists", ""],
        ["body.a | count", "gt", "1"],
        ["status", "one-of", "200"],
    ];
    let text = get("http://a.test")
        + &options(&[["follow_redirects", "false"], ["retry", "3"]])
        + &assertions(&rows)
        + &captures(&[["a", "{{$res.body.a[0]}}"], ["b", "{{$res.sha256}}"]]);
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.check(&text, &[]), [""; 0]);
    let listed = sandbox.check(&text, &["--portable"]);
    let expected = ["the option `retry`", "JSONPath", "steps after `|`", "the operator `one-of`", "`$res.sha256`"];
    assert_eq!(listed.len(), expected.len(), "{listed:#?}");
    for (line, what) in listed.iter().zip(expected) {
        assert!(line.starts_with("warning[not-portable]") && line.contains(what), "{line}");
    }
    let code = |flags: &[&str]| sandbox.cli(&[&["check"], flags].concat()).code;
    assert_eq!(
        [code(&["--portable"]), code(&["--deny-warnings"]), code(&["--portable", "--deny-warnings"])],
        [0, 0, 1]
    );
}
