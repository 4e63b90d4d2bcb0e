//! No edit is no change, an edit is a splice, and what is shown is what was typed.

use crate::files::file;
use crate::{apply, edited, show};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::{Document, Span, TextEdit};

const NEW_LINES: [&str; 8] = [
    "?? status equals 201  // Created",
    "@capture id = body.id",
    "# @query a = b c",
    "@option retry 3",
    "// Some prose 😀",
    "@auth basic username=ann #password=\"a b\"",
    "> {% voiden.log(1) %}",
    "@part upload < files/a.png",
];

fn without_spacing(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The spans of the generated words.
fn words(text: &str) -> Vec<Span> {
    let end_of = |start: usize| {
        let digits = text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0 && text[start + 1 + digits..].starts_with('x')).then_some(start + digits + 2)
    };
    text.match_indices('w').filter_map(|(start, _)| Some(Span::new(start, end_of(start)?))).collect()
}

fn sorted<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = lines.collect();
    lines.sort_unstable();
    lines
}

fn uid_lines(source: &str) -> Vec<&str> {
    sorted(source.lines().filter(|line| line.starts_with("  uid: ")))
}

fn filled_lines(source: &str) -> Vec<&str> {
    sorted(source.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty()))
}

/// What stands above the first `###`, and then each section.
fn sections(view: &str) -> Vec<String> {
    let marked = format!("\n{view}").replace("\n###", "\n\0###");
    marked[1..].split('\0').map(str::to_owned).collect()
}

/// The lines that are a row, each by its index.
fn row_lines(view: &str) -> Vec<usize> {
    let starts = ["?? ", "@query ", "@capture ", "@option ", "@form ", "@part ", "@cookie ", "@path "];
    let is_row = |line: &str| starts.iter().any(|start| line.starts_with(start)) && !words(line).is_empty();
    view.lines().enumerate().filter(|(_, line)| is_row(line)).map(|(index, _)| index).collect()
}

