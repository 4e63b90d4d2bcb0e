//! A short form that an editor has open.

use super::bases::{self, Bases, OF_BUFFER, OF_FILE};
use super::{SaveError, ShortFile};
use crate::documents::{is_same_text, read_text};
use crate::state::name_for;
use crate::{Buffer, BufferEdit, ChangeError, EditSink, Event, Session, Standing, StateDir, WriteError};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::merge::Merging;
use voiden_ls_format::{Change, Document, Revision};

/// What an editor says when it opens a short form.
pub struct ShortOpening {
    /// The real path of the `.void` file.
    pub source: PathBuf,
    /// The file that the editor has opened, if it has no way of its own to show a short form.
    pub file: Option<ShortFile>,
    /// Tells this editor's short form of the file from that of another, also after a restart.
    pub editor_name: String,
    /// The form that the editor has just been given.
    pub offered: Option<ShortForm>,
    pub version: i32,
    pub text: String,
    /// Takes edits of the short form's own text.
    pub sink: EditSink,
}

/// An open short form. Its `buffer` has the source that it stands for, and an edit of that becomes one of the view.
pub struct ShortBuffer {
    pub buffer: Arc<Buffer>,
    pub file: Option<ShortFile>,
    forms: Mutex<Forms>,
    state: StateDir,
    /// Where its bases are kept.
    folder: PathBuf,
    /// Held while it is saved or catches up, since each moves its base.
    turn: tokio::sync::Mutex<()>,
}

struct Forms {
    current: Arc<ShortForm>,
    /// What it becomes once the editor has made the edit, or the reload, that it has been given.
    expected: Option<Arc<ShortForm>>,
    /// Whether that is a reload.
    expects_reload: bool,
    /// The source that it was opened with, last saved as, or last given whole. It has none of its unsaved edits.
    origin: Arc<Document>,
}

impl Session {
    /// A fresh form of the `.void` file at `source`, which is a real path.
    pub fn short_form(&self, source: &Path) -> Result<ShortForm, WriteError> {
        Ok(ShortForm::of(&*self.source_for_short_form(source)?))
    }

    pub fn open_short_buffer(&self, opening: ShortOpening) -> Result<Arc<ShortBuffer>, WriteError> {
        let ShortOpening { source, file, editor_name, offered, version, text, sink } = opening;
        let state = self.store.state.clone();
        let own_folder = || bases::folder_for(&state, &source).join(name_for(Path::new(&editor_name)));
        let folder = file.as_ref().map_or_else(own_folder, |file| file.folder().to_owned());
        let fresh = offered.map_or_else(|| self.short_form(&source), Ok)?;
        // Another text than the file gives now was typed before a restart, or made before the file changed.
        let is_from_file =
            file.as_ref().is_some_and(|file| read_text(file.path()).is_ok_and(|it| is_same_text(&it, &text)));
        let kept = Bases::read(&folder, OF_BUFFER).filter(|_| !is_from_file).or_else(|| Bases::read(&folder, OF_FILE));
        let (form, on_disk, origin) = match kept.filter(|_| !is_same_text(fresh.view().text(), &text)) {
            Some(bases) => (bases.form_with(text), bases.on_disk.clone(), Arc::new(Document::plain(bases.on_disk))),
            None => {
                let on_disk = self.on_disk(&source)?.document.text().to_owned();
                (fresh.edited(Document::plain(text)), on_disk, Arc::clone(fresh.source()))
            }
        };
        let short = Arc::new_cyclic(|itself: &Weak<ShortBuffer>| {
            let (itself, document) = (Weak::clone(itself), Arc::clone(form.source()));
            let through_view: EditSink = Box::new(move |edit| match itself.upgrade() {
                Some(short) => short.pass_on(&edit, &sink),
                None => Box::pin(async { Err("it has been closed".to_owned()) }),
            });
            let buffer = Arc::new(Buffer::with_base(source, self.id, version, document, through_view, Some(on_disk)));
            buffer.is_untouched.store(form.source() == &origin, Ordering::Relaxed);
            let forms = Mutex::new(Forms { current: Arc::new(form), expected: None, expects_reload: false, origin });
            ShortBuffer { buffer, file, forms, state, folder, turn: tokio::sync::Mutex::default() }
        });
        short.keep_bases();
        self.store.documents.add(&short.buffer);
        Ok(short)
    }
}

impl ShortBuffer {
    /// The editor's version number, and the form.
    pub fn current(&self) -> (i32, Arc<ShortForm>) {
        let forms = self.forms.lock();
        (self.buffer.current().0, Arc::clone(&forms.current))
    }

