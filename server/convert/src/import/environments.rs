//! The variables of a collection as a tree of environments: the globals, below them the collection's own, and below
//! those each environment. So a stronger one overrides a weaker one, and scripts can still tell them apart.

use super::collection::{Collection, Variable};
use super::secrets::SecretKeeper;
use serde_json::Value;
use voiden_ls_format::compose::{quoted, scalar};
use voiden_ls_model::scoped::{COLLECTION, GLOBALS};
use voiden_ls_project::env_file::FIRST_ENVIRONMENT;

/// One variable of one environment.
pub struct Definition {
    /// The environment's name, behind those of its parents.
    pub environment: Vec<String>,
    pub name: String,
    /// Null is for the user to fill in.
    pub value: Value,
    pub is_private: bool,
}

/// What goes into the public and the private environment file.
#[derive(Default)]
pub struct EnvironmentFiles {
    parents: Vec<String>,
    /// The environments that can be selected.
    pub names: Vec<String>,
    pub definitions: Vec<Definition>,
}

impl EnvironmentFiles {
    pub(super) fn of(collection: &mut Collection, keeper: &SecretKeeper) -> Self {
        let (mut files, mut environments) = (Self::default(), std::mem::take(&mut collection.environments));
        if environments.is_empty() {
            environments.push((FIRST_ENVIRONMENT.to_owned(), Vec::new()));
        }
        for (parent, variables) in [(GLOBALS, &mut collection.globals), (COLLECTION, &mut collection.variables)] {
            // Parents only serve scripts, and several environments.
            if let ([(_, only)], None) = (&mut environments[..], collection.dialect) {
                variables.retain(|variable| only.iter().all(|stronger| stronger.name != variable.name));
                only.append(variables);
            } else if !variables.is_empty() {
                files.parents.push(parent.to_owned());
                files.define(&files.parents.clone(), variables, keeper);
            }
        }
        for (name, variables) in environments {
            let plain = if name.trim().is_empty() {
                FIRST_ENVIRONMENT.to_owned()
            } else {
                name.trim().replace(char::is_control, " ")
            };
            let numbered = (2..).map(|number| format!("{plain} {number}"));
            let name =
                [plain.clone()].into_iter().chain(numbered).find(|it| !files.names.contains(it)).unwrap_or(plain);
            files.define(&[&files.parents[..], std::slice::from_ref(&name)].concat(), &variables, keeper);
            files.names.push(name);
        }
        files
    }

    /// Of several variables of one name, the last counts.
    fn define(&mut self, environment: &[String], variables: &[Variable], keeper: &SecretKeeper) {
        let (start, mut seen) = (self.definitions.len(), std::collections::HashSet::new());
        for variable in variables.iter().rev().filter(|it| !it.name.is_empty() && seen.insert(&it.name)) {
            let is_secret = keeper.is_secret(variable);
            // An empty secret is in both files, so that a clone without the private one has the name too.
            let files = if is_secret && variable.value == "" { vec![false, true] } else { vec![is_secret] };
            for is_private in files {
                let Variable { name, value, .. } = variable.clone();
                self.definitions.push(Definition { environment: environment.to_vec(), name, value, is_private });
            }
        }
        self.definitions[start..].reverse();
    }

    pub fn has_private(&self) -> bool {
        self.definitions.iter().any(|definition| definition.is_private)
    }

    /// The whole text of one of the files.
    pub fn text(&self, is_private: bool) -> String {
        let (mut text, mut path) = (String::new(), Vec::new());
        for parent in &self.parents {
            let indent = "    ".repeat(path.len());
            path.push(parent.clone());
            text += &format!(
                "{indent}{parent}:\n{indent}  intermediate: true\n{}{indent}  children:\n",
                self.variables(&path, is_private)
            );
        }
        for name in &self.names {
            let variables = self.variables(&[&path[..], std::slice::from_ref(name)].concat(), is_private);
            text += &format!("{}{}:\n{variables}", "    ".repeat(path.len()), scalar(name));
        }
        text
    }

    fn variables(&self, environment: &[String], is_private: bool) -> String {
        let indent = "    ".repeat(environment.len() - 1);
        let mut lines = format!("{indent}  variables:\n");
        for Definition { name, value, .. } in
            self.definitions.iter().filter(|it| it.is_private == is_private && it.environment == environment)
        {
            let written = match value {
                // A name without a value would be warned of in every file.
                Value::Null => {
                    lines += &format!("{indent}    # {}: \"\"\n", scalar(name));
                    continue;
                }
                Value::String(text) => quoted(text),
                typed => typed.to_string(),
            };
            lines += &format!("{indent}    {}: {written}\n", scalar(name));
        }
        lines
    }
}
