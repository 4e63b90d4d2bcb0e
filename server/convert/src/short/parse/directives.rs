//! The lines that start with `@`, other than rows.

use super::Parser;
use crate::short::piece::{Entry, Form, Piece};
use crate::short::slice::Slice;
use crate::short::spelling::{BODY_WORDS, DIRECTIVES, OAUTH2_CONFIG, OPAQUE_WORDS, PROTO_KEYS, directive_named};
use voiden_ls_format::{Kind, Span, Text, closest, quoted_list};

/// Exactly `N` values, of which the last ones may be empty.
fn arguments<const N: usize>(mut rest: Slice<'_>) -> Result<[Text; N], String> {
    let mut values = [const { None }; N];
    for value in &mut values {
        let (argument, after) = rest.trim_start().argument()?;
        (*value, rest) = (Some(argument), after);
    }
    if !rest.trim().is_empty() {
        return Err(format!("`{}` is one value too many; put a value with spaces in quotes", rest.word().0.text));
    }
    Ok(values.map(Option::unwrap_or_default))
}

/// Any number of `name=value`. A `#` before a name disables it, and a `?` behind it makes it optional.
fn settings(mut rest: Slice<'_>) -> Result<Vec<Entry>, String> {
    let mut rows = Vec::new();
    while !rest.trim().is_empty() {
        let (written, after) = rest.trim_start().until(|c| c == '=' || c.is_whitespace());
        let name = written.after("#").unwrap_or(written);
        let bare_name = name.before("?").unwrap_or(name);
        let Some(after) = after.after("=").filter(|_| !bare_name.is_empty()) else {
            return Err(format!(
                "`{}` is not `name=value`; give it a name, and put a value with spaces in quotes",
                rest.word().0.text
            ));
        };
        let (value, after) = after.argument()?;
        let row = Entry::new([bare_name.to_text(), value.trimmed()], Span::new(written.start, after.start));
        rows.push(Entry { is_disabled: written.text.starts_with('#'), is_optional: name.text.ends_with('?'), ..row });
        rest = after;
    }
    Ok(rows)
}

fn unknown(word: &str, rest: &str) -> String {
    if word.contains('=') || rest.trim_start().starts_with('=') {
        let name = word.split('=').next().unwrap_or(word);
        return format!("a `.void` file has no variables of its own; put `{name}` in an environment or a `.env` file");
    }
    match closest(word, DIRECTIVES.iter().map(|it| it.word)) {
        Some(meant) => format!("`@{word}` is not known; did you mean `@{meant}`?"),
        None => format!("`@{word}` is not known; in a body, put `\\` before such a line"),
    }
}

impl<'a> Parser<'a> {
    /// `rest` follows the `@`.
    pub(super) fn directive(&mut self, line: Slice<'a>, rest: Slice<'a>) -> Result<(), String> {
        let (word, rest) = rest.until(char::is_whitespace);
        if OPAQUE_WORDS.contains(&word.text) {
            let text = line.text.split_whitespace().collect::<Vec<_>>().join(" ");
            self.pieces.push(Piece::of_head(Form::Opaque, [Text::new(text, line.span())], line.span()));
            return Ok(());
        }
        let known = directive_named(word.text).filter(|_| !rest.trim_start().text.starts_with('='));
        let kind = known.ok_or_else(|| unknown(word.text, rest.text))?.kind;
        let fields = match kind {
            Kind::Auth => return self.auth(line, rest),
            Kind::Proto => return self.proto(rest),
            Kind::McpOperation => return self.call(rest),
            Kind::JsonBody | Kind::GraphQlVariables | Kind::CodeBlock => return self.text_block(line, kind, rest),
            Kind::LinkedBlock | Kind::LinkedFile => arguments::<2>(rest)?.into(),
            _ => vec![rest.value()?.trimmed()],
        };
        self.pieces.push(Piece::of_head(Form::Block(kind), fields, line.span()));
        Ok(())
    }

    fn text_block(&mut self, line: Slice<'a>, kind: Kind, rest: Slice<'a>) -> Result<(), String> {
        match kind {
            Kind::JsonBody => {
                let [name, content_type] = arguments(rest)?;
                let named = BODY_WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(&name.value));
                let (_, kind) = named
                    .ok_or_else(|| format!("follow `@body` with one of {}", quoted_list(BODY_WORDS.map(|it| it.0))))?;
                self.has_body = true;
                self.text_below(line, *kind, content_type);
            }
            Kind::CodeBlock => self.text_below(line, kind, rest.value()?),
            _ if rest.trim().is_empty() => self.text_below(line, kind, rest.nothing()),
            _ => return Err("the variables go on the lines below `@variables`".to_owned()),
        }
        Ok(())
    }

    fn auth(&mut self, line: Slice<'a>, rest: Slice<'a>) -> Result<(), String> {
        let (name, rest) = rest.trim_start().argument()?;
        if name.is_empty() || name.value.contains('=') {
            return Err("name the kind of auth first, as in `@auth bearer token={{API_TOKEN}}`".to_owned());
        }
        let mut rows = settings(rest)?;
        let position = rows.iter().position(|row| row.value(0) == OAUTH2_CONFIG && !row.is_disabled);
        let config = position.map_or_else(|| line.nothing(), |index| rows.remove(index).fields.remove(1));
        self.pieces.push(Piece { rows, ..Piece::of_head(Form::Block(Kind::Auth), [name, config], line.span()) });
        Ok(())
    }

    fn proto(&mut self, rest: Slice<'a>) -> Result<(), String> {
        let request = self.request_of(Kind::Socket).ok_or("`@proto` goes below a `GRPC` or `GRPCS` line")?;
        let mut fields = request.fields.clone();
        for mut row in settings(rest)?.into_iter().filter(|row| !row.is_disabled) {
            let index = PROTO_KEYS.iter().position(|key| *key == row.value(0));
            let index =
                index.ok_or_else(|| format!("`@proto` has no `{}`; use {}", row.value(0), quoted_list(PROTO_KEYS)))?;
            if !fields[2 + index].is_empty() {
                return Err(format!("`{}` is given twice; remove one", PROTO_KEYS[index]));
            }
            fields[2 + index] = row.fields.remove(1);
        }
        request.fields = fields;
        Ok(())
    }

    fn call(&mut self, rest: Slice<'a>) -> Result<(), String> {
        let request = self.request_of(Kind::Mcp).filter(|request| request.value(1).is_empty());
        let request = request.ok_or("one `@call` goes below an `MCP` line")?;
        let [capability, target] = arguments(rest)?;
        if capability.is_empty() {
            return Err("say what to call, as in `@call tool search`".to_owned());
        }
        (request.fields[1], request.fields[2]) = (capability, target);
        Ok(())
    }
}
