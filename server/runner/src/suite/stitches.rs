//! Fits stitches into a run that has found their files too, so that nothing is left out and nothing runs twice.

use super::SuiteFile;
use crate::flow::Flow;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use voiden_ls_analysis::Stitch;
use voiden_ls_project::{Environment, Files};
use voiden_ls_store::Session;

/// A file that holds a stitch.
struct Holder {
    /// Its place in the list of files.
    position: usize,
    /// The indexes of its other sections.
    requests: Vec<usize>,
    stitches: Vec<StitchBlock>,
}

struct StitchBlock {
    index: usize,
    files: HashSet<PathBuf>,
    /// Whether it runs its files, in place of the search.
    takes_over: bool,
}

/// The files as they were found, and those of them that a stitch runs.
struct Found<'a> {
    files: &'a [SuiteFile],
    stitched: HashSet<&'a PathBuf>,
    session: &'a Session,
}

/// Puts each stitch in its place, and takes out the files that it runs. What comes back are warnings.
pub(super) fn arrange(files: &mut Vec<SuiteFile>, session: &Session) -> Vec<String> {
    if files.len() == 1 {
        return Vec::new();
    }
    let holders: Vec<Holder> = (0..files.len()).filter_map(|position| read(files, position, session)).collect();
    let blocks = holders.iter().flat_map(|holder| &holder.stitches);
    let stitched = blocks.filter(|block| block.takes_over).flat_map(|block| &block.files).collect();
    let found = Found { files, stitched, session };

    let (mut placed, mut warnings, mut own_sections) = (Vec::new(), Vec::new(), HashMap::new());
    for holder in &holders {
        own_sections.insert(holder.position, found.place_stitches(holder, &mut placed, &mut warnings));
    }
    for (position, file) in files.iter().enumerate() {
        let sections = own_sections.remove(&position);
        if sections.as_ref().map_or_else(|| found.runs_by_itself(file), |sections| !sections.is_empty()) {
            placed.push((position, SuiteFile { sections, ..file.clone() }));
        }
    }
    placed.sort_by_key(|(position, _)| *position);
    *files = placed.into_iter().map(|(_, file)| file).collect();
    warnings
}

impl Found<'_> {
    fn runs_by_itself(&self, file: &SuiteFile) -> bool {
        file.is_named || !self.stitched.contains(&file.real_path)
    }

    /// Adds the stitches that move to `placed`, and gives the sections that stay where their file is.
    fn place_stitches(
        &self,
        holder: &Holder,
        placed: &mut Vec<(usize, SuiteFile)>,
        warnings: &mut Vec<String>,
    ) -> Vec<usize> {
        let file = &self.files[holder.position];
        let mut staying = if self.runs_by_itself(file) { holder.requests.clone() } else { Vec::new() };
        for block in &holder.stitches {
            match self.files.iter().position(|other| block.files.contains(&other.real_path)) {
                Some(_) if !block.takes_over => warnings.push(format!(
                    "the `stitch` in `{}` adds nothing to the run of its files, so it is left out",
                    file.path.display()
                )),
                // Requests beside a stitch may prepare for it, so they stay together.
                Some(first) if holder.requests.is_empty() && !file.is_named => {
                    let own = SuiteFile { sections: Some(vec![block.index]), ..file.clone() };
                    placed.push((self.position_for(&own, block, first), own));
                }
                _ => staying.push(block.index),
            }
        }
        staying.sort_unstable();
        staying
    }

    /// A stitch runs where its `first` file would have, or else after the files that capture for its later ones.
    fn position_for(&self, stitch: &SuiteFile, block: &StitchBlock, first: usize) -> usize {
        let last = self.files.iter().rposition(|other| block.files.contains(&other.real_path)).unwrap_or(first);
        let flow = self.flow_of(stitch);
        for position in (first..last).rev() {
            let other = &self.files[position];
            if other.real_path != stitch.real_path
                && self.runs_by_itself(other)
                && flow.depends_on(&self.flow_of(other))
            {
                return position + 1;
            }
        }
        first
    }

    fn flow_of(&self, file: &SuiteFile) -> Flow {
        let Ok(view) = file.open(self.session) else { return Flow::default() };
        Flow::of(self.session, &view, &file.sections_in(&view), &Environment::default())
    }
}

fn read(files: &[SuiteFile], position: usize, session: &Session) -> Option<Holder> {
    let file = &files[position];
    // Few files have one, and looking at the text is much quicker than parsing it.
    if !session.text(&file.path).ok()?.contains("stitch") {
        return None;
    }
    let view = file.open(session).ok()?;
    let mut holder = Holder { position, requests: Vec::new(), stitches: Vec::new() };
    for (index, section) in view.runnable() {
        let Some(stitch) = Stitch::read(&view, section) else {
            holder.requests.push(index);
            continue;
        };
        let members: HashSet<PathBuf> = stitch.files(&view).into_iter().flatten().collect();
        let found = files.iter().filter(|other| members.contains(&other.real_path)).count();
        let takes_over = file.is_named || stitch.adds_anything() || found < members.len();
        holder.stitches.push(StitchBlock { index, files: members, takes_over });
    }
    Some(holder).filter(|holder| !holder.stitches.is_empty())
}
