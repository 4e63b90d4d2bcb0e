//! What a run is given by whoever starts it.

use crate::plugin_host::Loading;
use crate::tokens::Token;
use crate::{AllowedHosts, CookieJar};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedSender;
use voiden_ls_model::arguments::Arguments;
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::{Captured, Credentials, Faker, OsEnvironment};
use voiden_ls_project::{Environment, Files, Section, Sources};
use voiden_ls_script::Sandbox;

/// All that a run takes from its surroundings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub sources: &'a Sources,
    pub files: &'a dyn Files,
    pub environment: &'a Environment,
    pub captured: &'a Captured,
    pub credentials: &'a Credentials,
    pub arguments: &'a Arguments,
    /// The client's environment. It is for proxies, certificates and child processes; never for `{{NAME}}`.
    pub os_environment: &'a OsEnvironment,
    pub allowed_hosts: &'a AllowedHosts,
    /// The time limit for a section without a `timeout` option.
    pub timeout: Option<Duration>,
    /// The source of made-up values, which is absent while the faker plugin is disabled.
    pub faker: Option<&'a Mutex<Faker>>,
    /// The cookies of the sections that opt in.
    pub cookie_jar: &'a CookieJar,
    /// Where other clients' scripts run.
    pub sandbox: &'a SharedSandbox,
    pub iteration: Iteration,
    pub caller: &'a dyn Caller,
}

/// The sandbox that the sections of a run share, once one of them has needed it. A section takes it out while it runs.
#[derive(Default)]
pub struct SharedSandbox(pub(crate) Mutex<Option<(Dialect, Sandbox)>>);

/// Which of its rows of data a collection is running with.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    /// It counts from zero.
    pub index: usize,
    pub count: usize,
}

impl Default for Iteration {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

/// Whoever asked for the run, for what only they can decide.
pub trait Caller: Send + Sync {
    /// May a script run in `interpreter`, with the user's rights? A refusal says how to allow it.
    fn allow_scripts<'a>(&'a self, interpreter: &'a str) -> BoxFuture<'a, Result<(), String>>;

    /// The third-party plugins that take part in this section, if there are any.
    fn plugins<'a>(&'a self, _section: &'a Section) -> Option<Loading<'a>> {
        None
    }

    /// The OAuth 2 token that was last kept under `key`.
    fn kept_token(&self, key: &str) -> Result<Option<Token>, String>;

    fn keep_token(&self, key: &str, token: &Token) -> Result<(), String>;

    /// Waits until no other process is renewing the token `key`, and keeps them out while the file is open.
    fn lock_token<'a>(&'a self, _key: &'a str) -> BoxFuture<'a, Option<File>> {
        Box::pin(std::future::ready(None))
    }

    /// Is there a person who can log in for the token `key`? A refusal says what to do instead.
    fn allow_login(&self, key: &str) -> Result<(), String>;

    /// Shows the person a provider's login page. It may last as long as their browser does.
    fn open_login_page<'a>(&'a self, page: &'a str) -> BoxFuture<'a, Result<(), String>>;

    /// Has the person asked to log in to MCP servers that demand it?
    fn wants_login(&self) -> bool {
        false
    }

    /// Hears what a stream has just brought. The line is only made if someone is watching.
    fn show_progress(&self, _line: &dyn Fn() -> String) {}

    fn stream_watch(&self) -> Option<&Arc<StreamWatch>> {
        None
    }
}

/// How a caller follows the events of streams, and ends one without losing them.
#[derive(Debug)]
pub struct StreamWatch {
    /// Gets the first events of each stream, masked.
    pub events: UnboundedSender<String>,
    pub is_open: AtomicBool,
    /// Ends the stream that is open.
    pub stop: Notify,
}

impl StreamWatch {
    pub fn new(events: UnboundedSender<String>) -> Arc<Self> {
        Arc::new(Self { events, is_open: AtomicBool::new(false), stop: Notify::new() })
    }
}
