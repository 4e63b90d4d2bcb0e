//! How much a script may use.

use std::time::Duration;

use crate::ScriptError;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

pub(crate) const MIB: usize = 1024 * 1024;
pub(crate) const EMBEDDED_MEMORY: usize = 256 * MIB;
pub(crate) const NODE_HEAP: usize = 512 * MIB;
#[cfg(target_os = "linux")]
pub(crate) const CHILD_MEMORY: usize = 1024 * MIB;
/// The limit for everything that a script reports: logs, assertions, variables and edits.
pub(crate) const REPORT_BYTES: usize = 64 * MIB;
pub(crate) const LOG_ENTRIES: usize = 1000;
pub(crate) const MESSAGE_BYTES: usize = 8 * 1024;
/// The limit for each of a child's standard output and standard error.
pub(crate) const OUTPUT_BYTES: usize = MIB;

pub(crate) fn out_of_time(limit: Duration) -> ScriptError {
    ScriptError::new(format!("the script did not finish within {limit:?}"))
}

pub(crate) fn report_too_large() -> ScriptError {
    let limit = REPORT_BYTES / MIB;
    ScriptError::new(format!("the script produced more than {limit} MiB of logs, assertions, variables and edits"))
}

/// Cuts `text` to at most `bytes`, and marks the cut.
pub(crate) fn shorten(mut text: String, bytes: usize) -> String {
    if text.len() > bytes {
        let end = (0..=bytes).rfind(|&index| text.is_char_boundary(index)).unwrap_or(0);
        text.truncate(end);
        text.push('…');
        text.shrink_to_fit();
    }
    text
}
