//! Bodies and scripts inside YAML behave as their own languages.

use crate::support::void::*;
use crate::support::*;
use serde_json::json;

fn posting(blocks: &str) -> String {
    section("A", "POST", "http://h") + blocks
}

#[test]
fn a_syntax_error_is_marked_on_its_own_line() {
    for (kind, text, code, marked) in [
        ("json_body", "{\n  \"a\": {{N}}\n  \"b\": 2\n}", "invalid-json", "{{N}}"),
        ("json_body", "{\n  // é🍵\n  \"a\": nope\n}", "invalid-json", "nope"),
        ("post_script", "const a = await 1;\nconst b = ;\nreturn;", "invalid-script", "const b = ;"),
        ("post_script", "f();\nconst r = /(/;\nf();", "invalid-script", "const r = /(/;"),
        ("post_script", "if (1) {\n  f();", "invalid-script", "f();"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let mut opened = open(&posting(&body(kind, text)).replace('\n', line_end), &[(".env", "N=1")]);
            let problems = opened.diagnostics();
            assert_eq!(each(&problems, "code"), [code]);
            assert_eq!(opened.editor.marked(FILE, &problems[0]["range"]).trim(), marked);
        }
    }
}

#[test]
fn a_script_is_checked_without_being_run_and_only_as_its_own_language() {
    for (language, source) in [("javascript", "while (true) {}\nreturn await 1;"), ("python", "if True: pass")] {
        assert_eq!(open(&posting(&post_script(language, source)), &[]).diagnostics(), [""; 0]);
    }
}

#[test]
fn formatting_keeps_variables_comments_and_digits() {
    let text = "{\"id\":9007199254740993, // big\n\"n\":{{N}},\"p\":[1.10]}";
    let formatted = "{\n  \"id\": 9007199254740993, // big\n  \"n\": {{N}},\n  \"p\": [\n    1.10\n  ]\n}";
    let broken = section("B", "POST", "http://h") + &body("json_body", "{\n\"a\" 1}");
    let mut opened = open(&(posting(&body("json_body", text)) + &broken), &[(".env", "N=1")]);
    let uri = opened.editor.uri(FILE);
    let params = json!({ "textDocument": { "uri": uri }, "options": { "tabSize": 2, "insertSpaces": true } });
    let edits = opened.editor.request("textDocument/formatting", &params);
    opened.editor.apply(&uri, edits.as_array().unwrap());
    assert_eq!(opened.editor.text(FILE), posting(&body("json_body", formatted)) + &broken);
    assert_eq!(opened.editor.request("textDocument/formatting", &params), json!([]));
}

#[test]
fn one_fix_indents_a_pasted_body() {
    let right = posting(&body("json_body", "{\n  \"a\": [\n    1\n  ]\n}"));
    for first_margin in ["", "    "] {
        let pasted = format!("type: json_body\nattrs:\n  body: |-\n{first_margin}{{\n  \"a\": [\n    1\n  ]\n}}");
        let mut opened = open(&posting(&block(&pasted)), &[]);
        let (text, problems) = (opened.editor.text(FILE), opened.diagnostics());
        let (before, after) = text.split_at(opened.editor.range_in(&text, &problems[0]["range"]).start);
        opened.act(&format!("{before}$0{after}"), "Indent the pasted lines");
        assert_eq!(opened.editor.text(FILE), right);
    }
}

#[test]
fn the_fix_keeps_what_indentation_means() {
    for (kind, text) in [
        ("yml_body", "name: x\nrole: admin"),
        ("yml_body", "name: x\nroles:\n    - admin"),
        ("post_script", "const o = {\n  uid: 1,\n  b: 2\n}"),
    ] {
        let pasted = format!("type: {kind}\nattrs:\n  body: |-\n    {text}");
        let mut opened = open(&posting(&block(&pasted)), &[]);
        let (now, problems) = (opened.editor.text(FILE), opened.diagnostics());
        let (before, after) = now.split_at(opened.editor.range_in(&now, &problems[0]["range"]).start);
        opened.act(&format!("{before}$0{after}"), "Indent the pasted lines");
        assert_eq!(opened.editor.text(FILE), posting(&body(kind, text)));
    }
}

#[test]
fn an_action_comments_a_line_and_takes_that_back() {
    let text = posting(&body("json_body", "{\n  \"a\": 1\n}"));
    let mut opened = open(&text, &[]);
    opened.act("\"$0a\"", "Comment out with //");
    assert_eq!(opened.editor.text(FILE), text.replace("\"a\"", "// \"a\""));
    opened.act("\"$0a\"", "Uncomment");
    assert_eq!(opened.editor.text(FILE), text);

    let mut python = open(&posting(&post_script("python", "pass")), &[]);
    assert!(!each(&python.editor.actions(FILE, "pa$0ss"), "title").contains(&"Comment out with //"));
}
