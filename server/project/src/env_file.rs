//! The text of environment files, YAML or `.env`: where names are defined, and how one is written.

use crate::profiles::DEFAULT_PROFILE;
use crate::{Environment, Files, Profile, Profiles, Project, Selection, SelectionError, dotenv};
use std::path::{Path, PathBuf};
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_format::{Document, Text, TextEdit, compose, lines};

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

/// Where the variables of one environment are written.
pub struct VariablePlace {
    pub path: PathBuf,
    /// The keys that lead to them in a YAML file.
    keys: Vec<String>,
}

impl VariablePlace {
    /// For the values of the selected environment that must not be committed.
    pub fn private(project: &Project, environment: &Environment, files: &dyn Files) -> Result<Self, SelectionError> {
        Self::private_among(&Profiles::load(project, files), project, environment.selection.as_ref())
    }

    pub(crate) fn private_among(
        profiles: &Profiles,
        project: &Project,
        selection: Option<&Selection>,
    ) -> Result<Self, SelectionError> {
        let selection = selection.cloned().map_or_else(|| profiles.select(None, None), Ok)?;
        Ok(Self::of(profiles, project, &selection, true))
    }

    /// The environment need not exist yet. A project of `.env` files stays one, since a YAML file would replace them all.
    pub fn of(profiles: &Profiles, project: &Project, selection: &Selection, is_private: bool) -> Self {
        let profile = profiles.profile(&selection.profile);
        let name = selection.environment.as_deref();
        if !profile.is_some_and(Profile::is_yaml) && !profiles.dotenv_files.is_empty() {
            let file_name = name.map_or_else(|| ".env".to_owned(), |name| format!(".env.{name}"));
            let existing = profiles.dotenv_files.iter().rfind(|path| name.is_some() && path.ends_with(&file_name));
            return Self { path: existing.cloned().unwrap_or_else(|| project.root.join(file_name)), keys: Vec::new() };
        }
        let infix =
            if selection.profile == DEFAULT_PROFILE { String::new() } else { format!("-{}", selection.profile) };
        let (existing, kind) = match is_private {
            true => (profile.and_then(|it| it.private_file.clone()), "private"),
            false => (profile.and_then(|it| it.public_file.clone()), "public"),
        };
        let name = name.unwrap_or(FIRST_ENVIRONMENT);
        Self {
            path: existing.unwrap_or_else(|| project.root.join(format!(".voiden/env{infix}-{kind}.yaml"))),
            keys: profile.map_or_else(|| vec![name.to_owned(), "variables".to_owned()], |it| it.keys_to(name)),
        }
    }

    /// For an environment of a YAML file, which is given by its name behind those of its parents.
    pub fn at(path: &Path, environment: &[String]) -> Self {
        let mut keys: Vec<String> = environment.iter().flat_map(|name| [name.clone(), "children".to_owned()]).collect();
        keys.pop();
        keys.push("variables".to_owned());
        Self { path: path.to_owned(), keys }
    }

    /// Whether this YAML has the variable here, with a value or without.
    pub fn has_in(&self, text: &str, name: &str) -> bool {
        yaml::parse(text.trim_start_matches('\u{feff}')).is_ok_and(|tree| self.entry_in(&tree, name).is_some())
    }

    /// Whether this YAML has the environment, as one with children.
    pub fn is_parent_in(&self, text: &str) -> bool {
        let mut keys = self.keys[..self.keys.len() - 1].iter().map(String::as_str).chain(["children"]);
        yaml::parse(text.trim_start_matches('\u{feff}')).is_ok_and(|tree| keys.try_fold(&tree, Yaml::get).is_some())
    }

    /// The file's `text` with this value for the variable. Absent if the file's layout or the value does not allow it.
    pub fn with_variable(&self, text: &str, name: &str, value: &str) -> Option<String> {
        let content = text.trim_start_matches('\u{feff}');
        let new_text = if is_yaml(&self.path) {
            self.yaml_with(content, name, Some(value))?
        } else {
            let spelling = lines::like(content, &dotenv::spelling(value)?);
            let mut entries = dotenv::lines(content).into_iter().filter_map(|(_, entry)| entry.ok());
            match entries.rfind(|entry| entry.name == name) {
                Some(entry) => {
                    let gap = if content[entry.value_span.end..].starts_with('#') { " " } else { "" };
                    TextEdit::replace(entry.value_span, spelling + gap).applied_to(content)
                }
                None => lines::appended(content, &format!("{name}={spelling}\n")),
            }
        };
        Some(format!("{}{new_text}", &text[..text.len() - content.len()]))
    }

