//! The version gate: may a block run, given the plugin and version that it was saved with?

use crate::{InstalledPlugin, PLUGIN_LOCK_FILE};
use semver::{Prerelease, Version};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use voiden_ls_format::{Code, Node, Problem, Severity, Span, Subject, Text, TextEdit, catalog};

/// Published plugins that have no runner, and do nothing to a request in the app either.
const DESKTOP_ONLY: [&str; 11] = [
    "apyhub-explorer",
    "blueprints",
    "bruno-importer",
    "insomnia-importer",
    "md-preview",
    "openapi-import",
    "postman-import",
    "request-list",
    "theme-creator",
    "type-generator",
    "voiden-mock-server",
];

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

/// The plugins in force, and how strictly a block's stamp has to fit them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gate {
    pub mode: GateMode,
    pub disabled: BTreeSet<String>,
    /// Third-party plugins in load order, the disabled ones too.
    pub installed: Vec<InstalledPlugin>,
    /// The ids and versions that the project's lock file names in vain.
    pub missing: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mismatch {
    NotAVersion,
    NewerPatch,
    TooOld,
    IncompatibleNewer,
}

impl Gate {
    pub fn active_plugins(&self) -> Vec<String> {
        let built_in = catalog::PLUGINS.iter().map(|plugin| plugin.id).filter(|id| !self.disabled.contains(*id));
        built_in.map(str::to_owned).chain(self.runners().map(|plugin| plugin.id.clone())).collect()
    }

    /// The third-party plugins that take part in a run.
    pub fn runners(&self) -> impl Iterator<Item = &InstalledPlugin> {
        self.installed.iter().filter(|plugin| !self.disabled.contains(&plugin.id))
    }

    pub(crate) fn owner_of(&self, block: &Node) -> Option<&InstalledPlugin> {
        self.runners().chain(&self.installed).find(|plugin| plugin.owns(block))
    }

    /// Its plugin only adds to the desktop app's interface, so no request can depend on it.
    pub(crate) fn is_for_desktop(&self, block: &Node) -> bool {
        let is_listed = |id: Text| DESKTOP_ONLY.contains(&id.value.as_str()) && self.version_of(&id.value).is_none();
        self.mode != GateMode::Strict && block.attr("pluginId").is_some_and(is_listed)
    }

    fn version_of(&self, id: &str) -> Option<&str> {
        let installed = || self.installed.iter().find(|plugin| plugin.id == id).map(|plugin| plugin.version.as_str());
        catalog::plugin(id).map(|plugin| plugin.version).or_else(installed)
    }

    pub(crate) fn check(&self, block: &Node) -> Option<Problem> {
        let stamp = block.attr("pluginId").zip(block.attr("pluginVersion"));
        // Without its owner a block cannot do its work, so this holds with no stamp and in every mode.
        let owner = block.block_type.filter(|it| it.role.affects_request()).and_then(|it| it.owner).map(|it| it.id);
        let owner = owner.or_else(|| Some(&self.owner_of(block)?.id));
        if let Some(owner) = owner.filter(|owner| self.disabled.contains(*owner)) {
            return Some(disabled(owner, stamp.as_ref().map_or(&block.type_name, |(id, _)| id)));
        }
        let (id, declared) = stamp?;
        let problem = match self.version_of(&id.value) {
            None if self.is_for_desktop(block) => for_desktop(block, &id),
            None => not_installed(block, &id, &declared),
            Some(_) if self.disabled.contains(&id.value) => disabled(&id.value, &id),
            Some(version) => self.mismatch(block, &id.value, version, &declared)?,
        };
        Some(self.in_mode(problem).with_subject(Subject::Plugin(id.value)))
    }

