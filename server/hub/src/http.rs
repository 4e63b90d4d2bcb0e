//! MCP over HTTP. The hub has no port: the command that has one passes each connection on, as a relay does.

use crate::launch::{self, START_TIMEOUT};
use crate::link::{self, Disconnect, HubLink, RelayError};
use crate::platform::{self, Stream};
use crate::protocol::HubRequest;
use crate::{control, runtime, watchdog};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpStream;
use uuid::Uuid;
use voiden_ls_mcp::{HttpOptions, HttpServer, Journal, JournalEntry};
use voiden_ls_runner::Workspace;
use voiden_ls_store::{Client, StateDir};

/// Serves until `hub stop`. The sessions outlive a hub that dies, and end with this process.
pub fn relay_http(
    listener: &TcpListener,
    mut client: Client,
    options: HttpOptions,
    state: &StateDir,
) -> Result<(), RelayError> {
    client.umask = platform::umask();
    let id = Uuid::new_v4().to_string();
    let request = HubRequest::ServeHttp { id: id.clone(), client, options, sessions: Default::default() };
    let mut link = HubLink::new(state);
    let lifeline = link.connect(&request)?;
    watchdog::start(state);
    let pass_on = |mut stream: TcpStream| {
        let (state, id) = (state.clone(), id.clone());
        async move {
            let to_hub = tokio::task::spawn_blocking(move || attach(&state, id)).await??;
            tokio::io::copy_bidirectional(&mut stream, &mut platform::into_async(to_hub)?).await
        }
    };
    let runtime = runtime().map_err(RelayError::NoHub)?;
    let ended = runtime.block_on(async {
        tokio::select! {
            ended = tokio::task::spawn_blocking(move || keep_served(link, lifeline, request)) => {
                ended.unwrap_or_else(|panic| RelayError::Failed(panic.to_string()))
            }
            Err(error) = accept_all(listener, pass_on) => RelayError::Failed(error.to_string()),
        }
    });
    runtime.shutdown_background();
    Err(ended)
}

/// Follows the journal of sessions, and hands them to a new hub whenever one dies.
fn keep_served(mut link: HubLink, mut lifeline: BufReader<Stream>, mut request: HubRequest) -> RelayError {
    loop {
        for line in lifeline.lines().map_while(Result::ok) {
            let HubRequest::ServeHttp { sessions, .. } = &mut request else { continue };
            match serde_json::from_str::<JournalEntry>(&line) {
                Ok((id, Some(session))) => drop(sessions.insert(id, session)),
                Ok((id, None)) => drop(sessions.remove(&id)),
                // The hub died in the middle of this line, before it answered the call.
                Err(_) => {}
            }
        }
        if let Disconnect::Stopped = link.disconnect_reason() {
            return link::hub_has_stopped();
        }
        match link.reconnect(&request) {
            Ok(next) => lifeline = next,
            Err(error) => return error,
        }
    }
}

/// Connects to the hub's HTTP server. A connection that comes between two hubs waits for the second. None of its bytes
/// has been read yet.
fn attach(state: &StateDir, id: String) -> io::Result<Stream> {
    let (request, beginning) = (HubRequest::Attach(id), Instant::now());
    loop {
        match control::ask(state, &request) {
            Ok((_, connection)) => return Ok(connection.into_inner()),
            Err(error) if beginning.elapsed() > START_TIMEOUT => return Err(error),
            Err(_) => launch::pause(beginning),
        }
    }
}

pub fn standalone_http(
    listener: &TcpListener,
    client: Client,
    options: HttpOptions,
    state: StateDir,
) -> io::Result<()> {
    let runtime = runtime()?;
    let server = Arc::new(
        runtime.block_on(async { HttpServer::new(Workspace::new(state), client, options, Journal::default()) }),
    );
    runtime.block_on(accept_all(listener, |stream| {
        let server = Arc::clone(&server);
        async move { server.serve_connection(stream).await }
    }))
}

/// Serves each connection in a task of its own.
pub async fn accept_all<F>(listener: &TcpListener, serve: impl Fn(TcpStream) -> F) -> io::Result<()>
where
    F: Future<Output: Send> + Send + 'static,
{
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener.try_clone()?)?;
    loop {
        match listener.accept().await.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
            Ok(stream) => drop(tokio::spawn(serve(stream))),
            // Mostly too many open files, which passes as connections end.
            Err(error) => {
                let _ = writeln!(io::stderr(), "a connection was refused: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
