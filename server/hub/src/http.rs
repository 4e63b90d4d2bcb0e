//! MCP over HTTP. The hub has no port: the command that has one passes each connection on, as a relay does.

use crate::protocol::Request;
use crate::relay::{self, RelayError};
use crate::{control, platform, runtime};
use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use uuid::Uuid;
use voiden_ls_mcp::{HttpOptions, HttpServer};
use voiden_ls_workspace::{Client, StateDir, Workspace};

/// Serves until the hub stops. The sessions end with this process.
pub fn relay_http(
    listener: &TcpListener,
    client: Client,
    options: HttpOptions,
    state: &StateDir,
) -> Result<(), RelayError> {
    let id = Uuid::new_v4().to_string();
    let mut lifeline = relay::connect(state, &Request::ServeHttp { id: id.clone(), client, options })?;
    let pass_on = |mut stream: TcpStream| {
        let (state, request) = (state.clone(), Request::Attach(id.clone()));
        async move {
            let (_, to_hub) = tokio::task::spawn_blocking(move || control::ask(&state, &request)).await??;
            tokio::io::copy_bidirectional(&mut stream, &mut platform::into_async(to_hub.into_inner())?).await
        }
    };
    let runtime = runtime().map_err(RelayError::NoHub)?;
    let ended = runtime.block_on(async {
        tokio::select! {
            _ = tokio::task::spawn_blocking(move || io::copy(&mut lifeline, &mut io::sink())) => relay::hub_has_stopped(state),
            Err(error) = accept_all(listener, pass_on) => RelayError::Failed(error.to_string()),
        }
    });
    runtime.shutdown_background();
    Err(ended)
}

pub fn standalone_http(
    listener: &TcpListener,
    client: Client,
    options: HttpOptions,
    state: StateDir,
) -> io::Result<()> {
    let runtime = runtime()?;
    let server = Arc::new(runtime.block_on(async { HttpServer::new(Workspace::new(state), client, options) }));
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
