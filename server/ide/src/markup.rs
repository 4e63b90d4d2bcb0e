//! Lays XML out for reading.

/// Indenting without a limit would take memory that grows with the square of the depth.
const MAX_DEPTH: usize = 32;

/// Breaks the line between two tags that have nothing but blanks between them. Text stays where it is.
pub(crate) fn indented(xml: &str) -> String {
    let (mut out, mut depth, mut rest) = (String::with_capacity(xml.len() * 2), 0_usize, xml.trim());
    let mut is_behind_opening = false;
    while let Some(start) = rest.find('<') {
        let (text, tag) = (&rest[..start], &rest[start..start + tag_length(&rest[start..])]);
        let is_closing = tag.starts_with("</");
        if is_closing {
            depth = depth.saturating_sub(1);
        }
        let is_inline = tag.starts_with("<![CDATA[") || (is_closing && is_behind_opening);
        if text.trim().is_empty() && !is_inline && !out.is_empty() {
            out.extend(["\n", &"  ".repeat(depth.min(MAX_DEPTH))]);
        } else {
            out.push_str(text);
        }
        out.push_str(tag);
        let is_opening = !is_closing && !tag.ends_with("/>") && !tag.starts_with("<!") && !tag.starts_with("<?");
        depth += usize::from(is_opening);
        is_behind_opening = is_opening || tag.starts_with("<![CDATA[");
        rest = &rest[start + tag.len()..];
    }
    out + rest
}

/// The length of the tag, comment or CDATA section that `text` starts with.
fn tag_length(text: &str) -> usize {
    for (start, end) in [("<!--", "-->"), ("<![CDATA[", "]]>")] {
        if text.starts_with(start) {
            return text.find(end).map_or(text.len(), |at| at + end.len());
        }
    }
    let mut quote = None;
    for (offset, sign) in text.char_indices() {
        match (quote, sign) {
            (None, '>') => return offset + 1,
            (None, '"' | '\'') => quote = Some(sign),
            (Some(open), _) if open == sign => quote = None,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_blanks_between_tags_change() {
        let xml = r#"<?xml version="1.0"?><a b="x>y"> <c>one <i>two</i> three</c><d/><e></e><!-- <f> --><g><![CDATA[<h>]]></g></a>"#;
        let expected = "<?xml version=\"1.0\"?>\n<a b=\"x>y\">\n  <c>one <i>two</i> three</c>\n  <d/>\n  <e></e>\n  <!-- <f> -->\n  \
            <g><![CDATA[<h>]]></g>\n</a>";
        assert_eq!(super::indented(xml), expected);
    }
}