    /// The file's `text` with a line for the person to fill in. It defines nothing, since an empty value would be sent.
    pub fn with_declaration(&self, text: &str, name: &str) -> Option<String> {
        let content = text.trim_start_matches('\u{feff}');
        let line = format!("# {name}=");
        let new_text = match is_yaml(&self.path) {
            true if self.entry_in(&yaml::parse(content).ok()?, name).is_some() => content.to_owned(),
            true => self.yaml_with(content, name, None)?,
            false if content.lines().any(|other| other.trim_end() == line) => content.to_owned(),
            false => lines::appended(content, &format!("{line}\n")),
        };
        Some(format!("{}{new_text}", &text[..text.len() - content.len()]))
    }

    fn variables_in<'a>(&self, tree: &'a Yaml) -> Option<&'a Yaml> {
        self.keys.iter().try_fold(tree, |map, key| map.get(key))
    }

    /// The variable's value, even if that is null.
    fn entry_in<'a>(&self, tree: &'a Yaml, name: &str) -> Option<&'a Yaml> {
        self.variables_in(tree)?.entries().iter().find(|(key, _)| key.value == name).map(|(_, value)| value)
    }

    fn yaml_with(&self, text: &str, name: &str, value: Option<&str>) -> Option<String> {
        let document = Document::plain(lines::appended(text, ""));
        let (tree, written) = (yaml::parse(document.text()).ok()?, value.map(compose::quoted).unwrap_or_default());
        let edit = match self.variables_in(&tree).filter(|variables| !variables.entries().is_empty()) {
            Some(variables) => document.entry_setting(variables, name, &written)?,
            None => {
                let (offset, addition) =
                    self.yaml_addition(document.text(), &format!("{}: {written}", compose::scalar(name)))?;
                TextEdit::insert(offset, lines::like(text, &addition))
            }
        };
        let new_text = edit.applied_to(document.text());
        let new_tree = yaml::parse(&new_text).ok()?;
        // Through an alias, the same line may count for another environment.
        let changes_more = count_changes(&tree, &new_tree) > 1;
        (self.entry_in(&new_tree, name)?.as_str() == value && !changes_more).then_some(new_text)
    }

    /// Lines for the keys that are missing, to go directly below the last one that is there.
    fn yaml_addition(&self, text: &str, entry: &str) -> Option<(usize, String)> {
        let column = |offset: usize| text[..offset].rsplit('\n').next().map_or(0, str::len);
        let tree = yaml::parse(text).ok()?;
        let (mut map, mut offset, mut indent, mut missing) = (&tree, text.len(), 0, &self.keys[..]);
        while let Some((key, inner)) = map.entries().iter().find(|(key, _)| missing.first() == Some(&key.value)) {
            offset = key.span.end + text[key.span.end..].find('\n')? + 1;
            indent = inner.entries().first().map_or(column(key.span.start) + 2, |(first, _)| column(first.span.start));
            (map, missing) = (inner, &missing[1..]);
        }
        let keys = missing.iter().map(|key| format!("{}:", compose::scalar(key)));
        let lines = keys.chain([entry.to_owned()]).enumerate();
        Some((offset, lines.map(|(depth, line)| format!("{}{line}\n", " ".repeat(indent + 2 * depth))).collect()))
    }
}

/// How many of the values in `new` are not the same in `old`.
fn count_changes(old: &Yaml, new: &Yaml) -> usize {
    if !new.is_map() {
        return usize::from(old.to_json() != new.to_json());
    }
    let in_old = |key: &Text| old.entries().iter().find(|(name, _)| name.value == key.value).map(|(_, value)| value);
    new.entries().iter().map(|(key, value)| in_old(key).map_or(1, |old| count_changes(old, value))).sum()
}
