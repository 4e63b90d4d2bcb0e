//! One Node process: a line of JSON in, and lines of events out until the reply.

use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout, Command};
use voiden_ls_engine::plugins::{Changes, Effects, Hook, ReportedEntry};
use voiden_ls_model::OsEnvironment;
use voiden_ls_model::plan::parse_duration;
use voiden_ls_project::InstalledPlugin;
use voiden_ls_script::{DEFAULT_TIME_LIMIT, ProcessGroup};

const HOST: &str = concat!(include_str!("context.js"), include_str!("pipeline.js"), include_str!("main.js"));
/// Node's program, which reads the host from its first line of input. The host is too long for a Windows command line.
const BOOTSTRAP: &str = "const lines = require('readline').createInterface({ input: process.stdin }); \
    lines.once('line', (text) => new Function('require', 'lines', JSON.parse(text))(require, lines))";
/// The byte that starts each event, since a runner's own children may write to the same pipe.
const MARK: &[u8] = b"\x1e";
const INHERITED: [&str; 9] =
    ["PATH", "HOME", "LANG", "TZ", "TMPDIR", "NODE_EXTRA_CA_CERTS", "SYSTEMROOT", "TEMP", "USERPROFILE"];
const TIME_LIMIT_VARIABLE: &str = "VOIDEN_LS_PLUGIN_TIMEOUT";
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const MAX_LOGS: usize = 1000;

/// All that two processes have to agree in for one to stand in for the other.
#[derive(PartialEq)]
pub(super) struct ProcessKey {
    /// The id and the hash of each runner.
    code: Vec<(String, String)>,
    folder: PathBuf,
    environment: BTreeMap<String, String>,
    time_limit: Duration,
}

pub(super) struct Process {
    pub(super) key: ProcessKey,
    /// The steps that a runner has a hook for.
    pub(super) steps: Vec<Hook>,
    group: ProcessGroup,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    running: ActiveRunner,
}

/// The runner that was last called, and so is to blame for a hang or a crash.
#[derive(Deserialize)]
struct ActiveRunner {
    plugin: String,
    /// What it was doing, such as "in its `pre-send` hook".
    during: String,
}

pub(super) struct PluginFailure {
    pub(super) plugin: String,
    pub(super) what: String,
    pub(super) help: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum HostEvent {
    Running(ActiveRunner),
    Entry(ReportedEntry),
    Failed { plugin: String, what: String },
    Done { steps: Vec<Hook>, result: Value },
}

impl ProcessKey {
    pub(super) fn new(
        plugins: &[&InstalledPlugin],
        folder: &Path,
        environment: &OsEnvironment,
    ) -> Result<Self, PluginFailure> {
        let code: Vec<_> = plugins.iter().map(|plugin| (plugin.id.clone(), plugin.sha256.clone())).collect();
        let time_limit = match environment.get(TIME_LIMIT_VARIABLE).filter(|text| !text.is_empty()) {
            Some(text) => parse_duration(text).ok().filter(|limit| !limit.is_zero()).ok_or_else(|| PluginFailure {
                help: Some("write it as in `30s`".to_owned()),
                ..PluginFailure::of(
                    &code[0].0,
                    format!("was not loaded: `{TIME_LIMIT_VARIABLE}` is not a length of time"),
                )
            })?,
            None => DEFAULT_TIME_LIMIT,
        };
        let inherited = environment.iter().filter(|(name, _)| INHERITED.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let environment = inherited.map(|(name, value)| (name.clone(), value.clone())).collect();
        Ok(Self { code, folder: folder.to_owned(), environment, time_limit })
    }

    pub(super) fn is_outdated_by(&self, other: &Self) -> bool {
        self.folder == other.folder && self.code != other.code
    }
}

impl Process {
    /// Starts Node and loads the runners. It also gives what they registered.
    pub(super) async fn start(key: ProcessKey, runners: Vec<Value>) -> Result<(Self, Value), PluginFailure> {
        let plugin = key.code[0].0.clone();
        let mut process = Self::spawn(key).map_err(|error| match error.kind() {
            ErrorKind::NotFound => PluginFailure {
                help: Some("install Node 18 or later".to_owned()),
                ..PluginFailure::of(&plugin, "needs Node, but there is no `node` on PATH".to_owned())
            },
            _ => PluginFailure::of(&plugin, format!("needs Node, which cannot be started: {error}")),
        })?;
        let lines = format!("{}\n{}\n", json!(HOST), json!({ "runners": Value::Array(runners) }));
        let limit = process.key.time_limit.max(DEFAULT_TIME_LIMIT);
        let registered = process.exchange(&lines, limit, &mut Vec::new()).await?;
        Ok((process, registered))
    }

