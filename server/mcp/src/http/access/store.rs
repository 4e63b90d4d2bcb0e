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

/// Anyone can register, so the oldest client without a grant makes room.
const MAX_CLIENTS: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Client {
    pub(super) name: String,
    pub(super) redirect_uris: Vec<String>,
}

/// One approval, and the code or tokens that now stand for it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Grant {
    pub(super) id: String,
    pub(super) client_id: String,
    pub(super) redirect_uri: String,
    pub(super) challenge: String,
    /// Kept once it is used, to notice a replay.
    pub(super) code: Option<Hashed>,
    pub(super) access: Option<Hashed>,
    pub(super) refresh: Option<Hashed>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hashed {
    hash: String,
    expires_at: Timestamp,
}

pub(super) struct Store {
    state: StateDir,
    clients: PathBuf,
    grants: PathBuf,
}

pub fn random_secret() -> String {
    let mut bytes = [0; 32];
    SystemRandom::new().fill(&mut bytes).expect("the operating system has random numbers");
    URL_SAFE_NO_PAD.encode(bytes)
}

/// SHA-256 in Base64url, which is also PKCE's `S256`.
pub(super) fn hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(digest(&SHA256, text.as_bytes()))
}

/// In constant time, and by their hashes, so that not even the length shows.
pub(super) fn is_same_secret(known: &str, given: &str) -> bool {
    hash(known).as_bytes().ct_eq(hash(given).as_bytes()).into()
}

impl Hashed {
    pub(super) fn of(token: &str, lifetime: Duration) -> Option<Self> {
        Some(Self { hash: hash(token), expires_at: Timestamp::now().checked_add(lifetime).unwrap_or(Timestamp::MAX) })
    }

    fn is_live(&self) -> bool {
        Timestamp::now() < self.expires_at
    }

    /// Whether `kept` is the token with this hash, and has not expired.
    pub(super) fn is(kept: Option<&Self>, hash: &str) -> bool {
        kept.is_some_and(|it| it.hash == hash && it.is_live())
    }
}

impl Store {
    /// Each `server` of a project has files of its own, so that no other knows its tokens.
    pub(super) fn new(state: StateDir, root: &Path, server: &str) -> Self {
        let file = |kind| state.project_file(root, &format!("oauth-{}-{kind}.json", &hash(server)[..22]));
        Self { clients: file("clients"), grants: file("grants"), state }
    }

    pub(super) fn client(&self, id: &str) -> Result<Option<Client>, StateError> {
        Ok(StateDir::read::<IndexMap<String, Client>>(&self.clients)?.swap_remove(id))
    }

    pub(super) fn add_client(&self, id: &str, client: Client) -> Result<(), StateError> {
        let grants = self.grants()?;
        self.state.update(&self.clients, |clients: &mut IndexMap<String, Client>| {
            if clients.len() >= MAX_CLIENTS {
                let unused = clients.keys().position(|id| grants.iter().all(|grant| grant.client_id != *id));
                unused.map(|index| clients.shift_remove_index(index));
            }
            clients.insert(id.to_owned(), client);
        })
    }

    /// Read anew each time, so that what another replica revokes is refused at once.
    pub(super) fn grants(&self) -> Result<Vec<Grant>, StateError> {
        match StateDir::read(&self.grants) {
            // Clients then sign in again, which sets the file aside.
            Err(StateError::Damaged(..)) => Ok(Vec::new()),
            read => read,
        }
    }

    pub(super) fn change_grants<T>(&self, change: impl FnOnce(&mut Vec<Grant>) -> T) -> Result<T, StateError> {
        let mut result = None;
        self.state.update(&self.grants, |grants: &mut Vec<Grant>| {
            grants.retain(|it| [&it.code, &it.access, &it.refresh].into_iter().flatten().any(Hashed::is_live));
            result = Some(change(grants));
        })?;
        Ok(result.expect("an update that succeeds has made its change"))
    }
}