    /// Makes the editor's edits, one after another. Never waits for a writer.
    pub fn change<E>(&self, version: i32, edits: Vec<E>, make: impl Fn(&mut Revision<'_>, E)) {
        let mut forms = self.forms.lock();
        let (mut start, view) = (Arc::clone(&forms.current), Arc::clone(forms.current.view()));
        let mut revision = Revision::of(&view);
        for edit in edits {
            make(&mut revision, edit);
            // An editor may send our edit together with the keystrokes that have followed it.
            if let Some(expected) = forms.expected.take_if(|it| is_same_text(it.view().text(), &revision.text())) {
                if forms.expects_reload {
                    forms.origin = Arc::clone(expected.source());
                }
                start = expected;
            }
        }
        self.advance(&mut forms, version, start.edited(revision.finish()));
    }

    fn advance(&self, forms: &mut Forms, version: i32, form: ShortForm) {
        let has_new_base = !Arc::ptr_eq(form.base(), forms.current.base());
        self.buffer.is_untouched.store(form.source() == &forms.origin, Ordering::Relaxed);
        self.buffer.change(version, Arc::clone(form.source()));
        forms.current = Arc::new(form);
        if has_new_base {
            self.keep_bases_of(&forms.current);
        }
    }

    /// Has the editor make the edit of the view that does what `edit` does to the source.
    fn pass_on(&self, edit: &BufferEdit, sink: &EditSink) -> BoxFuture<'static, Result<(), String>> {
        let mut forms = self.forms.lock();
        if !Arc::ptr_eq(forms.current.source(), &edit.document) {
            return Box::pin(async { Err("it has changed since".to_owned()) });
        }
        let (view, next) =
            (Arc::clone(forms.current.view()), forms.current.following(edit.document.edited(&edit.edit)));
        if is_same_text(view.text(), next.view().text()) {
            // Only something hidden changes, such as a uid.
            self.advance(&mut forms, edit.version, next.edited((*view).clone()));
            return Box::pin(async { Ok(()) });
        }
        let in_view = view.edit_to(next.view().text());
        (forms.expected, forms.expects_reload) = (Some(Arc::new(next)), false);
        sink(BufferEdit { version: edit.version, document: view, edit: in_view })
    }

    /// Notes the form that the editor has been given to reload the buffer with.
    pub fn expect(&self, form: ShortForm) {
        let mut forms = self.forms.lock();
        (forms.expected, forms.expects_reload) = (Some(Arc::new(form)), true);
    }

    /// Writes `text`, which is what the editor is saving, into the `.void` file.
    pub async fn save(&self, session: &Session, text: String) -> Result<(), SaveError> {
        let _turn = self.turn.lock().await;
        let form = self.current().1.edited(Document::plain(text));
        let on_disk = self.buffer.base_text().unwrap_or_default();
        if self.file.is_some() {
            // If the save fails, the text in the file is applied later, to these.
            Bases::of(self.buffer.path(), &form, on_disk.clone()).write(&self.state, &self.folder, OF_FILE)?;
        }
        let origin = Arc::clone(&self.forms.lock().origin);
        session.save_short_form(self.buffer.path(), &form, &on_disk, origin.text()).await?;
        self.buffer.rebase(form.source().text());
        {
            let mut forms = self.forms.lock();
            forms.origin = Arc::clone(form.source());
            // What has been typed meanwhile is an edit of what was saved.
            let next = form.following((**form.source()).clone()).edited((**forms.current.view()).clone());
            self.advance(&mut forms, self.buffer.current().0, next);
        }
        session.store.announce(&Event::Path(self.buffer.path().to_owned()));
        self.file.as_ref().map_or(Ok(()), |file| file.mark_applied(&self.state, &form, form.source().text()))
    }

    /// Takes in what has changed on disk. False if that conflicts with what is typed here, or the editor refuses it.
    pub async fn catch_up(&self, session: &Session) -> bool {
        let _turn = self.turn.lock().await;
        if matches!(self.buffer.standing(), Standing::Saved | Standing::Edited) {
            return true;
        }
        let origin = Arc::clone(&self.forms.lock().origin);
        if !self.buffer.path().exists() || !session.catch_up(&self.buffer, Some(origin.text())).await {
            return false;
        }
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.refresh(session)) {
            tracing::warn!(%error, "the file of a short form is out of date");
        }
        let mut forms = self.forms.lock();
        if self.buffer.standing() == Standing::Saved {
            forms.origin = Arc::clone(forms.current.source());
            self.buffer.is_untouched.store(true, Ordering::Relaxed);
        }
        self.keep_bases_of(&forms.current);
        true
    }

    /// If nobody has changed it, gives it the text that it would be opened with now.
    pub async fn follow_source(&self, session: &Session) {
        let _turn = self.turn.lock().await;
        let Ok(source) = session.source_for_short_form(self.buffer.path()) else { return };
        let origin = Arc::clone(&self.forms.lock().origin);
        let bases = [origin.text()];
        let change = Merging::new(&bases, source.text());
        if self.buffer.is_untouched.load(Ordering::Relaxed)
            && source != origin
            && session.write(self.buffer.path(), Some(&self.buffer), &change).await.is_ok()
        {
            let mut forms = self.forms.lock();
            self.buffer.is_untouched.store(*forms.current.source() == source, Ordering::Relaxed);
            forms.origin = source;
        }
    }

    /// Makes a change that the view would not show. With nothing else to save, the editor would never write it, so it then
    /// goes to the disk.
    pub async fn write_unseen<C: Change>(&self, session: &Session, change: &C) -> Result<(), ChangeError<C::Error>> {
        let (path, store) = (self.buffer.path(), &session.store);
        if self.buffer.standing() != Standing::Saved {
            return session.write(path, Some(&self.buffer), change).await.map(drop);
        }
        store.documents.write(path, || session.on_disk(path), change, &store.state, session.umask).await?;
        store.announce(&Event::Path(path.to_owned()));
        Ok(())
    }

    /// For a buffer that the person has closed. After a crash its bases stay, for the text that the editor restores.
    pub fn forget(&self) {
        if self.file.is_none() {
            let _ = std::fs::remove_dir_all(&self.folder);
        }
    }

    fn keep_bases(&self) {
        self.keep_bases_of(&self.current().1);
    }

    /// The buffer works without, and every other use of the state folder reports what is wrong with that.
    fn keep_bases_of(&self, form: &ShortForm) {
        let _ = Bases::of(self.buffer.path(), form, self.buffer.base_text().unwrap_or_default()).write(
            &self.state,
            &self.folder,
            OF_BUFFER,
        );
    }
}
