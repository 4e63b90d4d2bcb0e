//! The version gate: may a block run, given the plugin and version that it was saved with?

use semver::{Prerelease, Version};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use voiden_ls_format::catalog::{self, Plugin};
use voiden_ls_format::{Code, Node, Problem, Severity, Text, TextEdit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GateMode {
    /// Like Voiden, except that a newer patch of a built-in plugin only warns.
    #[default]
    Default,
    /// Exactly like Voiden.
    Strict,
    /// A stamp never stops a section.
    Warn,
}

#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub mode: GateMode,
    pub disabled: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mismatch {
    NotAVersion,
    NewerPatch,
    TooOld,
    IncompatibleNewer,
}

impl Gate {
    pub fn active_plugins(&self) -> Vec<&'static str> {
        catalog::PLUGINS.iter().map(|plugin| plugin.id).filter(|id| !self.disabled.contains(*id)).collect()
    }

    pub(crate) fn check(&self, block: &Node) -> Option<Problem> {
        let stamp = block.attr("pluginId").zip(block.attr("pluginVersion"));
        // Without its owner a block cannot do its work, so this holds with no stamp and in every mode.
        let owner = block.block_type.filter(|it| it.role.affects_request()).and_then(|it| it.owner);
        if let Some(owner) = owner.filter(|owner| self.disabled.contains(owner.id)) {
            return Some(disabled(owner.id, stamp.as_ref().map_or(&block.kind, |(id, _)| id)));
        }
        let (id, declared) = stamp?;
        let problem = match catalog::plugin(&id.value) {
            None => not_installed(block, &id, &declared),
            Some(plugin) if self.disabled.contains(plugin.id) => disabled(plugin.id, &id),
            Some(plugin) => self.mismatch(block, plugin, &declared)?,
        };
        Some(if self.mode == GateMode::Warn { problem.with_severity(Severity::Warning) } else { problem })
    }

    fn mismatch(&self, block: &Node, plugin: &Plugin, declared: &Text) -> Option<Problem> {
        let mismatch = classify(&declared.value, plugin.version)?;
        let Plugin { id, version } = plugin;
        let update = format!("update voiden-ls, or stamp the block {version} if it uses nothing newer");
        let (code, relation, help) = match mismatch {
            Mismatch::NewerPatch | Mismatch::TooOld => (Code::PluginTooOld, "voiden-ls has the older", update),
            Mismatch::NotAVersion => {
                (Code::PluginIncompatible, "that is no version to compare with", format!("stamp it {version}"))
            }
            Mismatch::IncompatibleNewer => (
                Code::PluginIncompatible,
                "voiden-ls has the incompatible",
                format!("save the file again in the Voiden app, or check the block and stamp it {version}"),
            ),
        };
        let message = format!(
            "this `{}` block was saved with `{id}` {}, and {relation} {version}",
            block.kind.value, declared.value
        );
        let problem = Problem::error(code, declared.span, message)
            .with_help(help)
            .with_fix(format!("Stamp it {version}"), [TextEdit::replace(declared.span, *version)]);
        let is_tolerated = mismatch == Mismatch::NewerPatch && self.mode == GateMode::Default;
        Some(if is_tolerated { problem.with_severity(Severity::Warning) } else { problem })
    }
}

fn disabled(id: &str, place: &Text) -> Problem {
    Problem::error(Code::PluginDisabled, place.span, format!("this block needs the plugin `{id}`, which is disabled"))
        .with_help(format!("run `voiden-ls plugin enable {id}`"))
}

fn not_installed(block: &Node, id: &Text, declared: &Text) -> Problem {
    let (kind, plugin, version) = (&block.kind.value, &id.value, &declared.value);
    let message = format!("this `{kind}` block needs the plugin `{plugin}` {version}, which is not installed");
    Problem::error(Code::PluginNotInstalled, id.span, message).with_help(
        "voiden-ls runs only Voiden's core plugins: remove the block, or run without it by `--version-gate warn`",
    )
}

/// Voiden's classifier. Unlike a caret range, it accepts a newer prerelease.
fn classify(declared: &str, installed: &str) -> Option<Mismatch> {
    if declared == installed {
        return None;
    }
    let Some((declared, installed)) = parse(declared).zip(parse(installed)) else { return Some(Mismatch::NotAVersion) };
    let same_minor = (declared.major, declared.minor) == (installed.major, installed.minor);
    if installed < declared {
        return Some(if same_minor { Mismatch::NewerPatch } else { Mismatch::TooOld });
    }
    let is_compatible = match (declared.major, declared.minor) {
        (0, 0) => same_minor && declared.patch == installed.patch,
        (0, _) => same_minor,
        (major, _) => major == installed.major,
    };
    (!is_compatible).then_some(Mismatch::IncompatibleNewer)
}

/// Looser than SemVer, as Voiden is: a leading `v`, leading zeros, and anything after a `+`.
fn parse(text: &str) -> Option<Version> {
    let text = text.trim();
    let text = text.strip_prefix('v').unwrap_or(text).split('+').next()?;
    let (numbers, prerelease) = text.split_once('-').unwrap_or((text, ""));
    let numbers: Vec<u64> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [major, minor, patch] = numbers[..] else { return None };
    Some(Version { pre: Prerelease::new(prerelease).ok()?, ..Version::new(major, minor, patch) })
}

#[cfg(test)]
mod tests {
    use super::Mismatch::*;

    #[test]
    fn versions_are_classified_as_voiden_does() {
        for (declared, installed, expected) in [
            ("1.4.2", "1.4.14", None),
            ("1.4.2", "1.5.0-beta.1", None),
            ("1.4.2", "1.4.1", Some(NewerPatch)),
            ("1.4.2", "1.4.2-rc.1", Some(NewerPatch)),
            ("1.5.0", "1.4.14", Some(TooOld)),
            ("1.4.2", "2.0.0-beta.1", Some(IncompatibleNewer)),
            ("0.1.4", "0.1.5", None),
            ("0.1.4", "0.2.0", Some(IncompatibleNewer)),
            ("0.0.3", "0.0.4", Some(IncompatibleNewer)),
            ("0.0.3-beta.1", "0.0.3", None),
            ("v1.4.2+abc", "1.4.2", None),
            ("1.4", "1.4.0", Some(NotAVersion)),
            ("latest", "1.4.0", Some(NotAVersion)),
        ] {
            assert_eq!(super::classify(declared, installed), expected, "{declared} on {installed}");
        }
    }
}
