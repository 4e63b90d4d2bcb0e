//! The records of a file that is being run. Writing the file for each of them would take quadratic time.

use super::{Record, RecordError, Recording, record_run};
use std::sync::Arc;
use voiden_ls_analysis::Run;
use voiden_ls_store::Session;

/// How much of their responses the waiting runs may hold.
const MAX_HELD_BYTES: usize = 32 << 20;

/// Writes a file's first record at once, so that a file which cannot be written fails that section. The others wait.
#[derive(Default)]
pub(crate) struct RecordQueue {
    is_writable: bool,
    /// The record of the run that was last checked, unless it has been written.
    checked: Option<Record>,
    waiting: Vec<(Arc<Run>, Record)>,
    held_bytes: usize,
    errors: Vec<RecordError>,
}

impl RecordQueue {
    /// Finds what can be found against recording a run while its verdict can still change.
    pub(crate) async fn check_or_write(&mut self, session: &Session, run: &Run) -> Result<(), RecordError> {
        if self.is_writable {
            self.checked = Some(Record::of(run)?);
        } else {
            record_run(session, run, None).await?;
            self.is_writable = true;
        }
        Ok(())
    }

    /// Takes the run that was last checked.
    pub(crate) async fn add(&mut self, session: &Session, run: &Arc<Run>) {
        let Some(record) = self.checked.take() else { return };
        // A section has one record, however many rows of data it has.
        self.waiting.pop_if(|(earlier, _)| earlier.section == run.section);
        self.waiting.push((Arc::clone(run), record));
        self.held_bytes += run.held_bytes();
        if self.held_bytes > MAX_HELD_BYTES {
            self.write(session).await;
        }
    }

    /// Writes what is left at the end of a file, and gives all that went wrong.
    pub(crate) async fn finish(&mut self, session: &Session) -> Vec<RecordError> {
        self.write(session).await;
        std::mem::take(self).errors
    }

    async fn write(&mut self, session: &Session) {
        let waiting = std::mem::take(&mut self.waiting);
        self.held_bytes = 0;
        let Some((first, _)) = waiting.first() else { return };
        let records = waiting.iter().map(|(run, record)| (&**run, record)).collect();
        match session.write(&first.file, None, &Recording { session, records }).await.map_err(RecordError::from) {
            Ok(_) => {}
            // A section that has been edited meanwhile must not cost the others their records.
            Err(RecordError::Stale) => {
                for (run, _) in &waiting {
                    self.errors.extend(record_run(session, run, None).await.err());
                }
            }
            Err(error) => self.errors.push(error),
        }
    }
}
