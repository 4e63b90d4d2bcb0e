//! An LSP client that keeps buffers and applies edits to them, as an editor does.

use super::peer::{Framing, Peer};
use super::{Agent, Sandbox, ToolReply};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use url::Url;

/// How an editor writes a path as a URI.
pub(crate) type Spelling = fn(&Path) -> String;

pub(crate) struct Editor {
    pub(crate) peer: Peer,
    pub(crate) capabilities: Value,
    /// Every notification and request from the server so far.
    pub(crate) heard: Vec<Value>,
    /// The button to press when the server asks.
    pub(crate) picks: Option<&'static str>,
    /// Typed at the top of the file, one as each edit from the server arrives, which makes that edit stale.
    pub(crate) racing_keystrokes: Vec<&'static str>,
    /// Neovim does this when it skips an edit.
    pub(crate) calls_stale_edits_applied: bool,
    root: PathBuf,
    spelling: Spelling,
    /// By URI: the version and the text.
    buffers: HashMap<String, (i64, String)>,
}

impl Editor {
    /// `overrides` replaces keys of the `initialize` request.
    pub(crate) fn start(sandbox: &Sandbox, overrides: &Value) -> Self {
        Self::start_on(sandbox, &sandbox.root, |path| Url::from_file_path(path).unwrap().into(), overrides)
    }

    /// The names of files then start at `root`.
    pub(crate) fn start_on(sandbox: &Sandbox, root: &Path, spelling: Spelling, overrides: &Value) -> Self {
        let mut editor = Self {
            peer: Peer::start(sandbox.command(&[]), Framing::Headers),
            capabilities: Value::Null,
            heard: Vec::new(),
            picks: None,
            racing_keystrokes: Vec::new(),
            calls_stale_edits_applied: false,
            root: root.to_owned(),
            spelling,
            buffers: HashMap::new(),
        };
        let capabilities = json!({
            "window": { "showDocument": { "support": true }, "workDoneProgress": true },
            "workspace": { "applyEdit": true, "codeLens": { "refreshSupport": true } },
            "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } },
        });
        let mut params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        editor.capabilities = editor.request("initialize", &params)["capabilities"].clone();
        editor.peer.notify("initialized", &json!({}));
        editor
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        (self.spelling)(&self.root.join(name))
    }

    pub(crate) fn text(&self, name: &str) -> String {
        self.buffers[&self.uri(name)].1.clone()
    }

    /// Returns once the server has the buffer, with its diagnostics.
    pub(crate) fn open(&mut self, name: &str) -> Vec<Value> {
        let (uri, text) = (self.uri(name), std::fs::read_to_string(self.root.join(name)).unwrap_or_default());
        let item = json!({ "uri": uri, "languageId": "voiden", "version": 0, "text": text });
        self.heard.retain(|message| message["params"]["uri"] != uri);
        self.peer.notify("textDocument/didOpen", &json!({ "textDocument": item }));
        self.buffers.insert(uri, (0, text));
        self.diagnostics_when(name, |_| true)
    }

    /// Opens the short form of a file as Helix does, and gives the name of the file that holds it.
    pub(crate) fn open_short(&mut self, name: &str) -> String {
        let uri = self.execute("voiden.openShort", name, &json!({}))["uri"].take();
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap().to_string_lossy().into_owned();
        self.open(&path);
        path
    }

    /// Waits until the server has edited `part` into the buffer.
    pub(crate) fn wait_for_text(&mut self, name: &str, part: &str) {
        while !self.text(name).contains(part) {
            self.handle(self.peer.next());
        }
    }

    /// Replaces the first `old`. Returns once the server has the edit, with the diagnostics.
    #[track_caller]
    pub(crate) fn replace(&mut self, name: &str, old: &str, new: &str) -> Vec<Value> {
        let start = self.text(name).find(old).unwrap_or_else(|| panic!("`{old}` is not in {name}"));
        self.splice(&self.uri(name), start..start + old.len(), new);
        self.diagnostics_when(name, |_| true)
    }

