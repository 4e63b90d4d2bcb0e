use std::collections::BTreeSet;
use std::net::{Ipv4Addr, Ipv6Addr};

use jiff::{SignedDuration, Timestamp};
use voiden_ls_faker::Faker;

use crate::draws;

#[track_caller]
fn always(call: &str, holds: impl Fn(&str) -> bool) {
    for value in draws(call) {
        assert!(holds(&value), "{call} gave {value:?}");
    }
}

#[track_caller]
fn gives_exactly(call: &str, expected: &[&str]) {
    let values = draws(call);
    assert_eq!(values.iter().map(String::as_str).collect::<BTreeSet<_>>(), expected.iter().copied().collect());
}

/// In `shape`, `#` stands for a digit and `h` for a lower-case hex digit.
fn has_shape(value: &str, shape: &str) -> bool {
    let fits = |(c, wanted): (char, char)| match wanted {
        '#' => c.is_ascii_digit(),
        'h' => matches!(c, '0'..='9' | 'a'..='f'),
        _ => c == wanted,
    };
    value.len() == shape.len() && value.chars().zip(shape.chars()).all(fits)
}

fn passes_luhn(number: &str) -> bool {
    const DOUBLED: [u32; 10] = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    digits.map(|(i, digit)| if i % 2 == 1 { DOUBLED[digit as usize] } else { digit }).sum::<u32>() % 10 == 0
}

