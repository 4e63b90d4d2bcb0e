//! Notices changes on disk to what open files depend on. Not every editor can watch files for its server.

use crate::{Session, View, is_void_file};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::Node;
use voiden_ls_project::PLUGIN_LOCK_FILE;

/// Single folders, never a tree: a project may hold a hundred thousand that have nothing to do with it.
pub struct Watcher {
    watcher: RecommendedWatcher,
    folders: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Watcher {
    pub fn new(on_change: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let folders = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let watched = Arc::clone(&folders);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(Event { kind, paths, .. }) = event else { return on_change() };
            match kind {
                EventKind::Access(_) => {}
                EventKind::Modify(ModifyKind::Data(_)) if !paths.iter().any(|path| is_read(path)) => {}
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    // A watch ends with its folder, and a new one of that name needs its own.
                    watched.lock().retain(|folder| !paths.contains(folder));
                    on_change();
                }
                _ => on_change(),
            }
        })?;
        Ok(Self { watcher, folders })
    }

    /// Watches these folders and no others. True if one is new, since it may have changed just before.
    pub fn watch<'a>(&mut self, wanted: impl Iterator<Item = &'a PathBuf>) -> notify::Result<bool> {
        // A folder that is not there yet will show up in its parent.
        let wanted: BTreeSet<PathBuf> =
            wanted.filter_map(|folder| folder.ancestors().find(|it| it.is_dir())).map(Path::to_owned).collect();
        let earlier = std::mem::replace(&mut *self.folders.lock(), wanted.clone());
        for folder in earlier.difference(&wanted) {
            // The only failure is that it has gone.
            let _ = self.watcher.unwatch(folder);
        }
        let added = wanted.difference(&earlier).map(|folder| self.watcher.watch(folder, RecursiveMode::NonRecursive));
        added.collect::<Vec<_>>().into_iter().try_fold(false, |_, added| added.map(|()| true))
    }
}

/// Whether the content of such a file can matter. Of an upload, only its being there does.
fn is_read(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_void_file(path) || name.contains(".env") || name.ends_with(".yaml") || path.ends_with(PLUGIN_LOCK_FILE)
}

impl Session {
    /// The folders in which a change can alter what is shown for this file.
    pub fn folders_behind(&self, view: &View) -> BTreeSet<PathBuf> {
        let (project, state) = (view.project(), &self.workspace.state);
        let nodes = view.sections.iter().flat_map(|section| section.nodes());
        let cells = nodes.clone().flat_map(Node::table_rows).flat_map(|row| &row.cells);
        let links = view.document().blocks().iter().filter_map(|block| block.node.as_ref()?.attr("originalFile"));
        let written = nodes.flat_map(Node::file_paths).chain(cells.flat_map(|cell| cell.files.clone())).chain(links);
        let files = written
            .map(|path| project.root.join(path.value.replace('\\', "/").trim_start_matches('/')))
            .chain(view.sources.paths().map(Path::to_owned))
            .chain([state.project_file(&project.root, "any")]);
        files
            .filter_map(|file| file.parent().map(Path::to_owned))
            .chain(project.folders_up_from(view.path()).skip(1).map(Path::to_owned))
            .chain([project.root.join(".voiden"), state.path().to_owned()])
            .collect()
    }
}
