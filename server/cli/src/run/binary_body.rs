//! A body that cannot be printed is saved, in one file for each section and row so that runs do not pile up.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use voiden_ls_store::{StateDir, Step};

pub(crate) fn folder(state: &StateDir, root: &Path) -> PathBuf {
    state.project_file(root, "bodies")
}

/// Gives the file, if the response has such a body.
pub(super) fn save(state: &StateDir, Step { view, index, run, scenario }: Step<'_>) -> io::Result<Option<PathBuf>> {
    let Some(response) = run.outcome.response.as_ref().filter(|response| response.is_binary()) else { return Ok(None) };
    let mut name = format!("section-{}", index + 1);
    if run.row.is_some() || scenario.is_some() {
        let mut hasher = DefaultHasher::new();
        (&run.row, scenario).hash(&mut hasher);
        name += &format!("-{:016x}", hasher.finish());
    }
    let project = view.project();
    let folder =
        state.folder(folder(state, &project.root).join(project.name_of(view.path()).trim_start_matches('/')))?;
    let path = folder.join(format!("{name}.{}", response.file_extension()));
    response.body.copy_to(&mut File::create(&path)?)?;
    Ok(Some(path))
}
