//! The files that share a `dialect` row run as one: a script may jump to any of their sections, and each row of data
//! goes through all of them.

use crate::memory::Changes;
use crate::steps::Stop;
use crate::{Batch, Observer};
use jiff::Timestamp;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{Capture, Scope, View, iteration_rows};
use voiden_ls_engine::Iteration;
use voiden_ls_model::options::Collection;
use voiden_ls_model::scoped;
use voiden_ls_store::request_files_in;

/// A file of a run, with the sections that are to run.
pub(crate) struct Member {
    pub(crate) view: Arc<View>,
    pub(crate) indexes: Vec<usize>,
    /// Whether all of it was asked for, and not some sections.
    pub(crate) is_whole: bool,
}

impl Member {
    fn collection(&self) -> Option<Collection> {
        Collection::of(&self.view.sections[*self.indexes.first()?])
    }

    /// The file that has its `dialect` row, if there is one.
    pub(crate) fn collection_file(&self) -> Option<PathBuf> {
        Some(self.view.sources.locate(self.collection()?.span).path.to_owned())
    }
}

impl Batch<'_> {
    /// Runs one file, or all those of a collection.
    pub(crate) async fn run_members(&mut self, members: &[Member], observer: &dyn Observer) {
        let first = &members[0];
        let mut stops = Vec::new();
        for Member { view, indexes, .. } in members {
            stops.extend(indexes.iter().map(|&index| Stop { view, index }));
            for warning in &view.environment().warnings {
                observer.warn(warning);
            }
        }
        // One section that is asked for by itself is sent once, as by Postman's own button.
        let follows_jumps = stops.len() > 1 || first.is_whole;
        let Some(collection) = first.collection() else { return self.run_stops(&stops, follows_jumps, observer).await };
        let scope = Scope::new(&first.view.project().root, &self.environment(&first.view));
        if is_complete(members) {
            self.memory(&scope).start_collection();
        }
        let Some(written) = collection.iterations else { return self.run_stops(&stops, follows_jumps, observer).await };
        match iteration_rows(&first.view, &written.value) {
            Ok(rows) => {
                let count = rows.len();
                for (index, row) in rows.into_iter().enumerate().take(if follows_jumps { count } else { 1 }) {
                    if index > 0 && self.is_stopped() {
                        break;
                    }
                    self.iteration = Some(Iteration { index, count });
                    self.set_columns(&scope, row);
                    self.run_stops(&stops, follows_jumps, observer).await;
                }
                self.iteration = None;
                self.set_columns(&scope, Map::new());
            }
            Err(error) => {
                self.note_failure();
                observer
                    .file_failed(first.view.path(), format!("`iterations` names `{}`, which {error}", written.value));
            }
        }
    }

    /// Puts a row in place of the one before it.
    fn set_columns(&mut self, scope: &Scope, row: Map<String, Value>) {
        let (memory, mut changes) = (self.memory(scope), Changes::default());
        let is_column = |key: &&String| scoped::split(key).is_some_and(|(scope, _)| scope == scoped::Scope::Data);
        changes.captures.0.extend(memory.captures.keys().filter(is_column).map(|key| (key.clone(), None)));
        for (name, value) in row {
            let (file, section) = Default::default();
            let capture = Capture { value, file, section, at: Timestamp::now(), is_secret: false, destination: None };
            changes.captures.0.insert(scoped::Scope::Data.key(&name), Some(Arc::new(capture)));
        }
        memory.apply(&changes);
    }
}

/// Whether the run has all of the collection. It then starts from the files alone, as it would in its own runner.
fn is_complete(members: &[Member]) -> bool {
    let Some(holder) = members[0].collection_file() else { return false };
    let file_count = || match holder == members[0].view.path() {
        true => 1,
        false => request_files_in(holder.parent().unwrap_or(Path::new(""))).count(),
    };
    members.iter().all(|member| member.is_whole) && members.len() >= file_count()
}
