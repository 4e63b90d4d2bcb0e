//! Bruno's collections: folders of `.bru` or of YAML files. The first are read into the shape of the second.

mod assertions;
mod bru;
mod process_env;
mod request;
mod shape;

use super::collection::{Collection, Folder, Item, Note, Part, Request, Variable};
use super::source::{Disk, Loose, ReadError, SourceFile};
use super::templates;
use process_env::PREFIX;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::options::SCRIPT_FLOW;
use voiden_ls_model::plan::Pair;
use voiden_ls_project::dotenv;

/// The files that mark the root of a collection.
const ROOT_FILES: [&str; 2] = ["bruno.json", "opencollection.yml"];
/// The files that say what a folder hands down, without their endings.
const FOLDER_FILES: [&str; 3] = ["folder", "collection", "opencollection"];

/// A folder on disk.
#[derive(Default)]
struct Directory<'a> {
    files: Vec<&'a SourceFile>,
    folders: BTreeMap<String, Directory<'a>>,
}

pub(super) fn read(files: &[SourceFile], disk: &dyn Disk) -> Result<Vec<Collection>, ReadError> {
    let (files, renamed) = &process_env::kept_apart(files, parsed);
    let marked: Vec<&Path> =
        files.iter().filter(|it| ROOT_FILES.contains(&it.name().as_str())).filter_map(|it| it.path.parent()).collect();
    let mut roots: Vec<(&Path, Directory<'_>)> = Vec::new();
    for file in files {
        let root =
            marked.iter().filter(|root| file.path.starts_with(root)).max_by_key(|root| root.components().count());
        let Some(root) = root else {
            // Without the rest of its collection, a request would lack the auth, the headers and the scripts of that.
            if file.is_named || file.name().ends_with(".bru") {
                return Err(file.error(
                    "is only a part of a collection; import the folder that has `bruno.json` or `opencollection.yml`",
                ));
            }
            continue;
        };
        if roots.iter().all(|(known, _)| known != root) {
            roots.push((root, Directory::default()));
        }
        let Some((_, directory)) = roots.iter_mut().find(|(known, _)| known == root) else { continue };
        let steps = file.path.parent().and_then(|it| it.strip_prefix(root).ok()).into_iter().flatten();
        steps
            .fold(directory, |directory, step| {
                directory.folders.entry(step.to_string_lossy().into_owned()).or_default()
            })
            .files
            .push(file);
    }
    roots.into_iter().map(|(root, directory)| collection(root, directory, renamed, disk)).collect()
}

fn parsed(file: &SourceFile) -> Result<Value, ReadError> {
    if file.name().ends_with(".bru") {
        bru::parse(file).map(|blocks| shape::of_blocks(&blocks))
    } else {
        file.json_or_yaml()
    }
}

/// `renamed` are the names of the process's variables that have got a prefix.
fn collection(
    root: &Path,
    mut directory: Directory<'_>,
    renamed: &[String],
    disk: &dyn Disk,
) -> Result<Collection, ReadError> {
    let mut collection = Collection { dialect: Some(Dialect::Bruno), ..Collection::default() };
    let (settings, files): (Vec<_>, Vec<_>) = directory.files.iter().partition(|file| file.name() == "bruno.json");
    directory.files = files;
    for file in directory.folders.remove("environments").map(|it| it.files).unwrap_or_default() {
        add_environment(&parsed(file)?, &file.stem(), &file.place(), &mut collection);
    }
    let (own, items) = read_directory(&directory, &root.display().to_string(), &[], true)?;
    let mut name = own["info"]["name"].text();
    let mut is_sequential = own["extensions"]["bruno"]["scripts"]["flow"] == "sequential";
    for file in settings {
        let config = file.json()?;
        is_sequential = config["scripts"]["flow"] == "sequential";
        name = config["name"].text();
        if !config["clientCertificates"]["certs"].items().is_empty() {
            collection.notes.push(Note::remark(
                file.place(),
                "its client certificates are left out; name them in `.voiden/certificates.yaml`",
            ));
        }
    }
    for environment in own["config"]["environments"].items() {
        add_environment(environment, "", &name, &mut collection);
    }
    collection.variables = variables(&own["request"]["variables"], &name, &mut collection.notes);
    // Bruno reads `{{process.env.NAME}}` from this file, which people keep out of Git.
    let text = disk.text(&root.join(".env")).unwrap_or_default();
    let entries = dotenv::lines(&text).into_iter().filter_map(|(_, entry)| entry.ok());
    for entry in entries {
        let prefix = if renamed.iter().any(|name| *name == entry.name) { PREFIX } else { "" };
        let variable = Variable::new(format!("{prefix}{}", entry.name), entry.value);
        collection.globals.push(Variable { is_secret: true, ..variable });
    }
    for own in renamed {
        let message = format!("`process.env.{own}` is now `{PREFIX}{own}`, since another variable has its name");
        collection.notes.push(Note::remark(&name, message));
    }

    let mut part = Part { place: root.display().to_string(), ..Part::new(&name, "") };
    request::read_shared(&own, &own["request"], &mut part);
    part.add_option("cookie_jar", "true");
    if is_sequential {
        part.add_option(SCRIPT_FLOW, "sequential");
    }
    collection.root = Folder { part, items };
    Ok(collection)
}

fn add_environment(entry: &Value, file_stem: &str, place: &str, collection: &mut Collection) {
    let name = entry["name"].as_str().unwrap_or(file_stem).to_owned();
    collection.environments.push((name, variables(&entry["variables"], place, &mut collection.notes)));
}

fn variables(list: &Value, place: &str, notes: &mut Vec<Note>) -> Vec<Variable> {
    let mut variables = Vec::new();
    for entry in list.items() {
        let (name, value) = (entry["name"].text(), request::typed_value(entry));
        if entry.is_off() {
            notes.push(Note::remark(place, format!("the disabled variable `{name}` is left out")));
        } else if entry["secret"] == true && value.is_null() {
            // Bruno keeps a secret's value outside of the collection.
            variables.push(Variable { is_secret: true, ..Variable::new(name, ()) });
        } else if !process_env::only_passes_on(&name, &value) {
            variables.push(Variable {
                is_secret: entry["secret"] == true,
                ..Variable::of_value(name, &value, templates::plain)
            });
        }
    }
    variables
}

/// What a folder's own file says, and its items. As in Bruno's runner, folders come before requests.
fn read_directory(
    directory: &Directory<'_>,
    place: &str,
    outer_headers: &[Pair],
    is_root: bool,
) -> Result<(Value, Vec<Item>), ReadError> {
    let (own, others): (Vec<&SourceFile>, Vec<_>) =
        directory.files.iter().partition(|file| FOLDER_FILES.contains(&file.stem().as_str()));
    let own_file = own.iter().find(|file| (file.stem() == "folder") != is_root);
    let entry = own_file.map(|file| parsed(file)).transpose()?.unwrap_or_default();
    let headers = request::headers(&entry["request"], outer_headers);
    let mut folders = Vec::new();
    for (name, inner) in &directory.folders {
        let place = format!("{place}/{name}");
        let (entry, inner_items) = read_directory(inner, &place, &headers, false)?;
        if !inner_items.is_empty() {
            let title = entry["info"]["name"].as_str().unwrap_or(name);
            folders.push((position(&entry), folder(&entry, title, place, inner_items)));
        }
    }
    // A folder's `seq` is its place among all folders, and those without one fill the rest by name.
    folders.sort_by_key(|(position, _)| *position);
    let numbered = folders.partition_point(|(position, _)| *position != usize::MAX);
    let mut items: Vec<Item> = folders.split_off(numbered).into_iter().map(|(_, item)| item).collect();
    let mut first_free = 0;
    for (position, item) in folders {
        let index = position.saturating_sub(1).max(first_free).min(items.len());
        items.insert(index, item);
        first_free = index + 1;
    }
    let mut requests = Vec::new();
    for file in others {
        // A collection's folder may hold other YAML files too.
        if file.name().ends_with(".bru") || file.text.lines().any(|line| line.starts_with("info:")) {
            let entry = parsed(file)?;
            match request_item(&entry, file, file.place(), &headers) {
                Some(item) => requests.push((position(&entry), item)),
                None if file.name().ends_with(".bru") => {
                    return Err(file.error("has no request, such as a `get` block"));
                }
                None => {}
            }
        }
    }
    requests.sort_by_key(|(position, _)| *position);
    items.extend(requests.into_iter().map(|(_, item)| item));
    if let Some(file) = own_file {
        items.extend(bundled(&entry, file, &file.place(), &headers));
    }
    Ok((entry, items))
}

fn position(entry: &Value) -> usize {
    entry["info"]["seq"].text().parse().unwrap_or(usize::MAX)
}

/// The items of a collection that is all in one file.
fn bundled(holder: &Value, file: &SourceFile, place: &str, headers: &[Pair]) -> Vec<Item> {
    let mut items = Vec::new();
    for entry in holder["items"].items() {
        let name = entry["info"]["name"].text();
        let place = format!("{place} › {name}");
        if entry["info"]["type"] == "folder" {
            let inner = bundled(entry, file, &place, &request::headers(&entry["request"], headers));
            items.push(folder(entry, &name, place, inner));
        } else {
            items.extend(request_item(entry, file, place, headers));
        }
    }
    items
}

fn folder(entry: &Value, name: &str, place: String, items: Vec<Item>) -> Item {
    let mut part = Part { place, ..Part::new(name, "") };
    request::set_variables(&entry["request"], &mut part);
    request::read_shared(entry, &entry["request"], &mut part);
    Item::Folder(Box::new(Folder { part, items }))
}

/// Gives nothing for a YAML file of another kind, such as an OpenAPI description.
fn request_item(entry: &Value, file: &SourceFile, place: String, headers: &[Pair]) -> Option<Item> {
    let kind = ["http", "graphql", "websocket", "grpc"].into_iter().find(|kind| entry[kind].is_object())?;
    let mut part =
        Part { place, ..Part::new(&entry["info"]["name"].as_str().map_or_else(|| file.stem(), str::to_owned), "") };
    request::read(entry, kind, headers, &mut part);
    Some(Item::Request(Box::new(Request { part, source: file.path.clone(), ..Request::default() })))
}
