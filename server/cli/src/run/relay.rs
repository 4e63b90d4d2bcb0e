//! With several jobs, a file waits for the earlier files whose captured variables it uses, and goes on from theirs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use tokio::sync::watch::{self, Receiver, Sender};
use voiden_ls_runner::{Batch, Flow, Handover};

type Baton = Option<Arc<Handover>>;

/// The files that have started, in their order.
#[derive(Default)]
pub(super) struct Relay {
    batons: Vec<Receiver<Baton>>,
    /// For each name, the last file that is sure to set it and the later ones that may.
    setters: HashMap<String, Vec<usize>>,
    /// The files that may set any name.
    open_setters: Vec<usize>,
}

/// One file's part in the relay.
pub(super) struct Leg {
    awaited: Vec<Receiver<Baton>>,
    own: Sender<Baton>,
}

impl Relay {
    pub(super) fn enter(&mut self, flow: Flow) -> Leg {
        let mut awaited = BTreeSet::new();
        if flow.reads.is_open {
            awaited.extend(self.setters.values().flatten());
        }
        if flow.reads.is_open || !flow.reads.listed.is_empty() {
            awaited.extend(&self.open_setters);
        }
        awaited.extend(flow.reads.listed.iter().filter_map(|name| self.setters.get(name)).flatten());
        let awaited = awaited.into_iter().map(|file: usize| self.batons[file].clone()).collect();

        let (file, (own, baton)) = (self.batons.len(), watch::channel(None));
        self.batons.push(baton);
        self.setters.extend(flow.sets.into_iter().map(|name| (name, vec![file])));
        flow.may_set.listed.into_iter().for_each(|name| self.setters.entry(name).or_default().push(file));
        self.open_setters.extend(flow.may_set.is_open.then_some(file));
        Leg { awaited, own }
    }

    /// What the files that have finished left behind, in their order.
    pub(super) fn handovers(&self) -> impl Iterator<Item = Arc<Handover>> {
        self.batons.iter().filter_map(|baton| baton.borrow().clone())
    }
}

impl Leg {
    pub(super) async fn start(&mut self, batch: &mut Batch<'_>) {
        for earlier in &mut self.awaited {
            if let Ok(baton) = earlier.wait_for(Option::is_some).await {
                baton.iter().for_each(|handover| batch.take_over(handover));
            }
        }
    }

    pub(super) fn finish(self, batch: Batch<'_>) {
        self.own.send_replace(Some(Arc::new(batch.hand_over())));
    }
}