#[test]
fn numbers_reach_both_bounds_and_never_pass_them() {
    gives_exactly("number.int(2)", &["0", "1", "2"]);
    gives_exactly(r#"number.int({"min": -1, "max": 1})"#, &["-1", "0", "1"]);
    gives_exactly("number.int({\n  min: -7,\n  max: 7, multipleOf: 5\n})", &["-5", "0", "5"]);
    gives_exactly("number.int({min: 9007199254740991})", &["9007199254740991"]);
    gives_exactly("number.float({min: 0.07, max: 0.09, fractionDigits: 2})", &["0.07", "0.08", "0.09"]);
    gives_exactly("number.float({min: 0.01, max: 0.39, multipleOf: 0.1})", &["0.1", "0.2", "0.3"]);
    gives_exactly("number.float({min: 2.5, max: 2.5})", &["2.5"]);
    gives_exactly("location.longitude({min: -0.1, max: 0.1, precision: 1})", &["-0.1", "0", "0.1"]);
    always("location.latitude()", |value| value.parse::<f64>().unwrap().abs() <= 90.0);
    gives_exactly("datatype.boolean(1)", &["true"]);
    gives_exactly("datatype.boolean({probability: 0})", &["false"]);
}

#[test]
fn money_keeps_its_places() {
    gives_exactly("commerce.price({min: 5, max: 5.01, symbol: '€'})", &["€5.00", "€5.01"]);
    gives_exactly("finance.amount({min: 999, dec: 0, autoFormat: true})", &["999", "1,000"]);
    gives_exactly("finance.amount({min: -123456789.5, max: -123456789.5, autoFormat: true})", &["-123,456,789.50"]);
}

#[test]
fn check_digits_are_valid() {
    assert!(passes_luhn("4111 1111 1111 1111") && !passes_luhn("4111 1111 1111 1112"));
    always("finance.creditCardNumber()", passes_luhn);
    always("phone.imei()", |imei| passes_luhn(imei) && has_shape(imei, "##-######-######-#"));
    always("finance.creditCardNumber('Visa')", |card| has_shape(card, "4###-####-####-####"));
    always("finance.creditCardNumber({issuer: 'american_express'})", |card| has_shape(card, "3###-######-#####"));
}

#[test]
fn identifiers_are_well_formed() {
    always("string.uuid()", |id| has_shape(id, "hhhhhhhh-hhhh-4hhh-hhhh-hhhhhhhhhhhh") && "89ab".contains(&id[19..20]));
    always("internet.mac()", |mac| has_shape(mac, "hh:hh:hh:hh:hh:hh"));
    always("internet.ipv4()", |ip| ip.parse::<Ipv4Addr>().is_ok());
    always("internet.ipv6()", |ip| ip.parse::<Ipv6Addr>().is_ok() && ip.split(':').count() == 8);
    always("internet.domainName()", |name| name.chars().all(|c| c.is_ascii_lowercase() || c == '.'));
    always("location.zipCode()", |zip| has_shape(zip, "#####") || has_shape(zip, "#####-####"));
    always("phone.number({style: 'international'})", |number| has_shape(number, "+1##########"));
    always("phone.number({style: 'national'})", |number| has_shape(number, "(###) ###-####"));
    always("finance.accountNumber()", |number| has_shape(number, "########"));
    always("finance.currencyCode()", |code| code.len() == 3 && code != "EEK");
    always("image.url({width: 64, height: 48})", |url| url.starts_with("https://") && url.ends_with("/64/48"));
}

#[test]
fn names_follow_their_options() {
    always("person.fullName({firstName: 'Ada', lastName: 'King'})", |name| name.contains("Ada King"));
    gives_exactly("person.prefix('male')", &["Mr.", "Dr."]);
    let men = draws("person.firstName('male')");
    always("person.firstName('female')", |name| men.iter().all(|man| man != name));
    always("internet.email({firstName: 'Zoë', lastName: \"O'Hara\", provider: 'api.test'})", |email| {
        email.starts_with("zoe") && email[4..].starts_with("ohara") && email.ends_with("@api.test")
    });
}

#[test]
fn strings_follow_their_options() {
    always("internet.password()", |word| word.len() == 15 && word.chars().all(|c| c.is_alphanumeric() || c == '_'));
    always("internet.password({length: 6, prefix: 'X-', memorable: true})", |word| {
        word.len() == 6 && word.starts_with("X-") && "aeiou".contains(&word[3..4])
    });
    always("string.alpha({length: {min: 2, max: 4}, casing: 'upper'})", |text| {
        (2..=4).contains(&text.len()) && text.chars().all(|c| c.is_ascii_uppercase())
    });
    gives_exactly("string.numeric({length: 2, allowLeadingZeros: false, exclude: '23456789'})", &["10", "11"]);
    always("string.hexadecimal({length: 4, casing: 'lower'})", |text| has_shape(text, "0xhhhh"));
    gives_exactly("string.fromCharacters(['é'], {min: 1, max: 2})", &["é", "éé"]);
    gives_exactly("helpers.arrayElement(['a (b)', 2, {c: true}])", &["a (b)", "2", r#"{"c":true}"#]);
    always("helpers.replaceSymbols('INV-###')", |text| has_shape(text, "INV-###"));
}

#[test]
fn lorem_counts_what_it_is_asked_to() {
    always("lorem.words()", |text| text.split(' ').count() == 3);
    always("lorem.words({min: 1, max: 2})", |text| (1..=2).contains(&text.split(' ').count()));
    always("lorem.sentence(4)", |text| {
        text.split(' ').count() == 4 && text.starts_with(char::is_uppercase) && text.ends_with('.')
    });
    always("lorem.paragraph(5)", |text| text.matches('.').count() == 5 && !text.contains('\n'));
}

#[test]
fn dates_are_iso_8601_and_count_from_a_fixed_time_under_a_seed() {
    let within = |call, from, to| {
        always(call, |date| has_shape(date, "####-##-##T##:##:##.###Z") && (from..to).contains(&date));
    };
    within("date.past()", "2025", "2026");
    within("date.future({years: 0.5})", "2026", "2026-07-03");
    within("date.recent({days: 2, refDate: '2020-03-01'})", "2020-02-28", "2020-03-01");
    within("date.soon({refDate: 0})", "1970-01-01", "1970-01-02");
    within("date.birthdate({min: 30, max: 30})", "1995-01-02", "1996-01-02");
    within("date.birthdate({mode: 'year', min: 1990, max: 1991})", "1990", "1992");
    gives_exactly(
        "date.between({from: '2020-01-01T02:00:00+02:00', to: '2020-01-01T00:00:00.001'})",
        &["2020-01-01T00:00:00.000Z", "2020-01-01T00:00:00.001Z"],
    );
}

#[test]
fn dates_count_from_the_clock_without_a_seed() {
    let drawn: Timestamp = Faker::new(None).draw("date.recent()").unwrap().parse().unwrap();
    assert!(drawn.duration_until(Timestamp::now()).abs() < SignedDuration::from_hours(25));
}
