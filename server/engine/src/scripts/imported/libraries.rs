//! Finds the file that a `require` means, as Node does for a CommonJS module.

use crate::Context;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use voiden_ls_project::Files;

/// The path and the text of a module. `from` is the module that asks; a script asks from the project root.
pub(super) async fn load(name: &str, from: Option<&Path>, context: &Context<'_>) -> Result<Value, String> {
    let trust = context.caller.allow_scripts(&format!("the library `{name}`")).await;
    trust.map_err(|remedy| format!("libraries need trust; {remedy}"))?;
    let (files, root) = (context.files, &context.sources.project.root);
    let folder = from.and_then(Path::parent).unwrap_or(root);
    let is_relative = name.starts_with('.');
    let found = match is_relative {
        true => module_at(&folder.join(name), files),
        false => folder.ancestors().find_map(|it| module_at(&it.join("node_modules").join(name), files)),
    };
    let path = found.ok_or_else(|| match is_relative {
        true => format!("there is no such file in `{}`", folder.display()),
        false => {
            format!("it is not in `node_modules`; run `npm install` in `{}`, with it in `package.json`", root.display())
        }
    })?;
    let text = files.text(&path).map_err(|error| format!("`{}` {error}", path.display()))?;
    Ok(json!({ "path": path.to_string_lossy(), "text": text }))
}

fn module_at(path: &Path, files: &dyn Files) -> Option<PathBuf> {
    let main = || {
        let package: Value = serde_json::from_str(&files.text(&path.join("package.json")).ok()?).ok()?;
        let main = path.join(package["main"].as_str()?);
        file_at(&main, files).or_else(|| file_at(&main.join("index"), files))
    };
    file_at(path, files).or_else(main).or_else(|| file_at(&path.join("index"), files))
}

/// Only code and JSON are read, so that a script cannot reach a file of secrets this way.
fn file_at(path: &Path, files: &dyn Files) -> Option<PathBuf> {
    for ending in ["", ".js", ".json"] {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        let Ok(found) = files.locate(Path::new(&name)) else { continue };
        if found.is_file() && found.extension().is_some_and(|it| it == "js" || it == "cjs" || it == "json") {
            return Some(found);
        }
    }
    None
}
