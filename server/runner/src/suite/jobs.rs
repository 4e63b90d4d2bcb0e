//! With several jobs, a file waits for the earlier files whose captured variables it uses, and goes on from theirs.

use crate::Batch;
use crate::batch::{EarlierFiles, Finished, Handover};
use crate::flow::Flow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use tokio::sync::watch::{self, Receiver, Sender};

/// The files that have started, in their order.
#[derive(Default)]
pub(super) struct Jobs {
    files: Vec<Receiver<Finished>>,
    /// For each name, the last file that is sure to set it and the later ones that may.
    setters: HashMap<String, Vec<usize>>,
    /// The files that may set any name.
    open_setters: Vec<usize>,
    /// The last file with other clients' scripts, which has waited for all such files before it.
    scripted: Option<usize>,
}

/// One file, with those that it has to wait for.
pub(super) struct Job {
    suppliers: Vec<Receiver<Finished>>,
    /// The files that have to end before its clean-up runs.
    unfinished: EarlierFiles,
    own: Sender<Finished>,
}

impl Jobs {
    pub(super) fn add(&mut self, flow: Flow) -> Job {
        let mut awaited = BTreeSet::from_iter(self.scripted);
        if flow.reads.is_open {
            awaited.extend(self.setters.values().flatten());
        }
        if flow.reads.is_open || !flow.reads.listed.is_empty() {
            awaited.extend(&self.open_setters);
        }
        awaited.extend(flow.reads.listed.iter().filter_map(|name| self.setters.get(name)).flatten());
        // A clean-up must not remove what an earlier file is still using.
        let earlier = if flow.cleans_up_for_others { &self.files[..] } else { &[] };
        let unfinished = EarlierFiles(earlier.iter().filter(|file| file.borrow().is_none()).cloned().collect());
        let suppliers = awaited.into_iter().map(|file: usize| self.files[file].clone()).collect();
        let (file, (own, finished)) = (self.files.len(), watch::channel(None));
        self.files.push(finished);
        self.setters.extend(flow.sets.into_iter().map(|name| (name, vec![file])));
        for name in flow.may_set.listed {
            self.setters.entry(name).or_default().push(file);
        }
        if flow.sets_any_name {
            self.scripted = Some(file);
        }
        if flow.may_set.is_open {
            self.open_setters.push(file);
        }
        Job { suppliers, unfinished, own }
    }

    /// What the files that have finished left behind, in their order.
    pub(super) fn handovers(&self) -> impl Iterator<Item = Arc<Handover>> {
        self.files.iter().filter_map(|file| file.borrow().clone())
    }
}

impl Job {
    pub(super) async fn wait(&mut self, batch: &mut Batch<'_>) {
        EarlierFiles(self.suppliers.clone()).wait().await;
        batch.earlier_files = std::mem::take(&mut self.unfinished);
        batch.inherit(&Vec::from_iter(self.suppliers.iter().filter_map(|file| file.borrow().clone())));
    }

    pub(super) fn finish(self, batch: Batch<'_>) {
        self.own.send_replace(Some(Arc::new(batch.hand_over())));
    }
}
