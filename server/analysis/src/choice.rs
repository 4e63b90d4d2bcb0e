//! Which sections a caller means. Never more than were asked for.

use crate::View;
use crate::run_matching::Names;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use voiden_ls_project::Section;

/// Every name that is given has to fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SectionChoice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_uid: Option<String>,
    /// Counted from zero, over the sections that can be run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section_index: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("this file has no request; it needs a `void` fence with a `request` block")]
    NoRequest,
    #[error("no section has {0}; the sections are:{1}")]
    NoMatch(String, String),
    #[error("several sections fit, so choose one by its index:{0}")]
    Ambiguous(String),
}

impl SectionChoice {
    /// For each runnable section, names that still fit it after sections are added above. An index is the last resort.
    pub(crate) fn of_each(sections: &[(usize, Names<'_>)]) -> HashMap<usize, Self> {
        let mut counts: HashMap<Names<'_>, usize> = HashMap::new();
        for &(_, (label, uid)) in sections {
            let mut fitting = vec![(label, uid), (label, None), (None, uid), (None, None)];
            fitting.sort_unstable();
            fitting.dedup();
            for names in fitting {
                *counts.entry(names).or_default() += 1;
            }
        }
        let mut choices = HashMap::with_capacity(sections.len());
        for (position, &(index, names @ (label, uid))) in sections.iter().enumerate() {
            let section_index = (counts[&names] > 1 || names == (None, None)).then_some(position);
            let (section_label, request_uid) = (label.map(str::to_owned), uid.map(str::to_owned));
            choices.insert(index, Self { section_label, request_uid, section_index });
        }
        choices
    }

    /// An empty label means the section without one. Beside another name, it is a host's way to leave it out.
    fn label(&self) -> Option<&str> {
        let is_only_name = self.request_uid.is_none() && self.section_index.is_none();
        self.section_label.as_deref().filter(|label| is_only_name || !label.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.label().is_none() && self.request_uid.is_none() && self.section_index.is_none()
    }

    /// The indexes in [`View::sections`] to run: the one that is named, or all if none is.
    pub fn sections(&self, view: &View) -> Result<Vec<usize>, ChoiceError> {
        match self.matching(view)? {
            all if self.is_empty() => Ok(all),
            _ => self.one(view).map(|index| vec![index]),
        }
    }

    pub fn one(&self, view: &View) -> Result<usize, ChoiceError> {
        match self.matching(view)?[..] {
            [index] => Ok(index),
            ref several => Err(ChoiceError::Ambiguous(listing(view, |index| several.contains(&index)))),
        }
    }

    /// The indexes of all sections that fit.
    pub fn matching(&self, view: &View) -> Result<Vec<usize>, ChoiceError> {
        let count = view.runnable().count();
        let fits = |position: usize, section: &Section| {
            self.label().is_none_or(|label| section.label.as_deref().unwrap_or_default() == label)
                && self.request_uid.as_deref().is_none_or(|uid| section.request_uid() == Some(uid))
                && self.section_index.is_none_or(|index| index == position)
        };
        let fitting = view.runnable().enumerate().filter(|(position, (_, section))| fits(*position, section));
        let indexes: Vec<usize> = fitting.map(|(_, (index, _))| index).collect();
        match (count, indexes.is_empty()) {
            (0, _) => Err(ChoiceError::NoRequest),
            (_, true) => Err(ChoiceError::NoMatch(self.describe(), listing(view, |_| true))),
            _ => Ok(indexes),
        }
    }

    fn describe(&self) -> String {
        let label = self.label().map(|label| match label {
            "" => "an empty label".to_owned(),
            _ => format!("the label \"{label}\""),
        });
        let uid = self.request_uid.as_ref().map(|uid| format!("the request uid \"{uid}\""));
        let index = self.section_index.map(|index| format!("the index {index}"));
        [label, uid, index].into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }
}

fn listing(view: &View, is_listed: impl Fn(usize) -> bool) -> String {
    let line = |(position, (_, section)): (usize, (usize, &Section))| {
        let label = section.label.as_ref().map_or_else(|| "no label".to_owned(), |label| format!("\"{label}\""));
        let uid = section.request_uid().map(|uid| format!(", request uid {uid}")).unwrap_or_default();
        format!("\n  {position}: {label}{uid}")
    };
    view.runnable().enumerate().filter(|(_, (index, _))| is_listed(*index)).map(line).collect()
}
