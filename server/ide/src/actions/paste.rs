//! `curl` commands and request lines that have been pasted or typed into the prose.

use super::new_request::{from_curl, requests_in};
use super::typed_request::{is_request_line, typed_request};
use crate::curl_variables;
use std::cell::LazyCell;
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_convert::curl::{self, Variables};
use voiden_ls_format::{Code, Document, Fix, Problem, Severity, Shift, Span, TextEdit};
use voiden_ls_model::write::{self, NewSection};

/// How far above the cursor the command may start.
const MAX_LINES: usize = 200;

/// Requests that are about to become sections.
pub struct Pasted {
    pub fix: Fix,
    /// The labels of the new sections that the cursor's own request gives, which no other section has.
    pub labels: Vec<String>,
}

/// The first line of a request in the prose.
#[derive(Clone)]
struct PastedLine(Span);

impl Shift for PastedLine {
    fn shift(&mut self, by: isize) {
        self.0.shift(by);
    }
}

/// The first line of each request in the prose that can become a section.
pub(crate) fn pasted_lines(snapshot: &Snapshot) -> Vec<Span> {
    let document = &snapshot.document;
    let lines = snapshot.collect(|chunk| {
        let (mut found, mut start) = (Vec::new(), chunk.chunk.span.start);
        for text in document.slice(chunk.chunk.span).split_inclusive('\n') {
            let line = Span::new(0, text.trim_end().len()).after(start);
            let rest = document.slice(Span::new(start, chunk.chunk.span.end));
            let is_command = || curl::parse(rest, &curl_variables(chunk.view())).is_ok();
            if (is_request_line(text) || curl::starts(text))
                && document.is_prose_at(start + 1)
                && (is_request_line(text) || is_command())
            {
                found.push(PastedLine(line));
            }
            start += text.len();
        }
        found
    });
    lines.into_iter().map(|line| line.0).collect()
}

/// The request at `offset`. An error says why a command there cannot become a section.
pub fn pasted_at(snapshot: &Snapshot, offset: usize) -> Result<Option<Pasted>, String> {
    let document = &snapshot.document;
    if let Some(pasted) = curl_as_section(snapshot, offset) {
        return Ok(Some(pasted));
    }
    let above =
        lines_up_from(document, offset).take_while(|line| !document.slice(*line).trim().is_empty()).collect::<Vec<_>>();
    if let Some(line) =
        above.iter().find(|line| curl::starts(document.slice(**line)) && document.is_prose_at(line.start + 1))
    {
        from_curl(&document.text()[line.start..], &curl_variables(snapshot.view()))?;
    }
    let is_request = |line: &Span| is_request_line(document.slice(*line)) && document.is_prose_at(line.start + 1);
    let Some(line) = lines_up_from(document, offset).find(is_request) else { return Ok(None) };
    let (typed, text) = typed_request(document, line);
    if !typed.touches(offset) {
        return Ok(None);
    }
    if document.slice(line).split_whitespace().any(|word| word.starts_with('#')) {
        return Err("put the comment on a line of its own, above the request".to_owned());
    }
    let drafts = requests_in(&text, snapshot.view())?;
    Ok(Some(as_sections(snapshot.view(), typed, false, drafts, "Turn this request into a section".to_owned())))
}

/// Takes the command at `offset` together with those right above and below it.
fn curl_as_section(snapshot: &Snapshot, offset: usize) -> Option<Pasted> {
    let document = &snapshot.document;
    let mut line = command_above(document, offset)?;
    let view = snapshot.view();
    let variables = curl_variables(view);
    while let Some(earlier) = adjoining_command(document, line, &variables) {
        line = earlier;
    }
    let commands = commands_from(document, line.start, &variables);
    let end = commands.last()?.0.end;
    let cursor_line = document.line_at(offset);
    let own = commands.iter().rposition(|(span, _)| span.start <= cursor_line.end).unwrap_or(0);
    let (mut drafts, mut are_own) = (Vec::new(), Vec::new());
    for (index, (span, more)) in commands.into_iter().enumerate() {
        are_own.extend(more.iter().map(|_| index == own || (index < own && span.end >= cursor_line.start)));
        drafts.extend(more);
    }
    let command = with_fences(document, Span::new(line.start, end));
    if !command.touches(offset) {
        return None;
    }
    let is_sample = !document.is_prose_at(line.start + 1) && command.start == line.start;
    let title = match drafts.len() {
        1 => "Turn this curl command into a section".to_owned(),
        count => format!("Turn these {count} curl requests into sections"),
    };
    let Pasted { fix, labels } = as_sections(view, command, is_sample, drafts, title);
    let labels = labels.into_iter().zip(are_own).filter(|(_, is_own)| *is_own).map(|(label, _)| label).collect();
    Some(Pasted { fix, labels })
}

/// Puts sections in the place of `command`, which stays if it `is_sample`.
fn as_sections(view: &View, command: Span, is_sample: bool, mut drafts: Vec<NewSection>, title: String) -> Pasted {
    let document = view.document();
    write::number_labels(&mut drafts, view.labels());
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
    Pasted { fix: Fix { title, edits }, labels: drafts.into_iter().map(|draft| draft.label).collect() }
}

/// Warns of a file that has no block, but a request in the short form, which a run would pass over.
pub(crate) fn request_in_prose(document: &Document) -> Option<Problem> {
    let [only] = document.chunks() else { return None };
    if !only.blocks().is_empty() {
        return None;
    }
    let is_request = |line: &Span| is_request_line(document.slice(*line)) && document.is_prose_at(line.start + 1);
    let line = lines_up_from(document, document.text().len()).filter(is_request).last()?;
    let help = "turn it into a section with the editor's action, or write it with `voiden-ls edit`";
    Some(Problem::warning(Code::IgnoredContent, line, "this request is plain text, so it is not run").with_help(help))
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

/// The commands that follow each other from `start`, as far as they can be carried over, each with its sections.
fn commands_from(document: &Document, start: usize, variables: &Variables) -> Vec<(Span, Vec<NewSection>)> {
    let text = document.text();
    let (mut commands, mut end) = (Vec::new(), start);
    while curl::starts(&text[end..])
        && let Ok((more, length)) = curl::parse(&text[end..], variables)
    {
        let command = &text[end..end + length];
        let span = Span::new(command.len() - command.trim_start().len(), command.trim_end().len());
        commands.push((span.after(end), more));
        end += length;
    }
    commands
}

/// The first line of a command from which nothing but commands lead to `line`.
fn adjoining_command(document: &Document, line: Span, variables: &Variables) -> Option<Span> {
    let above = document.text()[..line.start].trim_end();
    let earlier = command_above(document, above.len()).filter(|it| it.start < line.start)?;
    curl::parse_all(above.get(earlier.start..)?, variables).ok()?;
    let has_comment = document.slice(document.line_at(above.len())).trim_start().starts_with('#');
    (!has_comment).then_some(earlier)
}

/// The line at `offset` and those above it, up to a block.
fn lines_up_from(document: &Document, offset: usize) -> impl Iterator<Item = Span> {
    let previous = |line: &Span| line.start.checked_sub(1).map(|offset| document.line_at(offset));
    let lines = std::iter::successors(Some(document.line_at(offset)), previous).take(MAX_LINES);
    lines.take_while(|line| document.block_at(line.start).is_none())
}

pub(super) fn command_above(document: &Document, offset: usize) -> Option<Span> {
    lines_up_from(document, offset).find(|line| curl::starts(document.slice(*line)))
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
