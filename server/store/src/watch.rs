//! Notices changes on disk to what open files depend on. Not every editor can watch files for its server.

use crate::dependencies::is_configuration;
use crate::{Event, is_void_file};
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Single folders, never a tree: a project may hold a hundred thousand that have nothing to do with it.
pub struct Watcher {
    watcher: RecommendedWatcher,
    folders: Arc<Mutex<BTreeSet<PathBuf>>>,
}

/// What a call of [`Watcher::watch`] has changed.
#[derive(Default)]
pub struct NewWatches {
    /// These may have changed just before their watch began.
    pub folders: BTreeSet<PathBuf>,
    /// Why a folder could not be watched. It is not tried again while it stays wanted.
    pub error: Option<notify::Error>,
}

impl Watcher {
    pub fn new(on_change: impl Fn(Event) + Send + 'static) -> notify::Result<Self> {
        let folders = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let watched = Arc::clone(&folders);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(notify::Event { kind, paths, .. }) = event.ok().filter(|event| !event.need_rescan()) else {
                return on_change(Event::Unknown);
            };
            match kind {
                EventKind::Access(_) => return,
                EventKind::Modify(ModifyKind::Data(_)) if !paths.iter().any(|path| is_read(path)) => return,
                // A watch ends with its folder, and a new one of that name needs its own.
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    watched.lock().retain(|folder| !paths.contains(folder));
                }
                _ => {}
            }
            for path in paths {
                on_change(Event::Path(path));
            }
        })?;
        Ok(Self { watcher, folders })
    }

    /// Watches these folders and no others.
    pub fn watch<'a>(&mut self, wanted: impl Iterator<Item = &'a PathBuf>) -> NewWatches {
        let wanted: BTreeSet<&PathBuf> = wanted.collect();
        // A folder that is not there yet will show up in its parent.
        let existing = wanted.iter().filter_map(|folder| folder.ancestors().find(|it| it.is_dir()));
        let wanted: BTreeSet<PathBuf> = existing.map(Path::to_owned).collect();
        let earlier = std::mem::replace(&mut *self.folders.lock(), wanted.clone());
        for folder in earlier.difference(&wanted) {
            // The only failure is that it has gone.
            let _ = self.watcher.unwatch(folder);
        }
        let mut new = NewWatches::default();
        for folder in wanted.difference(&earlier) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => {}
                // It has gone meanwhile, which is a change like any other.
                Err(_) if !folder.is_dir() => drop(self.folders.lock().remove(folder)),
                Err(error) => {
                    new.error = Some(error);
                    continue;
                }
            }
            new.folders.insert(folder.clone());
        }
        new
    }
}

/// Whether the content of such a file can matter. Of an upload, only its being there does.
fn is_read(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_data = ["yaml", "yml", "json", "csv", "tsv"]
        .iter()
        .any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)));
    is_void_file(path) || is_configuration(path) || name.contains(".env") || is_data
}
