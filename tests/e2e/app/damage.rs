//! Each construct that the app damages gets a warning, and a fix that leaves what is sent as it was.

use super::*;

/// Gives what is sent, and the mended text.
#[track_caller]
fn mended(api: &Api, text: &str) -> (Received, String) {
    let [_, result] = ["\r\n", "\n"].map(|line_end| {
        let sandbox = Sandbox::with(&[(FILE, &text.replace('\n', line_end))]);
        let run = run_passing(&sandbox, FILE);
        assert_lacks(run.stdout + &run.stderr, "Voiden app");
        let before = api.last();
        let mended = apply_fix(&sandbox, DAMAGE);
        assert_eq!(mended.replace("\r\n", "\n").replace('\n', line_end), mended);
        run_passing(&sandbox, FILE);
        let parts = |it: &Received| {
            let mut headers: Vec<_> = it.headers.iter().map(|(name, it)| (name.to_lowercase(), it.clone())).collect();
            headers.sort();
            (it.method.clone(), it.target.clone(), headers, it.text())
        };
        assert_eq!(parts(&api.last()), parts(&before), "{mended}");
        (before, mended)
    });
    result
}

/// For blocks that need another kind of server.
#[track_caller]
fn mended_text(text: &str) -> String {
    let sandbox = Sandbox::with(&[(FILE, text)]);
    let errors = || sandbox.cli(&["check", FILE]).stdout.matches("error[").count();
    let before = errors();
    let mended = apply_fix(&sandbox, DAMAGE);
    assert!(errors() <= before, "{mended}");
    mended
}

#[test]
fn a_request_gets_its_method_and_then_its_url() {
    let api = Api::echo();
    let url = api.url("/x");
    for (content, expected) in [
        (format!("\n  - type: url\n    content: {url}"), "  - { type: method, content: GET }\n  - type: url\n"),
        (format!("\n- type: url\n  content: {url}\n- type: method\n  content: PUT"), "PUT\n- type: url\n"),
        (format!(" [{{ type: url, content: '{url}' }}]"), "[{ type: method, content: GET }, { type: url"),
        (
            format!("\n  - {{ type: method, content: PUT }}\n  - type: paragraph\n  - type: url\n    content: {url}"),
            "PUT }\n  - type: url\n",
        ),
        (
            format!("\n  - {{ type: method, content: PUT }}\n  - type: url\n    content: {url}\n  - type: retry"),
            "/x\n---",
        ),
    ] {
        assert_has(mended(&api, &block(&format!("type: request\ncontent:{content}"))).1, expected);
    }
}

#[test]
fn a_linked_child_is_copied() {
    let api = Api::echo();
    let link = "{ type: linkedBlock, attrs: { originalFile: /a.void, blockUid: u } }";
    let url = format!("{{ type: url, attrs: {{ uid: u }}, content: '{}' }}", api.url("/shared"));
    let request = |url: &str| block(&format!("type: request\ncontent: [{{ type: method, content: GET }}, {url}]"));
    let (sent, text) = mended(&api, &(request(&url) + &separator("B") + &request(link)));
    assert_eq!((sent.target.as_str(), text.contains("linkedBlock")), ("/shared", false));
}

#[test]
fn other_blocks_get_the_children_that_their_rules_ask_for() {
    for (yaml, expected) in [
        ("type: socket-request\ncontent: [{ type: surl, content: 'wss://h' }]", "{ type: smethod, content: WSS }, "),
        ("type: socket-request\ncontent: [{ type: proto }, { type: surl, content: h }]", "GRPC }, { type: surl"),
        ("type: socket-request", "\ncontent: [{ type: smethod, content: WS }, { type: surl"),
        ("type: mcp-connection\ncontent:\n  - type: mcpurl\n    content: h", "h\n  - { type: mcpoperation"),
        ("type: gqlquery\nattrs: { body: '{a}' }\ncontent: [{ type: gqlurl, content: h }]", "{ body: \"{a}\" }"),
        ("type: tool\nattrs: { name: t }\ncontent: [{ type: toolverifies }]", "toolparams, attrs: { rows: [] } }, "),
        ("type: json_body\nattrs: { body: '1' }\ncontent:\n  - type: note", "content: []"),
    ] {
        assert_has(mended_text(&block(yaml)), expected);
    }
}

