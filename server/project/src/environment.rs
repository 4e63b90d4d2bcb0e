//! The `{{NAME}}` variables in force for one folder, layer upon layer.

use crate::dotenv::{self, LineError};
use crate::env_file::VariablePlace;
use crate::{FileError, Files, Profiles, Project, Secrecy, Selection, SelectionError, has_secret_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::{Code, Problem, Span, Subject, closest, quoted_list, template};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub value: String,
    pub origin: Origin,
    /// From a private environment file.
    pub is_private: bool,
    /// Whether YAML writes it as a number or a boolean, and not as text.
    pub is_number_or_bool: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    OperatingSystem,
    File {
        path: PathBuf,
        name_span: Span,
        environment: Option<String>,
    },
    /// Given with the command or the tool call.
    Argument,
}

#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub selection: Option<Selection>,
    pub variables: BTreeMap<String, Variable>,
    /// The variables that each parent of the selected environment defines itself, by the last part of its name.
    parents: Arc<Vec<(String, BTreeMap<String, Variable>)>>,
    /// What keeps the environment from being known. No request is sent while there is one.
    pub errors: Vec<String>,
    /// Lines that may not mean what their author thinks.
    pub warnings: Vec<String>,
    /// The `.env` files that the caller has laid over it.
    pub named_files: Vec<PathBuf>,
    /// The project's files that hold secrets, in this environment or another.
    pub private_files: Vec<PathBuf>,
    /// The file in which a secret would be defined, from the project's root.
    private_place: Option<String>,
    /// The names that each environment which is not selected would define.
    elsewhere: Vec<(Selection, Vec<String>)>,
    os_variables: Arc<BTreeMap<String, String>>,
}

impl Environment {
    /// Weakest first: the root `.env`, the selected environment, and each `.env` down to `folder`.
    /// `os_variables` lie beneath them all, and are empty for a caller that may not use them.
    pub fn load(
        project: &Project,
        folder: &Path,
        chosen: Option<&Selection>,
        os_variables: &Arc<BTreeMap<String, String>>,
        files: &dyn Files,
    ) -> Self {
        let profiles = Profiles::load(project, files);
        let selection = match chosen {
            Some(chosen) => profiles.select(Some(&chosen.profile), chosen.environment.as_deref()).map(Some),
            None => profiles.sole(),
        };
        let mut environment = Self::over(os_variables);
        match selection {
            Ok(selection) => environment.selection = selection,
            Err(error @ SelectionError::BrokenFile(_)) => environment.errors.push(error.to_string()),
            Err(error) => environment.errors.push(format!("the selected environment is gone: {error}")),
        }

        for path in profiles.dotenv_files.iter().filter(|path| path.ends_with(".env")) {
            environment.add_dotenv_file(path, project, files);
        }
        match environment.selection.clone() {
            Some(selection) => environment.add_selection(&selection, &profiles, project, files),
            None => environment.warnings.extend(profiles.profiles.iter().flat_map(|profile| profile.warnings.clone())),
        }
        let below_root: Vec<&Path> = project.folders_up_from(folder).filter(|it| *it != project.root).collect();
        for folder in below_root.into_iter().rev() {
            environment.add_dotenv_file(&folder.join(".env"), project, files);
            let selected = environment.selection.clone().and_then(|selection| selection.environment);
            for path in selected.iter().flat_map(|name| profiles.dotenv_chain(name)) {
                if path.parent() == Some(folder) {
                    environment.add_dotenv_file(path, project, files);
                }
            }
        }

        for choice in profiles.choices().into_iter().filter(|choice| Some(choice) != environment.selection.as_ref()) {
            let mut other = Self::default();
            other.add_selection(&choice, &profiles, project, files);
            environment.private_files.append(&mut other.private_files);
            environment.elsewhere.push((choice, other.variables.into_keys().collect()));
        }
        environment.private_files.extend(profiles.profiles.iter().filter_map(|it| it.private_file.clone()));
        environment.private_files.sort_unstable();
        environment.private_files.dedup();
        let place = VariablePlace::private_among(&profiles, project, environment.selection.as_ref());
        environment.private_place = place.ok().map(|place| project.name_of(&place.path));
        environment.add_os_variables(os_variables);
        environment
    }

