//! Names files as the editor would. The workspace knows real paths, while the editor's may lead through symbolic links,
//! and it takes another path to the same file for another document.

use crate::connection::Connection;
use crate::{file_uri, short_forms, uri};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use tower_lsp_server::ls_types::{Location, Uri};
use voiden_ls_format::Document;
use voiden_ls_ide::Target;
use voiden_ls_store::real_path;

pub(crate) struct Locator<'a> {
    connection: &'a Connection,
    /// The open documents, by real path.
    documents: HashMap<PathBuf, Uri>,
    /// The editor's spelling of folders, by real path.
    folders: HashMap<PathBuf, String>,
    /// What the editor has been seen to leave unescaped.
    raw_bytes: HashSet<u8>,
}

impl<'a> Locator<'a> {
    /// Where the editor knows a folder by two paths, that of the document which the request is about counts first.
    pub(crate) fn new(connection: &'a Connection, document: Option<&Uri>) -> Self {
        let workspace_folders = connection.folders.lock().clone();
        let mut buffers = connection.buffers.lock().clone();
        buffers.retain(|uri, _| connection.short_forms.get(uri).is_none());
        let source_uri = document.and_then(short_forms::source_uri);
        let document = source_uri.as_ref().or(document);
        let mut locator =
            Self { documents: HashMap::new(), folders: HashMap::new(), raw_bytes: HashSet::new(), connection };
        for (uri, buffer) in &buffers {
            if Some(uri) == document || !locator.documents.contains_key(buffer.path()) {
                locator.documents.insert(buffer.path().to_owned(), uri.clone());
            }
        }
        for uri in buffers.keys().chain(&workspace_folders) {
            locator.learn_raw_bytes(&uri::spelling(uri));
        }

        for uri in document.into_iter().chain(&workspace_folders) {
            locator.learn_folders(&uri::spelling(uri));
        }
        if document.is_none() || locator.folders.is_empty() {
            for uri in buffers.keys() {
                locator.learn_folders(&uri::spelling(uri));
            }
        }
        locator
    }

    fn learn_raw_bytes(&mut self, spelling: &str) {
        // The colons of the scheme and of a drive say nothing about names.
        let names = spelling.rsplit(':').next().unwrap_or_default();
        self.raw_bytes.extend(names.bytes().filter(|byte| *byte != b'\\'));
        if !names.is_ascii() {
            self.raw_bytes.extend(0x80..=0xff);
        }
    }

    /// Takes in what the URI names, and every folder above it.
    fn learn_folders(&mut self, spelling: &str) {
        let mut spelling = spelling.trim_end_matches('/');
        while let Some(path) = file_uri::to_path(spelling) {
            self.folders.entry(real_path(&path)).or_insert_with(|| spelling.to_owned());
            let Some((parent, _)) = spelling.rsplit_once('/') else { break };
            spelling = parent;
        }
    }

    pub(crate) fn uri(&self, path: &Path) -> Uri {
        if let Some(open) = self.documents.get(path) {
            return open.clone();
        }
        let is_raw = |byte| self.raw_bytes.contains(&byte);
        for folder in path.ancestors() {
            if let (Some(spelling), Ok(relative)) = (self.folders.get(folder), path.strip_prefix(folder)) {
                return uri::from_spelling(&file_uri::join(spelling, relative, is_raw));
            }
        }
        uri::from_spelling(&file_uri::from_path(path, is_raw))
    }

    /// The URI under which the editor has this very document, which may be that of a short form.
    pub(crate) fn uri_of(&self, path: &Path, document: &Document) -> Uri {
        self.connection.short_forms.showing(document).map_or_else(|| self.uri(path), |(uri, _)| uri)
    }

    pub(crate) fn location(&self, Target { path, document, span }: &Target) -> Location {
        Location::new(self.uri_of(path, document), self.connection.converter(document).range(*span))
    }
}
