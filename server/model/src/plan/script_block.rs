//! Which script block runs, and where its lines are in the file.

use crate::dialect::Dialect;
use crate::script::{Language, Script};
use std::sync::Arc;
use voiden_ls_format::{Code, Kind, Node, Problem, Span, Text};
use voiden_ls_project::{Section, Sources};

/// The `pre_script` or `post_script` that runs.
#[derive(Clone, Debug)]
pub struct ScriptBlock {
    pub script: Script,
    /// Where `body` is written.
    pub span: Span,
    /// The client whose interface it gets in place of `voiden`.
    pub dialect: Option<Dialect>,
}

/// The scripts of a section that has a dialect. All of them run, with those of the folders above it.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub before: Vec<ScriptBlock>,
    pub after: Vec<ScriptBlock>,
}

impl Chain {
    pub(super) fn read(section: &Section, dialect: Dialect, is_sandwich: bool, problems: &mut Vec<Problem>) -> Self {
        let is_inherited =
            |node: &Arc<Node>| section.inherited_scripts.iter().flatten().any(|it| Arc::ptr_eq(it, node));
        let own: Vec<_> =
            section.blocks.iter().map(|block| Arc::clone(&block.node)).filter(|it| !is_inherited(it)).collect();
        let mut levels: Vec<&Vec<Arc<Node>>> = section.inherited_scripts.iter().rev().chain([&own]).collect();
        let mut scripts = |levels: &[&Vec<Arc<Node>>], kind| {
            let nodes = levels.iter().copied().flatten().filter(|node| node.is(kind));
            nodes.filter_map(|node| ScriptBlock::read(node, Some(dialect), problems)).collect()
        };
        let before = scripts(&levels, Kind::PreScript);
        if is_sandwich {
            levels.reverse();
        }
        Self { before, after: scripts(&levels, Kind::PostScript) }
    }
}

impl ScriptBlock {
    /// A block that is yet to be written.
    pub fn new(language: Language, source: impl Into<String>) -> Self {
        Self { script: Script { language, source: source.into() }, span: Span::default(), dialect: None }
    }

    /// Gives nothing for a block that is blank.
    fn read(node: &Node, section_dialect: Option<Dialect>, problems: &mut Vec<Problem>) -> Option<Self> {
        if let Some(body) = node.attrs.get("body").filter(|body| body.as_str().is_none()) {
            problems.push(
                Problem::error(Code::InvalidBlock, body.span, "`body` is not text")
                    .with_help("write `body: |-` above it"),
            );
        }
        let body = node.attr("body")?;
        let script = Script { language: language(node.attr("language"), problems), source: body.value };
        let dialect =
            Dialect::of_script(&script.source, section_dialect).filter(|_| script.language == Language::JavaScript);
        Some(Self { script, span: body.span, dialect }).filter(|block| !block.script.is_blank())
    }

    /// Takes the last block of the kind that is not blank, as Voiden does.
    pub fn choose(section: &Section, kind: Kind, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut chosen = None;
        for block in section.blocks_of(kind).rev() {
            let Some(script) = Self::read(&block.node, None, problems) else { continue };
            if chosen.is_none() {
                chosen = Some(script);
            // Without a request, the blocks may be meant for sections that have a dialect, where all of them run.
            } else if !block.is_imported && section.request().is_some() {
                let message = format!("only the last `{kind}` runs");
                problems.push(
                    Problem::warning(Code::SurplusBlock, block.node.type_name.span, message).with_help("join them"),
                );
            }
        }
        chosen
    }

    pub fn source(&self) -> &str {
        &self.script.source
    }

    /// The place of a line of the script. Only a literal block keeps its lines in the file.
    pub fn line_span(&self, line: Option<usize>, sources: &Sources) -> Span {
        let location = sources.locate(self.span);
        let written = location.document.slice(location.span);
        let index = line.filter(|_| written.starts_with('|')).unwrap_or(0);
        let before: usize = written.split_inclusive('\n').take(index).map(str::len).sum();
        let text = written[before..].lines().next().unwrap_or_default();
        let start = before + text.len() - text.trim_start().len();
        Span::new(start, start + text.trim().len()).after(self.span.start)
    }
}

fn language(written: Option<Text>, problems: &mut Vec<Problem>) -> Language {
    let Some(written) = written else { return Language::JavaScript };
    if let Some(language) = Language::named(&written.value) {
        return language;
    }
    let message = format!("`{}` is not a script language, so this runs as JavaScript", written.value);
    let problem = Problem::warning(Code::IgnoredContent, written.span, message);
    problems.push(problem.with_choices(&written, Language::ALL.map(Language::name)));
    Language::JavaScript
}
