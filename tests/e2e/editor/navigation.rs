use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

impl Opened {
    /// Each location as `file:line text`.
    fn places(&self, locations: &Value) -> Vec<String> {
        let place = |location: &Value| {
            let text = text_at(&location["uri"]).replace('\u{feff}', "");
            let file = location["uri"].as_str().expect("a URI").replace(&(self.editor.uri("") + "/"), "");
            let line = location["range"]["start"]["line"].as_u64().expect("a line") + 1;
            format!("{file}:{line} {}", &text[self.editor.range_in(&text, &location["range"])])
        };
        locations.as_array().expect("a list").iter().map(place).collect()
    }

    fn rename(&mut self, new_name: &str) -> Value {
        let mut params = self.editor.cursor(FILE, &self.marked);
        params["newName"] = new_name.into();
        let id = self.editor.peer.ask("textDocument/rename", &params);
        let reply = self.editor.reply_to(id);
        for (uri, edits) in reply["result"]["changes"].as_object().into_iter().flatten() {
            let name = uri.replace(&(self.editor.uri("") + "/"), "");
            if name != FILE {
                self.editor.open(&name);
            }
            self.editor.apply(uri, edits.as_array().expect("a list"));
            self.editor.save(&name);
        }
        reply["error"]["message"].clone()
    }
}

fn definition(text: &str, others: &[(&str, &str)]) -> Vec<String> {
    let mut opened = open(text, others);
    let found = opened.at_cursor("textDocument/definition");
    opened.places(&found)
}

#[test]
fn a_variable_leads_to_the_definition_in_force() {
    assert_eq!(definition(&get("{{BA$0SE}}"), &[LOCAL, (".env", "BASE=x")]), [".voiden/env-public.yaml:3 BASE"]);
    assert_eq!(definition(&get("{{$0A}}"), &[(".env", "\u{feff}export A=1")]), [".env:1 A"]);
    assert_eq!(
        definition(&get("{{$0A}}"), &[(".env.dev", "A=1"), (".env.prod", "A=2")]),
        [".env.dev:1 A", ".env.prod:1 A"]
    );
}

#[test]
fn a_captured_variable_leads_to_its_row_or_script() {
    let row = captures(&[["user", "{{$res.body}}"]]);
    assert_eq!(definition(&format!("{row}{row}{}", get("{{process.user.i$0d}}")), &[]), ["a.void:17 user"]);
    let script = body("post_script", "voiden.variables.set('user', 1)");
    assert_eq!(definition(&get("{{process.us$0er}}"), &[("b.void", &script)]), ["b.void:6 user"]);
}

#[test]
fn a_link_leads_to_its_block() {
    let target = section("Login", "GET", "http://h");
    assert_eq!(definition(&linked_block("/b.void", "r-Lo$0gin"), &[("b.void", &target)]), ["b.void:12 request"]);
    let mut opened = open(&(linked_file("/b.void") + &linked_file("/gone.void")), &[("b.void", &target)]);
    let links = opened.editor.list("textDocument/documentLink", FILE);
    assert_eq!(each(&links, "target"), [opened.editor.uri("b.void")]);
    assert_eq!(opened.editor.marked(FILE, &links[0]["range"]), "\"/b.void\"");
}

#[test]
fn references_cover_the_project_and_nothing_that_is_only_text() {
    let other = "{{ID}} in prose\n\n".to_owned()
        + &body("pre_script", "voiden.env.get(\"ID\"); voiden.env.get(ID); voiden.variables.get('ID')")
        + &body("json_body", "{{$faker.number.int({max: {{ ID }}})}} {{process.ID}}")
        + &body("response", "{{ID}}");
    let files =
        [(".env", "ID=1\nURL=/{{ID}}"), ("sub/b.void", &other), ("own/.voiden/x", ""), ("own/c.void", &get("{{ID}}"))];
    let mut opened = open(&get("{{I$0D}}"), &files);
    let mut params = opened.editor.cursor(FILE, &opened.marked);
    params["context"] = json!({ "includeDeclaration": true });
    let found = opened.editor.request("textDocument/references", &params);
    assert_eq!(opened.places(&found), [".env:1 ID", ".env:2 ID", "a.void:8 ID", "sub/b.void:8 ID", "sub/b.void:17 ID"]);
}

#[test]
fn a_rename_keeps_every_environment_working() {
    let public = "dev:\n  variables:\n    \"HOST\": a\n  children:\n    eu:\n      variables: { HOST: b, URL: \"//{{HOST}}\" }\n";
    let files =
        [(".voiden/env-public.yaml", public), (".voiden/env-private.yaml", "dev:\r\n  variables:\r\n    HOST: c\r\n")];
    let mut opened = open(&get("http://{{HO$0ST}}/HOST"), &files);
    assert_has(opened.rename("URL"), "`URL` is defined already, at `.voiden/env-public.yaml:6`");
    assert_has(opened.rename("a b"), "cannot be a variable's name");
    assert_eq!(opened.rename("SERVER"), Value::Null);
    assert_has(opened.sandbox.read(FILE), "http://{{SERVER}}/HOST");
    for (name, text) in files {
        assert_eq!(opened.sandbox.read(name), text.replace("HOST", "SERVER"));
    }
}

#[test]
fn a_rename_of_a_capture_keeps_its_paths() {
    let mut opened =
        open(&captures(&[["us$0er", "{{$res.body.user}}"]]), &[("b.void", &get("{{process.User.id}}{{user}}"))]);
    let range = opened.at_cursor("textDocument/prepareRename");
    assert_eq!(opened.editor.marked(FILE, &range), "user");
    opened.rename("me");
    assert_has(opened.sandbox.read(FILE), r#"["me", "{{$res.body.user}}"]"#);
    assert_has(opened.sandbox.read("b.void"), "{{process.me.id}}{{user}}");
}

#[test]
fn a_rename_that_could_miss_a_use_is_refused() {
    let mut opened = open(&get("{{A$0}}"), &[(".env", "A=1")]);
    opened.sandbox.write("b.void", b"\xff{{A}}");
    assert_has(opened.rename("B"), "`b.void` is not UTF-8 text");
}
