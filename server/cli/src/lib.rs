//! The command line. Its exit code is 0 for passed, 1 for failed, and 2 for could not start.

mod agent;
mod changelog;
mod check;
mod completions;
mod coverage;
mod demo;
mod edit;
mod flags;
mod git_diff;
mod hub;
mod import;
mod init;
mod interrupt;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod name_services;
mod output;
mod paths;
mod plugin;
mod publish;
mod report;
mod reports;
mod run;
mod serve;
mod session;
mod show;
mod stored;
mod tool;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  voiden-ls demo
  voiden-ls check api/
  voiden-ls run api/ --environment staging --junit junit.xml";

/// Language server, MCP server and runner for Voiden's .void files.
///
/// Without a command it is a language server on standard input and output.
#[derive(Parser)]
#[command(
    name = "voiden-ls",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 110
)]
#[command(after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

// Only the chosen command has its flags built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Send the requests in files and folders
    Run(Box<run::Run>),
    /// Show, export or erase the results of earlier runs
    Report(report::Report),
    /// Show or erase what runs have stored for this project
    Session(session::Session),
    /// Report what is wrong with files and folders, without sending anything
    Check(check::Check),
    /// List the operations of an OpenAPI description that no request reaches
    Coverage(coverage::Coverage),
    /// Print a file in the short form, which reads like a .http file
    Show(show::Show),
    /// Edit a file in the short form, with $VISUAL or $EDITOR
    Edit(edit::Edit),
    /// Start a project: a first request, and an environment with a private file
    Init(init::Init),
    /// Turn a curl command, or another client's files, into requests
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
    /// List and verify the tools of `tool` blocks
    #[command(subcommand)]
    Tool(tool::Tool),
    /// Serve those tools over MCP, for as long as they work
    Publish(Box<publish::Publish>),
    /// Run the examples against a small built-in API
    Demo(demo::Demo),
    /// List, install, update, enable and disable plugins
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    /// Look at or stop the process that editors and agents share
    #[command(subcommand)]
    Hub(hub::Hub),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    /// Print the release notes
    Changelog(changelog::Changelog),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Interrupted,
    /// The hub has died under an editor, whose plugin then starts the server again.
    HubDied,
    /// By the signal with this number.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has these signals"))]
    Terminated(u8),
}

impl Verdict {
    fn passed_if(condition: bool) -> Self {
        if condition { Self::Passed } else { Self::Failed }
    }
}

pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    name_services::confine_if_static();
    let arguments = Arguments::try_parse().unwrap_or_else(|error| unknown_command().unwrap_or(error).exit());
    let verdict = match arguments.command {
        None => arguments.serve.execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Report(report)) => report.execute(),
        Some(Command::Session(session)) => session.execute(),
        Some(Command::Check(check)) => check.execute(),
        Some(Command::Coverage(coverage)) => coverage.execute(),
        Some(Command::Show(show)) => show.execute(),
        Some(Command::Edit(edit)) => edit.execute(),
        Some(Command::Init(init)) => init.execute(),
        Some(Command::Import(import)) => import.execute(),
        Some(Command::Agent(agent)) => agent.execute(),
        Some(Command::Mcp(mcp)) => mcp.execute(),
        Some(Command::McpStdio(serve)) => serve.execute(),
        Some(Command::Tool(tool)) => tool.execute(),
        Some(Command::Publish(publish)) => publish.execute(),
        Some(Command::Demo(demo)) => demo.execute(),
        Some(Command::Plugin(plugin)) => plugin.execute(),
        Some(Command::Hub(hub)) => hub.execute(),
        Some(Command::Completions(completions)) => completions.execute(),
        Some(Command::Changelog(changelog)) => changelog.execute(),
    };
    match verdict {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        // This is `EX_TEMPFAIL` of `sysexits.h`.
        Ok(Verdict::HubDied) => ExitCode::from(75),
        // As a shell reports a process that the signal has killed.
        Ok(Verdict::Interrupted) => ExitCode::from(130),
        Ok(Verdict::Terminated(signal)) => ExitCode::from(128 + signal),
        Err(error) => {
            output::error(format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Clap takes a first word that is no command for the root of `--mcp`. Without that flag, it is a mistyped command.
fn unknown_command() -> Option<clap::Error> {
    if std::env::args_os().any(|word| word == "--mcp") {
        return None;
    }
    let commands = Command::augment_subcommands(clap::Command::new("voiden-ls"));
    commands.try_get_matches().err().filter(|error| error.kind() == ErrorKind::InvalidSubcommand)
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A DNS lookup that has timed out cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    result
}
