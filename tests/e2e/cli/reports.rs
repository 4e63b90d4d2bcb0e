//! The report files.

use crate::support::void::*;
use crate::support::*;
use serde_json::Value;

const MARKUP: &str = "<script>alert(\"&\")</script>]]>\u{1b}";

/// A pass, a failed assertion, and a section that cannot be sent.
fn mixed() -> (Api, Sandbox) {
    let api = Api::start(|request| match request.target.as_str() {
        "/formula" => Reply::of("text/plain", "=1+2"),
        _ => Reply::of("text/html", format!("{MARKUP} hunter2-secret")),
    });
    let text = section("Sum", "GET", &api.url("/formula"))
        + &assertions(&[["status", "equals", "200"], ["body", "exists", ""]])
        + &section(MARKUP, "GET", &api.url("/page"))
        + &auth("bearer", &[["token", "{{API_TOKEN}}"]])
        + &assertions(&[["body", "equals", "hunter2-secret"]])
        + &section("Sum", "GET", &api.url("/{{MISSING}}"));
    (api, Sandbox::with(&[("a.void", &text), (".env", "API_TOKEN=hunter2-secret")]))
}

fn exported(flag: &str) -> (Sandbox, String) {
    let (_api, sandbox) = mixed();
    let run = sandbox.cli(&["run", "a.void", flag, "new/folder/report"]);
    assert_eq!((run.code, run.stderr.as_str()), (1, "Wrote new/folder/report\n"));
    let report = sandbox.read("new/folder/report");
    assert_lacks(run.stdout + &report, "hunter2");
    (sandbox, report)
}

#[test]
fn the_json_file_is_laid_out_as_voiden_does() {
    let (_, report) = exported("--output-json");
    let parsed: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report, format!("{parsed:#}\n"));
    assert_eq!(parsed["requests"][1]["label"], MARKUP);
    assert_eq!(parsed["requests"][0]["reportEntries"][0]["actual"], 200);
}

#[test]
fn csv_has_voidens_columns_and_no_formula() {
    let (sandbox, report) = exported("--csv");
    let header = "File,Protocol,Method,URL,Success,Status,StatusText,DurationMs,SizeBytes,Error,RequestHeaders,\
        RequestBody,ResponseHeaders,ResponseBody,AssertionsPassed,AssertionsFailed,AssertionDetail";
    assert!(report.starts_with(&format!("{header}\n{},rest,GET,http://", sandbox.root.join("a.void").display())));
    assert_has(&report, "/formula,true,200,OK,");
    assert_has(
        &report,
        ",,\"content-type: text/plain\ncontent-length: 4\",'=1+2,2,0,\"PASS: status equals 200\nPASS: body exists\"\n",
    );
    assert_has(&report, "\"<script>alert(\"\"&\"\")");
    assert!(report.ends_with(",,,,,0,0,\n"), "{report}");
}

#[test]
fn junit_tells_failures_from_errors_and_holds_no_markup() {
    let (_, report) = exported("--junit");
    assert_has(&report, "<testsuite name=\"a.void\" tests=\"3\" failures=\"1\" errors=\"1\"");
    assert_has(&report, "<testcase name=\"Sum (2)\" classname=\"a.void\"");
    assert_has(&report, "<error type=\"undefined-variable\" message=\"`MISSING` has no value\">");
    ["<script", "]]>", "\u{1b}"].iter().for_each(|part| assert_lacks(&report, part));
}

#[test]
fn the_page_stands_alone_with_failures_first_and_holds_no_markup() {
    let (_, page) = exported("--html");
    let places =
        ["2 of 3 requests failed", "<h2>Failed", "&lt;script&gt;", "<h2>Passed", "=1+2"].map(|it| page.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{places:?}");
    assert_has(&page, "Authorization: Bearer {{API_TOKEN}}");
    ["<script", "src=", "href=", "url(", "\u{1b}"].iter().for_each(|part| assert_lacks(&page, part));
}

#[test]
fn a_folder_gets_a_file_named_after_the_time() {
    let (_api, sandbox) = mixed();
    sandbox.write("out/.keep", "");
    let said = sandbox.cli(&["run", "a.void", "--csv", "out"]).stderr;
    let name = said.trim().trim_start_matches("Wrote ");
    assert_eq!(name.replace(|c: char| c.is_ascii_digit(), "0"), "out/voiden-report-0000-00-00T00-00-00.csv");
    assert_has(sandbox.read(name), "File,Protocol");
}

#[test]
fn a_failed_export_fails_the_run_and_the_others_are_written() {
    let (_api, sandbox) = mixed();
    for command in [&["run", "a.void", "--section", "0"][..], &["report", "generate"]] {
        let run = sandbox.cli(&[command, &["--csv", "a.void/r.csv", "--html", "r.html"]].concat());
        assert_eq!(run.code, 2);
        assert_has(&run.stderr, "`a.void/r.csv` cannot be written");
        assert_has(&run.stderr, "Wrote r.html");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_one_failed_result() {
    let (_api, sandbox) = mixed();
    sandbox.write("b.void", b"\xff\xfe");
    let report = sandbox.cli(&["run", "b.void", "a.void", "--json"]).json();
    assert_eq!((&report["requests"][0]["protocol"], &report["summary"]["total"]), (&"unknown".into(), &4.into()));
    assert_has(sandbox.cli(&["report"]).stdout, "b.void\n  ✗ `b.void` is not UTF-8 text");
}
