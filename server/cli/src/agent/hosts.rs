//! The programs that agents run in, and where each looks in a project.

use clap::Args;

pub(super) struct AgentHost {
    pub(super) name: &'static str,
    /// The host's file of servers, in JSON with comments or in TOML.
    pub(super) config: &'static str,
    /// The key under which it lists servers.
    pub(super) servers: &'static str,
    pub(super) skills: &'static str,
    /// How its file names the project's folder. A host without a way starts the server there.
    pub(super) portable_root: Option<&'static str>,
    pub(super) next_step: &'static str,
}

pub(super) const WORKSPACE_FOLDER: &str = "${workspaceFolder}";

/// The variables that the server reads. Codex passes on only those that the entry names.
pub(super) const SERVER_VARIABLES: &[&str] = &[
    "VOIDEN_LS_HOME",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "NETRC",
    "VOIDEN_LS_PLUGIN_REGISTRY",
    "VOIDEN_LS_PLUGIN_RELEASES",
    "VOIDEN_LS_PLUGIN_TIMEOUT",
    "VOIDEN_LS_PLUGIN_TOKEN",
];

static HOSTS: [AgentHost; 4] = [
    AgentHost {
        name: "Claude Code",
        config: ".mcp.json",
        servers: "mcpServers",
        skills: ".claude/skills",
        portable_root: None,
        next_step: "Approve the server when it next starts.",
    },
    AgentHost {
        name: "Codex",
        config: ".codex/config.toml",
        servers: "mcp_servers",
        skills: ".agents/skills",
        portable_root: None,
        next_step: "It reads that file only in a project that you trust.",
    },
    AgentHost {
        name: "Cursor",
        config: ".cursor/mcp.json",
        servers: "mcpServers",
        skills: ".cursor/skills",
        portable_root: Some(WORKSPACE_FOLDER),
        next_step: "Switch the server on in its MCP settings.",
    },
    AgentHost {
        name: "VS Code",
        config: ".vscode/mcp.json",
        servers: "servers",
        skills: ".github/skills",
        portable_root: Some(WORKSPACE_FOLDER),
        next_step: "Trust the server when it asks.",
    },
];

#[derive(Args)]
pub(super) struct HostFlags {
    /// For Claude Code. Without a host: Claude Code and Codex to install, and all otherwise.
    #[arg(long)]
    claude: bool,
    /// Codex
    #[arg(long)]
    codex: bool,
    /// Cursor
    #[arg(long)]
    cursor: bool,
    /// VS Code
    #[arg(long)]
    vscode: bool,
}

impl HostFlags {
    pub(super) fn or_usual(&self) -> Vec<&'static AgentHost> {
        self.or(&HOSTS[..2])
    }

    pub(super) fn or_all(&self) -> Vec<&'static AgentHost> {
        self.or(&HOSTS)
    }

    fn or(&self, default: &'static [AgentHost]) -> Vec<&'static AgentHost> {
        let flags = [self.claude, self.codex, self.cursor, self.vscode];
        let mut named = Vec::new();
        for (host, is_named) in HOSTS.iter().zip(flags) {
            if is_named {
                named.push(host);
            }
        }
        if named.is_empty() { default.iter().collect() } else { named }
    }
}
