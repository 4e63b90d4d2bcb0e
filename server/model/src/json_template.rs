//! A JSON body as people write it: with comments and variables.

use crate::json_text;
use serde::de::IgnoredAny;
use voiden_ls_format::{Span, template};

/// Indenting without a limit would take memory that grows with the square of the depth.
const MAX_DEPTH: usize = 32;

/// The first thing that keeps a body from being JSON.
pub struct Fault {
    pub span: Span,
    pub message: String,
}

/// The spans of the strings, comments, signs and other words.
pub fn tokens(text: &str) -> Vec<Span> {
    // A reference may hold quotes and braces of its own.
    let plain = template::with_stand_ins(text, "1");
    let (mut tokens, mut rest) = (Vec::new(), plain.trim_start());
    while !rest.is_empty() {
        let length = match rest.as_bytes() {
            [b'"', ..] => json_text::string_length(rest),
            [b'/', b'/', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + "/**/".len()),
            [b'{' | b'}' | b'[' | b']' | b',' | b':' | b'/', ..] => 1,
            _ => rest.find(|sign: char| sign.is_whitespace() || "{}[],:\"/".contains(sign)).unwrap_or(rest.len()),
        };
        tokens.push(Span::new(0, length).after(plain.len() - rest.len()));
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

fn is_sign(token: &str) -> bool {
    matches!(token, "{" | "}" | "[" | "]" | "," | ":")
}

/// Where a key is due, a reference stands for that key or for whole members.
fn stand_in_for_members(text: &str, tokens: &[Span], plain: &mut String) {
    let token = |index: usize| tokens.get(index).map_or("", |span| &text[span.range()]);
    let mut open = Vec::new();
    for (index, span) in tokens.iter().enumerate() {
        match token(index) {
            sign @ ("{" | "[") => open.push(sign),
            "}" | "]" => drop(open.pop()),
            word if word.starts_with("{{") && open.last() == Some(&"{") && matches!(token(index - 1), "{" | ",") => {
                let stand_in = if token(index + 1) == ":" { "\"\"" } else { "\"\":1" };
                plain.replace_range(span.range(), &format!("{stand_in:width$.width$}", width = word.len()));
            }
            _ => {}
        }
    }
}

pub fn fault(text: &str) -> Option<Fault> {
    let (mut tokens, mut plain) = (tokens(text), template::with_stand_ins(text, "1"));
    let is_unclosed = |comment: &str| comment.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"));
    if let Some(last) = tokens.last().filter(|last| is_unclosed(&text[last.range()])) {
        return Some(Fault {
            span: Span::new(0, "/*".len()).after(last.start),
            message: "this comment is not closed".to_owned(),
        });
    }
    for comment in tokens.extract_if(.., |token| is_comment(&text[token.range()])) {
        plain.replace_range(comment.range(), &" ".repeat(comment.range().len()));
    }
    stand_in_for_members(text, &tokens, &mut plain);
    let error = serde_json::from_str::<IgnoredAny>(&plain).err()?;
    let line_start: usize = plain.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let mut index = tokens.partition_point(|token| token.start < line_start + error.column()).saturating_sub(1);
    let message =
        error.to_string().rsplit_once(" at line ").map_or_else(|| error.to_string(), |(start, _)| start.to_owned());
    // The parser stops at what follows a comma that is missing or surplus, which is often on the next line.
    let follows_comma = index > 0 && &text[tokens[index - 1].range()] == ",";
    let span = *tokens.get(index)?;
    let is_closing = matches!(&text[span.range()], "}" | "]");
    let lacks_comma = index > 0 && !is_closing && !matches!(&text[tokens[index - 1].range()], "{" | "[" | "," | ":");
    let follows_half_word = index > 0 && message == "expected ident" && is_sign(&text[span.range()]);
    if !error.is_eof() && (lacks_comma || follows_half_word || (follows_comma && is_closing)) {
        index -= 1;
    }
    let first_line = text[tokens[index].range()].lines().next().unwrap_or_default();
    Some(Fault { span: Span::new(0, first_line.len()).after(tokens[index].start), message })
}

/// One member or item to a line, each line after the first behind `margin`. Only white space changes.
pub fn formatted(text: &str, margin: &str) -> String {
    let (mut out, mut depth) = (String::new(), 0_usize);
    let (mut previous, mut previous_end, mut wants_break) = ("", 0, false);
    for span in tokens(text) {
        let (token, is_on_own_line) = (&text[span.range()], text[previous_end..span.start].contains('\n'));
        if matches!(token, "}" | "]") {
            depth = depth.saturating_sub(1);
            wants_break = !matches!(previous, "{" | "[");
        }
        let stays_beside = is_comment(token) && !is_on_own_line;
        if !out.is_empty() && !stays_beside && (wants_break || is_comment(token)) {
            out.extend(["\n", margin, &"  ".repeat(depth.min(MAX_DEPTH))]);
            wants_break = false;
        } else if !out.is_empty() && (stays_beside || previous == ":" || (is_comment(previous) && token != ",")) {
            out.push(' ');
        }
        out.push_str(token);
        if matches!(token, "{" | "[") {
            depth += 1;
        }
        wants_break |=
            matches!(token, "{" | "[" | ",") || token.starts_with("//") || (is_comment(token) && is_on_own_line);
        (previous, previous_end) = (token, span.end);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::{fault, formatted};

    #[test]
    fn a_fault_is_at_its_own_token() {
        for (text, marked) in [
            ("{ // \"a\n\"a\": {{N}}\n\"b\": 2 }", "{{N}}"),
            ("{ \"a\": 1, /* é */\n}", ","),
            ("{ \"a\": nope }", "nope"),
            ("{ a: 1 }", "a"),
            ("[1, [2]", "]"),
            ("{ \"b\":tru}", "tru"),
            ("{ \"b\": 1 /* open }", "/*"),
        ] {
            assert_eq!(&text[fault(text).unwrap().span.range()], marked, "{text}");
        }
        assert!(fault("{ \"a\": [{{N}}, {{N}}], {{MEMBERS}}, {{KEY}}: 1 }").is_none());
        assert!(fault("{ \"a\": \"{{$faker.string.alpha({\"length\": 3})}}\" } // end").is_none());
    }

    #[test]
    fn formatting_keeps_variables_comments_and_digits() {
        let text = "{\"a\":{{N}}, // why\n/* own line */\n\"b\":[1.50,{},\"{{S}}, :\"],\"c\": /* in */ 1E5 // last\n}";
        let expected = "{\n>  \"a\": {{N}}, // why\n>  /* own line */\n>  \"b\": [\n>    1.50,\n>    {},\n>    \"{{S}}, :\"\n>  ],\n>  \
            \"c\": /* in */ 1E5 // last\n>}";
        assert_eq!(formatted(text, ">"), expected);
        assert_eq!(formatted(&formatted(text, ""), ""), formatted(text, ""));
    }
}
