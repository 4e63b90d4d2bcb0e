//! From an empty file, a pasted curl or a typed request line to a response.

use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn an_empty_file_gets_a_request() {
    let api = Api::echo();
    let mut opened = open("\u{feff}\r\n", &[]);
    assert_eq!(each(&opened.editor.lenses(FILE), "title"), ["New request"]);
    let refusal = opened.editor.execute("voiden.newRequest", FILE, &json!({ "text": "curl --proxy x http://h" }));
    assert_has(&refusal["error"], "--proxy");

    for text in [api.url("/a"), format!("DELETE {}", api.url("/b")), format!("curl {}", api.url("/c"))] {
        assert_eq!(opened.editor.execute("voiden.newRequest", FILE, &json!({ "text": text }))["success"], true);
    }
    assert_eq!(api.targets(), ["/a", "/b", "/c"]);
    assert_eq!(opened.diagnostics(), [""; 0]);
}

#[test]
fn what_is_pasted_below_a_request_runs_in_its_place() {
    let api = Api::echo();
    for pasted in [format!("curl \\\n  {}", api.url("/pasted")), format!("GET {}", api.url("/pasted"))] {
        let text = section("Order", "POST", &api.url("/order")) + &pasted + "\n";
        let mut opened = open(&text, &[]);
        assert!(each(&opened.editor.lenses(FILE), "title").contains(&"▶ Run as a new section"));
        let answer = opened.editor.execute("voiden.runSection", FILE, &json!({ "line": text.lines().count() - 1 }));
        assert_eq!(answer["results"][0]["label"], "GET /pasted");
        assert_lacks(opened.editor.text(FILE), &format!("\n{pasted}"));
    }
    assert_eq!(api.targets(), ["/pasted", "/pasted"]);
}

#[test]
fn a_new_environment_is_selected_and_replaces_none() {
    let api = Api::echo();
    let mut opened = open(&section("A", "GET", "{{BASE_URL}}/a"), &[]);
    let new = json!({ "environment": "dev", "text": api.url("/") });
    assert_has(text_at(&opened.editor.execute("voiden.newEnvironment", FILE, &new)["uri"]), "dev:");
    assert_eq!(opened.editor.run(FILE, "A")["success"], true);
    assert_eq!(api.targets(), ["/a"]);
    assert_has(&opened.editor.execute("voiden.newEnvironment", FILE, &new)["error"], "already");
}

#[test]
fn files_are_listed_as_a_folder_run_takes_them() {
    let request = section("A", "GET", "http://h");
    let files = ["10-c.void", "2-b.void", "ignored/d.void"].map(|name| (name, request.as_str()));
    let sandbox = Sandbox::with(&files);
    sandbox.write(".gitignore", "ignored\n");
    sandbox.write(".git/HEAD", "");
    let mut editor = sandbox.editor();
    let listed = editor.execute("voiden.listFiles", "", &json!({}));
    assert_eq!(listed["files"], json!([editor.uri("2-b.void"), editor.uri("10-c.void")]));
}
