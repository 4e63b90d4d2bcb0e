//! Runs sections and records their results, in one way for editors, agents and commands.
//!
//! A process has one [`Workspace`], and each client a [`Runner`]. A runner works through a [`Suite`], which says what is
//! to run, in one or more [`Batch`]es, which remember what the sections capture.

mod batch;
mod browser;
mod caller;
mod cancellation;
mod collection;
mod contract;
mod cookies;
mod destination;
mod filter;
mod flow;
mod losses;
mod memory;
mod observer;
mod plugins;
mod record;
mod request;
mod retry;
mod sections;
mod steps;
mod stitch;
mod suite;

pub use batch::{Batch, BatchOptions};
pub use caller::Person;
pub use cancellation::Cancellation;
pub use filter::Filter;
pub use observer::Observer;
pub use plugins::plugin_manager;
pub use record::{RecordError, RecordRequest, Recorded, record, record_all};
pub use retry::Retry;
pub use suite::{Choice, Shard, Suite, SuiteError};
pub use voiden_ls_engine::StreamWatch;

use cookies::CookiesByScope;
use std::sync::Arc;
use voiden_ls_engine::Engine;
use voiden_ls_plugins::Hosts;
use voiden_ls_store::{Client, Policy, Session, StateDir, Store};

/// All that the clients of a process share: the store, and the connections, cookies and plugin processes of their runs.
pub struct Workspace {
    pub store: Arc<Store>,
    engine: Engine,
    plugin_hosts: Hosts,
    cookies: CookiesByScope,
}

impl Workspace {
    pub fn new(state: StateDir) -> Arc<Self> {
        let (engine, plugin_hosts, cookies) = Default::default();
        Arc::new(Self { store: Store::new(state), engine, plugin_hosts, cookies })
    }

    /// Ends the sessions that runs have left open at MCP servers. A process calls it before it leaves.
    pub async fn close(&self) {
        self.engine.end_mcp_sessions().await;
    }
}

/// Sends requests for one client.
pub struct Runner {
    pub session: Arc<Session>,
    pub workspace: Arc<Workspace>,
    /// Who can be asked for trust, and shown a login page.
    person: Option<Box<dyn Person>>,
    /// The cookies of an isolated session.
    own_cookies: CookiesByScope,
}

impl Runner {
    pub fn new(workspace: Arc<Workspace>, policy: Policy, client: Client) -> Self {
        Self::of(Session::new(Arc::clone(&workspace.store), policy, client), workspace)
    }

    /// For an agent with captured variables, cookies and latest runs of its own, which end with it.
    pub fn isolated(workspace: Arc<Workspace>, client: Client) -> Self {
        Self::of(Session::isolated(Arc::clone(&workspace.store), Policy::AGENT, client), workspace)
    }

    fn of(session: Arc<Session>, workspace: Arc<Workspace>) -> Self {
        Self { session, workspace, person: None, own_cookies: CookiesByScope::default() }
    }

    #[must_use]
    pub fn with_person(self, person: Box<dyn Person>) -> Self {
        Self { person: Some(person), ..self }
    }
}
