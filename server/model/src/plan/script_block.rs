//! Which script block runs, and where its lines are in the file.

use crate::script::{Language, Script};
use voiden_ls_format::{Code, Kind, Problem, Span, Text};
use voiden_ls_project::{Section, Sources};

/// The `pre_script` or `post_script` that runs.
#[derive(Clone, Debug)]
pub struct ScriptBlock {
    pub script: Script,
    /// Where `body` is written.
    pub span: Span,
}

impl ScriptBlock {
    /// A block that is yet to be written.
    pub fn new(language: Language, source: impl Into<String>) -> Self {
        Self { script: Script { language, source: source.into() }, span: Span::default() }
    }

    /// Takes the last block of the kind that is not blank, as Voiden does.
    pub fn choose(section: &Section, kind: Kind, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut chosen = None;
        for block in section.blocks_of(kind).rev() {
            if let Some(body) = block.node.attrs.get("body").filter(|body| body.as_str().is_none()) {
                problems.push(
                    Problem::error(Code::InvalidBlock, body.span, "`body` is not text")
                        .with_help("write `body: |-` above it"),
                );
            }
            let Some(body) = block.node.attr("body") else { continue };
            let script = Script { language: language(block.node.attr("language"), problems), source: body.value };
            match chosen {
                _ if script.is_blank() => {}
                None => chosen = Some(Self { script, span: body.span }),
                Some(_) if block.is_imported => {}
                Some(_) => problems.push(
                    Problem::warning(
                        Code::SurplusBlock,
                        block.node.type_name.span,
                        format!("only the last `{kind}` runs"),
                    )
                    .with_help("join them"),
                ),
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
