//! What surrounds the files of one folder.

use crate::contract::Descriptions;
use crate::{CaptureSet, Exposure, Host, Inputs, Plugins, Scope, Source, Values, View};
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use voiden_ls_model::{Credentials, OsEnvironment, find_secrets};
use voiden_ls_project::{Environment, FileError, Files, Gate, Origin, Profiles, Project, Selection, SelectionError};

/// The project, the environment, the plugins and the captured variables of a folder, for one client at one moment.
pub struct Context {
    pub inputs: Arc<Inputs>,
    pub project: Project,
    pub environment: Environment,
    pub gate: Gate,
    pub captures: Arc<CaptureSet>,
    pub reveals_secrets: bool,
    folder: PathBuf,
    derived: Derived,
}

/// What is worked out when it is first needed.
#[derive(Default)]
struct Derived {
    profiles: OnceLock<Profiles>,
    shaped_secrets: OnceLock<Vec<(String, PathBuf)>>,
    /// Those for the credentials that a file was last seen to use.
    values: Mutex<Option<Arc<Values>>>,
    descriptions: Descriptions,
    other_files: Mutex<HashMap<PathBuf, Arc<View>>>,
}

impl Context {
    /// `folder` is a real path.
    pub fn load(host: Arc<dyn Host>, folder: &Path) -> Self {
        Self::on(Inputs::new(host), folder)
    }

    fn on(inputs: Arc<Inputs>, folder: &Path) -> Self {
        let project = inputs.project_in(folder);
        let selection = inputs.choices(&project.root).selection(&project, &*inputs);
        Self::with_selection(inputs, project, folder, selection)
    }

    fn with_selection(
        inputs: Arc<Inputs>,
        project: Project,
        folder: &Path,
        selection: Result<Option<Selection>, SelectionError>,
    ) -> Self {
        let choices = inputs.choices(&project.root);
        let mut environment = choices.load(selection, &project, folder, &*inputs);
        let captures = inputs.captures(Scope::new(&project.root, &environment)).unwrap_or_else(|message| {
            environment.warnings.push(message);
            Arc::default()
        });
        let Plugins { gate, errors, warnings } = inputs.plugins(&project.root);
        environment.errors.extend(errors);
        environment.warnings.extend(warnings);
        let (folder, reveals_secrets) = (folder.to_owned(), choices.reveals_secrets);
        Self { inputs, project, environment, gate, captures, reveals_secrets, folder, derived: Derived::default() }
    }

    /// The same folder in another environment than the selected one.
    #[must_use]
    pub fn in_environment(&self, name: &str) -> Self {
        let selection = self.profiles().select(None, Some(name)).map(Some);
        Self::with_selection(Arc::clone(&self.inputs), self.project.clone(), &self.folder, selection)
    }

    /// The context of a run that lays `overrides` over the environment.
    #[must_use]
    pub fn beneath(&self, overrides: &Environment) -> Self {
        self.with_environment(self.environment.beneath(overrides))
    }

    /// The same, with these variables beneath all others.
    #[must_use]
    pub fn over(&self, os_variables: &OsEnvironment) -> Self {
        let mut environment = self.environment.clone();
        environment.add_os_variables(os_variables);
        self.with_environment(environment)
    }

    fn with_environment(&self, environment: Environment) -> Self {
        // All scopes are in one file, so `self` has any warning about it already.
        let captures = self.inputs.captures(Scope::new(&self.project.root, &environment)).unwrap_or_default();
        Self {
            inputs: Arc::clone(&self.inputs),
            project: self.project.clone(),
            environment,
            gate: self.gate.clone(),
            captures,
            reveals_secrets: self.reveals_secrets,
            folder: self.folder.clone(),
            derived: Derived::default(),
        }
    }

    pub fn files(&self) -> &dyn Files {
        &*self.inputs
    }

    pub fn host(&self) -> &dyn Host {
        &**self.inputs.host()
    }

    pub(crate) fn descriptions(&self) -> &Descriptions {
        &self.derived.descriptions
    }

    pub fn profiles(&self) -> &Profiles {
        self.derived.profiles.get_or_init(|| Profiles::load(&self.project, self.files()))
    }

    /// The variables as a file sees them that uses `own_credentials`.
    pub(crate) fn values(&self, own_credentials: Credentials) -> Arc<Values> {
        let mut latest = self.derived.values.lock();
        latest.take_if(|values| values.own_credentials != own_credentials);
        Arc::clone(latest.get_or_insert_with(|| Arc::new(Values::new(self, own_credentials))))
    }

    /// Another file, in its own context, read through the same inputs. `path` is a real path.
    pub(crate) fn other_file(&self, path: &Path) -> Result<Arc<View>, FileError> {
        if let Some(view) = self.derived.other_files.lock().get(path) {
            return Ok(Arc::clone(view));
        }
        let context = Self::on(Arc::clone(&self.inputs), path.parent().unwrap_or(path));
        let view = Arc::new(View::new(Arc::new(context), path, &self.inputs.document(path)?, Source::Disk));
        self.derived.other_files.lock().insert(path.to_owned(), Arc::clone(&view));
        Ok(view)
    }

    /// The files with the project's secrets that Git would take, each by its path from the project's root.
    pub fn exposed_files(&self) -> Vec<(String, Exposure)> {
        let mut files: BTreeSet<&PathBuf> = self.environment.private_files.iter().collect();
        files.extend(self.shaped_secrets().iter().map(|(_, file)| file).filter(|file| !is_yaml(file)));
        files.into_iter().filter_map(|file| Some((self.project.name_of(file), self.inputs.exposure(file)?))).collect()
    }

    /// The variables of a public environment file that have a secret's shape, each with its file's name.
    pub fn public_secrets(&self) -> Vec<(&String, String)> {
        let in_yaml = self.shaped_secrets().iter().filter(|(_, file)| is_yaml(file));
        in_yaml.map(|(name, file)| (name, self.project.name_of(file))).collect()
    }

    /// The variables from the project's files that are not private, but hold what has a secret's shape.
    fn shaped_secrets(&self) -> &[(String, PathBuf)] {
        self.derived.shaped_secrets.get_or_init(|| {
            let mut found = Vec::new();
            for (name, variable) in &self.environment.variables {
                if let Origin::File { path, .. } = &variable.origin
                    && !variable.is_private
                    && !self.environment.named_files.contains(path)
                    && !find_secrets(&variable.value).is_empty()
                {
                    found.push((name.clone(), path.clone()));
                }
            }
            found
        })
    }
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "yaml")
}
