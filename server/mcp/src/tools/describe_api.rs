use super::{Answer, Call, Effect, Tool, view, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use voiden_ls_analysis::View;
use voiden_ls_analysis::contract::Link;
use voiden_ls_analysis::coverage::{Coverage, Covered};
use voiden_ls_contract::{Location, Operation, Shape, outline};
use voiden_ls_convert::short;
use voiden_ls_format::{Document, Span, Text};
use voiden_ls_ide as ide;
use voiden_ls_store::{Session, may_be_description, void_files_in};

const MAX_FOUND: usize = 25;
const SHAPE_BYTES: usize = 900;
const TEXT_BYTES: usize = 300;
const SHAPE_DEPTH: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct DescribeApi {
    query: Option<String>,
    /// An id, or METHOD /path.
    operation: Option<String>,
    untested: Option<bool>,
    /// A file, folder or description.
    file_path: Option<String>,
    offset: Option<usize>,
}

impl Tool for DescribeApi {
    const NAME: &str = "describe_api";
    const DESCRIPTION: &str = "Searches the OpenAPI description, or gives one operation as a request.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let (coverage, view) = coverage(session, self.file_path.as_deref().filter(|it| !it.is_empty()).unwrap_or("."))?;
        let words = self.operation.as_deref().or(self.query.as_deref()).unwrap_or_default().trim().to_lowercase();
        let mut found = Vec::new();
        for covered in &coverage.descriptions {
            let is_untested = self.untested == Some(true);
            let operations: Vec<_> =
                if is_untested { covered.missing().collect() } else { covered.description.operations().collect() };
            found.extend(operations.into_iter().filter_map(|it| Some((relevance(it, &words)?, covered, it))));
        }
        found.sort_by_key(|(relevance, _, operation)| {
            (*relevance, if words.is_empty() { 0 } else { operation.path.len() })
        });
        match found[..] {
            [(Relevance::Named, covered, operation), ..] => return Ok(describe(&view, covered, operation).into()),
            [(_, covered, operation)] if self.operation.is_some() => {
                return Ok(describe(&view, covered, operation).into());
            }
            [] if self.operation.is_some() => {
                return Err(format!("there is no operation `{words}`; search with `query`").into());
            }
            _ => {}
        }
        let offset = self.offset.unwrap_or(0);
        let line = |(_, _, it): &(_, _, Operation<'_>)| {
            format!("{}  {}", it.name(), budget::shortened(it.summary(), 100)).trim_end().into()
        };
        let lines = budget::leading(found.iter().skip(offset).take(MAX_FOUND).map(line), CONTENT_BYTES);
        let next = Some(offset + lines.len()).filter(|next| *next < found.len());
        let problems =
            Some(Vec::from_iter(coverage.problems.iter().map(ToString::to_string))).filter(|it| !it.is_empty());
        Ok(without_nulls(
            json!({ "operations": lines, "total": found.len(), "nextOffset": next, "problems": problems }),
        )
        .into())
    }
}

/// The descriptions that a path leads to, and a file in their project.
fn coverage(session: &Session, path: &str) -> Result<(Coverage, View), String> {
    let (mut coverage, folder) = (Coverage::default(), session.folder(path.as_ref()));
    let names_description = folder.is_none() && may_be_description(path.as_ref());
    let mut sample = None;
    match folder.or(names_description.then(|| session.root().to_owned())) {
        Some(folder) => {
            for file in void_files_in(&folder, true).map_err(|error| error.to_string())? {
                // A file that cannot be read has no request that would run.
                let Ok(view) = session.view(&file) else { continue };
                coverage.add(&view);
                sample = sample.or(Some(view).filter(|_| !coverage.descriptions.is_empty()));
            }
        }
        None => {
            let view = sample.insert(view(session, path)?);
            coverage.add(view);
            if let Some(link) = Link::inherited(view).filter(|_| coverage.descriptions.is_empty()) {
                coverage.entry(view, &link);
            }
        }
    }
    let sample = sample.unwrap_or_else(|| session.view_of_unsaved(session.root(), String::new()));
    if names_description {
        coverage.problems.clear();
        let written = Text::new(session.root().join(path).to_string_lossy(), Span::default());
        let named =
            coverage.entry(&sample, &Link { written, is_inherited: false }).map(|it| Arc::clone(&it.description));
        coverage.descriptions.retain(|it| named.as_ref().is_some_and(|named| Arc::ptr_eq(named, &it.description)));
    }
    match coverage.problems.first() {
        _ if !coverage.descriptions.is_empty() => Ok((coverage, sample)),
        Some(problem) => Err(problem.to_string()),
        None => {
            Err("no file there links to a description; pass one as filePath, or link it with `@openapi PATH`"
                .to_owned())
        }
    }
}

/// How well an operation fits a search, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    Named,
    InTitle,
    InText,
}

/// `words` is in lower case.
fn relevance(operation: Operation<'_>, words: &str) -> Option<Relevance> {
    let (name, id) = (operation.name().to_lowercase(), operation.id().unwrap_or_default().to_lowercase());
    if !words.is_empty() && (name == words || id == words) {
        return Some(Relevance::Named);
    }
    let title = format!("{name} {id} {} {}", operation.summary(), String::from_iter(operation.tags())).to_lowercase();
    let text = operation.node.text("description").unwrap_or_default().to_lowercase();
    let mut words = words.split_whitespace().map(|word| word.strip_suffix('s').unwrap_or(word));
    if words.clone().all(|word| title.contains(word)) {
        Some(Relevance::InTitle)
    } else {
        words.all(|word| title.contains(word) || text.contains(word)).then_some(Relevance::InText)
    }
}

fn describe(view: &View, covered: &Covered, operation: Operation<'_>) -> Value {
    let base = covered.base.clone().unwrap_or_else(|| ide::usual_base(view, &covered.description));
    let request = short::show(&Arc::new(Document::parse(ide::new_section(operation, &base).text(&[]))));
    let mut optional = Vec::new();
    for parameter in operation.parameters().iter().filter(|it| !it.is_required && it.location != Location::Path) {
        let place = if parameter.location == Location::Query {
            String::new()
        } else {
            format!(" ({})", parameter.location.noun())
        };
        optional.push(format!(
            "{}{place}: {}",
            parameter.name,
            parameter.shape().map_or_else(|| "any".to_owned(), |it| outline(&it, 0))
        ));
    }
    without_nulls(json!({
        "operation": operation.name(),
        "about": operation.node.text("description").map(|text| budget::shortened(text.trim(), TEXT_BYTES)),
        "deprecated": operation.is_deprecated().then_some(true),
        "request": view.values().secrets.mask().text(&request),
        "optionalParameters": (!optional.is_empty()).then(|| budget::shortened(&optional.join(", "), SHAPE_BYTES)),
        "body": operation.json_body().and_then(|media| media.schema).map(|schema| brief(&Shape::of(schema))),
        "statuses": Vec::from_iter(operation.responses().map(|(key, _)| key)).join(" "),
        "response": operation.success_shape().as_ref().map(brief),
    }))
}

/// As deep as fits.
fn brief(shape: &Shape<'_>) -> String {
    let mut text = outline(shape, 1);
    for depth in 2..=SHAPE_DEPTH {
        match Some(depth).filter(|_| text.len() <= SHAPE_BYTES).map(|depth| outline(shape, depth)) {
            Some(deeper) if deeper.len() <= SHAPE_BYTES => text = deeper,
            _ => break,
        }
    }
    budget::shortened(&text, SHAPE_BYTES)
}
