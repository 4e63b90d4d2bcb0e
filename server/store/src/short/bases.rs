//! What the text of a short form was made from. Without that, applying it after a crash would undo what others have
//! written since.

use crate::state::name_for;
use crate::{StateDir, StateError};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::Document;

const FOLDER: &str = "short-forms";
/// The names of the bases for an editor's unsaved text, and for the text of a short form's own file.
pub(super) const OF_BUFFER: &str = "buffer.json";
pub(super) const OF_FILE: &str = "file.json";

/// Kept in a folder of its own for each short form that is open, or has text that is not applied.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Bases {
    /// The real path of the `.void` file.
    pub(super) source: PathBuf,
    /// The text that the short form is applied to.
    pub(super) applied_to: String,
    /// The last text of the disk that it has taken in.
    pub(super) on_disk: String,
}

/// The folder that has the folders of a file's short forms.
pub(super) fn folder_for(state: &StateDir, source: &Path) -> PathBuf {
    state.path().join(FOLDER).join(name_for(source))
}

impl Bases {
    pub(super) fn of(source: &Path, form: &ShortForm, on_disk: String) -> Self {
        Self { source: source.to_owned(), applied_to: form.base().text().to_owned(), on_disk }
    }

    pub(super) fn read(folder: &Path, name: &str) -> Option<Self> {
        StateDir::read::<Option<Self>>(&folder.join(name)).ok()?
    }

    pub(super) fn write(self, state: &StateDir, folder: &Path, name: &str) -> Result<(), StateError> {
        state.update(&folder.join(name), |kept| *kept = Some(self))
    }

    pub(super) fn form_with(&self, text: String) -> ShortForm {
        ShortForm::of(&Document::parse(self.applied_to.clone())).edited(Document::plain(text))
    }
}
