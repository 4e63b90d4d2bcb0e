//! The short forms that an editor has open, and how their URIs are spelt.

use crate::connection::Connection;
use crate::{commands, file_uri, uri};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType, TextDocumentItem, Uri};
use voiden_ls_convert::short::{SUFFIX, ShortForm};
use voiden_ls_format::Document;
use voiden_ls_ide::Action;
use voiden_ls_store::{Buffer, ShortBuffer, ShortFile, ShortOpening, Standing, is_void_file, jobs, real_path};

/// Takes the place of `file` in the URI of a short form, for an editor whose plugin serves those.
const SCHEME: &str = "voiden-short";

#[derive(Default)]
pub(crate) struct ShortForms {
    open: Mutex<HashMap<Uri, Arc<ShortBuffer>>>,
    /// The versions that requests are still working on.
    in_use: Mutex<Vec<(Uri, Weak<ShortForm>)>>,
    /// By source: the form whose text the editor has just read, and is about to open.
    offered: Mutex<HashMap<PathBuf, ShortForm>>,
    /// By source: the files that were made for this editor.
    pub(crate) files: Mutex<HashMap<PathBuf, ShortFile>>,
    /// The setting `shortByDefault`, for an editor without a plugin.
    pub(crate) is_default: AtomicBool,
    /// The files that the editor has shown in either form. It is not sent to their short form again.
    pub(crate) visited: Mutex<HashSet<PathBuf>>,
    /// The short forms that could not take in a change on disk.
    conflicts: Mutex<HashSet<Uri>>,
}

/// Tells a plugin that a short form now has just what the disk has, so that it need not count as modified.
enum IsSaved {}

impl Notification for IsSaved {
    type Params = Value;
    const METHOD: &str = "voiden/shortFormIsSaved";
}

/// The URI of the short form of the file at `source`.
pub(crate) fn uri_for(source: &Uri) -> Uri {
    let spelling = uri::spelling(source);
    uri::from_spelling(&format!("{SCHEME}:{}{SUFFIX}", spelling.split_once(':').map_or("", |(_, rest)| rest)))
}

/// The URI of the `.void` file, if this is one of the short forms that a plugin serves.
pub(crate) fn source_uri(uri: &Uri) -> Option<Uri> {
    let spelling = uri::spelling(uri);
    let rest = spelling.strip_prefix(SCHEME)?.strip_prefix(':')?.strip_suffix(SUFFIX)?;
    Some(uri::from_spelling(&format!("file:{}{rest}", if rest.starts_with("//") { "" } else { "//" })))
}

/// The real path of the `.void` file that `uri` is a short form of, and the file that holds that form, if there is one.
pub(crate) fn source_of(uri: &Uri) -> Option<(PathBuf, Option<ShortFile>)> {
    if let Some(source) = source_uri(uri) {
        let path = file_uri::to_path(&uri::spelling(&source)).filter(|path| is_void_file(path))?;
        return Some((real_path(&path), None));
    }
    let file = ShortFile::at(&uri::file_path(uri)?)?;
    Some((file.source().to_owned(), Some(file)))
}

impl ShortForms {
    pub(crate) fn get(&self, uri: &Uri) -> Option<Arc<ShortBuffer>> {
        self.open.lock().get(uri).cloned()
    }

    /// The present version. For as long as it is held, places in its source are converted to places in it.
    pub(crate) fn take(&self, uri: &Uri) -> Option<(i32, Arc<ShortForm>)> {
        let (version, form) = self.get(uri)?.current();
        let mut in_use = self.in_use.lock();
        in_use.retain(|(_, other)| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(&form));
        in_use.push((uri.clone(), Arc::downgrade(&form)));
        Some((version, form))
    }

    /// The short form whose source is this very document.
    pub(crate) fn showing(&self, document: &Document) -> Option<(Uri, Arc<ShortForm>)> {
        let is_it = |(_, form): &(Uri, Arc<ShortForm>)| std::ptr::eq(&**form.source(), document);
        let in_use =
            self.in_use.lock().iter().filter_map(|(uri, form)| Some((uri.clone(), form.upgrade()?))).find(is_it);
        in_use.or_else(|| self.open.lock().iter().map(|(uri, short)| (uri.clone(), short.current().1)).find(is_it))
    }

    /// The open short form of a file.
    pub(crate) fn uri_of(&self, source: &Path) -> Option<Uri> {
        self.open.lock().iter().find(|(_, short)| short.buffer.path() == source).map(|(uri, _)| uri.clone())
    }

