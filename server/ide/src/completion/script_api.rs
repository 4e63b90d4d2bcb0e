//! What follows `voiden.` in a script.

use super::{Completion, CompletionKind, Snippet};
use voiden_ls_format::{Document, Span};

/// Each member by its path from `voiden`, with what it is. A function has its arguments.
const MEMBERS: [(&str, &str); 23] = [
    ("request", "The request, which a pre script may change"),
    ("response", "The response; null in a pre script"),
    ("variables", "The captured variables"),
    ("env", "The environment"),
    ("assert(«actual», \"«==»\", «expected», \"«message»\")", "Records a result, and carries on"),
    ("log(«»)", "Adds a line to the log"),
    ("cancel()", "In a pre script, keeps the request from being sent"),
    ("request.method", "Text"),
    ("request.url", "Text, without `queryParams`"),
    ("request.headers", "A list of {key, value, enabled}"),
    ("request.queryParams", "A list of {key, value, enabled}"),
    ("request.pathParams", "A list of {key, value, enabled}"),
    ("request.body", "Text; an object that is assigned becomes JSON"),
    ("response.status", "A number"),
    ("response.statusText", "Text"),
    ("response.body", "Parsed, if it is JSON"),
    ("response.headers", "By name, in any letter case"),
    ("response.cookies", "By name"),
    ("response.time", "In milliseconds"),
    ("response.size", "In bytes"),
    ("variables.get(\"«name»\")", "Reads {{process.name}}"),
    ("variables.set(\"«name»\", «value»)", "Writes {{process.name}}"),
    ("env.get(\"«NAME»\")", "Reads a variable of the environment"),
];

/// `text` is the one that the cursor is in. Absent unless that stands behind `voiden.` and a path.
pub(super) fn complete(text: &Document, offset: usize) -> Option<Vec<Completion>> {
    let before = text.slice(Span::new(text.line_at(offset).start, offset));
    let chain = before.rsplit(|sign: char| !sign.is_alphanumeric() && !"._$".contains(sign)).next()?;
    let path = chain.strip_prefix("voiden.").or(chain.strip_prefix("vd."))?;
    let owner = &path[..path.rfind('.').map_or(0, |dot| dot + 1)];
    let span = Span::new(offset - (path.len() - owner.len()), offset);
    let mut found = Vec::new();
    for (member, detail) in MEMBERS {
        let Some(rest) = member.strip_prefix(owner) else { continue };
        let name = rest.split('(').next().unwrap_or(rest);
        if !name.contains('.') {
            let kind = if name == rest { CompletionKind::Field } else { CompletionKind::Function };
            let (label, detail, insertion) = (name.to_owned(), detail.to_owned(), Snippet::marked(rest));
            found.push(Completion { label, kind, detail, span, insertion, ..Completion::default() });
        }
    }
    Some(found)
}
