//! The files of API descriptions: parsed once, with editors' unsaved text and the copies of what URLs have given.

use crate::documents::{disk, is_same_text};
use crate::policy::TextSource;
use crate::stamp::Stamp;
use crate::state::name_for;
use crate::{Event, Session, real_path};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;
use url::Url;
use voiden_ls_analysis::contract::Address;
use voiden_ls_contract::File;
use voiden_ls_format::Document;
use voiden_ls_project::FileError;

const EXTENSIONS: [&str; 6] = ["json", "yaml", "yml", "graphql", "graphqls", "gql"];
/// How much text stays parsed, besides what an analysis holds. Its tree takes several times that.
const MAX_CACHED_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Descriptions {
    parsed: Mutex<HashMap<PathBuf, (Stamp, Arc<File>)>>,
    unsaved: Mutex<Vec<Weak<UnsavedDescription>>>,
}

/// An editor's text of a file that may be a description. It counts until it is dropped.
pub struct UnsavedDescription {
    session_id: u64,
    file: Arc<File>,
}

/// Whether a file of this name can be part of a description.
pub fn may_be_description(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)))
}

impl Descriptions {
    fn on_disk(&self, path: &Path) -> Result<Arc<File>, FileError> {
        let (stamp, known) = (Stamp::of(path), self.parsed.lock().get(path).cloned());
        let file = match known {
            Some((earlier, file)) if stamp.confirms(earlier) => return Ok(file),
            known => {
                let text = disk::read(path)?;
                let same = known.map(|(_, file)| file).filter(|file| file.document.text() == text);
                same.unwrap_or_else(|| File::new(path.to_owned(), Arc::new(Document::plain(text))))
            }
        };
        let mut parsed = self.parsed.lock();
        if parsed.values().map(|(_, file)| file.document.text().len()).sum::<usize>() > MAX_CACHED_BYTES {
            parsed.retain(|_, (_, file)| Arc::strong_count(file) > 1);
        }
        // If two threads have read it, both go on with the first one, and so share its tree.
        let first = parsed
            .get(path)
            .map(|(_, first)| Arc::clone(first))
            .filter(|first| first.document.text() == file.document.text());
        let file = first.unwrap_or(file);
        parsed.insert(path.to_owned(), (stamp, Arc::clone(&file)));
        Ok(file)
    }
}

impl Session {
    pub(crate) fn read_description(&self, address: &Address) -> Result<Arc<File>, FileError> {
        let descriptions = &self.store.descriptions;
        let path = match address {
            Address::File(path) => self.reach(path)?,
            Address::Copy(root, url) => return descriptions.on_disk(&self.copy_path(root, url)),
        };
        let counts = |unsaved: &Arc<UnsavedDescription>| match self.policy.text_source {
            _ if unsaved.file.path != path => false,
            TextSource::OwnBuffer => unsaved.session_id == self.id,
            TextSource::AnyBuffer => true,
            TextSource::Disk => false,
        };
        let unsaved = descriptions.unsaved.lock().iter().rev().filter_map(Weak::upgrade).find(counts);
        unsaved.map_or_else(|| descriptions.on_disk(&path), |unsaved| Ok(Arc::clone(&unsaved.file)))
    }

    /// Takes an editor's text of a file. One that equals the disk gives nothing, so a later change there counts.
    pub fn edit_description(&self, path: &Path, document: Arc<Document>) -> Option<Arc<UnsavedDescription>> {
        if disk::read(path).is_ok_and(|on_disk| is_same_text(&on_disk, document.text())) {
            return None;
        }
        let unsaved = Arc::new(UnsavedDescription { session_id: self.id, file: File::new(real_path(path), document) });
        let mut all = self.store.descriptions.unsaved.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&unsaved));
        Some(unsaved)
    }

    /// The name says nothing of the URL, which may hold a secret.
    fn copy_path(&self, root: &Path, url: &Url) -> PathBuf {
        self.store.state.project_file(root, &format!("description-{}", name_for(Path::new(url.as_str()))))
    }

    pub fn copy_time(&self, root: &Path, url: &Url) -> Option<SystemTime> {
        self.copy_path(root, url).metadata().ok()?.modified().ok()
    }

    pub fn keep_copy(&self, root: &Path, url: &Url, text: &str) -> io::Result<()> {
        let path = self.copy_path(root, url);
        let folder = self.store.state.folder(path.parent().unwrap_or(&path))?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(&path)?;
        self.store.announce(&Event::Path(real_path(&path)));
        Ok(())
    }
}
