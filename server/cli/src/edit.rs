//! `voiden-ls edit`.

use crate::{Verdict, block_on, flags, output};
use anyhow::{Context, ensure};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::Command;
use voiden_ls_store::{Settings, is_void_file, real_path};

#[derive(Args)]
pub(crate) struct Edit {
    /// A .void file, which is created if need be
    file: PathBuf,
}

impl Edit {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let (source, name) = (real_path(&std::path::absolute(&self.file)?), self.file.display());
        ensure!(is_void_file(&source) && !source.is_dir(), "`{name}` is not a `.void` file");
        let session = flags::session(&[], Settings::default())?;
        let file = session.short_file(&source).with_context(|| format!("`{name}`"))?;
        let kept = file.path().display();
        if file.is_pending() {
            output::warning(format!(
                "going on with edits from earlier that are not saved; to give them up, delete `{kept}`"
            ));
        }
        if let Err(error) = run_editor(file.path()) {
            file.remove_unless_pending();
            let hint = if file.path().exists() {
                format!("; your text is kept in `{kept}`, and the next `edit` shows it")
            } else {
                String::new()
            };
            anyhow::bail!("{error:#}, so `{name}` is not changed{hint}");
        }
        if let Err(reason) = block_on(async { Ok(file.apply(&session).await) })? {
            output::error(format!("`{name}` is not changed: {reason}"));
            output::note(format!("Your text is kept in {kept}"));
            output::note("Run this command again to go on with it, or delete that file to give it up.");
            return Ok(Verdict::Failed);
        }
        file.remove_unless_pending();
        Ok(Verdict::Passed)
    }
}

/// As for Git, the variable holds a shell command, so that it may have arguments. The path is never part of that text.
fn run_editor(path: &Path) -> anyhow::Result<()> {
    let named =
        ["VISUAL", "EDITOR"].into_iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.trim().is_empty()));
    let editor = named.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let status =
        shell_command(&editor, path).status().with_context(|| format!("the editor `{editor}` cannot be started"))?;
    ensure!(status.success(), "the editor `{editor}` has ended with {status}");
    Ok(())
}

#[cfg(unix)]
fn shell_command(editor: &str, path: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("{editor} \"$@\""), editor]).arg(path);
    command
}

#[cfg(windows)]
fn shell_command(editor: &str, path: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.raw_arg(format!("/S /C \"{editor} \"%VOIDEN_LS_FILE%\"\"")).env("VOIDEN_LS_FILE", path);
    command
}
