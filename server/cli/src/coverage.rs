//! `voiden-ls coverage`: the operations of a description that no request reaches.

use crate::flags::{self, ProjectFlags};
use crate::reports::report_path;
use crate::{Verdict, block_on, output, paths};
use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::json;
use std::collections::HashSet;
use std::path::PathBuf;
use voiden_ls_analysis::contract::Link;
use voiden_ls_analysis::coverage;
use voiden_ls_reports::CoverageReport;
use voiden_ls_store::Session;

#[derive(Args)]
pub(crate) struct Coverage {
    /// Files, folders to search for them, or patterns such as 'api/**/*.void'
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail if less than this share of the operations is reached
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write it as a web page
    #[arg(long, value_name = "PATH", value_parser = PathBufValueParser::new().try_map(report_path))]
    html: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectFlags,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("write a number from 0 to 100")
}

impl Coverage {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let files = paths::expand(&self.paths, true)?;
        let runner = flags::runner(&self.paths, self.project.settings())?;
        runner.session.expect_many_files();
        paths::check_selection(&runner.session, &files)?;
        let (mut coverage, mut fetched) = (coverage::Coverage::default(), HashSet::new());
        block_on(async {
            for file in &files {
                let view = runner.session.view(file)?;
                for link in view.sections.iter().filter_map(|section| Link::of(&view, section)) {
                    if fetched.insert(link.address(&view, view.environment()).ok()) {
                        runner.fetch_description(&view, &link, false).await.map_err(|reason| anyhow!(reason))?;
                    }
                }
                coverage.add(&view);
            }
            Ok(())
        })?;
        if let Some(problem) = coverage.problems.first() {
            bail!("{problem}");
        }
        ensure!(
            !coverage.descriptions.is_empty(),
            "these files link to no description; add an `openapispecLink` block"
        );

        let report = CoverageReport::of(&coverage);
        if let Some(path) = &self.html {
            std::fs::write(path, report.page()).with_context(|| format!("`{}` cannot be written", path.display()))?;
            output::note(format!("Wrote {}", path.display()));
        }
        if self.json {
            output::json(
                &json!({ "operations": report.operations, "covered": report.covered(), "missing": coverage.missing() }),
            )?;
        } else {
            output::line(report.text());
        }
        let unmet = self.min.filter(|least| report.percent() < *least);
        if let Some(least) = unmet {
            output::error(format!("that is less than the {least}% of `--min`"));
        }
        Ok(Verdict::passed_if(unmet.is_none()))
    }
}

/// For the report of a run. Absent if its files link to no description.
pub(crate) fn report_on(session: &Session, files: &[PathBuf]) -> Option<CoverageReport> {
    let mut coverage = coverage::Coverage::default();
    // The run has reported each file that cannot be read.
    for view in files.iter().filter_map(|file| session.view(file).ok()) {
        coverage.add(&view);
    }
    (!coverage.descriptions.is_empty()).then(|| CoverageReport::of(&coverage))
}
