use super::*;
use serde_json::json;

#[test]
fn it_lists_what_no_request_reaches() {
    let api = Api::start(|_| Reply::json(r#"{"id": 1, "name": "Rex"}"#));
    let skipped = section("Add", "POST", &api.url("/pets")) + &table("options-table", &[["skip", "true"]]);
    let sandbox = described(&(section("Read", "GET", &api.url("/pets/1")) + &skipped));
    assert_eq!(
        sandbox.cli(&["coverage", "--json"]).json(),
        json!({ "operations": 2, "covered": 1, "missing": ["POST /pets"] })
    );
    let listed =
        "No request reaches these of api.yaml:\n  POST /pets  Add a <b>pet</b>\n\n1 of 2 operations covered (50%)\n";
    assert_eq!(sandbox.cli(&["coverage", FILE]).stdout, listed);
    assert_eq!(["50", "50.1%", "101"].map(|least| sandbox.cli(&["coverage", "--min", least]).code), [0, 1, 2]);
    assert_eq!(api.targets(), [""; 0]);

    for command in ["coverage", "run"] {
        assert_eq!(sandbox.cli(&[command, FILE, "--html", &format!("{command}.html")]).code, 0);
        assert_has(
            sandbox.read(&format!("{command}.html")),
            "<code>POST /pets</code> <span class=\"faint\">Add a &lt;b&gt;pet",
        );
    }
}

#[test]
fn without_a_description_it_cannot_start() {
    for (text, reason) in
        [(get("http://h"), "link to no description"), (get("http://h") + &link("gone.yaml"), "does not exist")]
    {
        let finished = Sandbox::with(&[(FILE, &text)]).cli(&["coverage"]);
        assert_eq!(finished.code, 2);
        assert_has(finished.stderr, reason);
    }
}
