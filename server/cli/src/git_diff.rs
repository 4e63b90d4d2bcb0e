//! `voiden-ls init --git-diff`: has Git show `.void` files in the short form.

use crate::output;
use anyhow::{Context, ensure};
use std::path::Path;
use std::process::Command;
use voiden_ls_format::lines;
use voiden_ls_store::Session;

const ATTRIBUTE: &str = "*.void diff=voiden";

/// The attribute is for the whole team. The program that it names is set in each clone, since Git takes none from a commit.
pub(crate) fn set_up(folder: &Path, session: &Session) -> anyhow::Result<()> {
    // Git hands the setting to a shell, also on Windows.
    let program = std::env::current_exe()?.to_string_lossy().replace('\'', r"'\''");
    let mut git = Command::new("git");
    git.current_dir(folder).args(["config", "--local", "diff.voiden.textconv", &format!("'{program}' show")]);
    let answer = git.output().context("`git` cannot be started")?;
    let complaint = String::from_utf8_lossy(&answer.stderr);
    ensure!(answer.status.success(), "Git refuses the setting ({}); run this in a repository", complaint.trim());

    let path = folder.join(".gitattributes");
    let text = if path.exists() {
        std::fs::read_to_string(&path).context("`.gitattributes` cannot be read")?
    } else {
        String::new()
    };
    if !text.lines().any(|line| line.trim_start_matches('\u{feff}').split_whitespace().eq(ATTRIBUTE.split(' '))) {
        let added = lines::appended(&text, &format!("{ATTRIBUTE}\n"));
        session.store.state.replace_file(&path, &text, &added).context("`.gitattributes` cannot be written")?;
        output::line(format!("Added `{ATTRIBUTE}` to .gitattributes"));
    }
    output::line("In this clone, `git diff` and `git log -p` now show .void files in the short form.");
    Ok(())
}
