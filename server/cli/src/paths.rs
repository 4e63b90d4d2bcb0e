//! Turns the paths on the command line into files.

use anyhow::{Context, bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use voiden_ls_format::quoted_list;
use voiden_ls_workspace::{Session, is_void_file, real_path, void_files_in};

/// In the order given, each file once.
pub(crate) fn expand(paths: &[PathBuf], with_inherited: bool) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(
                void_files_in(path, with_inherited)
                    .with_context(|| format!("`{}` cannot be searched", path.display()))?,
            );
        } else if !path.exists() {
            bail!("`{}` does not exist", path.display());
        } else {
            ensure!(is_void_file(path), "`{}` is not a `.void` file", path.display());
            files.push(path.clone());
        }
    }
    ensure!(
        !files.is_empty(),
        "there is no `.void` file in {}",
        quoted_list(paths.iter().map(|path| path.to_string_lossy()))
    );
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(real_path(file)));
    Ok(files.into_iter().map(|file| file.strip_prefix(".").map_or_else(|_| file.clone(), Path::to_owned)).collect())
}

/// An unknown profile or environment has to stop the command before it sends anything.
pub(crate) fn check_selection(session: &Session, files: &[PathBuf]) -> anyhow::Result<()> {
    let folders: HashSet<PathBuf> =
        files.iter().filter_map(|file| real_path(file).parent().map(Path::to_owned)).collect();
    folders.iter().try_for_each(|folder| Ok(session.selection(&session.project_in(folder)).map(drop)?))
}
