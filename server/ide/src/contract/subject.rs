//! The part of a description that the cursor is on, for a hover and for going to its definition.

use super::Described;
use super::completion::{glimpse, location_of};
use crate::Target;
use crate::markdown::{code, prose};
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_analysis::contract::with_request;
use voiden_ls_contract::request::{WrittenJson, reads, written};
use voiden_ls_contract::{File, Node, Operation, Shape, outline, path_text};
use voiden_ls_format::{Kind, Span, template};

/// Something in a request, with what its description says about it.
pub(crate) struct Subject {
    pub(crate) span: Span,
    pub(crate) markdown: String,
    pub(crate) target: Option<Target>,
}

fn target(file: &File, span: Span) -> Option<Target> {
    let is_real = !file.path.as_os_str().is_empty();
    is_real.then(|| Target { path: file.path.clone(), document: Arc::clone(&file.document), span })
}

impl Subject {
    fn new(span: Span, heading: String, texts: &[Option<&str>], node: Node<'_>) -> Self {
        let parts: Vec<String> = [heading].into_iter().chain(texts.iter().flatten().map(|text| prose(text))).collect();
        Self { span, markdown: parts.join("\n\n"), target: target(node.file(), node.span) }
    }

    fn of_member(span: Span, name: &str, shape: &Shape<'_>) -> Self {
        Self::new(span, code(&format!("{name}: {}", outline(shape, 0))), &[shape.description()], shape.node())
    }
}

pub(crate) fn subject_at(snapshot: &Snapshot, offset: usize) -> Option<Subject> {
    let described = Described::at(snapshot.chunk_at(offset).view(), offset)?;
    match described.operation() {
        Some(operation) => in_request(&described, operation, offset),
        None => in_query(&described, offset)
            .or_else(|| in_json(&described, described.variables()?.root(), "variables", offset)),
    }
}

fn in_request(described: &Described<'_>, operation: Operation<'_>, offset: usize) -> Option<Subject> {
    let (plan, document) = (&described.plan, described.view.document());
    let is_on_url = plan.url.span.touches(offset);
    let kind = if is_on_url { Kind::Query } else { document.block_at(offset)?.node.as_ref()?.kind };
    let in_url = with_request(described.view, plan, |request| request.query_in_url());
    let tables = [&in_url, &plan.query, &plan.path, &plan.headers, &plan.cookies, &plan.empty_rows];
    let mut rows = tables.into_iter().flatten().chain(plan.body.rows());
    if let Some(row) = rows.find(|row| row.key.span.touches(offset) && row.key.span != plan.url.span)
        && let Some(parameter) = operation
            .parameters()
            .iter()
            .find(|it| Some(it.location) == location_of(kind) && it.is_named(&row.key.value))
    {
        let text = parameter.node.text("description").or_else(|| parameter.shape()?.description());
        let heading = code(&format!("{}: {}", parameter.name, glimpse(parameter)));
        return Some(Subject::new(row.key.span, heading, &[text], parameter.node));
    }
    if is_on_url || plan.method.span.touches(offset) {
        let texts = [operation.node.text("summary"), operation.node.text("description")];
        let span = if is_on_url { plan.url.span } else { plan.method.span };
        return Some(Subject::new(span, code(&operation.name()), &texts, operation.node));
    }
    let reads = with_request(described.view, plan, |request| reads(request, operation));
    match reads.iter().find(|read| read.span.touches(offset)) {
        Some(read) => Some(Subject::of_member(read.span, &read.name, read.member.as_ref()?)),
        None => in_json(described, operation.json_body()?.schema?, "body", offset),
    }
}

fn in_json(described: &Described<'_>, schema: Node<'_>, root: &str, offset: usize) -> Option<Subject> {
    let body = described.plan.body.text().filter(|text| text.span.touches(offset))?;
    let (path, span) = WrittenJson::read(body.span, &described.view.sources)?.path_at(offset)?;
    Some(Subject::of_member(span, &path_text(root, &path), &Shape::of(schema).at(&path)?))
}

fn in_query(described: &Described<'_>, offset: usize) -> Option<Subject> {
    let (graphql, schema) = described.graphql()?;
    let (start, text) = written(graphql.query.span, &described.view.sources)?;
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (before, after) = text.split_at_checked(offset.checked_sub(start)?)?;
    let word = Span::new(before.trim_end_matches(is_part).len(), text.len() - after.trim_start_matches(is_part).len());
    let choices = schema.choices(&template::with_stand_ins(&text[..word.start], "x"));
    let entry = choices.into_iter().find(|it| it.name == text[word.range()])?;
    let parts = [Some(code(&format!("{}{}", entry.name, entry.signature))), entry.description.as_deref().map(prose)];
    let markdown = parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    Some(Subject {
        span: word.after(start),
        markdown,
        target: entry.span.and_then(|span| target(described.schema.as_ref()?, span)),
    })
}
