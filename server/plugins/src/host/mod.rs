//! Runs third-party runners. All of a project's share one Node process, since their hooks share live objects.
//!
//! Runners keep a section's state in closures, so a process serves one section at a time.

mod blocks;
mod process;

use crate::PluginStore;
use crate::package::Package;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use process::{PluginFailure, Process, ProcessKey};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_engine::plugins::{Effects, Hook, PluginHost};
use voiden_ls_format::{Code, Problem, Span, Subject};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::{Container, InstalledPlugin, Section};

const MAX_IDLE_PROCESSES: usize = 4;

/// The processes that wait for their next section, longest idle first.
#[derive(Clone, Default)]
pub struct Hosts {
    idle: Arc<Mutex<Vec<Process>>>,
}

/// What a process is started for.
pub struct HostConfig<'a> {
    /// The plugins, in load order.
    pub plugins: Vec<&'a InstalledPlugin>,
    pub store: PluginStore,
    pub root: &'a Path,
    pub os_environment: &'a OsEnvironment,
}

/// A process that is lent to one section.
struct Loan {
    hosts: Hosts,
    /// The process. It is taken out during a call, so that a cancelled or failed call kills it.
    process: Option<Process>,
    blocks: Value,
    /// For each plugin that has a block in the section, where the first is.
    places: Vec<(String, Span)>,
    head: Span,
}

/// What a runner registered as it loaded.
#[derive(Deserialize)]
struct Registered {
    blocks: Vec<String>,
    containers: Vec<Container>,
    builds: bool,
}

impl Hosts {
    /// Lends a section a process. One is reused only for the same code, so an update takes effect at the next request.
    pub async fn lend(&self, config: &HostConfig<'_>, section: &Section) -> Result<Box<dyn PluginHost>, Problem> {
        let place_of = |plugin: &&InstalledPlugin| {
            Some((plugin.id.clone(), section.nodes().find(|node| plugin.owns(node))?.type_name.span))
        };
        let mut loan = Loan {
            hosts: self.clone(),
            process: None,
            blocks: blocks::of(section),
            places: config.plugins.iter().filter_map(place_of).collect(),
            head: section.head,
        };
        let key =
            ProcessKey::new(&config.plugins, config.root, config.os_environment).map_err(|it| loan.problem(&it))?;
        loan.process = Some(match self.take(&key) {
            Some(process) => process,
            None => start(config, key).await.map_err(|failure| loan.problem(&failure))?,
        });
        Ok(Box::new(loan))
    }

    fn take(&self, key: &ProcessKey) -> Option<Process> {
        let mut idle = self.idle.lock();
        idle.retain_mut(|process| process.is_alive() && !process.key.is_outdated_by(key));
        let index = idle.iter().rposition(|process| process.key == *key)?;
        Some(idle.remove(index))
    }
}

async fn start(config: &HostConfig<'_>, key: ProcessKey) -> Result<Process, PluginFailure> {
    let mut runners = Vec::new();
    for plugin in &config.plugins {
        let source = config.store.verified_runner(plugin).map_err(|reason| {
            let help = format!("install it again, or run `voiden-ls plugin uninstall {}`", plugin.id);
            PluginFailure { help: Some(help), ..PluginFailure::of(&plugin.id, format!("was not loaded: {reason}")) }
        })?;
        runners.push(runner(plugin, &source, &config.store));
    }
    Ok(Process::start(key, runners).await?.0)
}

fn runner(plugin: &InstalledPlugin, source: &str, store: &PluginStore) -> Value {
    json!({ "id": plugin.id, "file": store.runner_path(plugin).to_string_lossy(), "source": source })
}

/// Loads a runner once, alone, and notes what it registers. That lets an editor know its blocks without running it.
pub(crate) async fn try_out(
    package: &mut Package,
    store: &PluginStore,
    environment: &OsEnvironment,
) -> Result<(), String> {
    let plugin = &mut package.release.plugin;
    let runners = vec![runner(plugin, &String::from_utf8_lossy(&package.runner), store)];
    let folder = tempfile::tempdir().map_err(|error| format!("there is no folder for a trial: {error}"))?;
    let key = ProcessKey::new(&[plugin], folder.path(), environment).map_err(|it| it.to_string())?;
    let (_, registered) = Process::start(key, runners).await.map_err(|it| it.to_string())?;
    let Registered { blocks, containers, builds } = serde_json::from_value(registered)
        .map_err(|error| format!("the plugin `{}` registers something that cannot be used: {error}", plugin.id))?;
    plugin.blocks.extend(blocks);
    (plugin.containers, plugin.builds) = (containers, builds);
    Ok(())
}

impl Loan {
    fn problem(&self, failure: &PluginFailure) -> Problem {
        let PluginFailure { plugin, help, .. } = failure;
        let help = help.clone().unwrap_or_else(|| format!("to run without it, `voiden-ls plugin disable {plugin}`"));
        Problem::error(Code::PluginFailed, self.place(plugin), failure.summary())
            .with_help(help)
            .with_subject(Subject::Plugin(plugin.to_owned()))
    }
}

impl PluginHost for Loan {
    fn has_hooks(&self, step: Hook) -> bool {
        self.process.as_ref().is_some_and(|process| process.steps.contains(&step))
    }

    fn blocks(&self) -> &Value {
        &self.blocks
    }

    fn place(&self, plugin: &str) -> Span {
        self.places.iter().find(|(id, _)| id == plugin).map_or(self.head, |(_, span)| *span)
    }

    fn call<'a>(&'a mut self, message: &'a Value, effects: &'a mut Effects) -> BoxFuture<'a, Result<(), Problem>> {
        Box::pin(async move {
            let Some(mut process) = self.process.take() else { return Ok(()) };
            process.step(message, effects).await.map_err(|failure| self.problem(&failure))?;
            self.process = Some(process);
            Ok(())
        })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let mut idle = self.hosts.idle.lock();
        if let Some(process) = self.process.take() {
            idle.push(process);
        }
        if idle.len() > MAX_IDLE_PROCESSES {
            idle.remove(0);
        }
    }
}
