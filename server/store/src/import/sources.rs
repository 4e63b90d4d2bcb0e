//! Reads the files that are imported, and finds those that they name.

use crate::documents::disk::read_bytes;
use crate::{NaturalKey, real_path};
use encoding_rs::UTF_8;
use std::path::{Path, PathBuf};
use voiden_ls_analysis::iterations_in;
use voiden_ls_convert::import::{Disk, Format, ReadError, SourceFile, Upload};
use voiden_ls_model::Secrets;

pub(super) struct Sources<'a> {
    /// Where relative paths start.
    base: &'a Path,
    paths: &'a [PathBuf],
    /// The real paths of the folders whose files belong with the sources.
    homes: Vec<PathBuf>,
}

/// A file of iteration data.
pub(super) struct Data {
    pub(super) real_path: PathBuf,
    pub(super) bytes: Vec<u8>,
    pub(super) columns: Vec<String>,
    pub(super) has_secret: bool,
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> ReadError {
    ReadError { place: path.display().to_string(), cause: cause.to_string() }
}

impl<'a> Sources<'a> {
    pub(super) fn new(base: &'a Path, paths: &'a [PathBuf]) -> Self {
        let folder_of =
            |path: PathBuf| if path.is_dir() { path } else { path.parent().map_or_else(PathBuf::new, Path::to_owned) };
        let homes = paths.iter().map(|path| folder_of(real_path(&base.join(path)))).chain([real_path(base)]).collect();
        Self { base, paths, homes }
    }

    /// The files that were named, and those in the folders that may be of this format.
    pub(super) fn files(&self, format: Format) -> Result<Vec<SourceFile>, ReadError> {
        let (mut files, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for given in self.paths {
            // The file that marks a Bruno collection stands for all of it.
            let is_marker =
                format == Format::Bruno && (given.ends_with("bruno.json") || given.ends_with("opencollection.yml"));
            let given =
                if is_marker && self.base.join(given).exists() { given.parent().unwrap_or(given) } else { given };
            let is_named = !self.base.join(given).is_dir();
            for path in if is_named { vec![given.to_owned()] } else { self.search(given, format)? } {
                if seen.insert(self.real_path(&path)) {
                    let text = self.text(&path).map_err(|cause| unreadable(&path, cause))?;
                    files.push(SourceFile { path, text, is_named });
                }
            }
        }
        Ok(files)
    }

    /// It also takes what Git ignores, as private environments are.
    fn search(&self, folder: &Path, format: Format) -> Result<Vec<PathBuf>, ReadError> {
        let (start, mut found) = (self.base.join(folder), Vec::new());
        let mut walk = ignore::WalkBuilder::new(&start);
        for entry in
            walk.standard_filters(false).hidden(true).filter_entry(|it| it.file_name() != "node_modules").build()
        {
            let entry = entry.map_err(|error| unreadable(folder, format!("cannot be searched: {error}")))?;
            if entry.path().is_file() && format.may_be_named(&entry.file_name().to_string_lossy()) {
                found.push(folder.join(entry.path().strip_prefix(&start).unwrap_or(entry.path())));
            }
        }
        found.sort_by_cached_key(|path| NaturalKey::of_path(path));
        Ok(found)
    }

    pub(super) fn data(&self, path: &Path) -> Result<Data, ReadError> {
        let real_path = self.real_path(path);
        let bytes = read_bytes(&real_path).map_err(|error| unreadable(path, error))?;
        let rows = iterations_in(&bytes).map_err(|cause| unreadable(path, cause))?;
        let mut columns: Vec<String> = rows.iter().flat_map(|row| row.keys().cloned()).collect();
        columns.sort_unstable();
        columns.dedup();
        let has_secret = rows.iter().flatten().any(|(name, value)| Secrets::are_in_captured(name, value));
        Ok(Data { real_path, bytes, columns, has_secret })
    }

    /// The folder of a source, and those above it that belong with it, nearest first.
    fn folders_of(&self, source: &Path) -> Vec<PathBuf> {
        let real = self.real_path(source);
        real.ancestors()
            .skip(1)
            .filter(|folder| self.homes.iter().any(|home| folder.starts_with(home)))
            .map(Path::to_owned)
            .collect()
    }
}

impl Disk for Sources<'_> {
    /// Some of these clients write UTF-16, which a byte-order mark tells.
    fn text(&self, path: &Path) -> Result<String, String> {
        let bytes = read_bytes(&self.base.join(path)).map_err(|error| error.to_string())?;
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        if is_malformed || text.contains('\0') {
            return Err("is not UTF-8 text; save it as UTF-8".to_owned());
        }
        Ok(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
    }

    /// Clients start a path at the source, at its collection or at their working directory.
    fn find(&self, written: &str, source: &Path) -> Option<Upload> {
        let (written, source) = (written.replace('\\', "/"), self.real_path(source));
        let mut starts = source.ancestors().skip(1).chain([self.base]);
        let path = real_path(&starts.find_map(|start| Some(start.join(&written)).filter(|path| path.is_file()))?);
        // A hidden file, or one in a hidden folder, is most often private.
        let is_plain = |inner: &Path| inner.iter().all(|step| !step.to_string_lossy().starts_with('.'));
        let may_copy =
            self.homes.iter().any(|home| home.parent().is_some() && path.strip_prefix(home).is_ok_and(is_plain));
        Some(Upload { path, may_copy })
    }

    fn find_above(&self, name: &str, source: &Path) -> Option<PathBuf> {
        self.folders_of(source).into_iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        real_path(&self.base.join(path))
    }
}
