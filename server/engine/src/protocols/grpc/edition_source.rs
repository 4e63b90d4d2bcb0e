//! Rewrites the source of a file with a Protobuf edition into one that the proto3 parser takes.
//!
//! Every line stays where it is, so that an error points into the person's own file.

use std::ops::Range;
use voiden_ls_model::json_text;

/// The source of a file in proto3 syntax, and the edition that it had.
pub(super) struct Rewritten {
    pub(super) edition: String,
    pub(super) source: String,
}

/// Rewrites a file so that the parser takes it. Gives nothing if the file has no edition.
pub(super) fn as_proto3(source: &str) -> Option<Rewritten> {
    let spans = tokens(source);
    let words: Vec<&str> = spans.iter().map(|span| &source[span.clone()]).collect();
    let ["edition", "=", edition, ..] = words[..] else { return None };

    let mut replacements = vec![(0, "syntax "), (2, "'proto3'")];
    for index in 3..words.len() {
        let (previous, rest) = (words[index - 1], &words[index..]);
        let starts_statement = matches!(previous, ";" | "{" | "}");
        let mut blanks = 0;
        match rest {
            // A default is never sent or shown, so it becomes an option that is dropped with the others.
            ["default", "=", value, ..] if matches!(previous, "[" | ",") => {
                replacements.push((index, "dropped"));
                if *value == "-" {
                    replacements.push((index + 2, " "));
                }
            }
            ["export" | "local", "message" | "enum", _, "{", ..] if starts_statement => blanks = 1,
            ["import", "option", _, ";", ..] if starts_statement => blanks = 4,
            ["import", file, ";", ..] if starts_statement && declares_language_features(file) => blanks = 3,
            ["reserved", name, "," | ";", ..] if starts_statement && name.starts_with(is_name_start) => {
                blanks = rest.iter().take_while(|word| **word == "," || word.starts_with(is_name_start)).count();
            }
            _ => {}
        }
        for blank in index..index + blanks {
            replacements.push((blank, ""));
        }
    }

    let (mut rewritten, mut copied) = (String::with_capacity(source.len()), 0);
    for (index, replacement) in replacements {
        let span = &spans[index];
        // In a broken file, two of the patterns above may overlap.
        let Some(before) = source.get(copied..span.start) else { continue };
        rewritten.push_str(before);
        rewritten.push_str(replacement);
        rewritten.push_str(&" ".repeat(span.len().saturating_sub(replacement.len())));
        copied = span.end;
    }
    rewritten.push_str(&source[copied..]);
    Some(Rewritten { edition: edition.trim_matches(['"', '\'']).to_owned(), source: rewritten })
}

/// Whether an import is one such as `google/protobuf/go_features.proto`, which comes with `protoc` and matters only to
/// generated code.
fn declares_language_features(quoted_file: &str) -> bool {
    let file = quoted_file.trim_matches(['"', '\'']);
    file.starts_with("google/protobuf/") && file.ends_with("_features.proto")
}

fn is_name_start(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_'
}

/// Where the words, strings and punctuation marks are. Comments are left out.
fn tokens(source: &str) -> Vec<Range<usize>> {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (mut spans, mut start) = (Vec::new(), 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (length, is_token) = if rest.starts_with("//") {
            (rest.find('\n').unwrap_or(rest.len()), false)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            (comment.find("*/").map_or(rest.len(), |end| end + 4), false)
        } else if matches!(first, '"' | '\'') {
            (json_text::string_length(rest), true)
        } else if is_in_word(first) {
            (rest.find(|character| !is_in_word(character)).unwrap_or(rest.len()), true)
        } else {
            (first.len_utf8(), !first.is_whitespace())
        };
        if is_token {
            spans.push(start..start + length);
        }
        start += length;
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::as_proto3;

    #[track_caller]
    fn check(body: &str, expected: &str) {
        let rewritten = as_proto3(&format!("// é\nedition = \"2024\";\n{body}")).expect("it has an edition");
        assert_eq!(rewritten.edition, "2024");
        assert_eq!(rewritten.source, format!("// é\nsyntax  = 'proto3';\n{expected}"));
    }

    #[test]
    fn what_proto3_lacks_is_blanked_in_place() {
        check("local message A { reserved a,\nb; }", "      message A {            \n ; }");
        check("import option 'a';", "                  ");
        check("message A { float a = 1 [default = -inf]; }", "message A { float a = 1 [dropped =  inf]; }");
    }

    #[test]
    fn the_same_words_as_names_comments_and_strings_stay() {
        let body = "message A { local message = 1; reserved default = 2; reserved 3; /* ; reserved a; */ }
            option a = '; reserved a;';";
        check(body, body);
        assert!(as_proto3("syntax = 'proto3'; message A { string edition = 1; }").is_none());
    }
}