fn with_lines(view: &str, change: impl FnOnce(&mut Vec<String>)) -> String {
    let mut lines: Vec<String> = view.lines().map(str::to_owned).collect();
    change(&mut lines);
    lines.join("\n") + "\n"
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, max_shrink_iters: 4000, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_view_that_is_not_edited_gives_the_same_bytes(source in file()) {
        let view = show(&source);
        prop_assert_eq!(&apply(&source, &view), &source);
        prop_assert_eq!(&apply(&source, &format!("\u{feff}{}\r\n", view.replace('\n', "\r\n"))), &source);
        let emptied = edited(&source, "");
        let restored = emptied.edited(Document::plain(view));
        prop_assert_eq!(restored.source().text(), &source);
    }

    #[test]
    fn every_value_is_shown_at_the_place_that_the_map_gives(source in file()) {
        let form = ShortForm::of(&Document::parse(source.clone()));
        prop_assert!(!form.view().text().contains("@block unreadable"));
        for span in words(&source) {
            let shown = form.exactly_in_view(span);
            prop_assert!(shown.is_some(), "{} in\n{}", &source[span.range()], form.view().text());
            prop_assert_eq!(shown.map(|it| form.in_source(it.start)), Some(span.start));
        }
    }

    #[test]
    fn changing_a_word_changes_that_word(source in file(), which in any::<Index>(), new in "(a|é|😀|Z9){1,3}") {
        let view = show(&source);
        prop_assume!(!words(&view).is_empty());
        let span = *which.get(&words(&view));
        let typed = TextEdit::replace(span, &new).applied_to(&view);
        let result = apply(&source, &typed);
        prop_assert_eq!(&result, &source.replace(&view[span.range()], &new));
    }

    #[test]
    fn any_value_comes_back_as_it_is_typed(source in file(), which in any::<Index>(), new in r#"v(: |, |\[|\{\{|'|"|#| - |\\|1|&|\n  x){1,3}v"#) {
        let view = show(&source);
        prop_assume!(!words(&view).is_empty());
        let form = edited(&source, &TextEdit::replace(*which.get(&words(&view)), &new).applied_to(&view));
        let result = form.source().text();
        prop_assert_eq!(show(result), form.formatted());
        prop_assert!(!result.contains("would not be read back"), "{}", form.view().text());
        if form.problems().is_empty() && !new.contains('\n') {
            prop_assert_eq!(uid_lines(result), uid_lines(&source));
        }
    }

    #[test]
    fn adding_a_line_keeps_all_other_lines(source in file(), which in any::<Index>(), new in prop::sample::select(&NEW_LINES[..])) {
        let view = show(&source);
        prop_assume!(!row_lines(&view).is_empty());
        let typed = with_lines(&view, |lines| lines.insert(which.get(&row_lines(&view)) + 1, new.to_owned()));
        let result = apply(&source, &typed);
        let shown = show(&result);
        prop_assert_eq!(sorted(shown.lines().filter(|it| !it.is_empty())), sorted(typed.lines().filter(|it| !it.is_empty())));
        let kept = uid_lines(&result);
        prop_assert!(uid_lines(&source).iter().all(|uid| kept.contains(uid)));
        prop_assert_eq!(result.contains("\r\n"), source.contains("\r\n"));
    }

    #[test]
    fn a_row_is_disabled_moved_or_removed_in_place(source in file(), which in any::<Index>(), action in 0..3) {
        let view = show(&source);
        let rows = row_lines(&view);
        prop_assume!(!rows.is_empty());
        let row = *which.get(&rows);
        let start = |line: usize| view.lines().nth(line).and_then(|it| it.split(' ').next());
        prop_assume!(action != 1 || start(row) == start(row + 1));
        let typed = with_lines(&view, |lines| match action {
            0 => lines[row].insert_str(0, "# "),
            1 => lines.swap(row, row + 1),
            _ => drop(lines.remove(row)),
        });
        let result = apply(&source, &typed);
        prop_assert_eq!(without_spacing(&show(&result)), without_spacing(&typed));
        let (old, new) = (filled_lines(&source), filled_lines(&result));
        prop_assert!(new.iter().filter(|line| !old.contains(line)).count() <= 1 || action == 1, "{}", result);
        prop_assert!(action == 2 || result.matches("# kept").count() == source.matches("# kept").count());
    }

    #[test]
    fn a_section_that_is_moved_and_renamed_keeps_all_that_it_has(source in file(), from in any::<Index>(), to in any::<Index>()) {
        let mut parts = sections(&show(&source));
        prop_assume!(parts.len() > 2);
        let moved = parts.remove(1 + from.index(parts.len() - 1));
        let position = 1 + to.index(parts.len());
        parts.insert(position, moved.clone());
        let result = apply(&source, &parts.concat());
        prop_assert_eq!(filled_lines(&result), filled_lines(&source));
        prop_assert_eq!(without_spacing(&show(&result)), without_spacing(&parts.concat()));

        prop_assume!(!words(moved.split_once('\n').map_or("", |it| it.1)).is_empty());
        parts[position] = with_lines(&moved, |lines| lines[0] = "### Renamed".to_owned());
        let renamed = apply(&source, &parts.concat());
        let others = |text| filled_lines(text).into_iter().filter(|line| !line.starts_with("  label:")).collect::<Vec<_>>();
        prop_assert_eq!(others(&renamed), others(&source));
    }

    #[test]
    fn a_copy_gets_new_uids(source in file(), which in any::<Index>()) {
        let mut parts = sections(&show(&source));
        prop_assume!(parts.len() > 1);
        parts.push(which.get(&parts[1..]).clone());
        let result = apply(&source, &parts.concat());
        prop_assert_eq!(without_spacing(&show(&result)), without_spacing(&parts.concat()));
        let copy = result.strip_prefix(source.trim_end()).expect("the file stays as it is");
        prop_assert!(copy.contains("uid: ") && !copy.contains("uid: id-"), "{}", copy);
    }
}
