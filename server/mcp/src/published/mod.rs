//! The tools of a project's `tool` blocks, as one client sees them.

mod dynamic;

use crate::server::Server;
use crate::tools::Reply;
use crate::transport;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use rmcp::service::SubscriptionContext;
use rmcp::{Peer, RoleServer, ServiceExt};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::watch::Receiver;
use tokio_util::sync::{CancellationToken, DropGuard};
use voiden_ls_analysis::tools::RESERVED_NAMES;
use voiden_ls_publish::{Catalog, Entry, Options, Project, Publisher};
use voiden_ls_runner::{Runner, Workspace};
use voiden_ls_store::Client;

pub(crate) const INSTRUCTIONS: &str = "Each tool calls an API, and is offered only while it is known to work, so the list \
    can change. A description that starts with a warning belongs to a tool that is unverified or failing.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// One MCP tool for each.
    Static,
    /// `search_tools` and `call_tool`, however many there are.
    Dynamic,
    WithFixedTools,
}

pub(crate) struct Published {
    publisher: Arc<Publisher>,
    listing: Listing,
    /// Holds what this client's calls capture.
    caller: Arc<Runner>,
    /// As it was before the client could list anything.
    first: Arc<Catalog>,
    gone: CancellationToken,
    _until_dropped: DropGuard,
}

/// An agent can write a `tool` block, so here those get no variable of the operating system either.
pub(crate) fn publisher_for(workspace: &Workspace, client: &Client) -> Option<Arc<Publisher>> {
    let project = || Project::new(workspace.store.state.clone(), client.clone(), false);
    client.settings.publishes_tools.then(|| Publisher::start(project(), Options::default()))
}

/// Serves published tools, and no others, to one client until it leaves.
/// One that `is_resumed` has had its handshake with an earlier process.
pub async fn serve_published(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
    publisher: Arc<Publisher>,
    listing: Listing,
    is_resumed: bool,
) -> Result<(), String> {
    let (server, transport) =
        (Server::of_published(publisher, listing), transport::answering_everything(input, output));
    let service = if is_resumed {
        let service = rmcp::service::serve_directly(server, transport, None);
        if let Some(it) = &service.service().published {
            it.announce_changes_to(service.peer().clone());
        }
        service
    } else {
        server.serve(transport).await.map_err(|error| format!("the client left without a session: {error}"))?
    };
    service.waiting().await.map(drop).map_err(|error| error.to_string())
}

impl Server {
    pub(crate) fn of_published(publisher: Arc<Publisher>, listing: Listing) -> Self {
        let published = Published::new(publisher, listing);
        Self { runner: Arc::clone(&published.caller), handles: None, published: Some(published) }
    }
}

impl Published {
    pub(crate) fn new(publisher: Arc<Publisher>, listing: Listing) -> Self {
        let (caller, gone) = (Arc::new(publisher.project.runner()), CancellationToken::new());
        Self { first: publisher.current(), publisher, listing, caller, _until_dropped: gone.clone().drop_guard(), gone }
    }

    pub(crate) fn has_fixed_tools(&self) -> bool {
        self.listing == Listing::WithFixedTools
    }

    pub(crate) async fn list(&self) -> Vec<Tool> {
        if self.listing == Listing::Dynamic {
            return dynamic::tools();
        }
        let catalog = self.publisher.catalog().await;
        catalog.served().map(|entry| describe(entry, &catalog)).collect()
    }

    /// Whether one of them has the name of this fixed tool, and so takes its place. Only the oldest names are reserved.
    pub(crate) async fn replaces(&self, name: &str) -> bool {
        !RESERVED_NAMES.contains(&name) && self.list().await.iter().any(|tool| tool.name == name)
    }

    /// Nothing if there is no such tool.
    pub(crate) async fn call(&self, name: &str, arguments: JsonObject) -> Option<CallToolResult> {
        match self.listing {
            Listing::Dynamic => dynamic::call(self, name, arguments).await,
            Listing::Static | Listing::WithFixedTools => self.run(name, arguments).await,
        }
    }

    async fn run(&self, name: &str, arguments: JsonObject) -> Option<CallToolResult> {
        Some(match self.publisher.call(&self.caller, name, arguments).await? {
            Ok(result) => Reply::new(json!(result), !result.success).into_result(),
            Err(reason) => failure(reason),
        })
    }

    /// For the revisions that have sessions.
    pub(crate) fn announce_changes_to(&self, peer: Peer<RoleServer>) {
        let (mut changes, mut known) = (self.publisher.changes(), Arc::clone(&self.first));
        tokio::spawn(self.gone.clone().run_until_cancelled_owned(async move {
            while next_listing(&mut changes, &mut known).await.is_some() {
                // A client that is between two streams gets the next one.
                let _ = peer.notify_tool_list_changed().await;
            }
        }));
    }

    pub(crate) async fn announce_changes_in(&self, subscription: &SubscriptionContext) {
        let (mut changes, mut known) = (self.publisher.changes(), self.publisher.current());
        let announce = async {
            while next_listing(&mut changes, &mut known).await.is_some() {
                // The client may not have asked for these.
                let _ = subscription.sink().notify_tool_list_changed().await;
            }
        };
        tokio::select! {
            () = announce => {}
            () = subscription.cancelled() => {}
        }
    }
}

async fn next_listing(changes: &mut Receiver<Arc<Catalog>>, known: &mut Arc<Catalog>) -> Option<()> {
    let changed = Arc::clone(&*changes.wait_for(|catalog| !catalog.lists_the_same_as(known)).await.ok()?);
    *known = changed;
    Some(())
}

fn describe(entry: &Entry, catalog: &Catalog) -> Tool {
    let definition = &entry.tool.definition;
    let mut tool = Tool::new(definition.public_name().to_owned(), entry.description(), definition.input_schema());
    tool.title.clone_from(&definition.title);
    tool.annotations = serde_json::from_value(definition.annotations.clone().into()).ok();
    tool.meta = serde_json::from_value(json!({ "md.voiden/verification": verification(entry, catalog) })).ok();
    tool
}

fn verification(entry: &Entry, catalog: &Catalog) -> Value {
    let last_verified = entry.verification.last_run().map(|at| format!("{at:.3}"));
    crate::tools::without_nulls(
        json!({ "state": entry.state(), "last_verified": last_verified, "commit": catalog.commit }),
    )
}

fn failure(reason: impl Into<String>) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(reason)])
}
