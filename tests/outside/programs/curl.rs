use crate::shell;
use crate::support::void::*;
use crate::support::*;

/// What matters of a request, with a multipart boundary and the spelling of a space left out.
fn essence(sent: &Received) -> String {
    let headers = ["authorization", "content-type", "cookie", "referer", "x-a", "x-b"].map(|name| sent.header(name));
    let text = format!("{} {} {headers:?} {}", sent.method, sent.target, sent.text()).replace("%20", "+");
    let boundary = sent.header("content-type").and_then(|it| it.split_once("boundary=")).map_or("\0", |(_, it)| it);
    text.replace(boundary, "")
}

#[test]
fn the_section_sends_what_curl_sends() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("a b.txt", "content"), (".env", "WHO=me")]);
    for arguments in [
        "",
        "-sSLXDELETE -H 'X-A:  a: b, \"c\" #d ' -H 'X-B;' -e http://from -b 'a=1; b=2' | cat",
        "-u 'me:pa:ss' --compressed -k -m 5",
        "--oauth2-bearer \"$WHO-${WHO}\" -H X-A:\\ 007 -H 'X-B: true'",
        "-d a=1 --data 'b=x+y%26' --data-urlencode 'c=é &'",
        "-d 'not a form'",
        "-G -d a=1 --data-urlencode 'q=x y'",
        "--json '{\"a\": [1,\n  \"// ```\"]}'",
        "-X PATCH -H 'Content-Type: text/xml' --data-raw $'<a b=\\'\\xc3\\xa9\\'>\\n\\t</a>\\n'",
        "--data-binary '@a b.txt'",
        "-F 'n=\"a;b\"' -F 'f=@a b.txt' --form-string 's=@x'",
        "-F 'f=@a b.txt;type=text/plain' --connect-timeout 9",
        "--head",
    ] {
        let command = format!("curl --url '{}' \\\n  {arguments}", api.url("/p?x=1"));
        shell(&sandbox, &command);
        let expected = essence(&api.last());
        let imported = sandbox.cli(&["import", "curl", &command]);
        assert_eq!(sandbox.run_one(&imported.stdout)["success"], true, "{imported:?}");
        assert_eq!(essence(&api.last()), expected, "{command}");
    }
}

#[test]
fn a_user_in_the_url_and_an_upload_to_a_folder_are_carried_over() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("f.txt", "content")]);
    let command = format!("curl -T f.txt http://ann:p%40ss@{}/up/", api.address);
    shell(&sandbox, &command);
    sandbox.run_one(&sandbox.cli(&["import", "curl", &command]).stdout);
    let parts = |sent: &Received| (sent.target.clone(), sent.header("authorization").map(str::to_owned), sent.text());
    assert_eq!(parts(&api.received()[1]), parts(&api.received()[0]));
}

#[test]
fn the_copied_command_sends_the_same_request() {
    let api = Api::echo();
    let head = section("A", "PUT", &api.url("/a?x[]=1")) + &headers(&[["X-A", "it's $HOME `id`"], ["X-Empty", ""]]);
    let upload = block("type: restFile\ncontent: [{ type: fileLink, attrs: { filePath: \"it's.bin\" } }]");
    for body in [body("json_body", "{\"a\":\n\"@'b\"}"), table("url-table", &[["a b", "c&d"]]), upload] {
        let mut opened = open(&(head.clone() + &body), &[("it's.bin", "\0\r\n")]);
        opened.editor.run(FILE, "A");
        let command = opened.act("PU$0T", "Copy as curl")["text"].clone();
        let ours = api.last();
        shell(&opened.sandbox, command.as_str().unwrap());
        let parts = |it: &Received| {
            (
                it.method.clone(),
                it.target.clone(),
                it.body.clone(),
                ["x-a", "x-empty", "content-type"].map(|name| it.header(name).map(str::to_owned)),
            )
        };
        assert_eq!(parts(&api.last()), parts(&ours));
        assert!(api.received().len().is_multiple_of(2));
    }
}
