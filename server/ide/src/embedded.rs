//! Bodies and scripts inside a block's YAML, treated as their own languages.

use voiden_ls_analysis::View;
use voiden_ls_format::{Block, Code, Document, Kind, Node, Problem, Span, TextEdit};
use voiden_ls_model::script::Language;
use voiden_ls_model::{Plan, json_template};

/// A body of one line that is no longer than this is left as it is by formatting.
const SHORT_BODY: usize = 80;

/// The lines below the `|` of a literal text, without the blanks around them. Their indentation means nothing to JSON.
pub(crate) fn literal_content(document: &Document, scalar: Span) -> Option<Span> {
    let written = document.slice(scalar);
    let below = written.strip_prefix('|')?.split_once('\n')?.1.trim_start();
    Some(Span::new(0, below.trim_end().len()).after(scalar.end - below.len()))
}

/// Moves a problem about JSON from its block or attribute to the token that is wrong.
pub(crate) fn at_json_fault(problem: Problem, document: &Document) -> Problem {
    let Some(node) = document.block_at(problem.span.start).and_then(|block| block.node.as_deref()) else {
        return problem;
    };
    let is_about_block = problem.span == node.type_name.span;
    let scalar = node.attr("body").filter(|_| is_about_block).map_or(problem.span, |body| body.span);
    let Some(content) = literal_content(document, scalar) else { return Problem { span: scalar, ..problem } };
    match json_template::fault(document.slice(content)) {
        Some(fault) => {
            let message =
                format!("this {} is not valid JSON: {}", if is_about_block { "body" } else { "text" }, fault.message);
            Problem { span: fault.span.after(content.start), message, ..problem }
        }
        None => problem,
    }
}

/// The syntax errors of a section's JavaScript. Other languages would need their interpreters.
pub(crate) fn script_problems(view: &View, plan: &Plan) -> Vec<Problem> {
    let mut problems = Vec::new();
    for block in plan.scripts_before().iter().chain(plan.scripts_after()) {
        if block.script.language == Language::JavaScript
            && let Some((line, message)) = view.context.host().syntax_error(block.source())
        {
            let line = line.min(block.source().trim_end().lines().count());
            let span = block.line_span(Some(line), &view.sources);
            problems.push(Problem::error(
                Code::InvalidScript,
                span,
                format!("this script has a syntax error: {message}"),
            ));
        }
    }
    problems
}

/// Indents the JSON bodies that are valid. The YAML around them stays as it is.
pub fn format_bodies(document: &Document) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    for node in document.blocks().iter().filter_map(|block| block.node.as_deref()).filter(|node| holds_json(node)) {
        let Some(content) = node.attr("body").and_then(|body| literal_content(document, body.span)) else { continue };
        let text = document.slice(content);
        if (text.len() > SHORT_BODY || text.contains('\n')) && json_template::fault(text).is_none() {
            let margin = document.slice(Span::new(document.line_at(content.start).start, content.start));
            let formatted = document.with_own_line_ends(&json_template::formatted(text, margin));
            edits.extend((formatted != text).then(|| TextEdit::replace(content, formatted)));
        }
    }
    edits
}

pub(crate) fn holds_json(node: &Node) -> bool {
    node.is(Kind::JsonBody) || node.is(Kind::GraphQlVariables)
}

/// For a block that is broken because pasted lines stand left of their `body: |`, the edit that indents them.
pub(crate) fn indentation_fix(document: &Document, block: &Block) -> Option<TextEdit> {
    let margin_of = |line: &Span| document.slice(*line).len() - document.slice(*line).trim_start_matches(' ').len();
    let mut lines = Vec::new();
    for line in document.slice(block.content).split_inclusive('\n') {
        let start = lines.last().map_or(block.content.start, |last: &Span| last.end);
        lines.push(Span::new(start, start + line.len()));
    }
    lines.retain(|line| !document.slice(*line).trim().is_empty());
    let is_opening = |line: &Span| document.slice(*line).trim_end().trim_end_matches(['-', '+']).ends_with(": |");
    let opening = lines.iter().position(is_opening)?;
    let (key_margin, below) = (margin_of(&lines[opening]), &lines[opening + 1..]);

    // The text ends at the `---`, or at a key that a block may have behind its body.
    let is_end = |line: &Span| {
        let text = document.slice(*line).trim();
        let key = text.split_once(':').map_or("", |(key, _)| key);
        let is_own_key = ["uid", "language", "contentType", "pluginId", "pluginVersion"].contains(&key);
        (margin_of(line) == 0 && text == "---") || (margin_of(line) == key_margin && is_own_key && !text.ends_with(','))
    };
    let text = &below[..below.iter().position(is_end)?];
    let first_margin = margin_of(text.first()?);
    let wanted = if first_margin > key_margin { first_margin } else { key_margin + 2 };
    // The first line has gone where the cursor was, and so may be right already.
    let mut last = text.iter().rposition(|line| margin_of(line) < wanted)?;
    // What such a line opens was pasted too. Nothing tells where that ends, and indentation has a meaning there.
    if document.slice(text[last]).trim_end().trim_end_matches(['-', '+']).ends_with([':', '|', '>']) {
        match text.len() - 1 - last {
            0 => {}
            1 => last += 1,
            _ => return None,
        }
    }
    let pasted = &text[usize::from(first_margin > key_margin)..=last];
    let missing = " ".repeat(wanted - pasted.iter().map(margin_of).min()?);
    let edit = document.merged(pasted.iter().map(|line| TextEdit::insert(line.start, &missing)).collect())?;
    document.tried(block, std::slice::from_ref(&edit)).map(|_| edit)
}
