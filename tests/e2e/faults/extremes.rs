//! Input that is far deeper, longer or larger than anyone means. A stack overflow would take the whole hub with it.

use super::*;
use crate::support::streams::event_stream;
use std::io::Write;

const DEEP: usize = 100_000;

/// Runs `text` through the hub, whose threads have less stack than a command has.
#[track_caller]
fn results_in(sandbox: &Sandbox, text: &str) -> Vec<Value> {
    sandbox.write(FILE, text);
    let reply = sandbox.agent().call("run_request", &json!({ "filePath": FILE })).json();
    assert_no_panic(sandbox);
    reply["results"].as_array().unwrap().iter().map(|item| item["result"].clone()).collect()
}

#[track_caller]
fn result_of(text: &str) -> Value {
    results_in(&Sandbox::new(), text).remove(0)
}

fn nested(opening: &str, closing: &str, depth: usize) -> String {
    opening.repeat(depth) + &closing.repeat(depth)
}

#[test]
fn a_time_beyond_any_clock_is_no_limit_or_is_refused() {
    let (api, stream) = (Api::echo(), event_stream(|stream| stream.write_all(b"data: 1\n\n")));
    for url in [api.url("/"), stream.url("/")] {
        assert_passed(&result_of(&(get(&url) + &options(&[["timeout", "1.8e19"], ["duration", "1.8e19"]]))));
    }
    for time in ["1e300", "-1", "NaN", "inf"] {
        assert_has(error_of(&result_of(&(get(&api.url("/")) + &options(&[["timeout", time]])))), "is not a value");
    }
    assert_passed(&Sandbox::new().run(&get(&api.url("/")), &["--timeout", "1.8e19"])[0]);
}

#[test]
fn a_path_may_have_any_number_of_steps() {
    let api = Api::start(|_| Reply::json(r#"{"a": "x"}"#));
    let field = format!("body.a{}", ".0".repeat(DEEP));
    assert_passed(&result_of(&(get(&api.url("/")) + &assertions(&[[&field, "equals", "x"]]))));
}

#[test]
fn a_link_through_endless_folders_is_broken() {
    let link = linked_file(&format!("/{}b.void", "a/".repeat(DEEP)));
    assert_has(error_of(&result_of(&(get(&Api::echo().url("/")) + &link))), "b.void");
}

#[test]
fn deep_json_is_sent_received_and_shown() {
    let api = Api::start(|request| Reply::json(request.text()));
    let text = section("A", "POST", &api.url("/")) + &body("json_body", &nested("[", "]", DEEP));
    let mut opened = open(&(text + &body("post_script", "vd.log(typeof vd.response.body)")), &[]);
    opened.editor.run(FILE, "A");
    assert_eq!(api.last().body.len(), 2 * DEEP);
    assert_has(opened.editor.hover(FILE, "ht$0tp://"), "200");
    assert_no_panic(&opened.sandbox);
}

#[test]
fn a_capture_of_the_deepest_json_does_not_cost_the_other_captures() {
    let api = Api::start(|_| Reply::json(nested("[", "]", 127)));
    let sandbox = Sandbox::new();
    for (name, expression) in [("kept", "{{$res.status}}"), ("deep", "{{$res.body}}")] {
        assert_passed(&sandbox.run_one(&(get(&api.url("/")) + &captures(&[[name, expression]]))));
    }
    assert_passed(
        &sandbox.run_one(&(request("POST", &api.url("/{{process.kept}}")) + &body("json_body", "{{process.deep}}"))),
    );
    assert_eq!((api.last().target, api.last().text()), ("/200".to_owned(), nested("[", "]", 127)));
}

#[test]
fn a_script_that_recurses_or_nests_without_end_fails() {
    let api = Api::echo();
    for script in [
        "(function again() { again() })()".to_owned(),
        nested("(", ")", DEEP),
        format!("let a = []; for (let i = 0; i < {DEEP}; i++) a = [a]; vd.variables.set('a', a)"),
    ] {
        error_of(&result_of(&(get(&api.url("/")) + &body("pre_script", &script))));
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_deep_pattern_fails_its_row() {
    let row = assertions(&[["body", "matches", &nested("(", ")", DEEP)]]);
    assert_eq!(result_of(&(get(&Api::echo().url("/")) + &row))["success"], false);
}

#[test]
fn a_deep_graphql_query_is_left_to_the_server() {
    let api = Api::start(|_| Reply::json("{}"));
    let query = json!({ "type": "gqlbody", "attrs": { "body": nested("{a", "}", DEEP / 5) } });
    let children = json!([{ "type": "gqlurl", "content": api.url("/") }, query]);
    assert_passed(&result_of(&block(&format!("type: gqlquery\ncontent: {children}"))));
}

#[test]
fn numbers_with_huge_exponents_are_compared() {
    let api = Api::start(|_| Reply::json("[1e999999999999, 1e-999999999999]"));
    let rows = [["body[0]", "greater-than", "1"], ["body[1]", "less-than", "1"], ["body[0]", "not-equals", "1"]];
    assert_passed(&result_of(&(get(&api.url("/")) + &assertions(&rows))));
}

/// In time that grows with the square of its length, each would outlast the client's patience.
#[test]
fn a_very_long_line_is_read_in_one_pass() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let mut check = |text: String| {
        sandbox.write(FILE, text);
        agent.ok("check_file", &json!({ "filePath": FILE }))["diagnostics"].take()
    };
    assert_eq!(check(get("http://127.0.0.1/") + &body("xml_body", &"{{$faker.a(}".repeat(DEEP))), json!([]));
    assert_has(check(block(&format!("type: a\nrow: [\"{}\" b", "{{,".repeat(2 * DEEP)))), "invalid-block");
    let curl = format!("curl 127.0.0.1 -d {} --unknown", "a".repeat(20 * DEEP));
    assert_has(agent.refused("add_request", &json!({ "filePath": FILE, "label": "A", "curl": curl })), "`--unknown`");
}
