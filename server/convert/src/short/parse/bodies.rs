//! Bodies, scripts, and files that are sent as a body.

use super::Parser;
use super::requests::{SECOND_REQUEST, is_header, looks_like_request};
use super::texts::{self, SCRIPT_END, SCRIPT_START, Within};
use crate::short::piece::{Form, Piece};
use crate::short::slice::Slice;
use crate::short::spelling::OLD_SCRIPT;
use voiden_ls_format::{Kind, Span, Text};
use voiden_ls_model::script::Language;

const FORM: &str = "application/x-www-form-urlencoded";

/// The `Content-Type` among the headers of these pieces, in lower case, or else nothing.
fn content_type<'a>(pieces: impl Iterator<Item = &'a Piece>) -> String {
    let rows = pieces.filter(|piece| piece.is(Kind::Headers)).flat_map(|piece| &piece.rows);
    let row = rows.filter(|row| !row.is_disabled && row.value(0).eq_ignore_ascii_case("content-type")).last();
    row.map_or_else(String::new, |row| row.value(1).to_ascii_lowercase())
}

/// The block, the text and the `contentType` attribute of a body that follows the headers among `pieces` with no `@body`.
pub(in crate::short) fn implied_body<'a>(
    text: &str,
    pieces: impl Iterator<Item = &'a Piece>,
) -> Result<(Kind, String, &'static str), String> {
    let (declared, start) = (content_type(pieces), text.trim_start());
    let first_line = start.lines().next().unwrap_or_default();
    let is_json = start.starts_with(['{', '[']) || serde_json::from_str::<serde_json::Value>(start).is_ok();
    if looks_like_request(first_line) {
        return Err(SECOND_REQUEST.to_owned());
    }
    let takes_any_text = !declared.is_empty() && !declared.contains("json") && !declared.contains("xml");
    if is_header(first_line, true) && !start.starts_with('{') && !takes_any_text {
        return Err("a header goes right below the request line, with no blank line between; above a body that looks like one, write `@body yaml` or `@body xml`".to_owned());
    }
    Ok(match declared.as_str() {
        multipart if multipart.starts_with("multipart/form-data") => {
            return Err("this body does not start with the `boundary` of its `Content-Type`; or write a `@part` line for each part".to_owned());
        }
        // Other clients let each field of a form start a line.
        form if form.starts_with(FORM) => (Kind::XmlBody, joined_fields(text), ""),
        json if json.contains("json") => (Kind::JsonBody, text.to_owned(), ""),
        yaml if yaml.contains("yaml") => (Kind::YamlBody, text.to_owned(), ""),
        unknown if (unknown.is_empty() || unknown.contains("{{")) && is_json => (Kind::JsonBody, text.to_owned(), ""),
        "" if !start.starts_with('<') => (Kind::XmlBody, text.to_owned(), "text"),
        _ => (Kind::XmlBody, text.to_owned(), ""),
    })
}

/// A form on one line is sent as it is. On several, the blanks around its names and values are only layout.
fn joined_fields(form: &str) -> String {
    if !form.contains('\n') {
        return form.to_owned();
    }
    let without_blanks = |field: &str| Vec::from_iter(field.splitn(2, '=').map(str::trim)).join("=");
    Vec::from_iter(form.split('&').map(without_blanks)).join("&")
}

impl<'a> Parser<'a> {
    /// Whether the body is of a type in which a line may start with `#`, such as a script, Markdown or YAML.
    pub(super) fn takes_hash_lines(&self) -> bool {
        let declared = content_type(self.pieces.iter());
        !declared.is_empty() && !["json", "xml", "form"].iter().any(|word| declared.contains(word))
    }

