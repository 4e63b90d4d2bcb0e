//! An OpenAPI document with all the files that it refers to, and the way through their references.

use crate::File;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use url::Url;
use voiden_ls_format::Span;
use voiden_ls_format::yaml::Yaml;

const MAX_FILES: usize = 2000;
/// How many references may follow each other without a value between them.
pub(crate) const MAX_CHAIN: usize = 32;

/// Why there is no file for an address. Each text continues a sentence that starts with its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Unloaded {
    /// It is at a URL, and there is no copy yet.
    NotFetched,
    Unreadable(String),
}

/// Something wrong in a description. All else in it still works.
pub struct Fault {
    pub file: Arc<File>,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Version {
    Swagger,
    Three,
    /// From 3.1 on, schemas are plain JSON Schema.
    ThreeOne,
}

/// Swagger 2.0, or OpenAPI 3.
pub struct Description {
    /// The first is the one that was linked to.
    files: Vec<(Url, Arc<File>)>,
    /// For each address that is referred to, its index in `files`.
    indexes: HashMap<Url, Result<usize, Unloaded>>,
    pub(crate) version: Version,
    faults: OnceLock<Vec<Fault>>,
}

/// A value of a description, which knows its file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) description: &'a Description,
    file: usize,
    pub(crate) value: &'a Yaml,
    /// The key that it stands under, or else itself.
    pub span: Span,
}

impl Description {
    /// Reads the file at `address` and all that it leads to. Only trouble with that first file is an error.
    pub fn load(address: &Url, read: &dyn Fn(&Url) -> Result<Arc<File>, Unloaded>) -> Result<Self, Unloaded> {
        let first = read(address)?;
        let mut description = Self::of_file(address.clone(), Arc::clone(&first));
        description.version = version_of(&first).map_err(Unloaded::Unreadable)?;
        let mut next = 0;
        while let Some((base, file)) = description.files.get(next).cloned() {
            for target in file.tree().references.iter().filter_map(|it| other_file(&base, &it.value)) {
                if !description.indexes.contains_key(&target) {
                    let index = description.add(&base, &target, read);
                    description.indexes.insert(target, index);
                }
            }
            next += 1;
        }
        Ok(description)
    }

    /// A lone JSON Schema.
    pub fn of_file(address: Url, file: Arc<File>) -> Self {
        let indexes = [(address.clone(), Ok(0))].into();
        Self { files: vec![(address, file)], indexes, version: Version::ThreeOne, faults: OnceLock::new() }
    }

    fn add(
        &mut self,
        base: &Url,
        target: &Url,
        read: &dyn Fn(&Url) -> Result<Arc<File>, Unloaded>,
    ) -> Result<usize, Unloaded> {
        if self.files.len() == MAX_FILES {
            return Err(Unloaded::Unreadable(format!("is beyond the limit of {MAX_FILES} files")));
        }
        if !is_remote(target) && (is_remote(base) || target.scheme() != "file") {
            return Err(Unloaded::Unreadable("is not a place that this description may refer to".to_owned()));
        }
        self.files.push((target.clone(), read(target)?));
        Ok(self.files.len() - 1)
    }

    pub fn address(&self) -> &Url {
        &self.files[0].0
    }

    /// The URLs that it is made of, whether or not they have been fetched.
    pub fn remote_addresses(&self) -> impl Iterator<Item = &Url> {
        self.indexes.keys().filter(|address| is_remote(address))
    }

    pub fn lacks_copies(&self) -> bool {
        self.indexes.values().any(|index| *index == Err(Unloaded::NotFetched))
    }

    pub fn root(&self) -> Node<'_> {
        self.root_of(0)
    }

    fn root_of(&self, file: usize) -> Node<'_> {
        Node { description: self, file, value: &self.files[file].1.tree().root, span: Span::default() }
    }

    /// The files that do not parse, and the references that lead nowhere.
    pub fn faults(&self) -> &[Fault] {
        self.faults.get_or_init(|| {
            let (mut faults, mut unloaded) = (Vec::new(), HashSet::new());
            for (index, (base, file)) in self.files.iter().enumerate() {
                let mut add = |span, message| faults.push(Fault { file: Arc::clone(file), span, message });
                if let Some(error) = &file.tree().error {
                    add(error.span, error.message.clone());
                }
                for reference in &file.tree().references {
                    let other = other_file(base, &reference.value);
                    let complaint = match other.as_ref().and_then(|it| self.indexes.get(it)) {
                        Some(Err(Unloaded::Unreadable(reason))) => unloaded.insert(other).then(|| reason.clone()),
                        Some(Err(Unloaded::NotFetched)) => None,
                        Some(Ok(other)) if self.files[*other].1.tree().error.is_some() => None,
                        _ => self.root_of(index).complaint_about(&reference.value),
                    };
                    if let Some(complaint) = complaint {
                        add(reference.span, format!("`{}` {complaint}", reference.value));
                    }
                }
            }
            faults
        })
    }
}

