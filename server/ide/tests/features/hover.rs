use crate::fixture::*;
use voiden_ls_model::Outcome;

#[track_caller]
fn check_hover(files: Fixture<'_>, expected: &str) {
    let (snapshot, offset) = open(files);
    let hover = voiden_ls_ide::hover(&snapshot, offset, &|_, _| Outcome::default());
    let markdown = hover.map(|it| it.markdown).unwrap_or_default();
    assert!(markdown.contains(expected) && markdown.is_empty() == expected.is_empty(), "{markdown}");
}

#[test]
fn a_variable_shows_its_value_and_its_file() {
    check_hover(
        &[(".env", "HOST=api.test"), ("a.void", &get("https://{{HO$0ST}}/users"))],
        "```text\napi.test\n```\n\nFrom `.env`.",
    );
}

#[test]
fn the_nearest_file_wins() {
    let files = [(".env", "HOST=root.test"), ("eu/.env", "HOST=eu.test"), ("eu/a.void", &get("{{HO$0ST}}"))];
    check_hover(&files, "eu.test\n```\n\nFrom `eu/.env`.");
}

#[test]
fn a_secret_is_hidden_also_inside_another_value() {
    let variables = "API_TOKEN=hunter2-private\nLINK=https://api.test/?t=${API_TOKEN}";
    check_hover(&[(".env", variables), ("a.void", &get("{{API_$0TOKEN}}"))], "***\n```\n\nA secret");
    check_hover(&[(".env", variables), ("a.void", &get("{{LI$0NK}}"))], "https://api.test/?t={{API_TOKEN}}");
}

#[test]
fn a_variable_that_another_section_sends_as_a_credential_is_hidden() {
    let login = section("Login", "http://a.test") + &table("headers-table", "Authorization, \"Bearer {{PLAIN}}\"");
    let text = login + &section("Other", "http://a.test/{{PLA$0IN}}");
    check_hover(&[(".env", "PLAIN=not-for-show"), ("a.void", &text)], "***");
}

#[test]
fn a_missing_variable_says_what_was_meant() {
    check_hover(&[(".env", "HOST=api.test"), ("a.void", &get("{{HO$0TS}}"))], "did you mean `HOST`?");
}

#[test]
fn an_operator_is_explained() {
    let text = get("http://a.test") + &table("assertions-table", "\"\", status, g$0te, \"200\"");
    check_hover(&[("a.void", &text)], "`greater-equal`: Is the same number or a greater one.");
}

#[test]
fn a_url_lists_what_is_inherited() {
    let inherited = table("headers-table", "Accept, text/plain");
    let files = [(".voiden-inherited.void", &*inherited), ("a.void", &get("http://a.$0test"))];
    check_hover(&files, "- `headers-table` is inherited from `.voiden-inherited.void:3`");
}

#[test]
fn braces_in_prose_have_no_hover() {
    check_hover(&[(".env", "HOST=api.test"), ("a.void", "Write {{HO$0ST}} there.")], "");
}

#[test]
fn what_the_app_would_not_run_says_so() {
    for (kind, row, note) in [
        ("options-table", "ret$0ry, \"3\"", "The Voiden app ignores this option."),
        ("assertions-table", "\"\", status, one$0-of, \"200\"", "The Voiden app does not know this operator"),
        ("assertions-table", "\"\", \"body.a | cou$0nt\", equals, \"1\"", "The Voiden app does not know steps"),
    ] {
        check_hover(&[("a.void", &(get("http://a.test") + &table(kind, row)))], note);
    }
}
