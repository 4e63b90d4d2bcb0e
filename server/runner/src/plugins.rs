//! A session's way to the plugins: managing them, and running the third-party ones that it may run.

use crate::Runner;
use voiden_ls_analysis::View;
use voiden_ls_engine::Caller;
use voiden_ls_engine::plugins::Loading;
use voiden_ls_format::{Code, Problem, Subject};
use voiden_ls_plugins::{HostConfig, Manager};
use voiden_ls_project::Section;
use voiden_ls_store::Session;

pub fn plugin_manager(session: &Session) -> Result<Manager<'_>, String> {
    let state = &session.store.state;
    // This makes the state folder too, for its owner alone.
    state.folder("locks").map_err(|error| format!("`{}` cannot be used: {error}", state.path().display()))?;
    Ok(Manager { records: state, store: state.plugin_store(), os_environment: &session.os_environment })
}

impl Runner {
    /// Any plugin may act on any request, so without trust none is sent: it might go out unsigned.
    pub(crate) fn load_plugins<'a>(
        &'a self,
        view: &'a View,
        section: &'a Section,
        caller: &'a dyn Caller,
    ) -> Option<Loading<'a>> {
        let id = &view.gate().runners().next()?.id;
        Some(Box::pin(async move {
            caller.allow_scripts(&format!("Node for the plugin `{id}`")).await.map_err(|remedy| {
                let message = format!("the plugin `{id}` runs with your rights, which is not allowed here");
                Problem::error(Code::PluginFailed, section.head, message)
                    .with_help(format!("{remedy}; or run `voiden-ls plugin disable {id}`"))
                    .with_subject(Subject::Plugin(id.clone()))
            })?;
            let launch = HostConfig {
                plugins: view.gate().runners().collect(),
                store: self.session.store.state.plugin_store(),
                root: &view.project().root,
                os_environment: &self.session.os_environment,
            };
            self.workspace.plugin_hosts.lend(&launch, section).await
        }))
    }
}
