//! Refusing XML that would cost the parser far more than its length, because the parser cannot be interrupted.
//!
//! These scans only estimate. Whether the text is well-formed is left to the parser.

use std::collections::BTreeMap;

use super::limits::{
    Limit, MAX_ATTRIBUTES, MAX_DEPTH, MAX_ENTITIES, MAX_ENTITY_DEPTH, MAX_EXPANSION_MIB, MAX_NAMESPACES,
};

/// The values that are declared for each entity. One of several may be in a comment, so all of them count.
type Entities<'d> = BTreeMap<&'d str, Vec<&'d str>>;

/// Returns the first limit that `text` is seen to exceed.
pub(super) fn screen(text: &str) -> Result<(), Limit> {
    let entities = entities(text)?;
    if !entities.is_empty() {
        let mut allowance = MAX_EXPANSION_MIB << 20;
        charge_references(text, &entities, 0, &mut allowance)?;
    }
    screen_tags(text)
}

fn entities(text: &str) -> Result<Entities<'_>, Limit> {
    const KEYWORD: &str = "<!ENTITY";

    let mut entities = Entities::new();
    for (count, (start, _)) in text.match_indices(KEYWORD).enumerate() {
        if count == MAX_ENTITIES {
            return Err(Limit::Entities);
        }
        let declaration = text[start + KEYWORD.len()..].trim_ascii_start();
        let Some((name, definition)) = declaration.split_once([' ', '\t', '\r', '\n']) else { continue };
        let mut definition = definition.trim_ascii_start().chars();
        if let Some(quote @ ('"' | '\'')) = definition.next()
            && let Some((value, _)) = definition.as_str().split_once(quote)
        {
            entities.entry(name).or_default().push(value);
        }
    }
    Ok(entities)
}

/// Takes the length of everything that the references in `text` stand for from `allowance`.
fn charge_references(text: &str, entities: &Entities, depth: usize, allowance: &mut usize) -> Result<(), Limit> {
    if depth > MAX_ENTITY_DEPTH {
        return Err(Limit::Expansion);
    }
    for reference in text.split('&').skip(1) {
        let Some((name, _)) = reference.split_once(';') else { continue };
        let Some(values) = entities.get(name) else { continue };
        for value in values {
            *allowance = allowance.checked_sub(value.len().max(1)).ok_or(Limit::Expansion)?;
            charge_references(value, entities, depth + 1, allowance)?;
        }
    }
    Ok(())
}

/// The parser compares each attribute with all before it, and copies the namespaces in scope at each declaration.
fn screen_tags(mut text: &str) -> Result<(), Limit> {
    // For each open element, this holds the number of declarations on it and its ancestors.
    let mut open: Vec<usize> = Vec::new();
    while let Some((_, tag)) = text.split_once('<') {
        text = tag;
        if tag.starts_with('/') {
            open.pop();
        } else if tag.starts_with("!--") {
            text = past(tag, "-->");
        } else if tag.starts_with("![CDATA[") {
            text = past(tag, "]]>");
        } else if tag.starts_with('?') {
            text = past(tag, "?>");
        } else if !tag.starts_with('!') {
            let (length, attributes, declarations) = measure_start_tag(tag.as_bytes());
            let in_scope = open.last().copied().unwrap_or(0) + declarations;
            if attributes > MAX_ATTRIBUTES {
                return Err(Limit::Attributes);
            }
            if in_scope > MAX_NAMESPACES {
                return Err(Limit::Namespaces);
            }
            if open.len() == MAX_DEPTH {
                return Err(Limit::Depth);
            }
            if !tag[..length].ends_with('/') {
                open.push(in_scope);
            }
            text = &tag[length..];
        }
    }
    Ok(())
}

/// Returns what follows the first `closing` in `text`.
fn past<'t>(text: &'t str, closing: &str) -> &'t str {
    text.split_once(closing).map_or("", |(_, rest)| rest)
}

/// Returns the length of a start tag without its angle brackets, its number of attributes, and how many of those
/// declare a namespace.
fn measure_start_tag(tag: &[u8]) -> (usize, usize, usize) {
    let mut attributes = 0;
    let mut declarations = 0;
    let mut quote = None;
    for (index, &byte) in tag.iter().enumerate() {
        match (quote, byte) {
            (_, b'<') | (None, b'>') => return (index, attributes, declarations),
            (Some(opening), _) if byte == opening => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'=') => attributes += 1,
            (None, b'x') if tag[index..].starts_with(b"xmlns") => declarations += 1,
            _ => {}
        }
    }
    (tag.len(), attributes, declarations)
}
