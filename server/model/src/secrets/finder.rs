//! Searches a text for known secrets, in all their spellings at once.

use super::spellings::spellings_of;
use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use indexmap::IndexMap;
use indexmap::map::Slice;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;

/// How many environments have their finder kept.
const MAX_CACHED: usize = 4;

/// The most recently used comes last.
static CACHE: Mutex<Vec<Arc<Finder>>> = Mutex::new(Vec::new());

/// Searches a text for every spelling of a set of secrets at once.
pub(super) struct Finder {
    /// Each secret, with what to show in its place.
    secrets: Vec<(String, String)>,
    automaton: AhoCorasick,
    /// The index of the secret for each pattern of the automaton.
    owners: Vec<usize>,
}

impl Finder {
    pub(super) fn new(secrets: &Slice<String, String>) -> Self {
        let mut spellings = IndexMap::new();
        for (index, value) in secrets.keys().enumerate() {
            for spelling in spellings_of(value) {
                spellings.entry(spelling).or_insert(index);
            }
        }
        // The default, a DFA, takes longer to build than a whole run does.
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(spellings.keys())
            .expect("secrets are far below the size that the matcher refuses");
        let secrets = secrets.iter().map(|(value, shown)| (value.clone(), shown.clone())).collect();
        Self { secrets, automaton, owners: spellings.into_values().collect() }
    }

    /// Building one for a hundred secrets takes as long as a hundred quick requests do.
    pub(super) fn cached(secrets: &Slice<String, String>) -> Arc<Self> {
        let fits = |finder: &Arc<Self>| finder.secrets.iter().map(|(value, shown)| (value, shown)).eq(secrets);
        let known = CACHE.lock().iter().find(|finder| fits(finder)).cloned();
        let finder = known.unwrap_or_else(|| Arc::new(Self::new(secrets)));
        let mut cache = CACHE.lock();
        cache.retain(|other| !Arc::ptr_eq(other, &finder));
        if cache.len() == MAX_CACHED {
            cache.remove(0);
        }
        cache.push(Arc::clone(&finder));
        finder
    }

    /// Where each secret stands, and what to show there.
    pub(super) fn find_in(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
        let found = self.automaton.find_iter(text);
        found.map(|found| (found.range(), self.secrets[self.owners[found.pattern()]].1.as_str()))
    }

    pub(super) fn longest_spelling(&self) -> usize {
        self.automaton.max_pattern_len()
    }
}