#[test]
fn short_rows_are_filled_at_their_end() {
    let api = Api::echo();
    let cell = |text| format!("{{ type: tableCell, content: [{{ type: paragraph, content: {text} }}] }}");
    let expanded = format!(
        "type: headers-table\ncontent:\n  - type: table\n    content:\n{}",
        [vec!["X-A", "a"], vec!["X-B", "b", "why"]]
            .map(|texts| format!(
                "      - {{ type: tableRow, content: [{}] }}",
                texts.into_iter().map(cell).collect::<Vec<_>>().join(", ")
            ))
            .join("\n")
    );
    for (table, expected) in [
        (table_of("headers-table", &["row: [X-A, a]", "row: [X-B, b, why]", "row: [X-C, c,]"]), "[X-A, a, null]"),
        (
            table_of("headers-table", &["row:\n          - X-A\n          - a # one", "row: [X-B, b, null]"]),
            "- a # one\n          - null\n",
        ),
        (
            table_of("assertions-table", &["row: [a, status, exists]", "row: [b, status, equals, '200']"]),
            "exists, null]",
        ),
        (block(&expanded), "{ type: tableCell, content: [{ type: paragraph }] }]"),
    ] {
        assert_has(mended(&api, &(get(&api.url("/")) + &table)).1, expected);
    }
}

#[test]
fn a_map_in_a_cell_gets_quotes() {
    let text = get("http://h") + &table_of("query-table", &["row: [filter, {a: b}]"]);
    assert_has(mended_text(&text), "[filter, \"{a: b}\"]");
}

#[test]
fn rows_under_attrs_become_a_table_with_the_same_uid() {
    let api = Api::echo();
    let rows = "[{ field: status, operator: equals, expectedValue: 200 }, { field: body.no, enabled: false }]";
    let table = block(&format!("type: assertions-table\nattrs: {{ uid: kept, rows: {rows} }}"));
    let (_, text) = mended(&api, &(get(&api.url("/")) + &table));
    assert_has(text, "uid: kept\ncontent:\n  - type: table\n    rows:\n      - row: [\"\", status, equals, \"200\"]");
}

#[test]
fn a_fence_in_a_body_is_split_and_still_sent_whole() {
    let api = Api::echo();
    let head = request("POST", &api.url("/")) + &headers(&[["Content-Type", "text/markdown"]]);
    let quoted = block("type: xml_body\nattrs: { body: \"a\\n```js\\nb\\n```\" }");
    for body in [body("xml_body", "a\n```js\nb\n```"), quoted] {
        assert_eq!(mended(&api, &(head.clone() + &body)).0.text(), "a\n```js\nb\n```");
    }
    assert_has(mended_text(&(head + &body("post_script", "/*\n```js\n```\n*/"))), "``` js");
}

#[test]
fn text_with_slashes_moves_to_a_block_that_the_app_leaves_alone() {
    let api = Api::echo();
    let head = request("POST", &api.url("/")) + &headers(&[["Content-Type", "text/plain"]]);
    let (sent, text) = mended(&api, &(head + &body("json_body", "see http://a/b")));
    assert_eq!((sent.text().as_str(), text.contains("type: xml_body")), ("see http://a/b", true));
}

#[test]
fn a_content_type_becomes_a_header_row() {
    let api = Api::echo();
    let described = table_of("headers-table", &["row: [X-A, a, why]"]);
    for (others, attrs, expected) in [
        ("", "\n  contentType: text\n  body: see http://a", "[Content-Type, text/plain]"),
        (&*described, " { body: <p/>, contentType: html }", "[Content-Type, text/html, null]"),
    ] {
        let text = request("POST", &api.url("/")) + others + &block(&format!("type: json_body\nattrs:{attrs}"));
        let (_, text) = mended(&api, &text);
        assert_has(&text, expected);
        assert_lacks(text, "contentType");
    }
}

