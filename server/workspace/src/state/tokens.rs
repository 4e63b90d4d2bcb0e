//! OAuth 2 tokens. Each project has its own, so that an agent cannot use a login that was made outside its root.

use super::{StateDir, StateError};
use std::collections::BTreeMap;
use std::path::Path;
use voiden_ls_engine::auth::Token;

const FILE: &str = "tokens.json";

type Tokens = BTreeMap<String, Token>;

impl StateDir {
    pub(crate) fn token(&self, root: &Path, key: &str) -> Result<Option<Token>, StateError> {
        Ok(Self::read::<Tokens>(&self.project_file(root, FILE))?.remove(key))
    }

    pub fn clear_tokens(&self, root: &Path) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), Tokens::clear)
    }

    pub(crate) fn keep_token(&self, root: &Path, key: &str, token: &Token) -> Result<(), StateError> {
        self.update(&self.project_file(root, FILE), |tokens: &mut Tokens| {
            tokens.insert(key.to_owned(), token.clone());
            tokens.retain(|_, token| token.is_of_use());
        })
    }
}
