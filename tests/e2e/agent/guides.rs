use crate::support::void::*;
use crate::support::*;
use serde_json::json;

/// Each resource's URI and text.
fn guides(agent: &mut Agent) -> Vec<(String, String)> {
    let listed =
        agent.request("resources/list", &json!({}))["result"]["resources"].as_array().cloned().unwrap_or_default();
    assert!(each(&listed, "description").iter().all(|it| !it.is_empty()));
    let read = |uri: &str| {
        let contents = agent.request("resources/read", &json!({ "uri": uri }))["result"]["contents"].clone();
        (uri.to_owned(), contents[0]["text"].as_str().unwrap_or_default().to_owned())
    };
    each(&listed, "uri").into_iter().map(read).collect()
}

fn fenced<'a>(text: &'a str, marks: &'a str, language: &str) -> Vec<&'a str> {
    let examples = text.split(&format!("\n{marks}{language}\n")).skip(1).collect::<Vec<_>>();
    examples.into_iter().filter_map(|rest| rest.split(&format!("\n{marks}\n")).next()).collect()
}

#[test]
fn every_example_in_the_guides_checks_clean() {
    let names = ["BASE_URL", "OWNER", "USER_NAME", "API_TOKEN", "CLIENT_SECRET"];
    let sandbox =
        Sandbox::with(&[(".env", &names.map(|name| format!("{name}=http://h\n")).concat()), ("files/report.pdf", "")]);
    for (uri, text) in guides(&mut sandbox.agent()) {
        let whole = fenced(&text, "````", "markdown").into_iter().map(|example| format!("{example}\n"));
        let parts = fenced(&text, "```", "yaml").into_iter().map(|yaml| get("http://h") + &block(yaml));
        let examples: Vec<String> = whole.chain(parts).collect();
        assert_eq!(examples.is_empty(), uri == "skill://voiden-ls/SKILL.md", "{uri}");
        for example in examples {
            assert_eq!(sandbox.check(&example, &[]), [""; 0], "{example}");
        }
    }
}

#[test]
fn a_disabled_plugin_loses_its_guide_and_its_line_in_the_index() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    assert_has(json!(guides(&mut agent)), "`plugins/voiden-faker.md`: random names");
    sandbox.cli(&["plugin", "disable", "voiden-faker"]);
    assert_lacks(json!(guides(&mut agent)), "voiden-faker.md");
    let gone =
        agent.request("resources/read", &json!({ "uri": "skill://voiden-ls-authoring/plugins/voiden-faker.md" }));
    assert_eq!(gone["error"]["code"], -32002);
}
