//! The tools under one root, as a server sees them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::tools::{self, Tool};
use voiden_ls_analysis::{Source, View};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::{FileError, Files};
use voiden_ls_runner::{Runner, Workspace};
use voiden_ls_store::{Client, StateDir, void_files_in};

/// A folder whose tools are verified or served. It is read from disk, since unsaved text is not published.
#[derive(Clone)]
pub struct Project {
    workspace: Arc<Workspace>,
    client: Client,
    /// Beneath every environment.
    os_variables: OsEnvironment,
}

impl Project {
    pub fn new(state: StateDir, client: Client, with_os_variables: bool) -> Self {
        let os_variables = if with_os_variables { Arc::clone(&client.os_environment) } else { Arc::default() };
        Self { workspace: Workspace::new(state), client, os_variables }
    }

    pub fn root(&self) -> &Path {
        &self.client.root
    }

    /// Confined to the root, with captured variables and cookies of its own.
    pub fn runner(&self) -> Runner {
        Runner::isolated(Arc::clone(&self.workspace), self.client.clone())
    }

    /// Every tool under the root, and a message for each file that cannot be read.
    pub fn tools(&self) -> Result<(Vec<Tool>, Vec<String>), String> {
        let files = void_files_in(self.root(), false);
        let files = files.map_err(|error| format!("`{}` cannot be searched: {error}", self.root().display()))?;
        Ok(self.tools_in(&files))
    }

    pub fn tools_in(&self, files: &[PathBuf]) -> (Vec<Tool>, Vec<String>) {
        let (session, mut views) = (self.runner().session, HashMap::new());
        let mut open = |path: &Path| -> Result<Arc<View>, FileError> {
            let path = session.locate(path)?;
            if let Some(view) = views.get(&path) {
                return Ok(Arc::clone(view));
            }
            let context = session.context_in(path.parent().unwrap_or(&path)).over(&self.os_variables);
            let view = Arc::new(View::new(Arc::new(context), &path, &session.document(&path)?, Source::Disk));
            views.insert(path, Arc::clone(&view));
            Ok(view)
        };
        let (mut tools, mut unreadable) = (Vec::new(), Vec::new());
        for file in files {
            // Most files have no tool, and need not be parsed to tell.
            let view = session.text(file).and_then(|text| text.contains("tool").then(|| open(file)).transpose());
            match view {
                Ok(view) => tools.extend(view.iter().flat_map(|view| tools::in_file(view, &mut open))),
                Err(error) => unreadable.push(format!("`{}` {error}", file.display())),
            }
        }
        tools::distinct_names(&mut tools, &[]);
        tools::name_tools(&mut tools);
        (tools, unreadable)
    }

    /// Ends the sessions that its requests have left open at MCP servers.
    pub async fn close(&self) {
        self.workspace.close().await;
    }
}
