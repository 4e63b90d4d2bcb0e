//! One file in an editor, for tests that mark the cursor with `$0`.

use super::{Editor, Sandbox, each};
use serde_json::Value;

pub(crate) const FILE: &str = "a.void";
pub(crate) const LOCAL: (&str, &str) = (".voiden/env-public.yaml", "local:\n  variables:\n    BASE: http://api.test\n");
pub(crate) const PRIVATE: (&str, &str) =
    (".voiden/env-private.yaml", "local:\n  variables:\n    KEY: hunter2-private\n");

/// An editor with `text` open as [`FILE`]. The editor comes first, so that it is dropped first.
pub(crate) struct Opened {
    pub(crate) editor: Editor,
    pub(crate) sandbox: Sandbox,
    /// The text with its cursor.
    pub(crate) marked: String,
}

pub(crate) fn open(text: &str, others: &[(&str, &str)]) -> Opened {
    let sandbox = Sandbox::with(others);
    sandbox.write(FILE, text.replace("$0", ""));
    let mut editor = sandbox.editor();
    editor.open(FILE);
    Opened { editor, sandbox, marked: text.to_owned() }
}

impl Opened {
    pub(crate) fn at_cursor(&mut self, method: &str) -> Value {
        self.editor.request(method, &self.editor.cursor(FILE, &self.marked))
    }

    pub(crate) fn diagnostics(&mut self) -> Vec<Value> {
        self.editor.diagnostics_when(FILE, |_| true)
    }

    /// Does the code action at `context` whose title starts so, and gives a command's answer.
    #[track_caller]
    pub(crate) fn act(&mut self, context: &str, title: &str) -> Value {
        let actions = self.editor.actions(FILE, context);
        let action = actions.iter().find(|it| it["title"].as_str().is_some_and(|it| it.starts_with(title)));
        let action = action.unwrap_or_else(|| panic!("no `{title}` in {:?}", each(&actions, "title")));
        let uri = self.editor.uri(FILE);
        match action["edit"]["changes"][&uri].as_array() {
            Some(edits) => self.editor.apply(&uri, edits),
            None => return self.editor.request("workspace/executeCommand", &action["command"]),
        }
        Value::Null
    }
}
