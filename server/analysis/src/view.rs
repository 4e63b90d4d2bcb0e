//! One file with all that it takes to check or run it, at one moment.

use crate::run_matching::{Names, SectionMatcher};
use crate::{CaptureSet, Context, Run, SectionChoice, Values};
use serde::Serialize;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use voiden_ls_format::{Block, Chunk, Document, Kind, Node};
use voiden_ls_model::Credentials;
use voiden_ls_project::{Environment, Files, Gate, LinkTally, Project, Resolved, Section, Sources, resolve};

/// Where a document's text is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Buffer,
    Disk,
    /// Both have changed, in different lines.
    Merged,
}

/// The resolved sections of a file, in their context. A [`crate::Snapshot`] also makes one for each single chunk.
pub struct View {
    pub context: Arc<Context>,
    pub sources: Sources,
    pub sections: Vec<Section>,
    pub source: Source,
    pub(crate) links: LinkTally,
    own_credentials: OnceLock<Credentials>,
    twin_numbers: OnceLock<Vec<usize>>,
}

impl View {
    /// `document` as the text of the file at `path`, which is a real path.
    pub fn new(context: Arc<Context>, path: &Path, document: &Arc<Document>, source: Source) -> Self {
        Self::of_chunks(context, path, document, source, document.chunks(), 0)
    }

    pub(crate) fn of_chunks(
        context: Arc<Context>,
        path: &Path,
        document: &Arc<Document>,
        source: Source,
        chunks: &[Chunk],
        imported_before: usize,
    ) -> Self {
        let sources = Sources::new(context.project.clone(), path.to_owned(), Arc::clone(document));
        let Resolved { sources, sections, links } =
            resolve(sources, chunks, imported_before, context.files(), &context.gate);
        let (own_credentials, twin_numbers) = (OnceLock::new(), OnceLock::new());
        Self { context, sources, sections, source, links, own_credentials, twin_numbers }
    }

    pub fn document(&self) -> &Arc<Document> {
        self.sources.document()
    }

    pub fn path(&self) -> &Path {
        self.sources.path()
    }

    pub fn project(&self) -> &Project {
        &self.context.project
    }

    pub fn environment(&self) -> &Environment {
        &self.context.environment
    }

    pub fn gate(&self) -> &Gate {
        &self.context.gate
    }

    pub fn captures(&self) -> &CaptureSet {
        &self.context.captures
    }

    pub fn files(&self) -> &dyn Files {
        self.context.files()
    }

    /// The sections that have something to run, with their indexes.
    pub fn runnable(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.sections.iter().enumerate().filter(|(_, section)| section.is_runnable())
    }

    pub fn labels(&self) -> Vec<String> {
        self.sections.iter().filter_map(|section| section.label.clone()).collect()
    }

    /// The sections whose text holds `offset`: one, unless a link brings in several.
    pub fn sections_at(&self, offset: usize) -> impl Iterator<Item = (usize, &Section)> {
        let starts = self.sections.iter().map(|section| section.extent.start);
        let start = starts.clone().take_while(|start| *start <= offset).last().or(starts.min());
        self.sections.iter().enumerate().filter(move |(_, section)| Some(section.extent.start) == start)
    }

    /// The blocks that the file itself has for a section.
    pub fn own_blocks(&self, section: &Section) -> &[Block] {
        self.document().section_blocks_at(section.extent.start)
    }

    /// The section's `response` block.
    pub fn recorded(&self, section: &Section) -> Option<&Block> {
        let is_its_record = |node: &Node| {
            node.is(Kind::Response) && node.attr("requestUid").map(|it| it.value).as_deref() == section.request_uid()
        };
        self.own_blocks(section).iter().find(|block| block.node.as_deref().is_some_and(is_its_record))
    }

    /// The variables and values that its sections use as credentials.
    pub fn own_credentials(&self) -> &Credentials {
        self.own_credentials.get_or_init(|| Credentials::used_in(self.sections.iter().flat_map(Section::nodes)))
    }

    pub fn values(&self) -> Arc<Values> {
        self.context.values(self.own_credentials().clone())
    }

    /// For each runnable section, by its index, what a command names it by.
    pub fn choices(&self) -> HashMap<usize, SectionChoice> {
        SectionChoice::of_each(&self.names())
    }

    /// For each section, by its index, the latest run in this environment, whoever made it.
    pub fn latest_runs(&self) -> HashMap<usize, Arc<Run>> {
        self.matcher().latest(self.context.host().runs(self.path(), &self.environment().key()))
    }

    /// The index of a run's section in the file as it is now.
    pub fn section_of(&self, run: &Run) -> Option<usize> {
        self.matcher().section_of(run)
    }

    /// How many earlier sections have the same label and uid. Real files repeat both.
    pub(crate) fn twin_number(&self, index: usize) -> usize {
        self.twin_numbers.get_or_init(|| {
            let (mut numbers, mut counts) = (vec![0; self.sections.len()], HashMap::new());
            for (index, names) in self.names() {
                let count = counts.entry(names).or_default();
                numbers[index] = *count;
                *count += 1;
            }
            numbers
        })[index]
    }

    fn names(&self) -> Vec<(usize, Names<'_>)> {
        self.runnable().map(|(index, section)| (index, (section.label.as_deref(), section.request_uid()))).collect()
    }

    fn matcher(&self) -> SectionMatcher<'_, impl Fn(usize) -> u64> {
        SectionMatcher::new(self.names(), |index| self.sections[index].fingerprint())
    }
}
