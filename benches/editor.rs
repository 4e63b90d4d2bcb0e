//! What a person waits for in a file of 10,000 lines, through the relay and the hub.

mod support;

use serde_json::{Value, json};
use support::void::*;
use support::*;

const LINES: usize = 10_000;
const RUNS: usize = 300;

fn long_file() -> String {
    let section_number = |n: usize| {
        section(&format!("Order {n}"), "POST", &format!("{{{{BASE}}}}/orders/{n}"))
            + &headers(&[["Accept", "application/json"], ["X-Key", "{{KEY}}"]])
            + &body("json_body", "{\n  \"item\": \"tea\",\n  \"quantity\": 2\n}")
            + &captures(&[[&format!("id{n}"), "{{$res.body.id}}"]])
            + &assertions(&[["status", "equals", "201"], ["body.id", "exists", ""]])
    };
    (0..LINES.div_ceil(section_number(0).lines().count())).map(section_number).collect()
}

fn main() {
    let mut opened = open(&long_file(), &[LOCAL, PRIVATE]);
    let editor = &mut opened.editor;
    let cursor = |context| editor.cursor(FILE, context);
    let [variable, url, reference, cell] =
        ["{{BA$0SE}}/orders/9\"", "/ord$0ers/9\"", "{{$0BASE}}/orders/9\"", "\"eq$0uals\""].map(cursor);
    let document = json!({ "textDocument": url["textDocument"] });
    let range = json!({ "start": url["position"], "end": url["position"] });
    let action = json!({ "textDocument": url["textDocument"], "range": range, "context": { "diagnostics": [] } });

    let requests: [(&str, &str, &Value); 8] = [
        ("hover on a variable", "hover", &variable),
        ("hover on a URL", "hover", &url),
        ("completion of a variable", "completion", &reference),
        ("completion of an operator", "completion", &cell),
        ("code actions", "codeAction", &action),
        ("lenses", "codeLens", &document),
        ("folds", "foldingRange", &document),
        ("semantic tokens", "semanticTokens/full", &document),
    ];
    for (name, method, params) in requests {
        measure(name, RUNS, || {
            assert!(!editor.request(&format!("textDocument/{method}"), params).is_null());
            editor.heard.clear();
        });
    }

    // Near the top, so that nearly every block moves.
    let mut version = 0;
    measure("keystroke to diagnostics", RUNS, || {
        version += 1;
        let item = json!({ "uri": url["textDocument"]["uri"], "version": version });
        let change = json!({ "textDocument": item, "contentChanges": [{ "range": range, "text": "x" }] });
        editor.peer.notify("textDocument/didChange", &change);
        while editor.peer.next()["params"]["version"] != version {}
    });
}
