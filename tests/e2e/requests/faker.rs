use super::*;

fn drawn(calls: &[&str]) -> Vec<String> {
    let strings: Vec<String> = calls.iter().map(|call| format!("\"{{{{$faker.{call}}}}}\"")).collect();
    serde_json::from_slice(&sent("POST", "/", &body("json_body", &format!("[{}]", strings.join(", ")))).body).unwrap()
}

#[test]
fn names_with_digits_and_older_names_give_values() {
    let values = drawn(&["internet.ipv4()", "internet.ipv6()", "internet.userName()"]);
    assert!(values[0].parse::<std::net::Ipv4Addr>().is_ok() && values[1].parse::<std::net::Ipv6Addr>().is_ok());
    assert!(!values[2].is_empty() && !values[2].contains("faker"), "{values:?}");
}

#[test]
fn a_date_is_iso_8601_and_text_is_escaped_for_json() {
    let values = drawn(&[
        "date.between({from: '2020-02-03T04:05:06Z', to: '2020-02-03T04:05:06Z'})",
        r#"helpers.arrayElement(['say "hi"\n'])"#,
    ]);
    assert_eq!(values, ["2020-02-03T04:05:06.000Z", "say \"hi\"\n"]);
}

#[test]
fn a_misspelt_function_is_a_diagnostic_and_is_never_sent() {
    let blocks = headers(&[["X-Name", "{{$faker.person.fristName()}}"]]);
    assert_has(refused("/", &blocks), "person.firstName");
    assert_has(Sandbox::new().check(&(get("localhost") + &blocks), &[]).concat(), "error[invalid-faker]");
}

#[test]
fn a_seed_repeats_a_run_in_which_every_occurrence_differs() {
    let (api, sandbox) = (Api::echo(), Sandbox::new());
    let url = api.url("/{{$faker.string.uuid()}}/{{$faker.string.uuid()}}/{{$faker.date.recent()}}");
    let text = section("A", "GET", &url) + &section("B", "GET", &url);
    for flags in [&["--seed", "1"][..], &["--seed", "1"], &["--seed", "2"], &[], &[]] {
        sandbox.run(&text, flags).iter().for_each(assert_passed);
    }
    let targets = api.targets();
    assert_eq!(targets[..2], targets[2..4]);
    let ids: std::collections::HashSet<_> = targets[2..].iter().flat_map(|it| it.split('/').skip(1).take(2)).collect();
    assert_eq!(ids.len(), 16);
}

#[test]
fn a_script_sees_the_value_that_is_sent() {
    let script = body("pre_script", "voiden.request.headers.push({key: 'X-Copy', value: voiden.request.body})");
    let received = sent("POST", "/", &(body("xml_body", "{{$faker.string.uuid()}}") + &script));
    assert_eq!((received.header("x-copy"), received.body.len()), (Some(&*received.text()), 36));
}
