use crate::support::void::*;
use crate::support::*;
use serde_json::json;
use voiden_ls_format::Code;

#[test]
fn a_problem_is_shown_with_its_line_and_only_an_error_fails() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("a.void", &section("A", "GET", &api.url("/é{{NONE}}")))]);
    let warned = sandbox.cli(&["check"]);
    assert_eq!(warned.code, 0);
    assert_has(&warned.stdout, "warning[undefined-variable]: `NONE` has no value\n  --> a.void:19:");
    assert_has(&warned.stdout, " ^^^^^^^^\n");
    assert_has(&warned.stdout, "1 file checked: 0 errors, 1 warning");

    sandbox.write("b.void", linked_file("/gone.void"));
    let failed = sandbox.cli(&["check", "b.void", "--json"]);
    let mut report = failed.json();
    assert_has(report["diagnostics"][0]["message"].take(), "`/gone.void` does not exist");
    let diagnostic = json!({ "file": "b.void", "line": 4, "column": 24, "severity": "error", "code": "broken-link", "message": null });
    assert_eq!((failed.code, report), (1, json!({ "files": 1, "diagnostics": [diagnostic] })));
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.cli(&["check", "gone.void"]).code, 2);
    sandbox.write("a.void", b"\xff\xfea\0");
    assert_has(sandbox.cli(&["check"]).stdout, "`a.void` is not UTF-8 text; save it as UTF-8");
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let rows = include_str!("../../../docs/diagnostics.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    assert_eq!(rows.collect::<Vec<_>>(), Code::ALL.iter().map(|code| code.name()).collect::<Vec<_>>());
}

#[test]
fn a_file_that_holds_only_the_short_form_is_warned_of() {
    let found = Sandbox::new().check("# Orders\n\nGET {{BASE_URL}}/orders\n?? status equals 200\n", &[]);
    assert_has(found.concat(), "warning[ignored-content]: this request is plain text, so it is not run");
}
