//! What holds for every format.

use super::*;

#[test]
fn secrets_are_only_in_the_file_that_git_ignores_and_are_still_sent() {
    let api = Api::echo();
    let request = json!({
        "method": "POST",
        "url": "{{base}}/a?api_key=qu3ry-s3cret&m={{marked}}",
        "header": [{ "key": "X-Api-Key", "value": "h3ader-s3cret" }],
        "auth": { "type": "bearer", "bearer": [{ "key": "token", "value": "{{who}}" }] },
        "body": { "mode": "raw", "raw": r#"{"password": "b0dy-s3cret"}"#, "options": { "raw": { "language": "json" } } },
    });
    let variables = json!([{ "key": "who", "value": "us3d-s3cret" }, { "key": "marked", "value": "m4rked-s3cret", "type": "secret" }]);
    let sandbox = collection(&api, json!({ "item": [{ "name": "a", "request": request }], "variable": variables }));
    assert_lacks(import(&sandbox, &["postman", "c.json"]) + &shared_text(&sandbox), "s3cret");
    assert_passes(&sandbox, &[]);
    let sent = api.last();
    assert_eq!(sent.target, "/a?api_key=qu3ry-s3cret&m=m4rked-s3cret");
    assert_eq!(
        [sent.header("x-api-key"), sent.header("authorization")],
        [Some("h3ader-s3cret"), Some("Bearer us3d-s3cret")]
    );
    assert_eq!(sent.text(), r#"{"password": "b0dy-s3cret"}"#);
}

#[test]
fn a_name_places_no_file_outside_the_folder_and_nothing_is_sent() {
    let api = Api::echo();
    let folders = ["../../up", "/etc/x", "..", "C:\\x", "", "CON"]
        .map(|name| json!({ "name": name, "item": [item("a", "", "")] }));
    let sandbox = imported(&api, &folders);
    let names_in = |folder: &std::path::Path| std::fs::read_dir(folder).unwrap().count();
    assert_eq!([names_in(&sandbox.root), names_in(sandbox.root.parent().unwrap()), api.targets().len()], [2, 2, 0]);
    assert_eq!(run(&sandbox, &[]).len(), 6);
}

#[test]
fn a_second_import_overwrites_nothing() {
    let sandbox = imported(&Api::echo(), &[item("a", "", "")]);
    sandbox.write("api/01-shop.void", "mine");
    let before = shared_text(&sandbox);
    let again = sandbox.cli(&["import", "postman", "c.json", "--into", "api"]);
    assert_eq!((again.code, shared_text(&sandbox)), (2, before));
    assert_has(again.stderr, "01-shop.void");
}

#[test]
fn a_source_that_cannot_be_read_is_named_with_its_place_and_nothing_is_written() {
    for (format, name, text, message) in [
        ("postman", "a.json", "{\n\"item\": [,]}", "`a.json:2` is not valid JSON"),
        ("postman", "a.json", "{}", "`a.json` is no Postman collection"),
        ("postman", "a.json", r#"{"item": [{"name": "x"}]}"#, "neither a `request` nor"),
        ("openapi", "a.yaml", "openapi: 3.0.0\npaths: {}", "describes no operation"),
        ("http", "a.http", "\n\nThis is only a note.", "`a.http:3` is no request"),
        ("bruno", "a.bru", "meta {\n  name: a\n}\nget {\n  url: x", "is only a part of a collection"),
        ("insomnia", "a.yaml", "type: [", "is not valid YAML"),
        ("har", "a.har", "{}", "has no `log.entries`"),
        ("har", "a.har", "\0", "is not UTF-8 text"),
    ] {
        let sandbox = Sandbox::with(&[(name, text)]);
        let refused = sandbox.cli(&["import", format, name, "--into", "api"]);
        assert_has(refused.stderr, message);
        assert_eq!((refused.code, sandbox.root.join("api").exists()), (2, false));
    }
}

#[test]
fn a_file_from_elsewhere_is_not_copied_into_the_project() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.home.join("diary.txt"), "dear diary").unwrap();
    sandbox.write("a.http", "POST http://localhost/a\n\n< ../home/diary.txt\n");
    import(&sandbox, &["http", "a.http"]);
    assert_lacks(shared_text(&sandbox), "dear diary");
}

#[test]
fn an_upload_or_a_comment_with_a_secret_is_not_shared() {
    let api = Api::echo();
    let request = format!(
        "### Log in\n# Once it was Authorization: Bearer s3cret-12345\nPOST {}\n\n< ./login.json\n",
        api.url("/")
    );
    let sandbox = Sandbox::with(&[("a.http", &request), ("login.json", r#"{"password": "s3cret-pw"}"#)]);
    assert_has(import(&sandbox, &["http", "a.http"]), "uploads/login.json: this copy may hold a secret");
    assert_lacks(shared_text(&sandbox), "s3cret");
    assert_passes(&sandbox, &[]);
    assert_has(api.last().text(), "s3cret-pw");
}

#[test]
fn a_credential_in_a_script_is_pointed_out() {
    let sandbox =
        collection(&Api::echo(), json!({ "item": [item("a", "pm.environment.set('token', 'abc1234567')", "")] }));
    assert_has(import(&sandbox, &["postman", "c.json"]), "c.json › a: a script seems to hold a credential");
}
