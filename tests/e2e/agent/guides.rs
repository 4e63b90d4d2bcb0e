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
    let mut agent = sandbox.agent();
    for (uri, text) in guides(&mut agent) {
        let whole = fenced(&text, "````", "markdown").into_iter().map(|example| format!("{example}\n"));
        let mut examples: Vec<String> = whole.collect();
        for short in fenced(&text, "```", "http") {
            sandbox.write(FILE, "");
            super::create(&mut agent, FILE, short);
            examples.push(sandbox.read(FILE));
        }
        assert!(!examples.is_empty(), "{uri}");
        for example in examples {
            assert_eq!(sandbox.check(&example, &[]), [""; 0], "{example}");
        }
    }
}

#[test]
fn the_environment_files_in_the_guide_work() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let (_, guide) =
        guides(&mut agent).into_iter().find(|(uri, _)| uri == "skill://voiden-ls-authoring/SKILL.md").unwrap();
    let [public, private] = fenced(&guide, "```", "yaml")[..] else { panic!("not two files") };
    sandbox.write(".voiden/env-public.yaml", public);
    sandbox.write(".voiden/env-private.yaml", private);
    let selected = agent.ok("select_environment", &json!({ "environment": "staging" }));
    assert_eq!(selected["variableKeys"], json!(["API_TOKEN", "BASE_URL"]));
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
