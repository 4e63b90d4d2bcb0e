//! The results of past commands. Each run adds a file of its own, so parallel runs need no lock and lose nothing.

use super::file::{FORMAT_VERSION, Versioned, set_aside};
use super::{StateDir, StateError, name_for};
use crate::section_result::read_entries;
use crate::{SectionResult, Spool};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_model::Presentation;

const FOLDER: &str = "history";
const EXTENSION: &str = "jsonl";
/// Both hold for each project and environment.
const MAX_RUNS: usize = 1000;
const MAX_MIB: u64 = 64;

/// What one run will add to the history.
#[derive(Default)]
pub struct History {
    /// By project root and environment key.
    spools: HashMap<(PathBuf, String), Spool>,
    left_out: usize,
}

impl History {
    /// Secrets are never stored, even for a person who has asked to see them.
    pub const PRESENTATION: Presentation = Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) };

    pub fn add(&mut self, scope: (PathBuf, String), entry: &SectionResult) {
        let spool = self.spools.entry(scope).or_default();
        if spool.bytes() >= MAX_MIB << 20 || spool.push(entry).is_err() {
            self.left_out += 1;
        }
    }

    /// Returns what is worth a warning. A run does not fail for the sake of its history.
    pub fn save(self, state: &StateDir) -> Vec<String> {
        let save = |((root, environment), mut spool): ((PathBuf, String), Spool)| {
            let folder = state.history_folder(&root, &environment);
            let error = state.add_run(&folder, &mut spool).err()?;
            Some(format!("this run is not in the history: {}", StateError::Io(folder, error)))
        };
        let overflow = format!("the history holds {MAX_MIB} MiB, so it lacks {} results of this run", self.left_out);
        self.spools.into_iter().filter_map(save).chain((self.left_out > 0).then_some(overflow)).collect()
    }
}

impl StateDir {
    fn history_folder(&self, root: &Path, environment: &str) -> PathBuf {
        self.project_file(root, FOLDER).join(name_for(Path::new(environment)))
    }

    fn add_run(&self, folder: &Path, spool: &mut Spool) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.folder(folder)?)?;
        file.write_all(format!("{{\"version\":{FORMAT_VERSION}}}\n").as_bytes())?;
        io::copy(&mut spool.content()?, &mut file)?;
        // Names sort by age, and end in the size so that pruning has no file to look at.
        let (time, process) = (jiff::Timestamp::now().as_nanosecond(), std::process::id());
        file.persist(folder.join(format!("{time:020}-{process}-{}.{EXTENSION}", spool.bytes())))?;

        let mut bytes = 0;
        for (newer, name) in run_names(folder).iter().rev().enumerate() {
            bytes += name.rsplit(['-', '.']).nth(1).and_then(|size| size.parse().ok()).unwrap_or(0_u64);
            if newer >= MAX_RUNS || (newer > 0 && bytes > MAX_MIB << 20) {
                remove(&folder.join(name))?;
            }
        }
        Ok(())
    }

    /// The file of each run in one environment, or in all. Their names give their order.
    pub fn history_files(&self, root: &Path, environment: Option<&str>) -> Vec<PathBuf> {
        let all = || self.project_file(root, FOLDER).read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let folders = environment.map_or_else(|| all().collect(), |name| vec![self.history_folder(root, name)]);
        folders.iter().flat_map(|folder| run_names(folder).into_iter().map(|name| folder.join(name))).collect()
    }

    pub fn clear_history(&self, root: &Path, environment: Option<&str>) -> Result<(), StateError> {
        let clear = |path: PathBuf| remove(&path).map_err(|error| StateError::Io(path, error));
        self.history_files(root, environment).into_iter().try_for_each(clear)
    }

    /// Hands over all the results of a run, or none: a damaged file is set aside.
    pub fn read_run(path: &Path, mut each: impl FnMut(SectionResult) -> io::Result<()>) -> Result<(), StateError> {
        let failed = |error| StateError::Io(path.to_owned(), error);
        let mut file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => BufReader::new(opened.map_err(failed)?),
        };
        let mut header = Vec::new();
        file.read_until(b'\n', &mut header).map_err(failed)?;
        let version = serde_json::from_slice(&header).map(|it: Versioned| it.version).ok();
        if version > Some(FORMAT_VERSION) {
            return Err(StateError::Newer(path.to_owned()));
        }
        if version.is_none() || read_entries(&mut file).any(|entry| entry.is_err()) {
            return set_aside(path).map_err(failed);
        }
        file.seek(io::SeekFrom::Start(header.len() as u64)).map_err(failed)?;
        read_entries(file).try_for_each(|entry| each(entry?.masked_anew())).map_err(failed)
    }
}

/// Oldest first.
fn run_names(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().into_iter().flatten().filter_map(|it| it.ok()?.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| name.ends_with(EXTENSION)).collect();
    names.sort_unstable();
    names
}

/// Another run may be pruning too.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
