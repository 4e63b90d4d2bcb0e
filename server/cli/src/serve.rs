//! The entries that serve: `voiden-ls` for an editor, and `--mcp`, `mcp-stdio` and `mcp serve` for an agent.

use crate::flags::{self, ProjectFlags};
use crate::{Verdict, output};
use anyhow::{Context, bail, ensure};
use clap::Args;
use std::net::{IpAddr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;
use voiden_ls_hub::{ClientKind, HttpOptions, RelayError};
use voiden_ls_model::plan::parse_duration;
use voiden_ls_publish::Project;
use voiden_ls_runner::BatchOptions;
use voiden_ls_store::{Client, Settings, StateDir, real_path};

#[derive(Args)]
pub(crate) struct Serve {
    /// Be a language server (the default)
    #[arg(long, conflicts_with = "mcp")]
    stdio: bool,
    /// Be an MCP server
    #[arg(long)]
    mcp: bool,
    /// The folder that the agent is confined to [default: $VOIDEN_PROJECT_ROOT, else the working directory]
    #[arg(requires = "mcp")]
    root: Option<PathBuf>,
    #[command(flatten)]
    server: ServerFlags,
    /// Some editors always pass this. The end of standard input already says when the editor has gone.
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
}

#[derive(Args)]
pub(crate) struct ServeAgent {
    /// The folder that the agent is confined to; a file stands for its project [default: $VOIDEN_PROJECT_ROOT, else .]
    path: Option<PathBuf>,
    #[command(flatten)]
    server: ServerFlags,
    /// Serve streamable HTTP instead of standard input and output
    #[arg(long)]
    http: bool,
    #[arg(short, long, requires = "http", default_value_t = 3000)]
    port: u16,
    /// The address to listen on. Any but loopback needs a token.
    #[arg(long, requires = "http", default_value = "127.0.0.1")]
    host: String,
    /// What clients must send as `Authorization: Bearer`. Other users can read a command line, so prefer the variable.
    #[arg(long, env = "VOIDEN_LS_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A further name that clients reach this server by; may be repeated
    #[arg(long, requires = "http", value_name = "NAME")]
    public_host: Vec<String>,
    /// How long an idle session lasts
    #[arg(long, requires = "http", value_name = "TIME", value_parser = parse_duration, default_value = "60m")]
    session_timeout: Duration,
    #[arg(long, requires = "http", value_name = "NUMBER", default_value_t = 1000)]
    max_sessions: usize,
}

#[derive(Args)]
pub(crate) struct ServeWithTools {
    #[command(flatten)]
    serve: ServeAgent,
    /// Verify the project's `tool` blocks, print which would be served, and exit
    #[arg(long)]
    check: bool,
}

#[derive(Args)]
struct ServerFlags {
    /// Serve in this process, and share no unsaved text or runs with other clients
    #[arg(long)]
    standalone: bool,
    /// Offer an agent no tool that writes a file
    #[arg(long)]
    read_only: bool,
    /// Let an agent install and update third-party plugins, which run with your rights
    #[arg(long)]
    allow_plugin_install: bool,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Args, Default)]
pub(crate) struct RunFlags {
    /// Let scripts and third-party plugins run in Node, Python and bash, with your rights
    #[arg(long)]
    allow_scripts: bool,
    /// Send only to this host, host:port or *.domain; may be repeated
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    /// A .env file to lay over the environment
    #[arg(short, long, value_name = "FILE")]
    env: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Serve {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let (kind, client) = match self.mcp {
            true => (ClientKind::Agent, self.server.agent(self.root)?),
            false => (ClientKind::Editor, self.server.run.client()?),
        };
        self.server.on_stdio(kind, client)
    }
}

impl ServeWithTools {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let mut client = self.serve.server.agent(self.serve.path.clone())?;
        if self.check {
            return crate::tool::check(&Project::new(StateDir::from_environment()?, client, false));
        }
        client.settings.publishes_tools = true;
        self.serve.serve(client)
    }
}

