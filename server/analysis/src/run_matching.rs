//! Finds the section that a run belongs to, in a file that may have been edited since.

use crate::Run;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A section's label and the uid of its request.
pub(crate) type Names<'a> = (Option<&'a str>, Option<&'a str>);

pub(crate) struct SectionMatcher<'a, F> {
    /// The indexes of the runnable sections that have both names.
    twins: HashMap<Names<'a>, Vec<usize>>,
    /// The same by label alone, and by uid alone.
    namesakes: OnceCell<[HashMap<Option<&'a str>, Vec<usize>>; 2]>,
    fingerprint_of: F,
}

impl<'a, F: Fn(usize) -> u64> SectionMatcher<'a, F> {
    pub(crate) fn new(sections: Vec<(usize, Names<'a>)>, fingerprint_of: F) -> Self {
        let mut twins: HashMap<_, Vec<usize>> = HashMap::with_capacity(sections.len());
        for (index, names) in sections {
            twins.entry(names).or_default().push(index);
        }
        Self { twins, namesakes: OnceCell::new(), fingerprint_of }
    }

    /// For each section, the first of `runs` that belongs to it.
    pub(crate) fn latest(&self, runs: Vec<Arc<Run>>) -> HashMap<usize, Arc<Run>> {
        let (mut latest, mut seen) = (HashMap::new(), HashSet::new());
        for run in runs {
            if seen.insert(run.section.clone())
                && let Some(index) = self.section_of(&run)
            {
                latest.entry(index).or_insert(run);
            }
        }
        latest
    }

    pub(crate) fn section_of(&self, run: &Run) -> Option<usize> {
        let is_unchanged = |index: &usize| run.describes((self.fingerprint_of)(*index));
        let (label, uid) = (run.section.label.as_deref(), run.section.request_uid.as_deref());
        // The map's keys live longer than the run, so it is read under the shorter lifetime.
        let twins: &HashMap<Names<'_>, Vec<usize>> = &self.twins;
        let Some(twins) = twins.get(&(label, uid)) else {
            // The section has a new label or a new uid.
            let [by_label, by_uid]: &[HashMap<Option<&str>, Vec<usize>>; 2] = self.namesakes();
            let namesakes = by_label.get(&label).into_iter().chain(by_uid.get(&uid)).flatten();
            return only(namesakes.copied().filter(is_unchanged));
        };
        let in_place = twins.get(run.section.twin_number).copied();
        if twins.len() == 1 && in_place.is_some() {
            return in_place;
        }
        in_place.filter(is_unchanged).or_else(|| only(twins.iter().copied().filter(is_unchanged))).or(in_place)
    }

    fn namesakes(&self) -> &[HashMap<Option<&'a str>, Vec<usize>>; 2] {
        self.namesakes.get_or_init(|| {
            let [mut by_label, mut by_uid]: [HashMap<_, Vec<usize>>; 2] = Default::default();
            for ((label, uid), indexes) in &self.twins {
                by_label.entry(*label).or_default().extend(indexes);
                by_uid.entry(*uid).or_default().extend(indexes);
            }
            [by_label, by_uid]
        })
    }
}

fn only(mut indexes: impl Iterator<Item = usize>) -> Option<usize> {
    indexes.next().filter(|_| indexes.next().is_none())
}
