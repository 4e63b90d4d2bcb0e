//! The JSON Schema of a `matches-schema` row. Its references lead to files of the project, and never to the network.

use crate::Mask;
use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{Retrieve, Uri, Validator};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use url::Url;
use voiden_ls_format::yaml;
use voiden_ls_project::{Files, Sources};

/// How many violations a failure lists.
const MAX_LISTED: usize = 10;
const MAX_FILES: usize = 200;

/// A schema that is ready to check values.
pub(crate) struct Schema(Validator);

/// The files that have been read for a schema. The library asks for them from a place where `Files` cannot be borrowed,
/// so it notes what is missing, and is asked again once that has been read.
#[derive(Default)]
struct Library {
    documents: HashMap<String, Value>,
    missing: Option<String>,
}

struct Retriever(Arc<Mutex<Library>>);

impl Retrieve for Retriever {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        let mut library = self.0.lock();
        let document = library.documents.get(uri.as_str()).cloned();
        if document.is_none() {
            library.missing = Some(uri.to_string());
        }
        Ok(document.ok_or("it has not been read")?)
    }
}

/// What can be said against the cell without reading a file.
pub(super) fn check_syntax(written: &str) -> Result<(), String> {
    if written.is_empty() {
        return Err("`matches-schema` needs a JSON Schema, or the path of a file with one".to_owned());
    }
    inline(written).transpose().map(drop)
}

/// What an inline schema has that checks nothing.
pub(super) fn idle_part(written: &str) -> Option<String> {
    super::keywords::idle_part(&inline(written)?.ok()?)
}

fn inline(written: &str) -> Option<Result<Value, String>> {
    written
        .starts_with('{')
        .then(|| serde_json::from_str(written).map_err(|error| format!("the schema is not JSON: {error}")))
}

impl Schema {
    /// `written` is JSON, or a path with an optional `#/pointer`.
    pub(crate) fn load(written: &str, sources: &Sources, files: &dyn Files) -> Result<Self, String> {
        check_syntax(written)?;
        let root = inline(written).unwrap_or_else(|| {
            let (name, pointer) = written.split_once('#').unwrap_or((written, ""));
            let path = sources
                .project
                .locate_upload(name, sources.path(), files)
                .map_err(|error| format!("`{name}` {error}"))?;
            let mut url = url_of(&path)?;
            url.set_fragment(Some(pointer));
            Ok(json!({ "$ref": url.as_str() }))
        })?;
        // A reference in the cell itself starts at the project root, as other paths do.
        let base = url_of(&sources.project.root.join("inline.void"))?;
        let library = Arc::new(Mutex::new(Library::default()));
        for _ in 0..=MAX_FILES {
            let options = jsonschema::options().with_base_uri(base.as_str()).should_validate_formats(true);
            let built = options.with_retriever(Retriever(Arc::clone(&library))).build(&root);
            let missing = library.lock().missing.take();
            match (built, missing) {
                (Ok(validator), _) => return Ok(Self(validator)),
                (Err(_), Some(uri)) => {
                    let document = read(&uri, sources, files)?;
                    library.lock().documents.insert(uri, document);
                }
                (Err(error), None) => return Err(format!("the schema is not valid: {error}")),
            }
        }
        Err(format!("the schema refers to more than the limit of {MAX_FILES} files"))
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        self.0.is_valid(value)
    }

    /// A line for each thing that is wrong with `value`, which is at `path`.
    pub(crate) fn violations(&self, value: &Value, path: &str, mask: &Mask<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        for error in self.0.iter_errors(value) {
            if lines.len() == MAX_LISTED {
                lines.push("and more".to_owned());
                break;
            }
            let place = place_of(path, error.instance_path().as_str());
            lines.push(format!("{place}: {}", error.masked_with(shown(error.instance(), &place, mask))));
        }
        lines
    }
}

/// What is wrong with `value`, for a script's `jsonSchema`. As there, a schema that names no draft is of draft 7.
pub fn errors_for_script(
    mut schema: Value,
    value: &Value,
    sources: &Sources,
    files: &dyn Files,
) -> Result<Vec<String>, String> {
    let members = schema.as_object_mut().ok_or("the schema is not an object")?;
    members.entry("$schema").or_insert_with(|| "http://json-schema.org/draft-07/schema#".into());
    let Schema(validator) = Schema::load(&schema.to_string(), sources, files)?;
    let mut lines = Vec::new();
    for error in validator.iter_errors(value).take(MAX_LISTED) {
        let place = place_of("data", error.instance_path().as_str());
        lines.push(match error.kind() {
            ValidationErrorKind::Type { kind: TypeKind::Single(expected) } => format!("{place} should be {expected}"),
            _ => format!("{place}: {}", error.masked()),
        });
    }
    Ok(lines)
}

/// The path that goes on from `root` as a JSON Pointer does.
fn place_of(root: &str, pointer: &str) -> String {
    let mut place = root.to_owned();
    for step in pointer.split('/').skip(1) {
        let step = step.replace("~1", "/").replace("~0", "~");
        place += &if step.parse::<usize>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
    }
    place
}

/// A value in a few words, without a secret or a piece of one.
fn shown(value: &Value, place: &str, mask: &Mask<'_>) -> String {
    const MAX_BYTES: usize = 60;
    match value {
        Value::Array(_) => "the list".to_owned(),
        Value::Object(_) => "the object".to_owned(),
        _ => match mask.value(value).to_string() {
            text if text.len() <= MAX_BYTES && !voiden_ls_project::has_secret_name(place) => text,
            _ => "the value".to_owned(),
        },
    }
}

fn url_of(path: &Path) -> Result<Url, String> {
    Url::from_file_path(path).map_err(|()| format!("`{}` cannot be referred to from a schema", path.display()))
}

fn read(uri: &str, sources: &Sources, files: &dyn Files) -> Result<Value, String> {
    let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    let path = path.ok_or_else(|| {
        format!("the schema refers to `{uri}`, which is not fetched; save it in the project, and refer to that file")
    })?;
    let name = sources.project.name_of(&path);
    let text = files.text(&path).map_err(|error| format!("`{name}` {error}"))?;
    let text = text.trim_start_matches('\u{feff}');
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml")) {
        return yaml::parse(text)
            .map(|tree| tree.to_json())
            .map_err(|error| format!("`{name}` is not YAML: {}", error.message));
    }
    serde_json::from_str(text).map_err(|error| format!("`{name}` is not JSON: {error}"))
}
