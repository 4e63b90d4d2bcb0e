//! What a reply spends its bytes on.

use super::{create, project_for, results, status_api};
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

const BUDGET: usize = 30_000;

fn numbered(count: usize, path: &str) -> String {
    (0..count)
        .map(|number| format!("### Read the order number {number}\nGET {{{{API}}}}{path}\n\n"))
        .collect::<Vec<_>>()
        .concat()
}

#[test]
fn thirteen_passes_are_brief() {
    let api = Api::echo();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    create(&mut agent, FILE, &numbered(13, "/"));
    let reply = agent.call("run_request", &json!({ "filePath": FILE }));
    assert!(reply.text.len() < 2000, "{}", reply.text);
    let reply = reply.ok();
    assert_eq!(reply["summary"], json!({ "total": 13, "passed": 13, "failed": 0, "skipped": 0 }));
    assert_eq!(reply["environment"], "local");
    let id = &reply["results"][0]["result"]["runId"];
    let first =
        json!({ "label": "Read the order number 0", "result": { "success": true, "status": 200, "runId": id } });
    assert_eq!(reply["results"][0], first);

    let full = agent.ok("run_request", &json!({ "filePath": FILE, "detail": "full" }));
    assert!(
        results(&full).iter().all(|it| it["result"]["responseHeaders"].is_object() && it["result"]["body"].is_string())
    );
    assert_has(agent.refused("run_request", &json!({ "filePath": FILE, "detail": "all" })), "`brief` or `full`");
}

#[test]
fn a_failure_has_its_place_its_values_and_the_start_of_its_body() {
    let api = status_api();
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    let text =
        "### A\nGET {{API}}/\n?? body.method equals PUT\n\n### B\nGET {{API}}/500\n\n### C\nGET {{API}}/{{NONE}}\n";
    create(&mut agent, FILE, text);
    let line_of =
        |part: &str| format!("{FILE}:{}", sandbox.read(FILE).lines().position(|it| it.contains(part)).unwrap() + 1);
    let reply = agent.call("run_request", &json!({ "filePath": FILE }));
    assert!(reply.is_error);
    let [checked, refused, unsent] = [0, 1, 2].map(|index| reply.json()["results"][index]["result"].clone());
    let message = "`body.method`: expected `equals PUT`, got \"GET\"";
    assert_eq!(
        checked["failures"],
        json!([{ "place": line_of("body.method"), "message": message, "expected": "PUT", "actual": "GET" }])
    );
    assert_has(&checked["body"], "target");
    assert_eq!((&refused["status"], &refused["request"]), (&json!(500), &json!(format!("GET {}", api.url("/500")))));
    assert!(refused["place"].is_string());
    assert_eq!(unsent["place"], line_of("{{NONE}}"));
    assert_has(&unsent["error"], "`NONE` has no value");
}

#[test]
fn the_budget_goes_to_failures_first() {
    let api = Api::start(|request| Reply {
        status: if request.target == "/bad" { 500 } else { 200 },
        ..Reply::json(json!(vec!["an \"item\""; if request.target == "/short" { 1 } else { 5000 }]))
    });
    let sandbox = project_for(&api);
    let mut agent = sandbox.agent();
    for (file, passes, path) in [("few.void", 11, "/"), ("many.void", 400, "/short")] {
        create(&mut agent, file, &(numbered(passes, path) + "### Last\nGET {{API}}/bad\n"));
        for detail in ["brief", "full"] {
            let reply = agent.call("run_request", &json!({ "filePath": file, "detail": detail }));
            assert!(reply.text.len() <= BUDGET, "{} bytes", reply.text.len());
            let reply = reply.json();
            let (last, others) = results(&reply).split_last().unwrap();
            let body = last["result"]["body"].as_str().unwrap();
            assert_eq!((&last["label"], &last["result"]["truncated"]), (&json!("Last"), &json!(true)));
            assert!(body.len() > if (passes, detail) == (11, "full") { 15_000 } else { 200 });
            assert_eq!(others.len() as u64 + reply["omitted"].as_u64().unwrap_or(0), passes as u64);
            assert_eq!(reply["summary"]["passed"], passes);
        }
    }
}

