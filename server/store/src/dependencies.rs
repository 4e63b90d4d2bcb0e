//! Which changes concern a buffer. That follows from what its snapshot has read.

use crate::{Event, Session, real_path};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use voiden_ls_analysis::{Context, Inputs};
use voiden_ls_project::{INHERITED_FILE, PLUGIN_LOCK_FILE, is_setting};

/// Everything outside a file's own text that decides what is shown for it.
pub struct Dependencies {
    /// The folders in which a change can matter. They are real paths, since a watch reports only one name for a folder.
    pub folders: BTreeSet<PathBuf>,
    root: PathBuf,
    /// The file itself, and each that it has read or looked for. In lower case, since not every file system minds that.
    files: BTreeSet<PathBuf>,
    has_searched_project: bool,
    state_folder: PathBuf,
    /// Where the project's captures and choices are stored.
    project_state_folder: PathBuf,
    /// The inputs that all this was taken from, and how many there were.
    inputs: (Weak<Inputs>, usize),
}

impl Dependencies {
    /// Whether `context` has read nothing else.
    pub fn are_those_of(&self, context: &Context) -> bool {
        let inputs = &context.inputs;
        self.inputs.0.ptr_eq(&Arc::downgrade(inputs)) && self.inputs.1 == inputs.count()
    }

    /// Whether the file at `path`, or one in that folder, is read, or would be if it were there.
    pub fn has_file(&self, path: &Path) -> bool {
        let path = in_lower_case(path);
        self.files.range(path.clone()..).next().is_some_and(|file| file.starts_with(&path))
    }

    pub fn are_affected_by(&self, event: &Event) -> bool {
        match event {
            Event::Unknown => true,
            // An agent that is confined to a part of the project takes that part for the root.
            Event::Run { root, file } => *root == self.root || self.has_file(file),
            Event::Search(root) => self.has_searched_project && *root == self.root,
            Event::Path(path) => {
                self.has_file(path)
                    || self.folders.contains(path)
                    || (path.parent().is_some_and(|folder| self.folders.contains(folder)) && is_configuration(path))
                    || self.has_state(path)
                    || (self.has_searched_project && path.starts_with(&self.root))
            }
        }
    }

    fn has_state(&self, path: &Path) -> bool {
        let is_about_plugins =
            |name: &Path| name.to_string_lossy().starts_with("plugins") && name.components().count() == 1;
        path.starts_with(&self.project_state_folder)
            || path.strip_prefix(&self.state_folder).is_ok_and(is_about_plugins)
    }
}

fn in_lower_case(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

/// Whether such a file counts for the files around it, although none of them names it.
pub(crate) fn is_configuration(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_setting(&name) || [INHERITED_FILE, ".gitignore"].contains(&&*name) || path.ends_with(PLUGIN_LOCK_FILE)
}

impl Session {
    /// What the file at `path` depends on, as far as `context` has read.
    pub fn dependencies(&self, context: &Context, path: &Path) -> Dependencies {
        let (project, inputs, state) = (&context.project, &context.inputs, &self.store.state);
        let count = inputs.count();
        let state_folder = real_path(state.path());
        let mut project_state_folder = real_path(&state.project_file(&project.root, "any"));
        project_state_folder.pop();

        let mut files = vec![path.to_owned()];
        for asked in inputs.files() {
            // A symbolic link can change, and so can what it leads to.
            let link = asked.parent().zip(asked.file_name()).map(|(folder, name)| real_path(folder).join(name));
            files.extend(link.into_iter().chain([real_path(&asked)]));
        }
        let mut folders: BTreeSet<PathBuf> =
            files.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        folders.extend(project.folders_up_from(path).skip(1).map(Path::to_owned));
        folders.extend([real_path(&project.root.join(".voiden")), state_folder.clone(), project_state_folder.clone()]);
        Dependencies {
            folders,
            root: project.root.clone(),
            files: files.iter().map(|file| in_lower_case(file)).collect(),
            has_searched_project: inputs.has_searched_project(),
            state_folder,
            project_state_folder,
            inputs: (Arc::downgrade(inputs), count),
        }
    }
}
