//! The flags that say who may call, and the secrets that go with them.

use super::switch;
use crate::output;
use anyhow::{bail, ensure};
use clap::Args;
use std::path::Path;
use std::time::Duration;
use url::Url;
use voiden_ls_access::{Access, Approval, OAuthOptions, SecretKind, SecretOrigin, SsoOptions};
use voiden_ls_model::plan::parse_duration;
use voiden_ls_publish::Project;
use voiden_ls_store::StateDir;

#[derive(Args)]
#[command(next_help_heading = "Access over HTTP")]
pub(super) struct AccessFlags {
    /// Admit callers that send this key [default: $VOIDEN_PUBLISH_API_KEY, else a generated one]
    #[arg(long, value_name = "KEY", num_args = 0..=1, default_missing_value = "")]
    api_key: Option<String>,
    /// Admit clients that you approve on a consent page, with $VOIDEN_PUBLISH_OAUTH_SECRET or a generated secret
    #[arg(long, env = "VOIDEN_PUBLISH_OAUTH", value_parser = switch)]
    oauth: bool,
    /// Print the generated key and secret again
    #[arg(long)]
    show_secrets: bool,
    /// How long an OAuth access token lasts [default: 60m; 5m for one that an SSO provider can refresh]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    token_lifetime: Option<Duration>,
    /// Admit whoever logs in at this provider
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_AUTHORIZE_URL", value_name = "URL")]
    sso_authorize_url: Option<Url>,
    /// The provider's token endpoint
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_TOKEN_URL", value_name = "URL")]
    sso_token_url: Option<Url>,
    /// The provider's endpoint for dynamic client registration
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_REGISTRATION_URL", value_name = "URL")]
    sso_registration_url: Option<Url>,
    /// Where to pass revocations on to
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_REVOCATION_URL", value_name = "URL")]
    sso_revocation_url: Option<Url>,
    /// Where to ask whether the provider has revoked a token
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_INTROSPECTION_URL", value_name = "URL")]
    sso_introspection_url: Option<Url>,
    /// This server's id at the provider, for introspection
    #[arg(long, env = "VOIDEN_PUBLISH_SSO_CLIENT_ID", value_name = "ID")]
    sso_client_id: Option<String>,
    /// Its secret. Other users can read a command line, so prefer the variable.
    #[arg(
        long,
        env = "VOIDEN_PUBLISH_SSO_CLIENT_SECRET",
        value_name = "SECRET",
        hide_env_values = true,
        requires = "sso_client_id"
    )]
    sso_client_secret: Option<String>,
}

impl AccessFlags {
    fn names_provider(&self) -> bool {
        let urls = [
            &self.sso_authorize_url,
            &self.sso_token_url,
            &self.sso_registration_url,
            &self.sso_revocation_url,
            &self.sso_introspection_url,
        ];
        urls.iter().any(|url| url.is_some()) || self.sso_client_id.is_some()
    }

    pub(super) fn is_on(&self) -> bool {
        self.api_key.is_some() || self.oauth || self.names_provider()
    }

    pub(super) fn sso(&self) -> anyhow::Result<Option<SsoOptions>> {
        let required = (self.sso_authorize_url.clone(), self.sso_token_url.clone(), self.sso_registration_url.clone());
        let (Some(authorize_url), Some(token_url), Some(registration_url)) = required else {
            ensure!(
                !self.names_provider(),
                "SSO needs `--sso-authorize-url`, `--sso-token-url` and `--sso-registration-url`"
            );
            return Ok(None);
        };
        if self.sso_client_id.is_some() && self.sso_introspection_url.is_none() {
            output::warning("`--sso-client-id` has no effect without `--sso-introspection-url`");
        }
        Ok(Some(SsoOptions {
            authorize_url,
            token_url,
            registration_url,
            revocation_url: self.sso_revocation_url.clone(),
            introspection_url: self.sso_introspection_url.clone(),
            client: self.sso_client_id.clone().map(|id| (id, self.sso_client_secret.clone())),
        }))
    }

    /// The access control that the flags ask for, and the API key if there is one.
    pub(super) fn open(
        &self,
        project: &Project,
        issuer: Url,
        sso: Option<SsoOptions>,
    ) -> anyhow::Result<(Access, Option<String>)> {
        let (state, root) = (StateDir::from_environment()?, project.root());
        let key = match self.api_key.as_deref() {
            None => None,
            Some("") => Some(self.secret(SecretKind::ApiKey, &state, root)?),
            Some(key) if Path::new(key).is_dir() => {
                bail!("the key would be the folder `{key}`; name that before `--api-key`")
            }
            Some(key) => Some(key.to_owned()),
        };
        if key.is_none() && SecretKind::ApiKey.variable_value().is_some() {
            output::warning(format!("`{}` has no effect without `--api-key`", SecretKind::ApiKey.variable()));
        }
        let access = Access::by_key(key.clone());
        let approval = match sso {
            Some(provider) => Approval::Provider(Box::new(provider)),
            None if !self.oauth => return Ok((access, key)),
            None => Approval::Secret(self.secret(SecretKind::Approval, &state, root)?),
        };
        let options =
            OAuthOptions { issuer, approval, token_lifetime: self.token_lifetime, state, root: root.to_owned() };
        Ok((access.with_oauth(options)?, key))
    }

    /// Finds a secret. Logs are kept and passed around, so it is shown only when it is made, and on request.
    fn secret(&self, kind: SecretKind, state: &StateDir, root: &Path) -> anyhow::Result<String> {
        let (secret, origin) = kind.resolve(state, root)?;
        let name = kind.name();
        match origin {
            SecretOrigin::Variable => {}
            SecretOrigin::Stored if !self.show_secrets => {
                output::note(format!("{name}: as before; `--show-secrets` prints it"));
            }
            SecretOrigin::Stored | SecretOrigin::Generated => output::note(format!("{name}: {secret}")),
        }
        Ok(secret)
    }
}
