//! `voiden-ls changelog`.

use crate::{Verdict, output};
use anyhow::Context;
use clap::Args;
use voiden_ls_format::quoted_list;

/// Each release is a `## VERSION` heading, newest first.
const CHANGELOG: &str = include_str!("../../../CHANGELOG.md");

#[derive(Args)]
pub(crate) struct Changelog {
    /// Only this release, such as 0.1.0 or v0.1.0
    #[arg(id = "release", value_name = "VERSION")]
    version: Option<String>,
    /// Only the newest release
    #[arg(long, conflicts_with = "release")]
    latest: bool,
}

impl Changelog {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let mut releases: Vec<&str> = CHANGELOG.split("\n## ").skip(1).collect();
        let versions: Vec<&str> = releases.iter().filter_map(|release| release.split_whitespace().next()).collect();
        if let Some(wanted) = &self.version {
            let position = versions.iter().position(|version| *version == wanted.trim_start_matches('v'));
            let unknown = || format!("there is no release `{wanted}`; the releases are {}", quoted_list(&versions));
            releases = vec![releases[position.with_context(unknown)?]];
        }
        let shown = releases.iter().take(if self.latest { 1 } else { usize::MAX });
        output::line(shown.map(|release| format!("## {}", release.trim_end())).collect::<Vec<_>>().join("\n\n"));
        Ok(Verdict::Passed)
    }
}