    /// Takes the lines up to the next that is syntax. Comments and blank lines at their end are left to be read.
    fn body_lines(&mut self) -> &[Slice<'a>] {
        let (start, rest) = (self.next, &self.lines[self.next..]);
        let count = rest.iter().position(|line| texts::ends_body(line.text)).unwrap_or(rest.len());
        let takes_hash_lines = self.takes_hash_lines();
        let is_text = |line: &Slice<'_>| match line.trim().text {
            text if text.starts_with('#') => takes_hash_lines,
            text => !text.is_empty() && !texts::is_comment(text),
        };
        self.next += rest[..count].iter().rposition(is_text).map_or(0, |index| index + 1);
        self.is_in_head = false;
        &self.lines[start..self.next]
    }

    /// The text below a directive, as a block of this kind with `other` as its second value.
    pub(super) fn text_below(&mut self, line: Slice<'a>, kind: Kind, other: Text) {
        let text = Within::Body.read(self.body_lines(), line.span().end);
        let span = Span::new(line.start, text.span.end);
        self.pieces.push(Piece::of_head(Form::Block(kind), [text, other], span));
    }

    /// Reads from the line that has just been taken, which follows the blank line below the headers.
    pub(super) fn implied_text(&mut self) -> Result<(), String> {
        let first = self.next - 1;
        if !self.has_body && self.multipart()? {
            return Ok(());
        }
        self.body_lines();
        if std::mem::replace(&mut self.has_body, true) {
            let is_request = looks_like_request(self.lines[first].text);
            let other = "this text follows the body; put `//` before prose, or `@body json` above another frame";
            return Err(if is_request { SECOND_REQUEST } else { other }.to_owned());
        }
        let text = Within::Body.read(&self.lines[first..self.next], 0);
        if let Some(call) = self.request_of(Kind::Mcp) {
            call.fields[3] = text;
        } else if self.request_of(Kind::GraphQl).is_some() {
            self.query_and_variables(first);
        } else {
            let (kind, body, content_type) = implied_body(&text.value, self.pieces.iter())?;
            let fields = [Text::new(body, text.span), Text::new(content_type, Span::empty(text.span.start))];
            self.pieces.push(Piece::of_head(Form::Block(kind), fields, text.span));
        }
        Ok(())
    }

    /// As in other clients, a JSON object after a blank line is the variables.
    fn query_and_variables(&mut self, first: usize) {
        let lines = &self.lines[first..self.next];
        let starts_variables = |index: &usize| {
            let rest = &self.text[lines[*index].start..];
            lines[index - 1].trim().is_empty()
                && rest.strip_prefix('{').is_some_and(|it| it.trim_start().starts_with(['"', '}']))
        };
        let (query, variables) = lines.split_at((1..lines.len()).find(starts_variables).unwrap_or(lines.len()));
        let (query, variables) = (Within::Body.read(query, 0), Within::Body.read(variables, 0));
        if let Some(request) = self.request_of(Kind::GraphQl) {
            request.fields[1] = query;
        }
        if !variables.is_empty() {
            let span = variables.span;
            self.pieces.push(Piece::of_head(Form::Block(Kind::GraphQlVariables), [variables], span));
        }
    }

    pub(super) fn script_or_file(&mut self, line: Slice<'a>) -> Result<(), String> {
        let (is_before, rest) = (line.text.starts_with('<'), line.split_at(1).1);
        let (language, after) = rest.trim_start().until(|c| !c.is_alphanumeric());
        if let Some(code) = after.trim_start().after(SCRIPT_START) {
            return self.script(line, is_before, language, code);
        }
        let refusal = match rest.text {
            _ if !is_before => {
                "a script is written in place, between `> {%` and `%}`, and a response is not saved to a file"
            }
            path if path.starts_with('@') => {
                "a file is sent as it is; write `< PATH`, or paste its text for variables to be filled in"
            }
            _ if rest.trim().is_empty() => "name the file to send, as in `< files/a.png`",
            _ => {
                self.has_body = true;
                self.pieces.push(Piece::of_head(Form::Block(Kind::FileBody), [rest.value()?], line.span()));
                return Ok(());
            }
        };
        Err(refusal.to_owned())
    }

    fn script(&mut self, line: Slice<'a>, is_before: bool, language: Slice<'a>, code: Slice<'a>) -> Result<(), String> {
        let text = match code.trim().before(SCRIPT_END) {
            Some(whole) => whole.value()?,
            None => {
                let rest = &self.lines[self.next..];
                let count = rest.iter().position(|line| line.trim().text == SCRIPT_END);
                let count = count.ok_or("this script is never closed; end it with a line that holds only `%}`")?;
                self.next += count + 1;
                Within::Script.read(&[&[code.trim_start()], &rest[..count]].concat(), line.span().end)
            }
        };
        let mut language = language.to_text();
        let kind = match (language.value == OLD_SCRIPT, is_before) {
            (false, true) => Kind::PreScript,
            (false, false) => Kind::PostScript,
            (true, true) => Kind::OldPreScript,
            (true, false) => Kind::OldPostScript,
        };
        if [OLD_SCRIPT, Language::JavaScript.name()].contains(&language.value.as_str()) {
            language.value.clear();
        }
        let span = Span::new(line.start, self.lines[self.next - 1].span().end);
        self.pieces.push(Piece::of_head(Form::Block(kind), [text, language], span));
        Ok(())
    }
}
