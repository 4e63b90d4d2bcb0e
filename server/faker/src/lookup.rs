//! Finds a function by name, or the one that was probably meant.

use std::collections::BTreeSet;

use crate::catalog::functions;
use crate::error::{FakerError, Result, quoted};
use crate::function::Function;

pub(crate) fn find(name: &str) -> Result<&'static Function> {
    functions().find(|function| function.name == name).ok_or_else(|| {
        let suggestion = misspelt(name).or_else(|| in_another_module(name));
        FakerError {
            message: format!("there is no faker function `{name}`"),
            help: suggestion.map_or_else(|| alternatives(name), |known| format!("did you mean `{known}`?")),
            suggestion,
        }
    })
}

fn names() -> impl Iterator<Item = &'static str> {
    functions().map(|function| function.name)
}

fn module_and_member(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or(("", name))
}

fn misspelt(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    // A shared module is no sign of a typo: `finance.iban` does not mean `finance.pin`.
    let allowed_edits = (module_and_member(&name).1.len() / 3).clamp(1, 3);
    names()
        .map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known))
        .filter(|&(edits, _)| edits <= allowed_edits)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, known)| known)
}

/// Catches names from earlier versions of Faker.js, such as `name.firstName` and `datatype.uuid`.
fn in_another_module(name: &str) -> Option<&'static str> {
    names().find(|known| module_and_member(known).1.eq_ignore_ascii_case(module_and_member(name).1))
}

fn alternatives(name: &str) -> String {
    let module = name.split('.').next().unwrap_or_default();
    let members: Vec<_> = names().filter_map(|known| known.strip_prefix(module)?.strip_prefix('.')).collect();
    if members.is_empty() {
        let modules: BTreeSet<_> = names().map(|known| module_and_member(known).0).collect();
        format!("the modules are {}", quoted(modules))
    } else {
        format!("`{module}` has {}", quoted(members))
    }
}
