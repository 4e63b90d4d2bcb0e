//! One `void` fence: its two `---` lines, and the YAML between them.

use crate::catalog::Role;
use crate::node::invalid;
use crate::{Code, Node, Problem, Shift, Span, TextEdit, lint, yaml, yaml_errors};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// From the opening fence to the end of the closing one, without its line end.
    pub span: Span,
    /// The lines between the fences.
    pub content: Span,
    pub is_closed: bool,
    /// Absent if the block is too broken to read.
    pub node: Option<Arc<Node>>,
    /// Also true for a broken separator, so that it does not fuse two sections.
    pub is_separator: bool,
    /// Whether its text may hold more blocks, which cannot be read.
    pub may_hide_blocks: bool,
    pub problems: Vec<Problem>,
}

impl Block {
    /// Reads a whole fence, with spans counted from its start.
    pub(crate) fn read(fence: &str, content: Span, is_closed: bool) -> Self {
        let opening = Span::new(0, fence[..content.start].trim_end().len());
        let mut problems = Vec::new();
        if !is_closed {
            let message = "this fence is never closed, so Voiden's runner skips it";
            problems.push(Problem::warning(Code::NonportableFence, opening, message).with_help("end it with ```"));
        } else if fence[..content.start].trim_end_matches(['\r', '\n']) != "```void" {
            let problem = Problem::warning(Code::NonportableFence, opening, "Voiden's runner skips this form of fence");
            problems.push(problem.with_help("open it with exactly ```void, at the start of the line"));
        }
        let mut node =
            yaml_span(fence, opening, content, &mut problems).and_then(|span| read_node(fence, span, &mut problems));
        let is_separator = match &node {
            Some(node) => node.role() == Some(Role::Separator),
            None => declared_type(fence) == Some("request-separator"),
        };
        let length = if is_closed { fence.trim_end_matches(['\r', '\n']).len() } else { fence.len() };
        let span = Span::new(0, length);
        let is_malformed = problems.iter().any(|it| it.is_error() && it.code == Code::InvalidBlock);
        let may_hide_blocks = is_malformed && holds_another_block(&fence[content.range()]);
        if is_malformed && !may_hide_blocks && declared_type(fence) == Some("response") {
            node = node.or_else(|| record_head(fence, content));
            let problem = Problem::warning(Code::InvalidBlock, opening, "this recorded response is damaged")
                .with_help("record it again, or remove it");
            problems = vec![problem.with_fix("Remove this block", [TextEdit::replace(span, "")])];
        }
        Self { span, content, is_closed, node: node.map(Arc::new), is_separator, may_hide_blocks, problems }
    }

    /// Stands on the line of `problem`, for text that has to stop the section around it.
    pub(crate) fn unreadable(problem: Problem, is_separator: bool) -> Self {
        Self {
            span: problem.span,
            content: Span::empty(problem.span.end),
            is_closed: true,
            node: None,
            is_separator,
            may_hide_blocks: true,
            problems: vec![problem],
        }
    }

    /// The same block at another offset.
    #[must_use]
    pub fn moved_to(mut self, start: usize) -> Self {
        self.shift(start.wrapping_sub(self.span.start).cast_signed());
        self
    }

    pub fn role(&self) -> Option<Role> {
        self.node.as_ref()?.role()
    }
}

impl Shift for Block {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        self.content.shift(by);
        self.problems.shift(by);
        if let Some(node) = self.node.as_mut().filter(|_| by != 0) {
            Arc::make_mut(node).shift(by);
        }
    }
}

/// The `type` of the first block in `text`, however broken that is.
pub(crate) fn declared_type(text: &str) -> Option<&str> {
    let value = text.split(['\r', '\n']).find_map(|line| line.trim_start().strip_prefix("type:"))?;
    Some(value.trim().trim_matches(['"', '\'']))
}

pub(crate) fn is_void_opening(line: &str) -> bool {
    let info = line.trim_start_matches(['`', '~']);
    line.len() - info.len() >= 3 && info.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case("void"))
}

fn holds_another_block(content: &str) -> bool {
    content.lines().any(is_void_opening) || content.lines().filter(|line| line.starts_with("type:")).count() > 1
}

/// What a damaged record says ahead of its headers and bodies. That names its request, so a new record can replace it.
fn record_head(fence: &str, content: Span) -> Option<Node> {
    const LONG_VALUES: [&str; 5] = ["requestHeaders:", "requestBody:", "responseHeaders:", "body:", "error:"];
    let is_long = |line: &str| LONG_VALUES.iter().any(|key| line.trim_start().starts_with(key));
    let (_, end) = filled_lines(fence, content).find(|(line, _)| is_long(line))?;
    read_node(fence, Span::new(content.start, end.start), &mut Vec::new())
}

/// The lines of `span` that are not blank, each without its line end.
fn filled_lines(text: &str, span: Span) -> impl Iterator<Item = (&str, Span)> {
    let mut start = span.start;
    text[span.range()].split(['\r', '\n']).filter_map(move |line| {
        let line_span = Span::new(start, start + line.len());
        start = line_span.end + 1;
        (!line.trim().is_empty()).then_some((line, line_span))
    })
}

fn yaml_span(fence: &str, opening: Span, content: Span, problems: &mut Vec<Problem>) -> Option<Span> {
    let mut lines = filled_lines(fence, content);
    let Some((first, first_span)) = lines.next().filter(|(line, _)| line.trim() == "---") else {
        problems.push(invalid(opening, "this block does not start with `---`", "put its YAML between two `---` lines"));
        return None;
    };
    // A `---` that is indented further is part of a value.
    let indent = first.len() - first.trim_start().len();
    let is_end = |line: &str| line.trim() == "---" && line.trim_end().len() <= indent + 3;
    let Some((last, last_span)) = lines.find(|(line, _)| is_end(line)) else {
        problems.push(invalid(
            opening,
            "this block does not end with `---`",
            "add a `---` line above the closing fence",
        ));
        return None;
    };
    if let Some((_, stray)) = lines.next() {
        let help = "close the fence with a line that holds only ```, and give each block a fence of its own";
        problems.push(invalid(stray, "this comes after the block's closing `---`", help));
    } else if first_span.start != content.start || first.ends_with([' ', '\t']) || last.ends_with([' ', '\t']) {
        let message = "Voiden's desktop app turns this block into a paragraph";
        let help = "remove the blank line or the spaces next to its `---` lines";
        problems.push(Problem::warning(Code::NonportableFence, opening, message).with_help(help));
    }
    Some(Span::new(first_span.end, last_span.start))
}

fn read_node(fence: &str, span: Span, problems: &mut Vec<Problem>) -> Option<Node> {
    let source = &fence[span.range()];
    let mut found = Vec::new();
    let mut node = match yaml::parse(source) {
        Ok(yaml) => Node::read(&yaml, &mut found),
        Err(error) => {
            found.push(yaml_errors::explain(source, &error));
            None
        }
    };
    found.extend(node.iter().flat_map(|node| lint::check(node, source)));
    found.shift(span.start.cast_signed());
    node.shift(span.start.cast_signed());
    problems.append(&mut found);
    node
}
