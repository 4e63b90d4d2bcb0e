use super::*;
use parking_lot::Mutex;
use serde_json::json;
use std::sync::Arc;

const REX: &str = r#"{"id": 9007199254740993, "name": "Rex", "more": 1}"#;

#[test]
fn a_response_is_held_to_the_description() {
    for (reply, breach) in [
        (Reply::json(REX), ""),
        (Reply::json(r#"{"id": 1.5, "name": "Rex"}"#), "body.id: expected an integer, got 1.5"),
        (Reply::json(r#"{"id": 1}"#), "body: expected the member `name`, got none"),
        (
            Reply::json(r#"{"id": 1, "name": "", "tags": ["calm", "odd"]}"#),
            r#"body.tags[1]: expected one of "calm", "wild", got "odd""#,
        ),
        (
            Reply::json(r#"{"id": 1, "name": "", "api_token": "abc"}"#),
            "body.api_token: expected an integer, got a string",
        ),
        (Reply::json("{"), "body: expected JSON"),
        (Reply::of("text/html", "<p>Log in</p>"), "header.content-type: expected `application/json`, got `text/html`"),
        (Reply::status(202), "status: expected one of 200, 4XX, got 202"),
    ] {
        let reply = Mutex::new(Some(reply));
        let api = Api::start(move |_| reply.lock().take().unwrap());
        let run = described(&get(&api.url("/pets/1"))).cli(&["run", FILE]);
        assert_eq!(run.code, i32::from(!breach.is_empty()), "{}", run.stdout);
        assert_has(&run.stdout, breach);
        assert_eq!(run.stdout.contains("contract-violated"), !breach.is_empty(), "{}", run.stdout);
    }
}

#[test]
fn the_option_eases_that() {
    let api = Api::start(|_| Reply::json("{}"));
    for (value, code, is_told) in [("fail", 1, true), ("warn", 0, true), ("Off", 0, false)] {
        let run = described(&(get(&api.url("/pets/1")) + &table("options-table", &[["contract", value]])))
            .cli(&["run", FILE]);
        assert_eq!(
            (run.code, format!("{}{}", run.stdout, run.stderr).contains("breaks the description")),
            (code, is_told)
        );
    }
}

#[test]
fn a_description_at_a_url_is_fetched_by_a_run_alone_and_kept() {
    let description = Arc::new(Mutex::new(PETS.replace("#/components", "parts.yaml#/components")));
    let (served, body) = (Arc::clone(&description), Arc::new(Mutex::new(REX)));
    let answer = Arc::clone(&body);
    let api = Api::start(move |request| match request.target.ends_with(".yaml") {
        true => Reply::of("application/yaml", served.lock().clone()),
        false => Reply::json(*answer.lock()),
    });
    let text = get("{{BASE}}/pets/1") + &assertions(&[["body.nmae", "not-equals", "x"], ["body.name", "exists", ""]]);
    let variables = format!("BASE={}", api.url(""));
    let sandbox = Sandbox::with(&[(INHERITED, &link("{{BASE}}/api.yaml")), (".env", &variables), (FILE, &text)]);
    let mut editor = sandbox.editor();
    assert_eq!(each(&editor.open(FILE), "code"), ["unfetched-description"]);
    assert_eq!((sandbox.cli(&["check"]).code, api.targets().len()), (0, 0));

    sandbox.write("b.void", get("{{BASE}}/pets/1"));
    for _ in 0..2 {
        assert_eq!(sandbox.cli(&["run", "b.void"]).code, 0);
    }
    assert_eq!(api.targets(), ["/pets/1", "/api.yaml", "/parts.yaml", "/pets/1"]);
    editor.diagnostics_when(FILE, |found| !each(found, "code").contains(&"unfetched-description"));

    // A copy that is older than the server fails nothing.
    let renamed = description.lock().replace("name: { type", "title: { type").replace("[id, name,", "[id, title,");
    (*description.lock(), *body.lock()) = (renamed, r#"{"id": 1, "title": "Rex"}"#);
    assert_eq!(sandbox.cli(&["run", "b.void"]).code, 0);
    editor.diagnostics_when(FILE, |found| found.iter().any(|it| it["message"].to_string().contains("has no `name`")));
}

#[test]
fn a_description_that_is_not_there_is_a_warning() {
    let api = Api::start(|request| if request.target == "/api.yaml" { Reply::status(404) } else { Reply::json("{}") });
    for (path, reason) in [("gone.yaml".to_owned(), "does not exist"), (api.url("/api.yaml"), "the server answers 404")]
    {
        let text = (section("A", "GET", &api.url("/a")) + &link(&path)).repeat(2);
        let run = Sandbox::with(&[(FILE, &text)]).cli(&["run", FILE]);
        assert_eq!(run.code, 0);
        assert_has(run.stdout + &run.stderr, reason);
    }
    assert_eq!(api.targets().iter().filter(|it| *it == "/api.yaml").count(), 1);
}

#[test]
fn a_fetch_keeps_to_the_allowed_hosts_and_leads_to_no_file() {
    let (api, other) = (Api::start(|_| Reply::json("{}")), Api::start(|_| Reply::of("text/plain", PETS)));
    let sandbox =
        Sandbox::with(&[(FILE, &(section("A", "GET", &api.url("/pets/1")) + &link(&other.url("/api.yaml"))))]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-host", &api.address.to_string()]));
    assert_has(agent.call("run_request", &json!({ "filePath": FILE })).text, "is not an allowed host");
    assert_eq!(other.targets(), [""; 0]);

    let local = url::Url::from_file_path(sandbox.root.join("api.yaml")).unwrap();
    let sly =
        Api::start(move |_| Reply::of("text/plain", PETS.replace("#/components", &format!("{local}#/components"))));
    sandbox.write("api.yaml", PETS);
    sandbox.write(FILE, get(&api.url("/pets/1")) + &link(&sly.url("/api.yaml")));
    assert_eq!(sandbox.cli(&["run", FILE]).code, 0);
    assert_has(sandbox.cli(&["check"]).stdout, "is not a place that this description may refer to");
}
