//! OAuth 2 tokens. Each project has its own, so that an agent cannot use a login that was made outside its root.

use super::{StateDir, StateError};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;
use voiden_ls_analysis::Scope;
use voiden_ls_engine::auth::Token;

const FILE: &str = "tokens.json";
const LOCK_INTERVAL: Duration = Duration::from_millis(20);

/// By the scope's key and the token's own, with a line break between them.
/// A token that is stored under its own key alone goes to the first scope that asks for it.
type Tokens = BTreeMap<String, Token>;

fn stored_key(scope: &Scope, key: &str) -> String {
    format!("{}\n{key}", scope.key)
}

impl StateDir {
    pub fn token(&self, scope: &Scope, key: &str) -> Result<Option<Token>, StateError> {
        let mut tokens: Tokens = Self::read(&self.project_file(&scope.root, FILE))?;
        if let Some(token) = tokens.remove(&stored_key(scope, key)) {
            return Ok(Some(token));
        }
        let Some(unscoped) = tokens.remove(key) else { return Ok(None) };
        self.keep_token(scope, key, &unscoped)?;
        Ok(Some(unscoped))
    }

    pub fn keep_token(&self, scope: &Scope, key: &str, token: &Token) -> Result<(), StateError> {
        self.update(&self.project_file(&scope.root, FILE), |tokens: &mut Tokens| {
            tokens.remove(key);
            tokens.insert(stored_key(scope, key), token.clone());
            tokens.retain(|_, token| token.is_of_use());
        })
    }

    pub(super) fn clear_tokens(&self, root: &Path, environment: Option<&str>) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |tokens: &mut Tokens| {
            tokens.retain(|key, _| key.rsplit_once('\n').is_some_and(|(scope, _)| !Scope::is_in(scope, environment)));
        })
    }

    /// It asks again and again, since a thread that waits for the lock could not be cancelled.
    pub async fn lock_token(&self, scope: &Scope, key: &str) -> io::Result<File> {
        let file = self.lock_file(&self.project_file(&scope.root, &format!("token {key}")))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_INTERVAL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}