    fn add_selection(&mut self, selection: &Selection, profiles: &Profiles, project: &Project, files: &dyn Files) {
        let Some(profile) = profiles.profile(&selection.profile) else { return };
        self.warnings.extend(profile.warnings.iter().cloned());
        match &selection.environment {
            Some(name) if profile.is_yaml() => {
                self.variables.extend(profile.variables_of(name));
                self.parents = Arc::new(profile.parents_of(name));
            }
            Some(name) => {
                for path in profiles.dotenv_chain(name) {
                    self.add_dotenv_file(path, project, files);
                }
            }
            None => {}
        }
    }

    fn add_dotenv_file(&mut self, path: &Path, project: &Project, files: &dyn Files) {
        match files.text(path) {
            Ok(text) => {
                let mut malformed = self.add_dotenv(&text, path, &project.name_of(path));
                self.warnings.append(&mut malformed);
            }
            Err(FileError::Missing) => {}
            Err(error) => self.errors.push(format!("`{}` {error}", project.name_of(path))),
        }
    }

    /// Lays a `.env` text over what is there, and returns a message for each line that is not `NAME=value`.
    pub fn add_dotenv(&mut self, text: &str, path: &Path, shown_as: &str) -> Vec<String> {
        let mut malformed = Vec::new();
        for (line, entry) in dotenv::lines(text) {
            match entry {
                Ok(entry) => self.add_entry(&entry, path),
                Err(error @ LineError::NoAssignment) => malformed.push(format!("`{shown_as}:{line}` {error}")),
                Err(error) => self.errors.push(format!("`{shown_as}:{line}` {error}")),
            }
        }
        malformed
    }

    fn add_entry(&mut self, entry: &dotenv::Entry<'_>, path: &Path) {
        let is_literal = !entry.value.is_empty() && template::references(&entry.value).next().is_none();
        if is_literal && Secrecy::of(entry.name).hides(&entry.value) {
            self.private_files.push(path.to_owned());
        }
        // In `A=${A}/x`, the name means what it did before this line.
        let mut value = entry.value.clone();
        let references: Vec<_> = template::references(&entry.value).collect();
        for reference in references.iter().rev() {
            let (name, default) = dotenv::split_default(reference.name);
            if name == entry.name {
                let earlier = self.variables.get(name).map(|it| &it.value).or(self.os_variables.get(name));
                let earlier = earlier.map(String::as_str).filter(|it| !it.is_empty()).or(default);
                let Some(earlier) = earlier else { continue };
                value.replace_range(reference.span.range(), earlier);
            }
        }
        let origin = Origin::File { path: path.to_owned(), name_span: entry.name_span, environment: None };
        self.set(entry.name, &value, origin);
        self.reveal_os_variable(entry.name);
    }

    pub fn set(&mut self, name: &str, value: &str, origin: Origin) {
        self.variables.insert(
            name.to_owned(),
            Variable { value: value.to_owned(), origin, is_private: false, is_number_or_bool: false },
        );
    }

    /// An environment with no variables yet, whose `.env` lines can refer to those of the operating system.
    pub fn over(os_variables: &Arc<BTreeMap<String, String>>) -> Self {
        Self { os_variables: Arc::clone(os_variables), ..Self::default() }
    }

    /// They are the weakest layer, so a name that has a value keeps it.
    pub fn add_os_variables(&mut self, variables: &Arc<BTreeMap<String, String>>) {
        self.os_variables = Arc::clone(variables);
        for (name, value) in variables.iter() {
            if self.variables.contains_key(name) {
                self.reveal_os_variable(name);
            } else {
                self.set(name, value, Origin::OperatingSystem);
            }
        }
    }

    /// An empty value in a file is a placeholder, which does not hide the operating system's.
    fn reveal_os_variable(&mut self, name: &str) {
        if let Some((variable, value)) = self.variables.get_mut(name).zip(self.os_variables.get(name))
            && variable.value.is_empty()
            && matches!(variable.origin, Origin::File { .. })
        {
            (variable.value, variable.origin) = (value.clone(), Origin::OperatingSystem);
        }
    }

