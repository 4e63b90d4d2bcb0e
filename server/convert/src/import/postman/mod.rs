//! Postman's collections, environments and globals.

mod request;
mod version_one;

use super::collection::{Collection, Folder, Note, Part, Request, Variable, description_of};
use super::source::{Loose, ReadError, SourceFile};
use super::{auth, templates};
use serde_json::{Map, Value};
use voiden_ls_format::template;
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::options::SCRIPT_LOCATION;

/// What Postman does by default, and we do not.
const OPTIONS: [(&str, &str); 3] = [("cookie_jar", "true"), ("redirect_method", "get"), ("redirect_referer", "true")];

/// Each collection gets all the environments and globals.
pub(super) fn read(files: Vec<SourceFile>) -> Result<Vec<Collection>, ReadError> {
    let (mut collections, mut shared) = (Vec::new(), Collection::default());
    for file in files {
        let mut export = match file.json() {
            Err(_) if !file.is_named && !file.text.contains("postman") && !file.name().contains("postman") => continue,
            parsed => parsed?,
        };
        // Postman's API wraps what it gives.
        if let Some(wrapper) = ["collection", "environment"].into_iter().find(|name| export[name].is_object()) {
            export = export[wrapper].take();
        }
        let is_list_of_variables = export.as_array().is_some_and(|items| {
            !items.is_empty() && items.iter().all(|it| it["key"].is_string() && it.get("value").is_some())
        });
        if export["item"].is_array() {
            collections.push(collection(&export, &file)?);
        } else if export["requests"].is_array() {
            collections.push(collection(&version_one::upgraded(&export), &file)?);
        } else if export["values"].is_array()
            || (is_list_of_variables && (file.is_named || file.name().contains("globals")))
        {
            add_variables(&export, &file, &mut shared);
        } else if export["info"].is_object() && export["info"]["schema"].text().contains("postman") {
            return Err(file.error("is a collection whose `item` is not a list"));
        } else {
            file.pass_over("is no Postman collection, environment or globals; export it again from Postman")?;
        }
    }
    if collections.is_empty() {
        let has_variables = !shared.environments.is_empty() || !shared.globals.is_empty();
        return Ok(Vec::from_iter(has_variables.then_some(shared)));
    }
    collections[0].notes.append(&mut shared.notes);
    for collection in &mut collections {
        (collection.globals, collection.environments) = (shared.globals.clone(), shared.environments.clone());
    }
    Ok(collections)
}

fn add_variables(export: &Value, file: &SourceFile, shared: &mut Collection) {
    let variables =
        variables(if export.is_array() { export } else { &export["values"] }, &file.place(), &mut shared.notes);
    let scope = export["_postman_variable_scope"].text();
    if export.is_array() || scope == "globals" || (scope.is_empty() && file.name().contains("globals")) {
        shared.globals.extend(variables);
    } else {
        let name =
            export["name"].as_str().map_or_else(|| file.stem().replace(".postman_environment", ""), str::to_owned);
        shared.environments.push((name, variables));
    }
}

fn variables(list: &Value, place: &str, notes: &mut Vec<Note>) -> Vec<Variable> {
    let mut variables = Vec::new();
    for entry in list.items() {
        let name = entry.first_of(&["/key", "/id"]).text();
        if entry.is_off() {
            notes.push(Note::remark(place, format!("the disabled variable `{name}` is left out")));
            continue;
        }
        let typed = match entry["type"].as_str() {
            Some("number" | "boolean") => serde_json::from_str(&entry["value"].text()).ok(),
            _ => None,
        };
        let variable = Variable::of_value(name, typed.as_ref().unwrap_or(&entry["value"]), templates::plain);
        variables.push(Variable { is_secret: entry["type"] == "secret", ..variable });
    }
    variables
}

