use crate::support::registry::*;
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

/// A registry with `tag` 1.0.0 and 1.1.0, whose runners send their versions.
fn published() -> (Registry, Sandbox) {
    let registry = Registry::start();
    ["1.0.0", "1.1.0"].into_iter().for_each(|version| registry.publish("tag", version, &tagging(version)));
    let sandbox = registry.sandbox();
    (registry, sandbox)
}

/// What the plugin adds to a request from `folder`.
#[track_caller]
fn tag_in(sandbox: &Sandbox, folder: &str) -> String {
    let (api, file) = (Api::echo(), format!("{folder}/a.void"));
    sandbox.write(&file, get(&api.url("/")));
    let finished = sandbox.cli(&["run", &file]);
    assert_eq!(finished.code, 0, "{finished:#?}");
    api.last().header("x-plugin").unwrap_or_default().to_owned()
}

#[test]
fn the_latest_or_a_pinned_version_is_installed_with_its_hash() {
    let (_registry, sandbox) = published();
    for (target, version) in [("tag", "1.1.0"), ("tag@1.0.0", "1.0.0")] {
        assert_has(sandbox.plugin(&format!("install {target}")), "runs with your rights");
        let listed = sandbox.listed("tag");
        assert_eq!([&listed["installedVersion"], &listed["sha256"]], [version, &sha256(&tagging(version))]);
        assert_eq!(listed["updateAvailable"], version == "1.0.0");
        assert_eq!((tag_in(&sandbox, ".").as_str(), sandbox.stored_runners("tag").len()), (version, 1));
    }
    assert_has(sandbox.plugin_refused("install tag@3.0.0"), "the registry's latest `tag` is 1.1.0");
}

#[test]
fn an_update_reaches_a_running_server_at_its_next_request() {
    let ((registry, sandbox), api) = (published(), Api::echo());
    sandbox.write(FILE, section("A", "GET", &api.url("/")));
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-scripts", "--allow-plugin-install"]));
    let installed = agent.ok("install_plugin", &json!({ "name": "tag", "version": "1.0.0" }));
    assert_eq!(installed, json!({ "installed": true, "name": "tag", "active": true }));
    assert_has(&agent.ok("run_request", &section_of(FILE, "A"))["activePlugins"], "\"tag\"");

    assert_has(sandbox.agent().refused("update_plugin", &json!({})), "--allow-plugin-install");
    assert_has(sandbox.plugin("update"), "can be updated from 1.0.0 to 1.1.0");
    assert_eq!(
        agent.ok("update_plugin", &json!({}))["updated"],
        json!([{ "id": "tag", "from": "1.0.0", "to": "1.1.0" }])
    );
    agent.run(FILE, "A");
    registry.publish("tag", "1.10.0", &tagging("1.10.0"));
    sandbox.plugin("update --all");
    agent.run(FILE, "A");
    let tags: Vec<_> = api.received().iter().map(|it| it.all("x-plugin").concat()).collect();
    assert_eq!(tags, ["1.0.0", "1.1.0", "1.10.0"]);
}

#[test]
fn an_update_that_does_not_load_leaves_the_old_version_working() {
    let (registry, sandbox) = published();
    sandbox.plugin("install tag");
    for (broken, reason) in [
        ("module.exports = {", "as it loaded"),
        ("", "does not export a function"),
        ("require('@voiden/sdk')", "@voiden/sdk"),
        ("process.exit(3)", "crashed as it loaded"),
        (&runner("throw new Error('no licence')"), "no licence"),
        (&runner("hook('presend', () => {})"), "no hook stage `presend`"),
    ] {
        registry.publish("tag", "2.0.0", broken);
        let refusal = sandbox.plugin_refused("update tag");
        assert_has(&refusal, reason);
        assert_has(&refusal, "stays at 1.1.0");
    }
    assert_eq!((tag_in(&sandbox, ".").as_str(), sandbox.stored_runners("tag").len()), ("1.1.0", 1));
}

#[test]
fn altered_bytes_are_refused_on_disk_and_in_a_release() {
    let ((registry, sandbox), api) = (published(), Api::echo());
    sandbox.plugin("install tag");
    std::fs::write(&sandbox.stored_runners("tag")[0], tagging("altered")).unwrap();
    assert_has(&sandbox.run_one(&get(&api.url("/")))["error"], "has been altered");
    assert_eq!((api.targets().len(), &sandbox.listed("tag")["runnerPresent"]), (0, &json!(false)));
    sandbox.plugin("install tag");
    registry.publish("tag", "1.1.0", &tagging("replaced"));
    assert_has(sandbox.plugin_refused("install tag"), "has been altered since it was installed");
    assert_eq!(tag_in(&sandbox, "."), "1.1.0");
}

