//! `voiden-ls check`: the editor's diagnostics, for a terminal or a program.

use crate::flags::{self, ProjectFlags, VariableFlags};
use crate::output::{self, counted};
use crate::{Verdict, paths};
use clap::Args;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde_json::json;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{Context, Snapshot};
use voiden_ls_format::{Code, Document, Problem, Severity, Span, Subject};
use voiden_ls_model::Secrets;
use voiden_ls_project::Environment;
use voiden_ls_reports::excerpt;
use voiden_ls_store::Session;

/// Those with a problem stay in memory until it is printed.
const FILES_AT_ONCE: usize = 256;

#[derive(Args)]
pub(crate) struct Check {
    /// Files, folders to search for them, or patterns such as 'api/**/*.void'
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also warn of each row that the Voiden app would not run
    #[arg(long)]
    portable: bool,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    variables: VariableFlags,
}

impl Check {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let files = paths::expand(&self.paths, true)?;
        let session = flags::session(&self.paths, self.project.settings())?;
        session.expect_many_files();
        paths::check_selection(&session, &files)?;
        let overrides = self.variables.batch_options(&session)?.overrides;

        let (mut errors, mut warnings, mut diagnostics) = (0, 0, Vec::new());
        let mut shared = HashSet::new();
        let batches = files.chunks(FILES_AT_ONCE).map(|batch| {
            let checker = Checker {
                session: &session,
                overrides: &overrides,
                wants_portable: self.portable,
                contexts: Mutex::default(),
            };
            batch.par_iter().filter_map(|file| Some((file, checker.examine(file)?))).collect::<Vec<_>>()
        });
        for (file, Examined { document, problems, secrets }) in batches.flatten() {
            let mask = secrets.mask();
            for problem in problems {
                let problem = Problem { message: mask.text(&problem.message), ..problem };
                // Many files have these, and they are about none of them.
                let is_shared =
                    problem.code == Code::PrivateFileNotIgnored || problem.subject() == Some(&Subject::Description);
                if is_shared && !shared.insert(problem.message.clone()) {
                    continue;
                }
                match problem.severity {
                    Severity::Error => errors += 1,
                    Severity::Warning => warnings += 1,
                    Severity::Hint => {}
                }
                if !self.json {
                    output::line(excerpt::render(&problem, &file.to_string_lossy(), &document, &mask) + "\n");
                    continue;
                }
                let (line, column) = document.line_and_column(problem.span.start);
                diagnostics.push(json!({
                    "file": file.to_string_lossy(),
                    "line": line,
                    "column": column,
                    "severity": problem.severity.name(),
                    "code": problem.code.name(),
                    "message": problem.to_string(),
                }));
            }
        }
        if self.json {
            output::json(&json!({ "files": files.len(), "diagnostics": diagnostics }))?;
        } else {
            output::line(format!(
                "{} checked: {}, {}",
                counted(files.len(), "file"),
                counted(errors, "error"),
                counted(warnings, "warning")
            ));
        }
        Ok(Verdict::passed_if(errors == 0 && (warnings == 0 || !self.deny_warnings)))
    }
}

struct Examined {
    document: Arc<Document>,
    problems: Vec<Problem>,
    /// What the quoted lines must not show.
    secrets: Secrets,
}

struct Checker<'a> {
    session: &'a Session,
    overrides: &'a Environment,
    wants_portable: bool,
    /// By folder. Nothing runs that could change one.
    contexts: Mutex<HashMap<PathBuf, Arc<Context>>>,
}

impl Checker<'_> {
    /// Nothing for a file without a problem.
    fn examine(&self, file: &Path) -> Option<Examined> {
        let (path, document, source) = match self.session.read(file) {
            Ok(read) => read,
            Err(error) => {
                let problems = vec![Problem::error(Code::UnreadableFile, Span::default(), error.to_string())];
                let document = Arc::new(Document::parse(String::new()));
                return Some(Examined { document, problems, secrets: Secrets::default() });
            }
        };
        let snapshot = Snapshot::new(self.context_in(path.parent().unwrap_or(&path)), &path, &document, source);
        let mut problems = voiden_ls_ide::diagnostics(&snapshot);
        if self.wants_portable {
            problems.extend(voiden_ls_ide::portability_problems(&snapshot));
            problems.sort_by_key(|problem| problem.span);
        }
        if problems.is_empty() {
            return None;
        }
        Some(Examined { document, problems, secrets: voiden_ls_ide::secrets_with_literals(&snapshot) })
    }

    fn context_in(&self, folder: &Path) -> Arc<Context> {
        let load = || Arc::new(self.session.context_in(folder).beneath(self.overrides));
        Arc::clone(self.contexts.lock().entry(folder.to_owned()).or_insert_with(load))
    }
}
