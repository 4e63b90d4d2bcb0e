//! What keeps a server from starting.

use crate::SecretKind;
use crate::secrets::MIN_APPROVAL_LENGTH;
use voiden_ls_store::StateError;

/// Why access control cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("OAuth needs an HTTPS or loopback address with no path, not `{0}`; see `--public-url`")]
    UnfitIssuer(String),
    #[error("tokens would travel in clear to `{0}`; use HTTPS")]
    InsecureProvider(String),
    #[error("TLS cannot be set up: {0}")]
    Tls(reqwest::Error),
    #[error("give `{}` at least {MIN_APPROVAL_LENGTH} characters", SecretKind::Approval.variable())]
    ShortApprovalSecret,
    #[error(transparent)]
    State(#[from] StateError),
}
