//! Which servers are trusted, and which certificate is shown to them.

use super::Failure;
use super::certificates::{self, Material};
use super::clients::variable;
use super::identity::{CredentialFile, Identity};
use crate::plan::HttpVersion;
use crate::request::Request;
use crate::{Context, OsEnvironment};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::SingleCertAndKey;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use std::sync::Arc;

/// Variables that name a PEM file of authorities to trust.
const AUTHORITY_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];

/// It holds the files' contents, so that a renewed certificate gets new connections.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Tls {
    skip_verification: bool,
    authorities: Vec<CredentialFile>,
    identity: Option<Identity>,
}

impl Tls {
    pub(super) fn of(request: &Request, context: &Context<'_>) -> Result<Self, Failure> {
        let material = match request.url.scheme() {
            "https" => certificates::material_for(request, context)?,
            _ => Material::default(),
        };
        Self::new(request.options.skip_tls_verification, material, context.os_environment)
    }

    pub(super) fn new(
        skip_verification: bool,
        material: Material,
        environment: &OsEnvironment,
    ) -> Result<Self, Failure> {
        let Material { authority, identity } = material;
        let read = |(name, path): (&String, &String)| match std::fs::read(path) {
            Ok(bytes) => Ok(CredentialFile { name: path.clone(), bytes }),
            Err(error) => Err(Failure::new(format!("`{path}` cannot be read: {error}"), format!("check `{name}`"))),
        };
        let named = AUTHORITY_VARIABLES.iter().filter_map(|name| variable(environment, name));
        let authorities =
            named.filter(|_| !skip_verification).map(read).chain(authority.map(Ok)).collect::<Result<_, _>>()?;
        Ok(Self { skip_verification, authorities, identity })
    }

    /// Without settings, no server is trusted.
    pub(super) fn configure(tls: Option<&Self>, version: HttpVersion) -> Result<ClientConfig, Failure> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_safe_default_protocol_versions()
            .map_err(|error| unusable(&error))?;
        let Some(tls) = tls else {
            return Ok(builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth());
        };
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(tls.verifier(&provider)?));
        let mut config = match &tls.identity {
            Some(identity) => {
                builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity.open(&provider)?)))
            }
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = match version {
            HttpVersion::Negotiated => vec!["h2".into(), "http/1.1".into()],
            HttpVersion::Http1 => vec!["http/1.1".into()],
            HttpVersion::Http2 => vec!["h2".into()],
        };
        Ok(config)
    }

    fn verifier(&self, provider: &Arc<CryptoProvider>) -> Result<Verifier, Failure> {
        let own = self.authorities.iter().map(CredentialFile::certificates).collect::<Result<Vec<_>, _>>()?.concat();
        let chain = (!self.skip_verification)
            .then(|| rustls_platform_verifier::Verifier::new_with_extra_roots(own.clone(), Arc::clone(provider)))
            .transpose()
            .map_err(|error| unusable(&error))?;
        Ok(Verifier { chain, own, schemes: provider.signature_verification_algorithms.supported_schemes() })
    }
}

fn unusable(error: &Error) -> Failure {
    Failure::new(format!("TLS cannot be set up: {error}"), "check the system's certificates, and those that you added")
}

/// `openssl req -x509` marks a self-signed certificate as an authority, which rustls refuses to see on a server.
pub(super) fn is_authority_as_server(error: &Error) -> bool {
    matches!(error, Error::InvalidCertificate(CertificateError::Other(other))
        if matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)))
}

#[derive(Debug)]
struct Verifier {
    /// Absent where verification is off.
    chain: Option<rustls_platform_verifier::Verifier>,
    /// The certificates that the user named.
    own: Vec<CertificateDer<'static>>,
    schemes: Vec<SignatureScheme>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(chain) = &self.chain else { return Ok(ServerCertVerified::assertion()) };
        match chain.verify_server_cert(certificate, intermediates, name, ocsp_response, now) {
            // The dates are checked before this error can arise, and the name after it.
            Err(error) if is_authority_as_server(&error) && self.own.contains(certificate) => {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(chain) = &self.chain else { return Ok(HandshakeSignatureValid::assertion()) };
        chain.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(chain) = &self.chain else { return Ok(HandshakeSignatureValid::assertion()) };
        chain.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone()
    }
}
