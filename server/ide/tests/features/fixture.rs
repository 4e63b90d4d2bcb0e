//! A project in memory, and the blocks to write its files with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use voiden_ls_analysis::contract::Address;
use voiden_ls_analysis::tools::{self, Verdict};
use voiden_ls_analysis::{
    CaptureSet, Choices, Context, Exposure, Host, Pattern, Plugins, Run, Scope, Snapshot, Source, ToolPlace,
};
use voiden_ls_contract::File;
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::compose::quoted;
use voiden_ls_format::{Document, Span, TextEdit};
use voiden_ls_model::Credentials;
use voiden_ls_project::{FileError, Files, Project, is_setting};

const ROOT: &str = "/project";
const CURSOR: &str = "$0";

/// Each file's path from the project root, with its text.
pub(crate) type Fixture<'a> = &'a [(&'a str, &'a str)];

/// The snapshot of the file that has the cursor, or else of the last one, and the cursor's offset.
pub(crate) fn open(files: Fixture<'_>) -> (Arc<Snapshot>, usize) {
    let (name, text) = files.iter().find(|(_, text)| text.contains(CURSOR)).or(files.last()).expect("there is a file");
    let texts = files.iter().map(|(name, text)| (Path::new(ROOT).join(name), text.replace(CURSOR, "")));
    let (host, path) = (Arc::new(Memory(texts.collect())), Path::new(ROOT).join(name));
    let document = host.document(&path).expect("it is among the files");
    let context = Context::load(host, path.parent().expect("it is below the root"));
    (Arc::new(Snapshot::new(Arc::new(context), &path, &document, Source::Buffer)), text.find(CURSOR).unwrap_or(0))
}

/// The next version, with the first `old` replaced.
pub(crate) fn edited(snapshot: &Arc<Snapshot>, old: &str, new: &str) -> Arc<Snapshot> {
    let start = snapshot.document.text().find(old).expect("the text is there");
    let edit = TextEdit::replace(Span::new(start, start + old.len()), new);
    snapshot.updated(&Arc::new(snapshot.document.edited(&edit)))
}

/// The blocks that a short form stands for.
pub(crate) fn from_short(text: &str) -> String {
    let form = ShortForm::of(&Document::parse(String::new())).edited(Document::plain(text.to_owned()));
    assert_eq!(form.problems(), [], "{text}");
    form.source().text().to_owned()
}

/// The labels of the completions in a short form that has just been typed, beside these files.
pub(crate) fn short_completions(others: Fixture<'_>, marked: &str) -> Vec<String> {
    let form = ShortForm::of(&Document::parse(String::new())).edited(Document::plain(marked.replace(CURSOR, "")));
    let (snapshot, _) = open(&[others, &[("typed.void", form.source().text())]].concat());
    let completions = voiden_ls_ide::short_completions(&snapshot, &form, marked.find(CURSOR).expect("it has a cursor"));
    completions.into_iter().map(|it| it.label).collect()
}

/// Each problem as its code and the text that it marks, but for those about variables.
pub(crate) fn contract_marks(files: Fixture<'_>) -> Vec<String> {
    let (snapshot, _) = open(files);
    let problems = voiden_ls_ide::check(&snapshot).into_iter().filter(|it| it.code.name() != "undefined-variable");
    problems.map(|it| format!("{} {}", it.code.name(), snapshot.document.slice(it.span))).collect()
}

pub(crate) fn block(yaml: &str) -> String {
    format!("```void\n---\n{yaml}\n---\n```\n\n")
}

pub(crate) fn get(url: &str) -> String {
    let children = format!("- type: method\n    content: GET\n  - type: url\n    content: {}", quoted(url));
    block(&format!("type: request\nattrs: {{ uid: request }}\ncontent:\n  {children}"))
}

pub(crate) fn section(label: &str, url: &str) -> String {
    block(&format!("type: request-separator\nattrs: {{ label: {label} }}")) + &get(url)
}

/// `row` is what stands between the brackets of its one row.
pub(crate) fn table(kind: &str, row: &str) -> String {
    block(&format!(
        "type: {kind}\nattrs: {{ uid: {kind} }}\ncontent:\n  - type: table\n    rows:\n      - row: [{row}]"
    ))
}

pub(crate) fn capture(name: &str) -> String {
    table("runtime-variables", &format!("{name}, \"{{{{$res.body.id}}}}\""))
}

pub(crate) fn link(file: &str, uid: &str) -> String {
    block(&format!("type: linkedBlock\nattrs:\n  originalFile: \"{file}\"\n  blockUid: \"{uid}\""))
}

/// A host with files, and nothing stored.
struct Memory(BTreeMap<PathBuf, String>);

impl Files for Memory {
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError> {
        self.text(path).map(|_| path.to_owned())
    }

    fn document(&self, path: &Path) -> Result<Arc<Document>, FileError> {
        Ok(Arc::new(Document::parse(self.text(path)?)))
    }

    fn text(&self, path: &Path) -> Result<String, FileError> {
        self.0.get(path).cloned().ok_or(FileError::Missing)
    }

    fn settings_in(&self, folder: &Path) -> Vec<String> {
        let names = self.names_in(folder).into_iter().map(|name| name.trim_end_matches('/').to_owned());
        names.filter(|name| is_setting(name)).collect()
    }
}

impl Host for Memory {
    fn project_in(&self, folder: &Path) -> Project {
        Project::find(folder, Path::new(ROOT), None, self)
    }

    fn choices(&self, _: &Path) -> Choices {
        Choices::default()
    }

    fn plugins(&self, _: &Path) -> Plugins {
        Plugins::default()
    }

    fn captures(&self, _: &Scope) -> Result<Arc<CaptureSet>, String> {
        Ok(Arc::default())
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.text(path).map(String::into_bytes)
    }

    fn exposure(&self, _: &Path) -> Option<Exposure> {
        None
    }

    fn tools_named(&self, _: &Path, wanted: &str, _: Instant) -> Vec<ToolPlace> {
        let mut places = Vec::new();
        for (path, text) in &self.0 {
            let names = tools::tool_names(&Document::parse(text.clone()));
            places.extend(names.into_iter().filter(|(name, _)| name == wanted).map(|(_, line)| (path.clone(), line)));
        }
        places
    }

    fn has_file_matching(&self, root: &Path, pattern: &str, _: Instant) -> bool {
        self.0.keys().any(|path| Pattern::new(pattern).matches(&Project::name_in(root, path)))
    }

    fn credential_uses(&self, _: &Path, _: &[String], _: Instant) -> Credentials {
        Credentials::default()
    }

    fn void_files(&self, _: &Path, _: bool) -> Result<Vec<PathBuf>, String> {
        Ok(self.0.keys().filter(|path| path.extension().is_some_and(|it| it == "void")).cloned().collect())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let below = self.0.keys().filter(|path| path.starts_with(folder)).map(|path| Project::name_in(folder, path));
        let names: BTreeSet<String> =
            below.filter_map(|path| path.split_inclusive('/').next().map(Into::into)).collect();
        names.into_iter().collect()
    }

    fn runs(&self, _: &Path, _: &str) -> Vec<Arc<Run>> {
        Vec::new()
    }

    fn description_file(&self, address: &Address) -> Result<Arc<File>, FileError> {
        let Address::File(path) = address else { return Err(FileError::Missing) };
        Ok(File::new(path.clone(), Arc::new(Document::plain(self.text(path)?))))
    }

    fn syntax_error(&self, _: &str) -> Option<(usize, String)> {
        None
    }

    fn verdict(&self, _: &Path, _: &str) -> Option<Verdict> {
        None
    }
}
