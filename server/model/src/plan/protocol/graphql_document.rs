//! What has to be known of a GraphQL document: its syntax errors and its operations.

use crate::rows::has_references;
use apollo_parser::Parser;
use apollo_parser::cst::Definition;
use voiden_ls_format::{Code, Problem, Severity, Text, template};

/// The parser recurses, and a thread's stack is small.
const MAX_DEPTH: usize = 128;

/// An operation that a document defines.
pub struct Operation {
    pub name: Option<String>,
    pub is_subscription: bool,
}

pub fn operations(document: &str) -> Vec<Operation> {
    let tree = Parser::new(document).recursion_limit(MAX_DEPTH).parse();
    let operation = |definition| match definition {
        Definition::OperationDefinition(it) => Some(Operation {
            name: it.name().map(|name| name.text().to_string()),
            is_subscription: it.operation_type().is_some_and(|kind| kind.subscription_token().is_some()),
        }),
        _ => None,
    };
    tree.document().definitions().filter_map(operation).collect()
}

pub fn syntax_error(document: &Text) -> Option<Problem> {
    // A name can stand in most places where a reference does.
    let stand_in = template::with_stand_ins(&document.value, "x");
    if stand_in.trim().bytes().all(|byte| byte == b'x') && has_references(document) {
        return None;
    }
    let tree = Parser::new(&stand_in).recursion_limit(MAX_DEPTH).parse();
    let error = tree.errors().next().filter(|error| !error.is_limit())?;
    let before = stand_in.get(..error.index()).unwrap_or(&stand_in);
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let message = format!("this is not valid GraphQL: {} at line {line} column {column}", error.message());
    // What a variable holds may yet make it valid.
    let severity = if has_references(document) { Severity::Warning } else { Severity::Error };
    let problem = Problem::error(Code::InvalidGraphql, document.span, message).with_severity(severity);
    Some(problem.with_help("lines count from the start of the query"))
}
