//! From the files that a command has found and its flags to a suite.

use super::cleanups::Sections;
use super::needed::{self, Reach};
use super::{Shard, Suite, SuiteError, SuiteFile, stitches, tags};
use crate::{BatchOptions, Filter};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_analysis::{Pattern, SectionChoice, View};
use voiden_ls_format::quoted_list;
use voiden_ls_store::{Session, real_path};

/// How many labels an error offers.
const MAX_OFFERED: usize = 30;

/// What a command is asked to run, besides its [`Filter`].
pub struct Choice<'a> {
    /// The files that were found, in their order.
    pub files: &'a [PathBuf],
    /// The paths as they were given.
    pub arguments: &'a [PathBuf],
    /// Labels, patterns for labels, request uids or indexes.
    pub sections: &'a [String],
    pub shard: Option<Shard>,
    /// Whether to add the sections that capture what the chosen ones need.
    pub with_needed: bool,
}

impl Suite {
    pub fn choose(session: &Session, choice: &Choice<'_>, options: &BatchOptions) -> Result<Self, SuiteError> {
        let named: HashSet<PathBuf> = choice.arguments.iter().map(|path| real_path(path)).collect();
        let mut suite = Self::default();
        for path in choice.files {
            let real_path = real_path(&session.root().join(path));
            let is_named = named.contains(&real_path);
            suite.files.push(SuiteFile { path: path.clone(), real_path, sections: None, is_named, view: None });
        }
        suite.exclude(&options.filter)?;
        if choice.sections.is_empty() {
            suite.warnings.extend(stitches::arrange(&mut suite.files, session));
        }
        // From here on no file is removed until the end, so that the two lists stay in step.
        let offered: Vec<_> = suite.files.iter().map(|file| file.sections.clone()).collect();
        if !choice.sections.is_empty() {
            choose_sections(&mut suite.files, choice.sections, session)?;
        }
        suite.narrowed(offered, choice.shard, choice.with_needed, session, options)
    }

    /// Like [`Suite::choose`], for sections of a file that is already open.
    pub fn choose_in(
        view: &Arc<View>,
        indexes: Vec<usize>,
        with_needed: bool,
        session: &Session,
        options: &BatchOptions,
    ) -> Result<Self, SuiteError> {
        Self::of_sections(view, indexes).narrowed(vec![None], None, with_needed, session, options)
    }

    /// Applies the tags and the shard, and adds what is needed. `offered` has the sections of each file before any choice.
    fn narrowed(
        mut self,
        offered: Vec<Option<Vec<usize>>>,
        shard: Option<Shard>,
        with_needed: bool,
        session: &Session,
        options: &BatchOptions,
    ) -> Result<Self, SuiteError> {
        if options.filter.has_tags() {
            tags::narrow(&mut self, &options.filter, session)?;
        }
        if self.files.iter().all(SuiteFile::is_empty) && options.filter.is_narrowing() {
            return Err(SuiteError::NothingLeft);
        }
        if let Some(shard) = shard {
            // A shard gets from the others what it would have got in the whole run, and no more.
            let whole_run: Vec<_> = self.files.iter().map(|file| file.sections.clone()).collect();
            self.other_shards = shard.keep_own(&mut self.files);
            if !with_needed {
                needed::add(&mut self, whole_run, &Sections::new(), Reach::Suite, session, options)?;
            }
        }
        if with_needed {
            let asked_for = if shard.is_some() { Sections::new() } else { self.sections(session) };
            needed::add(&mut self, offered, &asked_for, Reach::Project, session, options)?;
        }
        self.files.retain(|file| !file.is_empty());
        Ok(self)
    }

    fn exclude(&mut self, filter: &Filter) -> Result<(), SuiteError> {
        for exclusion in &filter.exclusions {
            let is_idle = !self.files.iter().any(|file| exclusion.covers(&file.real_path));
            if is_idle && exclusion.written.contains(['{', '[']) {
                return Err(SuiteError::UnknownWildcard(exclusion.written.clone()));
            }
            if is_idle && !self.files.iter().any(|file| file.is_named) {
                self.warnings.push(format!("`--exclude {}` matches none of the files", exclusion.written));
            }
        }
        self.files.retain(|file| !filter.excludes(&file.real_path));
        Ok(())
    }
}

fn choose_sections(files: &mut [SuiteFile], names: &[String], session: &Session) -> Result<(), SuiteError> {
    let is_only_file = files.len() == 1;
    let (mut found, mut labels) = (HashSet::new(), Vec::new());
    for file in files {
        let view = file.open(session)?;
        let mut indexes = Vec::new();
        for name in names {
            let count = indexes.len();
            match choice_in(&view, name, is_only_file) {
                Some(choice) => {
                    indexes.push(choice.one(&view).map_err(|it| SuiteError::Section(file.path.clone(), it))?);
                }
                None if is_pattern(name) => indexes.extend(matching(&view, &Pattern::of_label(name))),
                None => {}
            }
            if indexes.len() > count {
                found.insert(name);
            }
        }
        indexes.sort_unstable();
        indexes.dedup();
        file.sections = Some(indexes);
        labels.extend(view.runnable().filter_map(|(_, section)| section.label.clone()));
        labels.truncate(MAX_OFFERED);
    }
    match names.iter().find(|name| !found.contains(name)).cloned() {
        Some(name) if labels.is_empty() => Err(SuiteError::NoLabels(name)),
        Some(name) => Err(SuiteError::NoSuchSection { name, labels: quoted_list(labels) }),
        None => Ok(()),
    }
}

fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?'])
}

fn matching(view: &View, pattern: &Pattern) -> Vec<usize> {
    let fitting = view.runnable().filter(|(_, section)| section.label.as_ref().is_some_and(|it| pattern.matches(it)));
    fitting.map(|(index, _)| index).collect()
}

/// With one file, a name that fits nothing is still a choice, so that its error lists that file's sections.
fn choice_in(view: &View, name: &str, is_only_file: bool) -> Option<SectionChoice> {
    let mut choice = SectionChoice::default();
    let is_label = view.runnable().any(|(_, section)| section.label.as_deref() == Some(name));
    let is_uid = view.runnable().any(|(_, section)| section.request_uid() == Some(name));
    match name.parse().ok() {
        _ if is_label => choice.section_label = Some(name.to_owned()),
        _ if is_uid => choice.request_uid = Some(name.to_owned()),
        _ if !is_only_file || name.is_empty() || is_pattern(name) => return None,
        Some(index) => choice.section_index = Some(index),
        None => choice.section_label = Some(name.to_owned()),
    }
    Some(choice)
}
