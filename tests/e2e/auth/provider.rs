//! An OAuth 2 provider, and the blocks that use it.

use super::*;
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};
use voiden_ls_format::compose::quoted;

pub(super) struct Provider(pub(super) Api);

impl Provider {
    pub(super) fn new() -> Self {
        Self::adjusting(|_, _| {})
    }

    /// Its tokens have expired by the next run.
    pub(super) fn short_lived() -> Self {
        Self::adjusting(|_, reply| reply["expires_in"] = json!(0.000_001))
    }

    /// Issues `access/1`, `access/2` and so on. `adjust` sees the form, and can change the reply.
    pub(super) fn adjusting(adjust: impl Fn(&Fields, &mut Value) + Send + Sync + 'static) -> Self {
        let count = AtomicUsize::new(1);
        Self(Api::start(move |request| {
            let number = count.fetch_add(1, Ordering::Relaxed);
            let [access, refresh] = ["access", "refresh"].map(|kind| format!("{kind}/{number}"));
            let mut reply = json!({ "access_token": access, "refresh_token": refresh, "expires_in": 3600 });
            adjust(&form(&request.text()), &mut reply);
            Reply { status: if reply["error"].is_null() { 200 } else { 400 }, ..Reply::json(reply) }
        }))
    }

    /// `config` is laid over the client credentials grant with refresh, and `rows` over the client `shop`.
    pub(super) fn block(&self, config: &Value, rows: &[[&str; 2]]) -> String {
        let mut all = json!({ "grantType": "client_credentials", "autoRefresh": true });
        all.as_object_mut().unwrap().extend(config.as_object().unwrap().clone());
        let (token_url, auth_url) = (self.0.url("/token"), self.0.url("/authorize?tenant=7"));
        let usual =
            [["token_url", &token_url], ["auth_url", &auth_url], ["client_id", "shop"], ["client_secret", SECRET]];
        oauth2(&quoted(&all.to_string()), &[&usual, rows].concat())
    }

    pub(super) fn usual_block(&self) -> String {
        self.block(&json!({}), &[])
    }

    pub(super) fn grants(&self) -> Vec<String> {
        self.0.received().iter().map(|request| form(&request.text())["grant_type"].clone()).collect()
    }
}

pub(super) const SECRET: &str = "hush hush";

/// `config` is YAML.
pub(super) fn oauth2(config: &str, rows: &[[&str; 2]]) -> String {
    void::block(&format!("type: auth\nattrs:\n  authType: oauth2\n  oauth2Config: {config}\n{}", void::rows(rows)))
}
