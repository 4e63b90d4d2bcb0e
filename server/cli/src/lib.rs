//! The command line. Its exit code is 0 for passed, 1 for failed, and 2 for could not start.

mod agent;
mod check;
mod demo;
mod excerpt;
mod flags;
mod hub;
mod import;
mod init;
mod output;
mod paths;
mod plugin;
mod run;
mod serve;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Language server, MCP server and runner for Voiden's .void files.
///
/// Without a command it is a language server on standard input and output.
#[derive(Parser)]
#[command(name = "voiden-ls", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Send the requests in files and folders
    Run(run::Run),
    /// Report what is wrong with files and folders, without sending anything
    Check(check::Check),
    /// Start a project: a first request, and an environment with a private file
    Init(init::Init),
    /// Turn a request in another notation into a section
    #[command(subcommand)]
    Import(import::Import),
    /// Set a project up for coding agents: register the MCP server and install the skills
    Agent(agent::Agent),
    /// Register, test or be the MCP server
    #[command(subcommand)]
    Mcp(agent::Mcp),
    /// The same as --mcp
    #[command(hide = true)]
    McpStdio(serve::ServeAgent),
    /// Run the examples against a small built-in API
    Demo(demo::Demo),
    /// List, enable and disable the built-in plugins
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    /// Look at or stop the process that editors and agents share
    #[command(subcommand)]
    Hub(hub::Hub),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    fn passed_if(condition: bool) -> Self {
        if condition { Self::Passed } else { Self::Failed }
    }
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let verdict = match arguments.command {
        None => arguments.serve.execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Check(check)) => check.execute(),
        Some(Command::Init(init)) => init.execute(),
        Some(Command::Import(import)) => import.execute(),
        Some(Command::Agent(agent)) => agent.execute(),
        Some(Command::Mcp(mcp)) => mcp.execute(),
        Some(Command::McpStdio(serve)) => serve.execute(),
        Some(Command::Demo(demo)) => demo.execute(),
        Some(Command::Plugin(plugin)) => plugin.execute(),
        Some(Command::Hub(hub)) => hub.execute(),
    };
    match verdict {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::error(format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A DNS lookup that has timed out cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    result
}
