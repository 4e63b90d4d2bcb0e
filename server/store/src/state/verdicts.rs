//! What each tool's last verification in an editor has shown, for its lens.

use super::{StateDir, StateError};
use std::collections::BTreeMap;
use std::path::Path;
use voiden_ls_analysis::tools::Verdict;

const FILE: &str = "verifications.json";

type ByName = BTreeMap<String, Verdict>;

impl StateDir {
    pub(crate) fn verdict(&self, root: &Path, tool: &str) -> Option<Verdict> {
        Self::read::<ByName>(&self.project_file(root, FILE)).ok()?.remove(tool)
    }

    pub fn keep_verdict(&self, root: &Path, tool: &str, verdict: Verdict) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |all: &mut ByName| {
            all.insert(tool.to_owned(), verdict);
        })
    }
}
