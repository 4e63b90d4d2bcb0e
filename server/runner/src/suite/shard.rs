//! Splits a suite between machines.

use super::SuiteFile;
use std::str::FromStr;
use voiden_ls_store::NaturalKey;

/// One part of a suite that is split several ways.
#[derive(Clone, Copy)]
pub struct Shard {
    /// Counted from one.
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(number, count): (&str, &str)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|it| (1..=it.count).contains(&it.number));
        shard.ok_or("write a part from 1 to N and the number of parts, such as `2/3`")
    }
}

impl Shard {
    /// Empties the files of the other shards, and gives them as they were. Files are dealt out by name, so that the
    /// split does not depend on the order of the arguments.
    pub(super) fn keep_own(self, files: &mut [SuiteFile]) -> Vec<SuiteFile> {
        let mut sorted: Vec<NaturalKey> =
            files.iter().filter(|it| !it.is_empty()).map(|it| NaturalKey::of_path(&it.path)).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let mut others = Vec::new();
        for file in files.iter_mut().filter(|it| !it.is_empty()) {
            if sorted.binary_search(&NaturalKey::of_path(&file.path)).unwrap_or(0) % self.count != self.number - 1 {
                others.push(file.clone());
                file.sections = Some(Vec::new());
            }
        }
        others
    }
}
