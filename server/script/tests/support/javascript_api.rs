//! The JavaScript API. Both targets run these, one embedded and one under Node, through their own `javascript`.

use serde_json::json;

use crate::javascript;
use crate::support::{BODY, after_receiving, before_sending, check_error, logs, long_id, pair, passing, verdicts};

#[tokio::test]
async fn reading_leaves_everything_exactly_as_it_was() {
    let input = after_receiving(BODY);
    let source = r#"
        const { request, response } = vd;
        vd.assert(request.headers.find((header) => header.key === "Accept").value, "===", "*/*");
        vd.assert(response.body.items, "contains", "b");
        vd.assert(response.headers["set-cookie"], "===", "a=1\nb=2");
        vd.assert(response.headers.vary, "===", "x, y");
        vd.assert(response.cookies.a.HttpOnly, "truthy");
        vd.assert([response.time, response.size].join(), "===", "12.25,80");
        vd.assert(await vd.env.get("a-b"), "===", "dash");
        vd.assert(vd.env.get("toString"), "===", undefined);
        response.body = response.body;
        return;
    "#;
    let effects = passing(javascript(source, &input).await);
    assert_eq!(effects.assertions.len(), 8);
    assert_eq!((effects.request, effects.response), (input.request, input.response));
}

#[tokio::test]
async fn edits_the_request() {
    let input = before_sending();
    let source = r#"
        vd.assert(vd.response, "===", null);
        vd.request.method = "PUT";
        vd.request.url += "/1";
        vd.request.headers.push({ key: " X-Count ", value: 2 }, { key: "", value: "dropped" });
        vd.request.queryParams = { b: 1, a: "2" };
        vd.request.pathParams = { key: "id", value: "7" };
        vd.request.body = { z: 1, a: vd.variables.get("user").id };
    "#;
    let request = passing(javascript(source, &input).await).request;
    assert_eq!((&*request.method, &*request.url), ("PUT", "https://{{HOST}}/orders/1"));
    assert_eq!(request.headers, [input.request.headers, vec![pair("X-Count", "2")]].concat());
    assert_eq!(request.query, [pair("b", "1"), pair("a", "2")]);
    assert_eq!(request.path, [pair("id", "7")]);
    assert_eq!(request.body.unwrap(), r#"{"z":1,"a":12345678901234567890}"#);
}

#[tokio::test]
async fn edits_the_response() {
    let source = "vd.response.status = 200; vd.response.body.items.pop(); vd.response.size = 1";
    let response = passing(javascript(source, &after_receiving(BODY)).await).response.unwrap();
    assert_eq!((response.status, response.size), (200, 80));
    assert_eq!(response.body, r#"{"id":12345678901234567890,"total":1.5,"items":["a"],"note":null}"#);

    let response = passing(javascript("vd.response.body = 'hidden'", &after_receiving(BODY)).await).response.unwrap();
    assert_eq!((&*response.body, response.body_is_json), ("hidden", false));
}

#[tokio::test]
async fn a_body_that_is_not_valid_json_stays_text() {
    let source = r#"vd.assert(vd.response.body, "===", "[12345678901234567890")"#;
    passing(javascript(source, &after_receiving("[12345678901234567890")).await);
}

#[tokio::test]
async fn long_integers_stay_exact() {
    let body = r#"[12345678901234567890, -9007199254740992, 9007199254740991, "\"12345678901234567890", 1e21]"#;
    let source = r#"
        const [id] = vd.response.body;
        vd.assert(id, "==", "12345678901234567890");
        vd.assert(id, "!=", 12345678901234567891n);
        vd.variables.set("id", id);
        vd.log(vd.variables.get("id"), vd.response.body.map((item) => typeof item).join());
        vd.log(JSON.stringify({ id }), JSON.stringify([id], (_, item) => (typeof item === "bigint" ? `${item}` : item)));
    "#;
    let effects = passing(javascript(source, &after_receiving(body)).await);
    assert_eq!(effects.assertions[0].actual, Some(long_id()));
    assert_eq!(effects.variables, [("id".to_owned(), long_id())]);
    assert_eq!(
        logs(&effects),
        [
            "log: 12345678901234567890 bigint,bigint,number,string,number",
            r#"log: {"id":12345678901234567890} ["12345678901234567890"]"#
        ]
    );
}

#[tokio::test]
async fn assertions_record_and_never_throw() {
    let source = r#"vd.assert(200, "eq", "200");
        vd.assert(200, "===", "200", "strictly");
        vd.assert(2, "Greater Than", 1);
        vd.assert("abc", "matches", "^a.c$");
        vd.assert("abc", "regex", "(");
        vd.assert(1, "equals", 1);
        vd.assert(undefined, "falsy", null);
        vd.assert(null, "contains", "n");"#;
    let effects = javascript(source, &before_sending()).await;
    assert_eq!(verdicts(&effects), [true, false, true, true, false, false, true, false]);
    let [loose, strict, _, _, pattern, unknown, undefined, null] = &effects.assertions[..] else { unreachable!() };
    assert_eq!((&*loose.message, &*loose.operator, loose.line), (r#"200 == "200""#, "==", Some(1)));
    assert_eq!((&*strict.message, strict.line), ("strictly", Some(2)));
    assert!(pattern.reason.as_ref().unwrap().starts_with("SyntaxError"));
    assert_eq!(unknown.reason.as_deref(), Some("Unsupported operator: equals"));
    assert_eq!((&*undefined.message, &undefined.actual, &undefined.expected), ("undefined falsy", &None, &None));
    assert_eq!(null.actual, Some(json!(null)));
}

#[tokio::test]
async fn console_and_log_become_entries() {
    let source = r#"
        console.log("a", { b: [1] }, undefined);
        vd.log("WARNING", "careful");
        console.error(new TypeError("no"));
        vd.log("error");
        vd.log("");
        const cycle = {};
        cycle.self = cycle;
        vd.log(cycle, "😀".slice(0, 1), "\\ud83d");
    "#;
    assert_eq!(
        logs(&passing(javascript(source, &before_sending()).await)),
        [
            r#"log: a {"b":[1]} undefined"#,
            "warn: careful",
            "error: TypeError: no",
            "log: error",
            "log: [object Object] \u{fffd} \\ud83d"
        ]
    );
}

#[tokio::test]
async fn cancel_lets_the_script_finish_and_keeps_its_logs() {
    let source = "vd.cancel(); vd.log('after')";
    let effects = passing(javascript(source, &before_sending()).await);
    assert!(effects.cancelled);
    assert_eq!(logs(&effects), ["log: after"]);
    assert!(!javascript(source, &after_receiving(BODY)).await.cancelled);
}

#[tokio::test]
async fn an_error_discards_edits_and_keeps_the_rest() {
    let input = before_sending();
    let source = "vd.request.url = 'x'; vd.log('a');\nvd.variables.set('n', 1); vd.assert(1, 'truthy');\nnull.x;\n0";
    let effects = javascript(source, &input).await;
    check_error(&effects, "TypeError", Some(3));
    assert_eq!(effects.request, input.request);
    assert_eq!((effects.logs.len(), effects.variables.len(), effects.assertions.len()), (1, 1, 1));
}

#[tokio::test]
async fn errors_point_at_their_line() {
    for (source, message, line) in [
        ("1;\nlet = = 2;\n3", "SyntaxError", Some(2)),
        ("if (true) {\n1;\n", "SyntaxError", Some(2)),
        ("1;\nJSON.parse('{');\n3", "SyntaxError", Some(2)),
        ("await 1;\nmissing();\n3", "ReferenceError", Some(2)),
        ("[1].forEach(async () => {\nthrow new Error('unawaited');\n})", "unawaited", Some(2)),
        ("function again() { again() + 1 }\nagain()", "call stack", Some(1)),
        ("throw 'text'", "text", None),
        ("await new Promise(() => {})", "never settles", None),
        ("vd.request.headers = 'Accept'", "`voiden.request.headers` takes", None),
        ("vd.response.status = 'fine'", "must be a status code", None),
    ] {
        check_error(&javascript(source, &after_receiving(BODY)).await, message, line);
    }
}

#[tokio::test]
async fn a_rejection_handled_later_is_no_error() {
    passing(javascript("try { await Promise.reject(new Error()) } catch {}", &before_sending()).await);
}

#[tokio::test]
async fn nothing_leaks_into_the_next_script() {
    passing(javascript("leak = 1; Object.prototype.stain = 1", &before_sending()).await);
    passing(javascript("vd.assert(globalThis.leak ?? {}.stain, 'falsy')", &before_sending()).await);
}
