//! From a new source to the text of its view, which changes no more than it has to.

use super::ShortForm;
use super::base::Base;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use voiden_ls_format::Document;

/// How many deleted sections keep their uids for a paste or an undo.
const MAX_DELETED: usize = 1000;

impl ShortForm {
    /// The view after its source has become `source`, which is its base from then on. A section that has not changed
    /// stays as it was typed, and one that has keeps its spacing.
    pub fn following(&self, source: Document) -> Self {
        let known = self.sections.iter().skip(1).map(|placed| &placed.section.source);
        let mut base = Base::new(Arc::new(source), known, Some(&self.base));
        base.deleted = self.absent_sections().into_iter().map(|(section, _)| section).collect();
        base.deleted.drain(..base.deleted.len().saturating_sub(MAX_DELETED));
        let mut unused: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, placed) in self.sections.iter().enumerate() {
            unused.entry(&placed.section.source.view).or_default().push_back(index);
        }
        let same: Vec<Option<usize>> =
            base.sections.iter().map(|it| unused.get_mut(it.view.as_str())?.pop_front()).collect();
        let mut changed: Vec<usize> = unused.into_values().flatten().collect();
        changed.sort_unstable();

        let (mut texts, mut changed) = (Vec::new(), changed.into_iter());
        let typed = |index: usize| self.sections[index].section.text.as_str();
        for (position, (usual, same)) in base.views().into_iter().zip(same).enumerate() {
            let is_last = position + 1 == base.sections.len();
            texts.push(match same {
                Some(index) if is_last == (index + 1 == self.sections.len()) => typed(index).to_owned(),
                Some(index) => self.view.with_own_line_ends(&respaced(&usual, typed(index).trim_end())),
                None => self.view.with_own_line_ends(&respaced(&usual, changed.next().map_or("", typed))),
            });
        }
        Self::showing(base, texts)
    }
}

/// Each line that is not blank, with the blank ones above it and its line end. The blank ones at the end come apart.
fn spaced_lines(text: &str) -> (Vec<&str>, &str) {
    let (mut lines, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !line.trim().is_empty() {
            lines.push(&text[start..end]);
            start = end;
        }
    }
    (lines, &text[start..])
}

/// `usual` with the spacing of `typed`, in each line that both have.
fn respaced(usual: &str, typed: &str) -> String {
    let ((new, usual_end), (old, typed_end)) = (spaced_lines(usual), spaced_lines(typed));
    let keys = |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| line.split_whitespace().collect::<String>()));
    let mut text = String::new();
    for operation in capture_diff_slices(Algorithm::Myers, &keys(&old), &keys(&new)) {
        let lines = if matches!(operation, DiffOp::Equal { .. }) {
            &old[operation.old_range()]
        } else {
            &new[operation.new_range()]
        };
        for line in lines {
            text.extend([*line, if line.ends_with('\n') { "" } else { "\n" }]);
        }
    }
    text + if typed_end.ends_with('\n') { typed_end } else { usual_end }
}
