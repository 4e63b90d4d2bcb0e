//! Clients and grants, in files that replicas can share. Codes and tokens are kept only as hashes.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use indexmap::IndexMap;
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use subtle::ConstantTimeEq;
use voiden_ls_store::{StateDir, StateError};

/// How many clients are kept. Anyone can register, so the oldest client without a grant makes room.
const MAX_CLIENTS: usize = 1000;

/// A client that has registered itself.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RegisteredClient {
    pub(crate) name: String,
    pub(crate) redirect_uris: Vec<String>,
}

/// One approval, and the code or tokens that now stand for it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct IssuedGrant {
    pub(crate) id: String,
    pub(crate) client_id: String,
    pub(crate) redirect_uri: String,
    pub(crate) challenge: String,
    /// The authorization code, which is kept after its use to notice a replay.
    pub(crate) code: Option<HashedToken>,
    pub(crate) access: Option<HashedToken>,
    pub(crate) refresh: Option<HashedToken>,
}

/// A code's or token's hash, and when it expires.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HashedToken {
    hash: String,
    expires_at: Timestamp,
}

/// The two files of one server's clients and grants.
pub(crate) struct GrantStore {
    state: StateDir,
    clients: PathBuf,
    grants: PathBuf,
}

pub(crate) fn random_secret() -> String {
    let mut bytes = [0; 32];
    SystemRandom::new().fill(&mut bytes).expect("the operating system has random numbers");
    URL_SAFE_NO_PAD.encode(bytes)
}

/// SHA-256 in Base64url, which is also PKCE's `S256`.
pub(crate) fn hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(digest(&SHA256, text.as_bytes()))
}

/// Compares two secrets in constant time, and by their hashes, so that not even the length shows.
pub(crate) fn is_same_secret(known: &str, given: &str) -> bool {
    hash(known).as_bytes().ct_eq(hash(given).as_bytes()).into()
}

impl HashedToken {
    pub(crate) fn new(token: &str, lifetime: Duration) -> Self {
        Self { hash: hash(token), expires_at: Timestamp::now().checked_add(lifetime).unwrap_or(Timestamp::MAX) }
    }

    fn is_live(&self) -> bool {
        Timestamp::now() < self.expires_at
    }

    /// Whether `kept` is the token with this hash, and has not expired.
    pub(crate) fn matches(kept: Option<&Self>, hash: &str) -> bool {
        kept.is_some_and(|it| it.hash == hash && it.is_live())
    }
}

impl GrantStore {
    /// Names the files. Each `server` of a project has files of its own, so that no other knows its tokens.
    pub(crate) fn new(state: StateDir, root: &Path, server: &str) -> Self {
        let file = |kind| state.project_file(root, &format!("oauth-{}-{kind}.json", &hash(server)[..22]));
        Self { clients: file("clients"), grants: file("grants"), state }
    }

    pub(crate) fn client(&self, id: &str) -> Result<Option<RegisteredClient>, StateError> {
        Ok(StateDir::read::<IndexMap<String, RegisteredClient>>(&self.clients)?.swap_remove(id))
    }

    pub(crate) fn add_client(&self, id: &str, client: RegisteredClient) -> Result<(), StateError> {
        let grants = self.grants()?;
        self.state.update(&self.clients, |clients: &mut IndexMap<String, RegisteredClient>| {
            if clients.len() >= MAX_CLIENTS {
                let unused = clients.keys().position(|id| grants.iter().all(|grant| grant.client_id != *id));
                if let Some(index) = unused {
                    clients.shift_remove_index(index);
                }
            }
            clients.insert(id.to_owned(), client);
        })
    }

    /// All grants, read anew each time so that what another replica revokes is refused at once.
    pub(crate) fn grants(&self) -> Result<Vec<IssuedGrant>, StateError> {
        match StateDir::read(&self.grants) {
            // Clients then sign in again, which sets the file aside.
            Err(StateError::Damaged(..)) => Ok(Vec::new()),
            read => read,
        }
    }

    pub(crate) fn change_grants<T>(&self, change: impl FnOnce(&mut Vec<IssuedGrant>) -> T) -> Result<T, StateError> {
        let mut result = None;
        self.state.update(&self.grants, |grants: &mut Vec<IssuedGrant>| {
            grants.retain(|it| [&it.code, &it.access, &it.refresh].into_iter().flatten().any(HashedToken::is_live));
            result = Some(change(grants));
        })?;
        Ok(result.expect("an update that succeeds has made its change"))
    }
}
