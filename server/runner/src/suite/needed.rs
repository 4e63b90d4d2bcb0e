//! Adds the sections that capture what the chosen ones need.
//!
//! The suite is read from its end. Each section that runs adds its needs to a set, and the nearest earlier section that
//! captures one of them is made to run too.

use super::cleanups::{self, Sections};
use super::{Suite, SuiteError, SuiteFile};
use crate::BatchOptions;
use crate::flow::{self, Flow, script_names};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::references::{is_named_by, needed_paths};
use voiden_ls_analysis::{Stitch, View};
use voiden_ls_format::{quoted_list, template};
use voiden_ls_model::Plan;
use voiden_ls_store::{Session, void_files_in};

/// Where suppliers are looked for, and for which variables.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only among the earlier sections of the suite.
    Suite,
    /// Also in the rest of the project.
    Project,
    /// The same, but only for the variables that have no value yet.
    ProjectIfMissing,
}

/// The indexes that a file offers as suppliers. Without any, it offers all its requests.
pub(super) type Offer = Option<Vec<usize>>;

struct Search<'a> {
    session: &'a Session,
    options: &'a BatchOptions,
    reach: Reach,
    /// For each project, the paths that nothing supplies yet, each with a file that needs it.
    wanted: BTreeMap<PathBuf, BTreeMap<String, PathBuf>>,
}

impl Suite {
    /// Adds the sections of the project that capture what is needed and has no value yet.
    pub fn add_missing(&mut self, session: &Session, options: &BatchOptions) -> Result<(), SuiteError> {
        let offers = vec![None; self.files.len()];
        add_suppliers(self, &offers, Reach::ProjectIfMissing, session, options)
    }
}

/// Adds the suppliers, and the clean-ups of what is made by any section but those `asked_for`. `offers` has one entry for
/// each file of the suite.
pub(super) fn add(
    suite: &mut Suite,
    mut offers: Vec<Offer>,
    asked_for: &Sections,
    reach: Reach,
    session: &Session,
    options: &BatchOptions,
) -> Result<(), SuiteError> {
    add_suppliers(suite, &offers, reach, session, options)?;
    let added = suite.files.len() - offers.len();
    offers.splice(0..0, vec![Some(Vec::new()); added]);
    let mut cleanups = cleanups::Search::new(session, options);
    cleanups.in_suite(suite, &offers, asked_for);
    if reach != Reach::Suite {
        cleanups.in_project(suite, added);
    }
    if !cleanups.has_added {
        return Ok(());
    }
    // A clean-up may need a login of its own.
    offers.resize(suite.files.len(), Some(Vec::new()));
    add_suppliers(suite, &offers, reach, session, options)
}

fn add_suppliers(
    suite: &mut Suite,
    offers: &[Offer],
    reach: Reach,
    session: &Session,
    options: &BatchOptions,
) -> Result<(), SuiteError> {
    let mut search = Search { session, options, reach, wanted: BTreeMap::new() };
    for (file, offer) in suite.files.iter_mut().zip(offers).rev() {
        search.go_through(file, offer.as_deref());
    }
    let mut looked_for = BTreeSet::new();
    while let Some((root, path, user)) = search.next_wanted().filter(|_| reach != Reach::Suite) {
        // Sections that need each other must not be added for ever.
        if !looked_for.insert((root.clone(), path.clone())) {
            continue;
        }
        let Some(supplier) = search.find_in_project(&root, &path, &user)? else { continue };
        let mut file = SuiteFile::found(supplier);
        search.wanted.entry(root).or_default().insert(path, user);
        search.go_through(&mut file, None);
        insert_first(suite, file);
    }
    Ok(())
}

/// A section that now runs earlier does not run again in its old place.
fn insert_first(suite: &mut Suite, file: SuiteFile) {
    for later in suite.files.iter_mut().filter(|it| it.real_path == file.real_path) {
        if let Some((later, earlier)) = later.sections.as_mut().zip(file.sections.as_ref()) {
            later.retain(|index| !earlier.contains(index));
        }
    }
    suite.files.insert(0, file);
}

