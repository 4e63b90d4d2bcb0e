//! Fixes that add, move or remove whole blocks, and so need the document around the problem.

use super::variables::capturer;
use crate::embedded;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Block, Code, Document, Node, Problem, Span, Subject, TextEdit, compose};

pub(crate) fn with_block_fix(snapshot: &Snapshot, problem: Problem) -> Problem {
    if let (Code::UndefinedVariable, Some(Subject::Capture(name))) = (problem.code, problem.subject()) {
        return match capturer_moved_up(snapshot, name, problem.span) {
            Some((title, edits)) => problem.with_fix(format!("Move \"{title}\" above this section"), edits),
            None => problem,
        };
    }
    let document = &snapshot.document;
    let Some(block) = document.block_at(problem.span.start) else { return problem };
    // Pasted lines either break the YAML, or happen to be read as keys of the block.
    let is_broken = problem.code == Code::InvalidBlock && problem.is_error();
    if (is_broken || problem.code == Code::IgnoredContent)
        && let Some(edit) = embedded::indentation_fix(document, block)
        && (is_broken || Span::new(edit.span.start, document.line_at(edit.span.end).end).touches(problem.span.start))
    {
        return problem.with_fix("Indent the pasted lines", [edit]);
    }
    let Some(node) = block.node.as_deref().filter(|_| problem.fix.is_none()) else { return problem };
    let is_about_block = node.type_name.span == problem.span;
    let fix = match problem.code {
        Code::MissingUid => with_uid(document, node).map(|edit| ("Add a uid", vec![edit])),
        Code::NestedBlock => {
            own_fence(document, block, node, problem.span).map(|it| ("Give it a fence of its own", it))
        }
        Code::SurplusBlock if is_about_block && node.role() == Some(Role::Request) => {
            Some(("Start a new section here", vec![paragraph_above(document, block.span.start, &new_separator(node))]))
        }
        Code::SurplusBlock if is_about_block => Some(("Remove this block", vec![removal(document, block.span)])),
        _ => None,
    };
    match fix {
        Some((title, edits)) => problem.with_fix(title, edits),
        None => problem,
    }
}

/// Moves the section that captures `name` above the one that holds `place`, and gives its title.
fn capturer_moved_up(snapshot: &Snapshot, name: &str, place: Span) -> Option<(String, Vec<TextEdit>)> {
    let (capturer, user) = (capturer(snapshot, name)?, snapshot.sections_at(place.start).next()?);
    if capturer.extent.start <= user.extent.end || !capturer.chunk.chunk.blocks().iter().all(|block| block.is_closed) {
        return None;
    }
    let document = &snapshot.document;
    let mut moved = document.slice(capturer.extent).replace("\r\n", "\n");
    if !user.chunk.chunk.blocks().first()?.is_separator {
        moved = format!("{moved}\n\n{}", new_separator(user.resolved().request()?));
    }
    let edits = vec![paragraph_above(document, user.extent.start, &moved), removal(document, capturer.extent)];
    Some((capturer.heading.title.clone(), edits))
}

fn new_separator(request: &Node) -> String {
    compose::separator(&crate::summary::of(request))
}

fn paragraph_above(document: &Document, offset: usize, text: &str) -> TextEdit {
    TextEdit::insert(offset, document.with_own_line_ends(&format!("{text}\n\n")))
}

/// With the blank lines that follow.
fn removal(document: &Document, span: Span) -> TextEdit {
    let rest = document.text()[span.end..].trim_start_matches(['\r', '\n']);
    TextEdit::replace(Span::new(span.start, document.text().len() - rest.len()), "")
}

fn indentation(document: &Document, offset: usize) -> String {
    " ".repeat(offset - document.line_at(offset).start)
}

fn with_uid(document: &Document, node: &Node) -> Option<TextEdit> {
    let uid = compose::new_uid();
    let (attrs, indent) = (&node.attrs, indentation(document, node.span.start));
    let is_flow = |span| document.slice(span).starts_with('{');
    let has_empty_attrs = document.slice(node.span).lines().any(|line| line.trim_end() == format!("{indent}attrs:"));
    let (span, text) = match attrs.entries().iter().find(|(key, _)| key.value == "uid") {
        Some((key, value)) => {
            let end = if document.slice(value.span).is_empty() { key.span.end + 1 } else { value.span.end };
            (Span::new(key.span.start, end), format!("uid: {uid}"))
        }
        None if is_flow(attrs.span) => (Span::empty(attrs.span.start + 1), format!(" uid: {uid},")),
        None if attrs.is_map() => {
            (Span::empty(attrs.span.start), format!("uid: {uid}\n{}", indentation(document, attrs.span.start)))
        }
        None if is_flow(node.span) || has_empty_attrs => return None,
        None => (
            Span::empty(document.line_at(node.type_name.span.end).end),
            format!("\n{indent}attrs:\n{indent}  uid: {uid}"),
        ),
    };
    Some(TextEdit::replace(span, document.with_own_line_ends(&text)))
}

/// Lifts the list item whose `type` is at `kind` out of its block, into a new one below.
fn own_fence(document: &Document, block: &Block, node: &Node, kind: Span) -> Option<Vec<TextEdit>> {
    let child = node.descendants().skip(1).find(|child| child.type_name.span == kind)?;
    let (first, last) = (document.line_at(child.span.start), document.line_at(child.span.end));
    if document.slice(Span::new(first.start, child.span.start)).trim() != "-" || !block.is_closed {
        return None;
    }
    let indent = indentation(document, child.span.start);
    let lines = document.slice(Span::new(child.span.start, last.end)).lines();
    let yaml: Vec<&str> = lines.map(|line| line.strip_prefix(&indent).unwrap_or(line)).collect();
    let fence = format!("```void\n---\n{}\n---\n```", yaml.join("\n"));
    Some(vec![removal(document, Span::new(first.start, last.end)), document.addition(block.span.end, &fence)])
}
