//! The limit that `--allow-host` sets.

use crate::failure::{self, Failure};
use url::Url;
use voiden_ls_format::quoted_list;

/// Where requests and their redirects may go. With no entry, anywhere.
#[derive(Clone, Debug, Default)]
pub struct AllowedHosts(pub Vec<String>);

impl AllowedHosts {
    pub(crate) fn check(&self, url: &Url) -> Result<(), Failure> {
        if self.0.is_empty() || self.0.iter().any(|pattern| host_matches(pattern, url)) {
            return Ok(());
        }
        let message = format!("{} is not an allowed host, so nothing was sent to it", failure::address(url));
        Err(Failure::new(message, format!("`--allow-host` permits only {}", quoted_list(&self.0))))
    }
}

/// Whether the URL fits a pattern: `host`, `host:port`, or `*.domain` for the subdomains of a domain but not the domain
/// itself.
pub(crate) fn host_matches(pattern: &str, url: &Url) -> bool {
    let pattern = pattern.trim().to_ascii_lowercase();
    let with_and_without_port = [failure::address(url), url.host_str().unwrap_or_default().to_owned()];
    with_and_without_port.iter().any(|host| match pattern.strip_prefix('*') {
        Some(domain) if domain.starts_with('.') => host.ends_with(domain),
        _ => *host == pattern,
    })
}
