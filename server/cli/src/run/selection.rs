//! Which files and sections `--shard` and `--section` leave. It is settled before anything is sent.

use anyhow::{Context, bail, ensure};
use std::collections::HashSet;
use std::path::PathBuf;
use std::str::FromStr;
use voiden_ls_format::quoted_list;
use voiden_ls_workspace::{SectionChoice, Session, View, real_path};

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

pub(super) struct Target {
    pub(super) file: PathBuf,
    /// Indexes in the file's view. Without any, all of it runs.
    pub(super) sections: Option<Vec<usize>>,
    /// It was asked for itself, and not found by a search.
    pub(super) is_named: bool,
}

pub(super) struct Selection {
    pub(super) targets: Vec<Target>,
    /// Those of the other shards too.
    pub(super) all_files: Vec<PathBuf>,
}

impl Selection {
    pub(super) fn new(flags: &super::Run, session: &Session, files: &[PathBuf]) -> anyhow::Result<Self> {
        let named: HashSet<PathBuf> = flags.paths.iter().map(|path| real_path(path)).collect();
        let all_files: Vec<PathBuf> = files.iter().map(|file| real_path(&session.root().join(file))).collect();
        let target = |(file, real): (&PathBuf, &PathBuf)| Target {
            file: file.clone(),
            sections: None,
            is_named: named.contains(real) || !flags.section.is_empty(),
        };
        let mut targets: Vec<Target> = files.iter().zip(&all_files).map(target).collect();
        if !flags.section.is_empty() {
            choose_sections(&mut targets, &flags.section, session)?;
        }
        if let Some(Shard { number, count }) = flags.shard {
            // Dealt out by name, so that the split does not depend on the order of the arguments.
            let mut sorted: Vec<PathBuf> = targets.iter().map(|target| target.file.clone()).collect();
            sorted.sort_unstable();
            targets.retain(|target| sorted.binary_search(&target.file).is_ok_and(|at| at % count == number - 1));
        }
        Ok(Self { targets, all_files })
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
