//! A server of published tools alone, and its `/health`.

use super::{HttpOptions, HttpServer};
use crate::published::Listing;
use crate::server::Server;
use http::StatusCode;
use serde_json::json;
use std::sync::Arc;
use voiden_ls_access::{Access, HttpReply, json_reply};
use voiden_ls_analysis::tools::ToolState;
use voiden_ls_publish::{Decision, Entry, Publisher};

impl HttpServer {
    pub fn publishing(publisher: Arc<Publisher>, listing: Listing, access: Access, options: HttpOptions) -> Self {
        let for_sessions = Arc::clone(&publisher);
        let server =
            Self::with(options, Arc::default(), move || Server::of_published(Arc::clone(&for_sessions), listing));
        Self { access, publisher: Some(publisher), ..server }
    }
}

/// Answers `/health`. It is open to all, so it names no tool. 503 means that a call would be in vain.
pub(super) fn health(publisher: &Publisher) -> HttpReply {
    let catalog = publisher.current();
    let served = catalog.count(Decision::Served);
    let status = match served {
        _ if publisher.is_stopping() => "stopping",
        _ if !catalog.is_settled() => "verifying",
        0 => "down",
        _ if catalog.entries.iter().any(Entry::is_faulty) || !catalog.warnings.is_empty() => "degraded",
        _ => "ok",
    };
    let report = json!({
        "status": status,
        "served": served,
        "withdrawn": catalog.entries.len() - served,
        "failing": catalog.entries.iter().filter(|entry| entry.state() == ToolState::Failing).count(),
        "excluded": catalog.count(Decision::Excluded),
        "pending": catalog.count(Decision::Pending),
        "uptimeSeconds": publisher.started.elapsed().as_secs(),
        "lastVerifiedAt": catalog.last_verified().map(|at| format!("{at:.3}")),
    });
    let is_of_use = served > 0 && !publisher.is_stopping();
    json_reply(if is_of_use { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, &report)
}
