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

#[test]
fn forms_and_encoded_bodies_are_sent_as_they_were() {
    let api = Api::echo();
    let form = "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\ns3cret-pw\r\n--b--\r\n";
    let entries = [
        json!({ "mimeType": "multipart/form-data; boundary=b", "text": form }),
        json!({ "mimeType": "application/x-www-form-urlencoded", "params": [{ "name": "to", "value": "a+%40b.c" }] }),
        json!({ "mimeType": "text/plain", "text": "dGVh", "encoding": "base64" }),
    ];
    let entries = entries.map(|data| json!({ "request": { "method": "POST", "url": api.url("/"), "postData": data } }));
    let sandbox = Sandbox::with(&[("a.har", &json!({ "log": { "entries": entries } }).to_string())]);
    import(&sandbox, &["har", "a.har"]);
    assert_passes(&sandbox, &[]);
    let [multipart, form, text] = api.received().try_into().unwrap();
    assert_has(multipart.text(), "name=\"password\"\r\n\r\ns3cret-pw\r\n");
    assert_eq!([form.text(), text.text()], ["to=a+%40b.c", "tea"]);
    assert_lacks(shared_text(&sandbox), "s3cret");
}
