//! Joins two texts that were edited apart from one base, line by line.

use crate::lines;
use similar::{MergeResolution, TextMerge};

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
    let mut text = String::new();
    for region in merge.regions() {
        let base: Vec<&str> = region.base_range().filter_map(|line| merge.base_line(line)).collect();
        let ours: Vec<&str> = region.ours_range().filter_map(|line| merge.ours_line(line)).collect();
        let theirs: Vec<&str> = region.theirs_range().filter_map(|line| merge.theirs_line(line)).collect();
        text.extend(match region.resolution() {
            MergeResolution::Ours => ours,
            MergeResolution::Conflict => line_by_line(&base, &ours, &theirs)?,
            _ => theirs,
        });
    }
    Some(text)
}

/// The library takes changes of neighbouring lines for a conflict, and the rows of a table are neighbours.
fn line_by_line<'a>(base: &[&str], ours: &[&'a str], theirs: &[&'a str]) -> Option<Vec<&'a str>> {
    if ours.len() != base.len() || theirs.len() != base.len() {
        return None;
    }
    let mut lines = Vec::new();
    for ((base, ours), theirs) in base.iter().zip(ours).zip(theirs) {
        if ours != base && theirs != base && ours != theirs {
            return None;
        }
        lines.push(if ours == base { *theirs } else { *ours });
    }
    Some(lines)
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
