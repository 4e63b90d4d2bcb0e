//! `voiden-ls hub`.

use crate::{Verdict, output};
use clap::Subcommand;
use serde_json::json;
use std::time::Duration;
use voiden_ls_hub::{ClientKind, HubStatus};
use voiden_ls_model::plan::parse_duration;
use voiden_ls_store::StateDir;

#[derive(Subcommand)]
pub(crate) enum Hub {
    /// Say whether a hub is running, and who is connected
    Status {
        #[arg(long)]
        json: bool,
    },
    /// Stop the hub, and with it every connected client
    Stop,
    /// Start a hub that inherits nothing, and exit
    #[command(hide = true)]
    Launch,
    /// Be the hub. The first editor or agent starts this by itself.
    #[command(hide = true)]
    Serve {
        #[arg(long, value_parser = parse_duration)]
        idle_timeout: Option<Duration>,
        /// Give way to a client whose hard limits are higher than those inherited
        #[arg(long)]
        launched: bool,
    },
}

impl Hub {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let state = StateDir::from_environment()?;
        let log = voiden_ls_hub::log_path(&state).display().to_string();
        match self {
            Self::Status { json: true } => output::json(&match voiden_ls_hub::status(&state)? {
                Some(HubStatus { pid, build, connections, .. }) => {
                    json!({ "running": true, "pid": pid, "clients": connections.len(), "build": build, "connections": connections, "log": log })
                }
                None => json!({ "running": false, "pid": null, "clients": 0, "log": log }),
            })?,
            Self::Status { json: false } => {
                print_status(voiden_ls_hub::status(&state)?);
                output::line(format!("The log is {}", output::inert(log)));
            }
            Self::Stop => {
                output::line(if voiden_ls_hub::stop(&state)? { "The hub has stopped." } else { "No hub is running." });
            }
            Self::Launch => voiden_ls_hub::launch(&state)?,
            Self::Serve { idle_timeout, launched } => {
                voiden_ls_hub::run(state, idle_timeout.unwrap_or(voiden_ls_hub::IDLE_TIMEOUT), launched)?;
            }
        }
        Ok(Verdict::Passed)
    }
}

fn print_status(status: Option<HubStatus>) {
    let Some(HubStatus { pid, build, connections, .. }) = status else { return output::line("No hub is running.") };
    output::line(format!(
        "The hub is running as process {pid}, build {build}, with {}.",
        output::counted(connections.len(), "client")
    ));
    for connection in connections {
        let role = if connection.role == ClientKind::Editor { "editor" } else { "agent " };
        output::line(format!("  {role}  {}", output::inert(connection.root.display())));
    }
}
