//! Whether Git would take a file. Git itself is not asked, since its settings can make it run programs.

use crate::stamp::Stamp;
use crate::{Session, View};
use ignore::gitignore::{GitignoreBuilder, gitconfig_excludes_path};
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use voiden_ls_model::find_secrets;
use voiden_ls_project::Origin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    NotIgnored,
    Tracked,
}

/// When each file that an answer rests on was changed.
type Stamps = Vec<Option<Stamp>>;

/// By file, since each keystroke asks.
#[derive(Default)]
pub(crate) struct Exposures(Mutex<HashMap<PathBuf, (Stamps, Option<Exposure>)>>);

impl Session {
    /// The files with the project's secrets that Git would take, each by its path from the project's root.
    pub fn exposed_files(&self, view: &View) -> Vec<(String, Exposure)> {
        let mut exposed = Vec::new();
        let mut files: BTreeSet<&PathBuf> = view.environment.private_files.iter().collect();
        files.extend(shaped_secrets(view).into_iter().map(|(_, file)| file).filter(|file| !is_yaml(file)));
        for file in files {
            let Some(repository) = Repository::around(file).filter(|it| self.reach(&it.top).is_ok()) else { continue };
            let stamps = repository.stamps();
            let mut known = self.workspace.exposures.0.lock();
            if known.get(file).is_none_or(|(earlier, _)| *earlier != stamps) {
                known.insert(file.clone(), (stamps, repository.exposure_of(file)));
            }
            exposed.extend(known[file].1.map(|exposure| (view.project().name_of(file), exposure)));
        }
        exposed
    }
}

impl View {
    /// The variables of a public environment file that have a secret's shape, each with its file's name.
    pub fn public_secrets(&self) -> Vec<(&String, String)> {
        let in_yaml = shaped_secrets(self).into_iter().filter(|(_, file)| is_yaml(file));
        in_yaml.map(|(name, file)| (name, self.project().name_of(file))).collect()
    }
}

/// The variables from the project's files that are not private, but hold what has a secret's shape.
fn shaped_secrets(view: &View) -> Vec<(&String, &PathBuf)> {
    let mut found = Vec::new();
    for (name, variable) in &view.environment.variables {
        if let Origin::File { path, .. } = &variable.origin
            && !variable.is_private
            && !view.environment.named_files.contains(path)
            && !find_secrets(&variable.value).is_empty()
        {
            found.push((name, path));
        }
    }
    found
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "yaml")
}

struct Repository {
    top: PathBuf,
    index: PathBuf,
    /// Each file of patterns with the folder that they start at, strongest first.
    ignore_files: Vec<(PathBuf, PathBuf)>,
}

impl Repository {
    fn around(file: &Path) -> Option<Self> {
        let top = file.ancestors().skip(1).find(|folder| folder.join(".git").exists())?;
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let pointer = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
        let own = top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
        let common = own.join(std::fs::read_to_string(own.join("commondir")).unwrap_or_default().trim());

        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        let mut ignore_files: Vec<_> = folders.map(|folder| (folder.join(".gitignore"), folder.to_owned())).collect();
        for shared in [common.join("info/exclude")].into_iter().chain(gitconfig_excludes_path()) {
            ignore_files.push((shared, top.to_owned()));
        }
        Some(Self { top: top.to_owned(), index: own.join("index"), ignore_files })
    }

    fn stamps(&self) -> Stamps {
        let files = self.ignore_files.iter().map(|(file, _)| file).chain([&self.index]);
        files.map(|file| Stamp::of(file)).collect()
    }

    fn exposure_of(&self, file: &Path) -> Option<Exposure> {
        if self.tracks(file) {
            return Some(Exposure::Tracked);
        }
        for (patterns, folder) in &self.ignore_files {
            let mut builder = GitignoreBuilder::new(folder);
            builder.add(patterns);
            let Ok(matcher) = builder.build() else { continue };
            let verdict = matcher.matched_path_or_any_parents(file, false);
            if !verdict.is_none() {
                return verdict.is_whitelist().then_some(Exposure::NotIgnored);
            }
        }
        Some(Exposure::NotIgnored)
    }

    /// An entry of the index ends with the length of its path, the path, and a zero.
    fn tracks(&self, file: &Path) -> bool {
        let name = file.strip_prefix(&self.top).unwrap_or(file).to_string_lossy().replace('\\', "/");
        let ending = [&[name.len() as u8], name.as_bytes(), &[0]].concat();
        std::fs::read(&self.index).is_ok_and(|index| index.windows(ending.len()).any(|bytes| bytes == ending))
    }
}
