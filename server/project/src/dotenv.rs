//! `.env` files as Voiden reads them: no escapes and no `$` expansion, so `pa$word` stays whole.

use voiden_ls_format::Span;

#[derive(Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub name_span: Span,
    /// Why the value may not be what its author meant.
    pub doubt: Option<&'static str>,
}

/// Each line that is not blank or a comment, with its number. It has no entry unless it is `NAME=value`.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, Option<Entry<'_>>)> {
    let (mut start, mut number) = (0, 1);
    text.split_inclusive(['\r', '\n']).filter_map(move |whole| {
        let line = whole.trim_start_matches('\u{feff}').trim_start();
        let line_start = start + whole.len() - line.len();
        let line_number = number;
        start += whole.len();
        number += usize::from(!(whole.ends_with('\r') && text[start..].starts_with('\n')));
        (!line.is_empty() && !line.starts_with('#'))
            .then(|| (line_number, entry(line).map(|it| Entry { name_span: it.name_span.after(line_start), ..it })))
    })
}

/// Reads one `NAME=value`.
pub fn entry(line: &str) -> Option<Entry<'_>> {
    let assignment = line.strip_prefix("export ").unwrap_or(line).trim_start();
    let (name, value) = assignment.split_once('=')?;
    let (name, value) = (name.trim_end(), value.trim());
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    let doubt = match unquoted {
        None if value.contains(" #") => {
            Some("keeps its `#` comment as part of the value; move the comment to its own line")
        }
        None if value.starts_with(['"', '\'']) => Some("keeps a quote that is never closed; a value is one line"),
        _ => None,
    };
    let name_span = Span::new(0, name.len()).after(line.len() - assignment.len());
    (!name.is_empty()).then(|| Entry { name, value: unquoted.unwrap_or(value), name_span, doubt })
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_stay_as_they_are_written() {
        let text = "\u{feff}A=pa$word\r\n\n# note\rexport B = \"x y\"\nC=k=v\nD=say \"hi\"\nE=\nF=1 # one\nnothing\n=1";
        let read: Vec<_> = super::lines(text)
            .map(|(line, entry)| (line, entry.map(|it| (&text[it.name_span.range()], it.value, it.doubt.is_some()))))
            .collect();
        let expected = [
            (1, Some(("A", "pa$word", false))),
            (4, Some(("B", "x y", false))),
            (5, Some(("C", "k=v", false))),
            (6, Some(("D", "say \"hi\"", false))),
            (7, Some(("E", "", false))),
            (8, Some(("F", "1 # one", true))),
            (9, None),
            (10, None),
        ];
        assert_eq!(read, expected);
    }
}
