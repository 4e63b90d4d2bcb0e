//! `curl` commands that have been pasted into the prose.

use crate::curl_variables;
use std::cell::LazyCell;
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_convert::curl::{self, Variables};
use voiden_ls_format::{Code, Document, Fix, Problem, Severity, Span, TextEdit};
use voiden_ls_model::write::{self, NewSection};

/// How far above the cursor the command may start.
const MAX_LINES: usize = 200;

/// Takes the command at `offset` together with those right above and below it.
pub(super) fn curl_as_section(snapshot: &Snapshot, offset: usize) -> Option<Fix> {
    let document = &snapshot.document;
    let mut line = command_above(document, offset)?;
    let view = snapshot.view();
    let variables = curl_variables(view);
    while let Some(earlier) = adjoining_command(document, line, &variables) {
        line = earlier;
    }
    let (mut drafts, end) = commands_from(document, line.start, &variables);
    if drafts.is_empty() {
        return None;
    }
    write::number_labels(&mut drafts, view.labels());
    let command = with_fences(document, Span::new(line.start, end));
    if !command.touches(offset) {
        return None;
    }
    let is_sample = !document.is_prose_at(line.start + 1) && command.start == line.start;
    // Above blocks that have no separator of their own, the new section would take those over.
    let blocks = document.blocks();
    let below = &blocks[blocks.partition_point(|block| block.span.start < command.end)..];
    let text = write::text_of(&drafts, &view.sources.inherited_tables(view.files()));
    // Another command may follow on the same line.
    let rest_of_line = &document.text()[command.end..document.line_at(command.end).end];
    let gap = if rest_of_line.trim().is_empty() { "" } else { "\n\n" };
    let edits = match below.iter().take_while(|block| !block.is_separator).last() {
        Some(last) if is_sample => vec![document.addition(last.span.end, &text)],
        Some(last) => vec![TextEdit::replace(command, ""), document.addition(last.span.end, &text)],
        None if is_sample => vec![document.addition(document.text().len(), &text)],
        None => vec![TextEdit::replace(command, document.with_own_line_ends(&(text + gap)))],
    };
    let title = match drafts.len() {
        1 => "Turn this curl command into a section".to_owned(),
        count => format!("Turn these {count} curl requests into sections"),
    };
    Some(Fix { title, edits })
}

/// Says why there is no such action. Commands in code samples are left in peace.
pub(crate) fn unconvertible_commands(view: &View, chunk: Span) -> Vec<Problem> {
    let document = view.document();
    let variables = LazyCell::new(|| curl_variables(view));
    let mut problems = Vec::new();
    let (text, mut from) = (&document.text()[..chunk.end], chunk.start);
    while let Some(index) = text.get(from..).and_then(|rest| rest.find("curl")) {
        let line = document.line_at(from + index);
        if curl::starts(document.slice(line))
            && document.is_prose_at(from + index + 1)
            && let Err(reason) = curl::parse(&text[line.start..], &variables)
        {
            let message = format!("this command cannot become a section: {reason}");
            problems.push(Problem::warning(Code::UnconvertibleCurl, line, message).with_severity(Severity::Hint));
        }
        from = line.end;
    }
    problems
}

/// The commands that follow each other from `start`, as far as they can be carried over, and their end.
fn commands_from(document: &Document, start: usize, variables: &Variables) -> (Vec<NewSection>, usize) {
    let text = document.text();
    let (mut drafts, mut end) = (Vec::new(), start);
    while curl::starts(&text[end..])
        && let Ok((more, length)) = curl::parse(&text[end..], variables)
    {
        drafts.extend(more);
        end += length;
    }
    (drafts, text[..end].trim_end().len())
}

/// The first line of a command from which nothing but commands lead to `line`.
fn adjoining_command(document: &Document, line: Span, variables: &Variables) -> Option<Span> {
    let above = document.text()[..line.start].trim_end();
    let earlier = command_above(document, above.len()).filter(|it| it.start < line.start)?;
    curl::parse_all(above.get(earlier.start..)?, variables).ok()?;
    let has_comment = document.slice(document.line_at(above.len())).trim_start().starts_with('#');
    (!has_comment).then_some(earlier)
}

fn command_above(document: &Document, offset: usize) -> Option<Span> {
    let previous = |line: &Span| line.start.checked_sub(1).map(|offset| document.line_at(offset));
    let lines = std::iter::successors(Some(document.line_at(offset)), previous).take(MAX_LINES);
    lines.take_while(|line| document.block_at(line.start).is_none()).find(|line| curl::starts(document.slice(*line)))
}

/// Widens a command over a code fence that holds nothing else. A block inside one would be a mere sample.
fn with_fences(document: &Document, command: Span) -> Span {
    let text = document.text();
    let above = document.line_at(text[..command.start].trim_end().len());
    let below = document.line_at(text.len() - text[command.end..].trim_start().len());
    let is_fence = |line: Span| document.slice(line).starts_with("```") || document.slice(line).starts_with("~~~");
    let is_fenced = !document.is_prose_at(command.start + 1) && is_fence(above) && is_fence(below);
    if is_fenced { Span::new(above.start, below.end) } else { command }
}
