//! From a new text of a view to its source.

use super::base::Base;
use super::{Lineage, Placed, Section, ShortForm};
use crate::short::matching::{self, Traits};
use crate::short::parse;
use crate::short::piece::{Piece, first_difference};
use crate::short::source::{SourceSection, uids};
use crate::short::splice::{self, Surroundings};
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use uuid::Uuid;
use voiden_ls_format::{Document, Span};

impl ShortForm {
    /// The next version, in which the view has this text. Only the sections that differ are read and applied.
    pub fn edited(&self, view: Document) -> Self {
        let spans = parse::section_spans(view.text());
        let (old, is_same) = (&self.sections, |(old, new): &(&Placed, &Span)| old.section.text == view.slice(**new));
        let before = old.iter().zip(&spans).take_while(is_same).count();
        let after = old[before..].iter().rev().zip(spans[before..].iter().rev()).take_while(is_same).count();
        let (kept_before, kept_after) = (&old[..before], &old[old.len() - after..]);

        let texts: Vec<&str> = spans[before..spans.len() - after].iter().map(|span| view.slice(*span)).collect();
        let changed = self.changed_sections(&old[before..old.len() - after], &texts, view.text());
        let kept = |placed: &Placed| Arc::clone(&placed.section);
        let sections: Vec<Arc<Section>> =
            kept_before.iter().map(kept).chain(changed).chain(kept_after.iter().map(kept)).collect();

        let mut source = self.base.document.text()[..self.base.start].to_owned();
        let mut placed = Vec::with_capacity(sections.len());
        for (index, (section, view)) in sections.iter().zip(spans).enumerate() {
            let start = append(&mut source, section, sections.get(index + 1).map(|next| &**next), &self.base);
            placed.push(Placed { section: Arc::clone(section), view, source: Span::new(start, source.len()) });
        }
        Self {
            base: Arc::clone(&self.base),
            sections: placed,
            view: Arc::new(view),
            source: Arc::new(self.source.replaced(source)),
        }
    }

    /// The sections that have been cut out and may come back, each with its index in the base if that still has it.
    pub(super) fn absent_sections(&self) -> Vec<(Arc<SourceSection>, Option<usize>)> {
        let present: HashSet<_> =
            self.sections.iter().map(|placed| Arc::as_ptr(&placed.section.lineage.template)).collect();
        let homes: HashSet<usize> = self.sections.iter().filter_map(|placed| placed.section.lineage.home).collect();
        let deleted = self.base.deleted.iter().filter(|it| !present.contains(&Arc::as_ptr(it))).map(|it| (it, None));
        let of_base = self.base.sections.iter().enumerate().filter(|(index, _)| !homes.contains(index));
        deleted.chain(of_base.map(|(index, it)| (it, Some(index)))).map(|(it, home)| (Arc::clone(it), home)).collect()
    }

    /// The sections for `texts`, which have taken the place of `replaced`.
    fn changed_sections(&self, replaced: &[Placed], texts: &[&str], view: &str) -> Vec<Arc<Section>> {
        let typed: Vec<Vec<Piece>> = texts.iter().map(|text| parse::section(text)).collect();
        let new: Vec<Traits<'_>> = texts.iter().zip(&typed).map(|(text, pieces)| Traits::of(text, pieces)).collect();
        let absent = self.absent_sections();
        let mut old: Vec<Traits<'_>> = replaced.iter().map(Placed::traits).collect();
        old.extend(absent.iter().map(|(section, _)| Traits::of(&section.view, &section.shown)));

        let mut lineages = Vec::new();
        let mut originals: Option<Vec<Traits<'_>>> = None;
        for (traits, origin) in new.iter().zip(matching::origins(&old, replaced.len(), &new)) {
            let seed = Uuid::new_v4();
            lineages.push(match origin {
                Some(index) if index < replaced.len() => replaced[index].section.lineage.clone(),
                Some(index) => {
                    let (template, home) = absent[index - replaced.len()].clone();
                    Lineage { template, home, seed }
                }
                None => {
                    let originals = originals.get_or_insert_with(|| self.sections.iter().map(Placed::traits).collect());
                    let original = matching::original(originals, traits);
                    let text =
                        original.map(|index| uids::renewed(&self.sections[index].section.source.document, &seed));
                    let template = SourceSection::read(
                        Document::parse(text.unwrap_or_default()),
                        original.is_some_and(|index| index > 0),
                    );
                    Lineage { template: Arc::new(template), home: None, seed }
                }
            });
        }
        let sections = texts.iter().zip(typed.iter().cloned()).zip(lineages);
        sections.map(|((text, pieces), lineage)| Arc::new(self.applied(text, pieces, lineage, view))).collect()
    }

    fn applied(&self, text: &str, mut pieces: Vec<Piece>, lineage: Lineage, view: &str) -> Section {
        let find_opaque = |line: &str| {
            let block = self.base.opaque_texts.lock().get(line)?.clone();
            // A line that the view has twice is a copy, and one that it has once has moved.
            let is_copy = view.matches(line).nth(1).is_some();
            Some(if is_copy { uids::renewed(&Document::parse(block), &lineage.seed) } else { block })
        };
        let template = &lineage.template;
        let source = if text.trim_end() == template.view.trim_end()
            && first_difference(&pieces, template.pieces()).is_none()
        {
            Arc::clone(template)
        } else {
            let around = Surroundings { seed: &lineage.seed, line_end: &self.base.line_end, find_opaque: &find_opaque };
            Arc::new(splice::section(text, &mut pieces, template, &around))
        };
        Section { text: text.to_owned(), pieces, source, lineage, map: OnceLock::new() }
    }
}

impl Placed {
    fn traits(&self) -> Traits<'_> {
        Traits::of(&self.section.text, &self.section.pieces)
    }
}

/// Adds a section to the source, and gives where it starts. The blanks behind it change only if what follows it has.
fn append(source: &mut String, section: &Section, next: Option<&Section>, base: &Base) -> usize {
    let (text, Lineage { template, home, .. }) = (section.source.text(), &section.lineage);
    let is_unended = |text: &str| !text.trim_start_matches('\u{feff}').is_empty() && !text.ends_with(['\n', '\r']);
    if !text.is_empty() && is_unended(source) {
        source.push_str(&base.line_end);
    }
    let start = source.len();
    let successor = home.map(|home| home + 1);
    let was_last = successor == Some(base.sections.len());
    let is_as_before = match next {
        Some(next) => home.is_some() && !was_last && next.lineage.home.is_some(),
        None => was_last,
    };
    if text.trim().is_empty() || (is_as_before && !template.text().trim().is_empty()) {
        source.push_str(text);
        return start;
    }
    source.push_str(text.trim_end());
    if let Some(end) = section.source.document.missing_end().filter(|_| next.is_some()) {
        source.extend([&base.line_end, end]);
    }
    source.push_str(&base.line_end.repeat(if next.is_some() { 2 } else { 1 }));
    start
}
