//! Turns the paths and patterns on the command line into files.

use crate::output;
use anyhow::{Context, bail, ensure};
use globset::GlobBuilder;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use voiden_ls_format::quoted_list;
use voiden_ls_store::{Session, is_void_file, real_path, search_void_files};

/// In the order given, each file once.
pub(crate) fn expand(paths: &[PathBuf], with_inherited: bool) -> anyhow::Result<Vec<PathBuf>> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() {
            files.extend(search(path, with_inherited)?);
        } else if path.exists() {
            (if is_void_file(path) { &mut files } else { &mut others }).push(path.clone());
        } else if is_pattern(path) {
            files.extend(matching(path, with_inherited)?);
        } else {
            bail!("`{}` does not exist", path.display());
        }
    }
    // The shell turns `api/*` into all that is there, a README included.
    for path in others {
        ensure!(!files.is_empty(), "`{}` is not a `.void` file", path.display());
        output::warning(format!("`{}` is not a `.void` file, so it is left out", path.display()));
    }
    ensure!(
        !files.is_empty(),
        "there is no `.void` file in {}",
        quoted_list(paths.iter().map(|path| path.to_string_lossy()))
    );
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(real_path(file)));
    Ok(files.iter().map(|file| without_dot(file)).collect())
}

/// The folder that a path or a pattern has searched, if any.
pub(crate) fn searched_folder(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return path.is_dir().then(|| path.to_owned());
    }
    let fixed = path.components().take_while(|part| !is_pattern(part.as_ref()));
    Some(Path::new(".").join(fixed.collect::<PathBuf>())).filter(|folder| folder.is_dir())
}

fn search(folder: &Path, with_inherited: bool) -> anyhow::Result<Vec<PathBuf>> {
    let search = search_void_files(folder, with_inherited);
    let search = search.with_context(|| format!("`{}` cannot be searched", folder.display()))?;
    if let Some((first, others)) = search.skipped.split_first() {
        let others = if others.is_empty() { String::new() } else { format!("; so are {} more", others.len()) };
        output::warning(format!("a folder that cannot be read is left out: {first}{others}"));
    }
    Ok(search.files)
}

fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?', '[', '{'])
}

fn without_dot(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).components().collect()
}

/// A folder that matches stands for the files in it, as it would once a shell had expanded the pattern.
fn matching(pattern: &Path, with_inherited: bool) -> anyhow::Result<Vec<PathBuf>> {
    let glob = GlobBuilder::new(&without_dot(pattern).to_string_lossy()).literal_separator(true).build()?;
    let matcher = glob.compile_matcher();
    let mut files = searched_folder(pattern).map_or(Ok(Vec::new()), |folder| search(&folder, with_inherited))?;
    files.retain(|file| without_dot(file).ancestors().any(|it| !it.as_os_str().is_empty() && matcher.is_match(it)));
    ensure!(!files.is_empty(), "no `.void` file matches `{}`", pattern.display());
    Ok(files)
}

pub(crate) fn folders_of(files: &[PathBuf]) -> HashSet<PathBuf> {
    files.iter().filter_map(|file| real_path(file).parent().map(Path::to_owned)).collect()
}

/// An unknown profile or environment has to stop the command before it sends anything.
pub(crate) fn check_selection(session: &Session, files: &[PathBuf]) -> anyhow::Result<()> {
    folders_of(files).iter().try_for_each(|folder| Ok(session.selection(&session.project_in(folder)).map(drop)?))
}
