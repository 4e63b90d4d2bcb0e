use crate::fixture::*;
use voiden_ls_ide::Target;

/// Each as `file: the text there`.
fn places(targets: &[Target]) -> Vec<String> {
    let name = |target: &Target| target.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    targets.iter().map(|it| format!("{}: {}", name(it), it.document.slice(it.span))).collect()
}

#[track_caller]
fn check_definition(files: Fixture<'_>, expected: &str) {
    let (snapshot, offset) = open(files);
    assert_eq!(places(&voiden_ls_ide::definitions(&snapshot, offset)), [expected]);
}

#[test]
fn a_name_leads_to_where_it_is_defined() {
    check_definition(&[(".env", "A=1\nHOST=a.test"), ("a.void", &get("{{HO$0ST}}"))], ".env: HOST");
    check_definition(&[("login.void", &capture("id")), ("a.void", &get("a/{{process.i$0d}}"))], "login.void: id");
}

#[test]
fn a_link_leads_to_its_block() {
    let shared = get("http://a.test") + &table("query-table", "a, b");
    check_definition(&[("b.void", &shared), ("a.void", &link("b.void", "query-$0table"))], "b.void: query-table");
}

#[test]
fn a_rename_reaches_every_file_and_refuses_a_name_in_use() {
    let files = [(".env", "HOST=a.test\nPORT=1"), ("b.void", &get("{{HOST}}")), ("a.void", &get("{{HO$0ST}}"))];
    let (snapshot, offset) = open(&files);
    let renamed = voiden_ls_ide::rename(&snapshot, offset, "SERVER").expect("the name is free");
    assert_eq!(places(&renamed), [".env: HOST", "a.void: HOST", "b.void: HOST"]);
    assert!(voiden_ls_ide::rename(&snapshot, offset, "PORT").is_err_and(|error| error.contains("`.env:2`")));
}

#[test]
fn a_rename_reaches_the_column_of_a_data_file() {
    for (name, rows) in [("rows.csv", "\u{feff}\"user\",id\r\nuser,1\r\n"), ("rows.json", r#"[{"user": "user"}]"#)] {
        let text = get("http://a.test/{{us$0er}}") + &table("options-table", &format!("data, {name}"));
        let (snapshot, offset) = open(&[(name, rows), ("a.void", &text)]);
        let renamed = voiden_ls_ide::rename(&snapshot, offset, "person").expect("the name is free");
        assert_eq!(places(&renamed), ["a.void: user".to_owned(), format!("{name}: user")]);
    }
}
