//! The two stdio entries: `voiden-ls` for an editor, and `voiden-ls --mcp` for an agent.

use crate::flags::{self, ProjectFlags};
use crate::{Verdict, output};
use anyhow::ensure;
use clap::Args;
use std::path::PathBuf;
use voiden_ls_hub::{Entry, RelayError};
use voiden_ls_workspace::{Settings, StateDir};

#[derive(Args)]
pub(crate) struct Serve {
    /// Be a language server (the default)
    #[arg(long, conflicts_with = "mcp")]
    stdio: bool,
    /// Be an MCP server
    #[arg(long)]
    mcp: bool,
    /// The folder that the agent is confined to [default: $VOIDEN_PROJECT_ROOT, else the working directory]
    #[arg(requires = "mcp")]
    root: Option<PathBuf>,
    /// Serve in this process, and share no unsaved text or runs with other clients
    #[arg(long)]
    standalone: bool,
    /// Let scripts run in Node, Python and bash, with your rights
    #[arg(long)]
    allow_scripts: bool,
    /// Send only to this host, host:port or *.domain; may be repeated
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    #[command(flatten)]
    project: ProjectFlags,
    /// Some editors always pass this. The end of standard input already says when the editor has gone.
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
}

impl Serve {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let entry = if self.mcp { Entry::Agent } else { Entry::Editor };
        let settings =
            Settings { allow_scripts: self.allow_scripts, allowed_hosts: self.allow_host, ..self.project.settings() };
        let mut client = flags::client(settings)?;
        if let Some(root) =
            self.root.or_else(|| std::env::var_os("VOIDEN_PROJECT_ROOT").filter(|_| self.mcp).map(PathBuf::from))
        {
            client.root.push(&root);
            ensure!(client.root.is_dir(), "the root `{}` is not a folder", root.display());
        }

        let state = StateDir::from_environment()?;
        if !self.standalone {
            match voiden_ls_hub::relay(entry, client.clone(), &state) {
                Ok(()) => return Ok(Verdict::Passed),
                Err(RelayError::Failed(reason)) => {
                    output::error(reason);
                    return Ok(Verdict::Failed);
                }
                Err(RelayError::NoHub(reason)) => output::warning(format!(
                    "there is no hub ({reason}), so this server is unshared: editors and agents will not see each other's unsaved text"
                )),
            }
        }
        voiden_ls_hub::standalone(entry, client, state)?;
        Ok(Verdict::Passed)
    }
}
