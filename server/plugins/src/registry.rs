//! Voiden's list of plugins, and the GitHub releases that hold their runners.

use crate::package::{GUIDE, MAX_BYTES, Manifest, Package, RUNNER, is_name, sha256};
use crate::store::{PluginStore, replace};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use voiden_ls_engine::download;
use voiden_ls_model::{OsEnvironment, Response};

const REGISTRY: (&str, &str) =
    ("VOIDEN_LS_PLUGIN_REGISTRY", "https://raw.githubusercontent.com/VoidenHQ/plugin-registry/main/extensions.json");
const RELEASES: (&str, &str) = ("VOIDEN_LS_PLUGIN_RELEASES", "https://api.github.com");
const TOKEN: &str = "VOIDEN_LS_PLUGIN_TOKEN";
const FRESH_FOR: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct Registry<'a> {
    pub(crate) store: &'a PluginStore,
    pub(crate) os_environment: &'a OsEnvironment,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RegistryEntry {
    #[serde(rename = "type", default)]
    kind: String,
    repo: String,
    #[serde(default)]
    has_runner: bool,
    runner_asset: Option<String>,
}

/// The list, as it was fetched.
#[derive(Serialize, Deserialize)]
pub(crate) struct RegistryIndex {
    address: String,
    fetched_at: SystemTime,
    entries: Vec<Value>,
}

#[derive(Deserialize)]
struct GitHubRelease {
    assets: Vec<Asset>,
}

#[derive(Deserialize)]
struct Asset {
    name: String,
    browser_download_url: String,
    size: Option<usize>,
    /// The checksum, as `sha256:` and the hash.
    digest: Option<String>,
}

impl RegistryIndex {
    pub(crate) fn is_fresh(&self) -> bool {
        self.fetched_at.elapsed().is_ok_and(|age| age < FRESH_FOR)
    }

    /// The entries that can be read. One odd entry does not spoil the others.
    pub(crate) fn manifests(&self) -> impl Iterator<Item = Manifest> {
        self.entries.iter().filter_map(|entry| Manifest::deserialize(entry).ok())
    }

    pub(crate) fn latest_version(&self, id: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry["id"] == id)?["version"].as_str()
    }

    fn entry(&self, id: &str) -> Result<(Manifest, RegistryEntry), String> {
        let Some(entry) = self.entries.iter().find(|entry| entry["id"] == id) else {
            let ids = self.entries.iter().filter_map(|entry| entry["id"].as_str());
            let help = match voiden_ls_format::closest(id, ids) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "a folder is installed by its path, as in `voiden-ls plugin install ./folder`".to_owned(),
            };
            return Err(format!("the registry has no plugin `{id}`; {help}"));
        };
        Manifest::deserialize(entry)
            .and_then(|manifest| Ok((manifest, RegistryEntry::deserialize(entry)?)))
            .map_err(|error| format!("the registry's entry for `{id}` cannot be read: {error}"))
    }
}

