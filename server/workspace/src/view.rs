//! One file with all that it takes to check or run it, at one moment.

use crate::store::disk;
use crate::{CaptureSet, Role, Scope, Session, Source, StateError, is_void_file};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use voiden_ls_format::{Block, Document, Node};
use voiden_ls_model::{Credentials, OsEnvironment};
use voiden_ls_plugins::{Inventory, LockFile};
use voiden_ls_project::{
    Environment, FileError, Gate, Profiles, Project, Resolved, Section, Selection, Sources, resolve,
};

pub struct View {
    pub sources: Sources,
    pub sections: Vec<Section>,
    pub source: Source,
    pub gate: Gate,
    pub environment: Environment,
    pub captures: Arc<CaptureSet>,
    pub(crate) own_credentials: OnceLock<Credentials>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("`{0}` {1}")]
    File(String, FileError),
    #[error("`{0}` is not a `.void` file")]
    NotVoid(String),
}

impl Session {
    /// `path` may be relative to the session's root.
    pub fn view(&self, path: &Path) -> Result<View, OpenError> {
        let shown = || path.display().to_string();
        let real = self.reach(path).map_err(|error| OpenError::File(shown(), error))?;
        if !is_void_file(&real) {
            return Err(OpenError::NotVoid(shown()));
        }
        let snapshot = self.snapshot(&real).map_err(|error| OpenError::File(shown(), error))?;
        Ok(self.view_of(&real, &snapshot.document, snapshot.source()))
    }

    /// `document` as if it were the text of the file at `path`, which is a real path.
    pub fn view_of(&self, path: &Path, document: &Arc<Document>, source: Source) -> View {
        #[cfg(debug_assertions)]
        crate::jobs::panic_if_asked(self, document.text());
        let folder = path.parent().unwrap_or(path);
        let project = self.project_in(folder);
        let mut environment = self.environment_in(&project, folder);
        let (state, settings) = (&self.workspace.state, self.settings());

        let captures = self.shown_captures(&Scope::new(&project.root, &environment));
        let captures =
            captures.map_err(|error: StateError| environment.doubts.push(error.to_string())).unwrap_or_default();
        let plugins = state.plugins().unwrap_or_else(|error| {
            // Without an installed plugin, a request might go out unsigned.
            let is_grave = state.plugin_store().folder.exists();
            if is_grave { &mut environment.faults } else { &mut environment.doubts }.push(error.to_string());
            Inventory::default()
        });
        let lock = LockFile::read(&project.root, self).map_err(|fault| environment.faults.push(fault));
        let gate = plugins.gate(settings.version_gate, &lock.unwrap_or_default());

        let Resolved { sources, sections } = resolve(path, document, project, self, &gate);
        View { sources, sections, source, gate, environment, captures, own_credentials: OnceLock::new() }
    }

    pub fn environment_in(&self, project: &Project, folder: &Path) -> Environment {
        let load = || self.load_environment(project, folder);
        let Some(known) = &self.environments else { return load() };
        known.lock().entry(folder.to_owned()).or_insert_with(load).clone()
    }

    fn load_environment(&self, project: &Project, folder: &Path) -> Environment {
        let selection = self.selection(project);
        let mut environment = self.environment_of(project, folder, selection.as_ref().ok().and_then(Option::as_ref));
        environment.faults.extend(selection.err().map(|error| error.to_string()));
        environment
    }

    /// Puts the view into another environment than the selected one.
    pub(crate) fn switch_environment(&self, view: &mut View, name: &str) {
        let (project, folder) = (view.project(), view.path().parent().unwrap_or(view.path()));
        let selection = Profiles::load(project, self).select(None, Some(name));
        view.environment = self.environment_of(project, folder, selection.as_ref().ok());
        view.environment.faults.extend(selection.err().map(|error| error.to_string()));
        self.reload_captures(view);
    }

    /// Puts the view where a run with these overrides would be.
    pub fn lay_over(&self, view: &mut View, overrides: &Environment) {
        view.environment.add_stronger(overrides);
        if !overrides.named_files.is_empty() {
            self.reload_captures(view);
        }
    }

    /// The same file was read for the view, which holds any doubt about it.
    fn reload_captures(&self, view: &mut View) {
        view.captures = self.shown_captures(&Scope::new(&view.project().root, &view.environment)).unwrap_or_default();
    }

    pub(crate) fn environment_of(&self, project: &Project, folder: &Path, chosen: Option<&Selection>) -> Environment {
        let mut environment = Environment::load(project, folder, chosen, &self.os_variables(), self);
        // The person has named this file, so it may lie outside an agent's root.
        if let Some(path) = self.settings().env_file {
            match disk::read(&path).map(|text| self.named_layer(&text, &path)) {
                Ok(layer) => {
                    environment.add_stronger(&layer);
                    environment.faults.extend(layer.faults);
                }
                Err(error) => environment.faults.push(format!("`{}` {error}", path.display())),
            }
        }
        environment
    }

    /// The operating system's variables that `{{NAME}}` finds. An agent could have any of them sent to itself.
    pub(crate) fn os_variables(&self) -> OsEnvironment {
        if matches!(self.role, Role::Agent) { OsEnvironment::default() } else { Arc::clone(&self.os_environment) }
    }
}

impl View {
    pub fn document(&self) -> &Arc<Document> {
        self.sources.document()
    }

    pub fn path(&self) -> &Path {
        self.sources.path()
    }

    pub fn project(&self) -> &Project {
        &self.sources.project
    }

    /// The sections that have something to run, with their indexes.
    pub fn runnable(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.sections.iter().enumerate().filter(|(_, section)| section.is_runnable())
    }

    pub fn labels(&self) -> Vec<String> {
        self.sections.iter().filter_map(|section| section.label.clone()).collect()
    }

    /// The sections whose text holds `offset`: one, unless a link brings in several.
    pub fn sections_at(&self, offset: usize) -> impl Iterator<Item = (usize, &Section)> {
        let starts = self.sections.iter().map(|section| section.extent.start);
        let start = starts.clone().take_while(|start| *start <= offset).last().or(starts.min());
        self.sections.iter().enumerate().filter(move |(_, section)| Some(section.extent.start) == start)
    }

    /// The blocks that the file itself has for a section.
    pub fn own_blocks(&self, section: &Section) -> &[Block] {
        let blocks = self.document().blocks();
        let index_at = |offset| blocks.partition_point(|block| block.span.start < offset);
        &blocks[index_at(section.extent.start)..index_at(section.extent.end)]
    }

    /// The section's `response` block.
    pub fn recorded(&self, section: &Section) -> Option<&Block> {
        let is_its_record = |node: &Node| {
            node.is("response") && node.attr("requestUid").map(|it| it.value).as_deref() == section.request_uid()
        };
        self.own_blocks(section).iter().find(|block| block.node.as_deref().is_some_and(is_its_record))
    }
}
