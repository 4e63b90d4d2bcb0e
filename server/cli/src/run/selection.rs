//! Which files and sections `--shard`, `--section` and stitches leave. It is settled before anything is sent.

use super::stitches;
use anyhow::{Context, bail, ensure};
use std::collections::HashSet;
use std::path::PathBuf;
use std::str::FromStr;
use voiden_ls_analysis::{SectionChoice, View};
use voiden_ls_format::quoted_list;
use voiden_ls_store::{NaturalKey, Session, real_path};

/// How many labels an error offers.
const MAX_OFFERED: usize = 30;

#[derive(Clone, Copy)]
pub(super) struct Shard {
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

#[derive(Clone)]
pub(super) struct Target {
    pub(super) file: PathBuf,
    pub(super) real_file: PathBuf,
    /// Indexes in the file's view. Without any, all of it runs.
    pub(super) sections: Option<Vec<usize>>,
    /// It was asked for itself, and not found by a search.
    pub(super) is_named: bool,
}

impl Target {
    pub(super) fn sections_in(&self, view: &View) -> Vec<usize> {
        self.sections.clone().unwrap_or_else(|| view.runnable().map(|(index, _)| index).collect())
    }
}

pub(super) struct Selection {
    pub(super) targets: Vec<Target>,
    pub(super) warnings: Vec<String>,
    other_shards: Vec<Target>,
}

impl Selection {
    pub(super) fn new(flags: &super::Run, session: &Session, files: &[PathBuf]) -> anyhow::Result<Self> {
        let named: HashSet<PathBuf> = flags.paths.iter().map(|path| real_path(path)).collect();
        let target = |file: &PathBuf| {
            let real_file = real_path(&session.root().join(file));
            Target { file: file.clone(), sections: None, is_named: named.contains(&real_file), real_file }
        };
        let mut targets: Vec<Target> = files.iter().map(target).collect();
        let (mut warnings, mut other_shards) = (Vec::new(), Vec::new());
        if flags.section.is_empty() {
            warnings = stitches::arrange(&mut targets, session);
        } else {
            choose_sections(&mut targets, &flags.section, session)?;
        }
        if let Some(Shard { number, count }) = flags.shard {
            // Dealt out by name, so that the split does not depend on the order of the arguments.
            let mut sorted: Vec<NaturalKey> = targets.iter().map(|it| NaturalKey::of_path(&it.file)).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let shard_of =
                |target: &Target| sorted.binary_search(&NaturalKey::of_path(&target.file)).unwrap_or(0) % count;
            (targets, other_shards) = targets.into_iter().partition(|target| shard_of(target) == number - 1);
        }
        Ok(Self { targets, warnings, other_shards })
    }

    /// A shard may well be empty, but not all of them.
    pub(super) fn other_shards_have_request(&self, session: &Session) -> bool {
        let has_request =
            |target: &Target| session.view(&target.file).map_or(true, |it| it.runnable().next().is_some());
        self.other_shards.iter().any(has_request)
    }
}

fn choose_sections(targets: &mut Vec<Target>, names: &[String], session: &Session) -> anyhow::Result<()> {
    let is_only_file = targets.len() == 1;
    let (mut found, mut labels) = (HashSet::new(), Vec::new());
    for target in targets.iter_mut() {
        let view = session.view(&target.file)?;
        let mut indexes = Vec::new();
        for name in names {
            let Some(choice) = choice_in(&view, name, is_only_file) else { continue };
            indexes.push(choice.one(&view).with_context(|| format!("`--section` in `{}`", target.file.display()))?);
            found.insert(name);
        }
        indexes.sort_unstable();
        indexes.dedup();
        target.sections = Some(indexes).filter(|indexes| !indexes.is_empty());
        labels.extend(view.runnable().filter_map(|(_, section)| section.label.clone()));
        labels.truncate(MAX_OFFERED);
    }
    if let Some(name) = names.iter().find(|name| !found.contains(name)) {
        ensure!(!labels.is_empty(), "no section has the request uid `{name}`, and none has a label");
        bail!("no section has the label or request uid `{name}`; among the labels are {}", quoted_list(labels));
    }
    targets.retain(|target| target.sections.is_some());
    Ok(())
}

/// With one file, a name that fits nothing is still a choice, so that its error lists that file's sections.
fn choice_in(view: &View, name: &str, is_only_file: bool) -> Option<SectionChoice> {
    let mut choice = SectionChoice::default();
    let is_label = view.runnable().any(|(_, section)| section.label.as_deref() == Some(name));
    let is_uid = view.runnable().any(|(_, section)| section.request_uid() == Some(name));
    match name.parse().ok() {
        _ if is_label => choice.section_label = Some(name.to_owned()),
        _ if is_uid => choice.request_uid = Some(name.to_owned()),
        _ if !is_only_file || name.is_empty() => return None,
        Some(index) => choice.section_index = Some(index),
        None => choice.section_label = Some(name.to_owned()),
    }
    Some(choice)
}
