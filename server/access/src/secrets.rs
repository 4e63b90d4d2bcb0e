//! The operator's two secrets. Each comes from its variable, or is generated once for a project and kept.

use crate::SetupError;
use crate::store::random_secret;
use std::collections::BTreeMap;
use std::path::Path;
use voiden_ls_store::StateDir;

/// The shortest approval secret. Anyone who can reach the consent page can guess at it.
pub(crate) const MIN_APPROVAL_LENGTH: usize = 16;

/// Which of the operator's secrets is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum SecretKind {
    /// What callers send as a bearer token.
    ApiKey,
    /// What the operator types on the consent page.
    Approval,
}

/// Where a secret has come from.
pub enum SecretOrigin {
    Variable,
    /// It was generated just now.
    Generated,
    /// It was generated at an earlier start.
    Stored,
}

impl SecretKind {
    /// The secret's name for people, which is also its key in `publish-secrets.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ApiKey => "API key",
            Self::Approval => "Approval secret",
        }
    }

    pub fn variable(self) -> &'static str {
        match self {
            Self::ApiKey => "VOIDEN_PUBLISH_API_KEY",
            Self::Approval => "VOIDEN_PUBLISH_OAUTH_SECRET",
        }
    }

    /// The value of the secret's variable in this process, unless that is blank.
    pub fn variable_value(self) -> Option<String> {
        let value = std::env::var(self.variable()).ok()?.trim().to_owned();
        if value.is_empty() { None } else { Some(value) }
    }

    /// The secret for the project at `root`, and where it has come from.
    pub fn resolve(self, state: &StateDir, root: &Path) -> Result<(String, SecretOrigin), SetupError> {
        let (secret, origin) = match self.variable_value() {
            Some(secret) => (secret, SecretOrigin::Variable),
            None => self.load_or_generate(state, root)?,
        };
        if self == Self::Approval && secret.len() < MIN_APPROVAL_LENGTH {
            return Err(SetupError::ShortApprovalSecret);
        }
        Ok((secret, origin))
    }

    fn load_or_generate(self, state: &StateDir, root: &Path) -> Result<(String, SecretOrigin), SetupError> {
        let (new, mut secret) = (random_secret(), String::new());
        state.update(&state.project_file(root, "publish-secrets.json"), |all: &mut BTreeMap<String, String>| {
            secret.clone_from(all.entry(self.name().to_owned()).or_insert_with(|| new.clone()));
        })?;
        let origin = if secret == new { SecretOrigin::Generated } else { SecretOrigin::Stored };
        Ok((secret, origin))
    }
}
