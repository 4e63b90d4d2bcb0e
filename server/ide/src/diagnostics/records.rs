//! Recorded responses that hold a secret, because another tool wrote them or the value was not known as one then.

use serde_json::Value;
use voiden_ls_format::{Code, Node, Problem, TextEdit, compose};
use voiden_ls_model::{Mask, Secrets};
use voiden_ls_workspace::{Session, View};

const TEXTS: [&str; 4] = ["body", "requestBody", "error", "url"];
const HEADER_MAPS: [&str; 3] = ["requestHeaders", "responseHeaders", "headers"];

pub(super) fn recorded_secrets(session: &Session, view: &View) -> Vec<Problem> {
    let document = view.document();
    let blocks = document.blocks().iter().filter_map(|block| Some((block.span, block.node.as_deref()?)));
    let records: Vec<_> = blocks.filter(|(_, node)| node.is("response")).collect();
    if records.is_empty() {
        return Vec::new();
    }
    let known = session.secrets(view);
    let (mask, mut problems) = (known.mask(), Vec::new());
    for (span, node) in records {
        let attrs = node.attrs.to_json();
        if masked(&attrs, &mask) == attrs {
            continue;
        }
        // What one part shows to be secret is hidden in the others too.
        let clean = masked(&attrs, &with_own_secrets(&attrs, known.clone()).mask());
        let edit = TextEdit::replace(span, document.with_own_line_ends(&compose::fence("response", &clean)));
        let problem = Problem::warning(Code::RecordedSecret, node.kind.span, "this record holds a secret");
        let problem = problem.with_help("mask it, and replace the secret if the file has been shared");
        problems.push(problem.with_fix("Mask the secrets in this record", vec![edit]));
    }
    problems
}

pub(crate) fn secrets_in(record: &Node) -> Secrets {
    with_own_secrets(&record.attrs.to_json(), Secrets::default())
}

fn with_own_secrets(attrs: &Value, mut secrets: Secrets) -> Secrets {
    for value in TEXTS.iter().filter_map(|key| attrs.get(key)) {
        secrets.learn_received(&[&value.as_str().map_or_else(|| value.to_string(), str::to_owned)], []);
    }
    let headers = HEADER_MAPS.iter().filter_map(|key| attrs.get(key)?.as_object()).flatten();
    secrets.learn_received(&[], headers.map(|(name, value)| (name.as_str(), value.as_str().unwrap_or_default())));
    secrets
}

fn masked(attrs: &Value, mask: &Mask<'_>) -> Value {
    let mut masked = attrs.clone();
    for (key, value) in masked.as_object_mut().into_iter().flatten() {
        match value {
            Value::Object(headers) if HEADER_MAPS.contains(&key.as_str()) => {
                for (name, value) in headers {
                    *value = value.as_str().map_or_else(|| mask.value(value), |text| mask.header(name, text).into());
                }
            }
            _ if TEXTS.contains(&key.as_str()) || HEADER_MAPS.contains(&key.as_str()) => *value = mask.value(value),
            _ => {}
        }
    }
    masked
}
