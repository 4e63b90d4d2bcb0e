//! How a host is told to start the server: by absolute paths for one machine, or portably for a team.

use super::config::ServerCommand;
use super::files::ProjectFiles;
use super::hosts::AgentHost;
use anyhow::Context;
use std::path::{Path, PathBuf};
use voiden_ls_analysis::Exposure;
use voiden_ls_store::{exposure_of, real_path};

/// The program in a portable entry, which the host looks for on its `PATH`.
pub(super) const PROGRAM: &str = "voiden-ls";

impl ServerCommand {
    pub(super) fn is_portable(&self) -> bool {
        !self.program.is_empty() && self.arguments.iter().chain([&self.program]).all(|it| !Path::new(it).is_absolute())
    }
}

/// The entry to write in place of `existing`. `named` is the program that the person wants in place of this one.
pub(super) fn command(
    files: &ProjectFiles,
    host: &AgentHost,
    existing: Option<ServerCommand>,
    named: Option<&Path>,
) -> anyhow::Result<ServerCommand> {
    let earlier_arguments = match existing {
        Some(existing) if existing.is_portable() && named.is_none() => return Ok(existing),
        Some(existing) => existing.arguments,
        None => Vec::new(),
    };
    let (config, own) = (files.root.join(host.config), std::env::current_exe()?);
    let is_shared = match exposure_of(&config) {
        Some(Exposure::Tracked) => true,
        // A new file is kept out of Git instead, where a portable entry would not start this very program.
        Some(Exposure::NotIgnored) => config.exists() || (named.is_none() && on_path() == Some(real_path(&own))),
        None => false,
    };
    let (program, root) = match named {
        None if is_shared => (PROGRAM.to_owned(), host.portable_root.map(str::to_owned)),
        Some(named) if is_shared => {
            let inside = real_path(named).strip_prefix(&files.root).map(|path| Path::new(".").join(path)).ok();
            let refusal = || format!("Git takes {}, so it cannot name a program outside the project", host.config);
            (as_text(&inside.with_context(refusal)?)?, host.portable_root.map(str::to_owned))
        }
        _ => (as_text(named.unwrap_or(&own))?, Some(as_text(&files.root)?)),
    };
    // Flags that the person has added behind the root stay.
    let flags = earlier_arguments.into_iter().skip(1).skip_while(|it| !it.starts_with('-'));
    Ok(ServerCommand { program, arguments: ["--mcp".to_owned()].into_iter().chain(root).chain(flags).collect() })
}

/// The real path of the program that a portable entry starts on this machine.
pub(super) fn on_path() -> Option<PathBuf> {
    let name = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .map(|it| real_path(&it))
}

fn as_text(path: &Path) -> anyhow::Result<String> {
    path.to_str().map(str::to_owned).context("a path is not valid Unicode")
}
