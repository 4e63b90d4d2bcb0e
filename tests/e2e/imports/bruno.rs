use super::*;

const LOGIN: &str = r#"meta {
  name: Log in
  seq: 1
}

post {
  url: {{host}}/login
  body: json
}

headers {
  ~X-Off: 1
}

body:json {
  {"user": "ann"}
}

vars:post-response {
  method: res.body.method
}

assert {
  res.status: eq 200
  res.body.target: contains out
}

script:pre-request {
  req.setHeader("X-User", req.getBody().user);
}

tests {
  test("it echoes", () => expect(res.getBody().headers["x-user"]).to.equal("ann"));
}
"#;

#[test]
fn a_collection_of_bru_files_runs_by_seq_with_its_assertions_and_scripts() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[
        ("in/bruno.json", r#"{"name": "Shop"}"#),
        ("in/collection.bru", "headers {\n  X-Team: blue\n}\n"),
        ("in/environments/local.bru", &format!("vars {{\n  host: {}\n}}\n", api.url(""))),
        ("in/login.bru", LOGIN),
        ("in/after.bru", "meta {\n  name: After\n  seq: 2\n}\n\nget {\n  url: {{host}}/after/{{method}}\n}\n"),
    ]);
    import(&sandbox, &["bruno", "in"]);
    let verdicts = verdicts(&run(&sandbox, &[])[0]);
    let failed: Vec<_> = verdicts.iter().filter(|it| it.starts_with("fail")).collect();
    assert_eq!((verdicts.len(), failed.len()), (3, 1), "{verdicts:?}");
    assert_has(failed[0], "contains out");
    assert_eq!(api.targets(), ["/login", "/after/POST"]);
    assert_eq!(["x-team", "x-off"].map(|name| api.received()[0].header(name).is_some()), [true, false]);
}

#[test]
fn a_collection_of_yaml_files_runs_too() {
    let api = Api::echo();
    let request = format!(
        r#"info: {{ name: Order, type: http, seq: 1 }}
http:
  method: POST
  url: {}
  body: {{ type: text, data: tea }}
runtime:
  scripts:
    - type: tests
      code: test("it echoes", () => expect(res.body.body).to.equal("tea"));
"#,
        api.url("/orders")
    );
    let root = "opencollection: 1.0.0\ninfo: { name: Shop }\n";
    let sandbox = Sandbox::with(&[("in/opencollection.yml", root), ("in/order.yml", &request)]);
    import(&sandbox, &["bruno", "in"]);
    assert_eq!(verdicts(&run(&sandbox, &[])[0]), ["pass it echoes"]);
}
