use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

impl Opened {
    pub(crate) fn completions(&mut self) -> Vec<Value> {
        let reply = self.at_cursor("textDocument/completion");
        reply.get("items").unwrap_or(&reply).as_array().expect("a list").clone()
    }

    /// Accepts an item with every placeholder at its default, and gives the text.
    #[track_caller]
    pub(crate) fn accept(&mut self, label: &str) -> String {
        let items = self.completions();
        let item = items.iter().find(|it| it["label"] == label);
        let item = item.unwrap_or_else(|| panic!("no `{label}` in {:?}", each(&items, "label")));
        let mut edits = item["additionalTextEdits"].as_array().cloned().unwrap_or_default();
        edits.push(item["textEdit"].clone());
        if item["insertTextFormat"] == 2 {
            let last = edits.len() - 1;
            edits[last]["newText"] = expanded(item["textEdit"]["newText"].as_str().expect("a text")).into();
        }
        self.editor.apply(&self.editor.uri(FILE), &edits);
        self.editor.text(FILE)
    }
}

pub(crate) fn expanded(snippet: &str) -> String {
    let (mut text, mut is_in_placeholder) = (String::new(), false);
    let mut characters = snippet.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next()),
            '$' => {
                is_in_placeholder = characters.next_if_eq(&'{').is_some();
                while characters.next_if(char::is_ascii_digit).is_some() {}
                characters.next_if_eq(&':');
            }
            '}' if is_in_placeholder => is_in_placeholder = false,
            other => text.push(other),
        }
    }
    text
}

fn rows_of(kind: &str, rows: &str) -> String {
    block(&format!("type: {kind}\ncontent:\n  - type: table\n    rows:\n      {rows}"))
}

fn url(content: &str) -> String {
    block(&format!("type: request\ncontent:\n  - type: url\n    content: {content}"))
}

#[track_caller]
fn check(text: &str, label: &str, expected: &str) {
    assert_has(open(text, &[LOCAL, PRIVATE]).accept(label), expected);
}