    /// Inserts ahead of the first `mark`, and waits for nothing.
    pub(crate) fn type_before(&mut self, name: &str, mark: &str, typed: &str) {
        let at = self.text(name).find(mark).unwrap();
        self.splice(&self.uri(name), at..at, typed);
    }

    pub(crate) fn save(&mut self, name: &str) {
        std::fs::write(self.root.join(name), self.text(name)).unwrap();
        self.peer.notify("textDocument/didSave", &json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// As an editor's auto-reload: an edit, and no `didSave`.
    pub(crate) fn reload(&mut self, name: &str) -> Vec<Value> {
        self.replace(name, &self.text(name), &std::fs::read_to_string(self.root.join(name)).unwrap())
    }

    pub(crate) fn close(&mut self, name: &str) {
        let uri = self.uri(name);
        self.peer.notify("textDocument/didClose", &json!({ "textDocument": { "uri": uri } }));
        self.buffers.remove(&uri);
        self.wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"].is_null());
    }

    fn splice(&mut self, uri: &str, range: Range<usize>, new: &str) {
        let change = json!({ "range": { "start": self.position(uri, range.start), "end": self.position(uri, range.end) }, "text": new });
        let (version, text) = self.buffers.get_mut(uri).unwrap();
        text.replace_range(range, new);
        *version += 1;
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        self.peer.notify("textDocument/didChange", &params);
    }

    fn units(&self, character: char) -> usize {
        if self.capabilities["positionEncoding"] == "utf-8" { character.len_utf8() } else { character.len_utf16() }
    }

    pub(crate) fn position(&self, uri: &str, offset: usize) -> Value {
        let before = &self.buffers[uri].1[..offset];
        let column: usize = before.rsplit('\n').next().unwrap().chars().map(|it| self.units(it)).sum();
        json!({ "line": before.matches('\n').count(), "character": column })
    }

    /// An LSP range as bytes of `text`.
    pub(crate) fn range_in(&self, text: &str, range: &Value) -> Range<usize> {
        let offset = |position: &Value| {
            let [line, mut column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
            let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            let before = text[start..]
                .chars()
                .take_while(|it| column.checked_sub(self.units(*it)).map(|left| column = left).is_some());
            start + before.map(char::len_utf8).sum::<usize>()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// The text that a range marks.
    pub(crate) fn marked(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.range_in(&text, range)].to_owned()
    }

    /// Applies LSP text edits to an open buffer.
    pub(crate) fn apply(&mut self, uri: &str, edits: &[Value]) {
        let text = &self.buffers[uri].1;
        let mut edits: Vec<_> =
            edits.iter().map(|it| (self.range_in(text, &it["range"]), it["newText"].as_str().unwrap())).collect();
        edits.sort_by_key(|(range, _)| range.start);
        edits.into_iter().rev().for_each(|(range, new)| self.splice(uri, range, new));
    }

    /// The cursor at the `$0` in `context`, which is a piece of the buffer's text.
    #[track_caller]
    pub(crate) fn cursor(&self, name: &str, context: &str) -> Value {
        let start =
            self.text(name).find(&context.replace("$0", "")).unwrap_or_else(|| panic!("`{context}` is not in {name}"));
        let uri = self.uri(name);
        json!({ "position": self.position(&uri, start + context.find("$0").unwrap_or(0)), "textDocument": { "uri": uri } })
    }

    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: &Value) -> Value {
        let id = self.peer.ask(method, params);
        let reply = self.reply_to(id);
        assert!(reply["error"].is_null(), "{method} failed: {reply}");
        reply["result"].clone()
    }

    #[track_caller]
    pub(crate) fn reply_to(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// A request that takes only the document.
    #[track_caller]
    pub(crate) fn list(&mut self, method: &str, name: &str) -> Vec<Value> {
        self.request(method, &json!({ "textDocument": { "uri": self.uri(name) } })).as_array().unwrap().clone()
    }

    #[track_caller]
    pub(crate) fn hover(&mut self, name: &str, context: &str) -> String {
        let hover = self.request("textDocument/hover", &self.cursor(name, context));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub(crate) fn lenses(&mut self, name: &str) -> Vec<Value> {
        self.list("textDocument/codeLens", name).iter().map(|lens| lens["command"].clone()).collect()
    }

    #[track_caller]
    pub(crate) fn actions(&mut self, name: &str, context: &str) -> Vec<Value> {
        let mut params = self.cursor(name, context);
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "diagnostics": [] });
        self.request("textDocument/codeAction", &params).as_array().unwrap().clone()
    }

    pub(crate) fn begin(&mut self, command: &str, name: &str, arguments: &Value) -> u64 {
        let mut arguments = arguments.clone();
        arguments["uri"] = self.uri(name).into();
        self.peer.ask("workspace/executeCommand", &json!({ "command": command, "arguments": [arguments] }))
    }

    #[track_caller]
    pub(crate) fn execute(&mut self, command: &str, name: &str, arguments: &Value) -> Value {
        let id = self.begin(command, name, arguments);
        self.reply_to(id)["result"].clone()
    }

    #[track_caller]
    pub(crate) fn run(&mut self, name: &str, label: &str) -> Value {
        self.execute("voiden.runSection", name, &json!({ "sectionLabel": label }))
    }

    /// Waits for diagnostics of the buffer's current version that satisfy `is_ready`.
    #[track_caller]
    pub(crate) fn diagnostics_when(&mut self, name: &str, is_ready: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = self.uri(name);
        loop {
            let is_published =
                |it: &&Value| it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri;
            let latest =
                self.heard.iter().rfind(is_published).filter(|it| it["params"]["version"] == self.buffers[&uri].0);
            if let Some(ready) = latest.and_then(|it| it["params"]["diagnostics"].as_array()).filter(|it| is_ready(it))
            {
                return ready.clone();
            }
            self.handle(self.peer.next());
        }
    }

    /// The first such message, whether it has come already or is yet to.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        let mut found = self.heard.iter().find(|message| is_it(message)).cloned();
        while found.is_none() {
            self.handle(self.peer.next());
            found = self.heard.last().filter(|message| is_it(message)).cloned();
        }
        found.unwrap()
    }

    /// Keeps answering the server while an agent's call is under way.
    #[track_caller]
    pub(crate) fn during(&mut self, agent: &mut Agent, tool: &str, arguments: &Value) -> ToolReply {
        std::thread::scope(|scope| {
            let call = scope.spawn(|| agent.call(tool, arguments));
            self.serve_until(|| call.is_finished());
            call.join().unwrap()
        })
    }

    pub(crate) fn serve_until(&mut self, is_done: impl Fn() -> bool) {
        super::eventually("the other clients", || {
            while let Some(message) = self.peer.poll() {
                self.handle(message);
            }
            is_done().then_some(())
        });
    }

    fn handle(&mut self, message: Value) {
        if let Some(method) = message["method"].as_str().filter(|_| !message["id"].is_null()) {
            let result = match method {
                "workspace/applyEdit" => {
                    json!({ "applied": self.apply_versioned(&message["params"]["edit"]["documentChanges"][0]) })
                }
                "window/showMessageRequest" => self.picks.map(|title| json!({ "title": title })).into(),
                "window/showDocument" => json!({ "success": true }),
                _ => Value::Null,
            };
            self.peer.send(json!({ "id": message["id"], "result": result }));
        }
        self.heard.push(message);
    }

    fn apply_versioned(&mut self, change: &Value) -> bool {
        let uri = change["textDocument"]["uri"].as_str().unwrap();
        if let Some(keystroke) = self.racing_keystrokes.pop() {
            self.splice(uri, 0..0, keystroke);
        }
        let is_current = change["textDocument"]["version"] == self.buffers[uri].0;
        if is_current {
            self.apply(uri, change["edits"].as_array().unwrap());
        }
        is_current || self.calls_stale_edits_applied
    }
}

/// One key of each item, as text.
pub(crate) fn each<'a>(items: &'a [Value], key: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[key].as_str().unwrap_or_default()).collect()
}

/// The text of the file that a URI names.
#[track_caller]
pub(crate) fn text_at(uri: &Value) -> String {
    std::fs::read_to_string(Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap()).unwrap()
}
