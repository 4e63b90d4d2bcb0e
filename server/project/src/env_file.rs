//! The text of environment files, YAML or `.env`: where names are defined, and how one is added.

use crate::profiles::DEFAULT_PROFILE;
use crate::{Environment, Files, Profiles, Project, Selection, SelectionError, dotenv};
use std::path::{Path, PathBuf};
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_format::{Text, compose, lines};

/// The environment that is made for a project which has none.
pub const FIRST_ENVIRONMENT: &str = "local";

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yaml")
}

/// Every name that the file defines, for any environment. `text` has no byte-order mark.
pub fn defined_names(path: &Path, text: &str) -> Vec<Text> {
    fn collect(environments: &Yaml, names: &mut Vec<Text>) {
        for (_, environment) in environments.entries() {
            names
                .extend(environment.get("variables").into_iter().flat_map(Yaml::entries).map(|(name, _)| name.clone()));
            if let Some(children) = environment.get("children") {
                collect(children, names);
            }
        }
    }
    let mut names = Vec::new();
    if is_yaml(path) {
        if let Ok(tree) = &yaml::parse(text) {
            collect(tree, &mut names);
        }
    } else {
        let entries = dotenv::lines(text).into_iter().filter_map(|(_, entry)| entry.ok());
        names.extend(entries.map(|entry| Text::new(entry.name, entry.name_span)));
    }
    names
}

/// Where a value that must not be committed is defined.
pub struct PrivatePlace {
    pub path: PathBuf,
    /// The keys that lead to it in a YAML file.
    keys: Vec<String>,
}

impl PrivatePlace {
    /// For the selected environment. A project of `.env` files stays one, since a YAML file would replace them all.
    pub fn find(project: &Project, environment: &Environment, files: &dyn Files) -> Result<Self, SelectionError> {
        Self::among(&Profiles::load(project, files), project, environment.selection.as_ref())
    }

    pub(crate) fn among(
        profiles: &Profiles,
        project: &Project,
        selection: Option<&Selection>,
    ) -> Result<Self, SelectionError> {
        let selection = selection.cloned().map_or_else(|| profiles.select(None, None), Ok)?;
        let yaml_profile = profiles.profile(&selection.profile).filter(|profile| profile.is_yaml());
        let infix =
            if selection.profile == DEFAULT_PROFILE { String::new() } else { format!("-{}", selection.profile) };
        let new_yaml_file = project.root.join(format!(".voiden/env{infix}-private.yaml"));
        Ok(match (yaml_profile, selection.environment.as_deref()) {
            (Some(profile), Some(name)) => {
                Self { path: profile.private_file.clone().unwrap_or(new_yaml_file), keys: profile.keys_to(name) }
            }
            _ if profiles.dotenv_files.is_empty() => {
                Self { path: new_yaml_file, keys: vec![FIRST_ENVIRONMENT.to_owned(), "variables".to_owned()] }
            }
            (_, name) => {
                let selected = name.and_then(|name| profiles.dotenv_chain(name).last());
                Self { path: selected.map_or_else(|| project.root.join(".env"), Path::to_owned), keys: Vec::new() }
            }
        })
    }

    /// The file's `text` with one more variable. Absent if the file's layout or the value does not allow it.
    pub fn with_variable(&self, text: &str, name: &str, value: &str) -> Option<String> {
        let content = text.trim_start_matches('\u{feff}');
        let mut new_text = lines::appended(content, "");
        if is_yaml(&self.path) {
            let (offset, addition) = self.yaml_addition(&new_text, name, value)?;
            new_text.insert_str(offset, &lines::like(content, &addition));
            let tree = yaml::parse(&new_text).ok()?;
            let variables = self.keys.iter().try_fold(&tree, |map, key| map.get(key))?;
            if variables.get(name)?.as_str()? != value {
                return None;
            }
        } else {
            new_text += &lines::like(content, &dotenv::assignment(name, value)?);
        }
        Some(format!("{}{new_text}", &text[..text.len() - content.len()]))
    }

    /// Lines for the keys that are missing, to go directly below the last one that is there.
    fn yaml_addition(&self, text: &str, name: &str, value: &str) -> Option<(usize, String)> {
        let column = |offset: usize| text[..offset].rsplit('\n').next().map_or(0, str::len);
        let tree = yaml::parse(text).ok()?;
        let (mut map, mut offset, mut indent, mut missing) = (&tree, text.len(), 0, &self.keys[..]);
        while let Some((key, inner)) = map.entries().iter().find(|(key, _)| missing.first() == Some(&key.value)) {
            offset = key.span.end + text[key.span.end..].find('\n')? + 1;
            indent = inner.entries().first().map_or(column(key.span.start) + 2, |(first, _)| column(first.span.start));
            (map, missing) = (inner, &missing[1..]);
        }
        let keys = missing.iter().map(|key| format!("{}:", compose::scalar(key)));
        let lines = keys.chain([format!("{name}: {}", compose::quoted(value))]).enumerate();
        Some((offset, lines.map(|(depth, line)| format!("{}{line}\n", " ".repeat(indent + 2 * depth))).collect()))
    }
}
