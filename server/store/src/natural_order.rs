//! The one order of files: as in a dictionary, with numbers by their value, so `2-b` comes before `10-c`.

use std::path::Path;

/// As an editor's file tree sorts them.
const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NaturalKey {
    /// For each folder and then the file: its parts, and its spelling in reverse for a tie, so that `a` precedes `A`.
    names: Vec<(Vec<Part>, std::cmp::Reverse<String>)>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Punctuation(usize),
    /// The count of its digits and those digits, without leading zeros.
    Number(usize, String),
    Letter(char),
}

impl NaturalKey {
    pub fn of_path(path: &Path) -> Self {
        let names = path.iter().map(|name| name.to_string_lossy().into_owned());
        Self { names: names.map(|name| (parts_of(&name.to_lowercase()), std::cmp::Reverse(name))).collect() }
    }
}

fn parts_of(mut name: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(first) = name.chars().next() {
        let digits = name.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            let number = name[..digits].trim_start_matches('0');
            parts.push(Part::Number(number.len(), number.to_owned()));
        } else {
            parts.push(PUNCTUATION.find(first).map_or(Part::Letter(first), Part::Punctuation));
        }
        name = &name[digits.max(first.len_utf8())..];
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_by_their_value_and_case_only_in_a_tie() {
        let sorted =
            ["_a", "1-a", "02-b", "3/10", "10-c", "99999999999999999999999", "a/z", "A/b", "a-b", "a.void", "B", "c"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| NaturalKey::of_path(Path::new(name)));
        assert_eq!(names, sorted);
    }
}
