//! How a caller follows a run that has many results, without any of them being kept.

use std::path::Path;
use voiden_ls_store::Step;

/// Hears of each result as it comes.
pub trait Observer: Send + Sync {
    fn ran(&self, step: Step<'_>);
    fn unreadable(&self, file: &Path, error: String);
    /// Something was left out, or is in doubt.
    fn warn(&self, message: &str);
    /// Asked before each request is sent.
    fn wants_more(&self) -> bool;
    /// For a file that runs alongside others. It is dropped when that file ends.
    fn apart(&self) -> Box<dyn Observer + '_>;
}

/// For a caller that only wants the final result.
pub(crate) struct Unobserved;

impl Observer for Unobserved {
    fn ran(&self, _: Step<'_>) {}

    fn unreadable(&self, _: &Path, _: String) {}

    fn warn(&self, _: &str) {}

    fn wants_more(&self) -> bool {
        true
    }

    fn apart(&self) -> Box<dyn Observer + '_> {
        Box::new(Self)
    }
}
