//! What earlier runs have left behind, for the commands that show and erase it.

use crate::state::Captures;
use crate::{Session, StateError, void_files_in};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use voiden_ls_engine::Secrets;
use voiden_ls_project::{Environment, Profiles, Project, has_secret_name};

impl Session {
    /// The project that the root is in, and each one that has files below the root.
    pub fn projects_in_reach(&self) -> Vec<Project> {
        let files = void_files_in(&self.root, false).unwrap_or_default();
        let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).chain([&*self.root]).collect();
        let projects = folders.into_iter().map(|folder| self.project_in(folder)).map(|it| (it.root.clone(), it));
        projects.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The captured variables of each environment, by its key.
    pub fn stored_captures(
        &self,
        project: &Project,
        reveal_secrets: bool,
    ) -> Result<BTreeMap<String, Captures>, StateError> {
        let mut all = self.workspace.state.all_captures(&project.root)?;
        for (key, captures) in all.iter_mut().filter(|_| !reveal_secrets) {
            let selection = Profiles::load(project, self).select(None, Some(key)).ok();
            let environment = Environment::load(project, &project.root, selection.as_ref(), self);
            let captured = captures.iter().map(|(name, it)| (name.clone(), it.value.clone())).collect();
            let secrets = Secrets::of(&self.with_client_variables(environment), &captured);
            let mask = secrets.mask();
            for (name, capture) in captures {
                capture.value = if has_secret_name(name) { "***".into() } else { mask.value(&capture.value) };
                capture.section = mask.text(&capture.section);
            }
        }
        Ok(all)
    }
}
