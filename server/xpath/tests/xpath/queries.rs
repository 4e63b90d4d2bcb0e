use voiden_ls_xpath::{check, escaped};

use crate::check_xml;

#[test]
fn a_prefix_needs_no_document() {
    assert_eq!(check("//soap:Body/größe[@xml:lang = 'de']/text()"), Ok(()));
}

#[test]
fn mistakes_are_explained() {
    for (query, expected) in [
        (" ", "the query is empty"),
        ("//a[", "expected a path or a value at the end"),
        ("//a[1", "expected `]` at the end"),
        ("//a/", "expected a name at the end"),
        ("//a]", "unexpected `]`"),
        ("//a[@b == 1]", "expected a path or a value, found `=`"),
        ("//a[@b='c]", "a string has no closing `'`"),
        ("//a#b", "unexpected `#`"),
        ("//a[$id]", "unknown variable `$id`"),
        ("//a[contians(., 'x')]", "unknown function `contians`; did you mean `contains`?"),
        ("ends-with(., 'x')", "unknown function `ends-with`; it is not part of XPath 1.0"),
        ("decendant::a", "unknown axis `decendant`; did you mean `descendant`?"),
        ("contains(.)", "`contains` takes 2 arguments, not 1"),
        ("count('a')", "`count` takes nodes, such as `//item`"),
        ("//a | 1", "`|` works on nodes only"),
        ("//a/count()", "`count()` cannot be a step of a path; a function goes around the path"),
    ] {
        assert_eq!(check(query), Err(expected.to_owned()), "{query}");
    }
}

#[test]
fn an_escaped_value_stays_text() {
    for value in ["it's \"so\"", "' or '1'='1", "\u{FDD0}\u{FDD1}'\u{FDD2}", ""] {
        let written = escaped(value);
        check_xml(
            &format!("<r><a>{value}</a><a>other</a></r>"),
            &[(&format!("'{written}'"), value), (&format!("count(//a[. = \"{written}\"])"), "1")],
        );
    }
}
