//! Writes that lose nobody's edit: queued for each file, made against a known text, and confirmed.

use super::buffer::State;
use super::lock::LockError;
use super::{Buffer, BufferEdit, Documents, Version, disk};
use crate::StateDir;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::time::timeout;
use voiden_ls_analysis::Source;
use voiden_ls_format::Change;
use voiden_ls_project::FileError;

const MAX_ATTEMPTS: usize = 20;
const EDITOR_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a change was not made.
#[derive(Debug, thiserror::Error)]
pub enum ChangeError<E> {
    /// The change itself found that it does not apply to the text.
    #[error(transparent)]
    Declined(E),
    #[error(transparent)]
    Write(#[from] WriteError),
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("the file {0}")]
    Unreadable(#[from] FileError),
    #[error("only `.void` files are written; give the name that ending")]
    NotVoid,
    #[error("the file cannot be written: {0}")]
    Disk(#[from] std::io::Error),
    #[error("nothing was written, because {0}")]
    Lock(#[from] LockError),
    #[error("the editor refused the edit ({0}), so nothing was written; save the file there and try again")]
    Refused(String),
    #[error(
        "the editor did not confirm the edit within {EDITOR_TIMEOUT:?}; look at the file there before trying again"
    )]
    Unconfirmed,
    #[error("the file was closed in the editor before the edit was confirmed; try again")]
    Closed,
    #[error("the file kept changing, so nothing was written; try again")]
    KeptChanging,
    #[error("{0}")]
    InHub(String),
}

impl Documents {
    /// `latest` is asked only once it is this writer's turn, and again after each lost race.
    pub(crate) async fn write<C: Change>(
        &self,
        path: &Path,
        latest: impl Fn() -> Result<Version, FileError>,
        change: &C,
        state: &StateDir,
        umask: Option<u32>,
    ) -> Result<Source, ChangeError<C::Error>> {
        let queue = self.write_queue(path);
        let _turn = queue.lock().await;
        for _ in 0..MAX_ATTEMPTS {
            let Version { document, holders, .. } = latest().map_err(WriteError::from)?;
            if !holders.is_empty() {
                for buffer in holders {
                    write_to_buffer(&buffer, change).await?;
                }
                return Ok(Source::Buffer);
            }
            let new_text: Arc<str> =
                change.edit_for(&document).map_err(ChangeError::Declined)?.applied_to(document.text()).into();
            if disk::replace(path, document, Arc::clone(&new_text), state, umask).await? {
                for buffer in self.buffers_of(path) {
                    buffer.standing_against(&new_text);
                }
                return Ok(Source::Disk);
            }
        }
        Err(WriteError::KeptChanging.into())
    }

    fn write_queue(&self, path: &Path) -> Arc<tokio::sync::Mutex<()>> {
        let mut queues = self.write_queues.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(path).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(path.to_owned(), Arc::downgrade(&queue));
        queue
    }
}

/// Only a change that shows the edit counts: Neovim answers "applied" to a stale edit that it skipped.
async fn write_to_buffer<C: Change>(buffer: &Buffer, change: &C) -> Result<(), ChangeError<C::Error>> {
    let mut states = buffer.state.subscribe();
    for attempt in 0..=MAX_ATTEMPTS {
        let State { version, document, is_open } = states.borrow_and_update().clone();
        if attempt > 0 && change.is_in(&document) {
            return Ok(());
        } else if !is_open {
            return Err(WriteError::Closed.into());
        } else if attempt == MAX_ATTEMPTS {
            break;
        }
        let edit = change.edit_for(&document).map_err(ChangeError::Declined)?;
        let mut watcher = states.clone();
        let answer = tokio::select! {
            answer = timeout(EDITOR_TIMEOUT, (buffer.sink)(BufferEdit { version, document, edit })) => answer,
            _ = watcher.wait_for(|state| !state.is_open || (state.version != version && change.is_in(&state.document))) => continue,
        };
        let failure =
            answer.map_err(|_| WriteError::Unconfirmed)?.map_or_else(WriteError::Refused, |()| WriteError::Unconfirmed);
        // After a refusal too: the keystroke that explains it may still be on its way.
        if timeout(EDITOR_TIMEOUT, states.changed()).await.is_err() {
            return Err(failure.into());
        }
    }
    Err(WriteError::KeptChanging.into())
}