#[test]
fn nothing_is_sent_while_the_inventory_of_installed_plugins_is_damaged() {
    let ((_registry, sandbox), api) = (published(), Api::echo());
    sandbox.plugin("install tag");
    std::fs::write(sandbox.state().join("plugins.json"), "{").unwrap();
    sandbox.write(FILE, section("A", "GET", &api.url("/")));
    assert_has(sandbox.agent().refused("run_request", &section_of(FILE, "A")), "is damaged");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn installs_at_once_leave_each_plugin_whole() {
    let (registry, sandbox) = published();
    registry.publish("other", "1.0.0", &runner(""));
    std::thread::scope(|scope| {
        for command in ["install tag@1.0.0", "install tag@1.1.0", "install other", "install other"] {
            scope.spawn(|| sandbox.plugin(command));
        }
    });
    assert_eq!(sandbox.listed("tag")["installedVersion"], tag_in(&sandbox, "."));
    assert_eq!(["tag", "other"].map(|id| sandbox.stored_runners(id).len()), [1, 1]);
}

#[test]
fn uninstalling_deletes_the_files_and_enabling_does_not_revive_it() {
    let (_registry, sandbox) = published();
    sandbox.plugin("install tag");
    sandbox.plugin("disable tag");
    assert_has(sandbox.plugin("install tag"), "stays disabled");
    assert_eq!(tag_in(&sandbox, "."), "");
    sandbox.plugin("uninstall tag");
    assert!(!sandbox.state().join("plugins/tag").exists());
    assert_has(sandbox.plugin_refused("enable tag"), "there is no plugin `tag`");
    assert_eq!(sandbox.listed("tag"), Value::Null);
    sandbox.plugin("install tag");
    assert_eq!(tag_in(&sandbox, "."), "1.1.0");
}

#[test]
fn a_folder_is_copied_and_read_again_by_an_update() {
    let (registry, sandbox) = published();
    sandbox.install("mine", &tagging("old"));
    sandbox.write("mine/runner.js", tagging("new"));
    assert_eq!(tag_in(&sandbox, "."), "old");
    sandbox.plugin("update mine");
    assert_eq!((tag_in(&sandbox, ".").as_str(), registry.api.targets().len()), ("new", 0));
    std::fs::remove_dir_all(sandbox.root.join("mine")).unwrap();
    assert_has(sandbox.plugin_refused("update mine"), "has no `manifest.json`");
}

#[test]
fn a_project_keeps_its_locked_version_and_another_machine_gets_the_same_bytes() {
    let (registry, sandbox) = published();
    sandbox.write("other/.voiden/env-public.yaml", "");
    sandbox.plugin("install --project tag@1.0.0");
    assert_eq!(tag_in(&sandbox, "other"), "");
    sandbox.plugin("install tag");
    assert_eq!([tag_in(&sandbox, "."), tag_in(&sandbox, "other")], ["1.0.0", "1.1.0"]);

    let clone = || {
        let clone = registry.sandbox();
        clone.write(".voiden/plugins.lock", sandbox.read(".voiden/plugins.lock"));
        clone
    };
    let first = clone();
    first.plugin("install");
    assert_eq!(tag_in(&first, "."), "1.0.0");
    registry.publish("tag", "1.0.0", &tagging("replaced"));
    assert_has(clone().plugin_refused("install"), "has been altered since it was locked");
}

#[test]
fn the_gate_compares_a_stamp_with_the_installed_version() {
    let (_registry, sandbox) = published();
    sandbox.plugin("install tag");
    let verdict = |version| {
        let stamped = block(&format!("type: tagged\nattrs: {{ pluginId: tag, pluginVersion: {version} }}"));
        sandbox.check(&(get("http://h") + &stamped), &[]).concat()
    };
    assert_eq!(verdict("1.0.0"), "");
    assert_has(verdict("1.2.0"), "error[plugin-too-old]");
    assert_has(verdict("1.2.0"), "plugin install tag@1.2.0");
    assert_has(verdict("0.9.0"), "error[plugin-incompatible]");
}
