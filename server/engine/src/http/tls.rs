//! The TLS settings of a request.

use super::Failure;
use super::certificates::Material;
use super::identity::Identity;
use super::trust::{self, Authorities, Verifier};
use rustls::client::ResolvesClientCert;
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, RootCertStore, SignatureScheme};
use std::cell::Cell;
use std::sync::Arc;
use voiden_ls_model::OsEnvironment;

/// The TLS settings of a client. It holds the files' contents, so that a renewed certificate gets new connections.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Tls {
    /// The trusted authorities, which are absent where verification is off.
    authorities: Option<Authorities>,
    identity: Option<Identity>,
}

/// Whether the server asked for one. An alert alone does not tell, since servers use the same for other causes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClientCertificate {
    NotAsked,
    Missing,
    Sent,
}

tokio::task_local! {
    /// The state of the request under way. All handshakes share one [`Resolver`], which is not told who is asking.
    static CLIENT_CERTIFICATE: Cell<ClientCertificate>;
}

impl Tls {
    pub(super) fn new(
        skip_verification: bool,
        material: Material,
        environment: &OsEnvironment,
    ) -> Result<Self, Failure> {
        let Material { authority, identity } = material;
        let authorities = if skip_verification { None } else { Some(Authorities::new(authority, environment)?) };
        Ok(Self { authorities, identity })
    }

    /// Makes the library's configuration. Without settings, no server is trusted.
    pub(super) fn configure(tls: Option<&Self>, warnings: &mut Vec<Failure>) -> Result<ClientConfig, Failure> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_safe_default_protocol_versions()
            .map_err(|error| trust::unusable(&error))?;
        let Some(tls) = tls else {
            return Ok(builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth());
        };
        let verifier = Verifier::new(tls.authorities.as_ref(), &provider, warnings)?;
        let key = tls.identity.as_ref().map(|identity| identity.open(&provider)).transpose()?;
        Ok(builder
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_client_cert_resolver(Arc::new(Resolver(key.map(Arc::new)))))
    }
}

impl ClientCertificate {
    /// Awaits `sending`, and also gives what happened in the handshake that it made, if it made one.
    pub(super) async fn during<T>(sending: impl Future<Output = T>) -> (T, Self) {
        let watched = async { (sending.await, CLIENT_CERTIFICATE.with(Cell::get)) };
        CLIENT_CERTIFICATE.scope(Cell::new(Self::NotAsked), watched).await
    }
}

/// Gives the client certificate, if there is one, to a server that asks.
#[derive(Debug)]
struct Resolver(Option<Arc<CertifiedKey>>);

impl ResolvesClientCert for Resolver {
    fn resolve(&self, _authorities: &[&[u8]], _schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        let answer = if self.has_certs() { ClientCertificate::Sent } else { ClientCertificate::Missing };
        // A pool finishes a spare connection in the background, where there is nobody to tell.
        let _ = CLIENT_CERTIFICATE.try_with(|it| it.set(answer));
        self.0.clone()
    }

    fn has_certs(&self) -> bool {
        self.0.is_some()
    }
}
