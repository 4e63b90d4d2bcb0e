//! Sends a request through the pool that suits it, and sends it again where that is safe.

use super::failure::{self, Cause, Route};
use super::outgoing::Outgoing;
use super::pool::{Pool, PoolKind, Settings};
use super::send_error::SendError;
use super::tls::ClientCertificate;
use super::{Failure, address};
use http::Extensions;
use hyper_util::client::legacy;
use hyper_util::client::legacy::connect::{Connected, HttpInfo};
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;
use voiden_ls_model::options::HttpVersion;

/// How often one request is sent at most. It stops a server that declines a request each time.
const MAX_SENDS: u32 = 10;
/// The pause before the third sending. It doubles before each later one.
const FIRST_PAUSE: Duration = Duration::from_millis(5);

/// The connections that share one set of TLS and proxy settings.
pub(super) struct Client {
    settings: Settings,
    /// The settings that have no effect, and why.
    pub(super) warnings: Vec<Failure>,
    pools: Mutex<HashMap<PoolKind, Arc<Pool>>>,
    /// The local ports of connections that have carried a response. Neither library says which ones it has kept.
    proven_ports: Mutex<HashSet<u16>>,
    /// The addresses of servers that have demanded it.
    needing_http1: Mutex<HashSet<String>>,
}

impl Client {
    pub(super) fn new(settings: Settings, warnings: Vec<Failure>) -> Self {
        let (pools, proven_ports, needing_http1) = Default::default();
        Self { settings, warnings, pools, proven_ports, needing_http1 }
    }

    pub(super) fn route(&self, outgoing: &Outgoing<'_>) -> Route {
        let (target, is_tls) = (address(&outgoing.url), outgoing.url.scheme() == "https");
        Route { target, is_tls, proxy: self.settings.proxy.clone() }
    }

    pub(super) async fn send(
        &self,
        outgoing: &Outgoing<'_>,
        route: &Route,
    ) -> Result<http::Response<reqwest::Body>, Failure> {
        let mut sends = 0;
        loop {
            let version = self.version_for(outgoing, route);
            let pool = self.pool(PoolKind::of(outgoing, version, self.settings.proxy.as_ref()))?;
            let (result, certificate) = ClientCertificate::during(pool.send(outgoing)).await;
            sends += 1;
            let error = match result {
                Ok(response) => {
                    self.proven_ports.lock().extend(local_port(response.extensions()));
                    return Ok(response);
                }
                Err(error) => error,
            };

            let connection = connection_of(&*error);
            let is_kept = connection.is_some_and(|it| self.is_kept(it));
            let may_repeat = sends < MAX_SENDS;
            match SendError::of(&*error) {
                SendError::NeedsHttp1 if version != HttpVersion::Negotiated => return Err(route.needs_http1()),
                SendError::NeedsHttp1 => {
                    self.needing_http1.lock().insert(route.target.clone());
                    continue;
                }
                SendError::Declined | SendError::Unsent if may_repeat => {}
                SendError::Declined => return Err(route.declined(&*error, sends)),
                // A server may close a kept connection at any moment (RFC 9112, section 9.3.1).
                SendError::Dropped if is_kept && !outgoing.method.is_idempotent() => {
                    return Err(route.not_repeated(&*error, &outgoing.method));
                }
                SendError::Dropped if is_kept && may_repeat => {}
                _ => return Err(route.no_response(&*error, certificate)),
            }
            if let Some(connection) = connection {
                connection.poison();
            }
            if sends > 1 {
                tokio::time::sleep(FIRST_PAUSE * 2_u32.pow(sends - 2)).await;
            }
        }
    }

    fn version_for(&self, outgoing: &Outgoing<'_>, route: &Route) -> HttpVersion {
        match outgoing.version {
            _ if self.settings.single_connection.is_some() => HttpVersion::Http1,
            HttpVersion::Negotiated if self.needing_http1.lock().contains(&route.target) => HttpVersion::Http1,
            version => version,
        }
    }

    fn pool(&self, kind: PoolKind) -> Result<Arc<Pool>, Failure> {
        let mut pools = self.pools.lock();
        if let Some(pool) = pools.get(&kind) {
            return Ok(Arc::clone(pool));
        }
        let pool = Pool::new(&self.settings, kind).map_err(|error| {
            let message = format!("no connection can be set up: {}", failure::root_cause(&*error));
            Failure::new(message, "check the proxy and TLS settings")
        })?;
        Ok(Arc::clone(pools.entry(kind).or_insert(Arc::new(pool))))
    }

    fn is_kept(&self, connection: &Connected) -> bool {
        let mut extensions = Extensions::new();
        connection.get_extras(&mut extensions);
        local_port(&extensions).is_some_and(|port| self.proven_ports.lock().contains(&port))
    }
}

fn connection_of(error: &Cause) -> Option<&Connected> {
    failure::find::<legacy::Error>(error)?.connect_info()
}

fn local_port(extensions: &Extensions) -> Option<u16> {
    Some(extensions.get::<HttpInfo>()?.local_addr().port())
}
