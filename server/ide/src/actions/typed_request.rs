//! How far a request reaches that has been typed into the prose, where nothing marks its end.

use voiden_ls_convert::curl;
use voiden_ls_format::{Document, Span};
use voiden_ls_model::json_template;

const METHODS_WITH_BODY: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];
const OTHER_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
const FENCE: &str = "```";
/// So many paragraphs are tried as the end of a JSON body.
const MAX_PARAGRAPHS: usize = 100;

/// A method and a URL with nothing but a comment behind them, so that a sentence about a request is none.
pub(crate) fn is_request_line(line: &str) -> bool {
    let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
    words.next().is_some_and(|method| is_among(method, &METHODS_WITH_BODY) || is_among(method, &OTHER_METHODS))
        && words.next().is_some_and(|url| ["http://", "https://", "{{"].iter().any(|start| url.starts_with(start)))
        && words.take_while(|word| !word.starts_with('#')).all(|word| word.starts_with("HTTP/"))
}

fn is_among(method: &str, methods: &[&str]) -> bool {
    methods.iter().any(|it| it.eq_ignore_ascii_case(method))
}

/// The span of the request that starts with `line`, and its text as a short form.
pub(super) fn typed_request(document: &Document, line: Span) -> (Span, String) {
    let below = &document.text()[line.end..document.chunk_at(line.start).span.end.max(line.end)];
    let rows = below.split_inclusive('\n').enumerate().take_while(|(index, row)| *index == 0 || is_head_line(row));
    let head = Span::new(line.start, line.end + below[..rows.map(|(_, row)| row.len()).sum()].trim_end().len());
    let head_lines: Vec<&str> = document.slice(head).lines().map(str::trim_start).collect();
    let mut text = head_lines.join("\n");

    let rest = &below[head.end - line.end..];
    let start = head.end + rest.len() - rest.trim_start().len();
    let rest = rest.trim_start();
    let has_type = head_lines.iter().any(|it| it.to_ascii_lowercase().starts_with("content-type:"));
    let takes_body = has_type || text.split_whitespace().next().is_some_and(|it| is_among(it, &METHODS_WITH_BODY));
    if !takes_body || rest.is_empty() || document.block_at(start).is_some() {
        return (head, text);
    }
    let (body, length) = match fenced(rest) {
        Some(fenced) => fenced,
        None => (unfenced(rest), unfenced(rest).len()),
    };
    // Without a stated type, only JSON and markup can be told from prose.
    if body.is_empty() || !(has_type || body.trim_start().starts_with(['{', '[', '<'])) {
        return (head, text);
    }
    text.extend(["\n\n", body]);
    (Span::new(head.start, start + length), text)
}

/// A header, a piece of the query, or an assertion or directive of the short form.
fn is_head_line(line: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace) && !name.starts_with(['{', '[']);
    let line = line.trim_start();
    line.starts_with(['?', '&', '@']) || line.split_once(':').is_some_and(|(name, _)| is_name(name))
}

/// What a code fence at the start of `text` holds, and the length of all of it.
fn fenced(text: &str) -> Option<(&str, usize)> {
    let (_, inside) = text.strip_prefix(FENCE)?.split_once('\n')?;
    let (body, after) = inside.split_once(FENCE)?;
    Some((body.trim_end(), text.len() - after.len()))
}

/// A body ends at a fence, a heading or the next request, and JSON ends where it is closed.
fn unfenced(text: &str) -> &str {
    let is_end =
        |line: &str| line.starts_with(FENCE) || line.starts_with('#') || is_request_line(line) || curl::starts(line);
    let length = text.split_inclusive('\n').take_while(|line| !is_end(line)).map(str::len).sum();
    let body = text[..length].trim_end();
    if !body.starts_with(['{', '[']) {
        return body;
    }
    let (mut closed, mut end) = (Vec::new(), 0);
    for line in body.split_inclusive('\n') {
        if line.trim().is_empty() && body[..end].trim_end().ends_with(['}', ']']) && closed.len() < MAX_PARAGRAPHS {
            closed.push(body[..end].trim_end());
        }
        end += line.len();
    }
    closed.push(body);
    closed.iter().find(|it| json_template::fault(it).is_none()).unwrap_or(&closed[0])
}
