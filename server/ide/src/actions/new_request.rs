//! From what a person has typed for a request, which is curl or a short form, to new sections.

use super::paste::{Pasted, command_above};
use crate::curl_variables;
use std::sync::Arc;
use voiden_ls_analysis::{Source, View};
use voiden_ls_convert::curl::{self, Variables};
use voiden_ls_convert::short::{self, ShortForm};
use voiden_ls_format::{Document, Fix, Span, TextEdit};
use voiden_ls_model::Plan;
use voiden_ls_model::request::address::path_of;
use voiden_ls_model::write::{self, NewSection};
use voiden_ls_project::UNSAVED_FILE;

pub(super) fn from_curl(text: &str, variables: &Variables) -> Result<(Vec<NewSection>, usize), String> {
    curl::parse(text, variables).map_err(|reason| format!("that command cannot become a section: {reason}"))
}

/// The sections for `text`, as they would go into the file of `view`. Their labels are its own.
pub fn requests_in(text: &str, view: &View) -> Result<Vec<NewSection>, String> {
    let mut drafts = Vec::new();
    if curl::starts(text.trim_start()) {
        drafts = curl::parse_all(text, &curl_variables(view))
            .map_err(|reason| format!("that command cannot become a section: {reason}"))?;
    } else {
        // The short form takes no address for a request that lacks both its method and its scheme.
        let is_address = text.contains(['.', ':']) && text.split_whitespace().count() == 1;
        let text = if is_address { format!("GET {}", text.trim()) } else { text.to_owned() };
        let form = ShortForm::of(&Document::parse(String::new())).edited(Document::plain(text));
        if let Some(problem) = form.problems().first() {
            return Err(format!("`{}` cannot become a section: {problem}", form.view().slice(problem.span)));
        }
        let alone = View::new(
            Arc::clone(&view.context),
            &view.path().with_file_name(UNSAVED_FILE),
            form.source(),
            Source::Buffer,
        );
        for (_, section) in alone.runnable() {
            let plan = Plan::read(section);
            let usual = || format!("{} {}", plan.method.value, path_of(&plan.url.value));
            drafts.push(NewSection { label: section.label.clone().unwrap_or_else(usual).trim_end().to_owned(), plan });
        }
    }
    if drafts.is_empty() {
        return Err("that is no request; give a URL, a method and a URL, or a curl command".to_owned());
    }
    write::number_labels(&mut drafts, view.labels());
    Ok(drafts)
}

/// The first line of each curl command in a short form, in its own text.
pub fn commands_in_short_form(form: &ShortForm) -> Vec<Span> {
    let view = form.view();
    let starts = view.text().match_indices("curl").map(|(offset, _)| view.line_at(offset));
    let mut lines: Vec<Span> = starts.filter(|line| is_pasted_command(form, *line)).collect();
    lines.dedup();
    lines
}

/// A shell script may call curl too.
fn is_pasted_command(form: &ShortForm, line: Span) -> bool {
    let block = form.source().block_at(form.in_source(line.start));
    curl::starts(form.view().slice(line)) && !block.is_some_and(crate::occurrences::is_script)
}

/// The command at `offset` of a short form, as a section behind the one that it was pasted into. The edit is of the source.
pub fn pasted_in_short_form(view: &View, form: &ShortForm, offset: usize) -> Result<Option<Pasted>, String> {
    let shown = form.view();
    let Some(line) = command_above(shown, offset).filter(|line| is_pasted_command(form, *line)) else {
        return Ok(None);
    };
    let (mut drafts, length) = match from_curl(&shown.text()[line.start..], &curl_variables(view)) {
        Err(_) if !line.touches(offset) => return Ok(None),
        parsed => parsed?,
    };
    let command = Span::new(0, shown.text()[line.start..][..length].trim_end().len()).after(line.start);
    if !command.touches(offset) {
        return Ok(None);
    }
    write::number_labels(&mut drafts, view.labels());
    let section_end = form.section_spans().map(|span| span.end).find(|end| *end >= command.end).unwrap_or(command.end);
    let rest = shown.slice(Span::new(command.end, section_end));
    let sections =
        short::show(&Arc::new(Document::parse(write::text_of(&drafts, &view.sources.inherited_tables(view.files())))));
    let edit = TextEdit::replace(
        Span::new(command.start, section_end),
        shown.with_own_line_ends(&format!("{rest}\n\n{sections}")),
    );
    let source = Arc::clone(form.edited(shown.edited(&edit)).source());
    let fix = Fix {
        title: "Turn this curl command into a section".to_owned(),
        edits: vec![form.source().edit_to(source.text())],
    };
    Ok(Some(Pasted { fix, labels: drafts.into_iter().map(|draft| draft.label).collect() }))
}