    /// This environment with `stronger` laid over it.
    #[must_use]
    pub fn beneath(&self, stronger: &Self) -> Self {
        let mut layered = self.clone();
        layered.add_stronger(stronger);
        layered
    }

    /// A name that was private stays so.
    pub fn add_stronger(&mut self, stronger: &Self) {
        for (name, variable) in &stronger.variables {
            let is_private = variable.is_private || self.variables.get(name).is_some_and(|weaker| weaker.is_private);
            self.variables.insert(name.clone(), Variable { is_private, ..variable.clone() });
            self.reveal_os_variable(name);
        }
        self.named_files.extend(stronger.named_files.iter().cloned());
    }

    /// The variables that a parent of the selected environment defines, whether or not they are overridden.
    pub fn parent(&self, name: &str) -> Option<&BTreeMap<String, Variable>> {
        self.parents.iter().find(|(parent, _)| parent == name).map(|(_, variables)| variables)
    }

    /// By its source or its name.
    pub fn is_secret(&self, name: &str) -> bool {
        match self.variables.get(name) {
            // A shell keeps its working directory under this name.
            Some(variable) if name == "PWD" && variable.origin == Origin::OperatingSystem => variable.is_private,
            Some(variable) => variable.is_private || Secrecy::of(name).hides(&variable.value),
            None => has_secret_name(name),
        }
    }

    /// What runs and their history are filed under.
    pub fn key(&self) -> String {
        self.selection.as_ref().filter(|it| it.environment.is_some()).map(Selection::to_string).unwrap_or_default()
    }

    /// The variables that came with the command or the call, and not from the project.
    #[must_use]
    pub fn given_by_caller(&self) -> Self {
        let mut given = Self::default();
        for (name, variable) in &self.variables {
            let is_given = match &variable.origin {
                Origin::Argument => true,
                Origin::File { path, .. } => self.named_files.contains(path),
                Origin::OperatingSystem => false,
            };
            if is_given {
                given.variables.insert(name.clone(), variable.clone());
            }
        }
        given
    }

    /// The names that some environment defines, whether it is selected or not.
    pub fn defined_names(&self) -> impl Iterator<Item = &String> {
        let here = self.variables.iter().filter(|(_, it)| it.origin != Origin::OperatingSystem).map(|(name, _)| name);
        here.chain(self.elsewhere.iter().flat_map(|(_, names)| names))
    }

    /// Says that `name` is missing, and what to do about it.
    pub fn explain_missing(&self, name: &str, span: Span) -> Problem {
        let message = match self.key().as_str() {
            "" => format!("`{name}` has no value"),
            selected => format!("`{name}` has no value in environment `{selected}`"),
        };
        let definers = self.elsewhere.iter().filter(|(_, names)| names.iter().any(|other| other == name));
        let definers: Vec<String> = definers.map(|(selection, _)| selection.to_string()).collect();
        let near_miss = closest(name, self.variables.keys().map(String::as_str));
        let private_place = self.private_place.as_ref().filter(|_| has_secret_name(name));
        let help = match (private_place, near_miss) {
            _ if name.starts_with('$') => {
                "for a made-up value, write a call such as `{{$faker.string.uuid()}}`".to_owned()
            }
            // Another environment's secret is for another server.
            (Some(file), _) if !definers.is_empty() && !self.key().is_empty() => {
                format!("define it for this environment in `{file}`, and keep that out of Git")
            }
            _ if !definers.is_empty() => format!("select an environment that defines it: {}", quoted_list(definers)),
            (_, Some(known)) => format!("did you mean `{known}`?"),
            (Some(file), None) => format!("define it in `{file}`, and keep that out of Git"),
            (None, None) if has_secret_name(name) => {
                "define it in `.voiden/env-private.yaml`, and keep that out of Git".to_owned()
            }
            (None, None) => "define it in `.env` or `.voiden/env-public.yaml`".to_owned(),
        };
        let subject = Subject::Variable { name: name.to_owned(), closest: near_miss.map(str::to_owned) };
        Problem::error(Code::UndefinedVariable, span, message).with_help(help).with_subject(subject)
    }
}
