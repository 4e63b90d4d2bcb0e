//! Recorded responses that hold a secret, because another tool wrote them or the value was not known as one then.

use serde_json::Value;
use std::sync::Arc;
use voiden_ls_analysis::{ChunkAnalysis, Snapshot, Values};
use voiden_ls_format::{Block, Code, Document, Kind, Node, Problem, TextEdit, compose};
use voiden_ls_model::{Mask, Secrets};

const TEXTS: [&str; 4] = ["body", "requestBody", "error", "url"];
const HEADER_MAPS: [&str; 3] = ["requestHeaders", "responseHeaders", "headers"];

/// The problems of a chunk's records, and the secrets that were looked for.
struct RecordCheck(Vec<Problem>, Arc<Values>);

pub(super) fn recorded_secrets(snapshot: &Snapshot, chunk: ChunkAnalysis<'_>) -> Vec<Problem> {
    let values = snapshot.values();
    let check =
        || RecordCheck(in_blocks(&snapshot.document, chunk.chunk.blocks(), &values.secrets), Arc::clone(values));
    let checked = chunk.cached_while(|earlier: &RecordCheck| Arc::ptr_eq(&earlier.1, values), check);
    checked.moved(&checked.0)
}

fn in_blocks(document: &Document, blocks: &[Block], known: &Secrets) -> Vec<Problem> {
    let (mask, mut problems) = (known.mask(), Vec::new());
    for block in blocks {
        let Some(node) = block.node.as_deref().filter(|node| node.is(Kind::Response)) else { continue };
        let attrs = node.attrs.to_json();
        if masked(&attrs, &mask) == attrs {
            continue;
        }
        // What one part shows to be secret is hidden in the others too.
        let clean = masked(&attrs, &with_own_secrets(&attrs, known.clone()).mask());
        let edit = TextEdit::replace(block.span, document.with_own_line_ends(&compose::fence(Kind::Response, &clean)));
        let problem = Problem::warning(Code::RecordedSecret, node.type_name.span, "this record holds a secret");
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
