//! `voiden-ls check`: the editor's diagnostics, for a terminal or a program.

use crate::flags::{self, ProjectFlags, VariableFlags};
use crate::output::{self, counted};
use crate::{Verdict, excerpt, paths};
use clap::Args;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::{Code, Document, Problem, Severity, Span};
use voiden_ls_project::Environment;
use voiden_ls_workspace::Session;

#[derive(Args)]
pub(crate) struct Check {
    /// Files, folders to search for them, or patterns such as 'api/**/*.void'
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    variables: VariableFlags,
}

impl Check {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let files = paths::expand(&self.paths, true)?;
        let mut session = flags::session(&self.paths, self.project.settings())?;
        session.expect_many_files();
        paths::check_selection(&session, &files)?;
        let overrides = self.variables.batch_options(&session)?.overrides;

        let (mut errors, mut warnings, mut diagnostics) = (0, 0, Vec::new());
        for file in &files {
            let (document, problems) = examine(&session, file, &overrides);
            for problem in problems {
                errors += usize::from(problem.severity == Severity::Error);
                warnings += usize::from(problem.severity == Severity::Warning);
                if !self.json {
                    output::line(excerpt::render(&problem, &file.to_string_lossy(), &document) + "\n");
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
        Ok(Verdict::passed_if(errors == 0))
    }
}

fn examine(session: &Session, file: &Path, overrides: &Environment) -> (Arc<Document>, Vec<Problem>) {
    match session.view(file) {
        Ok(mut view) => {
            view.environment = view.environment.beneath(overrides);
            (Arc::clone(view.document()), voiden_ls_ide::check(session, &view))
        }
        Err(error) => (
            Arc::new(Document::parse(String::new())),
            vec![Problem::error(Code::UnreadableFile, Span::default(), error.to_string())],
        ),
    }
}
