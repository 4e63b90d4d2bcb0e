//! A plugin's files in memory, on their way from a folder or a release to the store.

use crate::inventory::Release;
use serde::Deserialize;
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};
use voiden_ls_format::catalog;
use voiden_ls_project::{InstalledPlugin, parse_version};

pub(crate) const RUNNER: &str = "runner.js";
pub(crate) const GUIDE: &str = "skill.md";
const MANIFEST: &str = "manifest.json";
/// The size limit for each file and each download.
pub(crate) const MAX_BYTES: usize = 16 << 20;
const DEFAULT_PRIORITY: i64 = 100;

/// What to install.
#[derive(Clone, Debug)]
pub enum Target {
    Named { id: String, version: Option<String> },
    Folder(PathBuf),
}

/// What a `manifest.json` and an entry of the registry have in common.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) id: String,
    pub(crate) version: String,
    #[serde(default)]
    pub(crate) description: String,
    priority: Option<i64>,
    #[serde(default)]
    capabilities: Value,
}

pub(crate) struct Package {
    pub(crate) release: Release,
    pub(crate) runner: Vec<u8>,
    pub(crate) guide: Option<Vec<u8>>,
}

impl Target {
    /// Reads `id`, `id@version`, or a path such as `./folder`.
    pub fn parse(text: &str) -> Self {
        if text.starts_with('.') || text.contains(['/', '\\']) {
            return Self::Folder(text.into());
        }
        match text.split_once('@') {
            Some((id, version)) => Self::Named { id: id.to_owned(), version: Some(version.to_owned()) },
            None => Self::Named { id: text.to_owned(), version: None },
        }
    }
}

impl Manifest {
    /// Checks the id and the version, which become names of folders and parts of URLs.
    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { id, version, .. } = self;
        if !is_name(id) {
            Err(format!("`{id}` cannot be a plugin's id; use letters, digits, `-`, `_` and `.`"))
        } else if catalog::plugin(id).is_some() {
            Err(format!("`{id}` is built in and cannot be replaced; give this plugin another id"))
        } else if parse_version(version).is_none() || !is_name(&version.replace('+', "-")) {
            Err(format!("`{version}` is not a version; write it as in `1.2.0`"))
        } else {
            Ok(())
        }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.len() <= 100
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Package {
    pub(crate) fn new(manifest: Manifest, runner: Vec<u8>, guide: Option<Vec<u8>>) -> Self {
        let Manifest { id, version, description, priority, capabilities } = manifest;
        let owned = capabilities["blocks"]["owns"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let blocks = owned.map(str::to_owned).collect();
        let plugin = InstalledPlugin { id, version, sha256: sha256(&runner), blocks, ..InstalledPlugin::default() };
        let release = Release { plugin, description, priority: priority.unwrap_or(DEFAULT_PRIORITY), folder: None };
        Self { release, runner, guide }
    }

    pub(crate) fn from_folder(folder: &Path) -> Result<Self, String> {
        let needed = |name| {
            read(&folder.join(name))?.ok_or_else(|| {
                format!("`{}` has no `{name}`; a plugin's folder holds `{MANIFEST}` and `{RUNNER}`", folder.display())
            })
        };
        let bytes = needed(MANIFEST)?;
        let manifest: Manifest = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(|error| format!("`{}` is not a manifest: {error}", folder.join(MANIFEST).display()))?;
        manifest.check()?;
        let mut package = Self::new(manifest, needed(RUNNER)?, read(&folder.join(GUIDE))?);
        package.release.folder = Some(folder.canonicalize().map_err(|error| error.to_string())?);
        Ok(package)
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("`{}` cannot be read: {error}", path.display()))?;
    if bytes.len() > MAX_BYTES {
        return Err(format!("`{}` is larger than the limit of {} MiB", path.display(), MAX_BYTES >> 20));
    }
    Ok(Some(bytes))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
