//! Flags that several commands share, and the client that they describe.

use crate::{output, paths};
use anyhow::Context;
use clap::{Args, ValueEnum};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_hub::RunningHub;
use voiden_ls_project::{GateMode, Origin, dotenv};
use voiden_ls_runner::{BatchOptions, Runner, Workspace};
use voiden_ls_store::{Client, Policy, Session, Settings, StateDir, Store};

#[derive(Args, Default)]
pub(crate) struct ProjectFlags {
    /// The profile of environments to use
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "default")]
    profile: Option<String>,
    /// The environment to use, as a dotted path such as stage.eu
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
    /// What to do about a block that was saved with another plugin version
    #[arg(long, value_enum, value_name = "MODE", default_value_t, hide_default_value = true)]
    version_gate: VersionGate,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum VersionGate {
    /// Refuse as Voiden does, but only warn about a newer patch
    #[default]
    Default,
    /// Refuse exactly as Voiden does
    Strict,
    /// Never refuse
    Warn,
}

impl ProjectFlags {
    pub(crate) fn settings(&self) -> Settings {
        let version_gate = match self.version_gate {
            VersionGate::Default => GateMode::Default,
            VersionGate::Strict => GateMode::Strict,
            VersionGate::Warn => GateMode::Warn,
        };
        Settings {
            version_gate,
            profile: self.profile.clone(),
            environment: self.environment.clone(),
            ..Settings::default()
        }
    }
}

#[derive(Args, Default)]
pub(crate) struct VariableFlags {
    /// A .env file to lay over the environment
    #[arg(short, long, value_name = "FILE")]
    env: Option<PathBuf>,
    /// A variable to lay over all others; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    env_var: Vec<String>,
}

impl VariableFlags {
    pub(crate) fn batch_options(&self, session: &Session) -> anyhow::Result<BatchOptions> {
        let mut options = BatchOptions::default();
        if let Some(path) = &self.env {
            options.add_env_file(path, session).map_err(anyhow::Error::msg)?;
        }
        for (index, assignment) in self.env_var.iter().enumerate() {
            // It is not quoted back, since it may be a secret that has lost its name.
            let (name, value) = dotenv::argument(assignment)
                .with_context(|| format!("`--env-var` number {} is not `NAME=VALUE`", index + 1))?;
            options.overrides.set(name, value, Origin::Argument);
        }
        Ok(options)
    }
}

/// This process as a client, rooted in the working directory.
pub(crate) fn client(settings: Settings) -> anyhow::Result<Client> {
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let mut variables: BTreeMap<_, _> = variables.collect();
    let root = std::env::current_dir().context("the working directory cannot be read")?;
    make_authority_paths_absolute(&mut variables, &root);
    Ok(Client { root, other_roots: Vec::new(), os_environment: Arc::new(variables), umask: None, settings })
}

/// The hub reads these files, and its working directory is another.
fn make_authority_paths_absolute(variables: &mut BTreeMap<String, String>, folder: &Path) {
    for (name, value) in variables.iter_mut().filter(|(_, value)| !value.is_empty()) {
        let absolute = match name.to_ascii_uppercase().as_str() {
            "SSL_CERT_FILE" | "NODE_EXTRA_CA_CERTS" => Ok(folder.join(&value).into_os_string()),
            "SSL_CERT_DIR" => {
                let listed = std::env::split_paths(value).filter(|it| !it.as_os_str().is_empty());
                std::env::join_paths(listed.map(|it| folder.join(it)))
            }
            _ => continue,
        };
        if let Some(absolute) = absolute.ok().and_then(|it| it.into_string().ok()) {
            *value = absolute;
        }
    }
}

/// Commands work on the files on disk, in this process. They start no hub.
pub(crate) fn runner(paths: &[PathBuf], settings: Settings) -> anyhow::Result<Runner> {
    let client = Client {
        other_roots: paths.iter().filter_map(|path| paths::searched_folder(path)).collect(),
        ..client(settings)?
    };
    let workspace = Workspace::new(StateDir::from_environment()?);
    write_through_hub(&workspace.store);
    Ok(Runner::new(workspace, Policy::COMMAND_LINE, client))
}

/// Has the store write to an editor where that has unsaved edits of the file.
pub(crate) fn write_through_hub(store: &Store) {
    let on_merged = |path: &Path| {
        output::warning(format!(
            "`{}` has unsaved edits in an editor, so it is changed there; save it",
            path.display()
        ));
    };
    store.hub.get_or_init(|| Arc::new(RunningHub::new(store.state.clone(), on_merged)));
}

/// Like [`runner`], for a command that sends nothing.
pub(crate) fn session(paths: &[PathBuf], settings: Settings) -> anyhow::Result<Arc<Session>> {
    Ok(runner(paths, settings)?.session)
}
