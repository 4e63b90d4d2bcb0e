//! One profile: the tree of environments in its public and its private YAML file.

use crate::{Files, Origin, Project, SelectionError, Variable};
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use voiden_ls_format::yaml::{self, Yaml};

#[derive(Debug, Default)]
pub struct Profile {
    pub name: String,
    pub public_file: Option<PathBuf>,
    pub private_file: Option<PathBuf>,
    /// Why one of its files cannot be used.
    pub error: Option<String>,
    /// What its files hold to no effect.
    pub(crate) warnings: Vec<String>,
    /// By dotted path, each parent ahead of its children.
    nodes: IndexMap<String, EnvironmentNode>,
}

#[derive(Debug, Default)]
struct EnvironmentNode {
    parent: Option<String>,
    /// It only hands variables down, and cannot be selected.
    is_intermediate: bool,
    variables: BTreeMap<String, Variable>,
}

impl Profile {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(crate) fn selectable(&self) -> impl Iterator<Item = &String> {
        self.nodes.iter().filter(|(_, node)| !node.is_intermediate).map(|(path, _)| path)
    }

    /// False where its files define no environment, and `.env` files stand in.
    pub fn is_yaml(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub fn check(&self) -> Result<(), SelectionError> {
        self.error.clone().map_or(Ok(()), |error| Err(SelectionError::BrokenFile(error)))
    }

    /// The variables of an environment, each overriding those of its ancestors.
    pub(crate) fn variables_of(&self, path: &str) -> BTreeMap<String, Variable> {
        let Some(node) = self.nodes.get(path) else { return BTreeMap::new() };
        let mut variables = node.parent.as_ref().map(|parent| self.variables_of(parent)).unwrap_or_default();
        variables.extend(node.variables.clone());
        variables
    }

    /// Each ancestor of an environment by its own name, nearest first, with the variables that it defines itself.
    pub(crate) fn parents_of(&self, path: &str) -> Vec<(String, BTreeMap<String, Variable>)> {
        let Some(parent) = self.nodes.get(path).and_then(|node| node.parent.as_deref()) else { return Vec::new() };
        let mut parents = vec![(self.own_name(parent).to_owned(), self.nodes[parent].variables.clone())];
        parents.extend(self.parents_of(parent));
        parents
    }

    /// An environment's name without those of its ancestors.
    pub(crate) fn own_name<'a>(&self, path: &'a str) -> &'a str {
        let parent = self.nodes.get(path).and_then(|node| node.parent.as_deref());
        &path[parent.map_or(0, |it| it.len() + 1)..]
    }

    /// The keys that lead to an environment's `variables` in its files.
    pub(crate) fn keys_to(&self, path: &str) -> Vec<String> {
        let parent = self.nodes.get(path).and_then(|node| node.parent.as_deref());
        let mut keys = parent.map(|parent| self.keys_to(parent)).unwrap_or_default();
        if let Some(last) = keys.last_mut() {
            *last = "children".to_owned();
        }
        keys.extend([self.own_name(path), "variables"].map(str::to_owned));
        keys
    }

    pub(crate) fn read(&mut self, path: PathBuf, is_private: bool, project: &Project, files: &dyn Files) {
        let name = project.name_of(&path);
        let text = match files.text(&path) {
            Ok(text) => text,
            Err(error) => return self.error = Some(format!("`{name}` {error}")),
        };
        let content = text.trim_start_matches('\u{feff}');
        let file = YamlFile { path: &path, name: &name, text: &text, start: text.len() - content.len(), is_private };
        match yaml::parse(content) {
            Ok(tree) if tree.is_null() => return,
            Ok(tree) => self.merge(&tree, None, &file),
            Err(error) => {
                self.error = Some(format!("`{}` is not valid YAML: {}", file.place(error.span.start), error.message));
            }
        }
        *(if is_private { &mut self.private_file } else { &mut self.public_file }) = Some(path);
    }

    /// The private file is merged over the public one node by node, before anything is inherited.
    fn merge(&mut self, environments: &Yaml, parent: Option<&str>, file: &YamlFile<'_>) {
        self.expect_map(environments, "environments by name", file);
        for (name, definition) in environments.entries() {
            if !definition.is_map() && !definition.is_null() {
                self.warn(file, name.span.start, format!("`{}` is in no environment's `variables`", name.value));
                continue;
            }
            let path = parent.map_or_else(|| name.value.clone(), |parent| format!("{parent}.{}", name.value));
            self.nodes.entry(path.clone()).or_default().parent = parent.map(str::to_owned);
            for (key, value) in definition.entries() {
                match key.value.as_str() {
                    "variables" => self.merge_variables(&path, value, file),
                    "children" => self.merge(value, Some(&path), file),
                    "intermediate" => self.nodes[&path].is_intermediate = value.as_bool() == Some(true),
                    "displayName" => {}
                    other => self.warn(
                        file,
                        key.span.start,
                        format!("`{other}` is neither under `variables` nor `children`"),
                    ),
                }
            }
        }
    }

    fn merge_variables(&mut self, environment: &str, variables: &Yaml, file: &YamlFile<'_>) {
        self.expect_map(variables, "`NAME: value` lines", file);
        for (name, value) in variables.entries() {
            let Some(text) = value.as_str() else {
                let error =
                    if value.is_null() { "has no value, not even `\"\"`" } else { "is a list or map, not text" };
                self.warn(file, name.span.start, format!("`{}` {error}", name.value));
                continue;
            };
            let origin = Origin::File {
                path: file.path.to_owned(),
                name_span: name.span.after(file.start),
                environment: Some(environment.to_owned()),
            };
            let (is_private, is_number_or_bool) = (file.is_private, value.is_number_or_bool());
            let variable = Variable { value: text.to_owned(), origin, is_private, is_number_or_bool };
            self.nodes[environment].variables.insert(name.value.clone(), variable);
        }
    }

    fn expect_map(&mut self, yaml: &Yaml, expected: &str, file: &YamlFile<'_>) {
        if !yaml.is_map() && !yaml.is_null() {
            self.error = Some(format!("`{}` should hold {expected}", file.place(yaml.span.start)));
        }
    }

    fn warn(&mut self, file: &YamlFile<'_>, offset: usize, what: impl fmt::Display) {
        self.warnings.push(format!("`{}`: {what}, so it has no effect", file.place(offset)));
    }
}

struct YamlFile<'a> {
    path: &'a Path,
    name: &'a str,
    text: &'a str,
    /// Where the YAML starts, behind a byte-order mark.
    start: usize,
    is_private: bool,
}

impl YamlFile<'_> {
    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.text[..self.start + offset].matches('\n').count() + 1)
    }
}
