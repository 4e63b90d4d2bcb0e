//! Text that stays text in HTML and XML.

/// Escapes text for an element, or an attribute in double quotes. Characters that XML cannot hold are replaced.
pub(crate) fn text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\n' | '\r' | '\t' => escaped.push(character),
            '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(if character.is_control() { '\u{fffd}' } else { character }),
        }
    }
    escaped
}
