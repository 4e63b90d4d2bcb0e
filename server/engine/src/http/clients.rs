//! One client for each combination of TLS and proxy settings, made when a request first needs it.

use super::Failure;
use super::certificates::{self, Material};
use super::client::Client;
use super::pool::Settings;
use super::proxy::Proxy;
use super::single_connection::SingleConnection;
use super::tls::Tls;
use crate::Context;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use url::Url;
use voiden_ls_model::{OsEnvironment, Request};

const MAX_CLIENTS: usize = 32;

/// The clients that have been made so far.
#[derive(Default)]
pub(crate) struct Clients {
    clients: Mutex<HashMap<Transport, Arc<Client>>>,
    is_single_connection: bool,
}

/// The settings that tell one client from another.
#[derive(PartialEq, Eq, Hash)]
struct Transport {
    /// The TLS settings. They are absent for plain HTTP, which then does not pay for loading the system's certificates.
    tls: Option<Tls>,
    proxy: Option<Proxy>,
}

impl Clients {
    /// Clients that make one connection and no other, for a handshake that belongs to its connection.
    pub(crate) fn single_connection() -> Self {
        Self { is_single_connection: true, ..Self::default() }
    }

    pub(super) fn for_request(&self, request: &Request, context: &Context<'_>) -> Result<Arc<Client>, Failure> {
        let material = match request.url.scheme() {
            "https" => certificates::material_for(request, context)?,
            _ => Material::default(),
        };
        self.get(Transport::new(&request.url, request.options.skip_tls_verification, material, context.os_environment)?)
    }

    /// The client for a download, which belongs to no project.
    pub(super) fn for_url(&self, url: &Url, environment: &OsEnvironment) -> Result<Arc<Client>, Failure> {
        self.get(Transport::new(url, false, Material::default(), environment)?)
    }

    fn get(&self, transport: Transport) -> Result<Arc<Client>, Failure> {
        if let Some(client) = self.clients.lock().get(&transport) {
            return Ok(Arc::clone(client));
        }
        let mut warnings = Vec::new();
        let settings = Settings {
            tls: Arc::new(Tls::configure(transport.tls.as_ref(), &mut warnings)?),
            proxy: transport.proxy.clone(),
            single_connection: self.is_single_connection.then(SingleConnection::default),
        };
        let client = Client::new(settings, warnings);
        let mut clients = self.clients.lock();
        if clients.len() >= MAX_CLIENTS {
            clients.clear();
        }
        Ok(Arc::clone(clients.entry(transport).or_insert(Arc::new(client))))
    }
}

impl Transport {
    fn new(
        url: &Url,
        skip_verification: bool,
        material: Material,
        environment: &OsEnvironment,
    ) -> Result<Self, Failure> {
        let proxy = Proxy::for_url(url, environment)?;
        let needs_tls = url.scheme() == "https" || proxy.as_ref().is_some_and(|it| it.url.scheme() == "https");
        let tls = if needs_tls { Some(Tls::new(skip_verification, material, environment)?) } else { None };
        Ok(Self { tls, proxy })
    }
}

/// The first of a variable's two spellings that is set, with its value.
pub(super) fn variable<'a>(environment: &'a OsEnvironment, name: &str) -> Option<(&'a String, &'a String)> {
    let find = |name: String| environment.get_key_value(&name).filter(|(_, value)| !value.is_empty());
    find(name.to_ascii_lowercase()).or_else(|| find(name.to_ascii_uppercase()))
}
