//! Both ends of a command's write to a file that an editor has unsaved edits of.

use crate::control;
use crate::protocol::{HubReply, HubRequest};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_store::{Client, HubAccess, Policy, Session, StateDir, Store, WriteError, jobs};

/// A command's way to the hub, if one is running. It starts none.
pub struct RunningHub {
    state: StateDir,
    on_merged: fn(&Path),
    merged: Mutex<HashSet<PathBuf>>,
}

impl RunningHub {
    /// `on_merged` hears once of each file whose change has gone to an editor, and not to the disk.
    pub fn new(state: StateDir, on_merged: fn(&Path)) -> Self {
        Self { state, on_merged, merged: Mutex::default() }
    }
}

impl HubAccess for RunningHub {
    fn unsaved_text(&self, path: &Path) -> Result<Option<String>, String> {
        match control::ask(&self.state, &HubRequest::UnsavedText(path.to_owned())) {
            Ok((HubReply::Unsaved(text), _)) => text,
            // The change then goes to the disk, and an editor is offered to merge it.
            _ => Ok(None),
        }
    }

    fn merge_text(&self, path: &Path, base: String, text: String) -> Result<(), String> {
        match control::ask(&self.state, &HubRequest::MergeText { path: path.to_owned(), base, text }) {
            Ok((HubReply::Merged(result), _)) => result?,
            _ => return Err(WriteError::Unconfirmed.to_string()),
        }
        if self.merged.lock().insert(path.to_owned()) {
            (self.on_merged)(path);
        }
        Ok(())
    }
}

pub(crate) async fn unsaved_text(store: &Arc<Store>, path: &Path) -> HubReply {
    let text = jobs::request("unsaved-text", path, async { session(store, path).unsaved_text(path) }).await;
    HubReply::Unsaved(text.unwrap_or_else(|panicked| Err(panicked.to_string())))
}

pub(crate) async fn merge_text(store: &Arc<Store>, path: &Path, base: &str, text: &str) -> HubReply {
    let session = session(store, path);
    let result = jobs::request("merge-text", path, Box::pin(session.merge_text(path, base, text))).await;
    HubReply::Merged(result.unwrap_or_else(|panicked| Err(panicked.to_string())))
}

/// The command writes as an agent would.
fn session(store: &Arc<Store>, path: &Path) -> Arc<Session> {
    let root = path.parent().unwrap_or(path).to_owned();
    Session::new(Arc::clone(store), Policy::AGENT, Client { root, ..Client::default() })
}
