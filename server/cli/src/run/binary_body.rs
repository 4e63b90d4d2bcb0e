//! A body that cannot be printed is saved, in one file for each section so that runs do not pile up.

use crate::output;
use std::fs::File;
use std::path::{Path, PathBuf};
use voiden_ls_analysis::View;
use voiden_ls_model::Outcome;
use voiden_ls_store::StateDir;

pub(crate) fn folder(state: &StateDir, root: &Path) -> PathBuf {
    state.project_file(root, "bodies")
}

pub(super) fn save(state: &StateDir, view: &View, index: usize, outcome: &Outcome) -> Option<PathBuf> {
    let response = outcome.response.as_ref().filter(|response| response.is_binary())?;
    let project = view.project();
    let folder = folder(state, &project.root).join(project.name_of(view.path()).trim_start_matches('/'));
    let saved = state.folder(folder).and_then(|folder| {
        let path = folder.join(format!("section-{}.{}", index + 1, response.file_extension()));
        response.body.copy_to(&mut File::create(&path)?).map(|()| path)
    });
    saved.map_err(|error| output::warning(format!("the binary body cannot be saved: {error}"))).ok()
}
