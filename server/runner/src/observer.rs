//! How a caller follows a run that has many results, without any of them being kept.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use std::path::Path;
use voiden_ls_analysis::View;
use voiden_ls_store::Step;

/// Hears of each thing as it happens.
pub trait Observer: Send + Sync {
    /// A section of the suite is about to run, which it does once the future has ended.
    fn starting<'a>(&'a self, _view: &'a View, _index: usize) -> BoxFuture<'a, ()> {
        std::future::ready(()).boxed()
    }

    /// A request has a result. A stitch has one of its own only if it could not start.
    fn ran(&self, _step: Step<'_>) {}

    /// A file cannot be read, or its records cannot be written.
    fn file_failed(&self, _file: &Path, _error: String) {}

    fn file_done(&self) {}

    /// Something was left out, or is in doubt.
    fn warn(&self, _message: &str) {}

    /// Captured variables could not be stored after their section had been reported.
    fn capture_not_stored(&self, message: &str) {
        self.warn(message);
    }

    /// An observer for one file that runs alongside others, if its results are to be kept together. It is dropped
    /// when that file ends.
    fn apart(&self) -> Option<Box<dyn Observer + '_>> {
        None
    }
}

/// For a caller that only wants the final result.
pub(crate) struct Unobserved;

impl Observer for Unobserved {}
