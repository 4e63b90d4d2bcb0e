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

    for text in
        [api.url("/a").replace("http://", ""), format!("DELETE {}", api.url("/b")), format!("curl {}", api.url("/c"))]
    {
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

/// What is sent when the request on `line` is run, each as its method, its target and its body.
fn sent_from(text: &str, line: usize) -> Vec<String> {
    let api = Api::echo();
    let mut opened = open(&text.replace("URL", &api.url("")), &[]);
    let answer = opened.editor.execute("voiden.runSection", FILE, &json!({ "line": line }));
    assert_eq!(answer["success"], true, "{answer}");
    api.received().iter().map(|it| format!("{} {} {}", it.method, it.target, it.text().replace('\r', ""))).collect()
}

#[test]
fn a_command_runs_without_its_neighbours() {
    let text = "curl URL/a\n\ncurl -X DELETE \\\n  URL/b\ncurl URL/c\n";
    for (line, sent) in [(0, "GET /a "), (1, "GET /a "), (2, "DELETE /b "), (3, "DELETE /b "), (4, "GET /c ")] {
        assert_eq!(sent_from(text, line), [sent]);
    }
}

#[test]
fn a_typed_request_takes_its_body_and_no_prose() {
    for (text, sent) in [
        ("get URL/a\nGET URL/b", "GET /a "),
        ("  GET URL/a\n  X-One: 1\nIt lists them.", "GET /a "),
        ("GET URL/a\n\n{\"example\": 1}", "GET /a "),
        ("POST URL/a\n\nIt makes one.", "POST /a "),
        ("POST URL/a\n\n{\"a\":1,}\n\nProse.", "POST /a {\"a\":1,}"),
        ("POST URL/a\n\n{\"a\": {}\n\n}\n\nProse.", "POST /a {\"a\": {}\n\n}"),
        ("PUT URL/a\n\n```json\n[1]\n```\n\nProse.", "PUT /a [1]"),
        ("POST URL/a\nContent-Type: application/x-www-form-urlencoded\n\na=1&b=2\n\n# Next", "POST /a a=1&b=2"),
    ] {
        for line_end in ["\n", "\r\n"] {
            assert_eq!(sent_from(&text.replace('\n', line_end), 0), [sent], "{text}");
        }
    }
}

#[test]
fn a_request_line_with_a_comment_does_not_send_the_section_above() {
    let api = Api::echo();
    let text = section("Order", "POST", &api.url("/order")) + &format!("GET {} # again\n", api.url("/a"));
    let answer =
        open(&text, &[]).editor.execute("voiden.runSection", FILE, &json!({ "line": text.lines().count() - 1 }));
    assert_has(&answer["error"], "a line of its own");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_new_environment_is_selected_and_replaces_none() {
    let api = Api::echo();
    let mut opened = open(&section("A", "GET", "{{BASE_URL}}/a"), &[]);
    let new = json!({ "environment": "dev", "text": api.url("/") });
    let with_password = json!({ "environment": "dev", "text": "http://me:pw123456@127.0.0.1" });
    assert_has(&opened.editor.execute("voiden.newEnvironment", FILE, &with_password)["error"], "`auth` block");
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