#[test]
fn a_whole_section_is_one_word_and_runs_as_it_is() {
    let api = Api::echo();
    let mut opened = open(&(section("One", "GET", &api.url("/one")) + "pos$0\n"), &[]);
    opened.accept("post");
    assert_eq!(opened.diagnostics(), [""; 0]);
    assert_eq!(opened.editor.run(FILE, "Name")["success"], true);
    let sent = api.last();
    assert_eq!((sent.method.as_str(), sent.target.as_str()), ("POST", "/path"));
    assert_eq!((sent.header("accept"), sent.text().as_str()), (Some("application/json"), r#"{ "name": "value" }"#));
}

#[test]
fn every_block_snippet_is_valid_and_gets_a_new_uid() {
    let mut opened = open("/$0", &[(".env", "API_TOKEN=x"), ("openapi.yaml", "openapi: 3.1.0")]);
    let (first, second) = (opened.completions(), opened.completions());
    assert!(first.len() > 20 && each(&first, "filterText").iter().all(|it| it.starts_with('/')));
    for (item, again) in first.iter().zip(&second) {
        assert_ne!(item["textEdit"], again["textEdit"]);
        let text = expanded(item["textEdit"]["newText"].as_str().unwrap());
        let request = match item["label"].as_str() {
            Some("tool") => get("http://h/{{order_id}}"),
            Some("openapispecLink") => get("http://h/"),
            _ => String::new(),
        };
        let problems = opened.sandbox.check(&(request + &text), &[]);
        assert!(problems.iter().all(|it| it.contains("[broken-link]: this link has no")), "{text}\n{problems:?}");
    }
}

#[test]
fn sentences_and_samples_get_no_snippets() {
    for text in ["Some po$0", "```json\npo$0\n```\n", "<!--\npo$0\n-->\n", "---\npo$0\n---\n"] {
        assert_eq!(open(text, &[]).completions(), [""; 0], "{text}");
    }
    check("```void\nhead$0\n```\n", "headers-table", "```void\n---\ntype: headers-table\nattrs:\n  uid: ");
}

#[test]
fn values_follow_their_key() {
    check(&block("type: hea$0"), "headers-table", "type: headers-table\n");
    check(&block("type: request\ncontent:\n  - type: $0"), "method", "- type: method\n");
    check(&block("type: request\ncontent:\n  - type: method\n    content: P$0O"), "PATCH", "content: PATCH\n");
    check(&block("type: request\ncontent: [{ type: method, content: $0 }]"), "PUT", "content: PUT }]");
    check(&block("type: auth\nattrs: { uid: a, authType: \"b$0\" }"), "basic", "authType: \"basic\" }");
    check(&block("type: auth\nattrs:\n  uid: a\n  au$0"), "authType", "  uid: a\n  authType: \n");
}

#[test]
fn cells_follow_their_table_and_column_while_half_typed() {
    check(&rows_of("headers-table", "- row: [Con$0"), "Content-Type", "- row: [Content-Type\n");
    check(&rows_of("headers-table", "- row: [accept, $0]"), "*/*", r#"[accept, "*/*"]"#);
    check(&rows_of("headers-table", "- row: [Accept, \"te$0]"), "text/html", r#"[Accept, "text/html"]"#);
    check(&rows_of("headers-table", "- row:\n          - \"Accept\"\n          - $0"), "text/html", "- text/html\n");
    check(
        &rows_of("assertions-table", "- row: [\"a, b\", status, gr$0, \"1\"]"),
        "greater-than",
        "status, greater-than, ",
    );
    check(&rows_of("options-table", "- row: [follow_redirects, $0]"), "false", r#", "false"]"#);
    check(&auth("basic", &[["$0", ""]]), "password", r#"["password", ""]"#);
    check(&(get("http://h/{id}/:part") + &table("path-table", &[["$0", ""]])), "part", r#"["part", ""]"#);
}

#[test]
fn whole_rows_are_offered_below_rows() {
    check(
        &rows_of("headers-table", "- row: [a, b]\n      Acc$0"),
        "Accept",
        "]\n      - row: [Accept, \"application/json\"]\n",
    );
    check(&rows_of("query-table", "- $0"), "row", "rows:\n      - row: [\"name\", \"value\"]\n");
    check(&rows_of("headers-table", "$0"), "X-Request-Id", "[X-Request-Id, \"{{$faker.string.uuid()}}\"]");
}

#[test]
fn variables_close_their_braces_and_quote_a_bare_value() {
    check(&url("\"{{B$0/a\""), "BASE", "content: \"{{BASE}}/a\"\n");
    check(&url("\"{{B$0}}\""), "BASE", "content: \"{{BASE}}\"\n");
    check(&url("\"{{B$0EY}}\""), "BASE", "content: \"{{BASE}}\"\n");
    check(&url("{{$0}}"), "BASE", "content: \"{{BASE}}\"\n");
    check(&url("{{$0/a"), "BASE", "content: \"{{BASE}}/a\"\n");
    check(&rows_of("headers-table", "- row: [X, Bearer {{$0]"), "KEY", "[X, \"Bearer {{KEY}}\"]");
    check(&body("json_body", "{ \"a\": {{$fa.numint$0 }"), "$faker.number.int", "{ \"a\": {{$faker.number.int()}} }");
    check(&(captures(&[["id", "1"]]) + &url("\"{{$0\"")), "process.id", "\"{{process.id}}\"");
}

#[test]
fn the_one_brace_that_an_editor_has_closed_is_not_left_over() {
    check(&url("\"http://{{B$0}/a\""), "BASE", "content: \"http://{{BASE}}/a\"\n");
    check(&url("{{B$0}"), "BASE", "content: \"{{BASE}}\"\n");
    check(&rows_of("headers-table", "- row: [{{K$0}, a]"), "KEY", "[\"{{KEY}}\", a]");
    check(&body("json_body", "{ \"a\": {{K$0} }"), "KEY", "{ \"a\": {{KEY}} }\n");
    // Here it is the object's own.
    check(&body("json_body", "{\"a\": {{K$0}"), "KEY", "{\"a\": {{KEY}}}\n");
}

#[test]
fn a_variable_shows_its_value_unless_that_is_secret() {
    let items = open(&url("\"{{$0\""), &[LOCAL, PRIVATE]).completions();
    assert_eq!(
        (&each(&items, "label")[..2], &each(&items, "detail")[..2]),
        (&["BASE", "KEY"][..], &["http://api.test", "***"][..])
    );
}

#[test]
fn a_long_list_of_variables_is_cut_and_narrows_with_what_is_typed() {
    let environment: String = (100..200).map(|number| format!("V{number}=x\n")).collect();
    assert_eq!(
        open(&url("\"{{$0\""), &[(".env", &environment)]).at_cursor("textDocument/completion")["isIncomplete"],
        true
    );
    assert_eq!(each(&open(&url("\"{{v199$0\""), &[(".env", &environment)]).completions(), "label"), ["V199"]);
}

#[test]
fn paths_come_from_the_last_response() {
    let api = Api::start(|_| Reply::json(r#"{"items":[{"id":9007199254740993}],"a.b":true,"token":"abcdefgh"}"#));
    let text =
        section("One", "GET", &api.url("/")) + &rows_of("assertions-table", "- row: [a, status, exists]\n      $0");
    let mut opened = open(&text, &[]);
    assert!(!each(&opened.completions(), "label").contains(&"body.items[0].id"));
    opened.editor.run(FILE, "One");
    assert_lacks(json!(opened.completions()), "abcdefgh");
    assert!(each(&opened.completions(), "label").contains(&"body[\"a.b\"]"));
    assert_has(opened.accept("body.items[0].id"), r#"- row: ["", "body.items[0].id", equals, "9007199254740993"]"#);
    assert_has(&opened.editor.run(FILE, "One")["results"][0]["summary"], "2/2");

    opened.marked = "$res.$0\"".to_owned();
    opened.editor.replace(
        FILE,
        "```void\n---\ntype: assertions",
        &(captures(&[["t", "{{$res."]]) + "```void\n---\ntype: assertions"),
    );
    assert_has(opened.accept("$res.body.token"), r#"["t", "{{$res.body.token}}"]"#);
}

#[test]
fn links_and_uploads_list_what_is_there() {
    let shared = block(&format!("type: headers-table\nattrs: {{ uid: h-1 }}\n{}", rows(&[["X-Team", "a"]])));
    let files = [("lib/shared.void", shared.as_str()), ("img/cat 1.png", "")];
    let link = block("type: linkedFile\nattrs:\n  originalFile: $0");
    assert_has(open(&link, &files).accept("/lib/shared.void"), "originalFile: \"/lib/shared.void\"\n");
    let link = block("type: linkedBlock\nattrs:\n  originalFile: /lib/shared.void\n  blockUid: $0");
    assert_has(open(&link, &files).accept("headers X-Team: a"), "blockUid: h-1\n");
    let upload = block("type: restFile\ncontent:\n  - type: fileLink\n    attrs:\n      filePath: img/$0");
    assert_has(open(&upload, &files).accept("img/cat 1.png"), "filePath: \"img/cat 1.png\"\n");
}

#[test]
fn no_position_in_a_messy_file_upsets_the_server() {
    let text = "é😀\r\n```void\r\n---\r\ntype: headers-table\nattrs: {é: [\"😀\\\n  rows:\n  - row: [é, {{ 😀, 'x''\n  -\n- - é:\n---\n```\n```void\n{{";
    let mut opened = open(text, &[LOCAL]);
    let uri = opened.editor.uri(FILE);
    for (offset, _) in text.char_indices().chain([(text.len(), ' ')]) {
        let position = opened.editor.position(&uri, offset);
        let params = json!({ "textDocument": { "uri": uri }, "position": position, "range": { "start": position, "end": position }, "context": { "diagnostics": [], "triggerKind": 1 } });
        for method in ["codeAction", "definition"] {
            assert!(opened.editor.request(&format!("textDocument/{method}"), &params).is_array());
        }
        assert!(!opened.editor.request("textDocument/completion", &params).is_null());
        opened.editor.request("textDocument/hover", &params);
    }
}
