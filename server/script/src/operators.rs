//! The operator names of `voiden.assert`. Each language compares in its own way, but all share these.

/// Each spelling of an operator with its canonical name. Look a spelling up in lower case, without whitespace.
pub(crate) const SPELLINGS: &[(&str, &str)] = &[
    ("==", "=="),
    ("eq", "=="),
    ("equal", "=="),
    ("===", "==="),
    ("!=", "!="),
    ("neq", "!="),
    ("notequal", "!="),
    ("!==", "!=="),
    (">", ">"),
    ("greater", ">"),
    ("greaterthan", ">"),
    ("<", "<"),
    ("less", "<"),
    ("lessthan", "<"),
    (">=", ">="),
    ("gte", ">="),
    ("<=", "<="),
    ("lte", "<="),
    ("contains", "contains"),
    ("includes", "contains"),
    ("matches", "matches"),
    ("regex", "matches"),
    ("truthy", "truthy"),
    ("falsy", "falsy"),
];

pub(crate) fn canonical(written: &str) -> Option<&'static str> {
    let written = written.split_whitespace().collect::<String>().to_lowercase();
    SPELLINGS.iter().find(|(spelling, _)| *spelling == written).map(|(_, name)| *name)
}

pub(crate) fn takes_one_value(operator: &str) -> bool {
    matches!(operator, "truthy" | "falsy")
}
