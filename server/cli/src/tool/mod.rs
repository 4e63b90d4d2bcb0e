//! `voiden-ls tool`, and the `--check` of the servers. All of them see a project as a server does.

mod report;

pub(crate) use report::{decision_lines, row_line};

use crate::output::{self, FAINT, counted, inert, styled};
use crate::serve::RunFlags;
use crate::{Verdict, block_on, flags};
use anyhow::{Context, bail, ensure};
use clap::{Args, Subcommand};
use report::{json_report, text_report};
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_format::catalog::MCP_TOOL;
use voiden_ls_publish::{Decision, Entry, Project};
use voiden_ls_store::{StateDir, is_void_file, real_path, void_files_in};

type Found = voiden_ls_analysis::tools::Tool;

#[derive(Subcommand)]
pub(crate) enum Tool {
    /// List the tools in files and folders, without sending anything
    List(Selection),
    /// Check each tool, and send its verification requests
    Verify(Verify),
}

#[derive(Args)]
pub(crate) struct Selection {
    /// Files, or folders to search for them. The first is the root, where a file stands for its project.
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Args)]
pub(crate) struct Verify {
    #[command(flatten)]
    selection: Selection,
    /// Run only the rows that have exactly this cadence
    #[arg(long, value_name = "TAG")]
    cadence: Option<String>,
    /// Put each state that has changed into its block, as `verificationStatus`
    #[arg(long)]
    write: bool,
}

impl Tool {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        match self {
            Self::List(selection) => selection.list(),
            Self::Verify(verify) => verify.execute(),
        }
    }
}

/// The project that `publish` would serve from `path`.
pub(crate) fn project(run: &RunFlags, path: Option<PathBuf>) -> anyhow::Result<Project> {
    Ok(Project::new(StateDir::from_environment()?, run.agent(path)?, true))
}

/// What would keep every tool from working has to stop the command, and not look like a project without tools.
pub(crate) fn check_setup(project: &Project) -> anyhow::Result<()> {
    let (session, id) = (project.runner().session, MCP_TOOL.id);
    let is_disabled = !session.store.state.plugins()?.is_enabled(id);
    ensure!(!is_disabled, "the plugin `{id}` is disabled; run `voiden-ls plugin enable {id}`");
    let main = session.main_project().unwrap_or_else(|_| session.project_in(project.root()));
    session.environment_in(&main, &main.root).errors.first().map_or(Ok(()), |error| bail!("{error}"))
}

impl Selection {
    /// The whole root is read, since a name has to be unique in it.
    fn find(&self) -> anyhow::Result<(Project, Vec<Found>, bool)> {
        for path in &self.paths {
            ensure!(path.exists(), "`{}` does not exist", path.display());
            ensure!(path.is_dir() || is_void_file(path), "`{}` is not a `.void` file", path.display());
        }
        let paths: Vec<PathBuf> = self.paths.iter().map(|path| real_path(path)).collect();
        let mut project = project(&self.run, paths.first().cloned())?;
        let holds_all = |folder: &&std::path::Path| paths.iter().all(|path| path.starts_with(folder));
        if let Some(wider) = project.root().ancestors().find(holds_all).filter(|it| *it != project.root()) {
            project = self::project(&self.run, Some(wider.to_owned()))?;
        }
        check_setup(&project)?;
        let mut files = void_files_in(project.root(), false).context("the root cannot be searched")?;
        for path in paths.iter().filter(|path| path.is_file()) {
            files.extend((!files.contains(path)).then(|| path.clone()));
        }
        let (mut tools, unreadable) = project.tools_in(&files);
        tools.retain(|tool| paths.iter().any(|path| tool.definition.file_path.starts_with(path)));
        for warning in &unreadable {
            output::warning(warning);
        }
        Ok((project, tools, unreadable.is_empty()))
    }