#[test]
fn a_text_frame_takes_its_type_from_a_header_row() {
    let api = streams::websocket_server(streams::echo_frames);
    let socket = format!(
        "type: socket-request\ncontent: [{{ type: smethod, content: WS }}, {{ type: surl, content: 'ws://{}' }}]",
        api.address
    );
    let text = block(&socket)
        + &block("type: json_body\nattrs: { contentType: text, body: 'PING http://x {{V}}' }")
        + &body("json_body", "[\"{{V}}\"] // Gone.")
        + &table("options-table", &[["max_events", "2"]]);
    let sandbox = Sandbox::with(&[(FILE, &text), (".env", "V=a&\"")]);
    let events = |text: &str| sandbox.run_one(text)["body"].clone();
    let (before, after) = (events(&text), events(&apply_fix(&sandbox, DAMAGE)));
    for body in [before, after] {
        let body: Value = serde_json::from_str(body.as_str().unwrap()).unwrap();
        assert_eq!(
            [&body["events"][0]["data"], &body["events"][1]["data"]],
            [&json!("PING http://x a&\""), &json!(["a&\""])]
        );
    }
}

#[test]
fn an_operation_name_becomes_an_option() {
    let api = Api::echo();
    let attrs = "operationName: B, body: 'query A { a } query B { b }'";
    let url = api.url("/");
    for yaml in [
        format!("content: [{{ type: gqlurl, content: '{url}' }}, {{ type: gqlbody, attrs: {{ {attrs} }} }}]"),
        format!("attrs: {{ endpoint: '{url}', {attrs} }}"),
    ] {
        let (sent, text) = mended(&api, &block(&format!("type: gqlquery\n{yaml}")));
        assert_has(sent.text(), "\"operationName\":\"B\"");
        assert_has(text, "- row: [operation_name, B]");
    }
}

fn tool(attrs: &str) -> String {
    let verifies =
        "- type: toolverifies\n    attrs:\n      rows:\n        - sectionLabel: A\n        - { sectionLabel: A }";
    block(&format!("type: tool\nattrs:\n  name: t{attrs}\ncontent:\n  - type: toolparams\n  {verifies}"))
}

#[test]
fn a_verdict_in_the_old_attribute_is_read_and_becomes_an_option() {
    let api = Api::echo();
    let status = "\n  verificationStatus:\n    state: verified\n    lastCheckedAt: 2026-01-02T03:04:05.000Z";
    let text = section("A", "GET", &api.url("/")) + &tool(status);
    let sandbox = Sandbox::with(&[(FILE, &text)]);
    let written = || (sandbox.cli(&["tool", "verify", "--write"]), sandbox.read(FILE)).1;
    assert_eq!(written(), text);
    let mended = apply_fix(&sandbox, DAMAGE);
    assert_has(&mended, "row: [verification_status, \"verified at 2026-01-02T03:04:05.000Z\"]");
    assert_eq!(written(), mended);
}

#[test]
fn a_policy_for_the_whole_tool_moves_to_its_rows() {
    let text = mended_text(&(section("A", "GET", "http://h") + &tool("\n  onFailure: advertise-degraded")));
    assert_has(&text, "- sectionLabel: A\n          onFailure: advertise-degraded\n");
    assert_has(&text, "{ sectionLabel: A, onFailure: advertise-degraded }");
    assert_eq!(text.matches("onFailure").count(), 2);
}

#[test]
fn what_survives_or_does_not_matter_gets_no_warning() {
    let link = "type: openapispecLink\nattrs: { uid: o, filePath: shop.yaml, filename: shop.yaml, isExternal: false }";
    let head = section("A", "POST", "http://h");
    for blocks in [
        block(link),
        block("type: json_body\nattrs: { contentType: json, body: '{\"a\": \"http://x\"} // A comment.' }"),
        headers(&[["Content-Type", "text/csv"]]) + &block("type: xml_body\nattrs: { contentType: text, body: a//b }"),
        headers(&[["Content-Type", "text/markdown"]]) + &body("xml_body", "```\nplain\n```\n``` js\nspaced\n```"),
        table_of("query-table", &["row: [a, b, null]", "row: [c, d, why]"]),
        tool("\n  onFailure: withdraw"),
        block("type: gqlquery\nattrs: { uid: g, endpoint: h, body: '{a}' }")
            .replace("```void", &(separator("B") + "```void")),
    ] {
        let sandbox = Sandbox::with(&[("shop.yaml", "openapi: 3.1.0")]);
        assert_eq!(sandbox.check(&(head.clone() + &blocks), &[]), [""; 0], "{blocks}");
    }
}
