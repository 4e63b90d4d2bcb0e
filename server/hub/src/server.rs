//! The hub itself.

use crate::platform::{self, Input, Listener, Output};
use crate::protocol::{self, ClientKind, ConnectedClient, Hello, HubReply, HubRequest, HubStatus};
use crate::{launch, link, lock, log, runtime, serve, writing};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::RangeFrom;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;
use voiden_ls_mcp::{HttpServer, Journal};
use voiden_ls_runner::Workspace;
use voiden_ls_store::{Client, StateDir};

pub const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HELLO_BYTES: u64 = 64 << 20;
/// How often the hub checks that new clients can still find it.
const ADDRESS_CHECK: Duration = Duration::from_millis(200);

struct Hub {
    build: String,
    instance: String,
    /// The hard limits that a client has passed on. A hub that a person has started keeps theirs, and has none here.
    inherited_limits: Vec<u64>,
    workspace: Arc<Workspace>,
    clients: watch::Sender<Roster>,
    http_servers: Mutex<BTreeMap<String, Arc<HttpServer>>>,
    stop: CancellationToken,
}

#[derive(Default)]
struct Roster {
    connected: BTreeMap<u64, ConnectedClient>,
    /// Whether the hub is about to exit. It is decided under the same lock as admission, so that no client is accepted
    /// by a hub that then exits.
    is_leaving: bool,
}

/// Runs the hub. It returns at once if another is running, and else when this one has been idle or is told to stop.
pub fn run(state: StateDir, idle_timeout: Duration, is_launched: bool) -> io::Result<()> {
    state.folder("")?;
    let Some(mut lock) = lock::try_take(&state)? else { return Ok(()) };
    log::start(&state);
    let runtime = runtime()?;
    let served = runtime.block_on(async {
        let mut listener = Listener::bind(&state, &lock)?;
        let (build, workspace) = (launch::build_id(), Workspace::new(state));
        let hub = Arc::new(Hub {
            build,
            instance: Uuid::new_v4().to_string(),
            inherited_limits: if is_launched { platform::hard_limits() } else { Vec::new() },
            workspace,
            clients: watch::Sender::default(),
            http_servers: Mutex::default(),
            stop: CancellationToken::new(),
        });
        let mut idle = std::pin::pin!(hub.until_idle(idle_timeout));
        let mut ids = 0..;
        loop {
            tokio::select! {
                () = hub.accept_all(&listener, &mut ids) => break,
                () = &mut idle => break,
                () = hub.stop.cancelled() => break,
                () = until_unreachable(&listener) => {}
            }
            // Its clients go over to another hub that has taken the address in the meantime.
            if hub.leave_if_idle() || !reclaim_address(&hub.workspace.store.state, &mut lock, &mut listener)? {
                break;
            }
        }
        drop(listener);
        hub.workspace.close().await;
        Ok(())
    });
    // Long enough for a write to disk to finish.
    runtime.shutdown_timeout(Duration::from_secs(2));
    served
}

async fn until_unreachable(listener: &Listener) {
    while listener.is_reachable() {
        tokio::time::sleep(ADDRESS_CHECK).await;
    }
}

/// Locks and binds again after the state folder or the socket was deleted. False if another hub was quicker.
fn reclaim_address(state: &StateDir, lock: &mut File, listener: &mut Listener) -> io::Result<bool> {
    state.folder("")?;
    // The old lock's file may still be there.
    lock.unlock()?;
    let Some(new_lock) = lock::try_take(state)? else { return Ok(false) };
    *lock = new_lock;
    *listener = Listener::bind(state, lock)?;
    Ok(true)
}