    /// A locked plugin may act on every request, so none is sent without it.
    pub(crate) fn check_lock_file(&self, head: Span) -> impl Iterator<Item = Problem> {
        self.missing.iter().map(move |(id, version)| {
            let message = format!("`{PLUGIN_LOCK_FILE}` names the plugin `{id}` {version}, which is not installed");
            let help = "run `voiden-ls plugin install` in this project, if you trust that plugin";
            self.in_mode(Problem::error(Code::PluginNotInstalled, head, message).with_help(help))
                .with_subject(Subject::Plugin(id.clone()))
        })
    }

    fn in_mode(&self, problem: Problem) -> Problem {
        if self.mode == GateMode::Warn { problem.with_severity(Severity::Warning) } else { problem }
    }

    fn mismatch(&self, block: &Node, id: &str, version: &str, declared: &Text) -> Option<Problem> {
        let mismatch = classify(&declared.value, version)?;
        let is_built_in = catalog::plugin(id).is_some();
        let install = format!("run `voiden-ls plugin install {id}@{}`", declared.value);
        let remedy = |for_built_in| if is_built_in { for_built_in } else { install.as_str() };
        let (code, relation, help) = match mismatch {
            Mismatch::NewerPatch | Mismatch::TooOld => (
                Code::PluginTooOld,
                "voiden-ls has the older",
                format!("{}, or stamp the block {version} if it uses nothing newer", remedy("update voiden-ls")),
            ),
            Mismatch::NotAVersion => {
                (Code::PluginIncompatible, "that is no version to compare with", format!("stamp it {version}"))
            }
            Mismatch::IncompatibleNewer => (
                Code::PluginIncompatible,
                "voiden-ls has the incompatible",
                format!(
                    "{}, or check the block and stamp it {version}",
                    remedy("save the file again in the Voiden app")
                ),
            ),
        };
        let message = format!(
            "this `{}` block was saved with `{id}` {}, and {relation} {version}",
            block.type_name.value, declared.value
        );
        let problem = Problem::error(code, declared.span, message)
            .with_help(help)
            .with_fix(format!("Stamp it {version}"), [TextEdit::replace(declared.span, version)]);
        let is_tolerated = is_built_in && mismatch == Mismatch::NewerPatch && self.mode == GateMode::Default;
        Some(if is_tolerated { problem.with_severity(Severity::Warning) } else { problem })
    }
}

fn for_desktop(block: &Node, id: &Text) -> Problem {
    let message =
        format!("this `{}` block is from `{}`, which works only in the Voiden app", block.type_name.value, id.value);
    Problem::warning(Code::PluginNotInstalled, id.span, message).with_help("the section runs without that plugin")
}

fn disabled(id: &str, place: &Text) -> Problem {
    Problem::error(Code::PluginDisabled, place.span, format!("this block needs the plugin `{id}`, which is disabled"))
        .with_help(format!("run `voiden-ls plugin enable {id}`"))
        .with_subject(Subject::Plugin(id.to_owned()))
}

fn not_installed(block: &Node, id: &Text, declared: &Text) -> Problem {
    let (kind, plugin, version) = (&block.type_name.value, &id.value, &declared.value);
    let message = format!("this `{kind}` block needs the plugin `{plugin}` {version}, which is not installed");
    Problem::error(Code::PluginNotInstalled, id.span, message).with_help(format!(
        "run `voiden-ls plugin install {plugin}`, or run without the block by the setting `versionGate` \
        or the flag `--version-gate`, set to `warn`"
    ))
}

/// Whether a block that was saved with `declared` may run on `installed`.
pub fn satisfies(installed: &str, declared: &str) -> bool {
    classify(declared, installed).is_none()
}

/// Voiden's classifier. Unlike a caret range, it accepts a newer prerelease.
fn classify(declared: &str, installed: &str) -> Option<Mismatch> {
    if declared == installed {
        return None;
    }
    let Some((declared, installed)) = parse_version(declared).zip(parse_version(installed)) else {
        return Some(Mismatch::NotAVersion);
    };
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
pub fn parse_version(text: &str) -> Option<Version> {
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
