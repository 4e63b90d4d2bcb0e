//! A quick tunnel, by Cloudflare's `cloudflared`. It ends with this value.

use anyhow::{Context, anyhow};
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};
use url::Url;

const START_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct Tunnel {
    pub(super) address: Option<Url>,
    log: Lines<BufReader<ChildStderr>>,
    last_line: String,
    _process: Child,
}

impl Tunnel {
    pub(super) fn spawn(local: &str) -> anyhow::Result<Self> {
        let mut command = Command::new("cloudflared");
        command.args(["tunnel", "--url", local]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.kill_on_drop(true).spawn().context("`--tunnel` needs `cloudflared` on the PATH")?;
        let log = BufReader::new(process.stderr.take().context("cloudflared has no log")?).lines();
        Ok(Self { address: None, log, last_line: String::new(), _process: process })
    }

    pub(super) async fn until_open(mut self) -> anyhow::Result<Self> {
        let deadline = tokio::time::Instant::now() + START_TIMEOUT;
        while self.address.is_none() {
            let read = tokio::time::timeout_at(deadline, self.read_line()).await;
            read.map_err(|_| anyhow!("cloudflared gave no address within {START_TIMEOUT:?}: {}", self.last_line))??;
            self.address =
                self.last_line.split([' ', '"', '|']).filter_map(|word| Url::parse(word).ok()).find(is_tunnel);
        }
        Ok(self)
    }

    /// Waits for the tunnel to end. Its log has to be read, or it would block.
    pub(super) async fn until_closed(&mut self) -> anyhow::Error {
        loop {
            if let Err(error) = self.read_line().await {
                return error;
            }
        }
    }

    async fn read_line(&mut self) -> anyhow::Result<()> {
        self.last_line =
            self.log.next_line().await?.with_context(|| format!("cloudflared has ended: {}", self.last_line))?;
        Ok(())
    }
}

/// Whether an address in the log is the tunnel's. Errors there name the service's own address.
fn is_tunnel(url: &Url) -> bool {
    url.scheme() == "https"
        && url.host_str().and_then(|host| host.strip_suffix(".trycloudflare.com")).is_some_and(|it| it != "api")
}