fn is_remote(address: &Url) -> bool {
    matches!(address.scheme(), "http" | "https")
}

/// The file that a reference leads to, unless it stays in its own.
fn other_file(base: &Url, reference: &str) -> Option<Url> {
    base.join(reference.split('#').next().filter(|name| !name.is_empty())?).ok()
}

fn version_of(file: &File) -> Result<Version, String> {
    let tree = file.tree();
    if let Some(error) = &tree.error {
        return Err(format!(
            "cannot be read, at line {}: {}",
            file.document.line_number(error.span.start),
            error.message
        ));
    }
    match tree.root.get("openapi").or(tree.root.get("swagger")).and_then(Yaml::as_str) {
        Some(number) if number.starts_with('2') => Ok(Version::Swagger),
        Some(number) if number.starts_with("3.0") => Ok(Version::Three),
        Some(number) if number.starts_with('3') => Ok(Version::ThreeOne),
        _ => Err("is neither OpenAPI 3 nor Swagger 2.0".to_owned()),
    }
}

impl<'a> Node<'a> {
    pub fn file(self) -> &'a Arc<File> {
        &self.description.files[self.file].1
    }

    pub(crate) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.value, other.value)
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value
            .entries()
            .iter()
            .map(move |(key, value)| (key.value.as_str(), Self { value, span: key.span, ..self }))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.value.as_list().unwrap_or_default().iter().map(move |value| Self { value, span: value.span, ..self })
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|(name, _)| *name == key).map(|(_, node)| node)
    }

    /// The items of the list under `key`.
    pub(crate) fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    /// The entries of the map under `key`.
    pub(crate) fn map(self, key: &str) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.get(key).into_iter().flat_map(Self::entries)
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.value.get(key)?.as_str()
    }

    pub(crate) fn flag(self, key: &str) -> Option<bool> {
        self.value.get(key)?.as_bool()
    }

    pub(crate) fn has_flag(self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// What a reference that is written in this node's file leads to.
    pub(crate) fn follow(self, reference: &str) -> Option<Self> {
        let file = match other_file(&self.description.files[self.file].0, reference) {
            Some(address) => *self.description.indexes.get(&address)?.as_ref().ok()?,
            None => self.file,
        };
        let mut node = self.description.root_of(file);
        let fragment = percent_decode_str(reference.split_once('#').map_or("", |it| it.1)).decode_utf8_lossy();
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return node.anchor(&fragment);
        }
        for step in fragment.split('/').skip(1) {
            let step =
                if step.contains('~') { Cow::Owned(step.replace("~1", "/").replace("~0", "~")) } else { step.into() };
            node = node.get(&step).or_else(|| node.items().nth(step.parse().ok()?))?;
        }
        Some(node).filter(|node| !node.value.is_null())
    }

    fn anchor(self, name: &str) -> Option<Self> {
        if self.text("$anchor") == Some(name) {
            return Some(self);
        }
        self.entries().map(|(_, node)| node).chain(self.items()).find_map(|node| node.anchor(name))
    }

    /// Itself, or the end of the references that it starts.
    pub(crate) fn resolved(mut self) -> Option<Self> {
        for _ in 0..MAX_CHAIN {
            match self.text("$ref") {
                Some(reference) => self = self.follow(reference)?,
                None => return Some(self),
            }
        }
        None
    }

    fn complaint_about(self, reference: &str) -> Option<String> {
        let Some(mut node) = self.follow(reference) else { return Some("leads nowhere".to_owned()) };
        for _ in 0..MAX_CHAIN {
            // A later link that is broken has a fault of its own.
            node = node.follow(node.text("$ref")?)?;
        }
        Some(format!("leads in a circle, or through more than the limit of {MAX_CHAIN} references"))
    }
}
