//! Recorded responses: what goes into one, and how a later response differs from it.

mod drift;
mod sample;
mod shape;
mod uid;

pub use drift::{check_drift, recorded_body};
pub use shape::described_shape;
pub use uid::{new_uid_start, outdated_record, uid_end};

use crate::{BODY_LIMIT, Run};
use voiden_ls_model::{Presentation, RunResult};

impl Run {
    /// A file is shared and versioned, so it is masked even for a person who has asked to see secrets.
    pub fn as_recorded(&self) -> RunResult {
        let mut result = self.report(Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) });
        if result.truncated
            && let Some(text) = self.outcome.response.as_ref().and_then(|response| response.text())
            && let Some(json) = drift::parse(&self.outcome.mask(false).body(text))
        {
            result.body = Some(sample::of(&json, BODY_LIMIT));
        }
        result
    }
}
