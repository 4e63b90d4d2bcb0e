use super::*;

#[test]
fn a_recording_is_sent_again_without_assets_and_the_browsers_own_headers() {
    let api = Api::echo();
    let headers = [
        [":path", "/"],
        ["sec-fetch-mode", "cors"],
        ["User-Agent", "Browser"],
        ["X-Page", "{{a}}"],
        ["Cookie", "sid=s3cret-1d"],
    ];
    let headers = headers.map(|[name, value]| json!({ "name": name, "value": value }));
    let entry = |method: &str, path: &str, status: u16| json!({ "request": { "method": method, "url": api.url(path), "headers": headers }, "response": { "status": status } });
    let mut order = entry("POST", "/orders", 201);
    order["request"]["postData"] = json!({ "mimeType": "application/json", "text": "{\"a\":1}" });
    let entries = [entry("GET", "/app.js", 200), entry("GET", "/items?q=a%20b", 200), order];
    let sandbox = Sandbox::with(&[("a.har", &json!({ "log": { "entries": entries } }).to_string())]);
    assert_has(import(&sandbox, &["har", "a.har"]), "1 of its 3 entries");
    let results = run(&sandbox, &[]);
    assert_eq!([&results[0]["success"], &results[1]["success"]], [true, false]);
    assert_eq!(api.targets(), ["/items?q=a%20b", "/orders"]);
    let sent = api.last();
    assert_eq!(
        ["x-page", "cookie", "sec-fetch-mode"].map(|it| sent.header(it)),
        [Some("{{a}}"), Some("sid=s3cret-1d"), None]
    );
    assert_ne!(sent.header("user-agent"), Some("Browser"));
    assert_eq!(sent.text(), "{\"a\":1}");
    assert_lacks(shared_text(&sandbox), "s3cret");
}
