//! Where each kind of message is worked on.
//!
//! The connection's task reads messages in order. It applies a notification itself, and takes a [`BufferText`] for a
//! request. The request then gets a task of its own, so typing never waits for it.

use crate::connection::Connection;
use futures_util::future::{BoxFuture, poll_immediate};
use std::sync::Arc;
use tokio::sync::{Mutex, Semaphore};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{MessageType, Uri};
use voiden_ls_analysis::{Snapshot, Source, View};
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::Document;
use voiden_ls_store::Buffer;
use voiden_ls_store::jobs::{self, Panicked};

/// Each read under way has a thread, so a flood of them waits in line.
const MAX_READS: usize = 8;

/// The lines that one editor's requests wait in.
pub(crate) struct Queues {
    reads: Semaphore,
    /// Held by a command until it first waits, so that a cancel or a run cannot overtake what was asked before it.
    command_start: Arc<Mutex<()>>,
}

impl Default for Queues {
    fn default() -> Self {
        Self { reads: Semaphore::new(MAX_READS), command_start: Arc::default() }
    }
}

/// A buffer's text at one moment. It is cheap to take, unlike its snapshot.
pub(crate) struct BufferText {
    pub(crate) buffer: Arc<Buffer>,
    pub(crate) version: i32,
    document: Arc<Document>,
    /// The short form that `document` is the source of, if the editor shows it as one.
    pub(crate) form: Option<Arc<ShortForm>>,
}

impl BufferText {
    pub(crate) fn take(connection: &Connection, uri: &Uri) -> Option<Self> {
        let buffer = connection.buffer(uri)?;
        if let Some((version, form)) = connection.short_forms.take(uri) {
            return Some(Self { buffer, version, document: Arc::clone(form.source()), form: Some(form) });
        }
        let (version, document) = buffer.current();
        Some(Self { buffer, version, document, form: None })
    }

    /// For what is shown. It takes over what it can from the buffer's last snapshot.
    pub(crate) fn snapshot(&self, connection: &Connection) -> Arc<Snapshot> {
        connection.session.snapshot(&self.buffer, &self.document)
    }

    /// For a command, which may send a request and so reads everything afresh.
    pub(crate) fn view(&self, connection: &Connection) -> View {
        connection.session.view_of(self.buffer.path(), &self.document, Source::Buffer)
    }
}

/// Applies a notification before the next message is looked at. It has no reply, so a panic is shown to the person.
pub(crate) fn notification(connection: &Connection, name: &'static str, apply: impl FnOnce(&Connection)) {
    if let Err(panicked) = jobs::blocking(name, || apply(connection)) {
        connection.editor.tell(MessageType::ERROR, panicked);
    }
}

/// Answers a request that changes nothing.
pub(crate) async fn read<T: Send + 'static>(
    connection: &Arc<Connection>,
    name: &'static str,
    answer: impl FnOnce(&Connection) -> T + Send + 'static,
) -> Result<T> {
    let connection = Arc::clone(connection);
    let task = async move {
        let _turn = connection.queues.reads.acquire().await;
        jobs::request(name, connection.session.root(), async { answer(&connection) }).await
    };
    in_own_task(task)
        .await?
        .map_err(|panicked| Error { message: panicked.to_string().into(), ..Error::internal_error() })
}

/// Waits for the command's turn, and gives the work that is left for its own task.
/// The work is boxed, since a run's future is large and each wrapper would hold a copy of it on the stack.
pub(crate) async fn command<T>(
    connection: Arc<Connection>,
    name: &'static str,
    mut work: BoxFuture<'static, T>,
) -> impl Future<Output = std::result::Result<T, Panicked>> {
    let turn = Arc::clone(&connection.queues.command_start).lock_owned().await;
    let in_turn = async move {
        if let Some(answer) = poll_immediate(&mut work).await {
            return answer;
        }
        drop(turn);
        work.await
    };
    async move { jobs::request(name, connection.session.root(), in_turn).await }
}

/// `$/cancelRequest` drops this future, which ends the task too.
pub(crate) async fn in_own_task<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> Result<T> {
    let stop = CancellationToken::new();
    let _when_dropped = stop.clone().drop_guard();
    match tokio::spawn(stop.run_until_cancelled_owned(work)).await {
        Ok(Some(answer)) => Ok(answer),
        // The hub is stopping.
        Ok(None) | Err(_) => Err(Error::request_cancelled()),
    }
}
