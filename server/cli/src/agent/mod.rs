//! `voiden-ls agent` and `voiden-ls mcp`. All that they write is inside the project, so no two projects collide.

mod config;
mod entry;
mod files;
mod hosts;
mod probe;
mod skills;

use crate::Verdict;
use crate::output::{self, inert};
use crate::serve::ServeWithTools;
use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use files::ProjectFiles;
use hosts::{AgentHost, HostFlags, WORKSPACE_FOLDER};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub(crate) struct Agent {
    /// The project
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    hosts: HostFlags,
    /// Take away what was set up
    #[arg(long)]
    remove: bool,
}

#[derive(Args)]
pub(crate) struct Target {
    #[arg(short, long, value_name = "PATH", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    hosts: HostFlags,
}

#[derive(Subcommand)]
pub(crate) enum Mcp {
    /// Register the server and install the skills, as `voiden-ls agent` does
    Install {
        #[command(flatten)]
        target: Target,
        /// The program to register instead of this one
        #[arg(long, value_name = "FILE")]
        local_server: Option<PathBuf>,
    },
    /// Take away what `install` added
    Uninstall(Target),
    /// Start each registered server, and list its tools
    Status(Target),
    /// Be an MCP server, on standard input and output or over HTTP
    Serve(ServeWithTools),
}

impl Agent {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let target = Target { project: self.path, hosts: self.hosts };
        if self.remove { Mcp::Uninstall(target) } else { Mcp::Install { target, local_server: None } }.execute()
    }
}

impl Mcp {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        match self {
            Self::Install { target, local_server } => {
                let named = local_server.map(std::path::absolute).transpose()?;
                if let Some(program) = &named {
                    ensure!(program.is_file(), "`{}` does not exist", program.display());
                }
                target.for_each_host(target.hosts.or_usual(), |files, host| install(files, host, named.as_deref()))
            }
            Self::Uninstall(target) => target.for_each_host(target.hosts.or_all(), uninstall),
            Self::Status(target) => target.for_each_host(target.hosts.or_all(), status),
            Self::Serve(serve) => serve.execute(),
        }
    }
}

impl Target {
    /// One host's trouble does not keep the others from being seen to.
    fn for_each_host(
        &self,
        hosts: Vec<&AgentHost>,
        work: impl Fn(&ProjectFiles, &AgentHost) -> anyhow::Result<String>,
    ) -> anyhow::Result<Verdict> {
        let files = ProjectFiles::open(&self.project)?;
        let mut verdict = Verdict::Passed;
        for host in hosts {
            match work(&files, host) {
                Ok(report) => output::line(inert(format!("{}: {report}", host.name))),
                Err(error) => {
                    output::error(format!("{}: {error:#}", host.name));
                    verdict = Verdict::Failed;
                }
            }
        }
        Ok(verdict)
    }
}

/// `named` is the program that the person wants in place of this one.
fn install(files: &ProjectFiles, host: &AgentHost, named: Option<&Path>) -> anyhow::Result<String> {
    let before = files.read(host.config)?;
    let config = config::read(host, &before)?;
    let command = entry::command(files, host, config.launch(), named)?;
    files.write(host.config, &before, &config.with(&command)?)?;
    if before.is_empty() && !command.is_portable() {
        files.ignore(host.config)?;
    }
    skills::install(files, host)?;
    let mut report = format!("registered in {}, with skills in {}. {}", host.config, host.skills, host.next_step);
    if command.program == entry::PROGRAM && entry::on_path().is_none() {
        report += " That file is shared through Git, so it names `voiden-ls` alone; put the program on your PATH.";
    }
    Ok(report)
}

fn uninstall(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<String> {
    let before = files.read(host.config)?;
    let config = config::read(host, &before)?;
    let was_registered = config.launch().is_some();
    if was_registered {
        files.write(host.config, &before, &config.without())?;
    }
    files.stop_ignoring(host.config)?;
    let had_skills = skills::remove(files, host)?;
    Ok(if was_registered || had_skills { "removed" } else { "nothing to remove" }.to_owned())
}

fn status(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<String> {
    let Some(mut launch) = config::read(host, &files.read(host.config)?)?.launch() else {
        return Ok("not registered".to_owned());
    };
    for argument in &mut launch.arguments {
        *argument = argument.replace(WORKSPACE_FOLDER, &files.root.to_string_lossy());
    }
    let root = launch.arguments.iter().skip_while(|it| *it != "--mcp").nth(1);
    let root = root.filter(|it| !it.starts_with('-')).map(|it| files.root.join(it));
    ensure!(
        root.as_ref().is_none_or(|root| voiden_ls_store::real_path(root) == files.root),
        "{} registers it for another folder; run `voiden-ls agent` here again",
        host.config
    );
    let tools = probe::tools(&launch, &files.root)
        .with_context(|| format!("`{}`, which {} registers, does not work", launch.program, host.config))?;
    Ok(format!("works, with the tools {}. The skills are {}.", tools.join(", "), skills::standing(files, host)?))
}
