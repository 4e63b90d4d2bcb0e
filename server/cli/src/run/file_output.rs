//! The way from a file's results to the collector: at once, or held until the file ends so that files do not mix.

use super::collector::Collector;
use parking_lot::Mutex;
use std::path::Path;
use voiden_ls_runner::Observer;
use voiden_ls_store::{SectionResult, Spool, Step};

pub(super) struct FileOutput<'a> {
    collector: &'a Collector<'a>,
    held: Option<Mutex<Spool>>,
}

impl<'a> FileOutput<'a> {
    pub(super) fn direct(collector: &'a Collector<'a>) -> Self {
        Self { collector, held: None }
    }

    fn held(collector: &'a Collector<'a>) -> Self {
        Self { collector, held: Some(Mutex::default()) }
    }

    fn pass_on(&self, entry: &SectionResult) {
        match &self.held {
            Some(spool) => self.collector.keep_error(spool.lock().push(entry)),
            None => self.collector.show(entry),
        }
    }
}

impl Observer for FileOutput<'_> {
    fn ran(&self, step: Step<'_>) {
        self.pass_on(&self.collector.count(step));
    }

    fn file_failed(&self, file: &Path, error: String) {
        self.pass_on(&self.collector.count_failed_file(file, error));
    }

    fn warn(&self, message: &str) {
        self.collector.warn(message);
    }

    fn file_done(&self) {
        self.collector.file_done();
    }

    fn apart(&self) -> Option<Box<dyn Observer + '_>> {
        Some(Box::new(Self::held(self.collector)))
    }
}

/// An interrupted file is dropped too, so what it has finished still gets into the reports.
impl Drop for FileOutput<'_> {
    fn drop(&mut self) {
        let Some(spool) = self.held.as_mut().map(Mutex::get_mut) else { return };
        let show = |entry: std::io::Result<SectionResult>| entry.map(|entry| self.collector.show(&entry));
        self.collector.keep_error(spool.entries().and_then(|mut entries| entries.try_for_each(show)));
    }
}
