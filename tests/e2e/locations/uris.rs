use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::os::unix::fs::symlink;
use std::path::Path;

fn raw(path: &Path) -> String {
    format!("file://{}", path.display())
}

fn escaped(path: &Path) -> String {
    let escape = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.to_str().unwrap().bytes().map(escape).collect::<String>())
}

/// Opens `a.void` in `folder`, and checks that each kind of reply names files as `editor` does.
#[track_caller]
fn check_replies(sandbox: &Sandbox, mut editor: Editor, folder: &str) {
    let api = Api::echo();
    let [own, other] = ["a.void", "b.void"].map(|name| format!("{folder}/{name}"));
    sandbox.write(".env", format!("BASE={}", api.url("")));
    sandbox.write(&other, section("Other", "GET", "{{BASE}}/b"));
    sandbox.write(&own, section("Own", "GET", "{{BASE}}/a") + &separator("Linked") + &linked_file(&other));
    let [env_uri, own_uri, other_uri] = [".env", &own, &other].map(|name| editor.uri(name));
    assert_eq!(editor.open(&own), [] as [Value; 0]);

    let mut params = editor.cursor(&own, "{{BA$0SE}}");
    assert_eq!(editor.request("textDocument/definition", &params)[0]["uri"], env_uri);
    params["context"] = json!({ "includeDeclaration": true });
    let references = editor.request("textDocument/references", &params);
    assert_eq!(each(references.as_array().unwrap(), "uri"), [&env_uri, &own_uri, &other_uri]);
    params["newName"] = "HOST".into();
    let changes = editor.request("textDocument/rename", &params)["changes"].clone();
    assert_eq!(changes.as_object().unwrap().len(), 3);
    assert!([&env_uri, &own_uri, &other_uri].iter().all(|uri| changes[uri].is_array()), "{changes}");
    assert_eq!(each(&editor.list("textDocument/documentLink", &own), "target"), [&other_uri]);
    let symbols = editor.request("workspace/symbol", &json!({ "query": "Other" }));
    assert_eq!(symbols.as_array().unwrap().last().unwrap()["location"]["uri"], other_uri);

    let lens = editor.lenses(&own).remove(0);
    assert_eq!(lens["arguments"][0]["uri"], own_uri);
    assert_eq!(editor.request("workspace/executeCommand", &lens)["success"], true);
    editor.execute("voiden.recordResult", &own, &json!({ "sectionLabel": "Own" }));
    assert_has(editor.text(&own), "type: response");
    assert_eq!(editor.run(&other, "Other")["success"], true);
    assert_eq!(each(&editor.replace(&own, "{{BASE}}", "{{NOPE}}"), "code"), ["undefined-variable", "outdated-record"]);
    editor.close(&own);
}

#[test]
fn replies_keep_the_editors_spelling() {
    let spellings: [Spelling; 4] = [
        raw,
        escaped,
        |path| format!("file:{}", path.display()),
        |path| raw(path).replace("file://", "file://localhost").replace(' ', "%20"),
    ];
    for spelling in spellings {
        let mut sandbox = Sandbox::new();
        sandbox.root = sandbox.root.join("[shop] é");
        std::fs::create_dir(&sandbox.root).unwrap();
        let editor = Editor::start_on(&sandbox, &sandbox.root, spelling, &json!({}));
        check_replies(&sandbox, editor, "users/[id]/a|b^c {d} \"e\" #1 100%");
    }
}

#[test]
fn a_folder_that_the_editor_has_not_named_is_spelled_like_those_that_it_has() {
    let sandbox = Sandbox::with(&[("[a]/a.void", &linked_file("[b]/b.void")), ("[b]/b.void", &get("http://h"))]);
    for spelling in [raw, escaped] {
        let mut editor = Editor::start_on(&sandbox, &sandbox.root, spelling, &json!({}));
        editor.open("[a]/a.void");
        assert_eq!(each(&editor.list("textDocument/documentLink", "[a]/a.void"), "target"), [editor.uri("[b]/b.void")]);
    }
}

#[test]
fn replies_keep_the_editors_path_through_a_symbolic_link() {
    let sandbox = Sandbox::new();
    let link = sandbox.home.join("link");
    symlink(&sandbox.root, &link).unwrap();
    check_replies(&sandbox, Editor::start_on(&sandbox, &link, raw, &json!({})), "api");
}

#[test]
fn a_file_that_is_opened_by_another_path_than_its_folder_keeps_to_that_path() {
    for root in [json!(null), json!("file:///nowhere")] {
        let sandbox = Sandbox::with(&[(".voiden/keep", ""), (".env", "A=1"), ("api/a.void", &get("{{A}}"))]);
        let link = sandbox.home.join("link");
        symlink(&sandbox.root, &link).unwrap();
        let mut editor = Editor::start_on(&sandbox, &link, raw, &json!({ "rootUri": root }));
        editor.open("api/a.void");
        let found = editor.request("textDocument/definition", &editor.cursor("api/a.void", "{{$0A}}"));
        assert_eq!(found[0]["uri"], editor.uri(".env"));
    }
}

#[test]
fn a_buffer_that_is_no_file_may_have_any_name() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start_on(&sandbox, &sandbox.root, |_| "untitled:New [1]".to_owned(), &json!({}));
    editor.open("new");
    assert_eq!(each(&editor.replace("new", "", &get("{{NOPE}}")), "code"), ["undefined-variable"]);
}
