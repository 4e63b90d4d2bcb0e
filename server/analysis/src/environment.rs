//! The environment that a client's choices lead to.

use std::path::{Path, PathBuf};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::{Environment, FileError, Files, Profiles, Project, Selection, SelectionError};

/// The variable that names the environment to use while none is chosen.
pub const DEFAULT_ENVIRONMENT: &str = "VOIDEN_ENVIRONMENT";

/// What a client has chosen for one project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub selected: Option<Selection>,
    /// The names that it was started with. They count until it selects something.
    pub profile: Option<String>,
    pub environment: Option<String>,
    /// The `VOIDEN_ENVIRONMENT` of its process.
    pub default_environment: Option<String>,
    /// A file to lay over every environment.
    pub env_file: Option<NamedFile>,
    /// The operating system's variables that `{{NAME}}` finds.
    pub os_variables: OsEnvironment,
    pub reveals_secrets: bool,
}

/// A `.env` file that the client has named. Unlike one that is merely found, it has to be right.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedFile {
    pub as_written: PathBuf,
    /// The path that its captures are kept under.
    pub path: PathBuf,
    pub text: Result<String, FileError>,
}

impl NamedFile {
    /// Its variables, and whatever is wrong with it as errors.
    pub fn layer(&self, os_variables: &OsEnvironment) -> Environment {
        let (shown, mut layer) = (self.as_written.display().to_string(), Environment::over(os_variables));
        match &self.text {
            Ok(text) => {
                let malformed = layer.add_dotenv(text, &self.path, &shown);
                layer.errors.extend(malformed);
                layer.named_files.push(self.path.clone());
            }
            Err(error) => layer.errors.push(format!("`{shown}` {error}")),
        }
        layer
    }
}

impl Choices {
    pub fn selection(&self, project: &Project, files: &dyn Files) -> Result<Option<Selection>, SelectionError> {
        if self.selected.is_some() {
            return Ok(self.selected.clone());
        }
        if self.environment.is_none()
            && let Some(name) = self.default_environment.clone().or_else(|| default_in_dotenv(project, files))
        {
            let selection = Profiles::load(project, files).select(self.profile.as_deref(), Some(&name));
            return selection.map(Some).map_err(|error| SelectionError::OfDefault(Box::new(error)));
        }
        if self.profile.is_none() && self.environment.is_none() {
            return Ok(None);
        }
        Profiles::load(project, files).select(self.profile.as_deref(), self.environment.as_deref()).map(Some)
    }

    /// The variables in force in `folder`. A selection that has failed becomes an error of the environment.
    pub fn load(
        &self,
        selection: Result<Option<Selection>, SelectionError>,
        project: &Project,
        folder: &Path,
        files: &dyn Files,
    ) -> Environment {
        let chosen = selection.as_ref().ok().and_then(Option::as_ref);
        let mut environment = Environment::load(project, folder, chosen, &self.os_variables, files);
        if let Some(file) = &self.env_file {
            let layer = file.layer(&self.os_variables);
            environment.add_stronger(&layer);
            environment.errors.extend(layer.errors);
        }
        environment.errors.extend(selection.err().map(|error| error.to_string()));
        environment
    }
}

fn default_in_dotenv(project: &Project, files: &dyn Files) -> Option<String> {
    if !files.settings_in(&project.root).iter().any(|name| name == ".env") {
        return None;
    }
    let path = project.root.join(".env");
    let text = files.text(&path).ok().filter(|text| text.contains(DEFAULT_ENVIRONMENT))?;
    let mut variables = Environment::default();
    variables.add_dotenv(&text, &path, ".env");
    Some(variables.variables.remove(DEFAULT_ENVIRONMENT)?.value).filter(|name| !name.is_empty())
}
