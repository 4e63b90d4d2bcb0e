//! What a run may ask of whoever started it: trust, a login, and a place for tokens.

use crate::{BatchOptions, Runner, browser};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::sync::Arc;
use voiden_ls_analysis::{Scope, View};
use voiden_ls_engine::auth::Token;
use voiden_ls_engine::plugins::Loading;
use voiden_ls_engine::{Caller, StreamWatch};
use voiden_ls_project::Section;

const ASK_FOR_LOGIN: &str =
    "ask the person to run this section once, in their editor or with `voiden-ls run`, and then try again";

/// The person at an editor.
pub trait Person: Send + Sync {
    /// True if they choose `yes`.
    fn confirm<'a>(&'a self, question: String, yes: &'a str) -> BoxFuture<'a, bool>;

    /// Opens a login page in their browser, or tells them its address.
    fn open_login_page<'a>(&'a self, page: &'a str) -> BoxFuture<'a, ()>;
}

/// The logins of a batch, by the key of their token.
#[derive(Clone, Default)]
pub(crate) struct Logins {
    /// For a session that stores nothing.
    private_tokens: Arc<Mutex<HashMap<(Scope, String), Token>>>,
    /// A login that gave no token is not asked for again by each later section.
    unfinished: Arc<Mutex<HashSet<String>>>,
}

impl Logins {
    pub(crate) fn forget_private_tokens(&mut self) {
        self.private_tokens = Arc::default();
    }
}

/// Answers the engine's questions during one run.
pub(crate) struct InProject<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) view: &'a View,
    pub(crate) scope: &'a Scope,
    pub(crate) logins: &'a Logins,
    pub(crate) options: &'a BatchOptions,
}

impl Caller for InProject<'_> {
    fn allow_scripts<'a>(&'a self, interpreter: &'a str) -> BoxFuture<'a, Result<(), String>> {
        let (session, root) = (&self.runner.session, &self.scope.root);
        let state = &session.store.state;
        Box::pin(async move {
            if session.policy.trusts_scripts || session.settings().allow_scripts {
                return Ok(());
            }
            let Some(person) = &self.runner.person else {
                return Err("ask the person to start `voiden-ls --mcp` with `--allow-scripts`".to_owned());
            };
            if state.preferences(root).is_ok_and(|it| it.trusts_scripts) {
                return Ok(());
            }
            let question = format!(
                "A script needs {interpreter}, which runs with your rights. Trust the scripts in {}?",
                root.display()
            );
            if !person.confirm(question, "Trust this project").await {
                return Err("trust the project when asked, or start the server with `--allow-scripts`".to_owned());
            }
            state.update_preferences(root, |it| it.trusts_scripts = true).map_err(|error| error.to_string())
        })
    }

    fn plugins<'a>(&'a self, section: &'a Section) -> Option<Loading<'a>> {
        self.runner.load_plugins(self.view, section, self)
    }

    fn kept_token(&self, key: &str) -> Result<Option<Token>, String> {
        if self.runner.session.settings().no_session {
            return Ok(self.logins.private_tokens.lock().get(&(self.scope.clone(), key.to_owned())).cloned());
        }
        self.runner.session.store.state.token(self.scope, key).map_err(|error| error.to_string())
    }

    fn keep_token(&self, key: &str, token: &Token) -> Result<(), String> {
        self.logins.unfinished.lock().remove(key);
        if self.runner.session.settings().no_session {
            self.logins.private_tokens.lock().insert((self.scope.clone(), key.to_owned()), token.clone());
            return Ok(());
        }
        self.runner.session.store.state.keep_token(self.scope, key, token).map_err(|error| error.to_string())
    }

    fn lock_token<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Option<File>> {
        if self.runner.session.settings().no_session {
            return std::future::ready(None).boxed();
        }
        // Where no lock can be made no token can be kept either, and that is reported.
        self.runner.session.store.state.lock_token(self.scope, key).map(Result::ok).boxed()
    }

    fn allow_login(&self, key: &str) -> Result<(), String> {
        if !self.runner.session.policy.may_log_in {
            return Err(ASK_FOR_LOGIN.to_owned());
        }
        let is_first = self.logins.unfinished.lock().insert(key.to_owned());
        if is_first { Ok(()) } else { Err("see why the login for an earlier section gave no token".to_owned()) }
    }

    fn wants_login(&self) -> bool {
        self.options.login
    }

    fn show_progress(&self, line: &dyn Fn() -> String) {
        if let Some(progress) = &self.options.progress {
            progress.send_replace(line());
        }
    }

    fn stream_watch(&self) -> Option<&Arc<StreamWatch>> {
        self.options.stream_watch.as_ref()
    }

    fn open_login_page<'a>(&'a self, page: &'a str) -> BoxFuture<'a, Result<(), String>> {
        let session = &self.runner.session;
        match &self.runner.person {
            _ if !session.policy.may_log_in => std::future::ready(Err(ASK_FOR_LOGIN.to_owned())).boxed(),
            Some(person) => person.open_login_page(page).map(Ok).boxed(),
            None => browser::open(page, &session.os_environment).boxed(),
        }
    }
}
