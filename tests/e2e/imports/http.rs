use super::*;

const REQUESTS: &str = r#"@version = v2

# @name login
POST {{host}}/{{version}}/login
Content-Type: application/json

{"password": "{{password}}"}

> {%
  client.test("it is in", () => client.assert(response.status === 200));
  client.test("it is new", () => client.assert(response.status === 201, "not created"));
  client.global.set("method", response.body.method);
%}

### Use it
GET {{host}}{{login.response.body.$.target}}/again
    ?by={{method}}
"#;

#[test]
fn variables_environments_references_and_handlers_work_however_the_file_is_saved() {
    for text in [REQUESTS.to_owned(), format!("\u{feff}{}", REQUESTS.replace('\n', "\r\n"))] {
        let api = Api::echo();
        let sandbox = Sandbox::with(&[
            ("shop.http", &text),
            ("http-client.env.json", &json!({ "dev": { "host": api.url("") } }).to_string()),
            ("http-client.private.env.json", r#"{"dev": {"password": "s3cret"}}"#),
        ]);
        import(&sandbox, &["http", "shop.http"]);
        let results = run(&sandbox, &[]);
        assert_eq!(verdicts(&results[0]), ["pass it is in", "fail it is new"]);
        assert_eq!(api.targets(), ["/v2/login", "/v2/login/again?by=POST"]);
        assert_eq!(api.received()[0].text(), r#"{"password": "s3cret"}"#);
        assert_lacks(shared_text(&sandbox), "s3cret");
    }
}

#[test]
fn two_files_keep_their_own_values_of_one_name() {
    let api = Api::echo();
    let file = |value| format!("@id = {value}\nGET {}{{{{id}}}}\n", api.url("/"));
    let sandbox = Sandbox::with(&[("in/a.http", &file("first")), ("in/b.rest", &file("second"))]);
    import(&sandbox, &["http", "in"]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/first", "/second"]);
}

#[test]
fn a_script_signs_its_request_and_plain_text_keeps_its_last_line() {
    let api = Api::echo();
    let script = r#"request.variables.set("mac", crypto.hmac.sha256().withTextSecret("key").updateWithText("").digest().toHex())"#;
    let text = format!(
        "< {{% {script} %}}\nPOST {}\nContent-Type: text/markdown\n\ntext\n# End\n\n# A note\n###\nrun #other\n",
        api.url("/{{mac}}")
    );
    let sandbox = Sandbox::with(&[("a.http", &text)]);
    assert_has(import(&sandbox, &["http", "a.http"]), "`run #other` is left out");
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/5d5d139563c95b5967b9bd9a8c9b233a9dedb45072794cd232dc1b74832607d0"]);
    assert_eq!(api.last().text(), "text\n# End");
}

#[test]
fn a_body_without_a_type_keeps_the_lines_that_look_like_comments() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("a.http", &format!("POST {}\n\nline\n# heading\nmore\n", api.url("/")))]);
    import(&sandbox, &["http", "a.http"]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.last().text(), "line\n# heading\nmore");
}
