//! Starts a registered server as its host would, and asks for its tools.

use super::config::ServerCommand;
use crate::block_on;
use anyhow::{Context, bail};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

const PATIENCE: Duration = Duration::from_secs(25);

pub(super) fn tools(ServerCommand { program, arguments }: &ServerCommand, root: &Path) -> anyhow::Result<Vec<String>> {
    block_on(async {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(root).kill_on_drop(true);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        tokio::time::timeout(PATIENCE, ask(child)).await.with_context(|| format!("no answer within {PATIENCE:?}"))?
    })
}

async fn ask(mut child: Child) -> anyhow::Result<Vec<String>> {
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("it has no standard streams")?;
    let client = json!({ "name": "voiden-ls mcp status", "version": env!("CARGO_PKG_VERSION") });
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
    ];
    // If it has ended already, its last words say more than this error would.
    let _ = input.write_all(messages.map(|message| format!("{message}\n")).concat().as_bytes()).await;
    let mut lines = BufReader::new(output).lines();
    while let Some(line) = lines.next_line().await? {
        let reply: Value = serde_json::from_str(&line).context("it does not speak MCP")?;
        if let Some(tools) = reply["result"]["tools"].as_array() {
            return Ok(tools.iter().filter_map(|tool| tool["name"].as_str()).map(str::to_owned).collect());
        }
    }
    let ended = child.wait_with_output().await?;
    bail!("it ended with {}: {}", ended.status, String::from_utf8_lossy(&ended.stderr).trim())
}
