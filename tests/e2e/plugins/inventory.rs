use crate::support::registry::*;
use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn built_in_plugins_are_listed_installed_and_run_without_a_registry_or_node() {
    let (registry, api) = (Registry::start(), Api::echo());
    let mut sandbox = registry.sandbox();
    sandbox.variables.push(("PATH", String::new()));
    assert_eq!(sandbox.run_one(&get(&api.url("/")))["success"], true);
    sandbox.plugin("disable voiden-faker");
    assert_eq!(sandbox.listed("voiden-faker")["enabled"], false);
    assert_has(sandbox.plugin("install voiden-faker"), "built in, and enabled");
    assert_has(sandbox.plugin("update --all"), "nothing to update");
    let expected = json!({
        "id": "voiden-faker", "type": "core", "description": "Built into voiden-ls", "enabled": true,
        "runnerPresent": true, "installedVersion": "1.1.1", "latestVersion": "1.1.1", "updateAvailable": false,
    });
    assert_eq!(sandbox.listed("voiden-faker"), expected);
    assert_eq!(registry.api.targets(), [""; 0]);
}

#[test]
fn a_built_in_plugin_never_takes_a_version_that_it_is_not() {
    let sandbox = Registry::start().sandbox();
    assert_has(sandbox.plugin("install voiden-rest-api@1.4.2"), "1.4.14");
    for version in ["1.4.17", "2.0.0", "0.9.0", "latest"] {
        let refusal = sandbox.plugin_refused(&format!("install voiden-rest-api@{version}"));
        assert_has(&refusal, "built in at 1.4.14");
        assert_has(&refusal, "--version-gate warn");
    }
    assert_eq!(sandbox.listed("voiden-rest-api")["installedVersion"], "1.4.14");
}

#[test]
fn enabling_all_passes_over_a_tombstone() {
    let sandbox = Registry::start().sandbox();
    sandbox.plugin("uninstall simple-assertions");
    sandbox.plugin("disable --all");
    sandbox.plugin("enable --all");
    assert_eq!(sandbox.listed("voiden-faker")["enabled"], true);
    assert_has(sandbox.plugin("list"), "1.1.0    uninstalled");
    let text = get("http://h") + &assertions(&[["status", "equals", "200"]]);
    assert_has(&sandbox.check(&text, &[])[0], "plugin-disabled");
    sandbox.plugin("enable simple-assertions");
    assert_eq!(sandbox.check(&text, &[]), [""; 0]);
}

#[test]
fn an_unknown_or_missing_target_fails_and_the_others_still_change() {
    let sandbox = Registry::start().sandbox();
    assert_has(sandbox.plugin_refused("disable nope voiden-faker"), "there is no plugin `nope`");
    assert_eq!(sandbox.listed("voiden-faker")["enabled"], false);
    assert_has(sandbox.plugin_refused("update nope"), "there is no plugin `nope`");
    for command in ["install", "uninstall", "enable", "disable"] {
        assert_eq!(sandbox.cli(&["plugin", command]).code, 2, "{command}");
    }
}

#[test]
fn an_inventory_with_only_switches_opens() {
    let sandbox = Registry::start().sandbox();
    std::fs::create_dir_all(sandbox.state()).unwrap();
    let stored = json!({ "version": 1, "data": { "voiden-faker": { "enabled": false } } });
    std::fs::write(sandbox.state().join("plugins.json"), stored.to_string()).unwrap();
    assert_eq!(sandbox.listed("voiden-faker")["enabled"], false);
}

#[test]
fn a_folder_that_is_no_plugin_is_refused_with_the_reason() {
    let sandbox = Registry::start().sandbox();
    assert_has(sandbox.plugin_refused("install ./p"), "has no `manifest.json`");
    for (manifest, reason) in [
        (r#"{"id": "p"}"#, "missing field `version`"),
        (r#"{"id": "../p", "version": "1.0.0"}"#, "cannot be a plugin's id"),
        (r#"{"id": "p", "version": "1.0"}"#, "is not a version"),
        (r#"{"id": "p", "version": "1.0.0+/../x"}"#, "is not a version"),
        (r#"{"id": "voiden-rest-api", "version": "1.0.0"}"#, "built in and cannot be replaced"),
        ("\u{feff}{\"id\": \"p\",\r\n\"version\": \"1.0.0\"}", "has no `runner.js`"),
    ] {
        sandbox.write("p/manifest.json", manifest);
        assert_has(sandbox.plugin_refused("install ./p"), reason);
    }
}

#[test]
fn a_block_of_a_desktop_only_plugin_gets_a_notice_and_its_section_runs() {
    let (sandbox, api) = (Registry::start().sandbox(), Api::echo());
    let link = block("type: openapispecLink\nattrs: { pluginId: openapi-import, pluginVersion: 1.0.7 }");
    let text = link.clone() + &section("A", "GET", &api.url("/")) + &link;
    let result = sandbox.run_one(&text);
    assert_eq!(result["success"], true);
    assert_has(&result["reportEntries"], "works only in the Voiden app");
    assert_has(&sandbox.check(&text, &[])[0], "warning[plugin-not-installed]");
    assert_has(&sandbox.check(&text, &["--version-gate", "strict"])[0], "error[plugin-not-installed]");
}

#[test]
fn nothing_is_sent_without_a_locked_plugin_or_with_a_damaged_lock_file() {
    let (sandbox, api) = (Registry::start().sandbox(), Api::echo());
    for (lock, reason) in
        [(r#"{"tag": {"version": "1.0.0", "sha256": "00"}}"#, "voiden-ls plugin install"), ("{", "is damaged")]
    {
        sandbox.write(".voiden/plugins.lock", lock);
        sandbox.write("a.void", get(&api.url("/")));
        let Finished { code, stdout, stderr } = sandbox.cli(&["run", "a.void"]);
        assert_ne!(code, 0);
        assert_has(stdout + &stderr, reason);
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn an_agent_may_enable_a_built_in_plugin_but_needs_leave_for_other_code() {
    let registry = Registry::start();
    registry.publish("tag", "1.0.0", &tagging("1"));
    let sandbox = registry.sandbox();
    sandbox.plugin("disable voiden-faker");
    let mut agent = sandbox.agent();
    assert_lacks(&agent.ok("list_plugins", &json!({}))["activePlugins"], "voiden-faker");
    let enabled = agent.ok("install_plugin", &json!({ "name": "voiden-faker" }));
    assert_eq!(enabled, json!({ "installed": true, "name": "voiden-faker", "active": true }));
    for (arguments, reason) in [
        (json!({ "name": "tag" }), "--allow-plugin-install"),
        (json!({ "name": "./tag" }), "only the person"),
        (json!({ "name": "voiden-faker", "version": "9.0.0" }), "built in at 1.1.1"),
    ] {
        let refusal = agent.refused("install_plugin", &arguments);
        assert_has(&refusal, "\"installed\":false");
        assert_has(&refusal, reason);
    }
    assert_eq!(agent.ok("update_plugin", &json!({}))["updated"], json!([]));
    assert_has(agent.refused("update_plugin", &json!({ "name": "nope" })), "no plugin `nope`");
    assert_eq!(registry.api.targets(), [""; 0]);
}
