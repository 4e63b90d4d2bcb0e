//! A GraphQL schema, and the queries that are checked against it.

mod introspection;
mod position;
mod variables;

pub use introspection::{INTROSPECTION_QUERY, schema_text};
pub use position::Entry;

use apollo_compiler::diagnostic::ToCliReport;
use apollo_compiler::parser::Parser;
use apollo_compiler::schema::ExtendedType;
use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, executable};
use voiden_ls_format::{Code, Document, Problem, Span, closest, template};

/// The parser recurses, and a thread's stack is small.
const MAX_DEPTH: usize = 64;
/// What stays wrong whatever the variables in a query's text hold.
const CERTAIN_ERRORS: [&str; 2] = ["UndefinedField", "UndefinedArgument"];

/// The types of a GraphQL API.
pub struct Schema {
    types: Valid<apollo_compiler::Schema>,
    /// Whether places in it are places of its file, and not of a text that was made from JSON.
    has_places: bool,
}

fn parser() -> Parser {
    Parser::new().recursion_limit(MAX_DEPTH)
}

impl Schema {
    /// From its own language, or from the JSON that introspection gives.
    pub(crate) fn read(document: &Document) -> Result<Self, String> {
        let text = document.text();
        let converted =
            text.trim_start_matches('\u{feff}').trim_start().starts_with('{').then(|| schema_text(text)).transpose()?;
        let source = converted.as_deref().unwrap_or(text);
        if let Err(failed) = parser().parse_ast(source, "schema") {
            let first = failed.errors.iter().next();
            let line = first.as_ref().and_then(|it| it.line_column_range()).map_or(1, |it| it.start.line);
            return Err(format!(
                "cannot be read, at line {line}: {}",
                first.map(|it| it.error.to_string()).unwrap_or_default()
            ));
        }
        // Real schemas use directives that only their servers define, so they are not held to the standard.
        let types = parser().parse_schema(source, "schema").unwrap_or_else(|failed| failed.partial);
        if types.schema_definition.query.is_none() {
            return Err("has no `Query` type".to_owned());
        }
        Ok(Self { types: Valid::assume_valid(types), has_places: converted.is_none() })
    }

    /// The problems of a query, with spans in it. Its syntax errors are not among them.
    pub fn check(&self, query: &str) -> Vec<Problem> {
        let plain = template::with_stand_ins(query, "x");
        if parser().parse_ast(&plain, "query").is_err() {
            return Vec::new();
        }
        let references: Vec<Span> = template::references(query).map(|it| it.span).collect();
        let (document, errors) = match ExecutableDocument::parse_and_validate(&self.types, &plain, "query") {
            Ok(document) => (document.into_inner(), None),
            Err(failed) => (failed.partial, Some(failed.errors)),
        };
        let mut problems = self.deprecations(&document);
        for diagnostic in errors.iter().flat_map(|errors| errors.iter()) {
            let error = diagnostic.error;
            let place = error.location().filter(|it| !self.types.sources.contains_key(&it.file_id()));
            let start = place.map_or(0, |it| it.offset());
            let word = word_at(&plain, start);
            let is_certain = error.unstable_error_name().is_some_and(|name| CERTAIN_ERRORS.contains(&name));
            if references.is_empty() || (is_certain && !references.iter().any(|it| it.touches(start))) {
                let problem = Problem::warning(Code::InvalidGraphql, word, error.to_string());
                let choices = if is_certain { self.choices(&plain[..start]) } else { Vec::new() };
                problems.push(match closest(&plain[word.range()], choices.iter().map(|it| it.name.as_str())) {
                    Some(meant) => problem.with_respelling(word, meant),
                    None => problem,
                });
            }
        }
        // A selection whose only field is unknown is reported as empty too.
        if problems.iter().any(|it| it.fix.is_some()) {
            let misspelt: Vec<usize> = problems.iter().filter(|it| it.fix.is_some()).map(|it| it.span.start).collect();
            problems.retain(|it| it.fix.is_some() || !misspelt.iter().any(|start| is_parent(&plain, it.span, *start)));
        }
        problems
    }

    fn deprecations(&self, document: &ExecutableDocument) -> Vec<Problem> {
        let mut problems = Vec::new();
        let fields = document.operations.iter().flat_map(|operation| operation.all_fields(document));
        for field in fields.filter(|field| field.definition.directives.has("deprecated")) {
            let executable::Field { name, .. } = &**field;
            let Some(place) = name.location() else { continue };
            let problem = Problem::warning(
                Code::Deprecated,
                Span::new(place.offset(), place.end_offset()),
                format!("`{name}` is deprecated"),
            );
            let reason = field
                .definition
                .directives
                .get("deprecated")
                .and_then(|it| it.specified_argument_by_name("reason")?.as_str());
            problems.push(Problem { help: reason.map(str::to_owned), ..problem });
        }
        problems
    }

    fn named(&self, name: &str) -> Option<&ExtendedType> {
        self.types.types.get(name)
    }
}

/// The name at `start`, or else one sign.
fn word_at(text: &str, start: usize) -> Span {
    let rest = text.get(start..).unwrap_or_default();
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let length = rest[first..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len() - first);
    Span::new(0, first + length).after(text.len() - rest.len())
}

/// Whether the field at `inner` is the first in the selection of the one at `outer`.
fn is_parent(text: &str, outer: Span, inner: usize) -> bool {
    let between = text.get(outer.end..inner).unwrap_or("}");
    between.trim_end().ends_with('{') && between.rsplit(')').next().unwrap_or(between).trim() == "{"
}