impl Search<'_> {
    fn go_through(&mut self, file: &mut SuiteFile, offer: Option<&[usize]>) {
        if file.is_empty() && self.wanted.values().all(BTreeMap::is_empty) {
            return;
        }
        let Ok(view) = file.open(self.session) else { return };
        let mut chosen = BTreeSet::from_iter(file.sections_in(&view));
        for (index, section) in Vec::from_iter(view.runnable()).into_iter().rev() {
            let is_offered = offer.map_or_else(|| Stitch::block_of(section).is_none(), |it| it.contains(&index));
            if !chosen.contains(&index) && (!is_offered || self.options.filter.forbids(section)) {
                continue;
            }
            let sets = self.sets(&view, index);
            let wanted = self.wanted.entry(view.project().root.clone()).or_default();
            let count = wanted.len();
            wanted.retain(|path, _| !sets.iter().any(|name| is_named_by(path, name)));
            if wanted.len() < count || chosen.contains(&index) {
                chosen.insert(index);
                self.add_needs(&view, index);
            }
        }
        if file.sections.is_some() {
            file.sections = Some(Vec::from_iter(chosen));
        }
        // Each file then starts with no captured variable, so another cannot supply one.
        if self.session.settings().no_session {
            self.wanted.clear();
        }
    }

    fn sets(&self, view: &View, index: usize) -> Vec<String> {
        let flow = Flow::of(self.session, view, &[index], &self.options.overrides);
        flow.sets.into_iter().chain(flow.may_set.listed).collect()
    }

    fn add_needs(&mut self, view: &Arc<View>, index: usize) {
        let (section, environment) = (&view.sections[index], view.environment().beneath(&self.options.overrides));
        let mut paths = needed_paths(&Plan::read(section), &environment);
        paths.extend(flow::reads_of_data(view, section, &environment).listed);
        for script in flow::scripts(section) {
            paths.extend(script_names(&script, "variables.get").names);
        }
        if Stitch::block_of(section).is_some() {
            paths.extend(Flow::of(self.session, view, &[index], &self.options.overrides).reads.listed);
        }
        if self.reach == Reach::ProjectIfMissing {
            let stored = view.context.beneath(&self.options.overrides).captures;
            paths.retain(|path| !stored.values.keys().any(|name| is_named_by(path, name)));
        }
        let wanted = self.wanted.entry(view.project().root.clone()).or_default();
        wanted.extend(paths.into_iter().map(|path| (path, view.path().to_owned())));
    }

    fn next_wanted(&mut self) -> Option<(PathBuf, String, PathBuf)> {
        self.wanted
            .iter_mut()
            .find_map(|(root, paths)| paths.pop_first().map(|(path, user)| (root.clone(), path, user)))
    }

    /// The file that captures a variable and is nearest to its `user`. There is no choosing between several as near.
    fn find_in_project(&self, root: &Path, path: &str, user: &Path) -> Result<Option<PathBuf>, SuiteError> {
        let name = template::captured_name(path);
        let mut by_distance: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
        for file in void_files_in(root, false).unwrap_or_default() {
            if !self.options.filter.excludes(&file) && self.supplies(&file, root, path) {
                by_distance.entry(distance(user, &file)).or_default().push(file);
            }
        }
        match by_distance.pop_first().map(|(_, files)| files) {
            Some(files) if files.len() > 1 => {
                let names = files.iter().map(|file| file.strip_prefix(root).unwrap_or(file).to_string_lossy());
                Err(SuiteError::SeveralSuppliers { name: name.to_owned(), files: quoted_list(names) })
            }
            files => Ok(files.and_then(|mut files| files.pop())),
        }
    }

    fn supplies(&self, file: &Path, root: &Path, path: &str) -> bool {
        let Ok((file, document, source)) = self.session.read(file) else { return false };
        // Looking at the text is much quicker than resolving the file.
        if !["variables", "linked", "oauth2"].iter().any(|word| document.text().contains(word)) {
            return false;
        }
        let view = self.session.view_of(&file, &document, source);
        let mut requests =
            view.runnable().filter(|(_, it)| Stitch::block_of(it).is_none() && !self.options.filter.forbids(it));
        view.project().root == root
            && requests.any(|(index, _)| self.sets(&view, index).iter().any(|name| is_named_by(path, name)))
    }
}

/// How many steps lead up from one file to what it shares with another, and how many down from there.
fn distance(from: &Path, to: &Path) -> (usize, usize) {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    (from.components().count() - shared, to.components().count() - shared)
}
