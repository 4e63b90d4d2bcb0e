use voiden_ls_faker::check;

#[track_caller]
fn refuses(call: &str, expected: &str) {
    let message = check(call).expect_err(call).message;
    assert!(message.contains(expected), "{message}");
}

#[test]
fn an_unknown_name_suggests_what_was_meant() {
    let suggestion = |call| check(call).unwrap_err().suggestion;
    assert_eq!(suggestion("person.fristName()"), Some("person.firstName"));
    assert_eq!(suggestion("Person.firstname"), Some("person.firstName"));
    assert_eq!(suggestion("datatype.uuid()"), Some("string.uuid"));
    assert_eq!(suggestion("email()"), Some("internet.email"));
    assert_eq!(suggestion("finance.iban()"), None);
    assert_eq!(suggestion(""), None);
}

#[test]
fn a_name_with_no_likeness_lists_what_there_is() {
    assert_eq!(check("number.romanNumeral()").unwrap_err().help, "`number` has `int`, `float`");
    assert!(check("animal.dog()").unwrap_err().help.starts_with("the modules are `color`, `commerce`"));
}

#[test]
fn parentheses_are_required() {
    for call in ["string.uuid", "string.uuid(", "string.uuid().length"] {
        refuses(call, "must end with a pair of parentheses");
    }
}

#[test]
fn arguments_must_be_values() {
    for list in ["1 + 2", "{min: }", "female", "'open", "1], [2", "1] //", "1)(2"] {
        refuses(&format!("number.int({list})"), "are not JSON values");
    }
    refuses(&format!("number.int({})", "[".repeat(100_000)), "at most 200 brackets");
    refuses(&format!("number.int({}{})", "[".repeat(200), "]".repeat(200)), "`max` must be");
}

#[test]
fn an_unsupported_argument_is_named() {
    let error = check("number.int({minimum: 1})").unwrap_err();
    assert_eq!(error.message, "`number.int` has no option `minimum`, only `min`, `max`, `multipleOf`");
    assert_eq!(error.help, "write `number.int(max)` or `number.int({min, max, multipleOf})`");
    refuses("number.int(1, 6)", "either `max` or one object of options, so `6` is not expected");
    refuses("string.uuid({version: 7})", "takes no arguments");
    refuses("internet.password(12)", "takes one object of options");
    refuses("string.alpha({length: {most: 3}})", "`length` has no option `most`");
    refuses("person.lastName('other')", "`sex` must be one of `female`, `male`");
    refuses("date.between({from: '2020-01-01'})", "`to` is required");
}

#[test]
fn an_impossible_request_says_why() {
    refuses("number.int({min: 6, max: 1})", "`min` (6) must not exceed `max` (1)");
    refuses("number.float({min: 5})", "`max` (1 by default)");
    refuses("number.int(1.5)", "`max` must be a whole number");
    refuses("number.int({min: 1, max: 4, multipleOf: 5})", "no multiple of 5");
    refuses("number.float({fractionDigits: 1, multipleOf: 0.5})", "not both");
    refuses("commerce.price({min: 1.001, max: 1.009})", "no multiple of 0.01");
    refuses("finance.amount({dec: 15})", "must fit in 15 digits");
    refuses("location.latitude({max: 91})", "from -90 to 90");
    refuses("lorem.words(1e9)", "from 0 to 10000");
    refuses("internet.password({length: 2, prefix: 'abc'})", "`prefix` must not be longer");
    refuses("internet.email({firstName: '--'})", "`firstName` must contain");
    refuses("string.numeric({allowLeadingZeros: false, exclude: '123456789'})", "must leave a character");
    refuses("helpers.arrayElement([])", "at least one element");
    refuses("date.past({years: 0})", "above 0");
    refuses("date.past({years: 1001})", "1000");
    refuses("date.past({refDate: 'yesterday'})", "ISO 8601");
    refuses("date.future({refDate: '9999-06-01'})", "to 9999-12-30");
    refuses("date.between({from: '2021-01-01', to: '2020-01-01'})", "`from` must not be later");
}