    fn list(&self) -> anyhow::Result<Verdict> {
        let (_, tools, _) = self.find()?;
        if self.json {
            output::json(&tools.iter().map(|tool| &tool.definition).collect::<Vec<_>>())?;
            return Ok(Verdict::Passed);
        }
        for tool in &tools {
            let it = &tool.definition;
            let arguments: Vec<String> = it
                .arguments()
                .map(|it| format!("{}{}: {}", it.public_name(), if it.required { "" } else { "?" }, it.kind))
                .collect();
            let mark =
                [(!tool.is_valid(), " · excluded"), (!it.enabled, " · disabled")].into_iter().find(|(holds, _)| *holds);
            let details = format!(
                "{} · {}{}",
                tool.place(tool.head),
                counted(it.verifies.len(), "verification row"),
                mark.unwrap_or_default().1
            );
            output::line(format!(
                "{}  {}",
                inert(format!("{}({})", it.served_name.as_deref().unwrap_or(it.shown_name()), arguments.join(", "))),
                styled(FAINT, details)
            ));
        }
        output::line(counted(tools.len(), "tool"));
        Ok(Verdict::Passed)
    }
}

impl Verify {
    fn execute(self) -> anyhow::Result<Verdict> {
        let (project, tools, is_all_read) = self.selection.find()?;
        let entries = block_on(async {
            let entries = verify_all(&project, tools, self.cadence.as_deref()).await;
            for entry in entries.iter().filter(|entry| entry.tool.is_valid() && entry.tool.definition.enabled) {
                self.keep(&project, entry).await;
            }
            Ok(entries)
        })?;
        let mut rows = entries.iter().flat_map(|entry| &entry.tool.definition.verifies);
        if let Some(cadence) = self.cadence.as_ref().filter(|_| rows.all(|row| row.cadence != self.cadence)) {
            output::warning(format!("no row has the cadence `{cadence}`, so nothing was verified"));
        }
        if self.selection.json {
            output::json(&json_report(&entries))?;
        } else {
            text_report(&entries);
        }
        Ok(Verdict::passed_if(is_all_read && !entries.iter().any(Entry::is_faulty)))
    }

    /// A cadence that runs none of a tool's rows has found out nothing about it.
    async fn keep(&self, project: &Project, Entry { tool, verification, .. }: &Entry) {
        if self.cadence.is_some() && verification.last_run().is_none() {
            return;
        }
        let session = project.runner().session;
        voiden_ls_publish::remember(tool, &session, verification).unwrap_or_else(output::warning);
        flags::write_through_hub(&session.store);
        if self.write
            && let Err(error) = voiden_ls_publish::write_status(tool, &session, verification).await
        {
            output::error(format!("the status of `{}` is not written: {}", tool.definition.name, error));
        }
    }
}

async fn verify_all(project: &Project, tools: Vec<Found>, cadence: Option<&str>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for tool in tools {
        for problem in tool.problems.iter().filter(|problem| !problem.is_error()) {
            output::warning(format!("{}: {problem}", tool.place(problem.span)));
        }
        let verification = voiden_ls_publish::verify(&tool, &project.runner(), cadence).await;
        for (row, outcome) in verification.rows(&tool) {
            output::note(format!("{}: {}", tool.definition.name, row_line(row, outcome)));
        }
        entries.push(Entry::decide(Arc::new(tool), Some(Arc::new(verification))));
    }
    project.close().await;
    entries
}

/// `--check`
pub(crate) fn check(project: &Project) -> anyhow::Result<Verdict> {
    check_setup(project)?;
    let (tools, unreadable) = project.tools().map_err(anyhow::Error::msg)?;
    for warning in &unreadable {
        output::warning(warning);
    }
    output::line(format!("{} in {}", counted(tools.len(), "/tool block"), inert(project.root().display())));
    let mut entries = block_on(async { Ok(verify_all(project, tools, None).await) })?;
    entries.sort_by_key(|entry| entry.decision != Decision::Excluded);
    for entry in &entries {
        output::line(inert(decision_lines(entry)));
    }
    Ok(Verdict::passed_if(unreadable.is_empty() && !entries.iter().any(Entry::is_faulty)))
}
