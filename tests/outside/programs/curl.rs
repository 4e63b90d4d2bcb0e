use crate::shell;
use crate::support::void::*;
use crate::support::*;
use std::collections::BTreeSet;

/// The headers that each program fills in for itself.
const OWN_HEADERS: [&str; 4] = ["user-agent", "accept-encoding", "content-length", "expect"];

/// A request, with its multipart boundary left out.
fn essence(sent: &Received) -> String {
    let mut headers: Vec<_> = sent.headers.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
    headers.retain(|(name, value)| !OWN_HEADERS.contains(&name.as_str()) || *value == "typed");
    headers.sort();
    let text = format!("{} {} {headers:?} {}", sent.method, sent.target, sent.text());
    let boundary = sent.header("content-type").and_then(|it| it.split_once("boundary=")).map_or("\0", |(_, it)| it);
    text.replace(boundary, "")
}

/// Has `run` give each command to its shell, then imports and runs it. Both have to send the same requests.
#[track_caller]
fn assert_same_requests(run: impl Fn(&Sandbox, &str), commands: impl IntoIterator<Item = impl AsRef<str>>) {
    let sandbox = Sandbox::with(&[("a b.txt", "content"), ("data.json", "[1]"), (".env", "WHO=me")]);
    let mut differences = Vec::new();
    for command in commands {
        let api = Api::echo();
        let command = command.as_ref().replace("HOST", &api.url(""));
        run(&sandbox, &command);
        let expected: Vec<String> = api.received().iter().map(essence).collect();
        assert!(!expected.is_empty(), "{command}");
        let imported = sandbox.cli(&["import", "curl", &command]);
        assert_eq!(imported.code, 0, "{command}\n{imported:?}");
        let results = sandbox.run(&imported.stdout, &[]);
        assert!(results.iter().all(|it| it["success"] == true), "{command}\n{results:#?}");
        let ours: Vec<String> = api.received()[expected.len()..].iter().map(essence).collect();
        if ours != expected {
            differences.push(format!("{command}\ncurl: {expected:?}\nours: {ours:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

fn bash(sandbox: &Sandbox, command: &str) {
    shell(sandbox, command);
}

#[test]
fn the_section_sends_what_curl_sends() {
    let arguments = [
        "",
        "-sSLXDELETE -H 'X-A:  a: b, \"c\" #d ' -H 'X-B;' -e http://from -b 'a=1; b=2' | cat",
        "-u 'me:pa:ss' --compressed -k -m 5",
        "-u 'me:' -A typed -r 0-9",
        "-u me:pw -H 'Authorization: Bearer wins'",
        "-b a=1 -b b=2 -e 'http://from;auto' -A lost -H 'User-Agent: typed'",
        "-b a=1 -H 'Cookie: b=2'",
        "--oauth2-bearer \"$WHO-${WHO}\" -H X-A:\\ 007 -H 'X-B: true'",
        "-d a=1 --data 'b=x+y%26' --data-urlencode 'c=é &' -d empty=",
        "-d 'a=x%20y' -d 'b=me@h c' --data-urlencode 'c=~*'",
        "-d \"a=$WHO\" -H 'Content-Type:' -H 'Accept:'",
        "-u me:pw -H 'Authorization:' -b a=1 -H 'Cookie:' -A typed -H 'User-Agent:'",
        "-d 'not a form'",
        "-d ''",
        "-d '{ \"a\": \"b=c\" }'",
        "-d '<a b=\"c\"/>'",
        "-G -d a=1 --data-urlencode 'q=x y'",
        "--json '{\"a\": [1,\n  \"// ```\"]}'",
        "-X PATCH -H 'Content-Type: text/xml' --data-raw $'<a b=\\'\\xc3\\xa9\\'>\\n\\t</a>\\n'",
        "-H 'Content-Type: text/markdown' --data-raw $'  see http://a\\r\\n```js\\nb\\n```\\n\\n'",
        "--data-binary '@a b.txt'",
        "--head",
    ];
    assert_same_requests(bash, arguments.map(|it| format!("curl --url 'HOST/p?x=1' \\\n  {it}")));
}

#[test]
fn parts_keep_their_types_and_file_names() {
    let arguments = [
        "-F 'n=\"a;b\"' -F 'f=@a b.txt' --form-string 's=@x' -F empty=",
        "-F 'f=@a b.txt;type=text/plain' --connect-timeout 9",
        "-F 'meta={\"a\":1};type=application/json' -F f=@data.json",
        "-F 't=é;type=text/plain; charset=utf-8' -F 'f=@\"a b.txt\";filename=b.png'",
        "-F 'f=@data.json;type=a/b;filename=\"x;y\"'",
        "-H 'Content-Type: multipart/mixed' -F a=1 -F 'f=@a b.txt'",
    ];
    assert_same_requests(bash, arguments.map(|it| format!("curl HOST {it}")));
}

#[test]
fn braces_and_brackets_arrive_as_curl_sends_them() {
    assert_same_requests(
        bash,
        [
            r"curl 'HOST/a?f\[\]=a&j=\{%22a%22:\{%22b%22:1\}\}&t=\{\{x\}\}'",
            "curl -g 'HOST/a?f[1-2]=a&s={a,b}'",
            "curl 'HOST/{a,b}/[08-10:2]#top'",
            r#"curl HOST --data '{"t":"Hi {{name}}"}' -H 'Content-Type: application/json' -H 'X-A: {{#if a}}'"#,
            "curl HOST --data-urlencode 't={{name}}' -d u=%7B%7BWHO%7D%7D",
            "curl HOST -G --data-urlencode 't={{name}}' -d 'u={{1}}'",
            "curl HOST -F 't={{name}}'",
        ],
    );
}

#[test]
fn several_commands_send_their_requests_in_order() {
    assert_same_requests(
        bash,
        [
            "curl 'HOST/a' \\\n  -H 'X-A: 1' ;\ncurl 'HOST/b' -d a=1 ;\ncurl 'HOST/a'",
            "# One.\ncurl HOST/a 2>&1 | cat && curl -I HOST/b > out.txt\n\ncurl HOST/c # Three.",
            "curl -H 'X-A: 1' HOST/a HOST/b --next -d a=1 HOST/c",
        ],
    );
}

#[test]
fn commands_for_powershell_send_what_they_send_there() {
    let powershell = |sandbox: &Sandbox, command: &str| {
        sandbox.write("command.ps1", command);
        let settings = "POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off";
        let program = "ln -sf \"$(command -v curl)\" curl.exe && PATH=\"$PWD:$PATH\"";
        shell(sandbox, &format!("{program} {settings} pwsh -NoProfile -File command.ps1"));
    };
    assert_same_requests(
        powershell,
        [
            "curl.exe \"HOST/a?b=1&c=2\" `\r\n  -X PUT `\r\n  -H \"X-A: $env:WHO-${env:WHO} `$5\" `\r\n  -d 'it''s'",
            "curl.exe HOST --json \"{`\"a`\":`n`\"c:\\d \"\"`\"}\" ;\ncurl HOST `\n  -I",
            "curl.exe HOST -H 'X-A: $WHO' --json '{\"a\": \"b \\\"c\\\"\"}'",
        ],
    );
}

#[test]
fn a_user_in_the_url_and_an_upload_to_a_folder_are_carried_over() {
    let sandbox = Sandbox::with(&[("f.txt", "content")]);
    for path in ["/up/", "", "/up/?a=1", "/up/named"] {
        let api = Api::echo();
        let command = format!("curl -T f.txt 'http://ann:p%40ss@{}{path}'", api.address);
        shell(&sandbox, &command);
        sandbox.run_one(&sandbox.cli(&["import", "curl", &command]).stdout);
        let parts = |it: &Received| (it.target.clone(), it.header("authorization").map(str::to_owned), it.text());
        assert_eq!(parts(&api.received()[1]), parts(&api.received()[0]));
    }
}

#[test]
fn a_part_keeps_its_line_breaks() {
    let (api, sandbox) = (Api::echo(), Sandbox::new());
    let command = format!("curl {} -F 'a=one\ntwo'", api.url("/"));
    shell(&sandbox, &command);
    sandbox.run_one(&sandbox.cli(&["import", "curl", &command]).stdout);
    let [curls, ours] = api.received().try_into().unwrap();
    assert_eq!(essence(&ours).replace("Content-Type: text/plain\r\n", ""), essence(&curls));
}

#[test]
fn the_copied_command_sends_the_same_request() {
    let api = Api::echo();
    let head = section("A", "PUT", &api.url("/a?x[]=1")) + &headers(&[["X-A", "it's $HOME `id`"], ["X-Empty", ""]]);
    let head = head + &table("options-table", &[["send_empty_values", "true"], ["omit_headers", "Accept"]]);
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
                ["x-a", "x-empty", "content-type", "accept"].map(|name| it.header(name).map(str::to_owned)),
            )
        };
        assert_eq!(parts(&api.last()), parts(&ours));
        assert!(api.received().len().is_multiple_of(2));
    }
}

#[test]
fn the_copied_command_sends_the_same_parts() {
    let rows = "[row: [m, 'a;b'], row: [f, { type: fileLink, attrs: { filePath: f.txt } }]]";
    let parts = block(&format!("type: multipart-table\ncontent: [{{ type: table, rows: {rows} }}]"))
        + &table("options-table", &[["part_type.m", "a/b"], ["part_filename.f", "g.txt"]]);
    for typed in [String::new(), headers(&[["Content-Type", "multipart/mixed"]])] {
        let api = Api::echo();
        let mut opened = open(&(section("A", "PUT", &api.url("/")) + &typed + &parts), &[("f.txt", "content")]);
        opened.editor.run(FILE, "A");
        let copied = opened.act("PU$0T", "Copy as curl")["text"].clone();
        shell(&opened.sandbox, copied.as_str().unwrap());
        let [ours, curls] = api.received().try_into().unwrap();
        // curl puts a header that it was given behind its own.
        let lines = |sent: &Received| essence(sent).split("\r\n").map(str::to_owned).collect::<BTreeSet<_>>();
        assert_eq!(lines(&curls), lines(&ours));
    }
}
