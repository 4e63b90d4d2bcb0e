//! A project that has been in use for a while, with an editor on it.

use super::*;
use serde_json::{Value, json};

pub(crate) const OTHER_FILES: usize = 5000;
const OPEN_BUFFERS: usize = 50;
const SECRETS: usize = 200;

/// Answers each order with an id, and `/list` with a JSON list of about `list_bytes`.
pub(crate) fn shop(list_bytes: usize) -> Api {
    let item = |number| json!({ "id": number, "name": "a name of some length" });
    let list = Value::from_iter((0..list_bytes / 42).map(item)).to_string();
    Api::start(move |request| match request.target.as_str() {
        "/list" => Reply::json(&list),
        _ => Reply { status: 201, ..Reply::json(json!({ "id": 7 })) },
    })
}

/// A project whose `BASE` is `api`, with `secrets` private variables and a file that captures the list.
pub(crate) fn project(api: &Api, secrets: usize) -> Sandbox {
    let public = format!("local:\n  variables:\n    BASE: {}\n", api.url(""));
    let mut private = PRIVATE.1.to_owned();
    for number in 0..secrets {
        private += &format!("    SECRET_{number}: s3cr3t-{:016x}\n", number * 7919);
    }
    let list = void::section("List", "GET", "{{BASE}}/list") + &void::captures(&[["list", "{{$res.body}}"]]);
    Sandbox::with(&[(LOCAL.0, &public), (PRIVATE.0, &private), ("list.void", &list)])
}

pub(crate) fn add_other_files(sandbox: &Sandbox, count: usize) {
    for number in 0..count {
        sandbox.write(&format!("other/{}/{number}.void", number / 100), order(number));
    }
}

/// A `tool` block for the section above it, which the first order verifies.
pub(crate) fn order_tool() -> String {
    publisher::tool("name: order, description: Orders tea.", &[], &["sectionLabel: Order 0"])
}

/// An editor that has `text` open as [`FILE`] and has run all of it. The project has a 1 MB capture, 200 secrets and
/// 5,000 other files, 50 of which are open too.
pub(crate) fn lived_in(api: &Api, text: &str) -> (Sandbox, Editor) {
    let sandbox = project(api, SECRETS);
    add_other_files(&sandbox, OTHER_FILES);
    sandbox.write(FILE, text);
    let mut editor = sandbox.editor();
    for number in 0..OPEN_BUFFERS {
        editor.open(&format!("other/{number}/{}.void", number * 100));
    }
    editor.open(FILE);
    for name in [FILE, "list.void"] {
        assert_eq!(editor.execute("voiden.runFile", name, &json!({ "quiet": true }))["success"], true);
    }
    settle(&mut editor);
    (sandbox, editor)
}

/// Waits until the server has said nothing for a while.
pub(crate) fn settle(editor: &mut Editor) {
    loop {
        let until = Instant::now() + Duration::from_millis(500);
        editor.heard.clear();
        editor.serve_until(|| Instant::now() > until);
        if editor.heard.is_empty() {
            return;
        }
    }
}

/// Types one letter after another at the `$0` of a piece of [`FILE`].
pub(crate) struct Typist {
    cursor: Value,
    version: u64,
}

impl Typist {
    pub(crate) fn at(editor: &Editor, context: &str) -> Self {
        Self { cursor: editor.cursor(FILE, context), version: 1 }
    }

    /// Returns when the diagnostics for it have come.
    pub(crate) fn press(&mut self, editor: &mut Editor) {
        self.version += 1;
        let range = json!({ "start": self.cursor["position"], "end": self.cursor["position"] });
        let item = json!({ "uri": self.cursor["textDocument"]["uri"], "version": self.version });
        let change = json!({ "textDocument": item, "contentChanges": [{ "range": range, "text": "x" }] });
        editor.peer.notify("textDocument/didChange", &change);
        while editor.peer.next()["params"]["version"] != self.version {}
    }
}
