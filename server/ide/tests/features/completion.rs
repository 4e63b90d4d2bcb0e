use crate::fixture::*;

/// The labels that start the list.
#[track_caller]
fn check_completion(files: Fixture<'_>, expected: &[&str]) {
    let (snapshot, offset) = open(files);
    let completions = voiden_ls_ide::completions(&snapshot, offset);
    let labels: Vec<&str> = completions.iter().take(expected.len()).map(|it| it.label.as_str()).collect();
    assert_eq!(labels, expected);
}

#[test]
fn variables_come_with_those_that_any_section_captures() {
    let text = section("A", "http://a.test/{{$0") + &section("B", "http://a.test") + &capture("order");
    check_completion(&[(".env", "HOST=api.test"), ("a.void", &text)], &["HOST", "process.order"]);
}

#[test]
fn a_path_table_offers_the_parameters_of_its_own_section() {
    let text = section("A", "http://a.test/{other}") + &section("B", "http://a.test/{id}/:part");
    check_completion(&[("a.void", &(text + &table("path-table", "$0, x")))], &["id", "part"]);
}

#[test]
fn a_link_offers_the_other_files_and_then_their_blocks() {
    let shared = table("headers-table", "Accept, text/plain");
    check_completion(&[("shared.void", &shared), ("a.void", &link("$0", ""))], &["/shared.void"]);
    check_completion(
        &[("shared.void", &shared), ("a.void", &link("shared.void", "$0"))],
        &["headers Accept: text/plain"],
    );
}

#[test]
fn an_upload_offers_what_its_folder_holds() {
    let text = block("type: restFile\ncontent:\n  - type: fileLink\n    attrs:\n      filePath: \"data/$0\"");
    check_completion(&[("data/a.png", ""), ("data/more/b.png", ""), ("a.void", &text)], &["data/a.png", "data/more/"]);
}

#[test]
fn a_new_section_goes_where_the_one_above_does() {
    let (snapshot, offset) = open(&[("a.void", &(section("A", "{{BASE}}/orders") + "ge$0"))]);
    let first = voiden_ls_ide::completions(&snapshot, offset).remove(0);
    assert_eq!(first.label, "get");
    assert!(first.insertion.text().contains("{{BASE}}/path"));
}

#[test]
fn a_bar_offers_the_steps() {
    for row in [
        table("assertions-table", "\"\", \"body.items | $0\", equals, a"),
        table("runtime-variables", "a, \"{{$res.body.a | c$0}}\""),
    ] {
        check_completion(&[("a.void", &(get("http://a.test") + &row))], &["count", "any", "first"]);
    }
}

#[test]
fn the_columns_of_a_sections_data_are_variables() {
    let text = get("http://a.test/{{$0") + &table("options-table", "data, rows.csv");
    check_completion(&[("rows.csv", "name,colour\na,b"), ("a.void", &text)], &["colour", "name"]);
}

#[test]
fn a_script_offers_the_members_of_voiden() {
    let script = |source| get("http://a.test") + &block(&format!("type: post_script\nattrs:\n  body: |\n    {source}"));
    check_completion(&[("a.void", &script("voiden.$0"))], &["request", "response", "variables"]);
    check_completion(&[("a.void", &script("log(voiden.variables.$0)"))], &["get", "set"]);
}

#[test]
fn a_word_of_prose_does_not_become_a_block() {
    for word in ["Auth$0", "Delete$0"] {
        let (snapshot, offset) = open(&[("a.void", word)]);
        assert!(voiden_ls_ide::completions(&snapshot, offset).is_empty());
    }
}
