//! What a person waits for in a file of 10,000 lines and of ten times that, through the relay and the hub.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use serde_json::{Value, json};
use std::time::{Duration, Instant};
use support::*;

const IDLE: Duration = Duration::from_secs(10);

fn main() {
    for (lines, runs) in [(10_000_usize, 300), (100_000, 100)] {
        let text: String = (0..lines.div_ceil(order(0).lines().count())).map(order).collect();
        println!("\n{lines} lines, alone in their project");
        launch(&text, runs / 10);
        {
            let mut opened = open(&text, &[LOCAL, PRIVATE]);
            let processes = [hub_of(&opened.sandbox), only_child()];
            work_in(&mut opened.editor, runs);
            print_memory(processes);
            idle(processes);
        }
        println!("\n{lines} lines, in a lived-in project");
        let api = shop(1 << 20);
        let (sandbox, mut editor) = lived_in(&api, &(text + &order_tool()));
        let processes = [hub_of(&sandbox), only_child()];
        work_in(&mut editor, runs);
        print_memory(processes);
        idle(processes);
    }
    println!();
    hover_during_large_runs();
    for requests in [300, 3000] {
        in_short_form(requests);
    }
}

fn in_short_form(requests: usize) {
    println!("\nThe short form of {requests} requests, in a lived-in project");
    let api = shop(1 << 20);
    let (_sandbox, mut editor) = lived_in(&api, &((0..requests).map(order).collect::<String>() + &order_tool()));
    let mut view = String::new();
    measure("opening it, to first diagnostics", 1, || view = editor.open_short(FILE));
    let (cursor, mut version) = (editor.cursor(&view, "/ord$0ers/19\n"), 0);
    let range = json!({ "start": cursor["position"], "end": cursor["position"] });
    measure("keystroke to diagnostics", 200, || {
        version += 1;
        let document = json!({ "uri": cursor["textDocument"]["uri"], "version": version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": "x" }] });
        editor.peer.notify("textDocument/didChange", &change);
        while editor.peer.next()["params"]["version"] != version {}
    });
    for method in ["codeLens", "semanticTokens/full"] {
        measure_part(method, 50, || {
            editor.heard.clear();
            let started = Instant::now();
            editor.request(&format!("textDocument/{method}"), &cursor);
            editor.peer.arrived_at.get() - started
        });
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

/// Each request follows a keystroke near the top of the file, which moves nearly every block.
fn work_in(editor: &mut Editor, runs: usize) {
    let cursor = |context| editor.cursor(FILE, context);
    let [variable, url, reference, cell] =
        ["{{BA$0SE}}/orders/9\"", "/ord$0ers/9\"", "{{$0BASE}}/orders/9\"", "\"eq$0uals\""].map(cursor);
    let document = json!({ "textDocument": url["textDocument"] });
    let range = json!({ "start": url["position"], "end": url["position"] });
    let action = json!({ "textDocument": url["textDocument"], "range": range, "context": { "diagnostics": [] } });

    let whole = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1_000_000, "character": 0 } });
    let hints = json!({ "textDocument": url["textDocument"], "range": whole });

    let mut typist = Typist::at(editor, "/ord$0ers/19\"");
    measure("keystroke to diagnostics", runs, || typist.press(editor));
    let requests: [(&str, &str, &Value); 9] = [
        ("hover on a variable", "hover", &variable),
        ("hover on a URL", "hover", &url),
        ("completion of a variable", "completion", &reference),
        ("completion of an operator", "completion", &cell),
        ("code actions", "codeAction", &action),
        ("lenses", "codeLens", &document),
        ("folds", "foldingRange", &document),
        ("semantic tokens", "semanticTokens/full", &document),
        ("inlay hints for the whole file", "inlayHint", &hints),
    ];
    for (name, method, params) in requests {
        measure_part(name, runs, || {
            typist.press(editor);
            editor.heard.clear();
            let started = Instant::now();
            assert!(!editor.request(&format!("textDocument/{method}"), params).is_null());
            editor.peer.arrived_at.get() - started
        });
    }
}

/// An editor runs four sections at once, each with an assertion on 20 MB of JSON, and hovers until all have ended.
fn hover_during_large_runs() {
    let body = json!({ "items": vec![json!({ "id": 1, "name": "a name of some length" }); 500_000] }).to_string();
    let api = Api::start(move |_| Reply::json(&body));
    let check = void::assertions(&[["body.items[0].id", "equals", "1"]]);
    let large: String = (0..4).map(|n| void::section(&n.to_string(), "GET", &api.url("/")) + &check).collect();
    let shop = shop(1 << 20);
    let (sandbox, mut editor) = lived_in(&shop, &((0..150).map(order).collect::<String>() + &order_tool()));
    sandbox.write("large.void", large);
    let begin = |n| editor.begin("voiden.runSection", "large.void", &json!({ "sectionIndex": n }));
    let runs: Vec<u64> = (0..4).map(begin).collect();

    let (mut times, mut ended) = (Vec::new(), 0);
    while ended < runs.len() {
        let started = Instant::now();
        assert_has(editor.hover(FILE, "{{BA$0SE}}"), "127.0.0.1");
        times.push(started.elapsed());
        for reply in editor.heard.drain(..).filter(|it| it["method"].is_null() && runs.iter().any(|id| it["id"] == *id))
        {
            assert_eq!(reply["result"]["success"], true);
            ended += 1;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let longest = times.iter().max().copied().unwrap_or_default();
    println!("{:<44} median {:>9.2?}   most {longest:>8.2?}", "hover during four 20 MB runs", median(times));
}
