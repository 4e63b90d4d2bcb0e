//! `voiden-ls session`.

use crate::Verdict;
use crate::output::{self, FAINT, STRONG, counted, inert, styled};
use crate::run::binary_body;
use crate::stored::{Stored, StoredFlags};
use clap::{Args, Subcommand};
use std::sync::Arc;
use voiden_ls_analysis::{Capture, Scope};
use voiden_ls_store::{StateDir, StateError};

#[derive(Args)]
#[command(after_help = "Examples:\n  voiden-ls session vars --environment staging\n  voiden-ls session clear")]
pub(crate) struct Session {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    stored: StoredFlags,
}

#[derive(Subcommand)]
enum Action {
    /// Count the stored results and captured variables
    Status,
    /// List the captured variables, with what set each and when
    Vars {
        /// Do not mask secrets
        #[arg(long)]
        show_secrets: bool,
    },
    /// Erase the results, the captured variables, the cookies, the OAuth tokens and the saved binary bodies
    Clear,
}

impl Session {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let stored = self.stored.open()?;
        match self.action {
            Action::Status => print_status(&stored)?,
            Action::Vars { show_secrets } => print_variables(&stored, show_secrets)?,
            Action::Clear => clear(&stored)?,
        }
        Ok(Verdict::Passed)
    }
}

type Variables = Vec<(String, Capture)>;

/// Each set that holds something, under its heading.
fn variable_sets(stored: &Stored, reveal_secrets: bool) -> anyhow::Result<Vec<(String, Variables)>> {
    let mut sets = Vec::new();
    for (project, only) in &stored.projects {
        let all = match stored.session.stored_captures(project, reveal_secrets) {
            Err(error @ StateError::Damaged(..)) => {
                output::warning(error);
                continue;
            }
            read => read?,
        };
        for (key, captures) in all {
            if captures.is_empty() || !Scope::is_in(&key, only.as_deref()) {
                continue;
            }
            let unnamed = if Scope::split_key(&key).0.is_empty() { "no environment" } else { "" };
            let variables = captures.into_iter().map(|(name, capture)| (name, Arc::unwrap_or_clone(capture)));
            sets.push((format!("{} · {unnamed}{key}", project.root.display()), variables.collect()));
        }
    }
    Ok(sets)
}

fn print_status(stored: &Stored) -> anyhow::Result<()> {
    let mut results = 0;
    for file in stored.history_files() {
        StateDir::read_run(&file, |_| {
            results += 1;
            Ok(())
        })?;
    }
    let variables = variable_sets(stored, false)?.iter().map(|(_, variables)| variables.len()).sum();
    output::line(format!("{} · {}", counted(results, "result"), counted(variables, "variable")));
    Ok(())
}

fn print_variables(stored: &Stored, reveal_secrets: bool) -> anyhow::Result<()> {
    let sets = variable_sets(stored, reveal_secrets)?;
    if sets.is_empty() {
        output::line("No variable has been captured.");
    }
    for (heading, variables) in sets {
        output::line(styled(STRONG, heading));
        for (name, Capture { value, file, section, at, .. }) in variables {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let origin = styled(FAINT, format!("{file} › {section} · {at:.0}"));
            output::line(format!("  {} = {}  {origin}", inert(name), inert(value)));
        }
    }
    Ok(())
}

fn clear(stored: &Stored) -> anyhow::Result<()> {
    stored.clear_history()?;
    for (project, only) in &stored.projects {
        stored.state().clear_session(&project.root, only.as_deref())?;
        // Saved bodies belong to the project, and to no one environment.
        if only.is_none() {
            let bodies = binary_body::folder(stored.state(), &project.root);
            bodies.exists().then(|| std::fs::remove_dir_all(bodies)).transpose()?;
        }
        output::line(inert(format!("Cleared the session of {}", project.root.display())));
    }
    Ok(())
}
