//! What an agent may write into environment files: values that are no secret, and the names of secrets.

use crate::{Session, VariableError, exposure_of};
use std::collections::BTreeMap;
use std::time::Instant;
use voiden_ls_analysis::Exposure;
use voiden_ls_model::{Captured, Secrets, find_secrets};
use voiden_ls_project::env_file::{FIRST_ENVIRONMENT, VariablePlace};
use voiden_ls_project::{Environment, Origin, Profiles, Project, Secrecy, Selection, SelectionError};

/// What is to be written.
pub struct NewVariables<'a> {
    /// Without either, the selected environment is meant. An environment that is not there is created.
    pub profile: Option<&'a str>,
    pub environment: Option<&'a str>,
    pub values: &'a BTreeMap<String, String>,
    pub secrets: &'a [String],
}

/// Where it has been written. The files are named from the project's root.
pub struct WrittenVariables {
    pub selection: Selection,
    pub is_new: bool,
    /// Whether the project had one environment until now, which nobody had to select.
    pub has_ended_sole: bool,
    pub public_file: String,
    pub private_file: String,
    /// The secrets that have no value yet.
    pub to_fill_in: Vec<String>,
}

impl Session {
    /// Nothing is written unless all of it is allowed.
    pub fn set_variables(&self, project: &Project, new: &NewVariables<'_>) -> Result<WrittenVariables, VariableError> {
        let profiles = Profiles::load(project, self);
        let (selection, is_new) = self.environment_to_write(project, &profiles, new)?;
        let chosen = Some(&selection).filter(|_| !is_new);
        let mut environment = Environment::load(project, &project.root, chosen, &self.os_variables(), self);
        if is_new && environment.selection.is_some() {
            // That is the only environment so far, which says nothing about the new one.
            environment = Environment::default();
        }
        let [public, private] =
            [false, true].map(|is_private| VariablePlace::of(&profiles, project, &selection, is_private));
        if let Some(name) = new.values.keys().chain(new.secrets).find(|name| !is_name(name, "._-")) {
            return Err(VariableError::BadName(name.clone(), "a variable"));
        }
        self.refuse_secrets(project, &environment, new)?;
        for name in new.values.keys() {
            // Of the files that are no YAML, only `.voiden/.env` lies over one that is written here.
            if let Some(Origin::File { path, .. }) = environment.variables.get(name).map(|it| &it.origin)
                && public.path == project.root.join(".env")
                && *path != public.path
            {
                return Err(VariableError::Hidden(name.clone(), project.name_of(path)));
            }
        }

        let has_value = |name: &&String| environment.variables.get(*name).is_some_and(|it| !it.value.is_empty());
        let to_fill_in: Vec<String> = new.secrets.iter().filter(|name| !has_value(name)).cloned().collect();
        let define = |text: &str| {
            new.values.iter().try_fold(text.to_owned(), |text, (name, value)| public.with_variable(&text, name, value))
        };
        let declare = |text: &str| {
            to_fill_in.iter().try_fold(text.to_owned(), |text, name| private.with_declaration(&text, name))
        };
        if !to_fill_in.is_empty() {
            self.rewritten(project, &private.path, declare)?;
            match exposure_of(&private.path) {
                Some(Exposure::Tracked) => return Err(VariableError::Tracked(project.name_of(&private.path))),
                Some(Exposure::NotIgnored) => self.add_to_gitignore(project, &project.name_of(&private.path))?,
                None => {}
            }
        }
        if !new.values.is_empty() {
            self.rewrite(project, &public.path, define)?;
        }
        if !to_fill_in.is_empty() {
            self.create_privately(project, &private.path)?;
            self.rewrite(project, &private.path, declare)?;
        }
        let sole = profiles.sole().ok().flatten().filter(|_| is_new);
        if let Some(sole) = sole.clone().filter(|_| self.selection(project) == Ok(None)) {
            self.select(project, sole)?;
        }
        let [public_file, private_file] = [public, private].map(|place| project.name_of(&place.path));
        Ok(WrittenVariables {
            selection,
            is_new,
            has_ended_sole: sole.is_some(),
            public_file,
            private_file,
            to_fill_in,
        })
    }

    /// The environment that is meant, and whether it is yet to be created.
    fn environment_to_write(
        &self,
        project: &Project,
        profiles: &Profiles,
        new: &NewVariables<'_>,
    ) -> Result<(Selection, bool), VariableError> {
        let named = match (new.profile, new.environment) {
            (None, None) => self.selection(project)?.map_or_else(|| profiles.select(None, None), Ok),
            (profile, environment) => profiles.select(profile, environment),
        };
        let profile = new.profile.unwrap_or(&profiles.profiles[0].name).to_owned();
        match named {
            Ok(Selection { environment: None, .. }) if profiles.dotenv_files.is_empty() => {
                Ok((Selection { profile, environment: Some(FIRST_ENVIRONMENT.to_owned()) }, true))
            }
            Ok(selection) => Ok((selection, false)),
            Err(SelectionError::UnknownEnvironment(name, known)) => {
                let is_near_miss =
                    |it: &Selection| it.environment.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&name));
                if known.iter().any(is_near_miss) {
                    return Err(VariableError::WrongEnvironment(SelectionError::UnknownEnvironment(name, known)));
                }
                if !is_name(&name, "_-") {
                    return Err(VariableError::BadName(name, "a new environment"));
                }
                Ok((Selection { profile, environment: Some(name) }, true))
            }
            Err(error) => Err(VariableError::WrongEnvironment(error)),
        }
    }

    /// A value is secret by its source, name, use or shape, and that holds for the old one as for the new.
    fn refuse_secrets(
        &self,
        project: &Project,
        environment: &Environment,
        new: &NewVariables<'_>,
    ) -> Result<(), VariableError> {
        let mut credentials =
            self.project_uses(&project.root, &Vec::from_iter(new.values.keys().cloned()), Instant::now());
        credentials.follow(environment);
        let known = Secrets::of(environment, &Captured::new());
        for (name, value) in new.values {
            let old = environment.variables.get(name);
            let is_secret = |value: &str| Secrecy::of(name).hides(value) || !find_secrets(value).is_empty();
            if new.secrets.contains(name)
                || credentials.contains(name)
                || is_secret(value)
                || known.occur_in(value)
                || old.is_some_and(|old| old.is_private || is_secret(&old.value))
            {
                return Err(VariableError::Secret(name.clone()));
            }
        }
        Ok(())
    }
}

fn is_name(text: &str, signs: &str) -> bool {
    text.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && text.chars().all(|sign| sign.is_alphanumeric() || signs.contains(sign))
}