impl Hub {
    async fn accept_all(self: &Arc<Self>, listener: &Listener, ids: &mut RangeFrom<u64>) {
        for id in ids {
            match listener.accept().await {
                // A task of its own, so that a panic ends one connection and not the hub.
                Ok((input, output)) => drop(tokio::spawn(Arc::clone(self).attend(id, input, output))),
                Err(error) => {
                    let _ = writeln!(io::stderr(), "a connection was refused: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    async fn until_idle(&self, idle_timeout: Duration) {
        let mut clients = self.clients.subscribe();
        loop {
            let _ = clients.wait_for(|it| it.connected.is_empty()).await;
            if timeout(idle_timeout, clients.changed()).await.is_err() && self.leave_if_idle() {
                return;
            }
        }
    }

    fn leave_if_idle(&self) -> bool {
        self.clients.send_if_modified(|clients| {
            if clients.connected.is_empty() {
                clients.is_leaving = true;
            }
            clients.is_leaving
        })
    }

    async fn attend(self: Arc<Self>, id: u64, input: Input, mut output: Output) -> io::Result<()> {
        let mut input = BufReader::new(input);
        let mut line = String::new();
        timeout(HELLO_TIMEOUT, (&mut input).take(MAX_HELLO_BYTES).read_line(&mut line)).await??;
        let Hello::<Value> { build, limits, request } = serde_json::from_str(&line)?;

        let wants_service = ["serve", "serve-http"].iter().any(|name| request.get(name).is_some());
        let gives_way =
            wants_service && (self.is_more_limited_than(&limits) || (build != self.build && self.leave_if_idle()));
        let serving =
            protocol::line(&HubReply::Serving { build: self.build.clone(), instance: Some(self.instance.clone()) })?;
        let reply = match serde_json::from_value(request) {
            _ if gives_way => HubReply::Leaving,
            Ok(HubRequest::Stop) => {
                if let Err(error) = link::announce_stop(&self.workspace.store.state, &self.instance) {
                    let _ = writeln!(io::stderr(), "clients cannot be told to stay away: {error}");
                }
                HubReply::Leaving
            }
            Ok(HubRequest::Status) => HubReply::Status(self.status()),
            Ok(HubRequest::UnsavedText(path)) => writing::unsaved_text(&self.workspace.store, &path).await,
            Ok(HubRequest::MergeText { path, base, text }) => {
                writing::merge_text(&self.workspace.store, &path, &base, &text).await
            }
            Ok(HubRequest::Serve(kind, client)) => match self.admit(id, kind, &client) {
                None => HubReply::Leaving,
                Some(_admission) => {
                    output.write_all(&serving).await?;
                    serve(kind, Box::new(input), Box::new(output), Arc::clone(&self.workspace), client).await;
                    return Ok(());
                }
            },
            Ok(HubRequest::ServeHttp { id: name, client, options, sessions }) => {
                match self.admit(id, ClientKind::Agent, &client) {
                    None => HubReply::Leaving,
                    Some(_admission) => {
                        output.write_all(&serving).await?;
                        let journal = Journal::new(sessions, Box::new(output));
                        let server = Arc::new(HttpServer::new(Arc::clone(&self.workspace), client, options, journal));
                        self.http_servers.lock().insert(name.clone(), Arc::clone(&server));
                        let _ = tokio::io::copy(&mut input, &mut tokio::io::sink()).await;
                        self.http_servers.lock().remove(&name);
                        server.stop();
                        return Ok(());
                    }
                }
            }
            Ok(HubRequest::Attach(name)) => {
                let server = self.http_servers.lock().get(&name).cloned().ok_or(io::ErrorKind::NotFound)?;
                output.write_all(&serving).await?;
                server.serve_connection(tokio::io::join(input, output)).await;
                return Ok(());
            }
            Err(error) => {
                HubReply::Refused(format!("the running hub ({}) does not know an option: {error}", self.build))
            }
        };
        let written = output.write_all(&protocol::line(&reply)?).await;
        if matches!(reply, HubReply::Leaving) {
            self.stop.cancel();
        }
        written
    }

    /// Whether a client with these limits would start a hub that is freer in one and tighter in none.
    fn is_more_limited_than(&self, limits: &[u64]) -> bool {
        let mut pairs = self.inherited_limits.iter().zip(limits);
        pairs.clone().all(|(own, theirs)| own <= theirs) && pairs.any(|(own, theirs)| own < theirs)
    }

    fn admit(&self, id: u64, role: ClientKind, client: &Client) -> Option<Admission<'_>> {
        let client = ConnectedClient { role, root: client.root.clone() };
        let is_admitted =
            self.clients.send_if_modified(|it| !it.is_leaving && it.connected.insert(id, client).is_none());
        if is_admitted { Some(Admission { hub: self, id }) } else { None }
    }

    fn status(&self) -> HubStatus {
        let connections = self.clients.borrow().connected.values().cloned().collect();
        HubStatus {
            pid: std::process::id(),
            build: self.build.clone(),
            instance: Some(self.instance.clone()),
            connections,
        }
    }
}

/// Counts a client for as long as it is served, however that ends.
struct Admission<'a> {
    hub: &'a Hub,
    id: u64,
}

impl Drop for Admission<'_> {
    fn drop(&mut self) {
        self.hub.clients.send_modify(|clients| drop(clients.connected.remove(&self.id)));
    }
}
