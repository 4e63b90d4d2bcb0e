use super::*;
use std::io::{Read, Write};

fn endless() -> Api {
    event_stream(|stream| (0..).try_for_each(|n| write!(stream, "data: {{\"n\": {n}}}\n\n")))
}

fn one_then_silence() -> Api {
    event_stream(|stream| {
        stream.write_all(b"data: is very-secret-value\n\n").and_then(|()| stream.read(&mut [0])).map(drop)
    })
}

#[test]
fn events_are_read_by_the_standard_however_they_are_cut() {
    let api = event_stream(|stream| {
        let text = "\u{feff}event: tick\r\nid: 7\r\ndata: {\"n\":\r\ndata: 12345678901234567890}\r\n\r\n: note\n\n\
            data:é\rdata\r\rretry: 1\n\ndata: unfinished";
        stream.set_nodelay(true)?;
        text.bytes().try_for_each(|byte| stream.write_all(&[byte]))
    });
    let events = json!([
        { "data": { "n": 12345678901234567890_u64 }, "event": "tick", "id": "7" },
        { "data": "é\n", "event": "message", "id": "7" },
    ]);
    assert_eq!(answer(&get(&api.url("/"))), json!({ "events": events, "endedBy": "server" }));
}

#[test]
fn an_endless_stream_ends_at_a_limit_and_says_which() {
    let checks = [["body.events.length", "equals", "100"], ["body.events[99].data.n", "equals", "99"]];
    assert_eq!(answer(&(get(&endless().url("/")) + &assertions(&checks)))["endedBy"], "max_events");
    let chatter = event_stream(|stream| (0..).try_for_each(|_| stream.write_all(b": still here\n")));
    let ended = answer(&(get(&chatter.url("/")) + &options(&[["duration", "100ms"]])));
    assert_eq!(ended, json!({ "events": [], "endedBy": "duration" }));
    let late = get(&one_then_silence().url("/")) + &options(&[["timeout", "500ms"], ["duration", "0"]]);
    assert_has(error_of(&run(&late)), "timed out");
}

#[test]
fn memory_is_bounded_whatever_the_server_sends() {
    let one_line = event_stream(|stream| (0..).try_for_each(|_| stream.write_all(&[b'x'; 1 << 16])));
    assert_has(error_of(&run(&(get(&one_line.url("/")) + &options(&[["duration", "0"]])))), "limit of 16 MiB");
}

#[test]
fn a_capture_reaches_into_an_event() {
    let api = Api::echo();
    let first = get(&endless().url("/")) + &captures(&[["n", "{{$res.body.events[2].data.n}}"]]);
    Sandbox::new().run(&(first + &section("B", "GET", &api.url("/{{process.n}}"))), &[]);
    assert_eq!(api.targets(), ["/2"]);
}

#[test]
fn the_editor_sees_each_event_masked_while_the_stream_is_open_and_can_cancel() {
    let text = get(&one_then_silence().url("/")) + &options(&[["duration", "0"]]);
    let sandbox = Sandbox::with(&[("a.void", &text), (".env", "API_TOKEN=very-secret-value")]);
    let mut editor = sandbox.editor();
    editor.open("a.void");
    let id = editor.begin("voiden.runFile", "a.void", &json!({}));
    let report = editor.wait_for(|message| message["params"]["value"]["kind"] == "report");
    assert_has(&report["params"]["value"]["message"], "is {{API_TOKEN}}");
    editor.execute("voiden.cancel", "a.void", &json!({}));
    assert_has(editor.reply_to(id), r#""cancelled":true"#);
}
