//! No message from an editor costs it the connection, short of one whose end cannot be found.

use super::*;

fn opened() -> Opened {
    open(&("😀é\n\n".to_owned() + &section("A", "GET", "http://127.0.0.1/")), &[])
}

#[track_caller]
fn assert_still_served(Opened { editor, sandbox, .. }: &mut Opened) {
    assert_eq!(editor.list("textDocument/documentSymbol", FILE)[0]["name"], "A");
    assert_no_panic(sandbox);
}

fn change(editor: &Editor, range: &Value, text: &str) -> Value {
    let document = json!({ "uri": editor.uri(FILE), "version": 1 });
    json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] })
}

fn range([line, character]: [u32; 2], [end_line, end_character]: [u32; 2]) -> Value {
    json!({ "start": { "line": line, "character": character }, "end": { "line": end_line, "character": end_character } })
}

#[test]
fn what_is_not_json_rpc_gets_an_error() {
    let mut opened = opened();
    let deep = "[".repeat(100_000);
    let cases = [("", -32700), ("{\"id\":", -32700), (&deep, -32700), ("[]", -32600), ("7", -32600), ("{}", -32600)];
    for (body, code) in cases {
        opened.editor.heard.clear();
        opened.editor.peer.send_body(body.as_bytes());
        let reply = opened.editor.wait_for(|message| message["error"].is_object());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&Value::Null, &json!(code)), "{body:.20}");
        assert_still_served(&mut opened);
    }
    opened.editor.peer.send_body(br#"{"id": 900, "method": 1}"#);
    assert_eq!(opened.editor.reply_to(900)["error"]["code"], -32600);
}

#[test]
fn wrong_methods_and_parameters_get_an_error() {
    let mut opened = opened();
    let command = |name: &str, argument: Value| json!({ "command": name, "arguments": [argument] });
    for (method, params) in [
        ("textDocument/unknown", json!({})),
        ("initialize", json!({ "capabilities": {} })),
        ("textDocument/hover", Value::Null),
        ("textDocument/hover", json!({ "textDocument": { "uri": "not a uri" }, "position": { "line": -1 } })),
        ("workspace/executeCommand", command("voiden.unknown", json!({}))),
        ("workspace/executeCommand", command("voiden.runSection", json!(7))),
    ] {
        let id = opened.editor.peer.ask(method, &params);
        assert!(opened.editor.reply_to(id)["error"].is_object(), "{method} {params}");
    }
    opened.editor.peer.notify("textDocument/didChange", &json!({ "textDocument": 1 }));
    opened.editor.peer.notify("workspace/didChangeConfiguration", &json!({ "settings": [1] }));
    opened.editor.peer.send(json!({ "id": "never asked", "result": null }));
    assert_still_served(&mut opened);
}

/// JavaScript can hold half of a character, and Neovim any bytes.
#[test]
fn text_that_is_not_unicode_is_taken_with_a_replacement_character() {
    for broken in [&br"\ud83d"[..], b"\xe9"] {
        let mut opened = opened();
        let at = opened.editor.cursor(FILE, "http://127.0.0.1/$0")["position"].clone();
        let params = change(&opened.editor, &json!({ "start": at, "end": at }), "{{aBROKENb}}");
        let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params }).to_string();
        let (before, after) = message.split_once("BROKEN").unwrap();
        opened.editor.peer.send_body(&[before.as_bytes(), broken, after.as_bytes()].concat());
        assert_has(opened.editor.wait_for(|message| message["params"]["version"] == 1), "`a\u{fffd}b`");
    }
}

#[test]
fn a_position_outside_the_text_or_inside_a_character_is_moved_to_the_nearest() {
    for encoding in ["utf-8", "utf-16"] {
        let sandbox = Sandbox::with(&[(FILE, &opened().editor.text(FILE))]);
        let capabilities = json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } });
        let mut opened = Opened { editor: Editor::start(&sandbox, &capabilities), sandbox, marked: String::new() };
        let editor = &mut opened.editor;
        editor.open(FILE);
        let far = u32::MAX;
        for range in [range([0, 1], [0, 5]), range([0, far], [0, 1]), range([far, far], [far, 0])] {
            let (document, context) =
                (json!({ "uri": editor.uri(FILE) }), json!({ "diagnostics": [], "triggerKind": 1 }));
            let params =
                json!({ "textDocument": document, "position": range["start"], "range": range, "context": context });
            for method in ["hover", "completion", "definition", "prepareRename", "codeAction", "inlayHint"] {
                editor.request(&format!("textDocument/{method}"), &params);
            }
            editor.peer.notify("textDocument/didChange", &change(editor, &range, "😀"));
        }
        assert_still_served(&mut opened);
    }
}

#[test]
fn headers_are_read_in_any_case_and_number() {
    let mut opened = opened();
    let body = r#"{"jsonrpc": "2.0", "id": 900, "method": "workspace/symbol", "params": {"query": ""}}"#;
    let head = format!("A: 1\r\ncontent-length:{}\r\nContent-Type: application/json\r\n\r\n", body.len());
    opened.editor.peer.send_unframed((head + body).as_bytes());
    assert!(opened.editor.reply_to(900)["result"].is_array());
}

#[test]
fn a_message_without_a_usable_length_ends_that_connection_alone() {
    let mut other = opened();
    for head in ["Content-Length: many\r\n\r\n", "Content-Length: 99999999999\r\n\r\n", "{}\r\n\r\n", &"x".repeat(9000)]
    {
        let mut editor = other.sandbox.editor();
        editor.peer.send_unframed(head.as_bytes());
        assert_has(editor.wait_for(|message| message["error"].is_object()), "Content-Length");
        editor.peer.finish();
    }
    assert_still_served(&mut other);
}