#[test]
fn no_reply_passes_the_budget() {
    let api = Api::start(|_| Reply::of("text/plain", "\u{1}\"é".repeat(20_000)).header("X-Long", &"h".repeat(40_000)));
    let sections: Vec<String> =
        (0..600).map(|number| section(&format!("Section {number}"), "GET", &api.url("/"))).collect();
    let sandbox = Sandbox::with(&[(FILE, &sections.concat())]);
    let mut agent = sandbox.agent();
    let id = agent.run(FILE, "Section 0")["runId"].clone();
    for (tool, arguments) in [
        ("run_request", section_of(FILE, "Section 0")),
        ("run_request", section_of(FILE, "None such")),
        ("read_document", section_of(FILE, "None such")),
        ("read_result", json!({ "runId": id })),
        ("read_result", json!({ "runId": id, "detail": "full" })),
        ("read_result", json!({ "runId": id, "path": "header.x-long" })),
    ] {
        let length = agent.call(tool, &arguments).text.len();
        assert!(length <= BUDGET, "{tool} with {arguments}: {length} bytes");
    }

    let (mut labels, mut offset) = (0, json!(0));
    while offset.is_number() {
        let arguments = json!({ "name": "list_requests", "arguments": { "filePath": FILE, "offset": offset } });
        let page = agent.request("tools/call", &arguments)["result"].clone();
        assert!(page["content"][0]["text"].as_str().unwrap().len() <= BUDGET);
        labels += page["structuredContent"]["items"].as_array().unwrap().len();
        offset = page["structuredContent"]["nextOffset"].clone();
        assert_eq!(
            page["content"][1]["text"].as_str().is_some_and(|it| it.contains(&offset.to_string())),
            offset.is_number()
        );
    }
    assert_eq!(labels, 600);
}

#[test]
fn a_result_is_read_by_the_fields_of_assertions_or_as_its_shape() {
    let items = json!([{ "id": 1, "tag": "a", "a b": [] }, { "id": 2, "tag": null, "owner": { "name": "Ann" } }]);
    let api = Api::start(move |_| {
        Reply::json(json!({ "items": items }))
            .header("Link", "<http://h/2>; rel=next")
            .header("Set-Cookie", "sid=s3cr3t-value; Path=/")
    });
    let sandbox =
        Sandbox::with(&[(FILE, &(section("A", "GET", &api.url("/")) + &headers(&[["X-Api-Key", "k3y-value-1"]])))]);
    let mut agent = sandbox.agent();
    let id = agent.run(FILE, "A")["runId"].clone();
    let mut read = |more: Value| agent.call("read_result", &json!({ "runId": id, "path": more[0], "shape": more[1] }));
    assert_eq!(read(json!(["status"])).ok()["value"], 200);
    assert_eq!(read(json!(["header.link | regex <([^>]+)>"])).ok()["value"], "http://h/2");
    assert_eq!(read(json!(["$.items[?@.tag=='a'].id"])).ok()["value"], json!([1]));
    let shape = r#"[{"a b"?: [], id: number, owner?: {name: string}, tag: null | string}]"#;
    assert_eq!(read(json!(["body.items", true])).ok(), json!({ "shape": shape, "items": 2 }));
    assert_eq!(read(json!([null, true])).ok()["shape"], format!("{{items: {shape}}}"));
    for path in [
        "header.set-cookie",
        "header.set-cookie | regex (s3c)",
        "header.set-cookie.sid.value | regex (s3c)",
        "response.headers[*].value | regex (s3c)",
        "requestHeader.x-api-key | regex (k3y)",
        "response.requestMeta.headers[*].value | regex (k3y)",
    ] {
        let reply = read(json!([path]));
        assert!(!reply.text.replace(path, "").contains('3'), "{path}: {}", reply.text);
    }
}
