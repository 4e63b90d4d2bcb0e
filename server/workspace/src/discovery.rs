//! Finds the `.void` files in a folder.

use std::path::{Path, PathBuf};
use voiden_ls_project::INHERITED_FILE;

pub fn is_void_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("void"))
}

/// Sorted, and without what Git ignores, `node_modules` and symbolic links.
/// `.voiden-inherited.void` has no request of its own, so it is listed only on demand.
pub fn void_files_in(folder: &Path, with_inherited: bool) -> Result<Vec<PathBuf>, ignore::Error> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules");
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry?;
        let is_wanted = is_void_file(entry.path()) && (with_inherited || entry.file_name() != INHERITED_FILE);
        if is_wanted && entry.file_type().is_some_and(|it| it.is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
