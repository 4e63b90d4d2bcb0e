//! Tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// How long a file system's clock may stand still: one with fractions of a second, and one without.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_millis(2100);

/// What changes with every write to a file or a folder. Take it before reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stamp {
    Missing,
    Settled {
        changed_at: SystemTime,
        length: u64,
        inode: u64,
    },
    /// It was written so lately that another write could leave the same time.
    Unsettled,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else { return Self::Missing };
        let (changed_at, inode) = identity(&metadata);
        let is_coarse = changed_at.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
        match changed_at.elapsed() {
            Ok(age) if age > if is_coarse { COARSE_TICK } else { FINE_TICK } => {
                Self::Settled { changed_at, length: metadata.len(), inode }
            }
            _ => Self::Unsettled,
        }
    }

    /// Whether what was read after taking `earlier` is still what the file holds.
    pub(crate) fn confirms(self, earlier: Self) -> bool {
        self == earlier && self != Self::Unsettled
    }
}

/// The time of the last change to the inode, which no program can set back, and its number.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> (SystemTime, u64) {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().max(0).cast_unsigned(), metadata.ctime_nsec() as u32);
    (SystemTime::UNIX_EPOCH + since_epoch, metadata.ino())
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> (SystemTime, u64) {
    (metadata.modified().unwrap_or_else(|_| SystemTime::now()), 0)
}
