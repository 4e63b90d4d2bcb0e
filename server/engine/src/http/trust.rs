//! Which servers are trusted.

use super::Failure;
use super::clients::variable;
use super::identity::CredentialFile;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;
use voiden_ls_model::OsEnvironment;

/// The authorities that are trusted besides the system's. The variables are the client's, never the hub's own.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Authorities {
    /// Those of `SSL_CERT_FILE` and of a profile, without which no request is sent.
    files: Vec<CredentialFile>,
    /// That of `NODE_EXTRA_CA_CERTS`, or why it cannot be read. As in Node, a fault in it is only a warning.
    extra: Option<Result<CredentialFile, String>>,
    /// Those of `SSL_CERT_DIR`. They hold too many files to read for each request, so their times stand for them.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Authorities {
    pub(super) fn new(of_profile: Option<CredentialFile>, environment: &OsEnvironment) -> Result<Self, Failure> {
        let mut authorities = Self { files: Vec::from_iter(of_profile), ..Self::default() };
        if let Some((name, path)) = variable(environment, "SSL_CERT_FILE") {
            authorities.files.push(read(path).map_err(|message| Failure::new(message, format!("check `{name}`")))?);
        }
        if let Some((_, path)) = variable(environment, "NODE_EXTRA_CA_CERTS") {
            authorities.extra = Some(read(path));
        }
        if let Some((_, list)) = variable(environment, "SSL_CERT_DIR") {
            for folder in std::env::split_paths(list).filter(|it| !it.as_os_str().is_empty()) {
                let changed = folder.metadata().and_then(|it| it.modified()).ok();
                authorities.folders.push((folder, changed));
            }
        }
        Ok(authorities)
    }

    fn certificates(&self, warnings: &mut Vec<Failure>) -> Result<Vec<CertificateDer<'static>>, Failure> {
        let mut certificates = Vec::new();
        for file in &self.files {
            certificates.extend(file.certificates()?);
        }
        let without_extra = |reason: &str| {
            Failure::new(format!("`NODE_EXTRA_CA_CERTS` has no effect: {reason}"), "name a PEM file in it, or unset it")
        };
        match &self.extra {
            Some(Ok(file)) => match file.certificates() {
                Ok(found) => certificates.extend(found),
                Err(_) => {
                    warnings.push(without_extra(&format!("`{}` holds no certificate that can be read", file.name)));
                }
            },
            Some(Err(reason)) => warnings.push(without_extra(reason)),
            None => {}
        }
        for (folder, _) in &self.folders {
            if let Err(error) = folder.read_dir() {
                let message = format!("`{}` in `SSL_CERT_DIR` cannot be read: {error}", folder.display());
                warnings.push(Failure::new(message, "name a folder of PEM files there, or unset it"));
                continue;
            }
            // Such a folder also holds keys, lists and certificates that are no authority's.
            let found = rustls_native_certs::load_certs_from_paths(None, Some(folder)).certs;
            certificates.extend(found.into_iter().filter(|it| webpki::anchor_from_trusted_cert(it).is_ok()));
        }
        Ok(certificates)
    }
}

fn read(path: &str) -> Result<CredentialFile, String> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(CredentialFile { name: path.to_owned(), bytes }),
        Err(error) => Err(format!("`{path}` cannot be read: {error}")),
    }
}

pub(super) fn unusable(error: &Error) -> Failure {
    let help = "check the system's certificates, `SSL_CERT_DIR`, and those that you added";
    Failure::new(format!("TLS cannot be set up: {error}"), help)
}

/// `openssl req -x509` marks a self-signed certificate as an authority, which rustls refuses to see on a server.
pub(super) fn is_authority_as_server(error: &Error) -> bool {
    matches!(error, Error::InvalidCertificate(CertificateError::Other(other))
        if matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)))
}

#[derive(Debug)]
pub(super) struct Verifier {
    /// Absent where verification is off.
    chain: Option<rustls_platform_verifier::Verifier>,
    /// The certificates that the user named.
    own: Vec<CertificateDer<'static>>,
    schemes: Vec<SignatureScheme>,
}

impl Verifier {
    /// Without `authorities`, any server is accepted.
    pub(super) fn new(
        authorities: Option<&Authorities>,
        provider: &Arc<CryptoProvider>,
        warnings: &mut Vec<Failure>,
    ) -> Result<Self, Failure> {
        let schemes = provider.signature_verification_algorithms.supported_schemes();
        let Some(authorities) = authorities else { return Ok(Self { chain: None, own: Vec::new(), schemes }) };
        let own = authorities.certificates(warnings)?;
        match rustls_platform_verifier::Verifier::new_with_extra_roots(own.clone(), Arc::clone(provider)) {
            Ok(chain) => Ok(Self { chain: Some(chain), own, schemes }),
            // No authority is left, so what could not be read is no longer a mere warning.
            Err(error) => Err(warnings.pop().unwrap_or_else(|| unusable(&error))),
        }
    }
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
