//! Publishing over HTTP.

use super::access::AccessFlags;
use super::tunnel::Tunnel;
use super::{Publish, drain, switch};
use crate::serve::listen;
use crate::{Verdict, output};
use anyhow::ensure;
use clap::Args;
use serde_json::json;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use url::Url;
use voiden_ls_mcp::{HttpOptions, HttpServer};
use voiden_ls_model::plan::parse_duration;
use voiden_ls_publish::Project;

const REMEDY: &str = "add `--api-key` or `--oauth`, or `--allow-unauthenticated` if that is what you want";

#[derive(Args)]
#[command(next_help_heading = "HTTP")]
pub(super) struct HttpFlags {
    /// Serve streamable HTTP instead of standard input and output
    #[arg(long)]
    pub(super) http: bool,
    /// The port to listen on
    #[arg(long, env = "VOIDEN_PUBLISH_PORT", default_value_t = 3000)]
    port: u16,
    /// The address to listen on. Any but loopback needs authentication.
    #[arg(long, env = "VOIDEN_PUBLISH_HOST", default_value = "127.0.0.1")]
    host: String,
    /// Where clients reach this server, behind a proxy
    #[arg(long, env = "VOIDEN_PUBLISH_PUBLIC_URL", value_name = "URL")]
    public_url: Option<Url>,
    /// Get a public address from cloudflared, which has to be on the PATH
    #[arg(long, env = "VOIDEN_PUBLISH_TUNNEL", value_parser = switch)]
    tunnel: bool,
    /// Serve beyond loopback, or through a tunnel, to anyone at all
    #[arg(long)]
    allow_unauthenticated: bool,
    /// How long an idle session lasts
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "60m")]
    session_timeout: Duration,
    /// How many sessions may be open
    #[arg(long, value_name = "NUMBER", default_value_t = 1000)]
    max_sessions: usize,
    #[command(flatten)]
    access: AccessFlags,
}

impl HttpFlags {
    fn is_open_by_mistake(&self) -> bool {
        !self.access.is_on() && !self.allow_unauthenticated
    }

    pub(super) fn check(&self) -> anyhow::Result<()> {
        ensure!(self.http || !self.tunnel, "`--tunnel` needs `--http`");
        ensure!(self.http || !self.access.is_on(), "an API key and OAuth are for HTTP; add `--http`");
        ensure!(
            !(self.tunnel && self.is_open_by_mistake()),
            "anyone could send requests through the tunnel with your credentials; {REMEDY}"
        );
        ensure!(
            self.public_url.as_ref().is_none_or(|url| matches!(url.scheme(), "http" | "https")),
            "start `--public-url` with `https://`"
        );
        Ok(())
    }
}

impl Publish {
    pub(super) async fn on_http(&self, project: Project, stop: impl Future<Output = ()>) -> anyhow::Result<Verdict> {
        let flags = &self.web;
        let sso = flags.access.sso()?;
        let remedy = if flags.is_open_by_mistake() { Some(REMEDY) } else { None };
        let (listener, own_name) = listen(&flags.host, flags.port, remedy)?;
        let address = listener.local_addr()?;
        let reachable = if address.ip().is_unspecified() {
            SocketAddr::from((Ipv4Addr::LOCALHOST, address.port()))
        } else {
            address
        };
        let local = format!("http://{reachable}");
        let mut tunnel = None;
        if flags.tunnel {
            match Tunnel::spawn(&local)?.until_open().await {
                Ok(open) => tunnel = Some(open),
                Err(error) => return Ok(failed(&error)),
            }
        }
        let public = tunnel.as_ref().and_then(|it| it.address.clone()).or_else(|| flags.public_url.clone());
        let base = match &public {
            Some(url) => url.clone(),
            None => Url::parse(&format!("http://{address}"))?,
        };
        let (access, key) = flags.access.open(&project, base.clone(), sso)?;
        if !flags.access.is_on() && (public.is_some() || !address.ip().is_loopback()) {
            output::warning("whoever can reach this server can call its tools");
        }

        let names = public.iter().chain(&flags.public_url).filter_map(|url| url.host_str().map(str::to_owned));
        let options = HttpOptions {
            address,
            public_hosts: names.chain(own_name).collect(),
            token: None,
            session_timeout: flags.session_timeout,
            max_sessions: flags.max_sessions,
        };
        let url = format!(
            "{}/mcp",
            public.as_ref().map_or(&*local, Url::as_str).trim_end_matches('/').trim_end_matches("/mcp")
        );
        output::note(format!("Publishing {} at http://{address}/mcp", project.root().display()));
        if public.is_some() {
            output::note(format!("Clients reach it at {url}"));
        }
        let mut entry = json!({ "type": "http", "url": url });
        if let Some(key) = key {
            entry["headers"] = json!({ "Authorization": format!("Bearer {key}") });
        }
        self.print(&project, &entry);

        let publisher = self.start(project)?;
        let server = Arc::new(HttpServer::publishing(Arc::clone(&publisher), self.listing(), access, options));
        let accept = voiden_ls_hub::accept_all(&listener, |stream| {
            let server = Arc::clone(&server);
            async move { server.serve_connection(stream).await }
        });
        // It goes on accepting while it drains, so that `/health` can say so.
        let until_stopped = async {
            let verdict = tokio::select! {
                () = stop => Verdict::Passed,
                Some(error) = async { Some(tunnel.as_mut()?.until_closed().await) } => failed(&error),
            };
            drain(&publisher).await;
            verdict
        };
        tokio::select! {
            Err(error) = accept => Err(error.into()),
            verdict = until_stopped => Ok(verdict),
        }
    }
}

/// Reports a tunnel's failure. Unlike a wrong flag, this may pass, so the supervisor tries again.
fn failed(error: &anyhow::Error) -> Verdict {
    output::error(error);
    Verdict::Failed
}
