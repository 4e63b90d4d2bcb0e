//! A multipart form that is spelt out with its boundary, as other clients have it. It becomes rows, since sent as typed it
//! would have the wrong line ends and none of its files.

use super::Parser;
use super::texts::Within;
use crate::short::piece::{Entry, Form};
use crate::short::slice::Slice;
use voiden_ls_format::{Kind, Span, Text};

/// The value of `name=` in a header.
fn parameter<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    let mut parameters = header.split(';').filter_map(|it| it.trim().split_once('='));
    parameters.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim().trim_matches('"'))
}

fn is_content_type(row: &Entry) -> bool {
    !row.is_disabled && row.value(0).eq_ignore_ascii_case("content-type")
}

impl Parser<'_> {
    /// Reads from the line that has just been taken, if that is the boundary of a form.
    pub(super) fn multipart(&mut self) -> Result<bool, String> {
        let mut headers = self.pieces.iter().filter(|piece| piece.is(Kind::Headers)).flat_map(|piece| &piece.rows);
        let declared = headers.rfind(|row| is_content_type(row)).map_or("", |row| row.value(1));
        let boundary = parameter(declared, "boundary")
            .filter(|_| declared.to_ascii_lowercase().starts_with("multipart/form-data"));
        let Some(delimiter) =
            boundary.map(|it| format!("--{it}")).filter(|it| self.lines[self.next - 1].trim().text == it)
        else {
            return Ok(false);
        };
        let (rest, closing) = (&self.lines[self.next..], format!("{delimiter}--"));
        let count = rest.iter().position(|line| line.trim().text == closing);
        let count = count.ok_or_else(|| format!("this form is never closed; end it with `{closing}`"))?;
        (self.next, self.has_body) = (self.next + count + 1, true);
        let (mut parts, mut options) = (Vec::new(), Vec::new());
        for lines in rest[..count].split(|line| line.trim().text == delimiter) {
            parts.push(read_part(lines, &mut options)?);
        }
        // The boundary that is sent is another.
        for piece in self.pieces.iter_mut().filter(|piece| piece.is(Kind::Headers)) {
            piece.rows.retain(|row| !is_content_type(row));
        }
        for part in parts {
            self.push_row(Form::Block(Kind::Multipart), part);
        }
        for option in options {
            self.push_row(Form::Block(Kind::Options), option);
        }
        Ok(true)
    }
}

fn read_part(lines: &[Slice<'_>], options: &mut Vec<Entry>) -> Result<Entry, String> {
    let (headers, content) =
        lines.split_at(lines.iter().position(|line| line.trim().is_empty()).unwrap_or(lines.len()));
    let value_of = |name: &str| {
        let mut pairs = headers.iter().filter_map(|line| Some((line.text.split_once(':')?, line.span())));
        pairs
            .find(|((key, _), _)| key.trim().eq_ignore_ascii_case(name))
            .map(|((_, value), span)| Text::new(value.trim(), span))
    };
    let (disposition, content_type) = (value_of("content-disposition").unwrap_or_default(), value_of("content-type"));
    let name = parameter(&disposition.value, "name")
        .ok_or("a part of this form has no name; give it `Content-Disposition: form-data; name=\"NAME\"`")?;
    if headers.len() > if content_type.is_some() { 2 } else { 1 } {
        return Err(format!(
            "the part `{name}` has a header that cannot be sent; keep only `Content-Disposition` and `Content-Type`"
        ));
    }
    let text = Within::Script.read(content, disposition.span.end).trimmed();
    let path = text.value.strip_prefix("< ").map(str::trim);
    let mut add_option = |option: &str, value: &str, span| {
        options.push(Entry::new([Text::new(format!("{option}.{name}"), span), Text::new(value, span)], span));
    };
    if let Some(Text { value, span }) = &content_type {
        add_option("part_type", value, *span);
    }
    match (parameter(&disposition.value, "filename"), path) {
        (Some(_), None) => {
            return Err(format!("the part `{name}` has a file name but no file; write `< PATH` as its content"));
        }
        (Some(sent), Some(path)) if path.rsplit('/').next() != Some(sent) => {
            add_option("part_filename", sent, disposition.span);
        }
        _ => {}
    }
    let fields = [Text::new(name, disposition.span), Text::new(path.unwrap_or(&text.value), text.span)];
    Ok(Entry { is_upload: path.is_some(), ..Entry::new(fields, Span::new(lines[0].start, text.span.end)) })
}
