use std::collections::BTreeSet;

use voiden_ls_faker::{Faker, Function, check, functions};

use crate::draws;

const OFFERED_BY_VOIDEN: &str = "
    person.firstName person.middleName person.lastName person.fullName person.prefix person.suffix
    internet.email internet.username internet.password internet.url internet.domainName internet.ipv4 internet.ipv6
    internet.mac phone.number location.city location.state location.country location.streetAddress location.zipCode
    location.latitude location.longitude string.uuid number.int number.float datatype.boolean date.past date.future
    date.recent lorem.word lorem.words lorem.sentence lorem.paragraph lorem.text company.name company.catchPhrase
    commerce.product commerce.productName commerce.department commerce.price finance.amount finance.accountNumber
    finance.creditCardNumber finance.currencyCode image.url image.avatar";

fn simplest_call(function: &Function) -> String {
    let required = match function.name {
        "date.between" => "{from: '2020-01-01', to: '2021-01-01'}",
        "helpers.arrayElement" => "['a', 'b']",
        "helpers.replaceSymbols" | "string.fromCharacters" => "'#?'",
        _ => "",
    };
    format!("{}({required})", function.name)
}

/// Calls that give `value` to each argument of `function` in turn, with the name of that argument.
fn calls_with(function: &Function, value: &str) -> Vec<(&'static str, String)> {
    let mut calls = Vec::new();
    for form in function.arguments.split(" | ").filter(|form| !form.is_empty()) {
        for (position, name) in form.trim_matches(['{', '}']).split(", ").enumerate() {
            let list = match (form.starts_with('{'), function.name) {
                (true, "date.between") => format!("{{from: 0, to: 1, {name}: {value}}}"),
                (true, _) => format!("{{{name}: {value}}}"),
                (false, _) => format!("{}{value}", "'a', ".repeat(position)),
            };
            calls.push((name, format!("{}({list})", function.name)));
        }
    }
    calls
}

#[test]
fn every_function_that_voiden_offers_is_known() {
    assert_eq!(OFFERED_BY_VOIDEN.split_whitespace().count(), 46);
    for name in OFFERED_BY_VOIDEN.split_whitespace().chain(["internet.userName"]) {
        assert_eq!(check(&format!("{name}()")), Ok(()));
    }
}

#[test]
fn every_function_draws_varied_values() {
    for call in functions().map(simplest_call) {
        let values: BTreeSet<_> = draws(&call).into_iter().collect();
        assert!(values.len() > 1 && !values.contains(""), "{call}: {values:?}");
    }
}

#[test]
fn only_the_same_seed_repeats_a_run() {
    let run = |seed| {
        let mut faker = Faker::new(seed);
        functions().map(|function| faker.draw(&simplest_call(function)).unwrap()).collect::<Vec<_>>()
    };
    let first = run(Some(7));
    assert_eq!(first, std::thread::spawn(move || run(Some(7))).join().unwrap());
    assert_ne!(first, run(Some(8)));
    assert_ne!(run(None), run(None));
}

#[test]
fn a_faker_can_move_between_threads() {
    let mut faker = Faker::new(None);
    assert!(std::thread::spawn(move || faker.draw("string.uuid()")).join().unwrap().is_ok());
}

#[test]
fn no_listed_argument_is_ignored() {
    for (name, call) in functions().flat_map(|function| calls_with(function, "null")) {
        let message = check(&call).expect_err(&call).message;
        assert!(message.contains(&format!("`{name}` must be")), "{call}: {message}");
    }
}

#[test]
fn check_agrees_with_draw_on_awkward_values() {
    let values = "0 -0 -1 0.5 1e-300 1e-15 1e15 1e300 1000 9007199254740991 -9007199254740991 9223372036854775808 \
                  340282366920938463463374607431768211455 NaN -Infinity true false '' '東é' [] [[]] {} {min:2} \
                  {length:{}} '0001-01-01' '9999-12-30' '-009999-01-05'";
    let mut faker = Faker::new(None);
    for value in values.split_whitespace() {
        for (_, call) in functions().flat_map(|function| calls_with(function, value)) {
            assert_eq!(faker.draw(&call).map(drop), check(&call), "{call}");
        }
    }
}

#[test]
fn the_manual_has_the_same_table() {
    let listed: Vec<_> = include_str!("../../../../docs/faker.md")
        .lines()
        .skip_while(|line| *line != "## Functions")
        .filter(|line| line.starts_with("| `"))
        .collect();
    for (function, row) in functions().zip(&listed) {
        let forms = function.arguments.split(" | ").filter(|form| !form.is_empty());
        let arguments = forms.map(|form| format!("`{form}`")).collect::<Vec<_>>().join(" or ");
        assert_eq!(*row, format!("| `{}` | {arguments} | {} |", function.name, function.help));
    }
    assert_eq!(listed.len(), functions().map(|function| function.name).collect::<BTreeSet<_>>().len());
}
