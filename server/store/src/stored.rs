//! What earlier runs have left behind, for the commands that show and erase it.

use crate::documents::disk;
use crate::{Session, StateError, void_files_in};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use voiden_ls_analysis::{Captures, Host, Scope, add_secret_captures};
use voiden_ls_model::{Credentials, HIDDEN, Secrets};
use voiden_ls_project::{Profiles, Project, Secrecy};

impl Session {
    /// The project that the root is in, and each one that has files below the root.
    pub fn projects_in_reach(&self) -> Vec<Project> {
        let files = void_files_in(&self.root, false).unwrap_or_default();
        let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).chain([&*self.root]).collect();
        let projects = folders.into_iter().map(|folder| self.project_in(folder)).map(|it| (it.root.clone(), it));
        projects.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The captured variables of each scope, by its key.
    pub fn stored_captures(
        &self,
        project: &Project,
        reveal_secrets: bool,
    ) -> Result<BTreeMap<String, Captures>, StateError> {
        let mut all = self.store.state.all_captures(&project.root)?;
        if !reveal_secrets {
            for (key, captures) in &mut all {
                self.mask_captures(project, key, captures);
            }
        }
        Ok(all)
    }

    fn mask_captures(&self, project: &Project, scope_key: &str, captures: &mut Captures) {
        let (environment_key, named_files) = Scope::split_key(scope_key);
        let selection = Profiles::load(project, self).select(None, Some(environment_key)).ok();
        let mut environment = self.choices(&project.root).load(Ok(selection), project, &project.root, self);
        for file in named_files.into_iter().map(Path::new).filter(|file| file.is_file()) {
            environment.add_stronger(&self.named_file(file, disk::read(file)).layer(&self.os_variables()));
        }
        let captured = captures.iter().map(|(name, it)| (name.clone(), it.value.clone())).collect();
        let mut credentials = Credentials::default();
        add_secret_captures(&mut credentials, captures);
        self.add_project_uses(&mut credentials, &project.root, &environment, &captured, Instant::now());
        let mut secrets = Secrets::of(&environment, &captured);
        secrets.add_used(&credentials, &environment, &captured);

        let mask = secrets.mask();
        for (name, capture) in captures {
            let capture = Arc::make_mut(capture);
            let is_hidden = Secrecy::of(name) == Secrecy::Secret || credentials.contains(&format!("process.{name}"));
            capture.value = if is_hidden { HIDDEN.into() } else { mask.value(&capture.value) };
            capture.section = mask.text(&capture.section);
        }
    }
}
