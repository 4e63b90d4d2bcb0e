//! `check` over all that we generate or document.

use super::*;
use std::fs;
use std::path::{Path, PathBuf};

#[track_caller]
fn assert_survives(sandbox: &Sandbox) {
    let report = sandbox.cli(&["check", ".", "--json"]).json();
    assert!(report["files"].as_u64() > Some(0));
    let diagnostics = report["diagnostics"].as_array().expect("a list");
    let is_damage =
        |it: &&Value| it["code"] == DAMAGE || it["code"] == "unquoted-cell" || it["code"] == "invalid-block";
    let found: Vec<String> = diagnostics
        .iter()
        .filter(is_damage)
        .map(|it| format!("{it}\n{}", sandbox.read(it["file"].as_str().expect("a path"))))
        .collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

fn files_below(path: &Path, found: &mut Vec<PathBuf>) {
    match fs::read_dir(path) {
        Ok(_) if path.ends_with("node_modules") => {}
        Ok(entries) => entries.flatten().for_each(|entry| files_below(&entry.path(), found)),
        Err(_) => found.push(path.to_owned()),
    }
}

/// The whole files that a page shows, and its blocks that are shown without their fences.
fn examples_in(page: &str) -> Vec<String> {
    let mut examples = vec![page.to_owned()];
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        let language = line.trim_start().trim_start_matches('`');
        let closing = &line[..line.len() - language.len()];
        if !closing.contains("```") {
            continue;
        }
        let indent = &line[..line.len() - line.trim_start().len()];
        let inside = lines.by_ref().take_while(|line| line.trim_end() != closing);
        let text = inside.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n");
        if text.contains("```void") {
            examples.push(text + "\n");
        } else if language == "yaml" && text.starts_with("type:") {
            examples.push(text.split("\n---\n").map(block).collect());
        }
    }
    examples
}

#[test]
fn the_manual_the_guides_and_the_examples() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = Vec::new();
    for name in ["README.md", "CHANGELOG.md", "docs", "skills", "examples", "editors"] {
        files_below(&root.join(name), &mut files);
    }
    let (sandbox, mut count) = (Sandbox::new(), 0);
    for file in files {
        let read = || fs::read_to_string(&file).unwrap();
        let examples = match file.extension().and_then(|it| it.to_str()) {
            Some("md") => examples_in(&read()),
            Some("void") => vec![read()],
            // An editor's snippets come from the server. One of its own would need a case here.
            Some("code-snippets" | "snippets") => panic!("{} is not checked", file.display()),
            _ => continue,
        };
        let name = file.strip_prefix(root).unwrap().to_string_lossy().replace(['/', '.'], "-");
        for (number, example) in examples.iter().enumerate().filter(|(_, it)| it.contains("```void")) {
            sandbox.write(&format!("{name}-{number}.void"), example);
            count += 1;
        }
    }
    assert!(count > 30, "only {count} examples were found");
    assert_survives(&sandbox);
}

#[test]
fn every_block_and_section_of_the_completion() {
    for typed in ["$0", "```void\n$0\n```\n"] {
        let mut opened = open(typed, &[]);
        let items = opened.completions();
        assert!(items.len() > 20);
        for item in items {
            let text = crate::editor::completion::expanded(item["textEdit"]["newText"].as_str().unwrap());
            opened.sandbox.write(&format!("{}.void", item["label"].as_str().unwrap()), typed.replace("$0", &text));
        }
        opened.sandbox.write(FILE, "");
        assert_survives(&opened.sandbox);
    }
}

#[test]
fn every_row_of_the_completion_in_a_table_of_any_width() {
    let as_the_app_writes =
        "attrs:\n          disabled: false\n        row:\n          - a\n          - b\n          - null";
    for (kind, row, label) in [
        ("headers-table", as_the_app_writes, "Accept"),
        ("headers-table", "row: [a, b]", "Accept"),
        ("query-table", "row: [a, b, why]", "row"),
        ("options-table", as_the_app_writes, "timeout"),
        ("runtime-variables", as_the_app_writes, "body"),
        ("assertions-table", "row: [a, status, exists]", "status"),
    ] {
        for rows in [[row, "ro$0"], ["$0", row]] {
            let mut opened = open(&(get("http://h") + &table_of(kind, &rows)), &[]);
            let text = opened.accept(label);
            assert_eq!(text.matches("row:").count(), 2, "{text}");
            opened.editor.save(FILE);
            assert_survives(&opened.sandbox);
        }
    }
}

#[test]
fn rows_and_records_from_a_response() {
    let api = Api::start(|_| Reply::json(json!({ "id": 1, "ok": true, "doc": "```js\nrun()\n```", "end": "```sh" })));
    let tables = table_of("runtime-variables", &["row: [a, b, null]"])
        + &table_of("assertions-table", &["row: [a, body, exists]"]);
    let mut opened = open(&(section("A", "GET", &api.url("/")) + &tables), &[]);
    opened.editor.run(FILE, "A");
    for title in ["Add assertion: status", "Add assertions for the body", "Capture"] {
        opened.act("r-$0A", title);
    }
    assert_eq!(opened.editor.run(FILE, "A")["success"], true);
    opened.act("r-$0A", "Record result");
    assert_eq!(opened.editor.text(FILE).matches("type: table").count(), 2);
    opened.editor.save(FILE);
    assert_survives(&opened.sandbox);
}

#[test]
fn what_init_import_and_an_agent_write() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("f.txt", "")]);
    assert_eq!(sandbox.cli(&["init", "--base-url", &api.url("")]).code, 0);
    let mut agent = sandbox.agent();
    let texts = ["see http://a/b /* c */", "# Doc\n```js\nrun()\n```\n", "{\"a\": 1} // Sent too."];
    for (text, content_type) in texts.into_iter().zip(["text/plain", "text/markdown", "application/json"]) {
        let (url, header) = (api.url("/"), format!("Content-Type: {content_type}"));
        sandbox.cli(&["import", "curl", "--into", FILE, "--label", &header, "-H", &header, "--data-raw", text, &url]);
        let arguments = json!({ "filePath": FILE, "label": content_type, "url": url, "headers": { "Content-Type": content_type }, "body": text });
        agent.ok("add_request", &arguments);
        for label in [&header, content_type] {
            let result = agent.run(FILE, label);
            assert_eq!(api.last().text(), text);
            agent.ok("write_result", &json!({ "filePath": FILE, "runId": result["runId"] }));
        }
    }
    for arguments in ["-u a:b -k -m 1 -H X:1 -d n=1 -d t=true", "-F f=@f.txt -F n=1", "-T f.txt", "-H Accept: -d a=%20"]
    {
        assert_eq!(sandbox.cli(&["import", "curl", "--into", FILE, &format!("curl h {arguments}")]).code, 0);
    }
    assert_survives(&sandbox);
}
