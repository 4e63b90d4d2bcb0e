use crate::support::void::*;
use crate::support::*;

#[test]
fn the_editor_shows_on_the_stamp_the_verdict_that_a_run_reaches() {
    let api = Api::echo();
    for (id, version, mode, expected) in [
        ("voiden-rest-api", "1.4.2", "default", None),
        ("voiden-rest-api", "1.4.17", "default", Some(("plugin-too-old", "1.4.17", true))),
        ("voiden-rest-api", "1.4.17", "strict", Some(("plugin-too-old", "1.4.17", false))),
        ("voiden-rest-api", "1.5.0", "default", Some(("plugin-too-old", "1.5.0", false))),
        ("voiden-rest-api", "1.5.0", "warn", Some(("plugin-too-old", "1.5.0", true))),
        ("voiden-rest-api", "0.9.0", "default", Some(("plugin-incompatible", "0.9.0", false))),
        ("acme", "1.0.0", "default", Some(("plugin-not-installed", "acme", false))),
        ("voiden-graphql", "1.0.0", "default", Some(("plugin-disabled", "voiden-graphql", false))),
    ] {
        let sandbox = Sandbox::new();
        sandbox.cli(&["plugin", "disable", "voiden-graphql"]);
        let stamped = block(&format!("type: json_body\nattrs:\n  pluginId: {id}\n  pluginVersion: {version}"));
        let runs = sandbox.run(&(section("A", "GET", &api.url("/")) + &stamped), &["--version-gate", mode])[0]["success"]
            == true;

        let mut editor =
            Editor::start(&sandbox, &serde_json::json!({ "initializationOptions": { "versionGate": mode } }));
        let diagnostics = editor.open("test.void");
        let marked = diagnostics.first().map(|it| editor.marked("test.void", &it["range"]));
        let found = diagnostics
            .first()
            .map(|it| (it["code"].as_str().unwrap(), marked.as_deref().unwrap(), it["severity"] == 2));
        assert_eq!((found, runs), (expected, expected.is_none_or(|(.., runs)| runs)), "{id} {version} {mode}");
    }
}
