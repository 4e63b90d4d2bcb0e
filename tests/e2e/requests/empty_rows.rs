//! A row whose value is typed empty is left out, as in the Voiden app.

use super::*;

fn every_table(value: &str) -> String {
    let kinds = ["headers-table", "query-table", "cookies-table", "url-table"];
    kinds.map(|kind| table(kind, &[["a", "1"], ["b", value]])).concat()
}

fn parts(sent: &Received) -> [String; 4] {
    [format!("{:?}", sent.header("b")), sent.target.clone(), sent.all("cookie").concat(), sent.text()]
}

#[test]
fn they_are_sent_only_on_request_or_from_a_variable() {
    assert_eq!(parts(&sent("POST", "/", &every_table(" "))), ["None", "/?a=1", "a=1", "a=1"]);
    let all = ["Some(\"\")", "/?a=1&b=", "a=1; b=", "a=1&b="];
    assert_eq!(parts(&sent("POST", "/", &(every_table("") + &options(&[["send_empty_values", "true"]])))), all);
    assert_eq!(parts(&sent_from(&Sandbox::with(&[(".env", "NONE=")]), "POST", "/", &every_table("{{NONE}}"))), all);
    assert_has(refused("/", &options(&[["send_empty_values", "{{A}}"]])), "takes no variable");
}

#[test]
fn default_headers_can_be_left_out() {
    let omitted = options(&[["omit_headers", "accept, Accept-Encoding,User-Agent"]]);
    let bare = sent("GET", "/", &(headers(&[["User-Agent", "typed"]]) + &omitted));
    assert_eq!(["accept", "accept-encoding", "user-agent"].map(|name| bare.header(name)), [None, None, Some("typed")]);
    assert_has(refused("/", &options(&[["omit_headers", "Host"]])), "`Host` is not a value of `omit_headers`");
}

#[test]
fn an_empty_part_is_left_out() {
    let form = table("multipart-table", &[["a", "1"], ["b", ""]]);
    assert_lacks(sent("POST", "/", &form).text(), "name=\"b\"");
    assert_has(sent("POST", "/", &(form + &options(&[["send_empty_values", "true"]]))).text(), "name=\"b\"");
}

#[test]
fn the_optional_parameters_of_an_imported_description_are_not_sent() {
    let link = block("type: openapispecLink\nattrs: { filePath: api.yaml, filename: api.yaml, isExternal: false }");
    let rows = headers(&[["If-None-Match", ""]]) + &table("query-table", &[["limit", ""], ["sort", ""]]);
    let received = sent("GET", "/v1/items", &(link + &rows));
    assert_eq!((&*received.target, received.header("if-none-match")), ("/v1/items", None));
}

#[test]
fn an_empty_header_hides_neither_the_token_nor_the_type_of_the_body() {
    let empty = headers(&[["Authorization", ""], ["Content-Type", ""]]);
    let received = sent("POST", "/", &(empty + &auth("bearer", &[["token", "abc"]]) + &body("xml_body", "<a/>")));
    assert_eq!([received.all("authorization"), received.all("content-type")], [["Bearer abc"], ["application/xml"]]);
}

#[test]
fn an_empty_path_parameter_stops_its_section() {
    let sandbox = Sandbox::with(&[(".env", "NONE=")]);
    for path in ["/x/{id}", "/x/:id"] {
        for value in ["", "{{NONE}}"] {
            let blocks = table("path-table", &[["id", value]]) + &options(&[["send_empty_values", "true"]]);
            assert_has(refused_in(&sandbox, path, &blocks), "the path parameter `id` is empty");
        }
    }
}
