//! The variables of a workspace, and those that its folders override.

use super::tags::Translator;
use crate::import::collection::{Collection, Note, Variable};
use crate::import::source::{Loose, SourceFile, flattened};
use crate::import::templates::{identifier, reference, translated};
use serde_json::Value;
use std::collections::HashSet;
use voiden_ls_format::template;

/// Stands between the name of a variable and the number of the folder that has a copy of it.
const COPY_MARK: &str = "_in_folder_";

/// Adds the base environment and those below it.
pub(super) fn add(base: &Value, file: &SourceFile, translator: &mut Translator, collection: &mut Collection) {
    let mut variables_of = |environment: &Value| {
        let is_secret = *environment.first_of(&["/meta/isPrivate", "/isPrivate"]) == true;
        let mut variables = Vec::new();
        for (name, value) in flattened(&environment["data"]) {
            let mut variable = Variable { is_secret, ..Variable::of_value(&name, &value, |it| translator.text(it)) };
            // A name without a value stops each request that uses it, in just this environment.
            if let Some(gap) = std::mem::take(&mut translator.gaps).first() {
                let missing = format!("NOT_IMPORTED_{}", identifier(&name));
                let message = format!("{gap} in `{name}`, which now stands for `{missing}`");
                collection.notes.push(Note { place: file.place(), message, fails: true });
                variable.value = reference(&missing).into();
            }
            variables.push(variable);
        }
        variables
    };
    collection.variables.extend(variables_of(base));
    collection
        .environments
        .extend(base["subEnvironments"].items().iter().map(|it| (it["name"].text(), variables_of(it))));
}

/// Takes a folder's variables. Those of the workspace that are built from them get a copy for the folder.
pub(super) fn enter(overrides: &Value, place: &str, translator: &mut Translator, collection: &mut Collection) {
    let mut changed = HashSet::new();
    for (name, value) in flattened(overrides) {
        let variable = Variable::of_value(&name, &value, |text| translator.text(text));
        translator.names.insert(name.clone(), collection.define_locally(variable, place));
        changed.insert(name);
    }
    let mut lists = vec![&mut collection.variables];
    lists.extend(collection.environments.iter_mut().map(|(_, variables)| variables));
    let is_copy = |name: &str| name.contains(COPY_MARK);
    let mut dependents = Vec::new();
    while !changed.is_empty() {
        let is_dependent = |variable: &&Variable| {
            let is_overridden = translator.names.get(&variable.name).is_some_and(|it| !is_copy(it));
            let text = variable.value.as_str().unwrap_or_default();
            !is_overridden
                && !is_copy(&variable.name)
                && !dependents.contains(&variable.name)
                && template::references(text).any(|it| changed.contains(it.name))
        };
        changed = lists.iter().flat_map(|list| list.iter()).filter(is_dependent).map(|it| it.name.clone()).collect();
        dependents.extend(changed.iter().cloned());
    }
    translator.folders += usize::from(!dependents.is_empty());
    for name in &dependents {
        translator.names.insert(name.clone(), format!("{name}{COPY_MARK}{}", translator.folders));
    }
    for list in lists {
        let copy = |variable: &Variable| {
            let renamed = |text: &str| translated(text, |name| translator.names.get(name).map(|it| reference(it)));
            let copy = Variable::of_value(&translator.names[&variable.name], &variable.value, renamed);
            Variable { is_secret: variable.is_secret, ..copy }
        };
        let copies: Vec<Variable> = list.iter().filter(|it| dependents.contains(&it.name)).map(copy).collect();
        list.extend(copies);
    }
}
