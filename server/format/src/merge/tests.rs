use super::merged;
use crate::Document;

/// The merged text, or what our side has where the two conflict.
fn merge(base: &str, ours: &str, theirs: &str) -> Result<String, String> {
    merged(base, &Document::parse(ours.to_owned()), theirs).map_err(|conflict| ours[conflict.ours.range()].to_owned())
}

/// A file of sections, each given as its uid and its one line of prose.
fn file(sections: &[&str]) -> String {
    let section = |spec: &&str| {
        let (uid, prose) = spec.split_once(' ').unwrap_or((spec, "same"));
        format!("```void\n---\ntype: request-separator\nattrs: {{ uid: {uid} }}\n---\n```\n\n{prose}\n")
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

#[test]
fn neighbouring_lines_merge_and_one_line_does_not() {
    assert_eq!(merge("a\nb\n", "A\r\nb\r\n", "a\nB\n").unwrap(), "A\r\nB\r\n");
    assert_eq!(merge("a\nb\n", "A\nb\n", "a\nnew\nb\n").unwrap(), "A\nnew\nb\n");
    assert_eq!(merge("a\nb\n", "A\nb\n", "A\nB\n").unwrap(), "A\nB\n");
    assert_eq!(merge("a\nb\nc\n", "a\nB\nc\n", "a\nx\nc\n").unwrap_err(), "B\n");
}

#[test]
fn a_line_that_is_added_to_deleted_ones_is_a_conflict() {
    assert_eq!(merge("a\nb\nc\n", "a\nb\nof b\nc\n", "a\nc\n").unwrap_err(), "of b\n");
}

#[test]
fn what_editors_change_by_themselves_is_no_edit() {
    assert_eq!(merge("a\nb\nc", "A\nb\nc", "\u{feff}a\r\nb\r\nC").unwrap(), "A\nb\nC");
    assert_eq!(merge("a\nb\nc\n", "\u{feff}a\nb\nC", "A\nb\nc\n").unwrap(), "\u{feff}A\nb\nC");
}

#[test]
fn an_edit_stays_in_its_section() {
    let base = file(&["a", "b", "c"]);
    assert_eq!(merge(&base, &file(&["a", "c"]), &file(&["a", "b", "c new"])).unwrap(), file(&["a", "c new"]));
    assert_eq!(merge(&base, &file(&["a", "c"]), &file(&["a", "b new", "c"])).unwrap_err(), "");
    assert_eq!(merge(&base, &file(&["a", "b new", "c"]), &file(&["a", "c"])).unwrap_err(), file(&["b new"]).trim_end());
    let both = merge(&base, &file(&["a", "b", "c same\nmore"]), &file(&["a", "b", "c", "d"]));
    assert_eq!(both.unwrap(), file(&["a", "b", "c same\nmore", "d"]));
}

#[test]
fn sections_that_both_have_added_are_there_once() {
    let base = file(&["a"]);
    let both = merge(&base, &file(&["a", "ours"]), &file(&["a", "theirs"])).unwrap();
    assert_eq!(both.replace("\n\n", "\n"), file(&["a", "ours", "theirs"]).replace("\n\n", "\n"));
    assert_eq!(merge(&base, &file(&["a new", "b"]), &file(&["a", "b"])).unwrap(), file(&["a new", "b"]));
    assert_eq!(merge(&base, &file(&["a", "b typed"]), &file(&["a", "b"])).unwrap_err(), file(&["b typed"]).trim_end());
}

#[test]
fn a_section_that_has_moved_is_still_edited_and_deleted() {
    let compact = |text: String| text.replace("\n\n", "\n").trim_end().to_owned();
    let (base, moved) = (file(&["a", "b", "c", "d"]), file(&["c", "a", "b", "d"]));
    for (other, expected) in
        [(&["a", "b", "d"][..], &["a", "b", "d"][..]), (&["a", "b", "c new", "d"], &["c new", "a", "b", "d"])]
    {
        assert_eq!(merge(&base, &moved, &file(other)).map(compact), Ok(compact(file(expected))));
        assert_eq!(merge(&base, &file(other), &moved).map(compact), Ok(compact(file(expected))));
    }
}

#[test]
fn two_new_sections_of_one_label_are_a_conflict() {
    let [ours, theirs] =
        ["x", "y"].map(|uid| file(&["a", uid]).replace(&format!("{uid} }}"), &format!("{uid}, label: New }}")));
    assert!(merge(&file(&["a"]), &ours, &theirs).unwrap_err().contains("label: New"));
}
