//! A loopback stand-in for Voiden's registry and GitHub's releases, and plugins to put there or in a folder.

use super::{Api, Finished, Received, Reply, Sandbox};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

type Route = Arc<dyn Fn() -> Reply + Send + Sync>;

pub(crate) struct Registry {
    pub(crate) api: Api,
    routes: Arc<Mutex<HashMap<String, Route>>>,
    entries: Mutex<BTreeMap<String, Value>>,
}

impl Registry {
    pub(crate) fn start() -> Self {
        let routes = Arc::<Mutex<HashMap<String, Route>>>::default();
        let served = Arc::clone(&routes);
        let api = Api::start(move |request: &Received| {
            let route = served.lock().get(&request.target).cloned();
            route.map_or(Reply::status(404), |route| route())
        });
        Self { api, routes, entries: Mutex::default() }
    }

    /// A sandbox that knows no other registry.
    pub(crate) fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.variables.push(("VOIDEN_LS_PLUGIN_REGISTRY", self.api.url("/extensions.json")));
        sandbox.variables.push(("VOIDEN_LS_PLUGIN_RELEASES", self.api.url("")));
        sandbox
    }

    pub(crate) fn route(&self, path: &str, reply: impl Fn() -> Reply + Send + Sync + 'static) {
        self.routes.lock().insert(path.to_owned(), Arc::new(reply));
    }

    /// Makes this the latest version. As on GitHub, its asset is behind a redirect, at `/files/ID/VERSION`.
    pub(crate) fn publish(&self, id: &str, version: &str, runner: &str) {
        let (link, file) = (format!("/download/{id}/{version}"), format!("/files/{id}/{version}"));
        let asset = json!({
            "name": format!("{id}-runner.js"),
            "browser_download_url": self.api.url(&link),
            "size": runner.len(),
            "digest": format!("sha256:{}", sha256(runner)),
        });
        self.release(id, version, json!([asset]));
        let runner = runner.to_owned();
        self.route(&file, move || Reply::of("application/octet-stream", runner.clone()));
        self.route(&link, move || Reply::status(302).header("Location", &file));
    }

    pub(crate) fn release(&self, id: &str, version: &str, assets: Value) {
        let entry = json!({ "type": "community", "id": id, "version": version, "repo": format!("acme/{id}") });
        self.entries.lock().insert(id.to_owned(), entry);
        let list: Value = self.entries.lock().values().cloned().collect();
        self.route("/extensions.json", move || Reply::json(&list));
        self.route(&format!("/repos/acme/{id}/releases/tags/v{version}"), move || {
            Reply::json(json!({ "assets": assets }))
        });
    }
}

pub(crate) fn sha256(text: &str) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A runner whose `onload` has this body, with `context` and a short `hook(stage, fn, priority)`.
pub(crate) fn runner(onload: &str) -> String {
    format!(
        "module.exports = (context) => ({{ onload() {{ const hook = context.pipeline.registerHook; {onload} }} }});"
    )
}

/// A runner that adds the header `X-Plugin`.
pub(crate) fn tagging(tag: &str) -> String {
    runner(&format!("hook('request-compilation', (it) => it.addHeader('X-Plugin', '{tag}'));"))
}

impl Sandbox {
    /// Runs a `plugin` command that has to succeed, and gives its output.
    #[track_caller]
    pub(crate) fn plugin(&self, arguments: &str) -> String {
        let finished = self.plugin_command(arguments);
        assert_eq!(finished.code, 0, "{finished:#?}");
        finished.stdout + &finished.stderr
    }

    /// Runs a `plugin` command that has to fail, and gives what it says.
    #[track_caller]
    pub(crate) fn plugin_refused(&self, arguments: &str) -> String {
        let finished = self.plugin_command(arguments);
        assert_ne!(finished.code, 0, "{finished:#?}");
        finished.stderr
    }

    fn plugin_command(&self, arguments: &str) -> Finished {
        self.cli(&["plugin"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
    }

    /// Its entry in `plugin list --json`, or null.
    pub(crate) fn listed(&self, id: &str) -> Value {
        let list = self.plugin_command("list --json").json();
        list["plugins"].as_array().unwrap().iter().find(|it| it["id"] == id).cloned().unwrap_or_default()
    }

    /// Writes version 1.0.0 of a plugin to a folder of its name, and installs it from there.
    #[track_caller]
    pub(crate) fn install(&self, id: &str, runner: &str) {
        self.write(&format!("{id}/manifest.json"), json!({ "id": id, "version": "1.0.0" }).to_string());
        self.write(&format!("{id}/runner.js"), runner);
        self.plugin(&format!("install ./{id}"));
    }

    /// Every `runner.js` that is stored for a plugin.
    pub(crate) fn stored_runners(&self, id: &str) -> Vec<PathBuf> {
        let releases = std::fs::read_dir(self.state().join("plugins").join(id)).into_iter().flatten();
        releases.map(|release| release.unwrap().path().join("runner.js")).collect()
    }
}
