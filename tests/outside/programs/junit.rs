//! The JUnit report, as Python's `junitparser` reads it.

use crate::shell;
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

const READER: &str = r#"
import json
from junitparser import JUnitXml

report = JUnitXml.fromfile("junit.xml")
cases = [[suite.name, case.name, [type(it).__name__ for it in case.result]] for suite in report for case in suite]
written = [report.tests, report.failures, report.errors]
report.update_statistics()
counted = [report.tests, report.failures, report.errors]
texts = [it.text for suite in report for case in suite for it in case.result]
print(json.dumps({"cases": cases, "written": written, "counted": counted, "texts": texts}))
"#;

#[test]
fn junitparser_reads_the_cases_and_agrees_with_the_totals() {
    let label = "<b a=\"1\">Tea & ü</b> ]]>";
    let api = Api::start(|_| Reply::of("text/plain", "</failure>\u{0}\u{1b}\u{ffff}"));
    let checked = section("Fine", "GET", &api.url("/"))
        + &section(label, "GET", &api.url("/"))
        + &assertions(&[["body", "equals", "tea"]]);
    let unsent = section("Unsent", "GET", &api.url("/{{MISSING}}"));
    let sandbox = Sandbox::with(&[("a.void", &checked), ("b & c.void", &unsent), ("read.py", READER)]);
    assert_eq!(sandbox.cli(&["run", ".", "--junit", "junit.xml"]).code, 1);

    let read: Value = serde_json::from_str(&shell(&sandbox, "python3 read.py")).unwrap();
    let cases = json!([["a.void", "Fine", []], ["a.void", label, ["Failure"]], ["b & c.void", "Unsent", ["Error"]]]);
    assert_eq!([&read["cases"], &read["written"], &read["counted"]], [&cases, &json!([3, 1, 1]), &json!([3, 1, 1])]);
    assert_has(&read["texts"][0], "expected `equals tea`, got \\\"</failure>");
}
