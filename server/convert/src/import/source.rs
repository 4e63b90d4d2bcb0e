//! The files that are imported, and the values in them.

use serde_json::Value;
use std::fmt;
use std::path::{Path, PathBuf};
use voiden_ls_format::yaml;
use voiden_ls_model::json_text;

/// What an importer may ask about the files around its sources.
pub trait Disk {
    /// An error continues a sentence that starts with the file's name.
    fn text(&self, path: &Path) -> Result<String, String>;

    /// The text of a file that `source` has a say in, unless that is missing or not the import's to read.
    fn text_beside(&self, written: &str, source: &Path) -> Option<String> {
        self.text(&self.find(written, source).filter(|found| found.may_copy)?.path).ok()
    }

    /// The file that `source` means by this path.
    fn find(&self, written: &str, source: &Path) -> Option<Upload>;

    /// The real path of the nearest file of this name, beside `source` or in a folder above it that belongs with it.
    fn find_above(&self, name: &str, source: &Path) -> Option<PathBuf>;

    fn real_path(&self, path: &Path) -> PathBuf;
}

/// A file that a source names.
pub struct Upload {
    /// Its real path.
    pub path: PathBuf,
    /// Whether it belongs with the source. Any other file may be private, and is not put into a folder that is shared.
    pub may_copy: bool,
}

/// A file to import.
#[derive(Clone)]
pub struct SourceFile {
    /// The path as the user would write it.
    pub path: PathBuf,
    /// Its text, without a byte-order mark.
    pub text: String,
    /// Whether it was asked for itself. One that a search has found may be of any other kind, and is then passed over.
    pub is_named: bool,
}

/// Why a source cannot be read.
#[derive(Debug)]
pub struct ReadError {
    pub place: String,
    /// It continues a sentence that starts with the place.
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.place, self.cause)
    }
}

impl std::error::Error for ReadError {}

impl SourceFile {
    pub(super) fn place(&self) -> String {
        self.path.display().to_string()
    }

    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError { place: self.place(), cause: cause.into() }
    }

    pub(super) fn error_at(&self, line: usize, cause: impl Into<String>) -> ReadError {
        ReadError { place: format!("{}:{line}", self.place()), cause: cause.into() }
    }

    /// Refuses a file of another kind, if it was asked for.
    pub(super) fn pass_over(&self, cause: &str) -> Result<(), ReadError> {
        if self.is_named { Err(self.error(cause)) } else { Ok(()) }
    }

    pub(super) fn json(&self) -> Result<Value, ReadError> {
        serde_json::from_str(&json_text::without_lone_surrogates(&self.text))
            .map_err(|error| self.error_at(error.line(), format!("is not valid JSON: {error}")))
    }

    pub(super) fn json_or_yaml(&self) -> Result<Value, ReadError> {
        if self.text.trim_start().starts_with('{') {
            return self.json();
        }
        let line_of = |offset: usize| self.text[..offset].matches('\n').count() + 1;
        let tree = yaml::parse(&self.text);
        Ok(tree
            .map_err(|it| self.error_at(line_of(it.span.start), format!("is not valid YAML: {}", it.message)))?
            .to_json())
    }
}

/// Reads the loosely typed values of an export, where a missing member is the same as an empty one.
pub(super) trait Loose {
    /// Text as it is, nothing for null, and anything else as JSON.
    fn text(&self) -> String;
    /// The items of a list. A lone object is a list of one.
    fn items(&self) -> &[Value];
    /// The first of some JSON Pointers that leads to a value.
    fn first_of(&self, pointers: &[&str]) -> &Value;
    /// Whether a row is switched off, in either of the usual ways.
    fn is_off(&self) -> bool;
}

impl Loose for Value {
    fn text(&self) -> String {
        if self.is_null() { String::new() } else { json_text::plain(self) }
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) => items,
            Self::Object(_) => std::slice::from_ref(self),
            _ => &[],
        }
    }

    fn first_of(&self, pointers: &[&str]) -> &Value {
        pointers
            .iter()
            .filter_map(|pointer| self.pointer(pointer))
            .find(|value| !value.is_null())
            .unwrap_or(&Self::Null)
    }

    fn is_off(&self) -> bool {
        self["disabled"] == true || self["enabled"] == false
    }
}

/// The values inside nested objects, each under its dotted path.
pub(super) fn flattened(object: &Value) -> Vec<(String, Value)> {
    let mut leaves = Vec::new();
    for (name, value) in object.as_object().into_iter().flatten() {
        if value.is_object() {
            leaves.extend(flattened(value).into_iter().map(|(inner, leaf)| (format!("{name}.{inner}"), leaf)));
        } else {
            leaves.push((name.clone(), value.clone()));
        }
    }
    leaves
}
