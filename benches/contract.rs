//! What a long description costs in an editor. `DESCRIPTION` names the file `generated/api.github.com.json` of npm's
//! `@octokit/openapi`.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use std::time::Instant;
use support::*;

const RUNS: usize = 200;
const LINK: &str = ".voiden-inherited.void";

fn main() {
    let path = std::env::var_os("DESCRIPTION").expect("`DESCRIPTION` names GitHub's description");
    let description = std::fs::read_to_string(path).expect("the description can be read");
    for sections in [170, 1700] {
        let text: String = (0..sections).map(new_issue).collect();
        for is_described in [false, true] {
            println!(
                "\n{} lines, {} a description",
                text.lines().count(),
                if is_described { "with" } else { "without" }
            );
            let sandbox = Sandbox::with(&[LOCAL, PRIVATE, (FILE, &text), ("api.json", &description)]);
            if is_described {
                sandbox.write(LINK, void::block("type: openapispecLink\nattrs: { filePath: api.json }"));
            }
            work_in(&sandbox, is_described);
        }
    }
}

fn new_issue(number: usize) -> String {
    void::section(&format!("Issue {number}"), "POST", &format!("{{{{BASE}}}}/repos/tea/r{number}/issues"))
        + &void::body("json_body", &format!("{{\n  \"title\": \"Leaf {number}.\",\n  \"labels\": [\"bug\"]\n}}"))
        + &void::assertions(&[["status", "equals", "201"], ["body.user.login", "equals", "tea"]])
}

fn work_in(sandbox: &Sandbox, is_described: bool) {
    let started = Instant::now();
    let mut editor = sandbox.editor();
    assert_eq!(editor.open(FILE).len(), 0);
    println!("launch to first diagnostics: {:.2?}", started.elapsed());
    settle(&mut editor);
    let mut typist = Typist::at(&editor, "Leaf 1$0.");
    measure("keystroke to diagnostics", RUNS, || typist.press(&mut editor));
    let places = [
        ("a path", "}}/$0repos/tea/r0/"),
        ("a member", "\"$0title\": \"Leaf 0."),
        ("an assertion's path", "$0body.user.login"),
        ("a whole request", "```\n$0\n"),
    ];
    for (name, context) in places.into_iter().filter(|_| is_described) {
        let cursor = editor.cursor(FILE, context);
        measure_part(&format!("completion of {name}"), RUNS, || {
            editor.heard.clear();
            let started = Instant::now();
            assert!(editor.request("textDocument/completion", &cursor).to_string().contains("label"));
            editor.peer.arrived_at.get() - started
        });
    }
    println!("the hub's peak: {:.0} MiB", memory_of(hub_of(sandbox), "VmHWM"));
}
