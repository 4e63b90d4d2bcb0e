//! `list_plugins`, `install_plugin` and `update_plugin`.

use super::{Answer, Call, Effect, Reply, Tool, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_format::catalog;
use voiden_ls_plugins::{InstallScope, LockFile, Target};
use voiden_ls_store::Session;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListPlugins {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct InstallPlugin {
    name: String,
    version: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct UpdatePlugin {
    name: Option<String>,
}

fn lock_file(session: &Session) -> Result<LockFile, String> {
    session.main_project().map_or_else(|_| Ok(LockFile::default()), |project| LockFile::read(&project.root, session))
}

fn active_plugins(session: &Session) -> Result<Vec<String>, String> {
    let inventory = session.store.state.plugins().map_err(|error| error.to_string())?;
    Ok(inventory.gate(session.settings().version_gate, &lock_file(session)?).active_plugins())
}

fn allow_third_party(session: &Session, command: &str) -> Result<(), String> {
    if session.settings().allow_plugin_install {
        return Ok(());
    }
    Err(format!(
        "a plugin that is not built in runs with the person's rights; ask them to run `voiden-ls plugin {command}`, \
         or to start `voiden-ls --mcp` with `--allow-plugin-install`"
    ))
}

fn note(warnings: &[String]) -> Option<String> {
    (!warnings.is_empty()).then(|| warnings.join("\n"))
}

impl Tool for ListPlugins {
    const NAME: &str = "list_plugins";
    const TITLE: Option<&str> = Some("List plugins");
    const DESCRIPTION: &str = "Lists built-in and installed plugins.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let plugins = voiden_ls_runner::plugin_manager(session)?.list(&lock_file(session)?)?;
        Ok(json!({ "activePlugins": active_plugins(session)?, "plugins": plugins }).into())
    }
}

impl InstallPlugin {
    async fn install(&self, session: &Session, warnings: &mut Vec<String>) -> Result<String, String> {
        let Target::Named { id, version } = Target::parse(&self.name) else {
            return Err("only the person can install from a folder, with `voiden-ls plugin install`".to_owned());
        };
        if catalog::plugin(&id).is_none() {
            allow_third_party(session, &format!("install {}", self.name))?;
        }
        let version = self.version.clone().filter(|version| !version.is_empty()).or(version);
        let manager = voiden_ls_runner::plugin_manager(session)?;
        manager.install(&Target::Named { id: id.clone(), version }, InstallScope::EveryProject, warnings).await?;
        manager.set_enabled(&id, true)?;
        if catalog::plugin(&id).is_none() && !session.settings().allow_scripts {
            warnings.push("while it is enabled, requests run only if the person adds `--allow-scripts`".to_owned());
        }
        Ok(id)
    }
}

impl Tool for InstallPlugin {
    const NAME: &str = "install_plugin";
    const TITLE: Option<&str> = Some("Install a plugin");
    const DESCRIPTION: &str = "Enables a built-in plugin, or installs one from the registry.";
    const EFFECT: Effect = Effect::Installs;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let mut warnings = Vec::new();
        Ok(match self.install(session, &mut warnings).await {
            Ok(id) => {
                let active = active_plugins(session)?.contains(&id);
                without_nulls(json!({ "installed": true, "name": id, "active": active, "note": note(&warnings) }))
                    .into()
            }
            Err(error) => Reply::new(json!({ "installed": false, "error": error }), true),
        })
    }
}

impl Tool for UpdatePlugin {
    const NAME: &str = "update_plugin";
    const TITLE: Option<&str> = Some("Update a plugin");
    const DESCRIPTION: &str = "Updates one installed plugin, or all.";
    const EFFECT: Effect = Effect::Installs;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let (manager, mut warnings) = (voiden_ls_runner::plugin_manager(session)?, Vec::new());
        let names = Vec::from_iter(self.name.filter(|name| !name.is_empty()));
        let updates = match manager.updates(&names, &mut warnings).await {
            Ok(updates) => updates,
            Err(error) => return Ok(Reply::new(json!({ "updated": [], "note": error }), true)),
        };
        if updates.is_empty() {
            warnings.push("there is nothing to update; built-in plugins are updated with voiden-ls".to_owned());
            return Ok(json!({ "updated": [], "note": note(&warnings) }).into());
        }
        let (mut updated, mut failed) = (Vec::new(), Vec::new());
        for update in updates {
            let id = &update.id;
            let outcome = match allow_third_party(session, &format!("update {id}")) {
                Ok(()) if update.is_local => {
                    Err(format!("it comes from a folder; ask the person to run `voiden-ls plugin update {id}`"))
                }
                Ok(()) => manager.update(&update, &mut warnings).await,
                refused => refused,
            };
            match outcome {
                Ok(()) => updated.push(json!({ "id": id, "from": update.from, "to": update.to })),
                Err(error) => failed.push(json!({ "id": id, "error": error })),
            }
        }
        let (active, note) = (active_plugins(session)?, note(&warnings));
        let value = json!({ "updated": updated, "failed": failed, "activePlugins": active, "note": note });
        Ok(Reply::new(without_nulls(value), !failed.is_empty()))
    }
}
