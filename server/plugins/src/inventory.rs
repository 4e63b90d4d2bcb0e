//! What has been installed and decided. A built-in plugin without a record is enabled.

use crate::LockFile;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use voiden_ls_format::catalog;
use voiden_ls_project::{Gate, GateMode, InstalledPlugin};

/// The record of each plugin that has been installed, enabled or disabled, by its id.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Inventory {
    pub(crate) records: BTreeMap<String, PluginRecord>,
}

/// What has been decided about one plugin, and its installed releases.
#[derive(Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PluginRecord {
    pub(crate) enabled: bool,
    /// Whether this is a tombstone, which `enable --all` passes over.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) uninstalled: bool,
    /// The release for every project that does not lock another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) release: Option<Release>,
    /// The releases for the projects whose lock files name them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) locked: Vec<Release>,
}

/// One installed version of a plugin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Release {
    pub(crate) plugin: InstalledPlugin,
    pub(crate) description: String,
    /// The place in the load order. Lower loads first.
    pub(crate) priority: i64,
    /// Where it came from, unless that was the registry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) folder: Option<PathBuf>,
}

/// An entry of Voiden's `list_plugins`. The keys after `updateAvailable` are additions.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginListing {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub description: String,
    pub enabled: bool,
    pub runner_present: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installed_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest_version: Option<String>,
    pub update_available: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uninstalled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Whether the project's lock file chose this version.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
}

impl Default for PluginRecord {
    fn default() -> Self {
        Self { enabled: true, uninstalled: false, release: None, locked: Vec::new() }
    }
}

impl PluginRecord {
    pub(crate) fn releases(&self) -> impl Iterator<Item = &Release> {
        self.release.iter().chain(&self.locked)
    }
}

impl Inventory {
    pub fn is_enabled(&self, id: &str) -> bool {
        self.records.get(id).is_none_or(|record| record.enabled)
    }

    /// The ids of the built-in plugins, and then of all that are or once were installed.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let others = self.records.keys().map(String::as_str).filter(|id| catalog::plugin(id).is_none());
        catalog::PLUGINS.iter().map(|plugin| plugin.id).chain(others)
    }

    pub(crate) fn is_present(&self, id: &str) -> bool {
        catalog::plugin(id).is_some() || self.records.get(id).is_some_and(|it| it.releases().next().is_some())
    }

    pub(crate) fn is_tombstone(&self, id: &str) -> bool {
        self.records.get(id).is_some_and(|record| record.uninstalled)
    }

    pub fn set_enabled(&mut self, id: &str, enabled: bool) {
        let record = self.records.entry(id.to_owned()).or_default();
        record.enabled = enabled;
        if enabled {
            record.uninstalled = false;
        }
    }

    /// The release that a project with this lock file uses.
    pub(crate) fn release(&self, id: &str, lock: &LockFile) -> Option<&Release> {
        // One that has since become built in is never shadowed by its old download.
        if catalog::plugin(id).is_some() {
            return None;
        }
        let record = self.records.get(id)?;
        match lock.pins.get(id) {
            Some(pin) => record.releases().find(|release| pin.names(&release.plugin)),
            None => record.release.as_ref(),
        }
    }

    pub fn gate(&self, mode: GateMode, lock: &LockFile) -> Gate {
        let mut releases: Vec<&Release> = self.records.keys().filter_map(|id| self.release(id, lock)).collect();
        releases.sort_by_key(|release| release.priority);
        let disabled = self.records.iter().filter(|(id, record)| !record.enabled && self.is_present(id));
        let missing =
            lock.pins.iter().filter(|(id, _)| catalog::plugin(id).is_none() && self.release(id, lock).is_none());
        Gate {
            mode,
            disabled: disabled.map(|(id, _)| id.clone()).collect(),
            installed: releases.into_iter().map(|release| release.plugin.clone()).collect(),
            missing: missing.map(|(id, pin)| (id.clone(), pin.version.clone())).collect(),
        }
    }
}
