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

fn get(url: &str, blocks: &str) -> String {
    format!("meta {{\n  name: Get\n}}\n\nget {{\n  url: {url}\n  auth: bearer\n}}\n\n{blocks}\n")
}

#[test]
fn the_secrets_among_a_requests_own_variables_move_to_the_private_file() {
    let api = Api::echo();
    let blocks =
        "auth:bearer {\n  token: {{who}}\n}\nvars:pre-request {\n  who: us3d-s3cret\n  password: n4med-s3cret\n}";
    let sandbox = Sandbox::with(&[("in/bruno.json", "{}"), ("in/a.bru", &get(&api.url("/{{password}}"), blocks))]);
    import(&sandbox, &["bruno", "in"]);
    assert_lacks(shared_text(&sandbox), "s3cret");
    assert_passes(&sandbox, &[]);
    assert_eq!(
        (api.last().target.as_str(), api.last().header("authorization")),
        ("/n4med-s3cret", Some("Bearer us3d-s3cret"))
    );
}

#[test]
fn folders_without_a_seq_fill_the_gaps_and_settings_hold() {
    let api = Api::echo();
    let note = |word| format!("script:post-response {{\n  bru.setVar('last', '{word}');\n}}\n");
    let sandbox = Sandbox::with(&[
        ("in/bruno.json", r#"{"scripts": {"flow": "sequential"}}"#),
        ("in/collection.bru", &note("collection")),
        ("in/z/folder.bru", "meta {\n  seq: 1\n}\n"),
        ("in/z/a.bru", &get(&api.url("/z"), &(note("request") + "vars:post-response {\n  id: res.body.no.id\n}"))),
        ("in/a/a.bru", &get(&api.url("/a?{{last}}"), "")),
        ("in/m/folder.bru", "meta {\n  seq: 3\n}\n"),
        ("in/m/a.bru", &get(&api.url("/m?x=a|b"), "settings {\n  encodeUrl: true\n}")),
    ]);
    import(&sandbox, &["bruno", "in"]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/z", "/a?request", "/m?x=a%7Cb"]);
}

#[test]
fn its_own_modules_are_copied_and_its_dotenv_stays_apart_from_its_environment() {
    let api = Api::echo();
    let script = "script:pre-request {\n  bru.setVar('word', require('./lib/first'));\n}";
    let sandbox = Sandbox::with(&[
        ("in/bruno.json", "{}"),
        ("in/.env", "PLACE=dotenv\n"),
        ("in/environments/local.bru", "vars {\n  PLACE: local\n}\n"),
        ("in/lib/first.js", "module.exports = require('../second.json');"),
        ("in/second.json", "\"copied\""),
        ("in/a.bru", &get(&api.url("/{{word}}/{{PLACE}}/{{process.env.PLACE}}"), script)),
    ]);
    assert_has(import(&sandbox, &["bruno", "in"]), "`process.env.PLACE` is now `ENV_PLACE`");
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/copied/local/dotenv"]);
}