impl ServeAgent {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let client = self.server.agent(self.path.clone())?;
        self.serve(client)
    }

    fn serve(self, client: Client) -> anyhow::Result<Verdict> {
        if !self.http {
            return self.server.on_stdio(ClientKind::Agent, client);
        }
        let token = self.token.filter(|token| !token.is_empty());
        let (listener, own_name) = listen(&self.host, self.port, token.is_none().then_some("set `VOIDEN_LS_TOKEN`"))?;
        let address = listener.local_addr()?;
        let public_hosts = self.public_host.into_iter().chain(own_name).collect();
        let options = HttpOptions {
            address,
            public_hosts,
            token,
            session_timeout: self.session_timeout,
            max_sessions: self.max_sessions,
        };
        output::line(format!("Serving {} at http://{address}/mcp", output::inert(client.root.display())));
        self.server.through_hub(
            client,
            |client, state| voiden_ls_hub::relay_http(&listener, client, options.clone(), state),
            |client, state| voiden_ls_hub::standalone_http(&listener, client, options.clone(), state),
        )
    }
}

/// With the host's name, if clients may use that. A server that has a `remedy` to give listens only on loopback.
pub(crate) fn listen(host: &str, port: u16, remedy: Option<&str>) -> anyhow::Result<(TcpListener, Option<String>)> {
    let host = host.trim_matches(['[', ']']);
    let found = (host, port).to_socket_addrs().with_context(|| format!("`{host}` is not an address"))?;
    let addresses: Vec<SocketAddr> = found.collect();
    if let Some(remedy) = remedy.filter(|_| !addresses.iter().all(|it| it.ip().is_loopback())) {
        bail!("whoever can reach {host} could send requests with your credentials; {remedy}");
    }
    let listener = TcpListener::bind(&addresses[..]);
    let listener =
        listener.with_context(|| format!("cannot listen on {host}, port {port}; see `--host` and `--port`"))?;
    Ok((listener, host.parse::<IpAddr>().is_err().then(|| host.to_owned()).filter(|it| it != "localhost")))
}

impl RunFlags {
    fn client(&self) -> anyhow::Result<Client> {
        if let Some(path) = &self.env {
            let session = flags::session(&[], Settings::default())?;
            BatchOptions::default().add_env_file(path, &session).map_err(anyhow::Error::msg)?;
        }
        flags::client(Settings {
            allow_scripts: self.allow_scripts,
            allowed_hosts: self.allow_host.clone(),
            env_file: self.env.as_deref().map(real_path),
            ..self.project.settings()
        })
    }

    pub(crate) fn agent(&self, root: Option<PathBuf>) -> anyhow::Result<Client> {
        let mut client = self.client()?;
        client.root.extend(root.or_else(|| std::env::var_os("VOIDEN_PROJECT_ROOT").map(PathBuf::from)));
        client.root = real_path(&client.root);
        if let Some(folder) = client.root.parent().filter(|_| client.root.is_file()) {
            client.root = flags::session(&[], Settings::default())?.project_in(folder).root;
        }
        ensure!(client.root.is_dir(), "the root `{}` does not exist", client.root.display());
        Ok(client)
    }
}

impl ServerFlags {
    fn agent(&self, root: Option<PathBuf>) -> anyhow::Result<Client> {
        let mut client = self.run.agent(root)?;
        client.settings.read_only = self.read_only;
        client.settings.allow_plugin_install = self.allow_plugin_install;
        Ok(client)
    }

    fn on_stdio(&self, kind: ClientKind, client: Client) -> anyhow::Result<Verdict> {
        self.through_hub(
            client,
            |client, state| voiden_ls_hub::relay(kind, client, state),
            |client, state| voiden_ls_hub::standalone(kind, client, state),
        )
    }

    fn through_hub(
        &self,
        mut client: Client,
        relay: impl FnOnce(Client, &StateDir) -> Result<(), RelayError>,
        alone: impl FnOnce(Client, StateDir) -> std::io::Result<()>,
    ) -> anyhow::Result<Verdict> {
        let state = StateDir::from_environment()?;
        let reason = if self.standalone {
            "this server was started with `--standalone`".to_owned()
        } else {
            match relay(client.clone(), &state) {
                Ok(()) => return Ok(Verdict::Passed),
                Err(RelayError::Failed(reason)) => {
                    output::error(reason);
                    return Ok(Verdict::Failed);
                }
                Err(RelayError::HubDied(reason)) => {
                    output::error(reason);
                    return Ok(Verdict::HubDied);
                }
                Err(RelayError::NoHub(reason)) => {
                    output::warning(format!(
                        "there is no hub ({reason}), so this server is unshared: editors and agents will not see each other's unsaved text"
                    ));
                    format!("there is no hub ({reason})")
                }
            }
        };
        client.settings.unshared = Some(reason);
        alone(client, state)?;
        Ok(Verdict::Passed)
    }
}
