//! The skills in a host's folder. Each file is swapped in whole, and an index only after the pages that it names.

use super::files::ProjectFiles;
use super::hosts::AgentHost;
use voiden_ls_skills::{Guide, SKILLS};

/// Each guide with its name in the project. Those of disabled plugins have no text, and so no file.
fn wanted(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<Vec<(String, String)>> {
    let plugins = files.state.plugins()?;
    let mut guides =
        voiden_ls_skills::guides(|id| plugins.is_enabled(id), &files.state.plugin_store().guides(&plugins));
    let mut dropped: Vec<String> = plugins.ids().map(voiden_ls_skills::page_of).collect();
    dropped.retain(|path| guides.iter().all(|kept| kept.path != *path));
    guides.extend(dropped.into_iter().map(|path| Guide { path, summary: String::new(), text: String::new() }));
    Ok(guides.into_iter().map(|guide| (format!("{}/{}", host.skills, guide.path), guide.text)).collect())
}

fn is_installed(files: &ProjectFiles, host: &AgentHost) -> bool {
    SKILLS.iter().any(|name| files.root.join(host.skills).join(name).join("SKILL.md").exists())
}

pub(super) fn install(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<()> {
    for (name, text) in wanted(files, host)? {
        files.write(&name, &files.read(&name)?, &text)?;
    }
    Ok(())
}

/// Removes the skills, and says whether there were any. What the person has put beside them stays.
pub(super) fn remove(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<bool> {
    let had_any = is_installed(files, host);
    for (name, _) in wanted(files, host)? {
        files.write(&name, &files.read(&name)?, "")?;
    }
    Ok(had_any)
}

pub(super) fn standing(files: &ProjectFiles, host: &AgentHost) -> anyhow::Result<&'static str> {
    let is_current = wanted(files, host)?.iter().all(|(name, text)| files.read(name).is_ok_and(|found| found == *text));
    Ok(match (is_current, is_installed(files, host)) {
        (true, _) => "current",
        (false, false) => "missing; `voiden-ls agent` installs them",
        (false, true) => "out of date; `voiden-ls agent` refreshes them",
    })
}
