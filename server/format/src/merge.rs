//! Joins two texts that were edited apart from one base, line by line.

use crate::lines;
use similar::TextMerge;

/// Both sets of changes, with the line ends of `ours`. Absent if they touch the same lines.
pub fn merged(base: &str, ours: &str, theirs: &str) -> Option<String> {
    if base == ours {
        return Some(theirs.to_owned());
    }
    let like_ours = |text: &str| match lines::like(text, "\n") == lines::like(ours, "\n") {
        true => text.to_owned(),
        false => lines::like(ours, &text.replace("\r\n", "\n")),
    };
    let (base, theirs) = (like_ours(base), like_ours(theirs));
    let merge = TextMerge::from_lines(base.as_str(), ours, theirs.as_str());
    if merge.is_conflicted() { None } else { Some(merge.to_string()) }
}

#[cfg(test)]
mod tests {
    use super::merged;

    #[test]
    fn adjacent_lines_merge_and_one_line_does_not() {
        assert_eq!(merged("a\nb\n", "A\r\nb\r\n", "a\nB\n").as_deref(), Some("A\r\nB\r\n"));
        assert_eq!(merged("a\nb\n", "A\nb\n", "x\nb\n"), None);
    }
}
