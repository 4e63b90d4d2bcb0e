//! `voiden-ls plugin`.

use crate::{Verdict, output};
use anyhow::Context;
use clap::Subcommand;
use voiden_ls_format::{catalog, quoted_list};
use voiden_ls_workspace::StateDir;

#[derive(Subcommand)]
pub(crate) enum Plugin {
    /// List the plugins with their versions
    List,
    /// Let a plugin's blocks run
    Enable { name: String },
    /// Refuse every section that has one of a plugin's blocks
    Disable { name: String },
}

impl Plugin {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let state = StateDir::from_environment()?;
        match self {
            Self::List => {
                let disabled = state.disabled_plugins()?;
                for catalog::Plugin { id, version } in catalog::PLUGINS {
                    output::line(format!("{id:<22} {version:<8} {}", word_for(!disabled.contains(*id))));
                }
            }
            Self::Enable { name } => set_enabled(&state, &name, true)?,
            Self::Disable { name } => set_enabled(&state, &name, false)?,
        }
        Ok(Verdict::Passed)
    }
}

fn set_enabled(state: &StateDir, id: &str, enabled: bool) -> anyhow::Result<()> {
    let known = || quoted_list(catalog::PLUGINS.iter().map(|plugin| plugin.id));
    catalog::plugin(id).with_context(|| format!("there is no plugin `{id}`; the plugins are {}", known()))?;
    state.set_plugin_enabled(id, enabled)?;
    output::line(format!("{id} is {}.", word_for(enabled)));
    Ok(())
}

fn word_for(enabled: bool) -> &'static str {
    if enabled { "enabled" } else { "disabled" }
}