    fn spawn(key: ProcessKey) -> io::Result<Self> {
        let mut command = Command::new("node");
        command.args(["--max-old-space-size=512", "-e", BOOTSTRAP]).current_dir(&key.folder);
        command.env_clear().envs(&key.environment).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut group = ProcessGroup::spawn(command)?;
        let (input, output) = group.pipes().ok_or(ErrorKind::BrokenPipe)?;
        let running = ActiveRunner { plugin: key.code[0].0.clone(), during: "as Node started".to_owned() };
        Ok(Self { key, steps: Vec::new(), group, input, output: BufReader::new(output), running })
    }

    pub(super) fn is_alive(&mut self) -> bool {
        self.group.is_running()
    }

    pub(super) async fn step(&mut self, message: &Value, effects: &mut Effects) -> Result<(), PluginFailure> {
        let result = self.exchange(&format!("{message}\n"), self.key.time_limit, &mut effects.entries).await?;
        effects.changes = serde_json::from_value::<Changes>(result).map_err(|error| {
            self.running.failure(&format!("left a request or response that cannot be used ({error})"))
        })?;
        Ok(())
    }

    async fn exchange(
        &mut self,
        lines: &str,
        limit: Duration,
        entries: &mut Vec<ReportedEntry>,
    ) -> Result<Value, PluginFailure> {
        let Self { input, output, running, steps, .. } = self;
        let read = async {
            let (mut output, mut line, mut logs) = (output.take(MAX_OUTPUT_BYTES), Vec::new(), 0);
            while output.read_until(b'\n', &mut line).await.is_ok() && line.ends_with(b"\n") {
                let event = match line.strip_prefix(MARK) {
                    Some(event) => Some(serde_json::from_slice(event).map_err(|error| {
                        running.failure(&format!("reported something that cannot be read ({error})"))
                    })?),
                    None if line.len() > 1 => {
                        Some(HostEvent::Entry(ReportedEntry::log(String::from_utf8_lossy(&line).trim_end())))
                    }
                    None => None,
                };
                match event {
                    Some(HostEvent::Running(now)) => *running = now,
                    Some(HostEvent::Entry(entry)) if entry.passed.is_some() => entries.push(entry),
                    Some(HostEvent::Entry(log)) => {
                        logs += 1;
                        if logs <= MAX_LOGS {
                            entries.push(log);
                        }
                    }
                    Some(HostEvent::Failed { plugin, what }) => return Err(PluginFailure::of(&plugin, what)),
                    Some(HostEvent::Done { steps: now, result }) => {
                        *steps = now;
                        return Ok(result);
                    }
                    None => {}
                }
                line.clear();
            }
            Err(match output.limit() {
                0 => running.failure(&format!("wrote more than the limit of {} MiB", MAX_OUTPUT_BYTES >> 20)),
                _ => running.failure("crashed"),
            })
        };
        // A process that cannot be written to has ended, which reading then finds out.
        let both = async { tokio::join!(input.write_all(lines.as_bytes()), read).1 };
        tokio::time::timeout(limit, both).await.unwrap_or_else(|_| {
            let help = format!("allow more time with `{TIME_LIMIT_VARIABLE}`, or disable the plugin");
            Err(PluginFailure { help: Some(help), ..self.running.failure(&format!("did not finish within {limit:?}")) })
        })
    }
}

impl ActiveRunner {
    fn failure(&self, what: &str) -> PluginFailure {
        PluginFailure::of(&self.plugin, format!("{what} {}", self.during))
    }
}

impl PluginFailure {
    pub(super) fn of(plugin: &str, what: String) -> Self {
        Self { plugin: plugin.to_owned(), what, help: None }
    }

    pub(super) fn summary(&self) -> String {
        format!("the plugin `{}` {}", self.plugin, self.what)
    }
}

impl fmt::Display for PluginFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary())?;
        if let Some(help) = &self.help {
            write!(f, "; {help}")?;
        }
        Ok(())
    }
}
