use super::*;

#[test]
fn without_frames_it_is_a_handshake_check() {
    let api = websocket_server(echo_frames);
    let result = run(&(socket_to(&api) + &assertions(&[["body.connected", "equals", "true"]])));
    assert_passed(&result);
    assert_eq!([&result["protocol"], &result["method"], &result["status"]], [&json!("ws"), &json!("WS"), &json!(101)]);
    assert_eq!(body_of(&result)["url"], format!("ws://{}/", api.address));
}

#[test]
fn body_blocks_are_sent_in_order() {
    let frames = body("json_body", "[{{N}}]") + &body("yml_body", "two") + &body("json_body", r#""{{QUOTED}}""#);
    let text = socket_to(&websocket_server(echo_frames)) + &frames + &options(&[["max_events", "3"]]);
    assert_eq!(answer(&text)["events"], json!([{ "data": [3] }, { "data": "two" }, { "data": "a \"b\"" }]));
    assert_has(error_of(&run(&(text + &body("json_body", "{{MISSING}}")))), "MISSING");
}

#[test]
fn a_server_that_opens_no_socket_fails_the_section() {
    assert_has(error_of(&run(&socket_to(&Api::echo()))), "answered 200 and opened no WebSocket");
    let refused = socket_to(&Api::start(|_| Reply::status(403)));
    assert_eq!(run(&refused)["success"], false);
    assert_passed(&run(&(refused + &assertions(&[["status", "equals", "403"]]))));
}

#[test]
fn frames_are_not_sent_again_by_a_retry() {
    let api = Api::start(|_| Reply::status(503));
    Sandbox::new().run(&(socket_to(&api) + &body("json_body", "1")), &["--retry", "2", "--retry-delay", "1ms"]);
    assert_eq!(api.targets(), ["/"]);
}

#[test]
fn a_drop_keeps_what_had_arrived() {
    let api = websocket_server(|socket| socket.send("last".into()));
    let result = run(&(socket_to(&api) + &options(&[["duration", "30s"]])));
    assert_has(error_of(&result), "broke off");
    assert_eq!(body_of(&result), json!({ "events": [{ "data": "last" }], "connected": true, "endedBy": "error" }));
}
