//! Certificates and keys, out of the files that people keep them in.

use super::{Failure, pkcs12};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SigningKey};
use std::sync::Arc;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct CredentialFile {
    /// Its path, as the profile writes it.
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

/// A client certificate and its key, still as they are stored.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub(super) files: IdentityFiles,
    pub(super) passphrase: String,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum IdentityFiles {
    Pair { certificate: CredentialFile, key: CredentialFile },
    Pkcs12(CredentialFile),
}

type Chain = Vec<CertificateDer<'static>>;
type Key = Arc<dyn SigningKey>;

impl Identity {
    pub(super) fn open(&self, provider: &CryptoProvider) -> Result<CertifiedKey, Failure> {
        let ((chain, key), key_file) = match &self.files {
            IdentityFiles::Pair { certificate, key } => {
                ((certificate.certificates()?, key.usable(key.key(&self.passphrase)?, provider)?), key)
            }
            IdentityFiles::Pkcs12(file) => (file.archive(&self.passphrase, provider)?, file),
        };
        // rustls' own check refuses version 1 certificates, which `openssl x509 -req` makes and servers accept.
        let leaf = chain.first().and_then(|leaf| x509_parser::parse_x509_certificate(leaf).ok());
        if leaf.map(|(_, leaf)| leaf.tbs_certificate.subject_pki.raw) != key.public_key().as_deref() {
            let help = "use the key that the certificate was made for, and put that certificate first in its file";
            return Err(key_file.error("holds a key that does not match the certificate", help));
        }
        Ok(CertifiedKey::new(chain, key))
    }
}

impl CredentialFile {
    fn error(&self, what: &str, help: &str) -> Failure {
        Failure::new(format!("`{}` {what}", self.name), help)
    }

    fn locked(&self, passphrase: &str) -> Failure {
        match passphrase {
            "" => self.error("needs a passphrase", "add `passphrase` to its profile"),
            _ => self.error("does not open with this passphrase", "check the `passphrase` of its profile"),
        }
    }

    fn sections(&self) -> Result<Vec<pem::Pem>, Failure> {
        pem::parse_many(&self.bytes).map_err(|error| self.error(&format!("is damaged: {error}"), "export it again"))
    }

    pub(super) fn certificates(&self) -> Result<Chain, Failure> {
        let sections = self.sections()?.into_iter().filter(|section| section.tag() == "CERTIFICATE");
        let mut chain: Chain = sections.map(|section| section.into_contents().into()).collect();
        if chain.is_empty() {
            chain.push(self.bytes.clone().into());
        }
        if chain.iter().any(|certificate| x509_parser::parse_x509_certificate(certificate).is_err()) {
            return Err(
                self.error("holds no certificate that can be read", "it should start `-----BEGIN CERTIFICATE-----`")
            );
        }
        Ok(chain)
    }

    fn key(&self, passphrase: &str) -> Result<PrivateKeyDer<'static>, Failure> {
        let der = match self.sections()?.into_iter().find(|section| section.tag().ends_with("PRIVATE KEY")) {
            Some(section) if section.headers().get("DEK-Info").is_some() => {
                let help = format!("convert it with `openssl pkcs8 -topk8 -in {}`", self.name);
                return Err(self.error("is encrypted in OpenSSL's old format", &help));
            }
            Some(section) if section.tag() == "ENCRYPTED PRIVATE KEY" => {
                let encrypted = pkcs8::EncryptedPrivateKeyInfoRef::try_from(section.contents()).map_err(|_| {
                    let help = format!("convert it with `openssl pkcs8 -topk8 -v2 aes-256-cbc -in {}`", self.name);
                    self.error("is encrypted with a cipher that is not supported", &help)
                })?;
                encrypted.decrypt(passphrase).map_err(|_| self.locked(passphrase))?.as_bytes().to_vec()
            }
            Some(section) => section.into_contents(),
            None => self.bytes.clone(),
        };
        der.try_into().map_err(|_| self.error("holds no private key", "it should have a `BEGIN PRIVATE KEY` line"))
    }

    /// The file's first key, with its certificate and then the issuers of that.
    fn archive(&self, passphrase: &str, provider: &CryptoProvider) -> Result<(Chain, Key), Failure> {
        let contents = pkcs12::read(&self.bytes, passphrase).map_err(|error| match error {
            pkcs12::Error::WrongPassphrase => self.locked(passphrase),
            pkcs12::Error::Unreadable(cause) => {
                self.error(&format!("cannot be read as PKCS#12: {cause}"), "name PEM files as `cert` and `key`")
            }
        })?;
        let incomplete = || self.error("holds no key with its certificate", "export it again, with the private key");
        let key = contents.keys.into_iter().next().ok_or_else(incomplete)?;
        let key = self.usable(PrivateKeyDer::Pkcs8(key.into()), provider)?;
        let parsed = |der| Some((der, x509_parser::parse_x509_certificate(der).ok()?.1));
        let mut others: Vec<_> = contents.certificates.iter().map(Vec::as_slice).filter_map(parsed).collect();
        let mut next = others.iter().position(|(_, it)| Some(it.subject_pki.raw) == key.public_key().as_deref());
        let mut chain = Chain::new();
        while let Some((der, certificate)) = next.map(|index| others.remove(index)) {
            chain.push(der.to_vec().into());
            next = others.iter().position(|(_, other)| other.subject() == certificate.issuer());
        }
        if chain.is_empty() { Err(incomplete()) } else { Ok((chain, key)) }
    }

    fn usable(&self, key: PrivateKeyDer<'static>, provider: &CryptoProvider) -> Result<Key, Failure> {
        provider.key_provider.load_private_key(key).map_err(|_| {
            self.error("holds a key that cannot be used", "use RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519")
        })
    }
}