impl Registry<'_> {
    fn variable(&self, name: &str) -> Option<&str> {
        self.os_environment.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn address(&self, (name, default): (&str, &'static str)) -> &str {
        self.variable(name).unwrap_or(default)
    }

    fn cache_path(&self) -> PathBuf {
        self.store.folder.with_file_name("plugin-registry.json")
    }

    pub(crate) fn cached(&self) -> Option<RegistryIndex> {
        let index: RegistryIndex = serde_json::from_slice(&std::fs::read(self.cache_path()).ok()?).ok()?;
        if index.address == self.address(REGISTRY) { Some(index) } else { None }
    }

    /// Fetches the list. If that fails, it gives the cached one, however old, with a warning.
    pub(crate) async fn refreshed(&self, warnings: &mut Vec<String>) -> Result<RegistryIndex, String> {
        self.fetch_index().await.or_else(|error| {
            let error = format!("the plugin registry cannot be read: {error}");
            let index = self.cached().ok_or_else(|| format!("{error}; `{}` sets its address", REGISTRY.0))?;
            warnings.push(format!("{error}; an earlier copy is used"));
            Ok(index)
        })
    }

    async fn fetch_index(&self) -> Result<RegistryIndex, String> {
        let address = self.address(REGISTRY);
        let body = self.get(address, None).await?.ok_or_else(|| format!("there is nothing at {address}"))?;
        let entries = serde_json::from_slice(&body).map_err(|error| format!("it is not a JSON list: {error}"))?;
        let index = RegistryIndex { address: address.to_owned(), fetched_at: SystemTime::now(), entries };
        replace(&self.cache_path(), &serde_json::to_vec(&index).map_err(|error| error.to_string())?)?;
        Ok(index)
    }

    pub(crate) async fn package(
        &self,
        index: &RegistryIndex,
        id: &str,
        version: Option<&str>,
    ) -> Result<Package, String> {
        let (mut manifest, RegistryEntry { kind, repo, has_runner, runner_asset }) = index.entry(id)?;
        if let Some(version) = version {
            manifest.version = version.trim_start_matches('v').to_owned();
        }
        manifest.check()?;
        let version = &manifest.version;
        if kind == "core" && !has_runner {
            return Err(format!("`{id}` has no runner, so it works only in the Voiden app"));
        }
        if !repo.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name)) {
            return Err(format!("the registry gives `{id}` the repository `{repo}`, which is not `owner/name`"));
        }

        let address = format!("{}/repos/{repo}/releases/tags/v{version}", self.address(RELEASES).trim_end_matches('/'));
        let body = self.get(&address, self.variable(TOKEN)).await?.ok_or_else(|| {
            let latest = index.latest_version(id).unwrap_or_default();
            format!("`{repo}` has no release `v{version}`; the registry's latest `{id}` is {latest}")
        })?;
        let GitHubRelease { assets } =
            serde_json::from_slice(&body).map_err(|error| format!("{address} does not describe a release: {error}"))?;
        let named = |name: &str| assets.iter().find(|asset| asset.name == name);
        let wanted = runner_asset.unwrap_or_else(|| format!("{id}-{RUNNER}"));
        let runner = named(&wanted).or_else(|| named(RUNNER)).ok_or_else(|| {
            format!("release `v{version}` of `{repo}` has no `{wanted}` or `{RUNNER}`, so `{id}` works only in the Voiden app")
        })?;
        let runner = self.asset(runner).await?;
        let guide = match named(&format!("{id}-{GUIDE}")).or_else(|| named(GUIDE)) {
            Some(asset) => Some(self.asset(asset).await?),
            None => None,
        };
        Ok(Package::new(manifest, runner, guide))
    }

    async fn asset(&self, Asset { name, browser_download_url, size, digest }: &Asset) -> Result<Vec<u8>, String> {
        let bytes = self.get(browser_download_url, None).await?;
        let bytes =
            bytes.ok_or_else(|| format!("the release lists `{name}`, but it is missing at {browser_download_url}"))?;
        if let Some(size) = size.filter(|size| *size != bytes.len()) {
            return Err(format!("`{name}` should have {size} bytes, but {} arrived; try again", bytes.len()));
        }
        let digest = digest.as_deref().and_then(|digest| digest.strip_prefix("sha256:"));
        if digest.is_some_and(|digest| !digest.eq_ignore_ascii_case(&sha256(&bytes))) {
            return Err(format!("`{name}` was altered on its way: its SHA-256 is not the one that the release lists"));
        }
        Ok(bytes)
    }

    /// Downloads a file, or gives nothing if the server has no such thing.
    async fn get(&self, address: &str, token: Option<&str>) -> Result<Option<Vec<u8>>, String> {
        let response =
            download(address, token, MAX_BYTES, self.os_environment, &voiden_ls_engine::AllowedHosts::default())
                .await?;
        let is_spent = response.header("x-ratelimit-remaining").is_some_and(|left| left == "0");
        match response.status {
            200 => Ok(Some(response.body.whole().to_vec())),
            404 => Ok(None),
            403 | 429 if is_spent || response.status == 429 || response.header("retry-after").is_some() => {
                Err(format!(
                    "the rate limit at {address} is used up; try again {}, or set `{TOKEN}` to a GitHub token",
                    wait_of(&response).map_or("later".to_owned(), |seconds| format!("in {} min", seconds.div_ceil(60)))
                ))
            }
            status => Err(format!("{address} answered {status} {}", response.status_text)),
        }
    }
}

/// The seconds until the rate limit is lifted.
fn wait_of(response: &Response) -> Option<u64> {
    let number = |name| response.header(name)?.parse::<u64>().ok();
    let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs();
    number("retry-after").or_else(|| number("x-ratelimit-reset")?.checked_sub(now))
}
