//! Which projects and environments `session` and `report` are about.

use crate::flags;
use anyhow::ensure;
use clap::Args;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_project::Project;
use voiden_ls_store::{Client, Policy, Session, Settings, StateDir, Store};

#[derive(Args)]
pub(crate) struct StoredFlags {
    /// A folder in the project, or above several [default: the working directory]
    #[arg(long, value_name = "FOLDER", global = true)]
    project: Option<PathBuf>,
    /// The profile that the environment is in
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "default", global = true)]
    profile: Option<String>,
    /// Only this environment [default: all]
    #[arg(long, value_name = "NAME", global = true)]
    environment: Option<String>,
}

pub(crate) struct Stored {
    pub(crate) session: Arc<Session>,
    /// Each with the key of the one environment that is meant, if one is.
    pub(crate) projects: Vec<(Project, Option<String>)>,
}

impl StoredFlags {
    pub(crate) fn open(self) -> anyhow::Result<Stored> {
        let client =
            flags::client(Settings { profile: self.profile, environment: self.environment, ..Settings::default() })?;
        let root = client.root.join(self.project.unwrap_or_default());
        ensure!(root.is_dir(), "`{}` is not a folder", root.display());
        let session =
            Session::new(Store::new(StateDir::from_environment()?), Policy::COMMAND_LINE, Client { root, ..client });

        let (mut projects, mut last_error) = (Vec::new(), None);
        for project in session.projects_in_reach() {
            match session.selection(&project) {
                Ok(named) => {
                    let key = named.map(|_| session.environment_in(&project, &project.root).key());
                    projects.push((project, key));
                }
                Err(error) => last_error = Some(error),
            }
        }
        // Of several projects, only some may have that environment.
        last_error.filter(|_| projects.is_empty()).map_or(Ok(Stored { session, projects }), |error| Err(error.into()))
    }
}

impl Stored {
    pub(crate) fn state(&self) -> &StateDir {
        &self.session.store.state
    }

    /// Oldest first.
    pub(crate) fn history_files(&self) -> Vec<PathBuf> {
        let of_project =
            |(project, key): &(Project, Option<String>)| self.state().history_files(&project.root, key.as_deref());
        let mut files: Vec<PathBuf> = self.projects.iter().flat_map(of_project).collect();
        files.sort_by(|one, other| one.file_name().cmp(&other.file_name()));
        files
    }

    pub(crate) fn clear_history(&self) -> anyhow::Result<()> {
        Ok(self
            .projects
            .iter()
            .try_for_each(|(project, key)| self.state().clear_history(&project.root, key.as_deref()))?)
    }
}
