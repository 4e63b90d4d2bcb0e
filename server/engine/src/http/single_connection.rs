//! A client that makes one HTTP/1.1 connection and no other, for a handshake that belongs to its connection.

use reqwest::ClientBuilder;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tower::BoxError;
use tower::util::MapFutureLayer;

/// A connection returns to the pool a moment after its response ends. The next request races a new one against it.
const TIME_TO_RETURN: Duration = Duration::from_secs(2);

pub(super) fn builder() -> ClientBuilder {
    let has_connected = Arc::new(AtomicBool::new(false));
    let once = move |connecting| unless(has_connected.swap(true, Ordering::Relaxed), connecting);
    ClientBuilder::new().http1_only().connector_layer(MapFutureLayer::new(once))
}

async fn unless<T>(has_connected: bool, connecting: impl Future<Output = Result<T, BoxError>>) -> Result<T, BoxError> {
    if !has_connected {
        return connecting.await;
    }
    tokio::time::sleep(TIME_TO_RETURN).await;
    Err("it closed the connection in the middle of the authentication handshake".into())
}
