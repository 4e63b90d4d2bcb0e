//! Rewrites the `{{...}}` of other clients.

use voiden_ls_format::template;
use voiden_ls_model::dynamic;

/// The variable for a backslash that stands right before a reference, and would else make text of it.
pub(super) const BACKSLASH: &str = "BACKSLASH";

pub(super) fn reference(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

pub(super) fn faker(call: &str) -> String {
    reference(&format!("$faker.{call}"))
}

/// `rewrite` gets the name in each reference, and gives the text to stand in its place unless it is to stay.
pub(super) fn translated(text: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    if !text.contains("{{") {
        return text.to_owned();
    }
    let text = template::with_escapes_as(text, &reference(BACKSLASH));
    let (mut result, mut done) = (String::new(), 0);
    for found in template::references(&text) {
        // A faker call works in the Voiden app too.
        let new = rewrite(found.name).or_else(|| dynamic::faker_call(found.name).map(faker));
        if let Some(new) = new {
            result.extend([&text[done..found.span.start], &new]);
            done = found.span.end;
        }
    }
    result + &text[done..]
}

/// For a client whose references are those of Postman.
pub(super) fn plain(text: &str) -> String {
    translated(text, |name| name.strip_prefix("process.env.").map(reference))
}

/// Percent-encodes the characters that are `special`, outside of references.
pub(super) fn encoded(text: &str, special: impl Fn(char) -> bool) -> String {
    let (references, mut result) = (Vec::from_iter(template::references(text)), String::new());
    for (at, character) in text.char_indices() {
        if special(character) && !references.iter().any(|it| it.span.range().contains(&at)) {
            result.extend(character.to_string().bytes().map(percent_encoding::percent_encode_byte));
        } else {
            result.push(character);
        }
    }
    result
}

/// A name that a captured variable or a secret can have.
pub(super) fn identifier(text: &str) -> String {
    Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("_")
}
