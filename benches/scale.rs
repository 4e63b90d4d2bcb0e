//! Work in an editor that could grow faster than its input, at a usual size and at ten times that.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use serde_json::json;
use std::time::Duration;
use support::*;

const RUNS: usize = 51;

/// Gives the time of the work at one size.
type Work = fn(usize) -> Duration;

fn main() {
    let rows: [(&str, usize, Work); 9] = [
        ("edits in one change", 100, replace_all),
        ("bytes captured by another file; a keystroke", 100_000, keystroke_beside_capture),
        ("sections; Run all", 100, |sections| median((0..5).map(|_| run_all(sections).0))),
        ("sections that have run; a keystroke", 100, |sections| run_all(sections).1),
        ("other files; a keystroke beside a tool", 2000, |files| keystroke_among(files, &order_tool())),
        ("other files; a keystroke beside a stitch", 2000, |files| keystroke_among(files, &stitch())),
        ("links into one file; a keystroke", 100, keystroke_with_links),
        ("variables; a keystroke with 200 undefined", 100, keystroke_with_undefined_name),
        ("files opened and saved one by one", 20, open_and_save),
    ];
    for (name, size, work) in rows {
        let (usual, larger) = (work(size), work(10 * size));
        let ratio = larger.as_secs_f64() / usual.as_secs_f64();
        println!("{size:>7} {name:<46} {usual:>9.2?}   ten times {larger:>9.2?}   {ratio:>5.1}x");
    }
}

fn orders(count: usize) -> String {
    (0..count).map(order).collect()
}

fn stitch() -> String {
    let patterns = r#"include: '["other/**", "none/*.void"]'"#;
    void::separator("All") + &void::block(&format!("type: stitch\nattrs:\n  uid: stitch\n  {patterns}"))
}

fn keystroke(editor: &mut Editor) -> Duration {
    settle(editor);
    let mut typist = Typist::at(editor, "/ord$0ers/1\"");
    median((0..RUNS).map(|_| timed(|| typist.press(editor))))
}

fn keystroke_in(sandbox: &Sandbox, text: &str) -> Duration {
    sandbox.write(FILE, text);
    let mut editor = sandbox.editor();
    editor.open(FILE);
    keystroke(&mut editor)
}

fn keystroke_beside_capture(bytes: usize) -> Duration {
    let api = shop(bytes);
    let sandbox = project(&api, 0);
    assert_eq!(sandbox.cli(&["run", "list.void"]).code, 0);
    keystroke_in(&sandbox, &orders(10))
}

/// The time of the run, and that of a keystroke after it.
fn run_all(sections: usize) -> (Duration, Duration) {
    let api = shop(0);
    let sandbox = project(&api, 0);
    sandbox.write(FILE, orders(sections));
    let mut editor = sandbox.editor();
    editor.open(FILE);
    let run = || assert_eq!(editor.execute("voiden.runFile", FILE, &json!({ "quiet": true }))["success"], true);
    (timed(run), keystroke(&mut editor))
}

fn keystroke_among(files: usize, block: &str) -> Duration {
    let sandbox = Sandbox::with(&[LOCAL, PRIVATE]);
    add_other_files(&sandbox, files);
    keystroke_in(&sandbox, &(orders(10) + block))
}

fn keystroke_with_links(links: usize) -> Duration {
    let table =
        |number| void::block(&format!("type: query-table\nattrs: {{ uid: q{number} }}\n{}", void::rows(&[["a", "b"]])));
    let shared: String = (0..links).map(|number| order(number) + &table(number)).collect();
    let linking = |number| order(number) + &void::linked_block("shared.void", &format!("q{number}"));
    keystroke_in(
        &Sandbox::with(&[LOCAL, PRIVATE, ("shared.void", &shared)]),
        &(0..links).map(linking).collect::<String>(),
    )
}

/// All uses are in the section that is typed in.
fn keystroke_with_undefined_name(variables: usize) -> Duration {
    let defined: String = (0..variables).map(|number| format!("    NAME_{number}: value\n")).collect();
    let sandbox = Sandbox::with(&[(LOCAL.0, &format!("{}{defined}", LOCAL.1)), PRIVATE]);
    keystroke_in(&sandbox, &(orders(2) + &void::table("query-table", &[["name", "{{NAME_X}}"]; 200])))
}

/// One message with an edit in each section, the last first, as editors send it.
fn replace_all(edits: usize) -> Duration {
    let text = orders(edits);
    let Opened { editor, .. } = &mut open(&text, &[LOCAL, PRIVATE]);
    let (uri, mut changes) = (editor.uri(FILE), Vec::new());
    for (offset, _) in text.rmatch_indices("tea") {
        let position = editor.position(&uri, offset);
        changes.push(json!({ "range": { "start": position, "end": position }, "text": "x" }));
    }
    median((1..=21).map(|version| {
        let change = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
        timed(|| {
            editor.peer.notify("textDocument/didChange", &change);
            while editor.peer.next()["params"]["version"] != version {}
        })
    }))
}

/// Each file is in a folder of its own, so each brings a new watch.
fn open_and_save(buffers: usize) -> Duration {
    let sandbox = Sandbox::with(&[LOCAL, PRIVATE]);
    let names: Vec<String> = (0..buffers).map(|number| format!("{number}/a.void")).collect();
    for name in &names {
        sandbox.write(name, orders(10));
    }
    let mut editor = sandbox.editor();
    timed(|| {
        for name in &names {
            editor.open(name);
            editor.save(name);
            editor.heard.clear();
        }
    })
}
