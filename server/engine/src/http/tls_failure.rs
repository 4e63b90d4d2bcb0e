//! Names the cause of a failure in TLS.

use super::failure::{Cause, Route, find, root_cause};
use super::tls::ClientCertificate;
use super::{Failure, trust};
use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage};
use rustls::{AlertDescription as Alert, CertificateError, PeerMisbehaved};

/// What servers answer to a client certificate that is missing or wrong.
const CLIENT_CERTIFICATE_ALERTS: [Alert; 7] = [
    Alert::CertificateRequired,
    Alert::UnknownCA,
    Alert::BadCertificate,
    Alert::CertificateExpired,
    Alert::CertificateRevoked,
    Alert::CertificateUnknown,
    Alert::UnsupportedCertificate,
];
/// Servers send these for that and for other causes.
const VAGUE_ALERTS: [Alert; 3] = [Alert::AccessDenied, Alert::DecryptError, Alert::HandshakeFailure];
const TRUST_OR_SKIP: &str = "name the authority's PEM file in `SSL_CERT_FILE` or as `ca` in \
    `.voiden/certificates.yaml`, or set the option `disable_tls_verification`";
const MEND_OR_SKIP: &str = "mend the server's certificate, or set the option `disable_tls_verification`";
/// A server refuses in the same words whichever of these it is.
const WHAT_IS_SPOKEN: &str = "a server with only CBC ciphers or RSA key exchange, or with a P-521 certificate or \
    curve, is not supported: it needs AES-GCM or ChaCha20, ECDHE on X25519, P-256 or P-384, and an RSA, P-256, P-384 \
    or Ed25519 key";
const ADD_PROFILE: &str = "add a profile for it to `.voiden/certificates.yaml`";

/// Nothing if the error is not of TLS.
pub(super) fn explain(error: &Cause, route: &Route, certificate: ClientCertificate) -> Option<Failure> {
    // In TLS 1.3 a server judges the client certificate after the handshake, and HTTP/2 keeps only an alert's text.
    let text = root_cause(error);
    let mut alerts = CLIENT_CERTIFICATE_ALERTS.into_iter().chain(VAGUE_ALERTS).map(AlertReceived);
    let late_alert = alerts.find(|it| it.to_string() == text);
    let (reason, help) = reason(find::<rustls::Error>(error).or(late_alert.as_ref())?, certificate);
    Some(Failure::new(format!("TLS with {route} failed: {reason}"), help))
}

/// Some servers end a handshake without the alert that others send.
pub(super) fn hung_up(error: &Cause, route: &Route, certificate: ClientCertificate) -> Failure {
    let help = match certificate {
        ClientCertificate::NotAsked => {
            "check the port and the server's log; CBC ciphers and P-521 certificates are not supported"
        }
        ClientCertificate::Missing => "check the server's log; it asked for a client certificate, and got none",
        ClientCertificate::Sent => "check the server's log, and whether it accepts the client certificate",
    };
    let cause = root_cause(error);
    Failure::new(format!("TLS with {route} failed: it ended the connection during the handshake ({cause})"), help)
}

fn reason(error: &rustls::Error, certificate: ClientCertificate) -> (String, &'static str) {
    let is_about_client = |alert| {
        CLIENT_CERTIFICATE_ALERTS.contains(alert)
            || VAGUE_ALERTS.contains(alert) && certificate != ClientCertificate::NotAsked
    };
    let is_missing = |alert| alert == Alert::CertificateRequired || certificate == ClientCertificate::Missing;
    match error {
        AlertReceived(alert) if is_about_client(alert) && is_missing(*alert) => {
            ("it demands a client certificate".to_owned(), ADD_PROFILE)
        }
        AlertReceived(alert) if is_about_client(alert) => (
            format!("it refused the client certificate ({alert:?})"),
            "check the profile in `.voiden/certificates.yaml`",
        ),
        InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::BadSignature) => {
            ("its certificate is not signed by a trusted authority".to_owned(), TRUST_OR_SKIP)
        }
        _ if trust::is_authority_as_server(error) => {
            ("its certificate is self-signed, or an authority's own".to_owned(), TRUST_OR_SKIP)
        }
        InvalidCertificate(
            CertificateError::UnsupportedSignatureAlgorithmContext { .. }
            | CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
        )
        | rustls::Error::PeerMisbehaved(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme) => (
            "a certificate in its chain has a key or a signature that is not supported, such as P-521 or SHA-1"
                .to_owned(),
            "use RSA, P-256, P-384 or Ed25519 keys for it and its authorities, or set the option \
             `disable_tls_verification`",
        ),
        InvalidCertificate(reason) => (format!("its certificate is invalid: {reason}"), MEND_OR_SKIP),
        AlertReceived(Alert::HandshakeFailure | Alert::InsufficientSecurity) => (
            "it refused the handshake, as a server does that has no cipher, curve or signature in common".to_owned(),
            WHAT_IS_SPOKEN,
        ),
        AlertReceived(Alert::NoApplicationProtocol) => {
            ("it does not speak this version of HTTP".to_owned(), "check the option `http_version`")
        }
        InvalidMessage(_) => ("it did not answer in TLS".to_owned(), "try `http://`, `ws://` or `grpc://`"),
        other => (other.to_string(), "check the server's TLS settings; TLS 1.2 and 1.3 are supported"),
    }
}
