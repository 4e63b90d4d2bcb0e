//! What a person waits for in a file of 10,000 lines, through the relay and the hub, and at ten times that size.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use serde_json::{Value, json};
use std::time::Duration;
use support::*;

const IDLE: Duration = Duration::from_secs(10);

fn main() {
    for (lines, runs) in [(10_000_usize, 300), (100_000, 30)] {
        println!("\n{lines} lines");
        let text: String = (0..lines.div_ceil(order(0).lines().count())).map(order).collect();
        launch(&text, runs / 10);
        let mut opened = open(&text, &[LOCAL, PRIVATE]);
        let processes = [hub_of(&opened.sandbox), only_child()];
        type_in(&mut opened.editor, runs);
        print_memory(processes);
        ask(&mut opened.editor, runs);
        print_memory(processes);
        idle(processes);
    }
}

fn launch(text: &str, runs: usize) {
    let with_cold_hub = |_| {
        let (sandbox, mut editor) = (Sandbox::with(&[LOCAL, PRIVATE, (FILE, text)]), None);
        timed(|| drop(editor.insert(sandbox.editor()).open(FILE)))
    };
    println!("{:<44} median {:>9.2?}", "launch to first diagnostics", median((0..runs).map(with_cold_hub)));
}

fn print_memory(processes: [u32; 2]) {
    let [peak, own] = ["VmHWM", "RssAnon"].map(|field| processes.map(|it| memory_of(it, field)).iter().sum::<f64>());
    println!("hub and relay: {peak:.0} MiB at their peaks, and now {own:.0} MiB without the pages of the program file");
}

fn idle(processes: [u32; 2]) {
    let cpu_time = || processes.map(cpu_time_of).iter().sum::<Duration>();
    let before = cpu_time();
    std::thread::sleep(IDLE);
    println!("CPU time in {IDLE:?} of idling: {:?}", cpu_time().saturating_sub(before));
}

fn ask(editor: &mut Editor, runs: usize) {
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
        measure(name, runs, || {
            assert!(!editor.request(&format!("textDocument/{method}"), params).is_null());
            editor.heard.clear();
        });
    }
}

fn type_in(editor: &mut Editor, runs: usize) {
    let url = editor.cursor(FILE, "/ord$0ers/19\"");
    let range = json!({ "start": url["position"], "end": url["position"] });

    // Near the top, so that nearly every block moves.
    let mut version = 0;
    measure("keystroke to diagnostics", runs, || {
        version += 1;
        let item = json!({ "uri": url["textDocument"]["uri"], "version": version });
        let change = json!({ "textDocument": item, "contentChanges": [{ "range": range, "text": "x" }] });
        editor.peer.notify("textDocument/didChange", &change);
        while editor.peer.next()["params"]["version"] != version {}
    });
}
