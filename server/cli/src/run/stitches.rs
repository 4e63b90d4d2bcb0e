//! Fits stitches into a run that has found their files too, so that nothing is left out and nothing runs twice.

use super::selection::Target;
use std::collections::HashSet;
use std::path::PathBuf;
use voiden_ls_analysis::Stitch;
use voiden_ls_project::{Environment, Files};
use voiden_ls_runner::Flow;
use voiden_ls_store::Session;

/// A file that holds a stitch.
struct Holder {
    /// In the list of targets.
    position: usize,
    /// Its other sections.
    requests: Vec<usize>,
    stitches: Vec<Block>,
}

struct Block {
    index: usize,
    files: HashSet<PathBuf>,
    /// It runs its files, in place of the search.
    takes_over: bool,
}

/// A stitch runs where its first file would have, or else after the files that capture for its later ones.
/// What comes back are warnings.
pub(super) fn arrange(targets: &mut Vec<Target>, session: &Session) -> Vec<String> {
    if targets.len() == 1 {
        return Vec::new();
    }
    let holders: Vec<Holder> = (0..targets.len()).filter_map(|position| read(targets, position, session)).collect();
    let blocks = holders.iter().flat_map(|holder| &holder.stitches);
    let stitched: HashSet<&PathBuf> = blocks.filter(|block| block.takes_over).flat_map(|block| &block.files).collect();
    let runs_bare = |target: &Target| target.is_named || !stitched.contains(&target.real_file);

    let (mut placed, mut warnings) = (Vec::new(), Vec::new());
    let mut own_sections: Vec<Option<Vec<usize>>> = vec![None; targets.len()];
    for Holder { position, requests, stitches } in &holders {
        let target = &targets[*position];
        let mut sections = if runs_bare(target) { requests.clone() } else { Vec::new() };
        for block in stitches {
            let first_file = targets.iter().position(|other| block.files.contains(&other.real_file));
            match first_file {
                Some(_) if !block.takes_over => warnings.push(format!(
                    "the `stitch` in `{}` adds nothing to the run of its files, so it is left out",
                    target.file.display()
                )),
                // Requests beside a stitch may prepare for it, so they stay together.
                Some(first) if requests.is_empty() && !target.is_named => {
                    let own = Target { sections: Some(vec![block.index]), ..target.clone() };
                    let last = targets.iter().rposition(|other| block.files.contains(&other.real_file));
                    let mut between = (first..last.unwrap_or(first)).filter(|at| runs_bare(&targets[*at]));
                    let flow = flow_of(&own, session);
                    let needed =
                        between.rfind(|at| *at != *position && flow.depends_on(&flow_of(&targets[*at], session)));
                    placed.push((needed.map_or(first, |at| at + 1), own));
                }
                _ => sections.push(block.index),
            }
        }
        sections.sort_unstable();
        own_sections[*position] = Some(sections);
    }
    for (position, (target, sections)) in targets.drain(..).zip(own_sections).enumerate() {
        if sections.as_ref().map_or_else(|| runs_bare(&target), |sections| !sections.is_empty()) {
            placed.push((position, Target { sections, ..target }));
        }
    }
    placed.sort_by_key(|(position, _)| *position);
    targets.extend(placed.into_iter().map(|(_, target)| target));
    warnings
}

fn flow_of(target: &Target, session: &Session) -> Flow {
    let Ok(view) = session.view(&target.file) else { return Flow::default() };
    Flow::of(session, &view, &target.sections_in(&view), &Environment::default())
}

fn read(targets: &[Target], position: usize, session: &Session) -> Option<Holder> {
    let target = &targets[position];
    // Few files have one, and looking at the text is much quicker than parsing it.
    if !session.text(&target.file).ok()?.contains("stitch") {
        return None;
    }
    let view = session.view(&target.file).ok()?;
    let mut holder = Holder { position, requests: Vec::new(), stitches: Vec::new() };
    for (index, section) in view.runnable() {
        let Some(stitch) = Stitch::read(&view, section) else {
            holder.requests.push(index);
            continue;
        };
        let files: HashSet<PathBuf> = stitch.files(&view).into_iter().flatten().collect();
        let found_files = targets.iter().filter(|other| files.contains(&other.real_file)).count();
        let takes_over = target.is_named || stitch.adds_anything() || found_files < files.len();
        holder.stitches.push(Block { index, files, takes_over });
    }
    Some(holder).filter(|holder| !holder.stitches.is_empty())
}
