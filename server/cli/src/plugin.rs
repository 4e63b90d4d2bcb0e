//! `voiden-ls plugin`. With several targets, one that fails does not hold up the others.

use crate::{Verdict, block_on, flags, output};
use anyhow::{Error, ensure};
use clap::{Args, Subcommand};
use serde_json::json;
use std::path::PathBuf;
use voiden_ls_format::catalog;
use voiden_ls_plugins::{InstallScope, Installation, LockFile, Manager, PluginListing, Target};
use voiden_ls_project::{GateMode, PLUGIN_LOCK_FILE};
use voiden_ls_store::{Session, Settings};

#[derive(Subcommand)]
pub(crate) enum Plugin {
    /// List the plugins with their versions
    List {
        /// Print what the MCP tool list_plugins returns
        #[arg(long)]
        json: bool,
    },
    /// Install plugins, which run with your rights; without a name, those in the project's lock file
    Install {
        /// An id from the registry, ID@VERSION, or a path such as ./folder
        names: Vec<String>,
        /// Enable every built-in plugin
        #[arg(long, conflicts_with_all = ["names", "project"])]
        all: bool,
        /// Install for this project alone, and note version and hash in its lock file
        #[arg(long, requires = "names")]
        project: bool,
    },
    /// Switch to newer versions; without a name, only list them
    Update {
        /// Ids of installed plugins
        names: Vec<String>,
        /// Every plugin that has one
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
    /// Delete a plugin's files, or turn off a built-in one
    Uninstall(Chosen),
    /// Let a plugin's blocks and hooks run
    Enable(Chosen),
    /// Run none of a plugin's hooks, and refuse every section that has one of its blocks
    Disable(Chosen),
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Chosen {
    /// Ids of plugins
    names: Vec<String>,
    /// Every plugin that has not been uninstalled
    #[arg(long)]
    all: bool,
}

struct Command<'a> {
    session: &'a Session,
    manager: Manager<'a>,
    root: PathBuf,
    warnings: Vec<String>,
    failures: usize,
}

impl Plugin {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let session = flags::session(&[], Settings::default())?;
        let (manager, root) =
            (voiden_ls_runner::plugin_manager(&session).map_err(Error::msg)?, session.project_in(session.root()).root);
        let mut command = Command { session: &session, manager, root, warnings: Vec::new(), failures: 0 };
        match self {
            Self::List { json } => command.list(json),
            Self::Install { all: true, .. } => {
                let ids: Vec<String> = catalog::PLUGINS.iter().map(|plugin| plugin.id.to_owned()).collect();
                block_on(command.install(&ids, false))
            }
            Self::Install { names, .. } if names.is_empty() => block_on(command.restore()),
            Self::Install { names, project, .. } => block_on(command.install(&names, project)),
            Self::Update { names, all } => block_on(command.update(&names, all)),
            Self::Uninstall(chosen) => command.each(chosen, "uninstalled", |manager, id| manager.uninstall(id)),
            Self::Enable(chosen) => command.each(chosen, "enabled", |manager, id| manager.set_enabled(id, true)),
            Self::Disable(chosen) => command.each(chosen, "disabled", |manager, id| manager.set_enabled(id, false)),
        }?;
        Ok(Verdict::passed_if(command.failures == 0))
    }
}

