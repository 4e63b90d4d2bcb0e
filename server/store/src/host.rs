//! How a session answers the questions of analysis.

use crate::documents::disk;
use crate::{Session, Settings, real_path, void_files_in};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use voiden_ls_analysis::contract::Address;
use voiden_ls_analysis::tools::Verdict;
use voiden_ls_analysis::{
    CaptureSet, Choices, DEFAULT_ENVIRONMENT, Exposure, Host, NamedFile, Plugins, Run, Scope, ToolPlace,
};
use voiden_ls_contract::File;
use voiden_ls_model::{Credentials, OsEnvironment};
use voiden_ls_plugins::{Inventory, LockFile};
use voiden_ls_project::{FileError, Project};

impl Session {
    /// The operating system's variables that `{{NAME}}` finds.
    pub fn os_variables(&self) -> OsEnvironment {
        if self.policy.sees_os_variables { Arc::clone(&self.os_environment) } else { OsEnvironment::default() }
    }

    /// A `.env` file that the client has named, with what reading it gave.
    pub fn named_file(&self, path: &Path, text: Result<String, FileError>) -> NamedFile {
        // A pipe, as from `<(...)`, has another real path each time.
        let real = Some(real_path(&self.root.join(path))).filter(|real| real.is_file());
        NamedFile { as_written: path.to_owned(), path: real.unwrap_or_else(|| path.to_owned()), text }
    }
}

impl Host for Session {
    fn project_in(&self, folder: &Path) -> Project {
        Self::project_in(self, folder)
    }

    fn choices(&self, root: &Path) -> Choices {
        let Settings { profile, environment, env_file, .. } = self.settings();
        Choices {
            selected: self.selected(root),
            profile,
            environment,
            default_environment: self.os_environment.get(DEFAULT_ENVIRONMENT).filter(|name| !name.is_empty()).cloned(),
            // The person has named this file, so it may lie outside an agent's root.
            env_file: env_file.map(|path| self.named_file(&path, disk::read(&path))),
            os_variables: self.os_variables(),
            reveals_secrets: self.reveals_secrets(),
        }
    }

    fn plugins(&self, root: &Path) -> Plugins {
        let (state, mut errors, mut warnings) = (&self.store.state, Vec::new(), Vec::new());
        let inventory = state.plugins().unwrap_or_else(|error| {
            // Without an installed plugin, a request might go out unsigned.
            let messages = if state.plugin_store().folder.exists() { &mut errors } else { &mut warnings };
            messages.push(error.to_string());
            Inventory::default()
        });
        let lock = LockFile::read(root, self).map_err(|error| errors.push(error)).unwrap_or_default();
        Plugins { gate: inventory.gate(self.settings().version_gate, &lock), errors, warnings }
    }

    fn captures(&self, scope: &Scope) -> Result<Arc<CaptureSet>, String> {
        self.shown_captures(scope).map_err(|error| error.to_string())
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        disk::read_bytes(&self.readable(path)?)
    }

    fn description_file(&self, address: &Address) -> Result<Arc<File>, FileError> {
        self.read_description(address)
    }

    fn exposure(&self, file: &Path) -> Option<Exposure> {
        self.store.exposures.of(file, |top_level| self.readable(top_level).is_ok())
    }

    fn tools_named(&self, root: &Path, name: &str, asked_at: Instant) -> Vec<ToolPlace> {
        self.index(root, true, asked_at).tools_named(name)
    }

    fn has_file_matching(&self, root: &Path, pattern: &str, asked_at: Instant) -> bool {
        self.index(root, true, asked_at).has_file_matching(root, pattern)
    }

    fn credential_uses(&self, root: &Path, names: &[String], asked_at: Instant) -> Credentials {
        self.index(root, false, asked_at).credential_uses(names)
    }

    fn void_files(&self, folder: &Path, with_inherited: bool) -> Result<Vec<PathBuf>, String> {
        void_files_in(folder, with_inherited).map_err(|error| error.to_string())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let mut names = Vec::new();
        for entry in
            self.readable(folder).ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten()
        {
            let slash = if entry.path().is_dir() { "/" } else { "" };
            names.extend(entry.file_name().into_string().map(|name| name + slash));
        }
        names.sort_unstable();
        names
    }

    fn runs(&self, file: &Path, environment: &str) -> Vec<Arc<Run>> {
        self.runs_of(file, environment)
    }

    fn syntax_error(&self, source: &str) -> Option<(usize, String)> {
        voiden_ls_script::syntax_error(source)
    }

    fn verdict(&self, root: &Path, tool: &str) -> Option<Verdict> {
        self.store.state.verdict(root, tool)
    }
}
