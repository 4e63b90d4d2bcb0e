//! A request for each operation of an OpenAPI description, in a file for each resource.

use super::collection::{Collection, Folder, Item, Note, Part, Request, Variable};
use super::layout::slug;
use super::source::{Disk, ReadError, SourceFile};
use super::templates::{identifier, reference};
use std::sync::Arc;
use url::Url;
use voiden_ls_contract::example::{self, Example};
use voiden_ls_contract::{Description, File, Operation, Unloaded};
use voiden_ls_format::Document;
use voiden_ls_project::has_secret_name;

const BASE_URL: &str = "BASE_URL";

pub(super) fn read(files: Vec<SourceFile>, disk: &dyn Disk) -> Result<Vec<Collection>, ReadError> {
    let mut collections = Vec::new();
    for file in files.into_iter().filter(|file| file.is_named || names_version(&file.text)) {
        let path = disk.real_path(&file.path);
        let address = Url::from_file_path(&path).map_err(|()| file.error("is in a place that cannot be linked to"))?;
        let read = |address: &Url| {
            let other = address.to_file_path().map_err(|()| Unloaded::NotFetched)?;
            let text =
                if other == path { file.text.clone() } else { disk.text(&other).map_err(Unloaded::Unreadable)? };
            Ok(File::new(other, Arc::new(Document::plain(text))))
        };
        let description = Description::load(&address, &read).map_err(|unloaded| match unloaded {
            Unloaded::Unreadable(cause) => file.error(cause),
            Unloaded::NotFetched => file.error("is not a file"),
        })?;
        let mut collection = collection(&description, &file);
        if collection.has_no_request() {
            return Err(file.error("describes no operation under `paths`"));
        }
        for request in collection.root.requests_mut() {
            request.description_file = Some(path.clone());
        }
        collections.push(collection);
    }
    Ok(collections)
}

/// Whether a file is the first of a description, and not one that it refers to.
fn names_version(text: &str) -> bool {
    ["openapi", "swagger"].iter().any(|key| {
        let is_key = |(at, _): (usize, &str)| {
            text[at + key.len()..]
                .trim_start_matches(['"', '\'', ' '])
                .strip_prefix(':')
                .is_some_and(|rest| rest.trim_start_matches([' ', '"', '\'']).starts_with(['2', '3']))
        };
        text.match_indices(key).any(is_key) && text.contains("paths")
    })
}

fn collection(description: &Description, file: &SourceFile) -> Collection {
    let mut collection = Collection::default();
    collection.root.part.name = example::title(description).map_or_else(|| file.stem(), str::to_owned);
    let servers = example::servers(description.root());
    let base = match servers.first().map_or("", String::as_str) {
        absolute if absolute.contains("://") => {
            collection.variables.push(Variable::new(BASE_URL, absolute));
            reference(BASE_URL)
        }
        path => {
            collection.variables.push(Variable::new(BASE_URL, ()));
            reference(BASE_URL) + path
        }
    };
    if servers.len() > 1 {
        let message = format!(
            "`{BASE_URL}` is its first server; add an environment for each other one: {}",
            servers[1..].join(", ")
        );
        collection.notes.push(Note::remark(file.place(), message));
    }
    for fault in description.faults() {
        let place = format!("{}:{}", fault.file.path.display(), fault.file.document.line_number(fault.span.start));
        collection.notes.push(Note::remark(place, &fault.message));
    }
    if description.lacks_copies() {
        collection.notes.push(Note::remark(
            file.place(),
            "what it refers to by URL is not fetched, so its requests may lack parts",
        ));
    }
    if description.root().text("openapi").is_some() && example::has_webhooks(description) {
        collection.notes.push(Note::remark(file.place(), "its webhooks are left out, since the API sends those"));
    }
    for operation in description.operations() {
        let base = match example::own_server(operation).filter(|own| servers.first() != Some(own)) {
            Some(server) => server_variable(&server, file, &mut collection),
            None => base.clone(),
        };
        let Example { plan, secrets, gaps } = Example::of(operation, &base);
        for name in secrets {
            if collection.variables.iter().all(|known| known.name != name) {
                collection.variables.push(Variable { is_secret: has_secret_name(&name), ..Variable::new(name, ()) });
            }
        }
        let name = Some(operation.summary())
            .filter(|it| !it.is_empty() && it.len() <= 80)
            .map_or_else(|| operation.name(), |it| it.trim_end_matches('.').to_owned());
        let description = operation
            .node
            .text("description")
            .filter(|it| it.trim().trim_end_matches('.') != name)
            .unwrap_or_default()
            .to_owned();
        let part = Part {
            name,
            description,
            place: format!("{} › {}", file.place(), operation.name()),
            plan,
            gaps,
            ..Part::default()
        };
        add_to_resource(
            &mut collection.root,
            resource_of(operation),
            Request { part, id: Some(operation.name()), ..Request::default() },
        );
    }
    collection
}

/// The reference for a server that only some operations have.
fn server_variable(server: &str, file: &SourceFile, collection: &mut Collection) -> String {
    let address = server.split_once("://").map_or(server, |(_, address)| address);
    let name = format!("{BASE_URL}_{}", identifier(address).to_uppercase());
    if collection.variables.iter().all(|known| known.name != name) {
        collection.variables.push(Variable::new(&name, server));
        collection.notes.push(Note::remark(file.place(), format!("some operations go to another server, `{name}`")));
    }
    reference(&name)
}

/// Its first tag, or else the first step of its path that is neither a parameter nor a version.
fn resource_of(operation: Operation<'_>) -> &str {
    let is_version = |step: &str| {
        step == "api" || step.strip_prefix('v').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let step = operation.path.split('/').find(|step| !step.is_empty() && !step.starts_with('{') && !is_version(step));
    operation.tags().next().or(step).unwrap_or("root")
}

fn add_to_resource(root: &mut Folder, resource: &str, request: Request) {
    let wanted = slug(resource);
    for item in root.items.iter_mut().rev() {
        if let Item::Folder(folder) = item
            && (folder.part.name == resource || slug(&folder.part.name) == wanted)
        {
            return folder.add_request(request);
        }
    }
    let mut folder = Folder { part: Part::new(resource, ""), items: Vec::new() };
    folder.add_request(request);
    root.add_folder(folder);
}
