//! `voiden-ls publish`: serves a project's `tool` blocks, and nothing else. It takes the flags of Voiden's `voiden-mcp`.

mod access;
mod http;
mod log;
mod supervisor;
mod tunnel;

use crate::serve::RunFlags;
use crate::{Verdict, output, tool};
use anyhow::ensure;
use clap::Args;
use clap::builder::BoolishValueParser;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_mcp::Listing;
use voiden_ls_publish::{Options, Project, Publisher};

const DRAIN_TIMEOUT: Duration = Duration::from_secs(25);
/// A call has ended a moment before its reply is written.
const LAST_REPLIES: Duration = Duration::from_millis(250);

#[derive(Args)]
pub(crate) struct Publish {
    /// The folder whose tools are served [default: $VOIDEN_PROJECT_ROOT, else .]
    path: Option<PathBuf>,
    /// Verify every tool, print which would be served, and exit
    #[arg(long)]
    check: bool,
    /// List only search_tools and call_tool, however many tools there are
    #[arg(long, env = "VOIDEN_PUBLISH_DYNAMIC_TOOLS", value_parser = switch)]
    dynamic_tools: bool,
    /// Verify only at the start and after an edit [env: VOIDEN_PUBLISH_SCHEDULER=false]
    #[arg(long)]
    no_scheduler: bool,
    /// How often to look for verification rows that are due
    #[arg(long, env = "VOIDEN_PUBLISH_SCHEDULER_INTERVAL_MINUTES", value_name = "NUMBER", value_parser = minutes, default_value = "1")]
    scheduler_interval_minutes: Duration,
    /// Do not start again after a crash [env: VOIDEN_PUBLISH_RESTART=false]
    #[arg(long)]
    no_restart: bool,
    /// How many characters of a response's body a caller gets
    #[arg(long, value_name = "NUMBER", default_value_t = BODY_LIMIT)]
    body_limit: usize,
    /// Print an entry for a client's configuration, with the API key if there is one
    #[arg(long, env = "VOIDEN_PUBLISH_PRINT_CONFIG", value_parser = switch)]
    print_config: bool,
    /// Log every verification request, and not only those that fail
    #[arg(long, env = "VOIDEN_PUBLISH_VERBOSE", value_parser = switch)]
    verbose: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    web: http::HttpFlags,
}

/// Deployments often set a variable to nothing.
fn switch(text: &str) -> Result<bool, String> {
    use clap::builder::TypedValueParser;
    let parsed = || BoolishValueParser::new().parse_ref(&clap::Command::default(), None, text.trim().as_ref());
    if text.is_empty() { Ok(false) } else { parsed().map_err(|_| "write `true` or `false`".to_owned()) }
}

fn is_turned_off(variable: &str) -> anyhow::Result<bool> {
    let value = std::env::var(variable).ok().filter(|value| !value.is_empty());
    value.map_or(Ok(false), |value| {
        switch(&value).map(|is_on| !is_on).map_err(|help| anyhow::anyhow!("`{variable}`: {help}"))
    })
}

fn minutes(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse::<f64>().ok().map(|minutes| minutes * 60.0).filter(|it| (0.01..1e9).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "write a number above zero, such as `1` or `0.5`".to_owned())
}

impl Publish {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        ensure!(self.path.as_ref().is_none_or(|path| !path.is_file()), "name the project's folder, not a file");
        let project = tool::project(&self.run, self.path.clone())?;
        if self.check {
            return tool::check(&project);
        }
        self.web.check()?;
        let is_supervised = !(self.no_restart || is_turned_off("VOIDEN_PUBLISH_RESTART")?);
        if is_supervised && supervisor::restarts().is_none() {
            return crate::block_on(supervisor::supervise(self.web.http));
        }
        tool::check_setup(&project)?;
        let runtime = voiden_ls_hub::runtime()?;
        let verdict = runtime.block_on(async {
            let (stop, project) = (supervisor::stop_signal(self.web.http)?, project.clone());
            if self.web.http { self.on_http(project, stop).await } else { self.on_stdio(project, stop).await }
        });
        runtime.block_on(project.close());
        // A read of stdin cannot be cancelled, so it must not be waited for.
        runtime.shutdown_background();
        verdict
    }

    fn listing(&self) -> Listing {
        if self.dynamic_tools { Listing::Dynamic } else { Listing::Static }
    }

    fn start(&self, project: Project) -> anyhow::Result<Arc<Publisher>> {
        let is_scheduled = !(self.no_scheduler || is_turned_off("VOIDEN_PUBLISH_SCHEDULER")?);
        let interval = if is_scheduled { Some(self.scheduler_interval_minutes) } else { None };
        let publisher = Publisher::start(project, Options { interval, body_limit: self.body_limit });
        tokio::spawn(log::changes(publisher.changes(), self.verbose));
        Ok(publisher)
    }

    async fn on_stdio(&self, project: Project, stop: impl Future<Output = ()>) -> anyhow::Result<Verdict> {
        output::note(format!("Publishing {} on standard input and output", project.root().display()));
        let publisher = self.start(project)?;
        self.print(&publisher.project, &self.stdio_entry(&publisher.project)?);
        let is_resumed = supervisor::restarts().is_some_and(|count| count > 0);
        let (input, output) = (tokio::io::stdin(), tokio::io::stdout());
        let served = tokio::spawn(voiden_ls_mcp::serve_published(
            input,
            output,
            Arc::clone(&publisher),
            self.listing(),
            is_resumed,
        ));
        tokio::select! {
            ended = served => ended?.unwrap_or_else(output::warning),
            () = stop => drain(&publisher).await,
        }
        Ok(Verdict::Passed)
    }

    /// The entry for a host's list of servers. Its paths are absolute, since a host starts it in a folder of its own
    /// choice.
    fn stdio_entry(&self, project: &Project) -> anyhow::Result<Value> {
        let settings = project.runner().session.settings();
        let mut arguments = vec!["publish".to_owned(), project.root().display().to_string()];
        let switches = [
            ("--dynamic-tools", self.dynamic_tools),
            ("--allow-scripts", settings.allow_scripts),
            ("--no-scheduler", self.no_scheduler),
        ];
        for (flag, is_on) in switches {
            if is_on {
                arguments.push(flag.to_owned());
            }
        }
        let env_file = settings.env_file.map(|path| path.display().to_string());
        let options = [("--env", env_file), ("--profile", settings.profile), ("--environment", settings.environment)];
        let options =
            options.into_iter().chain(settings.allowed_hosts.into_iter().map(|host| ("--allow-host", Some(host))));
        arguments.extend(options.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
        Ok(json!({ "command": std::env::current_exe()?, "args": arguments }))
    }

    fn print(&self, project: &Project, entry: &Value) {
        if self.print_config {
            let name = project.root().file_name().unwrap_or_default().to_string_lossy();
            output::note(format!("{:#}", json!({ "mcpServers": { name: entry } })));
        }
    }
}

async fn drain(publisher: &Publisher) {
    if tokio::time::timeout(DRAIN_TIMEOUT, publisher.drain()).await.is_err() {
        output::note(format!("warning: calls were still in flight after {DRAIN_TIMEOUT:?}"));
    }
    tokio::time::sleep(LAST_REPLIES).await;
}
