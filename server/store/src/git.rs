//! Whether Git would take a file. Git itself is not asked, since its settings can make it run programs.

use crate::stamp::Stamp;
use ignore::gitignore::{GitignoreBuilder, gitconfig_excludes_path};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use voiden_ls_analysis::Exposure;

/// An answer, with the stamp of each file that it rests on.
type Stamped = (Vec<Stamp>, Option<Exposure>);

/// By file, since each keystroke asks.
#[derive(Default)]
pub(crate) struct Exposures(Mutex<HashMap<PathBuf, Stamped>>);

impl Exposures {
    /// A repository counts only if the caller `may_read` its top level.
    pub(crate) fn of(&self, file: &Path, may_read: impl Fn(&Path) -> bool) -> Option<Exposure> {
        let repository = Repository::around(file).filter(|it| may_read(&it.top))?;
        let stamps = repository.stamps();
        if let Some((earlier, exposure)) = self.0.lock().get(file)
            && *earlier == stamps
            && !stamps.contains(&Stamp::Unsettled)
        {
            return *exposure;
        }
        let exposure = repository.exposure_of(file);
        self.0.lock().insert(file.to_owned(), (stamps, exposure));
        exposure
    }
}

/// Whether Git has the file, or would take it. Nothing outside a repository, or where it is ignored.
pub fn exposure_of(file: &Path) -> Option<Exposure> {
    Repository::around(file)?.exposure_of(file)
}

/// Whether a file is in a repository that ignores it.
pub(crate) fn is_ignored(file: &Path) -> bool {
    Repository::around(file).is_some_and(|repository| repository.exposure_of(file).is_none())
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

    fn stamps(&self) -> Vec<Stamp> {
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
                return if verdict.is_whitelist() { Some(Exposure::NotIgnored) } else { None };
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
