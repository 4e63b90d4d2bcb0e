//! The environment files of JetBrains and Visual Studio, and REST Client's settings.

use super::references::dynamic_reference;
use crate::import::collection::{Collection, Note, Variable};
use crate::import::source::{Disk, ReadError, SourceFile, flattened};
use crate::import::templates::translated;
use serde_json::Value;
use voiden_ls_model::json_text;

/// Where clients look for environments, weakest first.
const NAMES: [&str; 6] = [
    ".vscode/settings.json",
    "rest-client.env.json",
    "http-client.env.json",
    "rest-client.private.env.json",
    "http-client.private.env.json",
    "http-client.env.json.user",
];
const IN_SETTINGS: &str = "rest-client.environmentVariables";
/// What an environment may have besides variables.
const SETTINGS: [&str; 2] = ["Security", "SSLConfiguration"];

pub(super) fn is_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".json") || name.ends_with(".json.user")
}

/// Reads the `given` files, and those that a client would find for the `sources`.
pub(super) fn read(
    given: &[&SourceFile],
    sources: &[&SourceFile],
    disk: &dyn Disk,
    collection: &mut Collection,
) -> Result<(), ReadError> {
    let mut found: Vec<SourceFile> = Vec::new();
    for (source, name) in sources.iter().flat_map(|source| NAMES.map(|name| (source, name))) {
        let Some(path) = disk.find_above(name, &source.path) else { continue };
        if !given.iter().copied().chain(&found).any(|file| disk.real_path(&file.path) == path) {
            let text = disk.text(&path).map_err(|cause| ReadError { place: path.display().to_string(), cause })?;
            found.push(SourceFile { path, text, is_named: false });
        }
    }
    let mut files: Vec<&SourceFile> = given.iter().copied().chain(&found).collect();
    files.sort_by_key(|file| is_private(file));
    for file in files {
        // These files may have comments, and commas at the ends of lists.
        let plain = SourceFile {
            path: file.path.clone(),
            text: json_text::without_comments(&file.text),
            is_named: file.is_named,
        };
        if file.name() != "settings.json" {
            add_environments(&plain.json()?, file, collection)?;
        } else if file.text.contains(IN_SETTINGS) {
            add_environments(&plain.json()?[IN_SETTINGS], file, collection)?;
        }
    }
    Ok(())
}

fn is_private(file: &SourceFile) -> bool {
    file.name().contains("private") || file.name().ends_with(".user")
}

fn add_environments(all: &Value, file: &SourceFile, collection: &mut Collection) -> Result<(), ReadError> {
    let environments = all.as_object().filter(|it| it.values().all(Value::is_object));
    for (name, values) in
        environments.ok_or_else(|| file.error("should hold an object of variables for each environment"))?
    {
        let (mut variables, mut own) = (Vec::new(), values.clone());
        for (key, value) in own.as_object_mut().into_iter().flatten() {
            if SETTINGS.contains(&key.as_str()) || value.get("provider").is_some() {
                collection.notes.push(Note::remark(
                    file.place(),
                    format!("`{key}` of `{name}` is left out, since it is no plain value"),
                ));
                *value = Value::Object(Default::default());
            }
        }
        // An environment may give a shared variable its own name again.
        for (key, value) in
            flattened(&own).into_iter().filter(|(key, value)| *value != format!("{{{{$shared {key}}}}}"))
        {
            let variable = Variable::of_value(key, &value, |text| translated(text, dynamic_reference));
            variables.push(Variable { is_secret: is_private(file), ..variable });
        }
        match collection.environments.iter_mut().find(|(known, _)| known == name) {
            _ if name == "$shared" => collection.variables.extend(variables),
            Some((_, known)) => known.extend(variables),
            None => collection.environments.push((name.clone(), variables)),
        }
    }
    Ok(())
}
