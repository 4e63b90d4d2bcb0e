//! The lock that a hub holds for life.

use crate::platform;
use std::fs::{File, TryLockError};
use std::io;
use voiden_ls_store::StateDir;

/// Takes the lock, or gives nothing while another process holds it.
pub(crate) fn try_take(state: &StateDir) -> io::Result<Option<File>> {
    let file = File::options().create(true).write(true).truncate(false).open(platform::path(state, "lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