fn collection(export: &Value, file: &SourceFile) -> Result<Collection, ReadError> {
    let mut collection = Collection { dialect: Some(Dialect::Postman), ..Collection::default() };
    let name = export["info"]["name"].as_str().map_or_else(|| file.stem(), str::to_owned);
    let description = description_of(export.first_of(&["/info/description", "/description"]));
    let mut part = Part { place: file.place(), description, ..Part::new(&name, "") };
    for (name, value) in OPTIONS {
        part.add_option(name, value);
    }
    let mut reader = CollectionReader {
        file,
        examples: 0,
        location: Vec::new(),
        needs_location: file.text.contains("execution.location"),
    };
    collection.root = reader.folder(export, part, &Map::new())?;
    collection.variables = variables(&export["variable"], &file.place(), &mut collection.notes);
    if reader.examples > 0 {
        let message = format!(
            "its saved example responses, {} in all, are left out; `run --record` keeps real ones",
            reader.examples
        );
        collection.notes.push(Note::remark(file.place(), message));
    }
    Ok(collection)
}

struct CollectionReader<'a> {
    file: &'a SourceFile,
    /// How many saved responses there are.
    examples: usize,
    /// The names of the collection and the folders that are being read.
    location: Vec<String>,
    needs_location: bool,
}

impl CollectionReader<'_> {
    /// `settings` is the `protocolProfileBehavior` of the folders above it.
    fn folder(&mut self, entry: &Value, mut part: Part, settings: &Map<String, Value>) -> Result<Folder, ReadError> {
        self.location.push(part.name.clone());
        add_scripts(entry, &mut part);
        set_auth(&entry["auth"], &mut part);
        let (mut folder, settings) = (Folder { part, items: Vec::new() }, with_own_settings(entry, settings));
        for (index, item) in entry["item"].items().iter().enumerate() {
            let mut part = Part::new(&item["name"].text(), &folder.part.place);
            part.description = description_of(item.first_of(&["/request/description", "/description"]));
            if !item["variable"].items().is_empty() {
                part.remarks.push("its own variables are left out, as Postman never reads them".to_owned());
            }
            if item["item"].is_array() {
                folder.add_folder(self.folder(item, part, &settings)?);
            } else if item["request"].is_object() || item["request"].is_string() {
                self.examples += item["response"].items().len();
                request::read(&item["request"], &with_own_settings(item, &settings), &mut part);
                add_scripts(item, &mut part);
                set_auth(&item["request"]["auth"], &mut part);
                if self.needs_location {
                    part.add_option(SCRIPT_LOCATION, template::escaped(&Value::from(&self.location[..]).to_string()));
                }
                let id = item.first_of(&["/id", "/_postman_id"]).as_str().map(str::to_owned);
                folder.add_request(Request { part, id, source: self.file.path.clone(), description_file: None });
            } else {
                let cause = format!("has an item, number {}, with neither a `request` nor a list of `item`", index + 1);
                return Err(ReadError { place: folder.part.place, cause });
            }
        }
        self.location.pop();
        Ok(folder)
    }
}

fn with_own_settings(entry: &Value, inherited: &Map<String, Value>) -> Map<String, Value> {
    let mut settings = inherited.clone();
    settings.extend(entry["protocolProfileBehavior"].as_object().cloned().unwrap_or_default());
    settings
}

fn add_scripts(entry: &Value, part: &mut Part) {
    for event in entry["event"].items() {
        let lines = event.first_of(&["/script/exec", "/script"]);
        let source = match lines {
            Value::Array(lines) => Vec::from_iter(lines.iter().map(Loose::text)).join("\n"),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        match event["listen"].text().as_str() {
            _ if !event["script"]["src"].is_null() => part.gaps.push("a script that is loaded from a URL".to_owned()),
            _ if source.trim().is_empty() => {}
            _ if event.is_off() => part.remarks.push("a disabled script is left out".to_owned()),
            "prerequest" => part.add_script(true, &source),
            "test" => part.add_script(false, &source),
            other => part.gaps.push(format!("the script for the event `{other}`")),
        }
    }
}

/// Version 2.0 has the values in an object, and 2.1 in a list.
fn set_auth(entry: &Value, part: &mut Part) {
    let kind = entry["type"].text();
    let values = match &entry[&kind] {
        Value::Array(rows) => rows.iter().map(|row| (row["key"].text(), row["value"].clone())).collect(),
        other => other.clone(),
    };
    auth::set(part, &kind, &values, &mut templates::plain);
}