    /// Notes the form whose text the editor is being given for `uri`.
    pub(crate) fn offer(&self, uri: &Uri, source: &Path, form: ShortForm) {
        match self.get(uri) {
            Some(short) => short.expect(form),
            None => drop(self.offered.lock().insert(source.to_owned(), form)),
        }
    }

    pub(crate) fn close(&self, uri: &Uri) {
        let Some(short) = self.open.lock().remove(uri) else { return };
        short.forget();
        self.conflicts.lock().remove(uri);
        let mut files = self.files.lock();
        // The file of `voiden-ls edit` is that command's to remove.
        let is_own = |file: &&ShortFile| files.get(file.source()).is_some_and(|own| own.path() == file.path());
        if let Some(file) = short.file.as_ref().filter(is_own) {
            file.remove_unless_pending();
            files.remove(file.source());
        }
    }
}

/// Opens the item as a short form of `source`, and gives its buffer.
pub(crate) fn open(
    connection: &Connection,
    item: TextDocumentItem,
    source: PathBuf,
    file: Option<ShortFile>,
) -> Option<Arc<Buffer>> {
    let TextDocumentItem { uri, version, text, .. } = item;
    let Connection { editor, short_forms, session, .. } = connection;
    let offered = short_forms.offered.lock().remove(&source);
    let (editor_name, sink) = (editor.name.clone(), editor.edit_sink(uri.clone()));
    match session.open_short_buffer(ShortOpening { source, file, editor_name, offered, version, text, sink }) {
        Ok(short) => {
            let buffer = Arc::clone(&short.buffer);
            short_forms.open.lock().insert(uri, short);
            Some(buffer)
        }
        Err(error) => {
            editor.tell(MessageType::ERROR, format!("This short form cannot be used: {error}"));
            None
        }
    }
}

/// Goes on from a source that has just been opened to its short form, if the person has asked for that.
pub(crate) fn open_by_default(connection: &Arc<Connection>, uri: &Uri) {
    let Connection { editor, short_forms, .. } = &**connection;
    let Some(buffer) = connection.buffer(uri).filter(|_| short_forms.is_default.load(Ordering::Relaxed)) else {
        return;
    };
    let is_first_visit = short_forms.visited.lock().insert(buffer.path().to_owned());
    if is_first_visit && !editor.has_short_scheme && source_of(uri).is_none() && uri::file_path(uri).is_some() {
        let command = commands::name_of(Action::OpenShort).to_owned();
        let params = ExecuteCommandParams { command, arguments: vec![json!({ "uri": uri })], ..Default::default() };
        tokio::spawn(commands::execute(Arc::clone(connection), params));
    }
}

/// An editor that has a file for the short form has written that, and its text now goes into the `.void` file.
pub(crate) fn did_save(connection: &Arc<Connection>, uri: &Uri) {
    let Some(short) = connection.short_forms.get(uri) else { return };
    let Some(file) = &short.file else { return };
    // Typing may have gone on since, so the file's text comes first.
    let text = file.typed_text().unwrap_or_else(|| short.current().1.view().text().to_owned());
    let connection = Arc::clone(connection);
    tokio::spawn(async move {
        let save = Box::pin(short.save(&connection.session, text));
        let saved = jobs::request("textDocument/didSave", connection.session.root(), save).await;
        if let Err(reason) = saved.map_err(|it| it.to_string()).and_then(|it| it.map_err(|it| it.to_string())) {
            let name = short.buffer.path().file_name().unwrap_or_default().display();
            connection.editor.tell(MessageType::ERROR, format!("`{name}` is not saved: {reason}"));
        }
    });
}

/// Starts to take a change on disk into the short form at `uri`. False if that has failed before, so that the
/// person has to be warned.
pub(crate) fn catch_up(connection: &Arc<Connection>, uri: &Uri) -> bool {
    let Some(short) = connection.short_forms.get(uri) else { return false };
    let has_failed = connection.short_forms.conflicts.lock().contains(uri);
    let (connection, uri) = (Arc::clone(connection), uri.clone());
    tokio::spawn(async move {
        let work = Box::pin(short.catch_up(&connection.session));
        let has_caught_up = jobs::request("catching up", connection.session.root(), work).await.unwrap_or(false);
        let conflicts = &connection.short_forms.conflicts;
        if has_caught_up {
            conflicts.lock().remove(&uri);
        } else if conflicts.lock().insert(uri.clone()) {
            connection.pending.mark(uri.clone());
        }
        let version = short.current().0;
        if has_caught_up && short.file.is_none() && short.buffer.standing() == Standing::Saved {
            connection.editor.peer.send_notification::<IsSaved>(json!({ "uri": uri, "version": version })).await;
        }
    });
    !has_failed
}
