//! The environments that a project offers: YAML profiles, or else `.env.NAME` files.

use crate::{Files, Profile, Project};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use voiden_ls_format::quoted_list;

pub(crate) const DEFAULT_PROFILE: &str = "default";
/// `.env.example` and its like hold placeholders, not an environment.
const SAMPLE_SUFFIXES: [&str; 4] = ["example", "sample", "template", "dist"];

/// One environment of one profile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub profile: String,
    /// A dotted path. Absent where the project only has a plain `.env`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
}

/// `staging`, or `team/staging` outside the default profile.
impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.environment {
            Some(environment) if self.profile == DEFAULT_PROFILE => f.write_str(environment),
            Some(environment) => write!(f, "{}/{environment}", self.profile),
            None => f.write_str(&self.profile),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectionError {
    #[error("{0}")]
    BrokenFile(String),
    #[error("there is no profile `{0}`; the profiles are {list}", list = quoted_list(.1))]
    UnknownProfile(String, Vec<String>),
    #[error("there is no environment `{0}`; {choices}", choices = choices(.1))]
    UnknownEnvironment(String, Vec<Selection>),
    #[error("environments are never mixed, so name one; {}", choices(.0))]
    Ambiguous(Vec<Selection>),
    #[error("`VOIDEN_ENVIRONMENT` cannot be used: {0}")]
    OfDefault(Box<Self>),
}

fn choices(selections: &[Selection]) -> String {
    if selections.is_empty() {
        return "none is defined: add one to `.voiden/env-public.yaml`".to_owned();
    }
    format!("the environments are {}", quoted_list(selections.iter().map(Selection::to_string)))
}

#[derive(Debug, Default)]
pub struct Profiles {
    /// `default` comes first.
    pub profiles: Vec<Profile>,
    /// Every `.env` and `.env.NAME` of the root and of `.voiden/`, then each `.env.NAME` down to the file's folder.
    pub dotenv_files: Vec<PathBuf>,
}

/// The profile that a file of this name belongs to, and whether it is the private one.
pub(crate) fn profile_of_file(file_name: &str) -> Option<(&str, bool)> {
    let stem = file_name.strip_prefix("env")?.strip_suffix(".yaml")?;
    let (name, is_private) =
        stem.strip_suffix("-private").map(|it| (it, true)).or(stem.strip_suffix("-public").map(|it| (it, false)))?;
    Some((if name.is_empty() { DEFAULT_PROFILE } else { name.strip_prefix('-')? }, is_private))
}

impl Profiles {
    pub fn load(project: &Project, files: &dyn Files) -> Self {
        let mut dotenv_files = Vec::new();
        let mut yaml_files = BTreeMap::new();
        // The root is the older place for profiles, so a file in `.voiden/` replaces its namesake there.
        for folder in [project.root.clone(), project.root.join(".voiden")] {
            for name in files.settings_in(&folder) {
                if let Some((profile, is_private)) = profile_of_file(&name) {
                    yaml_files.insert((profile.to_owned(), is_private), folder.join(&name));
                } else if name == ".env" || name.starts_with(".env.") {
                    dotenv_files.push(folder.join(&name));
                }
            }
        }
        let mut profiles = IndexMap::from([(DEFAULT_PROFILE.to_owned(), Profile::named(DEFAULT_PROFILE))]);
        for ((name, is_private), path) in yaml_files {
            profiles.entry(name).or_insert_with_key(|name| Profile::named(name)).read(path, is_private, project, files);
        }
        if !profiles.values().any(Profile::is_yaml) {
            let below_root: Vec<&Path> =
                project.folders_up_from(&project.folder).filter(|folder| *folder != project.root).collect();
            for folder in below_root.into_iter().rev() {
                let names = files.settings_in(folder).into_iter().filter(|name| name.starts_with(".env."));
                dotenv_files.extend(names.map(|name| folder.join(name)));
            }
        }
        Self { profiles: profiles.into_values().collect(), dotenv_files }
    }

    pub fn profile(&self, name: &str) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.name == name)
    }

    /// What can be selected in `profile`.
    pub fn environments_of(&self, profile: &Profile) -> Vec<String> {
        if profile.is_yaml() {
            return profile.selectable().cloned().collect();
        }
        let names = self.dotenv_files.iter().filter_map(|path| path.file_name()?.to_str()?.strip_prefix(".env."));
        let is_sample = |name: &&str| name.rsplit('.').next().is_some_and(|last| SAMPLE_SUFFIXES.contains(&last));
        names.filter(|name| !is_sample(name)).collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    }

    fn choices_of(&self, profile: &Profile) -> Vec<Selection> {
        let select = |environment| Selection { profile: profile.name.clone(), environment: Some(environment) };
        self.environments_of(profile).into_iter().map(select).collect()
    }

    pub fn choices(&self) -> Vec<Selection> {
        let offered = self.profiles.iter().filter(|profile| profile.is_yaml() || profile.name == DEFAULT_PROFILE);
        offered.flat_map(|profile| self.choices_of(profile)).collect()
    }

    /// The choices, and with them the way back to a plain `.env`.
    pub fn selectable(&self) -> Vec<Selection> {
        let mut choices = self.choices();
        let plain = self.select(None, None).ok().filter(|it| it.environment.is_none() && !choices.is_empty());
        choices.extend(plain);
        choices
    }

    /// What holds while nobody has chosen: the only YAML environment, if there is just one.
    pub fn sole(&self) -> Result<Option<Selection>, SelectionError> {
        self.profiles.iter().try_for_each(Profile::check)?;
        let mut choices = self.profiles.iter().filter(|it| it.is_yaml()).flat_map(|it| self.choices_of(it));
        Ok(choices.next().filter(|_| choices.next().is_none()))
    }

    /// The one environment that these names mean.
    pub fn select(&self, profile: Option<&str>, environment: Option<&str>) -> Result<Selection, SelectionError> {
        let unknown = |name: &str| {
            SelectionError::UnknownProfile(name.to_owned(), self.profiles.iter().map(|it| it.name.clone()).collect())
        };
        let named = profile.map(|name| self.profile(name).ok_or_else(|| unknown(name))).transpose()?;
        named.map_or(&self.profiles[..], std::slice::from_ref).iter().try_for_each(Profile::check)?;
        let choices = named.map_or_else(|| self.choices(), |profile| self.choices_of(profile));

        let Some(wanted) = environment else {
            let profile = named.unwrap_or(&self.profiles[0]);
            let has_plain_dotenv = self.dotenv_files.iter().any(|path| path.ends_with(".env"));
            return match &choices[..] {
                _ if !profile.is_yaml() && (has_plain_dotenv || choices.is_empty()) => {
                    Ok(Selection { profile: profile.name.clone(), environment: None })
                }
                [only] if profile.is_yaml() => Ok(only.clone()),
                _ => Err(SelectionError::Ambiguous(choices)),
            };
        };
        let path = wanted.strip_prefix(".env.").unwrap_or(wanted);
        // A name as `Selection` shows it is exact, and a bare one means the default profile first.
        let shown = choices.iter().find(|choice| choice.to_string() == path);
        let mut matching: Vec<_> =
            choices.iter().filter(|choice| choice.environment.as_deref() == Some(path)).cloned().collect();
        if matching.is_empty() {
            matching.extend(choices.iter().filter(|choice| self.own_name(choice) == Some(path)).cloned());
        }
        match (shown, &matching[..]) {
            (Some(choice), _) | (None, [choice]) => Ok(choice.clone()),
            (None, []) => Err(SelectionError::UnknownEnvironment(wanted.to_owned(), choices)),
            (None, _) => Err(SelectionError::Ambiguous(matching)),
        }
    }

    /// The name of a nested environment without those of its parents.
    fn own_name<'a>(&self, choice: &'a Selection) -> Option<&'a str> {
        Some(self.profile(&choice.profile)?.own_name(choice.environment.as_deref()?))
    }

    /// The `.env.NAME` files that a selection layers, weakest first: `.env.test`, then `.env.test.north`.
    pub(crate) fn dotenv_chain<'a>(&'a self, environment: &'a str) -> impl Iterator<Item = &'a Path> {
        let prefixes = environment.match_indices('.').map(|(index, _)| &environment[..index]).chain([environment]);
        prefixes
            .flat_map(|name| self.dotenv_files.iter().filter(move |path| path.ends_with(format!(".env.{name}"))))
            .map(PathBuf::as_path)
    }
}
