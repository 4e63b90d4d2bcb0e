//! Finds the `.void` files in a folder, and the projects that they belong to.

use crate::{NaturalKey, Session};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use voiden_ls_format::quoted_list;
use voiden_ls_project::{INHERITED_FILE, Profiles, Project};

pub fn is_void_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("void"))
}

/// In natural order, and without what Git ignores, `node_modules`, symbolic links and folders that cannot be read.
/// `.voiden-inherited.void` has no request of its own, so it is listed only on demand.
pub fn void_files_in(folder: &Path, with_inherited: bool) -> Result<Vec<PathBuf>, ignore::Error> {
    search_void_files(folder, with_inherited).map(|search| search.files)
}

#[derive(Default)]
pub struct Search {
    pub files: Vec<PathBuf>,
    /// Why some folders below were passed over.
    pub skipped: Vec<ignore::Error>,
}

/// Like [`void_files_in`], for a caller that tells what it has left out.
pub fn search_void_files(folder: &Path, with_inherited: bool) -> Result<Search, ignore::Error> {
    folder.read_dir()?;
    let mut search = Search::default();
    for entry in walk(folder) {
        match entry {
            Ok(entry) if is_void_entry(&entry) && (with_inherited || entry.file_name() != INHERITED_FILE) => {
                search.files.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => search.skipped.push(error),
        }
    }
    search.files.sort_by_cached_key(|file| NaturalKey::of_path(file));
    Ok(search)
}

/// In no order, for a caller that may stop early.
pub fn request_files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walk(folder).flatten().filter(|entry| is_void_entry(entry) && entry.file_name() != INHERITED_FILE);
    entries.map(ignore::DirEntry::into_path)
}

pub(crate) fn is_void_entry(entry: &ignore::DirEntry) -> bool {
    is_void_file(entry.path()) && entry.file_type().is_some_and(|it| it.is_file())
}

/// The folders that [`void_files_in`] searches.
pub fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walk(folder).flatten().filter(|entry| entry.file_type().is_some_and(|it| it.is_dir()));
    entries.map(ignore::DirEntry::into_path).collect()
}

pub(crate) fn walk(folder: &Path) -> ignore::Walk {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules").build()
}

impl Session {
    /// The project that a caller means without naming a file: the root's if it has environments, else the only one
    /// below it that has. An error lists the candidates.
    pub fn main_project(&self) -> Result<Project, String> {
        let has_environments = |project: &Project| !Profiles::load(project, self).choices().is_empty();
        let at_root = self.project_in(&self.root);
        if has_environments(&at_root) {
            return Ok(at_root);
        }
        let files = void_files_in(&self.root, false).unwrap_or_default();
        let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        let mut below = BTreeMap::new();
        for project in folders.into_iter().map(|folder| self.project_in(folder)) {
            if !below.contains_key(&at_root.name_of(&project.root)) && has_environments(&project) {
                below.insert(at_root.name_of(&project.root), project);
            }
        }
        if below.len() > 1 {
            return Err(quoted_list(below.keys()));
        }
        Ok(below.into_values().next().unwrap_or(at_root))
    }
}
