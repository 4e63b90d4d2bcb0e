//! Every variable that is named in a project's `.void` files, environment files and data files.

use super::{Target, columns};
use crate::occurrences::{self, Occurrence};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::View;
use voiden_ls_format::{Document, Shift, Span};
use voiden_ls_project::{FileError, Profiles, env_file};

#[derive(Default)]
pub(super) struct Search {
    pub(super) found: Vec<(Target, Occurrence)>,
    /// What could not be searched.
    pub(super) errors: Vec<String>,
}

pub(super) fn everywhere(view: &View) -> Search {
    // No later version needs these files, so they are asked of the host and not kept.
    let (project, host) = (view.project(), view.context.host());
    let mut search = Search::default();
    let listed = host.void_files(&project.root, true).map_err(|error| search.errors.push(error));
    let mut files: BTreeSet<PathBuf> = listed.unwrap_or_default().into_iter().collect();
    let folders: BTreeSet<PathBuf> = files.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect();
    // A project inside this one has variables of its own.
    let folders: BTreeSet<_> = folders.iter().filter(|it| host.project_in(it).root == project.root).collect();
    files.retain(|file| folders.iter().any(|folder| file.parent() == Some(folder)));
    files.extend(view.sources.paths().map(Path::to_owned));

    let profiles = Profiles::load(project, host);
    search.errors.extend(profiles.profiles.iter().filter_map(|profile| profile.error.clone()));
    let of_profiles = profiles.profiles.into_iter().flat_map(|it| [it.public_file, it.private_file]).flatten();
    let of_folders = files.iter().flat_map(|file| project.folders_up_from(file).skip(1)).map(|it| it.join(".env"));
    let env_files: BTreeSet<PathBuf> = of_profiles.chain(profiles.dotenv_files).chain(of_folders).collect();

    for path in env_files {
        search.add(view, &path, read_plain_file(view, &path).map(|(document, _)| document), |document| {
            let names = env_file::defined_names(&path, document.text()).into_iter().map(|name| {
                let start = name.span.start + document.slice(name.span).find(&name.value).unwrap_or(0);
                Occurrence::bare(&name.value, start, false, true)
            });
            names.chain(occurrences::in_text(document.text(), 0)).collect()
        });
    }
    let mut data_files = BTreeSet::new();
    for path in files {
        let document = host.document(&path);
        let sources = document.as_deref().map(columns::sources_in).unwrap_or_default();
        let (lists, names): (Vec<_>, Vec<_>) = sources.into_iter().partition(|source| source.value.starts_with('['));
        data_files.extend(names.iter().filter_map(|name| project.locate_upload(&name.value, &path, host).ok()));
        search.add(view, &path, document, |document| {
            let in_lists = lists.iter().flat_map(|list| columns::in_list(document.slice(list.span), list.span.start));
            occurrences::in_document(document).chain(in_lists).collect()
        });
    }
    for path in data_files {
        search.add(view, &path, read_plain_file(view, &path).map(|(document, _)| document), |document| {
            let in_values = occurrences::in_text(document.text(), 0);
            columns::in_file(&path.to_string_lossy(), document.text()).into_iter().chain(in_values).collect()
        });
    }
    search
}

impl Search {
    fn add(
        &mut self,
        view: &View,
        path: &Path,
        read: Result<Arc<Document>, FileError>,
        find: impl Fn(&Document) -> Vec<Occurrence>,
    ) {
        match read {
            Ok(document) => self.found.extend(find(&document).into_iter().map(|occurrence| {
                (Target { path: path.to_owned(), document: Arc::clone(&document), span: occurrence.span }, occurrence)
            })),
            Err(FileError::Missing) => {}
            Err(error) => self.errors.push(format!("`{}` {error}", view.project().name_of(path))),
        }
    }
}

/// `span` counts bytes on disk.
pub(super) fn in_env_file(view: &View, path: &Path, mut span: Span) -> Option<Target> {
    let (document, skipped) = read_plain_file(view, path).ok()?;
    span.shift(-skipped.cast_signed());
    Some(Target { path: path.to_owned(), document, span })
}

/// Without a byte-order mark, which editors do not count, and with the length of that.
fn read_plain_file(view: &View, path: &Path) -> Result<(Arc<Document>, usize), FileError> {
    let text = view.context.host().text(path)?;
    let content = text.trim_start_matches('\u{feff}');
    Ok((Arc::new(Document::parse(content.to_owned())), text.len() - content.len()))
}
