//! Adds the clean-ups of what a narrowed run makes, so that it leaves no more behind than the whole run would.

use super::needed::Offer;
use super::{Suite, SuiteFile};
use crate::BatchOptions;
use crate::flow::captured_by;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use voiden_ls_analysis::View;
use voiden_ls_analysis::references::{is_named_by, subject_paths};
use voiden_ls_model::Plan;
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::{Files, Section};
use voiden_ls_store::{Session, void_files_in};

/// Some sections, each by its real path and its index.
pub(super) type Sections = HashSet<(PathBuf, usize)>;

/// Goes through a suite in its order, and notes what has been made so far.
pub(super) struct Search<'a> {
    session: &'a Session,
    options: &'a BatchOptions,
    /// For each project, the captured variables, and whether their clean-up is wanted.
    made: HashMap<PathBuf, Vec<(String, bool)>>,
    pub(super) has_added: bool,
}

impl Suite {
    pub(super) fn sections(&self, session: &Session) -> Sections {
        let mut sections = Sections::new();
        for file in self.files.iter().filter(|file| !file.is_empty()) {
            let Ok(view) = file.open(session) else { continue };
            sections.extend(file.sections_in(&view).into_iter().map(|index| (file.real_path.clone(), index)));
        }
        sections
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(session: &'a Session, options: &'a BatchOptions) -> Self {
        Self { session, options, made: HashMap::new(), has_added: false }
    }

    /// Adds what the suite's own files offer, in its place. What the sections `asked_for` make is meant to stay.
    pub(super) fn in_suite(&mut self, suite: &mut Suite, offers: &[Offer], asked_for: &Sections) {
        for (file, offer) in suite.files.iter_mut().zip(offers) {
            if file.is_empty() && (self.made.is_empty() || !self.may_have_cleanup(file)) {
                continue;
            }
            let Ok(view) = file.open(self.session) else { continue };
            let mut chosen = BTreeSet::from_iter(file.sections_in(&view));
            for (index, section) in view.runnable() {
                if chosen.contains(&index) {
                    let is_wanted = !asked_for.contains(&(file.real_path.clone(), index));
                    let made = self.made.entry(view.project().root.clone()).or_default();
                    made.extend(captured_by(section).into_iter().map(|name| (name, is_wanted)));
                } else if offer.as_ref().is_none_or(|it| it.contains(&index)) && self.is_due(&view, section) {
                    chosen.insert(index);
                    self.has_added = true;
                }
            }
            if file.sections.is_some() {
                file.sections = Some(Vec::from_iter(chosen));
            }
        }
    }

    /// Adds what the project's other files have, at the end. The first `added` files of the suite are such files, and
    /// they are undone in reverse, since the later ones build on the earlier.
    pub(super) fn in_project(&mut self, suite: &mut Suite, added: usize) {
        let roots = self.made.iter().filter(|(_, made)| made.iter().any(|(_, is_wanted)| *is_wanted));
        let mut paths: Vec<PathBuf> =
            roots.flat_map(|(root, _)| void_files_in(root, false).unwrap_or_default()).collect();
        let own: HashSet<&PathBuf> = suite.files[added..].iter().map(|file| &file.real_path).collect();
        paths.retain(|path| !own.contains(path) && !self.options.filter.excludes(path));
        paths.sort_by_cached_key(|path| suite.files[..added].iter().rev().position(|file| file.real_path == *path));
        for path in paths {
            let mut file = SuiteFile::found(path);
            if !self.may_have_cleanup(&file) {
                continue;
            }
            let Ok(view) = file.open(self.session) else { continue };
            let due = view.runnable().filter(|(_, section)| self.is_due(&view, section));
            file.sections = Some(due.map(|(index, _)| index).collect());
            self.has_added |= !file.is_empty();
            suite.files.push(file);
        }
    }

    /// Looking at the text is much quicker than resolving the file.
    fn may_have_cleanup(&self, file: &SuiteFile) -> bool {
        let text = self.session.text(&file.real_path);
        text.is_ok_and(|text| text.contains("linked") || text.to_lowercase().contains("always"))
    }

    /// Whether the section is a clean-up of things that this run has all made.
    fn is_due(&self, view: &View, section: &Section) -> bool {
        let Some(made) = self.made.get(&view.project().root) else { return false };
        if !RunOptions::fixed(section).is_cleanup || self.options.filter.forbids(section) {
            return false;
        }
        let mut is_wanted = false;
        for path in subject_paths(&Plan::read(section), &view.environment().beneath(&self.options.overrides)) {
            match made.iter().rfind(|(name, _)| is_named_by(&path, name)) {
                Some((_, wants_cleanup)) => is_wanted |= wants_cleanup,
                None => return false,
            }
        }
        is_wanted
    }
}