impl Command<'_> {
    fn lock_file(&self) -> anyhow::Result<LockFile> {
        LockFile::read(&self.root, self.session).map_err(Error::msg)
    }

    fn tell(&mut self, outcome: Result<String, String>) {
        for warning in self.warnings.drain(..) {
            output::warning(warning);
        }
        if outcome.is_err() {
            self.failures += 1;
        }
        outcome.map_or_else(output::error, |line| output::line(output::inert(line)));
    }

    fn list(&self, as_json: bool) -> anyhow::Result<()> {
        let lock = self.lock_file()?;
        let plugins = self.manager.list(&lock).map_err(Error::msg)?;
        if as_json {
            let gate = self.session.store.state.plugins()?.gate(GateMode::Default, &lock);
            return output::json(&json!({ "activePlugins": gate.active_plugins(), "plugins": plugins }));
        }
        let row = |id: &str, version: &str, standing: &str| {
            output::line(output::inert(format!("{id:<22} {version:<8} {standing}")));
        };
        for it in &plugins {
            row(&it.id, it.installed_version.as_deref().unwrap_or_default(), &standing(it));
        }
        let offered = self.manager.not_installed().map_err(Error::msg)?;
        for (id, version) in &offered {
            row(id, version, "not installed");
        }
        Ok(())
    }

    async fn install(&mut self, names: &[String], for_project: bool) -> anyhow::Result<()> {
        let mut lock = for_project.then(|| self.lock_file()).transpose()?;
        let scope = if for_project { InstallScope::LockFiles } else { InstallScope::EveryProject };
        for name in names {
            let mut installed = self.manager.install(&Target::parse(name), scope, &mut self.warnings).await;
            if let (Ok(Installation::ThirdParty(plugin)), Some(lock)) = (&installed, &mut lock) {
                installed = lock.pin(plugin, &self.root).and(installed);
            }
            self.tell_of(installed)?;
        }
        Ok(())
    }

    async fn restore(&mut self) -> anyhow::Result<()> {
        let lock = self.lock_file()?;
        ensure!(
            lock.ids().next().is_some(),
            "name a plugin or a folder to install: `{PLUGIN_LOCK_FILE}` lists none here"
        );
        for id in lock.ids() {
            let installed = self.manager.restore(id, &lock, &mut self.warnings).await;
            self.tell_of(installed)?;
        }
        Ok(())
    }

    fn tell_of(&mut self, installed: Result<Installation, String>) -> anyhow::Result<()> {
        let inventory = self.session.store.state.plugins()?;
        self.tell(installed.map(|installation| match installation {
            Installation::BuiltIn(plugin) => format!("{} {} is built in, and enabled.", plugin.id, plugin.version),
            Installation::ThirdParty(plugin) => {
                let note =
                    if inventory.is_enabled(&plugin.id) { "It runs with your rights" } else { "It stays disabled" };
                format!("{} {} is installed, with SHA-256 {}. {note}.", plugin.id, plugin.version, plugin.sha256)
            }
        }));
        Ok(())
    }

    async fn update(&mut self, names: &[String], all: bool) -> anyhow::Result<()> {
        let updates = self.manager.updates(names, &mut self.warnings).await.map_err(Error::msg)?;
        if updates.is_empty() {
            self.tell(Ok("There is nothing to update. Built-in plugins are updated with voiden-ls.".to_owned()));
        }
        for update in updates {
            let change = format!("from {} to {}", update.from, update.to);
            let outcome = if all || !names.is_empty() {
                let updated = self.manager.update(&update, &mut self.warnings).await;
                updated.map(|()| format!("{} is updated {change}.", update.id))
            } else {
                Ok(format!("{0} can be updated {change}: voiden-ls plugin update {0}", update.id))
            };
            self.tell(outcome);
        }
        Ok(())
    }

    fn each(
        &mut self,
        Chosen { names, all }: Chosen,
        result: &str,
        change: fn(&Manager<'_>, &str) -> Result<(), String>,
    ) -> anyhow::Result<()> {
        for id in if all { self.manager.all().map_err(Error::msg)? } else { names } {
            self.tell(change(&self.manager, &id).map(|()| format!("{id} is {result}.")));
        }
        Ok(())
    }
}

fn standing(plugin: &PluginListing) -> String {
    let state = match (plugin.uninstalled, plugin.enabled) {
        (true, _) => "uninstalled",
        (_, true) => "enabled",
        (_, false) => "disabled",
    };
    let update = format!("{} is available", plugin.latest_version.as_deref().unwrap_or_default());
    let notes = [
        (true, state),
        (plugin.kind != "core", "third-party"),
        (plugin.locked, "locked"),
        (!plugin.runner_present, "missing or altered: install it again"),
        (plugin.update_available, &update),
    ];
    notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note).collect::<Vec<_>>().join(", ")
}
