//! Narrows a suite by the tags of its sections.

use super::{Suite, SuiteError};
use crate::{Filter, flow};
use std::collections::BTreeSet;
use voiden_ls_analysis::{Stitch, View};
use voiden_ls_format::{closest, quoted_list};
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::Section;
use voiden_ls_store::Session;

/// A tag that no section has is an error. A misspelt `--skip-tag` would send the very requests that were to stay unsent,
/// so one of those is let through only if it is no near miss.
pub(super) fn narrow(suite: &mut Suite, filter: &Filter, session: &Session) -> Result<(), SuiteError> {
    let mut known = BTreeSet::new();
    for file in &mut suite.files {
        // The run reports a file that cannot be read.
        let Ok(view) = file.open(session) else { continue };
        let mut admitted = Vec::new();
        for (index, section) in view.runnable() {
            if is_admitted(&view, section, filter, session, &mut known) {
                admitted.push(index);
            } else {
                suite.unchosen_captures.extend(flow::captured_by(section));
            }
        }
        admitted.retain(|index| file.sections.as_ref().is_none_or(|chosen| chosen.contains(index)));
        file.sections = Some(admitted);
    }
    for tag in filter.tags.iter().chain(&filter.skipped_tags).filter(|tag| !known.contains(*tag)) {
        let help = match closest(tag, known.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if !filter.tags.contains(tag) => {
                suite.warnings.push(format!("no section has the tag `{tag}`"));
                continue;
            }
            None if known.is_empty() => "give sections the option `tags`".to_owned(),
            None => format!("the tags are {}", quoted_list(&known)),
        };
        return Err(SuiteError::NoSuchTag { tag: tag.clone(), help });
    }
    Ok(())
}

/// A stitch is admitted if a section of its files is. The tags that are seen on the way are added to `known`.
fn is_admitted(
    view: &View,
    section: &Section,
    filter: &Filter,
    session: &Session,
    known: &mut BTreeSet<String>,
) -> bool {
    let options = RunOptions::fixed(section);
    known.extend(options.tags);
    let Some(stitch) = Stitch::read(view, section) else {
        // Its tags may be what is wrong, and the run has to say so.
        return filter.admits(section) || (!options.problems.is_empty() && !filter.forbids(section));
    };
    let (inner_filter, mut has_admitted) = (filter.inside(section), false);
    for member in stitch.files(view).unwrap_or_default().iter().filter_map(|file| session.view(file).ok()) {
        for (_, section) in member.runnable() {
            known.extend(RunOptions::fixed(section).tags);
            has_admitted |= inner_filter.admits(section);
        }
    }
    !filter.forbids(section) && (has_admitted || filter.admits(section))
}
