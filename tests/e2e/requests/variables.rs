use super::*;

#[test]
fn references_are_filled_in_keys_and_values_and_encoded_for_their_place() {
    let sandbox = Sandbox::with(&[(".env", "K=key\nV=a&b/c")]);
    let tables =
        ["query-table", "headers-table", "cookies-table", "url-table"].map(|it| table(it, &[["{{ K }}", "{{V}}"]]));
    let received =
        sent_from(&sandbox, "POST", "/{{K}}/{p}", &(tables.concat() + &table("path-table", &[["p", "{{V}}"]])));
    assert_eq!([&*received.target, &received.text()], ["/key/a%26b%2Fc?key=a%26b%2Fc", "key=a%26b%2Fc"]);
    assert_eq!([received.header("key"), received.header("cookie")], [Some("a&b/c"), Some("key=a&b/c")]);
}

#[test]
fn an_environment_value_is_escaped_only_where_it_would_break_the_json() {
    let sandbox = Sandbox::with(&[(".env", "QUOTE=say \"hi\"\nESCAPED=a\\nb\nLIST=[\"x\"]")]);
    let received = sent_from(&sandbox, "POST", "/", &body("json_body", r#"["{{QUOTE}}", "{{ESCAPED}}", {{LIST}}]"#));
    assert_eq!(received.text(), r#"["say \"hi\"", "a\nb", ["x"]]"#);
}

#[test]
fn environment_values_refer_to_each_other_but_not_in_a_circle() {
    let sandbox = Sandbox::with(&[(".env", "A={{B}}/a\nB={{C}}/b\nC=c\nX={{Y}}\nY={{X}}")]);
    assert_eq!(sent_from(&sandbox, "GET", "/{{A}}", "").target, "/c/b/a");
    assert_has(refused_in(&sandbox, "/{{X}}", ""), "refer to each other: X -> Y -> X");
}

#[test]
fn every_missing_name_is_listed_and_nothing_is_sent() {
    let blocks = table("path-table", &[["p", "{{IN_PATH}}"]])
        + &headers(&[["A", "{{process.gone}}"], ["B", "{{$res.status}}"]])
        + &body("json_body", r#"["{{IN_BODY}}", "{{$faker.no.such()}}"]"#);
    let error = refused("/{{IN_URL}}/{p}/{{IN_BODY}}", &blocks);
    assert_eq!(error.lines().count(), 6, "{error}");
    for name in ["IN_URL", "IN_PATH", "process.gone", "$res.status", "IN_BODY", "no.such"] {
        assert_has(&error, name);
    }
}

#[test]
fn a_row_can_ask_to_be_left_out_when_its_variable_is_missing() {
    let rows = [("omitIfUnresolved", ["gone", "x{{GONE}}"]), ("omitIfUnresolved", ["kept", "{{HERE}}"])];
    let tables = ["query-table", "headers-table", "cookies-table", "url-table"].map(|kind| flagged(kind, &rows));
    let received = sent_from(&Sandbox::with(&[(".env", "HERE=1")]), "POST", "/", &tables.concat());
    assert_eq!([&*received.target, &received.text()], ["/?kept=1", "kept=1"]);
    assert_eq!(["gone", "kept", "cookie"].map(|name| received.header(name)), [None, Some("1"), Some("kept=1")]);
}
